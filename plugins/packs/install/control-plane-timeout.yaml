# yaml-language-server: $schema=../../../schemas/rule.schema.json
title: The control plane did not come up in time
fatal: true

match:
  - text: [Failed waiting for Kubernetes API, 'waiting for Kubernetes API: ']
    unless: Still waiting
    title: The installer gave up waiting for the Kubernetes API
    detail: The bootstrap machine's temporary control plane never answered.
  - text:
      - error execution phase wait-control-plane
      - initialize a Kubernetes cluster
      - failed while waiting for the control plane to start
      - 'Unfortunately, an error has occurred'
      - is not healthy after
      - control plane component may have crashed
    regex: 'wait-control-plane|(couldn.+t|could not) initialize|control plane to start|Unfortunately|may have crashed|-check\] .* is not healthy after'
    title: kubeadm gave up waiting for the control plane
    detail: The causes that kubeadm lists after this are the same for every timeout.
  - text:
      - apiserver process never appeared
      - apiserver healthz never reported healthy
      - timed out waiting for the control plane
      - Failed to bring up Control Plane
      - Control plane pods didn't come up
recovery: { use: api-up }
symptom_only: true

meaning: kubeadm or the OpenShift installer stopped waiting for the first API server. Its own output does not say why.
look_alikes: '"Initial timeout of 40s passed" and "Still waiting" are printed while the wait goes on.'
collect: >-
  On kubeadm, `journalctl -u kubelet` and `crictl ps -a` with the failed containers' logs. On OpenShift,
  `openshift-install gather bootstrap`.
next_steps:
  - On kubeadm, read `journalctl -u kubelet`, then `crictl logs` of each exited container in `crictl ps -a`.
  - On OpenShift, run `openshift-install gather bootstrap` and analyze that bundle.
explains: [bootstrap-teardown/bootstrap-incomplete]

examples:
  alarm:
    - 'FATA[0240] [controlPlane] Failed to bring up Control Plane: Failed to verify healthcheck'
    - 'Additionally, a control plane component may have crashed or exited when started by the container runtime.'
    - 'X Exiting due to GUEST_START: wait for healthy API server: apiserver healthz never reported healthy'
    - 'error execution phase wait-control-plane: couldn''t initialize a Kubernetes cluster'
    - '[control-plane-check] kube-apiserver is not healthy after 4m0.000218s'
    - 'FATAL waiting for Kubernetes API: context deadline exceeded'
  recovered:
    - |
      error execution phase wait-control-plane: couldn't initialize a Kubernetes cluster
      Your Kubernetes control-plane has initialized successfully!
  quiet:
    - '[kubelet-check] Initial timeout of 40s passed.'
    - 'DEBUG Still waiting for the Kubernetes API: Get "https://api.lab.test:6443/version": EOF'
    - 'DEBUG Still waiting for Kubernetes API: context deadline exceeded'
    - 'Backend shop/cart is not healthy after 3 checks'
