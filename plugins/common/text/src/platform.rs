//! Which namespaces are the platform's, and not an application's.

/// Whether the control plane's own pods may run there. An etcd or an API server elsewhere is an application's.
#[must_use]
pub fn holds_control_plane(namespace: &str) -> bool {
    namespace == "kube-system" || namespace.starts_with("openshift-")
}

/// Whether Kubernetes, a distribution or a network plugin keeps its own programs there. Any product may call its
/// namespace `NAME-system`, so that ending tells nothing.
#[must_use]
pub fn is_platform(namespace: &str) -> bool {
    namespace.starts_with("kube-")
        || namespace.starts_with("openshift")
        || matches!(
            namespace,
            "calico-system" | "calico-apiserver" | "tigera-operator" | "cilium" | "ovn-kubernetes"
        )
}

/// Whether the rest of a name, after that of a control-plane program and a dash, is that of something which only looks
/// after the program, as in `etcd-backup`.
#[must_use]
pub fn is_companion(rest: &str) -> bool {
    const COMPANIONS: [&str; 6] = [
        "guard",
        "operator",
        "quorum-guard",
        "backup",
        "defrag",
        "startup-monitor",
    ];
    COMPANIONS.iter().any(|name| rest.starts_with(name))
}
