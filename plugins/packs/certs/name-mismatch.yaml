# yaml-language-server: $schema=../../../schemas/rule.schema.json
title: A certificate does not cover the name that was dialled
detail: The name or address that the client used is not among the certificate's alternative names.

match:
  - regex: 'x509: certificate is valid for .*?, not (?<wanted>[\w.:-]*\w)'
    title: A certificate does not cover {wanted}
  - regex: 'x509: cannot validate certificate for (?<wanted>\S+) because'
    title: A certificate does not cover {wanted}
  - regex: 'certificate is not valid for any names(, but wanted to match (?<wanted>[\w.:-]*\w))?'
    title: A certificate does not cover {wanted}
  - text:
      - 'x509: certificate is valid'
      - 'x509: cannot validate'
      - contain any IP SANs
      - relies on legacy Common Name field
      - no alternative certificate subject name matches
      - does not match target host name
      - requested domain name does not match the server
      - doesn't match either of
      - Certificate did not match expected hostname
      - mismatch, certificate is not valid for
      - 'SSLPeerUnverifiedException: Hostname'
      - No subject alternative names matching
      - No subject alternative DNS name matching
      - does not match certificate's altnames
  - regex: 'does not match any of DNSNames'
    title: An etcd peer's certificate does not cover its address
capture: { use: server-name }
subjects: [address]
objects: [ClusterOperator, APIService, Pod]
silence: 3m
transient: 5m

meaning: >-
  A certificate is trusted, but was issued for other names than the one dialled. A node's address changed, a load
  balancer was added later, or the name leads to the wrong server.
look_alikes: '"Signed by unknown authority" is `certs/untrusted`, whatever the names.'
collect: 'The names in it: `openssl s_client -connect HOST:PORT </dev/null | openssl x509 -noout -ext subjectAltName`.'
next_steps:
  - Check that the name leads to the right server, and that the node's address has not changed.
  - Issue it again with the name, through `apiServer.certSANs` on kubeadm or `--tls-san` on k3s and RKE2.
explains:
  - cluster-state/node-not-ready
  - cluster-state/crash-loop
  - cluster-state/operator-degraded
  - install/api-unreachable
  - install/ignition-fetch
  - install/join-rejected
  - image-pull/back-off

examples:
  alarm:
    - 'ssl.SSLCertVerificationError: hostname ''192.0.2.40'' doesn''t match either of ''kubernetes'', ''cp-a'''
    - 'javax.net.ssl.SSLPeerUnverifiedException: Hostname api.lab.test not verified:'
    - 'Unable to connect to the server: x509: certificate is valid for 10.96.0.1, 10.8.0.4, not 192.0.2.40'
    - 'E0304 08:15:02.114210 1 scraper.go:149] "Failed to scrape node" err="x509: cannot validate certificate for 10.8.0.7 because it doesn''t contain any IP SANs"'
    - 'x509: certificate is not valid for any names, but wanted to match api.lab.test'
    - 'rejected connection: tls: "10.8.0.14" does not match any of DNSNames ["cp-a" "localhost"]'
    - 'Unable to connect to the server: x509: certificate is valid for 10.96.0.1, 10.8.0.4, 127.0.0>'
    - 'Failed to scrape node: x509: cannot validate certificate for 10.8.0.7 bec>'
  quiet:
    - '[certs] apiserver serving cert is signed for DNS names [cp-a kubernetes] and IPs [10.96.0.1 10.8.0.4]'
    - |
      Mar 04 08:15:02 cp-a k3s[812]: failed calling webhook: Post "https://hook.apps.svc:443/check": x509: certificate is valid for localhost, not hook.apps.svc
      Mar 04 08:40:00 cp-a k3s[812]: Starting the next snapshot
