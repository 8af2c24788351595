# yaml-language-server: $schema=../../../schemas/rule.schema.json
title: The pod network is not ready
detail: The runtime has no working CNI plugin, so only pods on the host's network can start.

match:
  - text:
      - NetworkPluginNotReady
      - runtime network not ready
      - 'network plugin is not ready: '
      - cni plugin not initialized
      - cni config uninitialized
      - { text: no CNI configuration file in, ignore_first_case: true }
      - Unable to update cni config
    # containerd says so once as it starts.
    unless: failed to load cni during init
  - text: ['subnet.env: no such', failed to find plugin, 'nodename: no such file', still waiting for readinessindicatorfile, unable to connect to Cilium]
    regex: 'readinessindicatorfile @.*timed out|subnet\.env: no such file|failed to find plugin \S+ in path|nodename: no such file|Cilium (daemon|agent)'
    detail: A CNI config is in place, but the plugin that it names is not installed or not running.
subjects: [node]
objects: Node
recovery: { use: node-ready }
transient: 15m
symptom_only: true

meaning: No network plugin has written its config on the node. None is installed, or its pod cannot start.
look_alikes: Every new node says so for a few minutes, until its network pod has started.
collect: 'The network pods and their logs: `kubectl get pods -A -o wide`, and on the node `ls /etc/cni/net.d`.'
next_steps:
  - Find the network plugin's pod on the node in `kubectl get pods -A -o wide`, and read its log.
  - If there is none, install a network plugin; kubeadm brings none.
explains: [cluster-state/node-not-ready, cluster-state/operator-degraded, bootstrap-teardown/bootstrap-incomplete]

examples:
  alarm:
    - 'plugin type="cilium-cni" failed (add): unable to connect to Cilium agent: failed to create cilium agent client'
    - 'Multus: [shop/cart-1]: still waiting for readinessindicatorfile @ /run/multus/cni/net.d/10-ovn.conf. pollimmediate error: timed out waiting for the condition'
    - 'E0304 08:15:02.114210 812 kubelet.go:2900] "Container runtime network not ready" networkReady="NetworkReady=false reason:NetworkPluginNotReady message:Network plugin returns error: cni plugin not initialized"'
    - |
      "Container runtime network not ready" networkReady="NetworkReady=false reason:NetworkPluginNotReady"
      "Recording event message for node" node="worker-b" event="NodeHasSufficientMemory"
  quiet:
    - |
      Mar 04 08:15:02 worker-b kubelet[812]: E0304 08:15:02.114210 812 kubelet.go:2900] "Container runtime network not ready" networkReady="NetworkReady=false reason:NetworkPluginNotReady"
      Mar 04 08:16:10 worker-b kubelet[812]: I0304 08:16:10.114210 812 kubelet_node_status.go:669] "Recording event message for node" node="worker-b" event="NodeReady"
    - 'level=error msg="failed to load cni during init, please check CRI plugin status before setting up network for pods" error="cni plugin not initialized"'
    - 'Multus: [shop/cart-1]: still waiting for readinessindicatorfile @ /run/multus/cni/net.d/10-ovn.conf'
