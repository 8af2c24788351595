# yaml-language-server: $schema=../../../schemas/rule-pack.schema.json
format: 1
name: storage
version: 1.0.0
summary: Network storage that keeps pods from running

rules:
  - name: nfs-timeout
    title: The NFS server {server} does not answer
    match:
      - regex: 'nfs: server (?<server>\S+) not responding'
    recovery:
      - regex: 'nfs: server (?<server>\S+) OK'
    # The kernel says it once, and then waits for as long as it takes.
    fatal: true
    meaning: Every process that touches a hard mount of this server blocks until it answers.
    look_alikes: A restart of the server, after which the kernel logs `OK`.
    collect: 'The kernel log of the node: `journalctl -k`.'
    next_steps:
      - Check the server from the node with `rpcinfo -t SERVER nfs`.
    explains: [node-health/kernel-hang]
    examples:
      alarm:
        - 'Mar 04 08:15:02 worker-b kernel: nfs: server filer not responding, still trying'
      recovered:
        - |
          Mar 04 08:15:02 worker-b kernel: nfs: server filer not responding, still trying
          Mar 04 08:15:40 worker-b kernel: nfs: server filer OK
      quiet:
        - 'Mar 04 08:15:40 worker-b kernel: nfs: server filer OK'
        - 'Mar 04 08:15:40 worker-b kernel: lockd: server filer not responding, still trying'
        - 'Mar 04 08:15:40 worker-b kernel: nfs: server filer error: fileid changed'

  - name: volume-held
    title: The volume {volume} is still attached to another node
    match:
      - regex: 'Multi-Attach error for volume "(?<volume>[^"]+)"'
    recovery:
      - regex: 'AttachVolume.Attach succeeded for volume "(?<volume>[^"]+)"'
    fatal: true
    transient: 2m
    meaning: A ReadWriteOnce volume cannot follow its pod until the old node has released it.
    look_alikes: Any rolling update of such a pod, for a few seconds.
    collect: '`kubectl get volumeattachments`.'
    next_steps:
      - Find the node that holds it with `kubectl get volumeattachments`.
    explained_by: [cluster-state/node-not-ready]
    examples:
      alarm:
        - 'Warning FailedAttachVolume pod/db-0 Multi-Attach error for volume "pvc-41c7" Volume is already used by pod(s) db-1'
      quiet:
        - |
          Mar 04 08:15:02 cp-a k3s[90]: Multi-Attach error for volume "pvc-41c7" Volume is already used by pod(s) db-1
          Mar 04 08:15:19 cp-a k3s[90]: AttachVolume.Attach succeeded for volume "pvc-41c7"
        - 'alert: Multi-Attach error for volume "" would page the storage team'
        - 'AttachVolume.Attach succeeded for volume ""'
