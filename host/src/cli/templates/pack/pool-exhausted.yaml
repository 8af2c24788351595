# yaml-language-server: $schema=rule.schema.json
# {network} is what the regex captured. There is one finding for each value.
title: The network {network} has no free pod address
severity: error
# A line must match one of these: plain text, or a regex in single quotes.
match:
  - regex: 'no IP addresses available in network: (?<network>[\w-]+)'
unless: { use: rehearsal }
# It fires at the second line within ten minutes, and is over when this line follows.
count: 2
window: 10m
recovery:
  - regex: 'released stale leases in network: (?<network>[\w-]+)'

meaning: The network plugin has leased every address in the node's range, so new pods cannot start.
look_alikes: A single failure while many pods are being replaced.
collect: 'The leases on the node: `ls /var/lib/cni/networks/*`.'
next_steps:
  - Compare the leases in `/var/lib/cni/networks` with `crictl pods`, and remove those of pods that are gone.
# Findings of these rules are shown as its effects. `whydown rules` lists the ids.
explains: [cluster-state/operator-degraded]

# Each pattern needs an example that it decides, and one that holds its text and fails its regex.
examples:
  alarm:
    - |
      Mar 04 08:15:02 worker-b kubelet[812]: failed to set up pod: no IP addresses available in network: podnet
      Mar 04 08:15:14 worker-b kubelet[812]: failed to set up pod: no IP addresses available in network: podnet
  recovered:
    - |
      Mar 04 08:15:02 worker-b kubelet[812]: failed to set up pod: no IP addresses available in network: podnet
      Mar 04 08:15:14 worker-b kubelet[812]: failed to set up pod: no IP addresses available in network: podnet
      Mar 04 08:16:00 worker-b cleanup[950]: released stale leases in network: podnet
  quiet:
    - |
      Mar 04 08:15:02 worker-b kubelet[812]: failed to set up pod: no IP addresses available in network: podnet
    - 'no IP addresses available in network: <none>'
    - 'released stale leases in network: <none>'
