# yaml-language-server: $schema=../../../schemas/rule-pack.schema.json
format: 1
name: node-health
version: 1.0.0
summary: Faults of a node's kernel, resources, container runtime and kubelet

patterns:
  node-ready:
    text:
      - 'status is now: NodeReady'
      - Recording event message for node
      - Recording NodeReady event
      - node status as it just became ready
    regex: 'NodeReady|just became ready'
    # `describe node` lists old events below the present conditions.
    unless: { regex: '^\s*Normal\s+NodeReady\s' }
  # Running out of inotify watches or instances reads like a lack of space or of file descriptors.
  about-watches:
    regex: 'inotify|fsnotify|[ "][Ww]atch|^[Ww]atch'
    unless: { regex: '(write|mkdir) /\S+: no space' }
