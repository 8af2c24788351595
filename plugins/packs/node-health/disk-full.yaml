# yaml-language-server: $schema=../../../schemas/rule.schema.json
title: A disk is full

match:
  # systemctl says just this when it has no inotify watch left.
  - text: No space left on device
    regex: '^\s*(Error: )?No space left on device\W*$'
    title: Something has no space left
    confidence: possible
    unproven: that it is a disk; running out of inotify watches reads the same. `df -h; df -i` decides it.
  - text: no space left on device
    ignore_first_case: true
    detail: Writes fail for lack of space or inodes.
    unless:
      - use: about-watches
      - regex: '/sys/fs/cgroup|[ "]/dev/shm|mounting .* to rootfs|semget|keyring|session key|[Bb][Pp][Ff]|netlink'
  - text:
      - database or disk is full
      - There is not enough space on the disk
      - free data blocks which is less than minimum required
      - Docker is out of disk space
    detail: Writes fail for lack of space.
  - text:
      - NodeHasDiskPressure
      - kubelet has disk pressure
      - KubeletHasDiskPressure
      - KubeletOutOfDisk
      - 'is now: NodeOutOfDisk'
      - 'condition: [DiskPressure]'
      - 'conditions: [DiskPressure]'
      - 'observed: [DiskPressure]'
      - 'low on resource: ephemeral-storage'
      - 'low on resource: [DiskPressure]'
      - 'low on resource: nodefs'
      - 'low on resource: imagefs'
      - 'low on resource: inodes'
    title: The kubelet is evicting pods for lack of disk space
    detail: Free space or inodes fell below the kubelet's eviction threshold.
  - regex: '([Aa]ttempting|evict pod\(s\)) to reclaim(\\*" resourceName=\\*"| )(ephemeral-storage|nodefs|imagefs|inodes)'
    title: The kubelet is evicting pods for lack of disk space
  - text: ['disk-pressure: }', 'disk-pressure:NoSchedule', node(s) had disk pressure]
    regex: 'taint \{|Taints: |had disk pressure'
    title: Nodes take no pods for lack of disk space
    detail: They are tainted with DiskPressure.
  - text:
      - { text: failed to garbage collect required amount of images, ignore_first_case: true }
      - 'wanted to free '
      - Insufficient free disk space on the node
    regex: 'but (freed|only found)|required amount of images|Insufficient free'
    title: The image disk is nearly full
    detail: It is past the kubelet's threshold for removing images, and too few can be removed.
    severity: warning
subjects: [node]
objects: Node
recovery: NodeHasNoDiskPressure
silence: 10m

meaning: A file system has no space or inodes left, or so little that the kubelet reports DiskPressure.
look_alikes: >-
  Running out of inotify watches also prints "no space left on device". "Invalid capacity 0 on image filesystem"
  is printed as a kubelet starts. etcd's own quota is `etcd-health/no-space`.
collect: 'On the node: `df -h; df -i`.'
next_steps:
  - Find the full file system with `df -h` and `df -i`, and what fills it with `du -xh -d2 /var | sort -h`.
  - Free space with `crictl rmi --prune` and `journalctl --vacuum-size=500M`, or grow the disk.
explains: [cluster-state/node-not-ready, cluster-state/crash-loop, runtime-down, image-pull/back-off]

examples:
  alarm:
    - 'level=error msg="error while range on /registry/pods: database or disk is full"'
    - 'Warning  ImageGCFailed  4m  kubelet  failed to garbage collect required amount of images. Wanted to fr>'
    - 'mkdir /var/lib/docker/overlay2/1f-init/dev/shm: no space left on device'
    - 'Taints:             node.kubernetes.io/disk-pressure:NoSchedule'
    - '0/3 nodes are available: 3 node(s) had untolerated taint {node.kubernetes.io/disk-pressure: }.'
    - 'the watch ended: write /var/lib/etcd/member/wal/1.tmp: no space left on device'
    - 'Mar 04 08:15:02 worker-b containerd[640]: write /var/lib/containerd/tmp/blob: no space left on device'
    - 'write /var/lib/containers/storage/overlay/1f/diff/usr/bin/watch: no space left on device'
    - '  DiskPressure     True    Tue, 04 Mar 2025 08:15:02 +0000   KubeletHasDiskPressure   kubelet has disk pressure'
    - 'cp: error writing ''/var/backup/etcd.db'': No space left on device'
    - 'W0304 08:15:02.114210 812 eviction_manager.go:369] "Eviction manager: attempting to reclaim" resourceName="ephemeral-storage"'
  recovered:
    - |
      Normal  NodeHasDiskPressure    31m  kubelet  Node worker-b status is now: NodeHasDiskPressure
      Normal  NodeHasNoDiskPressure  20m  kubelet  Node worker-b status is now: NodeHasNoDiskPressure
  lead:
    - |
      Error: No space left on device
      Insufficient watch descriptors available. Reverting to -n.
  quiet:
    - 'error mounting "sysfs" to rootfs at "/sys": no space left on device'
    - 'Tolerations:     node.kubernetes.io/disk-pressure:NoSchedule op=Exists'
    - 'Mar 04 08:15:02 worker-b kubelet[812]: inotify_add_watch /sys/fs/cgroup/memory: no space left on device'
    - '  DiskPressure     False   Tue, 04 Mar 2025 08:15:02 +0000   KubeletHasNoDiskPressure   kubelet has no disk pressure'
    - 'W0304 08:15:02.114210 812 eviction_manager.go:369] "Eviction manager: attempting to reclaim" resourceName="memory"'
    - 'The collector wanted to free 200 MiB, and did.'
