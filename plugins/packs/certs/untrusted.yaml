# yaml-language-server: $schema=../../../schemas/rule.schema.json
title: A certificate is signed by an authority that is not trusted
detail: The client's CA bundle lacks the authority that signed what it was shown.

patterns:
  unknown-authority:
    text:
      - by unknown authori
      - 'x509: certificate signed'
      - signed by an unknown authority
      - unable to get local issuer certificate
      - self signed certificate in certificate chain
      - self-signed certificate in certificate chain
      - 'SSL certificate problem: self'
      - certificate is not trusted
      - 'certificate verify failed: self'
      - certificate verify failed (_ssl
      - Certificate issuer is not recognized
      - issuer has been marked as not trusted
      - unable to verify the first certificate
      - PKIX path building failed
      - Path does not chain with any of the trust anchors

match:
  - use: unknown-authority
    regex: 'Unable to authenticate the request|rejected connection|TLS handshake error|client''s certificate'
    title: A client's certificate is signed by an authority that is not trusted
    detail: The server turned the client away. It may hold credentials of an earlier cluster.
    severity: warning
  - use: unknown-authority
    title: The certificate of {address} is not trusted
  - text: ['tls: unknown certificate authority', alert unknown ca]
    detail: The other side ended the handshake because it does not know the certificate's authority.
    count: 3
    window: 5m
  - text: 'remote error: tls: bad certificate'
    title: TLS peers keep refusing a certificate
    detail: The other side ends the handshake without saying why.
    severity: warning
    confidence: possible
    unproven: why it is refused. The log of the other side has the `x509:` reason.
    count: 10
    window: 5m
unless: [not trusted by the host CA bundle, continuing anyway, 'verify error:num=', 'Verify return code:', 'Verification error:']
capture: { use: server-name }
objects: [ClusterOperator, APIService, Pod]
silence: 3m
transient: 5m

meaning: >-
  A TLS peer showed a certificate that does not lead to a trusted authority. The usual causes are a proxy that
  intercepts TLS, a private registry, and credentials left from an earlier install.
look_alikes: >-
  Handshakes that end in EOF or a reset are health checks. Webhooks fail this way for moments while their CA
  bundle is injected.
collect: 'The chain that is served: `openssl s_client -showcerts -connect HOST:PORT </dev/null`.'
next_steps:
  - See who signed it with `openssl s_client -connect HOST:PORT </dev/null | openssl x509 -noout -issuer`.
  - For a registry or a proxy, add its CA to the nodes' trust (`additionalTrustBundle` on OpenShift).
  - For the API, use the kubeconfig of this install, and start each install from an empty folder.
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
    - 'javax.net.ssl.SSLHandshakeException: PKIX path building failed: unable to find valid certification path'
    - |
      message: 'Get "https://oauth.apps.lab.test/healthz": x509: certificate signed by
        unknown authority'
    - 'Request failed: <urlopen error [SSL: CERTIFICATE_VERIFY_FAILED] certificate verify failed (_ssl.c:727)>'
    - 'E0304 08:15:02.114210 812 kubelet_node_status.go:92] "Unable to register node with API server" err="Post \"https://api.lab.test:6443/api/v1/nodes\": tls: failed to verify certificate: x509: certificate signed by unknown authority"'
    - 'curl: (60) SSL certificate problem: unable to get local issuer certificate'
    - 'E0304 08:15:02.114210 812 authentication.go:73] "Unable to authenticate the request" err="x509: certificate signed by unknown authority"'
    - |
      http: TLS handshake error from 10.8.0.4:51022: remote error: tls: unknown certificate authority
      http: TLS handshake error from 10.8.0.4:51030: remote error: tls: unknown certificate authority
      http: TLS handshake error from 10.8.0.4:51038: remote error: tls: unknown certificate authority
  lead:
    - |
      kind: Event
      apiVersion: v1
      metadata: {name: hook.1, namespace: shop}
      count: 12
      firstTimestamp: "2025-03-04T08:13:02Z"
      lastTimestamp: "2025-03-04T08:15:02Z"
      message: 'Liveness probe failed: Get "https://10.8.0.7:8443/healthz": remote error: tls: bad certificate'
  quiet:
    - 'verify error:num=20:unable to get local issuer certificate'
    - 'I0304 08:15:02.114210       1 log.go:245] http: TLS handshake error from 10.8.0.4:51022: EOF'
    - 'time="2025-03-04T08:15:02Z" level=warning msg="Cluster CA certificate is not trusted by the host CA bundle, but the token does not include a CA hash."'
    - |
      Mar 04 08:15:02 cp-a k3s[812]: failed calling webhook: Post "https://hook.apps.svc:443/check": x509: certificate signed by unknown authority
      Mar 04 08:40:00 cp-a k3s[812]: Starting the next snapshot
    - 'http: TLS handshake error from 10.8.0.4:51022: remote error: tls: bad certificate'
