# yaml-language-server: $schema=../../../schemas/rule.schema.json
title: A certificate has expired
detail: The program that checked it found its end date in the past.
severity: critical
reach: cluster
ended_by: [cluster-state/cluster-well]

match:
  - text: got no list from the API server at
    regex: 'server at (?<server>\S+): invalid peer certificate: (certificate expired|Expired)'
    title: The certificate of the API server at {server} has expired
  - regex: 'bootstrap client certificate (in \S+ )?is expired'
    title: The kubelet's client certificate has expired
    detail: The kubelet cannot renew it without a valid bootstrap kubeconfig.
    severity: error
    reach: node
    component: kubelet
    fatal: true
    next_steps:
      - Check the clock of {node} with `date -u`; one that runs ahead makes good certificates look expired.
      - text: >-
          `kubeadm certs renew` does not renew this one. On a control-plane node, run
          `kubeadm kubeconfig user --org system:nodes --client-name system:node:{node} > kubelet.conf`.
        distributions: [kubeadm]
      - text: >-
          On {node}, move `/var/lib/kubelet/pki/kubelet-client*` aside, put that file at `/etc/kubernetes/kubelet.conf`,
          and run `systemctl restart kubelet`.
        distributions: [kubeadm]
      - text: The kubelet asks for a new one. Find its request in `oc get csr`, and run `oc adm certificate approve NAME`.
        distributions: [openshift]
      - Or join the node again with a fresh token.
  - text: has expired or is not yet valid
    regex: 'calling webhook\W+(?<webhook>[\w.-]*\w).*current time \S+ is after'
    title: The certificate of the webhook {webhook} has expired
    severity: error
    explains: [cluster-state/operator-degraded, general/command-failed]
    next_steps:
      - Find the Service of {webhook} in `kubectl get validatingwebhookconfigurations,mutatingwebhookconfigurations -o yaml`.
      - Renew the Secret that its pods serve, and restart them. The cluster's own certificates are not at fault.
  - text: has expired or is not yet valid
    regex: 'https://(?<registry>[\w.-]+)[\d:]*/v2/.*current time \S+ is after'
    title: The certificate of the registry {registry} has expired
    severity: error
    reach: node
    explains: [image-pull/back-off, cluster-state/pod-not-running]
    next_steps:
      - Compare `date -u` on {node} with `openssl s_client -connect {registry}:443 </dev/null | openssl x509 -noout -dates`.
      - Renew the certificate of the registry, or of the proxy in front of it. The cluster's own are not at fault.
  - text: [certificate has expired, 'tls: expired certificate', CertificateExpiredException]
    use: of-an-application
    regex: 'is after|expired certificate|ExpiredException|has expired($|[^ ]| [^o])'
    title: A certificate that {workload} checks has expired
    severity: error
    reach: workload
    # The finding names no workload, so it would explain every crash loop. The pod's own exit hangs below it anyway.
    explains: []
    next_steps: Find the server or client in the message, and renew its certificate. `openssl x509 -noout -dates -in FILE` shows a file's dates.
  - text: has expired or is not yet valid
    regex: '(etcd-endpoints://|:2379\b).*handshake failed.*current time \S+ is after (?<expired>[\dT:Z+-]*[\dZ])'
    title: etcd's serving certificate expired at {expired}
  - text: has expired or is not yet valid
    regex: 'https://(?<server>[\w.:\[\]-]+).*current time \S+ is after (?<expired>[\dT:Z+-]*[\dZ])'
    title: The certificate of {server} expired at {expired}
  - text: has expired or is not yet valid
    regex: 'authenticate the request.*current time \S+ is after (?<expired>[\dT:Z+-]*[\dZ])'
    title: A client of the API server has a certificate that expired at {expired}
    # It may be one forgotten kubeconfig.
    severity: error
  - text: has expired or is not yet valid
    regex: 'current\s+time\s+\S+\s+is\s+after'
  # YAML folds the message at any space.
  - text: [is after 20, current time 20]
    regex: '(^|^time |(^|valid: )current time )\d{4}-\S+ is after\b|^is after \d{4}-\d\d-\d\dT'
  - regex: '^(?<certificate>[a-z][\w.-]+) +\w{3} \d\d, \d{4} \d\d:\d\d UTC +<invalid>'
    text: ['UTC   <invalid>', 'UTC  <invalid>', 'UTC <invalid>']
    title: The {certificate} certificate has expired
    detail: '`kubeadm certs check-expiration` shows no time left.'
  - text: [Node certificates require attention, Ignition-Config Certificate]
    regex: '((?<certificate>[\w.-]+\.crt): certificate [^:]*(:\S+)? )?expired at \d'
    title: The certificate {certificate} has expired
  - text:
      - { text: certificate has expired, ignore_first_case: true }
      - 'tls: expired certificate'
      - alert certificate expired
      - Current certificate is expired
      - Certs have expired, they were valid
      - CertificateExpiredException
    unless: [has expired or, regex: 'x509: certificate has expired\s*$']
    # These do not say whose certificate it is.
    severity: error
  - text: has expired or is not yet valid
    regex: 'authenticate the request.*not yet valid\W*$'
    title: A client of the API server has a certificate that has expired
    detail: This version does not say which end of the validity period was missed.
    confidence: likely
    unproven: that the clock is right. Compare `date -u` with `openssl x509 -noout -dates -in FILE`.
  - text: [has expired or i, not yet valid]
    regex: 'has expired or i|^((expired )?or )?(is )?not yet valid'
    # A folded message says which on its next line.
    unless: [' is before', regex: '(or is( not( yet)?)?|yet valid:( current( time( \S+( is)?)?)?)?)\s*$']
    detail: This program does not say which end of the validity period was missed.
    confidence: likely
    unproven: that the clock is right. Compare `date -u` with `openssl x509 -noout -dates -in FILE`.
unless: { use: of-a-host-agent }
subjects: []
objects: [ClusterOperator, APIService]
transient: 1m

meaning: >-
  A certificate was used after its end date, by the clock of the program that checked it. Today's date plays no
  part. kubeadm, k3s and RKE2 issue certificates for a year; an OpenShift cluster's first ones last a day.
look_alikes: >-
  Go prints "expired or is not yet valid" for both ends of the period; "is before" means `certs/not-yet-valid`.
  A warning that a certificate will expire is not an expiry.
collect: 'The dates of the certificates: `kubeadm certs check-expiration`, or `openssl x509 -noout -dates -in FILE`.'
next_steps:
  - Check the clock with `date -u` first; one that runs ahead makes good certificates look expired.
  - text: >-
      On each control-plane node, run `kubeadm certs check-expiration` and `kubeadm certs renew all`, restart its static
      pods, and copy `/etc/kubernetes/admin.conf` to where kubectl reads it.
    distributions: [kubeadm]
  - { text: 'Run `systemctl restart k3s` on the servers, then `systemctl restart k3s-agent`. It renews them as it starts.', distributions: [k3s] }
  - { text: 'Run `systemctl restart rke2-server` on the servers, then `systemctl restart rke2-agent`. It renews them as it starts.', distributions: [rke2] }
  - { text: 'Run `sudo microk8s refresh-certs --check`, then `sudo microk8s refresh-certs --cert server.crt`, or the one that it shows expired.', distributions: [microk8s] }
  - { text: 'Approve the nodes'' requests in `oc get csr`. Ignition files older than a day must be made anew.', distributions: [openshift] }
  - { text: 'If it is your own, get another with `talosctl kubeconfig`. Talos renews those of the nodes.', distributions: [talos] }
explains:
  - etcd-election/peer-unreachable
  - cluster-state/node-not-ready
  - cluster-state/crash-loop
  - cluster-state/pod-not-running
  - cluster-state/operator-degraded
  - install/api-unreachable
  - install/control-plane-timeout
  - install/ignition-fetch
  - install/join-rejected
  - image-pull/back-off
  - bootstrap-teardown/bootstrap-incomplete
  - general/command-failed
common: true
sources:
  - rustls 0.23, src/error.rs
  - Go's crypto/x509 and crypto/tls, as built into kubelet v1.34.3
  - 'kubernetes/kubernetes v1.34.3, the messages in the kubeadm binary'
  - k3s-io/k3s 0b81e2fbb, pkg/certmonitor/certmonitor.go
  - canonical/microk8s v1.34, scripts/wrappers/refresh_certs.py

examples:
  alarm:
    - 'ERRO Certs have expired, they were valid till: 01 Mar 25 10:20 +0000'
    - |
      message: 'Get "https://10.8.0.7:8443/healthz": x509: certificate has expired or
        is not yet valid'
    - |
      message: 'x509: certificate has expired or is not yet valid: current time 2025-03-04T08:15:02Z
        is after 2025-03-01T10:20:00Z'
    - 'Node certificates require attention - restart rke2 on this node: kubelet/client-kubelet.crt: certificate CN=system:node:cp-a expired at 2025-03-01T10:20:00Z'
    - 'E0304 08:15:02.114210       1 authentication.go:73] "Unable to authenticate the request" err="x509: certificate has expired or is not yet valid: current time 2025-03-04T08:15:02Z is after 2025-03-01T10:20:00Z"'
    - 'Unable to connect to the server: x509: certificate has expired or is not yet valid'
    - 'Mar 04 08:15:02 cp-a kubelet[812]: E0304 08:15:02.114210 812 bootstrap.go:266] part of the existing bootstrap client certificate in /etc/kubernetes/kubelet.conf is expired: 2025-03-01 10:20:00 +0000 UTC'
    - 'apiserver                  Mar 01, 2025 10:20 UTC   <invalid>       ca                      no'
    - 'failed calling webhook "check.lab.test": Post "https://hook.apps.svc:443/check": x509: certificate has expired or is not yet valid: current time 2025-03-04T08:15:02Z is after 2025-03-01T10:20:00Z'
    - 'Failed to pull image "registry.lab.test/cart:2": Head "https://registry.lab.test/v2/cart/manifests/2": x509: certificate has expired or is not yet valid: current time 2025-03-04T08:15:02Z is after 2025-03-01T10:20:00Z'
    - 'Get "https://10.8.0.2:6443/api": tls: failed to verify certificate: x509: certificate has expired or is not yet valid: current time 2025-03-04T08:15:02Z is after 2025-03-01T10:20:00Z'
    - 'Unable to connect to the server: x509: certificate has expired or is not yet valid: current time 2025-03-04T08:15:02Z is after 2025-03-01T10:20:00Z'
    - 'failed to connect to {Addr: "127.0.0.1:2379"}: authentication handshake failed: x509: certificate has expired or is not yet valid: current time 2025-03-04T08:15:02Z is after 2025-03-01T10:20:00Z'
    - 'E0304 08:15:02.114210 1 authentication.go:65] Unable to authenticate the request due to an error: x509: certificate has expired or is not yet valid'
    - |
      ==> var/log/pods/shop_cart-6d5f7c9b8-x2k4q_1f0c2d3e-4a5b-6c7d-8e9f-0a1b2c3d4e5f/cart/0.log <==
      Get "https://pay.lab.test/charge": x509: certificate has expired or is not yet valid: current time 2025-03-04T08:15:02Z is after 2025-03-01T00:00:00Z
    - '2025-03-04T08:15:02.114210Z whydown got no list from the API server at 10.8.0.2:6443: invalid peer certificate: certificate expired: verification time 1741076102 (UNIX), but certificate is not valid after 1740824400 (251702 seconds ago)'
  quiet:
    - |
      message: 'Get "https://10.8.0.7:8443/healthz": x509: certificate has expired or is not
        yet valid: current time 2025-03-04T08:15:02Z is before 2025-03-04T09:00:00Z'
    - |
      message: 'x509: certificate has expired or is not yet valid:
        current time 2025-03-04T08:15:02Z is before 2025-03-04T09:00:00Z'
    - 'skipping the backup: 2025-03-04T08:15:02Z is after 2025-03-04T08:00:00Z'
    - 'Node certificates require attention - restart rke2 on this node: kubelet/client-kubelet.crt: certificate CN=system:node:cp-a will expire within 90 days at 2025-05-01T10:20:00Z'
    - '    message: x509: certificate has expired or is not yet valid: current time'
    - 'Unable to connect to the server: x509: certificate has expired or is not yet valid: current time 2025-03-04T08:15:02Z is before 2025-03-04T09:00:00Z'
    - 'apiserver                  Mar 01, 2025 10:20 UTC   41d             ca                      no'
    - 'E0304 08:15:02.114210 812 server.go:273] the token of the bootstrap client certificate request is expired, and is made anew'
    - 'CERTIFICATE_AUTHORITY unreadable since 10:20 UTC   <invalid>'
    - 'Mar 04 08:15:02 worker-b certbot[812]: certificate verify failed: certificate has expired (_ssl.c:1131)'
    - '2025-03-04T08:15:02.114210Z whydown got no list from the API server at 10.8.0.2:6443: timed out after 20s'
