# yaml-language-server: $schema=../../../schemas/rule.schema.json
title: The API's name does not resolve
reach: cluster
ended_by: [cluster-state/nodes-ready]

match:
  - text: got no list from the API server at
    regex: 'server at (?<name>[\w.-]+):\d+: dns error'
    title: The API's name {name} does not resolve
  - text: 'dial tcp: lookup '
    regex: '(:(6443|22623|9345)\b|/api/v1/(nodes|namespaces|services|pods)\b|/(api|version)\?timeout=).*dial tcp: lookup |dial tcp: lookup api(-int|\.internal)\.'
    title: The API's name {name} does not resolve
    detail: The DNS server has no record of it, or does not answer.
  - text: 'dial tcp: lookup '
    regex: 'Unable to (connect to the server|register node)|Failed to connect to proxy|failed to get CA certs|get current server API group list|provided the correct host and port|Kubernetes cluster unreachable|cluster-info|kube-node-lease|[Ff]ailed to list \*v1\.Node\b'
    title: The API's name {name} does not resolve
  - regex: '(Unable to resolve|Could not resolve host:) (API|api(-int)?\.[\w-]+\.[\w-]+\.\w)'
  - text: [' find api-int.', 'Host api-int.']
    regex: 'api-int\.\S+( not found)?: (\d\()?(NXDOMAIN|SERVFAIL)'
unless: { use: of-an-application }
capture: 'lookup (?<name>[\w.-]*\w)'
subjects: []
recovery:
  - use: api-up
  - use: joined
  - { text: [Still waiting for the Kubernetes API, 'GET error: Get'], regex: 'dial tcp [\d\[]' }
  - 'GET result: OK'
transient: 10m

meaning: The name of the API server, or of the config server behind the same name, has no usable DNS answer.
look_alikes: A new cloud record takes some minutes to spread. A registry's name is `image-pull/registry-unreachable`.
collect: 'On the machine that fails: `getent hosts NAME; cat /etc/resolv.conf`.'
next_steps:
  - On the machine that logged this, run `getent hosts {name}` and `cat /etc/resolv.conf`.
  - Create the record, or check that the zone is delegated and that a private zone is visible from there.
  - { text: 'Both `api` and `api-int` of the cluster''s domain must lead to the API''s load balancer.', distributions: [openshift] }
  - { text: 'If the cluster was made anew, fetch its kubeconfig again. A private endpoint resolves only inside its network.', distributions: [managed] }
explains:
  - api-unreachable
  - ignition-fetch
  - control-plane-timeout
  - cluster-state/node-not-ready
  - bootstrap-teardown/bootstrap-incomplete
  - general/command-failed
sources:
  - 'kubernetes/kubernetes v1.34.3, the messages in the kubelet binary'
  - coreos/ignition v2.21.0, internal/resource/http.go

examples:
  alarm:
    - 'Get "https://k8s.lab.test/api/v1/namespaces/shop/pods": dial tcp: lookup k8s.lab.test: no such host'
    - 'Host api-int.lab.test not found: 3(NXDOMAIN)'
    - 'level=error msg="Failed to connect to proxy" error="dial tcp: lookup k3s.lab.test: no such host"'
    - 'E0304 08:15:02.114210 812 reflector.go:147] Get "https://api-int.lab.test:6443/api/v1/nodes": dial tcp: lookup api-int.lab.test on 10.8.0.1:53: no such host'
    - 'Unable to connect to the server: dial tcp: lookup k8s.lab.test on 127.0.0.53:53: server misbehaving'
    - 'curl: (6) Could not resolve host: api-int.lab.example.test'
    - '2025-03-04T08:15:02.114210Z whydown got no list from the API server at api.lab.test:6443: dns error: failed to lookup address information: Name or service not known'
  quiet:
    - 'Get "http://prometheus.lab.test/api/v1/query": dial tcp: lookup prometheus.lab.test: no such host'
    - 'Get "https://api.github.com/repos": dial tcp: lookup api.github.com on 10.8.0.1:53: no such host'
    - |
      DEBUG Still waiting for the Kubernetes API: Get "https://api.lab.test:6443/version": dial tcp: lookup api.lab.test on 10.8.0.1:53: no such host
      INFO API v1.29.5 up
    - 'curl: (6) Could not resolve host: api.github.com'
    - 'Host api-int.lab.test has address 10.8.0.2'
    - |
      Unable to register node "worker-b" with API server: dial tcp: lookup api-int.lab.test: no such host
      Successfully registered node worker-b
    - |
      Still waiting for the Kubernetes API: Get "https://api.lab.test:6443/version": dial tcp: lookup api.lab.test: no such host
      Still waiting for the Kubernetes API: the server could not find the requested resource
      Still waiting for the Kubernetes API: Get "https://api.lab.test:6443/version": dial tcp 10.8.0.2:6443: i/o timeout
    - |
      [    4.118204] ignition[731]: GET error: Get "https://api-int.lab.test:22623/config/master": dial tcp: lookup api-int.lab.test on [::1]:53: connection refused
      [    5.418204] ignition[731]: GET result: OK
    - |
      ==> var/log/pods/shop_cart-6d5f7c9b8-x2k4q_1f0c2d3e-4a5b-6c7d-8e9f-0a1b2c3d4e5f/cart/0.log <==
      Get "https://k8s.other.test:6443/version": dial tcp: lookup k8s.other.test: no such host
    - '2025-03-04T08:15:02.114210Z whydown got no list from the API server at 10.8.0.2:6443: timed out after 20s'
