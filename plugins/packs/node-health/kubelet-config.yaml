# yaml-language-server: $schema=../../../schemas/rule.schema.json
title: The kubelet refuses its configuration
detail: It exits at every start.
fatal: true

patterns:
  from-a-kubelet:
    programs: [kubelet, kubenswrapper, hyperkube, k3s, rke2, kubelet-wrapper, microk8s.daemon-kubelet, microk8s.daemon-kubelite]

match:
  - text:
      - { text: running with swap on is not supported, ignore_first_case: true }
      - or set --fail-swap-on flag to false
    unless: { text: ['[ERROR Swap]', '[WARNING Swap]', This will be a fatal error] }
    title: The kubelet refuses to run because swap is enabled
  - text:
      - 'misconfiguration: kubelet cgroup driver'
      - is different from docker cgroup driver
      - expected cgroupsPath to be of format
      - configured with systemd cgroup manager, but
      - configured with cgroupfs cgroup manager, but
      - for systemd cgroup should be a valid slice
    title: The kubelet and the runtime use different cgroup drivers
    detail: One uses `systemd` and the other `cgroupfs`.
  - regex: 'unknown flag: (?<flag>--[\w-]+)'
    use: from-a-kubelet
    title: The kubelet does not know the flag {flag}
  # Flags that only the kubelet had, for lines that name no program.
  - text: 'unknown flag: '
    regex: 'unknown flag: (?<flag>--(network-plugin|cni-(bin|conf)-dir|container-runtime|image-pull-progress-deadline|dynamic-config-dir|cadvisor-port|require-kubeconfig|api-servers|allow-privileged|non-masquerade-cidr|docker-endpoint|keep-terminated-pod-volumes|azure-container-registry-config|pod-infra-container-image))\b'
    title: The kubelet does not know the flag {flag}
  - regex: '[Ff]ailed to parse kubelet flag((: |\W+err=\W*)unknown flag: (?<flag>--[\w-]+))?'
    title: The kubelet does not know the flag {flag}
  - regex: 'server\.go:\d+\] unknown flag: (?<flag>--[\w-]+)'
    title: The kubelet does not know the flag {flag}
  - text: ['unrecognized feature gate: ', cannot set feature gate]
    use: from-a-kubelet
    level: error
    title: The kubelet refuses a feature gate
  - text: 'invalid argument '
    regex: 'invalid argument \\*".*" for \\*"(?<flag>--[\w-]+)\\*" flag'
    use: from-a-kubelet
    title: The kubelet refuses the value of {flag}
  - text: unable to load client CA file
    regex: '(server\.go:\d+\] |kubelet dependencies\W+(err=\W*)?)unable to load client CA file'
    title: The kubelet cannot read the CA file that its config names
  - text: [failed to load Kubelet config file, failed to load kubelet config file]
    ignore_first_case: true
    regex: no such file or directory
    title: The kubelet has no config file
    detail: This is normal until `kubeadm init` or `kubeadm join` has written it.
    confidence: possible
    unproven: that kubeadm has run on this node.
  - text:
      - ignore_first_case: true
        text:
          - failed to load Kubelet config file
          - failed to load kubelet config file
          - failed to validate kubelet configuration
          - failed to validate kubelet flags
          - failed to set feature gates from initial flags
          - invalid kernel flag
      - invalid kubelet configuration
      - labels specified with --node-labels
      - kubelet is configured to not run on a host using cgroup v1
      - 'failed to run Kubelet: invalid configuration'
      - 'failed to run Kubelet: misconf'
      - invalid Node Allocatable configuration
      - unsupported eviction signal
      - please drain this node and delete the
subjects: [node]
recovery: Starting kubelet main sync loop

meaning: The kubelet exits at start over swap, its cgroup driver, a flag that it no longer has, or a bad config file.
look_alikes: Deprecated flags only warn. kubeadm suggests a misconfigured kubelet after any timeout.
collect: 'On the node: `journalctl -b -u kubelet; systemctl cat kubelet; cat /var/lib/kubelet/config.yaml`.'
next_steps:
  - 'For swap, run `swapoff -a` and remove it from `/etc/fstab`, or set `failSwapOn: false`.'
  - For the cgroup driver, set both the kubelet's `cgroupDriver` and the runtime's to `systemd`.
  - For a flag, remove it from `/var/lib/kubelet/kubeadm-flags.env` or the drop-in in `systemctl cat kubelet`.
explains: [cluster-state/node-not-ready, install/api-unreachable, install/control-plane-timeout]

examples:
  alarm:
    - 'E0304 08:15:02.114210 812 run.go:74] "command failed" err="failed to construct kubelet dependencies: unable to load client CA file /etc/kubernetes/pki/ca.crt: no such file or directory"'
    - 'rpc error: code = Unknown desc = cri-o configured with systemd cgroup manager, but did not receive slice as parent: /kubepods/burstable'
    - 'E0304 08:15:02.114210 812 server.go:158] "Failed to parse kubelet flag" err="unknown flag: --log-dir"'
    - 'Mar 04 08:15:02 worker-b kubelet[812]: invalid argument "many" for "--max-pods" flag: strconv.ParseInt: invalid syntax'
    - 'Error: unknown flag: --cni-conf-dir'
    - 'Mar 04 08:15:02 worker-b kubelet[812]: F0304 08:15:02.114210 812 server.go:180] unrecognized feature gate: CSIMigration'
    - 'E0304 08:15:02.114210 812 run.go:74] "command failed" err="failed to run Kubelet: running with swap on is not supported, please disable swap!"'
    - 'F0304 08:15:02.114210 812 server.go:274] failed to run Kubelet: misconfiguration: kubelet cgroup driver: "systemd" is different from docker cgroup driver: "cgroupfs"'
    - 'Mar 04 08:15:02 worker-b kubelet[812]: Error: unknown flag: --network-plugin'
    - 'F0304 08:15:02.114210 812 server.go:156] unknown flag: --log-file'
    - 'E0304 08:15:02.114210 812 run.go:74] "command failed" err="failed to validate kubelet flags: the container runtime endpoint address was not specified"'
    - 'E0304 08:15:02.114210 812 run.go:74] "command failed" err="failed to load kubelet config file, path: /var/lib/kubelet/config.yaml, error: failed to decode: yaml: line 12"'
  recovered:
    - |
      Error: unknown flag: --cni-conf-dir
      Starting kubelet main sync loop
  lead:
    - 'E0304 08:15:02.114210 812 run.go:74] "command failed" err="failed to load kubelet config file, path: /var/lib/kubelet/config.yaml, error: no such file or directory"'
  quiet:
    - 'W0304 08:15:02.114210 812 container_manager_linux.go:220] Running with swap on is not supported, please disable swap! This will be a fatal error by default'
    - 'Mar 04 08:15:02 worker-b kubelet[812]: W0304 08:15:02.114210 812 feature_gate.go:227] unrecognized feature gate: NewOLM'
    - 'Mar 04 08:15:02 worker-b kubelet[812]: Flag --cgroup-driver has been deprecated, This parameter should be set via the config file'
    - 'Mar 04 08:15:02 worker-b helm[77]: Error: unknown flag: --name'
    - 'Mar 04 08:15:02 worker-b kubelet[812]: W0304 08:15:02.114210 812 watcher.go:93] cannot read the cgroup: invalid argument given'
    - 'E0304 08:15:02.114210 812 options.go:88] the exporter is unable to load client CA file /etc/metrics/ca.crt, and serves without it'
    - 'Error: unknown flag: --dry-run'
    - 'F0304 08:15:02.114210 812 main.go:52] unknown flag: --log-file'
