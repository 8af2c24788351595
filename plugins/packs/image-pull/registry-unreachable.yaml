# yaml-language-server: $schema=../../../schemas/rule.schema.json
title: A registry cannot be reached
detail: The connection fails before the registry answers.

match:
  - use: pull-failed
    regex: 'dial tcp: lookup |no such host|server misbehaving|failure in name resolution'
    title: The name of the registry {registry} does not resolve
    detail: The node's DNS server does not answer, or does not know the name.
  - use: pull-failed
    regex: 'HTTP response to HTTPS client'
    title: '{registry} speaks HTTP, but the runtime expects HTTPS'
    detail: A registry without TLS must be configured as insecure in the runtime.
  - use: pull-failed
    regex: 'dial tcp |i/o timeout|not look like a TLS handshake|resolve reference \S+ (unexpected )?EOF|proxyconnect|TLS handshake timeout|Client\.Timeout exceeded|while waiting for connection|read tcp |/v[12]/\S*: (EOF|Forbidden|Service Unavailable|Bad Gateway|Proxy Auth|context deadline)|50[234] (Bad Gateway|Service Unavailable|Gateway Time)'
    title: The registry {registry} cannot be reached
  - text: [while waiting for connection, TLS handshake timeout]
    regex: 'Get \S+://[^/]+/(v2/|v1/_ping)\\*"?: net/http'
    programs: unknown
    title: The registry {registry} cannot be reached
  # minikube's own probe.
  - text: [is having trouble accessing https, from inside the minikube]
    regex: '(accessing|connect to) https://(?<registry>[\w.-]*\w)'
    title: The registry {registry} cannot be reached
    severity: warning
  # What remains on one line when YAML folds the message. A registry that answers gives no such error.
  - text: ['failed to do request: Head', 'failed to do request: Get']
    ignore_first_case: true
    regex: '/v2/\S+:\s*$'
    title: The registry {registry} cannot be reached
    confidence: likely
    unproven: the rest of the message, which may blame a certificate. `crictl pull IMAGE` on the node shows it.
unless: ['x509: ', 'dial unix ', 'trying next host', { use: pushes }]
capture: { use: registry-and-image }
subjects: [registry]
objects: Pod
silence: 10m
transient: 5m

meaning: A pull failed in DNS, routing, a firewall or a proxy, or the registry is down.
look_alikes: An `x509` error means that the registry was reached; see the `certs` rules. Single timeouts are retried.
collect: 'From the node: `getent hosts REGISTRY; curl -v https://REGISTRY/v2/`.'
next_steps:
  - On the node, run `getent hosts REGISTRY` and `curl -v https://REGISTRY/v2/`; a 401 means that it is reachable.
  - Behind a proxy, set `HTTPS_PROXY` and `NO_PROXY` for the runtime's own service. Offline, configure a mirror.
explains: [back-off, cluster-state/operator-degraded]

examples:
  alarm:
    - 'failed to pull and unpack image "registry.lab.test/cart:2": failed to resolve reference "registry.lab.test/cart:2": unexpected EOF'
    - 'Get https://registry.lab.test/v2/: net/http: TLS handshake timeout'
    - '! Failing to connect to https://registry.k8s.io/ from inside the minikube container'
    - 'Error response from daemon: Get "https://registry.lab.test/v2/": Forbidden'
    - '      failed to do request: Head "https://registry.lab.test/v2/shop/cart/manifests/2":'
    - 'level=fatal msg="failed to get runtime image registry.lab.test/rke2-runtime:v1.29: dial tcp 192.0.2.9:443: i/o timeout"'
    - 'Failed to pull image "registry.lab.test/shop/cart:2": pinging container registry registry.lab.test: Get "https://registry.lab.test/v2/": dial tcp 192.0.2.9:443: connect: no route to host'
    - 'Error response from daemon: Get "https://registry-1.docker.io/v2/": net/http: request canceled while waiting for connection (Client.Timeout exceeded while awaiting headers)'
    - 'Failed to pull image "registry.lab.test/shop/cart:2": dial tcp: lookup registry.lab.test on 10.8.0.1:53: no such host'
    - 'Failed to pull image "registry.lab.test:5000/cart:2": Head "https://registry.lab.test:5000/v2/cart/manifests/2": http: server gave HTTP response to HTTPS client'
  quiet:
    - 'Get "https://10.8.0.2:6443/apis/autoscaling/v2/": net/http: TLS handshake timeout'
    - 'Failed to pull image "registry.lab.test/shop/cart:2": Get "https://registry.lab.test/v2/": x509: certificate signed by unknown authority'
    - 'Get "https://api.lab.test:6443/version": dial tcp 192.0.2.9:6443: i/o timeout'
    - 'To reach the host from inside the minikube container, use host.minikube.internal.'
    - 'failed to do request: Head "https://registry.lab.test/v2/shop/cart/manifests/2": context canceled'
