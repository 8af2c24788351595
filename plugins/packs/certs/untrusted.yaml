# yaml-language-server: $schema=../../../schemas/rule.schema.json
title: A certificate is signed by an authority that is not trusted
detail: The client's CA bundle lacks the authority that signed what it was shown.
reach: node
ended_by: [cluster-state/cluster-well]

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
    next_steps:
      - Find the client by the address or the user in the server's log, and give it a certificate of this cluster's CA.
      - If every client is refused, check the file in the server's `--client-ca-file` or `--trusted-ca-file`.
  - use: unknown-authority
    regex: ':(6443|16443|6444|9345|22623)\b|\.1\]?:443/(api|version)|/api/v1/(nodes|namespaces|services|pods)\b|Unable to (connect to the server|register node)|server API group list|cluster-info|CA cert validation failed|candidate authority certificate \W*kubernetes'
    title: The API server's certificate is not trusted
    detail: The client holds another CA than the one that signed it, as after a reinstall or behind a proxy.
    reach: cluster
    next_steps: &trust-the-api
      - See who signed it with `openssl s_client -connect {server} </dev/null | openssl x509 -noout -issuer -dates`. If it is a proxy, add the API's address to `NO_PROXY`.
      - { text: 'Give kubectl a new copy of `/etc/kubernetes/admin.conf`. If the CA was replaced, restore it, or join each node again.', distributions: [kubeadm] }
      - { text: 'Give kubectl a new copy of `k3s.yaml` or `rke2.yaml` from the server''s `/etc/rancher`.', distributions: [k3s, rke2] }
      - { text: 'Use the `auth/kubeconfig` and the Ignition files of one install, and start each from an empty folder.', distributions: [openshift] }
      - { text: 'Write the kubeconfig anew from `microk8s config`.', distributions: [microk8s] }
      - { text: 'Run `minikube update-context`.', distributions: [minikube] }
  # A CA that was made anew has the old one's name, so it is the signature that fails.
  - text: got no list from the API server at
    regex: 'server at (?<server>\S+): invalid peer certificate: (UnknownIssuer|BadSignature)'
    title: The API server's certificate is not trusted
    detail: The kubeconfig holds another CA than the one that signed it, as after a reinstall or behind a proxy.
    reach: cluster
    next_steps: *trust-the-api
  - use: unknown-authority
    regex: '[Pp]ull(ing)? ?[Ii]mage|ImagePull|/v2/|pinging (docker|container) registry'
    title: The certificate of the registry {address} is not trusted
    explains:
      - image-pull/back-off
      - cluster-state/pod-not-running
      - cluster-state/operator-degraded
      - install/control-plane-timeout
      - bootstrap-teardown/bootstrap-incomplete
      - general/command-failed
    next_steps:
      - See who signed it with `openssl s_client -connect {address}:443 </dev/null | openssl x509 -noout -issuer`. It may be a proxy.
      - { text: 'Add that CA to `additionalTrustBundle`, or after the install to `additionalTrustedCA` in `image.config/cluster`.', distributions: [openshift] }
      - { text: 'Name that CA under `configs` in `registries.yaml` on each node, and restart the service.', distributions: [k3s, rke2] }
      - { text: 'Put that CA in `~/.minikube/certs`, and run `minikube start --embed-certs`.', distributions: [minikube] }
      - { text: 'Add that CA to each node''s trust store, and restart the runtime.', distributions: [kubeadm, microk8s, k0s, talos, managed] }
  - text: [by unknown authori, unable to get local issuer certificate, PKIX path building failed]
    use: of-an-application
    title: '{workload} does not trust the certificate of {address}'
    reach: workload
    # The finding names no workload, so it would explain every crash loop. The pod's own exit hangs below it anyway.
    explains: []
  - use: unknown-authority
    title: The certificate of {address} is not trusted
    explains: &of-another-server
      - cluster-state/crash-loop
      - cluster-state/operator-degraded
      - install/ignition-fetch
      - image-pull/back-off
      - general/command-failed
  - text: ['tls: unknown certificate authority', alert unknown ca]
    detail: The other side ended the handshake because it does not know the certificate's authority.
    explains: *of-another-server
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
unless:
  - text: [not trusted by the host CA bundle, continuing anyway, 'verify error:num=', 'Verify return code:', 'Verification error:']
  # A runtime goes on to the next mirror. If the last fails too, its caller reports that.
  - text: [trying next host, Attempting next endpoint for pull, Error getting v2 registry]
  - { text: failed calling webhook, programs: kube-apiserver }
  - { use: of-a-host-agent }
capture: [{ use: server-name }, 'https://(?<server>[\w.\[\]:-]+:\d+)']
subjects: [address]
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
  - See who signed it with `openssl s_client -connect {address}:443 </dev/null | openssl x509 -noout -issuer`, on the port in the message.
  - Add that CA to the client's bundle. If it is a proxy's, and the server is your own, add the server to `NO_PROXY`.
explains:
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
  - moby/moby v28.5.2, distribution/pull.go and pull_v2.go
  - kubernetes/website 040198615, Troubleshooting kubeadm, "TLS certificate errors"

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
    - 'Failed to pull image "registry.lab.test/cart:2": Head "https://registry.lab.test/v2/cart/manifests/2": x509: certificate signed by unknown authority'
    - |
      ==> var/log/pods/shop_cart-6d5f7c9b8-x2k4q_1f0c2d3e-4a5b-6c7d-8e9f-0a1b2c3d4e5f/cart/0.log <==
      Get "https://pay.lab.test/charge": x509: certificate signed by unknown authority
    - '2025-03-04T08:15:02.114210Z whydown got no list from the API server at 10.8.0.2:6443: invalid peer certificate: UnknownIssuer'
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
    - 'level=info msg="Attempting next endpoint for pull after error: Get \"https://mirror.lab.test/v2/\": x509: certificate signed by unknown authority"'
    - 'Mar 04 08:15:02 cp-a kube-apiserver[812]: failed calling webhook "check.guard.lab.test": Post "https://guard.policy.svc:443/check": x509: certificate signed by unknown authority'
    - 'Mar 04 08:15:02 worker-b snapd[812]: state ensure error: Get "https://store.lab.test/v2/snaps": x509: certificate signed by unknown authority'
    - '2025-03-04T08:15:02.114210Z whydown got no list from the API server at 10.8.0.2:6443: timed out after 20s'
