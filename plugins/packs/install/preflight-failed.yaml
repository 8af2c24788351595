# yaml-language-server: $schema=../../../schemas/rule.schema.json
title: kubeadm's preflight checks failed
detail: kubeadm stopped before it changed the machine.
fatal: true

match:
  - text: ['[ERROR Port-', '[ERROR FileAvailable', '[ERROR DirAvailable']
    title: kubeadm found its ports or files already in use
    detail: They are usually left from an earlier run, or from another Kubernetes on the machine.
  - text:
      - '[ERROR FileContent'
      - '[ERROR FileExisting'
      - '[ERROR Swap]'
      - '[ERROR CRI]'
      - '[ERROR NumCPU]'
      - '[ERROR Mem]'
      - '[ERROR ImagePull]'
      - '[ERROR SystemVerification]'
      - '[ERROR Service-'
      - '[ERROR IsPrivilegedUser]'
      - '[ERROR IsDockerSystemdCheck]'
      - '[ERROR Kube'
      - '[ERROR ExternalEtcd'
      - '[ERROR Hostname]'
    regex: '\[ERROR (?<check>[\w.-]+)\]'
    title: kubeadm's preflight check {check} failed
  - text: [Some fatal errors occurred, you can make a check non-fatal with]
subjects: []
recovery: [control-plane has initialized successfully, This node has joined the cluster]

meaning: '`kubeadm init`, `join` or `upgrade` found the machine unfit. Each `[ERROR]` line names one check.'
look_alikes: '`[WARNING]` lines do not stop kubeadm.'
collect: 'The whole output of `kubeadm init phase preflight`.'
next_steps:
  - Mend what each `[ERROR]` line names, and run kubeadm again.
  - If an earlier attempt is in the way, `kubeadm reset` clears it. It also erases this node's etcd data.

examples:
  alarm:
    - '[preflight] If you know what you are doing, you can make a check non-fatal with `--ignore-preflight-errors=...`'
    - '	[ERROR NumCPU]: the number of available CPUs 1 is less than the required 2'
    - '	[ERROR Port-2379]: Port 2379 is in use'
    - |
      [ERROR FileContent--proc-sys-net-bridge-bridge-nf-call-ipt>
      [preflight] If you know what you are doing, you can make a check non-fatal with `--ignore-preflight-errors=...`
  recovered:
    - |
      [ERROR Port-6443]: Port 6443 is in use
      Your Kubernetes control-plane has initialized successfully!
    - |
      [ERROR Swap]: running with swap on is not supported. Please disable swap
      This node has joined the cluster:
  quiet:
    - '	[WARNING Swap]: swap is enabled; production deployments should disable swap'
    - '[ERROR Kubernetes client] the watch was closed, and is opened again'
