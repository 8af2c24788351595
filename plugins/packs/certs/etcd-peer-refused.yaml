# yaml-language-server: $schema=../../../schemas/rule.schema.json
title: etcd members refuse each other's certificates
detail: Their TLS handshakes fail, so they cannot reach one another.

match:
  - text: [signed by unknown authori, 'x509: certificate is valid for', contain any IP SANs, match any of DNSNames]
    regex: 'ROUND_TRIPPER|remote-peer-id|:2380\b|health check for peer|on stream M|on peer endpoint'
silence: 3m
transient: 2m

meaning: >-
  An untrusted or misnamed certificate on etcd's peer port. It is a rule of its own so that a bad certificate
  anywhere else is not taken for the cause of an etcd outage.
look_alikes: The same errors on the client port, 2379, shut out one client and leave the members alone.
collect: 'On each member: `openssl x509 -noout -issuer -ext subjectAltName -in PEER_CERTIFICATE`.'
next_steps:
  - Check that all members trust one CA, and that each peer certificate names the member's present address.
explains: [untrusted, name-mismatch, etcd-election/peer-unreachable]
explained_by: [nodeip/ip-flapping, nodeip/wrong-address]

examples:
  alarm:
    - '2025-03-04 08:15:02.114210 W | rafthttp: health check for peer 5b1c0e7d22aa9f31 could not connect: x509: certificate is valid for 10.8.0.4, not 10.8.0.14'
  quiet:
    - 'failed calling webhook: Post "https://hook.apps.svc:443/check": x509: certificate signed by unknown authority'
