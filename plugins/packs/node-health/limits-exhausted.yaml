# yaml-language-server: $schema=../../../schemas/rule.schema.json
title: A kernel limit is exhausted

match:
  - text: 'table full, dropping packet'
    title: The connection-tracking table is full
    detail: The kernel drops the packets of new connections.
  - text: [no space left on device, too many open files]
    ignore_first_case: true
    use: about-watches
    title: The inotify limit is exhausted
    detail: Programs cannot watch more files. The error speaks of space or open files, but the disk is not at fault.
  - text:
      - inotify watch limit reached
      - inotify instance limit reached
      - number of inotify instances has been reached
      - inotify resources exhausted
      - Insufficient watch descriptors
      - limit for number of file watchers reached
      - limit of inotify watches reached
      - limit on inotify watches reached
    title: The inotify limit is exhausted
  - text:
      - { text: too many open files, ignore_first_case: true }
      - 'VFS: file-max limit'
      - No file descriptors available
    title: File descriptors are exhausted
    detail: A process, or the whole system, may open no more files or sockets.
  - text: no space left on device
    ignore_first_case: true
    regex: 'mkdir /sys/fs/cgroup/memory\S*: no space'
    title: No more memory cgroups can be made
    detail: Removed ones have leaked, as they do on old kernels. The disk is not at fault.
  - text: [neighbor table overflow, neighbour table overflow]
    ignore_first_case: true
    title: The neighbour (ARP) table is full
  - text:
      - 'fork: retry: Resource temporarily unavailable'
      - 'pthread_create failed: Resource temporarily unavailable'
      - failed to create new OS thread
      - NodeHasInsufficientPID
      - fork rejected by pids controller
    title: No more processes or threads can be made
  - text: resource temporarily unavailable
    regex: 'fork/exec \S+: resource temporarily'
    title: No more processes or threads can be made
subjects: [node]

meaning: The node ran out of inotify watches or instances, tracked connections, file descriptors or process ids.
look_alikes: A full disk prints "no space left on device" too, but for a write, not a watch.
collect: 'On the node: `sysctl fs.inotify fs.file-nr net.netfilter.nf_conntrack_count net.netfilter.nf_conntrack_max`.'
next_steps:
  - For inotify, run `sysctl -w fs.inotify.max_user_watches=524288 fs.inotify.max_user_instances=512`.
  - For connections, raise `net.netfilter.nf_conntrack_max`; for open files, the unit's `LimitNOFILE`.
  - Keep the values in `/etc/sysctl.d`, and look for a leak if the limit is reached again.
explains: [cluster-state/crash-loop, cluster-state/node-not-ready, runtime-down, install/control-plane-timeout]

examples:
  alarm:
    - 'failed to start shim: fork/exec /usr/bin/runc: resource temporarily unavailable'
    - 'mkdir /sys/fs/cgroup/memory/kubepods/burstable/pod1f: no space left on device'
    - '[ 8120.441902] cgroup: fork rejected by pids controller in /kubepods/pod1f'
    - 'tail: inotify resources exhausted'
    - 'Mar 04 08:15:02 worker-b kernel: nf_conntrack: nf_conntrack: table full, dropping packet'
    - 'E0304 08:15:02.114210 812 kubelet.go:1530] "Failed to start cAdvisor" err="inotify_add_watch /sys/fs/cgroup/cpu: no space left on device"'
    - 'http: Accept error: accept tcp [::]:6443: accept4: too many open files; retrying in 1s'
    - '[ 8120.441902] neighbour: arp_cache: neighbor table overflow!'
  quiet:
    - 'failed to acquire the iptables lock: resource temporarily unavailable'
    - 'I0304 08:15:02.114210 1 conntrack.go:52] "Setting nf_conntrack_max" nfConntrackMax=131072'
    - 'write /var/log/pods/0.log: no space left on device'
