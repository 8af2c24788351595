# yaml-language-server: $schema=../../../schemas/rule.schema.json
title: A certificate is not valid yet, so a clock is wrong
detail: The checking machine's clock is behind, or the issuer's was ahead.
severity: critical
reach: cluster
ended_by: [cluster-state/cluster-well]

match:
  - text: got no list from the API server at
    regex: 'invalid peer certificate: (certificate not valid yet|NotValidYet)'
  - text: has expired or is not yet valid
    regex: 'current\s+time\s+\S+\s+is\s+before'
  - text: [is before 20, current time 20]
    regex: '(^|^time |(^|valid: )current time )\d{4}-\S+ is before\b|^is before \d{4}-\d\d-\d\dT'
  - text: [certificate is not yet valid, certificate is not valid yet, CertificateNotYetValidException]
  - text: Node certificates require attention
    regex: ' is not valid before \d'
objects: [ClusterOperator, APIService]
transient: 1m

meaning: >-
  A certificate was used before its start date. Certificates start when they are issued, so the clocks of the
  issuer and the checker disagree.
look_alikes: A machine without a hardware clock fails for some seconds at each boot, until its time is set.
collect: 'The time on each machine: `date -u; timedatectl status; chronyc tracking`.'
next_steps:
  - Compare `date -u` on {node}, on the other nodes and on the machine that installed them.
  - On the one that is wrong, see why with `chronyc tracking` or `timedatectl timesync-status`. `chronyc makestep` sets its clock at once.
  - If the issuer's clock was ahead, wait for the start date or issue the certificates again.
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
sources:
  - rustls 0.23, src/error.rs
  - Go's crypto/x509 and crypto/tls, as built into kubelet v1.34.3
  - k3s-io/k3s 0b81e2fbb, pkg/certmonitor/certmonitor.go

examples:
  alarm:
    - |
      message: 'x509: certificate has expired or is not
        yet valid: current time 2025-03-04T08:15:02+01:00 is before 2025-03-04T09:00:00Z'
    - |
      message: 'x509: certificate has expired or is not yet valid: current time 2025-03-04T08:15:02Z
        is before 2025-03-04T09:00:00Z'
    - '      2025-03-04T08:15:02Z is before 2025-03-04T09:00:00Z'
    - 'Unable to connect to the server: tls: failed to verify certificate: x509: certificate has expired or is not yet valid: current time 2025-03-04T08:15:02Z is before 2025-03-04T09:00:00Z'
    - 'curl: (60) SSL certificate problem: certificate is not yet valid'
    - 'Node certificates require attention - restart rke2 on this node: kubelet/client-kubelet.crt: certificate CN=system:node:cp-a is not valid before 2025-03-04T09:00:00Z'
    - '2025-03-04T08:15:02.114210Z whydown got no list from the API server at 10.8.0.2:6443: invalid peer certificate: certificate not valid yet: verification time 1741076102 (UNIX), but certificate is not valid before 1741078800 (2698 seconds in future)'
  quiet:
    - 'skipping the backup: 2025-03-04T08:15:02Z is before 2025-03-04T09:00:00Z'
    - 'Unable to connect to the server: x509: certificate has expired or is not yet valid: current time 2025-03-04T08:15:02Z is after 2025-03-01T10:20:00Z'
    - 'Node certificates require attention - restart rke2 on this node: kubelet/client-kubelet.crt: certificate CN=system:node:cp-a will expire within 90 days at 2025-05-01T10:20:00Z'
    - '2025-03-04T08:15:02.114210Z whydown got no list from the API server at 10.8.0.2:6443: timed out after 20s'
