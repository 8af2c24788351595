# yaml-language-server: $schema=../../../schemas/rule.schema.json
title: Calls to the API server go through a web proxy
detail: '`HTTPS_PROXY` is set, and `NO_PROXY` does not cover the API''s address.'
reach: node
ended_by: [cluster-state/cluster-well]

match:
  - text: got no list from the API server at
    regex: 'server at (?<server>\S+): tunnel error'
    title: The web proxy does not pass calls on to the API server at {server}
    detail: '`HTTPS_PROXY` or the kubeconfig''s `proxy-url` names it. It is down, refuses the call, or cannot reach the server.'
    reach: cluster
    confidence: likely
    unproven: that the API server is up. `curl -k --noproxy '*' https://SERVER/readyz` shows it.
  - text: proxyconnect tcp
    regex: 'https://(?<server>[\w.\[\]:-]+):(6443|16443|9345)/.*proxyconnect|https://(?<service>[\d.]+\.1):443/(api|version).*proxyconnect|Unable to connect to the server: proxyconnect'
  - text: ['Unable to connect to the server: Forbidden', 'Unable to connect to the server: Service Unavailable', 'Unable to connect to the server: Bad Gateway', 'Unable to connect to the server: Proxy Auth']
    detail: The error is a proxy's answer to CONNECT. The API server's own errors begin with "Error from server".
  - text: '[WARNING HTTPProxy]'
    confidence: possible
    unproven: that the proxy cannot reach the API server.
subjects: []
recovery: [{ use: api-up }, { use: joined }]

meaning: Go programs send every HTTPS call to the proxy in their environment, unless `NO_PROXY` names the address or its range.
look_alikes: A proxy's error for a registry is `image-pull/registry-unreachable`.
collect: '`env | grep -i proxy`, and the same of the failing unit or pod.'
next_steps:
  - Add the API's name and address, the nodes' network, the pod and Service ranges, `.svc` and `.cluster.local` to `NO_PROXY`, and restart what failed.
  - { text: 'kubeadm copied the proxy settings into `/etc/kubernetes/manifests`. Correct them there too.', distributions: [kubeadm] }
  - { text: 'Set `noProxy` in `oc edit proxy/cluster`.', distributions: [openshift] }
explains: [api-unreachable, control-plane-timeout, cluster-state/node-not-ready, cluster-state/crash-loop, general/command-failed]
sources:
  - 'kubernetes/kubernetes v1.34.3, the messages in the kubeadm binary'
  - Go's net/http, as built into kubectl v1.34.3

examples:
  alarm:
    - 'Get "https://10.8.0.2:6443/api?timeout=32s": proxyconnect tcp: dial tcp 192.0.2.9:3128: connect: connection refused'
    - 'Unable to connect to the server: Forbidden'
    - '2025-03-04T08:15:02.114210Z whydown got no list from the API server at 10.8.0.2:6443: tunnel error: proxy authorization required'
  recovered:
    - |
      Unable to connect to the server: Service Unavailable
      This node has joined the cluster:
  lead:
    - '	[WARNING HTTPProxy]: Connection to "https://10.8.0.2" uses proxy "http://192.0.2.9:3128". If that is not intended, adjust your proxy settings'
  quiet:
    - 'Get "https://registry.lab.test/v2/": proxyconnect tcp: dial tcp 192.0.2.9:3128: i/o timeout'
    - |
      [WARNING HTTPProxy]: Connection to "https://10.8.0.2" uses proxy "http://192.0.2.9:3128".
      Your Kubernetes control-plane has initialized successfully!
    - '2025-03-04T08:15:02.114210Z whydown got no list from the API server at 10.8.0.2:6443: timed out after 20s'
