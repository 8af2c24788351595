# yaml-language-server: $schema=../../../schemas/rule.schema.json
title: The API server is not ready, since its check {check} fails
reach: cluster
paths: ['*readyz*']

match:
  - text: ['[-]etcd failed', '[-]etcd-readiness failed']
    title: The API server is not ready, since etcd does not answer it
    severity: critical
  - text: '[-]shutdown failed'
    title: An API server is shutting down
    confidence: possible
    unproven: that it does not come back. Each one does this in an update.
  - text: ' failed: reason withheld'
    regex: '^\[-\](?<check>[\w/-]+) failed'
    confidence: likely
    unproven: that it lasts. These checks fail for some seconds at each start.
subjects: []
symptom_only: true

meaning: The API server's own `/readyz` names a check that fails. A load balancer sends it no more requests.
look_alikes: Its log and its probes' Events show the same lines at each start, so only a saved `/readyz` counts.
collect: 'On a control-plane node: the logs of kube-apiserver and etcd in `/var/log/pods`, and `journalctl -b`.'
next_steps:
  - 'On a control-plane node, run `sudo journalctl -b >journal.log; sudo tar -czhf node.tar.gz journal.log /var/log/pods`, and analyze `node.tar.gz`.'
  - The reason that `/readyz` withholds is in the API server's log. One check alone, such as `kubectl get --raw /readyz/etcd`, shows it too.
explains: [install/api-unreachable, general/command-failed]
explained_by:
  - etcd-unreachable
  - etcd-rejects-client
  - encryption-key-missing
  - kms-unavailable
  - datastore-unreachable
  - etcd-election/quorum-lost
sources: ['kubernetes/kubernetes v1.34.3, the replies of kube-apiserver with its etcd stopped']

examples:
  alarm:
    - |
      ==> readyz.txt <==
      [+]ping ok
      [-]etcd failed: reason withheld
      readyz check failed
    - |
      ==> readyz.txt <==
      [-]informer-sync failed: reason withheld
  lead:
    - |
      ==> readyz.txt <==
      [-]shutdown failed: reason withheld
  quiet:
    - |
      ==> readyz.txt <==
      [+]etcd ok
      [+]shutdown ok
      $ grep '[-]' readyz.txt
    - |
      ==> kube-apiserver.log <==
      [-]etcd failed: reason withheld
      [-]shutdown failed: reason withheld
