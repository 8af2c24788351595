# yaml-language-server: $schema=../../../schemas/rule.schema.json
title: Images cannot be pulled
severity: warning

match:
  - text: Back-off pulling image
    detail: The kubelet keeps retrying, first for {image}.
  - text: ['[ERROR ImagePull]', 'Pull failed. Retrying', 'Error: ImagePullBackOff', 'Error: ErrImagePull']
capture: { use: registry-and-image }
subjects: []
objects: Pod
silence: 10m
transient: 10m
symptom_only: true

meaning: Pulls fail and are retried. These lines do not say why; the first failure of each pull does.
look_alikes: A crash loop also says "Back-off", of restarting a container that was pulled.
collect: 'The whole error: `crictl pull IMAGE` on the node, and `kubectl describe pod POD`.'
next_steps:
  - Read the reason in `kubectl describe pod POD`, or pull by hand on the node with `crictl pull IMAGE`.
explains: [install/preflight-failed, install/control-plane-timeout, bootstrap-teardown/bootstrap-incomplete]

examples:
  alarm:
    - '  Normal   BackOff    21s (x40 over 12m)  kubelet  Back-off pulling image "registry.lab.test/shop/cart:9"'
    - 'Warning  Failed     21s (x4 over 12m)  kubelet  Error: ImagePullBackOff'
  quiet:
    - '  Warning  BackOff    21s (x40 over 12m)  kubelet  Back-off restarting failed container cart'
