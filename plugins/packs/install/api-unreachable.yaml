# yaml-language-server: $schema=../../../schemas/rule.schema.json
title: The API server cannot be reached
detail: Connections to it are refused, reset or never answered.
reach: cluster
ended_by: [cluster-state/nodes-ready]

patterns:
  no-connection:
    regex: 'connection refused|connection reset|no route to host|i/o timeout|network is unreachable|Client\.Timeout|deadline exceeded|handshake timeout|connection timed out|connectex: |operation timed out|\bEOF|/cacerts\W+50[23] '

match:
  # What `whydown collect` and `--cluster` note when they can list nothing.
  - text: got no list from the API server at
    regex: 'server at (?<server>\S+): (?<status>429|5\d\d) '
    title: The API server at {server} answers only with status {status}
    detail: It has lost its storage or is overloaded, or a load balancer has no server behind it.
    severity: critical
    fatal: true
    next_steps: &collect-from-a-node
      - 'On a control-plane node, run `sudo journalctl -b >journal.log; sudo tar -czhf node.tar.gz journal.log /var/log/pods`, and analyze `node.tar.gz`.'
      - Run `curl -k https://localhost:6443/readyz?verbose` there. If that is well, check that {server} is the right address, then the VPN, the load balancer and the firewall.
      - { text: 'Run `talosctl support`, and analyze its archive.', distributions: [talos] }
      - { text: 'Run `minikube status`, and analyze the output of `minikube logs`.', distributions: [minikube] }
      - { text: 'The control plane is your provider''s. Check its status, and the networks that may reach the endpoint.', distributions: [managed] }
  # Go accepts some that rustls does not, such as a CA's own certificate.
  - text: got no list from the API server at
    regex: 'server at (?<server>\S+): invalid peer certificate: Other'
    title: whydown does not accept the certificate of the API server at {server}
    detail: The server is up.
    confidence: possible
    unproven: that other clients refuse it too. `kubectl get --raw /readyz` shows it.
    next_steps: If kubectl works, run whydown with `--insecure-skip-tls-verify`, or through `kubectl proxy`.
  - text: got no list from the API server at
    regex: 'server at (?<server>\S+): invalid peer certificate: '
    title: No trusted connection to the API server at {server} can be made
    detail: The server is up, but its certificate is not accepted.
    severity: critical
    fatal: true
    next_steps: See the certificate with `openssl s_client -connect {server} </dev/null | openssl x509 -noout -issuer -dates`.
  - text: got no list from the API server at
    regex: 'server at (?<server>\S+): '
    title: The API server at {server} does not answer
    detail: Nothing could be listed, so only a node can tell why.
    severity: critical
    fatal: true
    next_steps: *collect-from-a-node
  - text: [failed to get CA certs, Failed to validate connection to cluster, retrieve agent config]
    use: no-connection
    title: A joining node cannot reach its server
    reach: node
    detail: An address on 127.0.0.1 is the node's own proxy; it is the server behind it that does not answer.
  # `systemctl status` cuts the line short. A server that answers gives no "Get" error.
  - text: 'failed to get CA certs: Get'
    unless: ['tls: ', 'x509']
    title: A joining node cannot reach its server
    reach: node
    detail: An address on 127.0.0.1 is the node's own proxy; it is the server behind it that does not answer.
    confidence: likely
    unproven: the rest of the message, which may blame a certificate. `journalctl --no-pager` shows it.
  - text:
      - Failed to request cluster
      - failed to request the cluster-info ConfigMap
      - validate the identity of the API Server
      - '[discovery] Failed to connect to API Server'
    use: no-connection
    title: A joining node cannot reach the API server
    reach: node
  - text: abort connecting to API servers after timeout
    title: A joining node cannot reach the API server
    reach: node
    confidence: likely
    unproven: that the token is good; a bad one ends the same way. `kubeadm join --v=5` tells them apart.
  # One node's kubelet may just have the wrong address. From three nodes on, the finding is the cluster's.
  - text: [Unable to register node, 'cannot create certificate signing request: Post', 'cannot create certificate signing request: Get']
    use: no-connection
    title: '{node} cannot reach the API server at {server}'
    reach: node
  - text:
      - Unable to connect to the server
      - get current server API group list
      - Kubernetes cluster unreachable
      - unable to fetch the kubeadm-config
      - 'failed to download openapi: Get'
      - error execution phase
      - provided the correct host and port
    use: no-connection
    unless:
      - text: error execution phase
        unless: { regex: '/(api|apis|version)\b\S*: ' }
  - text: [Failed to connect to, Failed connect to]
    regex: 'Failed (to )?connect to \S+( port |:)(6443|9345)\b'
    programs: unknown
  - text: Unable to register node
    regex: 'Post \S+/api/v1/nodes\S* dial tcp [\d\[]'
    title: '{node} cannot reach the API server at {server}'
    reach: node
    confidence: likely
    unproven: the rest of the message, which was cut short. `journalctl --no-pager` shows it.
  # A wrapped paste may end after the address. A server that answers gives no "Get" error.
  - text: [kubeadm-config, cluster-info]
    regex: 'Get \S+/configmaps/(kubeadm-config|cluster-info)\S*:( dial tcp [\d\[]| net/http: |\s*$)'
    programs: unknown
    confidence: likely
    unproven: that it lasts, and that no certificate is at fault. `curl -k https://SERVER:6443/readyz` shows it.
  - regex: 'The connection to the server (?<server>\S+) was refused'
    title: The API server at {server} refuses connections
  - text: [Attempted to gather ClusterOperator status, 'Bootstrap failed to complete: ']
    regex: 'dial tcp [\d\[]|/version\S*: (EOF|context deadline|net/http)'
  - text:
      - ensure lease exists
      - ensure node lease exists
      - Error updating node status
      - Failed to connect to proxy
      - Remotedialer proxy error
      - Unable to watch for tunnel endpoints
      - Failed to create SubnetManager
    regex: 'connection refused|no route to host|i/o timeout|network is unreachable|while waiting for connection'
    unless: { regex: '\.1\]?:443/api' }
    title: '{node} cannot reach the API server at {server}'
    reach: node
    confidence: likely
    unproven: that it lasts. A restarting API server refuses connections for a while.
  - text: [ensure lease exists, ensure node lease exists, Error updating node status]
    use: no-connection
    title: '{node} cannot reach the API server at {server}'
    reach: node
    count: 2
    window: 5m
  - text: ['6443: connect: no route to host', '6443: i/o timeout', '6443: getsockopt: no route to host']
    unless: Still waiting for
    title: '{node} cannot reach the API server at {server}'
    reach: node
    count: 2
    window: 5m
  # The kubelet's calls. Other clients are refused whenever one API server restarts.
  - text:
      - '6443: connect: connection refused'
      - '6443: getsockopt: connection refused'
      - text: ['failed to list *v1.Node: Get', 'failed to list *v1.Service: Get', 'failed to list *v1.Pod: Get']
        ignore_first_case: true
    regex: '([Ff]ailed to list \*\w+\.(Node|Service|Pod|CSIDriver|RuntimeClass)\b|Unable to write event|Failed to get status for pod|CSINode publishing).*(connection refused|no route to host|i/o timeout)'
    programs: [kubelet, kubenswrapper, hyperkube, k3s, rke2, unknown]
    # Pods list the same kinds, through the `kubernetes` Service.
    unless: { regex: '\.1\]?:443/api' }
    title: '{node} cannot reach the API server at {server}'
    reach: node
    confidence: likely
    unproven: that it lasts. A restarting API server refuses connections for a while.
    count: 2
    window: 5m
unless:
  - { text: ['x509: ', 'dial tcp: lookup ', 'localhost:8080', '127.0.0.1:8080'], unless: got no list from the API server at }
  - use: of-an-application
capture: '(?:https://|dial tcp )(?<server>[\w.\[\]:-]+:\d+)'
subjects: []
recovery:
  - use: api-up
  - use: joined
  # An API server that has just started gives kubelets this answer, until it has read the pods.
  - no relationship found between node
transient: 10m
symptom_only: true

meaning: >-
  A node or a client gets no connection to the API server. Either the server is down, or an address, firewall or
  load balancer on the way is wrong.
look_alikes: >-
  Every control plane refuses connections while it starts. `localhost:8080` is `install/kubeconfig-missing`, and a pod that
  cannot reach the `kubernetes` Service is `network/api-service-unreachable`.
collect: 'On a control-plane node: `crictl ps -a --name kube-apiserver`, that container''s log, and `ss -ltn`.'
next_steps:
  - Run `curl -k https://{server}/readyz` on the server itself, and then from the machine that fails.
  - If only the second fails, check that {server} is the right address and port, then the load balancer and the firewall.
  - { text: 'If both fail, read `crictl logs $(crictl ps -aq --name kube-apiserver --latest)` and `journalctl -u kubelet` on the server.', distributions: [kubeadm, openshift] }
  - { text: 'If both fail, read `journalctl -u k3s` on the server.', distributions: [k3s] }
  - { text: 'If both fail, read `journalctl -u rke2-server` on the server. Nodes join on port 9345, not 6443.', distributions: [rke2] }
  - { text: 'If both fail, read `journalctl -u snap.microk8s.daemon-kubelite -u snap.microk8s.daemon-k8s-dqlite`.', distributions: [microk8s] }
  - { text: 'If both fail, run `talosctl services` and `talosctl containers -k` on a control-plane node.', distributions: [talos] }
  - { text: 'Run `minikube status`, and `minikube start` if it is stopped.', distributions: [minikube] }
explains:
  - control-plane-timeout
  - cluster-state/node-not-ready
  - bootstrap-teardown/bootstrap-incomplete
explained_by: [etcd-election/quorum-lost, etcd-health/data-corrupt]
sources:
  - 'kubernetes/kubernetes v1.34.3, the messages in the kubelet binary'
  - 'kubernetes/kubernetes v1.34.3, the messages in the kubectl binary'
  - k3s-io/k3s 0566d4571, pkg/clientaccess/token.go

examples:
  alarm:
    - 'Unable to register node "worker-b" with API server: Post https://10.8.0.2:6443/api/v1/nodes: dial tcp 10.8.0.2:6443: con'
    - 'Get https://10.8.0.2:8443/api/v1/namespaces/kube-system/configmaps/kubeadm-config: dial tcp 10.8.0.2:8443: i/o timeout'
    - 'Mar 04 08:15:02 worker-b k3s[812]: time="2025-03-04T08:15:02Z" level=error msg="failed to get CA certs: Get \"https://127.0.0.1:6444/cac>'
    - 'curl: (7) Failed to connect to api.lab.test port 6443: No route to host'
    - 'error execution phase addon/coredns: Get "https://10.8.0.2:6443/api/v1/namespaces/kube-system/configmaps/coredns": dial tcp 10.8.0.2:6443: connect: connection refused'
    - 'Error: Kubernetes cluster unreachable: Get "https://10.8.0.2:6443/version": dial tcp 10.8.0.2:6443: connect: connection timed out'
    - 'level=error msg="failed to get CA certs: https://127.0.0.1:6444/cacerts: 502 Bad Gateway"'
    - 'level=error msg="Remotedialer proxy error" error="dial tcp 10.8.0.2:9345: connect: connection refused"'
    - 'couldn''t validate the identity of the API Server: abort connecting to API servers after timeout of 5m0s'
    - 'time="2025-03-04T08:15:02Z" level=error msg="failed to get CA certs: Get \"https://127.0.0.1:6444/cacerts\": EOF"'
    - 'error execution phase preflight: couldn''t validate the identity of the API Server: Get "https://10.8.0.2:6443/api/v1/namespaces/kube-public/configmaps/cluster-info?timeout=10s": dial tcp 10.8.0.2:6443: connect: no route to host'
    - |
      E0304 08:15:02.114210 812 reflector.go:147] failed to list *v1.Node: Get "https://10.8.0.2:8443/api/v1/nodes": dial tcp 10.8.0.2:8443: connect: connection refused
      E0304 08:15:04.114210 812 reflector.go:147] failed to list *v1.Pod: Get "https://10.8.0.2:8443/api/v1/pods": dial tcp 10.8.0.2:8443: i/o timeout
    - 'The connection to the server 10.8.0.2:6443 was refused - did you specify the right host or port?'
    - 'ERROR Attempted to gather ClusterOperator status after installation failure: listing ClusterOperator objects: dial tcp 10.8.0.2:6443: connect: connection refused'
    - |
      E0304 08:15:02.114210 812 controller.go:145] "Failed to ensure lease exists, will retry" err="context deadline exceeded"
      E0304 08:15:12.114210 812 controller.go:145] "Failed to ensure lease exists, will retry" err="context deadline exceeded"
    - |
      dial tcp 10.8.0.2:6443: connect: no route to host
      dial tcp 10.8.0.2:6443: i/o timeout
    - 'E0304 08:15:02.114210 812 kubelet_node_status.go:92] "Unable to register node with API server" err="Post \"https://10.8.0.2:6444/api/v1/nodes\": dial tcp 10.8.0.2:6444: connect: connection refused"'
    - '2025-03-04T08:15:02.114210Z whydown got no list from the API server at 10.8.0.2:6443: 503 Service Unavailable: no healthy upstream'
    - '2025-03-04T08:15:02.114210Z whydown got no list from the API server at localhost:8080: tcp connect error: Connection refused (os error 111)'
    - '2025-03-04T08:15:02.114210Z whydown got no list from the API server at 10.8.0.2:6443: invalid peer certificate: UnknownIssuer'
  lead:
    - '2025-03-04T08:15:02.114210Z whydown got no list from the API server at 10.8.0.2:6443: invalid peer certificate: Other(OtherError(CaUsedAsEndEntity))'
  quiet:
    - 'error execution phase check-etcd: etcd cluster is not healthy: dial tcp 10.8.0.3:2379: connect: connection refused'
    - 'curl: (7) Failed to connect to shop.lab.test port 443: Connection refused'
    - 'Unable to connect to the server: dial tcp: lookup k8s.lab.test on 10.8.0.1:53: read udp 10.8.0.4:40112->10.8.0.1:53: i/o timeout'
    - 'E0304 08:15:02.114210 812 reflector.go:147] failed to list *v1.Node: dial tcp 10.8.0.2:6443: connect: connection refused'
    - 'The connection to the server localhost:8080 was refused - did you specify the right host or port?'
    - |
      E0304 08:15:02.114210 812 kubelet_node_status.go:92] "Unable to register node with API server" err="dial tcp 10.8.0.2:6443: connect: connection refused"
      I0304 08:15:19.114210 812 kubelet_node_status.go:76] "Successfully registered node" node="cp-a"
    - 'level=error msg="failed to get CA certs: Get \"https://127.0.0.1:6444/cacerts\": tls: first record does not look like a TLS handshake"'
    - 'E0304 08:15:02.114210 812 kubelet_node_status.go:92] "Unable to register node with API server" err="Unauthorized"'
    - '[preflight] Reading configuration from the "kubeadm-config" ConfigMap in namespace "kube-system"'
    - 'The connection to the server is slow, so this may take a while.'
    - 'ERROR Attempted to gather ClusterOperator status after installation failure: loading kubeconfig: no such file'
    - 'E0304 08:15:02.114210 812 controller.go:145] "Failed to ensure lease exists, will retry" err="namespaces \"kube-node-lease\" not found"'
    - |
      DEBUG Still waiting for the Kubernetes API: dial tcp 10.8.0.2:6443: i/o timeout
      DEBUG Still waiting for the Kubernetes API: dial tcp 10.8.0.2:6443: connect: no route to host
    - 'Mar 04 08:15:02 worker-b haproxy[640]: check of cp-a failed: dial tcp 10.8.0.2:6443: connect: connection refused'
    - |
      The connection to the server 10.8.0.2:6443 was refused - did you specify the right host or port?
      Your Kubernetes control-plane has initialized successfully!
    - |
      ==> var/log/pods/shop_cart-6d5f7c9b8-x2k4q_1f0c2d3e-4a5b-6c7d-8e9f-0a1b2c3d4e5f/cart/0.log <==
      Kubernetes cluster unreachable: Get "https://10.9.0.2:6443/version": dial tcp 10.9.0.2:6443: i/o timeout
    - |
      E0304 08:15:02.114210 812 controller.go:145] "Failed to ensure lease exists, will retry" err="dial tcp 10.8.0.2:6443: connect: connection refused"
      E0304 08:15:09.114210 812 status_manager.go:1018] "Failed to get status for pod" err="pods \"etcd-cp-a\" is forbidden: no relationship found between node 'cp-a' and this object"
    - 'The script got no list from the API server at first, and tried again.'
