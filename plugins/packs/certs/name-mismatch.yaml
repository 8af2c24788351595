# yaml-language-server: $schema=../../../schemas/rule.schema.json
title: A certificate does not cover the name that was dialled
detail: The name or address that the client used is not among the certificate's alternative names.
reach: node

match:
  # It shows only when someone asks for logs or a shell, and in no object. So neither silence nor a fact ends it.
  - text: [':10250/containerLogs', ':10250/exec', ':10250/portForward', error dialing backend]
    regex: 'x509: certificate is valid for .*?, not (?<wanted>[\w.:-]*\w)'
    title: The kubelet's serving certificate does not cover {wanted}
    detail: Logs and exec fail on that node. Its address has changed, or the certificate never named it.
    fatal: true
    explains: [general/command-failed]
    next_steps: &reissue-the-kubelets
      - See its names with `openssl s_client -connect {wanted}:10250 </dev/null | openssl x509 -noout -ext subjectAltName`.
      - text: >-
          Give the node its old address back, or run `sudo microk8s refresh-certs --cert ca.crt`. That replaces the CA and
          every certificate, so pods restart, kubeconfigs must be fetched anew, and other nodes must join again.
        distributions: [microk8s]
      - text: 'Set `serverTLSBootstrap: true` in the kubelet''s config, restart it, and approve its request in `kubectl get csr`.'
        distributions: [kubeadm, talos, minikube]
      - { text: 'Set `node-ip: {wanted}` in the node''s `config.yaml` under `/etc/rancher`, and restart the service.', distributions: [k3s, rke2] }
      - { text: 'Approve the node''s new serving request in `oc get csr`.', distributions: [openshift] }
  - text: ['x509: certificate is valid for', 'x509: cannot validate certificate for']
    regex: ':10250\b.*x509: (certificate is valid for .*?, not|cannot validate certificate for) (?<wanted>[\w.:-]*\w)'
    title: The kubelet's serving certificate does not cover {wanted}
    detail: Its metrics cannot be read. Unless told otherwise, a kubelet signs its own certificate, for its host name alone.
    ended_by: [cluster-state/cluster-well]
    explains: [cluster-state/crash-loop, cluster-state/pod-not-running, cluster-state/operator-degraded]
    next_steps: *reissue-the-kubelets
  - text: ['x509: certificate is valid for', 'x509: cannot validate certificate for']
    regex: '(:(6443|16443|9345)\b|Unable to connect to the server|valid for [^"]*\b(kubernetes\.default|10\.96\.0\.1|10\.43\.0\.1)\b).*(, not|certificate for) (?<wanted>[\w.:-]*\w)'
    title: The API server's certificate does not cover {wanted}
    reach: cluster
    ended_by: [cluster-state/cluster-well]
    next_steps: &reissue-the-apis
      - Check that {wanted} leads to this cluster's API server, and that the server's address has not changed.
      - text: >-
          Add {wanted} to `apiServer.certSANs`, move `/etc/kubernetes/pki/apiserver.*` aside, run
          `kubeadm init phase certs apiserver --config FILE`, and restart the API server.
        distributions: [kubeadm]
      - { text: 'Add {wanted} to `tls-san` in each server''s `config.yaml` under `/etc/rancher`, and restart it.', distributions: [k3s, rke2] }
      - text: Add {wanted} to `/var/snap/microk8s/current/certs/csr.conf.template`, and run `sudo microk8s refresh-certs --cert server.crt`.
        distributions: [microk8s]
      - { text: 'Add {wanted} to `cluster.apiServer.certSANs` with `talosctl edit machineconfig`.', distributions: [talos] }
      - { text: 'Use the names `api` and `api-int` of the cluster''s domain, and pass TLS through the load balancer.', distributions: [openshift] }
  - text: got no list from the API server at
    regex: 'certificate not valid for name "(?<wanted>[\w.:-]+)"'
    title: The API server's certificate does not cover {wanted}
    reach: cluster
    next_steps: *reissue-the-apis
  - regex: 'x509: certificate is valid for .*?, not (?<wanted>[\w.:-]*\w)'
    title: A certificate does not cover {wanted}
    ended_by: [cluster-state/cluster-well]
    explains: &of-another-server
      - cluster-state/crash-loop
      - cluster-state/operator-degraded
      - install/ignition-fetch
      - image-pull/back-off
      - general/command-failed
  - regex: 'x509: cannot validate certificate for (?<wanted>\S+) because'
    title: A certificate does not cover {wanted}
    ended_by: [cluster-state/cluster-well]
    explains: *of-another-server
  - regex: 'certificate is not valid for any names(, but wanted to match (?<wanted>[\w.:-]*\w))?'
    title: A certificate does not cover {wanted}
    ended_by: [cluster-state/cluster-well]
    explains: *of-another-server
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
    ended_by: [cluster-state/cluster-well]
  - regex: 'does not match any of DNSNames'
    title: An etcd peer's certificate does not cover its address
    ended_by: [cluster-state/cluster-well]
unless: [{ text: failed calling webhook, programs: kube-apiserver }, { use: of-a-host-agent }]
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
  - Check that {wanted} leads to the right server, and that the server's address has not changed.
  - See what it presents with `openssl s_client -connect {wanted}:443 </dev/null | openssl x509 -noout -ext subjectAltName`, on the port in the message.
  - Issue the certificate again with that name, or call the server by a name that it has.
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
  - canonical/microk8s v1.34, scripts/wrappers/refresh_certs.py and microk8s-resources/actions/common/utils.sh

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
    - 'Error from server: Get "https://10.8.0.17:10250/containerLogs/shop/cart-1/cart": x509: certificate is valid for 10.8.0.7, not 10.8.0.17'
    - 'Get "https://oauth.apps.lab.test/healthz": x509: certificate is valid for lb.lab.test, not oauth.apps.lab.test'
    - '"Failed to scrape node" err="Get \"https://10.8.0.7:10250/metrics/resource\": x509: cannot validate certificate for 10.8.0.7 because it doesn''t contain any IP SANs"'
    - '2025-03-04T08:15:02.114210Z whydown got no list from the API server at 192.0.2.40:6443: invalid peer certificate: certificate not valid for name "192.0.2.40"; certificate is only valid for DnsName("kubernetes") or IpAddress(10.96.0.1)'
  quiet:
    - '[certs] apiserver serving cert is signed for DNS names [cp-a kubernetes] and IPs [10.96.0.1 10.8.0.4]'
    - |
      Mar 04 08:15:02 cp-a k3s[812]: failed calling webhook: Post "https://hook.apps.svc:443/check": x509: certificate is valid for localhost, not hook.apps.svc
      Mar 04 08:40:00 cp-a k3s[812]: Starting the next snapshot
    - 'Error from server: error dialing backend: dial tcp 10.8.0.7:10250: i/o timeout'
    - 'Mar 04 08:15:02 cp-a kube-apiserver[812]: failed calling webhook "check.guard.lab.test": Post "https://guard.policy.svc:443/check": x509: certificate is valid for guard, not guard.policy.svc'
    - 'Mar 04 08:15:02 worker-b snapd[812]: state ensure error: x509: certificate is valid for portal.lab.test, not store.lab.test'
    - '2025-03-04T08:15:02.114210Z whydown got no list from the API server at 10.8.0.2:6443: timed out after 20s'
