//! What wakes the reader of printouts.
//!
//! The search is fastest for literals of 11 bytes or more, so a short word comes with each thing that can follow it.

/// The first line of a printout, or a row without its header, holds one of these.
#[rustfmt::skip]
pub(crate) const TRIGGERS: &[&str] = &[
    // Headers and headings. A heading without its padding is found by the line below it.
    "NAME ", "NAME\t", "Name:      ", "Name:\t", "Namespace: ", "Roles: <none>", "Roles: control", "Roles: master",
    "Roles: worker",
    "LAST SEEN  ", "LAST SEEN TYPE", "LAST SEEN\tTYPE", "LAST SEEN |", "CONTAINER ID",
    "LOAD   ACTIVE", "LOAD      ACTIVE", "LOAD\tACTIVE",
    "Loaded: loaded (", "Loaded: not-found", "Loaded: masked", "Loaded: error", "Loaded: bad-setting",
    // Pieces of descriptions.
    "State:     ", "Last State: ", "  Reason:  ", "Restart Count: ", "Taints:    ", "Taints: node",
    "  Message:  ", "  Status:  ", "KubeletNotReady", "NodeStatusUnknown", "NodeStatusNeverUpdated",
    // Events.
    "  Warning  ", "Warning  Failed", "Warning Failed", "Warning  Unhealthy", "Warning Unhealthy",
    "  Normal   ", "   Normal  ", " restarting failed ", " status is now: Node",
    // Pods. With collapsed padding, by the first digit of the restarts.
    "CrashLoopBackOff", "ImagePullBackOff", "  Running  ", "  Pending  ", "  Completed  ", "   Error   ",
    " Init:Error ", " OOMKilled ", " RunContainerError ", " ErrImagePull ", " Pending 0 ", " Running 0 ",
    "1 Running 1", "1 Running 2", "1 Running 3", "1 Running 4", "1 Running 5", "1 Running 6", "1 Running 7",
    "1 Running 8", "1 Running 9",
    // Nodes, by their roles, or by the first digit of their age.
    "   Ready   ", " Ready,Sched", " Ready <none>", " Ready control", " Ready master", " Ready worker",
    "   NotReady", " NotReady  ", " NotReady,Sched", " NotReady <none>", " NotReady control", " NotReady master",
    " NotReady worker", " NotReady compute", " NotReady infra", " NotReady etcd", " NotReady agent",
    " NotReady node", " NotReady 1", " NotReady 2", " NotReady 3", " NotReady 4", " NotReady 5", " NotReady 6",
    " NotReady 7", " NotReady 8", " NotReady 9", "| NotReady ", "| Ready    ",
    "\tNotReady\t<", "\tNotReady\tc", "\tNotReady\tm", "\tNotReady\tw",
    "  containerd://", "   cri-o://", "  docker://",     "\tReady\t<none>", "\tReady\tcontrol", "\tReady\tmaster", "\tReady\tworker",
    // Operators and pools.
    "   True    ", "   False   ", " True True ", " True False ", " False True ", " False False ", " Unknown True ",
    "| True     ", "| False    ", "True | True", "True | False", "False | True", "False | False",
    "\tTrue\tTrue\t", "\tTrue\tFalse", "\tFalse\tTrue", "\tFalse\tFalse",
    // Containers and units.
    "   Exited  ", "ago Exited ", "   Exited (", "ago Running ", " loaded failed ", " loaded active ",
    " loaded inactive ", " loaded activating ",
];
