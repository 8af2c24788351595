# yaml-language-server: $schema=../../../schemas/rule.schema.json
title: An image does not exist in its registry
detail: The registry answers, but has no such name, tag or digest.

patterns:
  # The kubelet lists the outcome of each credential, and a private image is "not found" without one.
  may-exist:
    text: [401 Unauthorized, trying next host]

match:
  - use: pull-failed
    regex: 'no match for platform|no matching manifest for|no image found in (manifest list|image index)'
    title: An image is not built for the node's platform
    detail: It exists, but not for this architecture or operating system.
  - text: [no match for platform in manifest, in the manifest list entries]
    programs: unknown
    title: An image is not built for the node's platform
    detail: It exists, but not for this architecture or operating system.
  - use: pull-failed
    regex: '(manifest|name) unknown|(MANIFEST|NAME)_UNKNOWN|(manifest for|[Ii]mage|repository|artifact|[Tt]ag) \S+ not found|code = NotFound|404 Not Found|StatusCode: 404|was deleted or has expired'
    unless: { use: may-exist }
    title: '{registry} does not have an image'
    detail: The first one asked for is {image}.
  - text: [failed to resolve reference, failed to resolve image]
    regex: ': not found'
    unless: { use: may-exist }
    title: '{registry} does not have an image'
    detail: The first one asked for is {image}.
  - text: ['manifest unknown: manifest unknown', 'MANIFEST_UNKNOWN: ', 'NAME_UNKNOWN: ', not found in repository]
    unless: [401 Unauthorized, { use: pushes }]
    title: '{registry} does not have an image'
  # The end of a folded message.
  - text: manifest unknown
    regex: '(^\s*|: )manifest unknown\W*$'
    programs: unknown
    unless: [{ use: may-exist }, { use: pushes }]
    title: '{registry} does not have an image'
capture: { use: registry-and-image }
subjects: [registry]
objects: Pod
silence: 15m

meaning: The registry was reached and has no such image. The tag is misspelt or deleted, or a mirror was never filled.
look_alikes: '"No such host" is `image-pull/registry-unreachable`. A mirror''s miss is harmless if the source then serves it.'
collect: 'The whole error: `crictl pull IMAGE` on the node, and `kubectl describe pod POD`.'
next_steps:
  - See what exists with `skopeo list-tags docker://REPOSITORY`, and correct the name or tag.
  - With a mirror, copy the image into it, keeping its digest (`skopeo copy --all`).
explains: [back-off]

examples:
  alarm:
    - |
      reading manifest 9
      in registry.lab.test/shop/cart: manifest unknown
    - 'ctr: no match for platform in manifest: not found'
    - 'level=fatal msg="GET https://registry.lab.test/v2/rke2-runtime/manifests/v1.29: MANIFEST_UNKNOWN: manifest unknown"'
    - 'Failed to pull image "registry.lab.test/shop/cart:9": rpc error: code = NotFound desc = failed to pull and unpack image "registry.lab.test/shop/cart:9": failed to resolve reference "registry.lab.test/shop/cart:9": registry.lab.test/shop/cart:9: not found'
    - 'Error response from daemon: manifest for lab/cart:9 not found: manifest unknown: manifest unknown'
    - 'Failed to pull image "lab/cart:2": no matching manifest for linux/arm64/v8 in the manifest list entries'
    - 'failed to resolve reference "registry.lab.test/shop/cart:9": registry.lab.test/shop/cart:9: not found'
  quiet:
    - 'Failed to pull image "registry.lab.test/cart:2": [rpc error: code = NotFound desc = not found, rpc error: code = Unknown desc = 401 Unauthorized]'
    - 'Error response from daemon: network lab not found'
    - 'Failed to pull image "registry.lab.test/shop/cart:2": dial tcp: lookup registry.lab.test: no such host'
    - 'Mar 04 08:15:02 worker-b buildkitd[77]: skipping a cache source: no match for platform in manifest'
    - 'failed to resolve reference "registry.lab.test/shop/cart:2": context canceled'
    - 'Pushing registry.lab.test/shop/cart:2: checking for the old tag: manifest unknown: manifest unknown'
