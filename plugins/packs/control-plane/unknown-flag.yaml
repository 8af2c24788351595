# yaml-language-server: $schema=../../../schemas/rule.schema.json
title: A control-plane program does not know the flag --{flag}
reach: cluster
fatal: true

match:
  - text: 'unknown flag: --'
    programs: [kube-apiserver, microk8s.daemon-apiserver]
    title: kube-apiserver does not know the flag --{flag}
    component: kube-apiserver
    severity: critical
  - text: 'unknown flag: --'
    programs: kube-controller-manager
    title: kube-controller-manager does not know the flag --{flag}
    component: kube-controller-manager
    explains: [cluster-state/crash-loop, install/control-plane-timeout]
  - text: 'unknown flag: --'
    programs: kube-scheduler
    title: kube-scheduler does not know the flag --{flag}
    component: kube-scheduler
    explains: [cluster-state/crash-loop, install/control-plane-timeout]
  # Pasted lines, and programs that embed the API server, are known by flags that only it ever had.
  - text: 'unknown flag: --'
    regex: 'unknown flag: --(insecure-(port|bind-address)|basic-auth-file|kubelet-https|enable-swagger-ui|admission-control|service-account-(api-audiences|issuer|signing)|(experimental-)?encryption-provider|audit-|oidc-|etcd-(servers|cafile|certfile|keyfile|quorum)|(en|dis)able-admission)'
    programs: [unknown, k3s, microk8s.daemon-kubelite]
    title: kube-apiserver does not know the flag --{flag}
    component: kube-apiserver
    severity: critical
capture: 'unknown flag: --(?<flag>[\w.-]+)'
subjects: [node, program]
recovery: { use: serving }
ended_by: [cluster-state/pods-well]
common: true

meaning: The program exits at once on a flag that is misspelt, or that its version no longer has. Old flags stay in manifests and extra arguments across an upgrade.
look_alikes: A flag that is only deprecated gives a warning. The kubelet's own flags are `node-health/kubelet-config`.
collect: The program's manifest or unit, and its version.
next_steps:
  - {text: 'Find it with `sudo grep -rn -e --{flag} /etc/kubernetes/manifests /etc/systemd/system`, and correct or remove it. Keep no backup copy in the manifests folder.', distributions: [kubeadm, minikube]}
  - {text: 'Also take it out of `extraArgs` with `kubectl -n kube-system edit configmap kubeadm-config`, or the next upgrade brings it back.', distributions: [kubeadm]}
  - {text: 'Remove it from the `kube-*-arg` lists in /etc/rancher/*/config.yaml or from the unit, and restart the service.', distributions: [k3s, rke2]}
  - {text: 'Find it with `sudo grep -rn -e --{flag} /var/snap/microk8s/current/args`, remove it, and run `sudo snap restart microk8s`.', distributions: [microk8s]}
  - {text: Remove it from the program's extra arguments in the cluster's or the machine's configuration., distributions: [talos, k0s, openshift]}
explains: [install/api-unreachable, install/control-plane-timeout, cluster-state/crash-loop, general/command-failed]
sources: ['Kubernetes v1.34.3, the messages in the kube-apiserver binary']

examples:
  alarm:
    - 'Mar 04 08:15:02 cp-a kube-apiserver[812]: Error: unknown flag: --profilng'
    - 'Mar 04 08:15:02 cp-a kube-controller-manager[812]: Error: unknown flag: --pod-eviction-timeout'
    - 'Mar 04 08:15:02 cp-a kube-scheduler[812]: Error: unknown flag: --port'
    - 'Error: unknown flag: --insecure-port'
  recovered:
    - |
      Mar 04 08:15:02 cp-a kube-scheduler[812]: Error: unknown flag: --port
      Mar 04 08:19:12 cp-a kube-scheduler[940]: I0304 08:19:12.114210 940 secure_serving.go:211] Serving securely on 127.0.0.1:10259
  quiet:
    - 'error: unknown flag: --dryrun'
    - 'Mar 04 08:15:02 cp-a backup[812]: Error: unknown flag: --all'
