# yaml-language-server: $schema=../../../schemas/rule.schema.json
title: A certificate has expired
detail: The program that checked it found its end date in the past.
severity: critical

match:
  - text: has expired or is not yet valid
    regex: 'current\s+time\s+\S+\s+is\s+after'
  # YAML folds the message at any space.
  - text: [is after 20, current time 20]
    regex: '(^|^time |(^|valid: )current time )\d{4}-\S+ is after\b|^is after \d{4}-\d\d-\d\dT'
  - regex: 'bootstrap client certificate (in \S+ )?is expired'
    title: The kubelet's client certificate has expired
    detail: The kubelet cannot renew it without a valid bootstrap kubeconfig.
    fatal: true
  - regex: '^(?<certificate>[a-z][\w.-]+) +\w{3} \d\d, \d{4} \d\d:\d\d UTC +<invalid>'
    text: ['UTC   <invalid>', 'UTC  <invalid>', 'UTC <invalid>']
    title: The {certificate} certificate has expired
    detail: '`kubeadm certs check-expiration` shows no time left.'
  - text: [Node certificates require attention, Ignition-Config Certificate]
    regex: ' expired at \d'
  - text:
      - { text: certificate has expired, ignore_first_case: true }
      - 'tls: expired certificate'
      - alert certificate expired
      - Current certificate is expired
      - Certs have expired, they were valid
      - CertificateExpiredException
    unless: [has expired or, regex: 'x509: certificate has expired\s*$']
  - text: [has expired or i, not yet valid]
    regex: 'has expired or i|^((expired )?or )?(is )?not yet valid'
    # A folded message says which on its next line.
    unless: [' is before', regex: '(or is( not( yet)?)?|yet valid:( current( time( \S+( is)?)?)?)?)\s*$']
    detail: This program does not say which end of the validity period was missed.
    confidence: likely
    unproven: that the clock is right. Compare `date -u` with `openssl x509 -noout -dates -in FILE`.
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
  - On kubeadm, run `kubeadm certs renew all` on each control-plane node and restart its static pods.
  - On k3s and RKE2, restart the service, servers first; it renews expired certificates as it starts.
  - On OpenShift, approve the nodes' requests in `oc get csr`. Ignition files older than a day must be made anew.
explains:
  - etcd-election/peer-unreachable
  - cluster-state/node-not-ready
  - cluster-state/crash-loop
  - cluster-state/operator-degraded
  - install/api-unreachable
  - install/ignition-fetch
  - install/join-rejected
  - image-pull/back-off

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
