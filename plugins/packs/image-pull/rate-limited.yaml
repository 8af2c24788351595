# yaml-language-server: $schema=../../../schemas/rule.schema.json
title: A registry is limiting the rate of pulls
detail: It answers 429. Anonymous pulls are counted by address, so nodes behind one NAT share a limit.

match:
  - text: [toomanyrequests, TOOMANYREQUESTS, pull rate limit, error parsing HTTP 429]
    regex: 'toomanyrequests: |TOOMANYREQUESTS: |HTTP 429 response|reached your (unauthenticated )?pull rate limit'
    title: '{registry} is limiting the rate of pulls'
  - use: pull-failed
    regex: '429 Too Many Requests|too many requests to registry|(StatusCode|[Ss]tatus( code)?):? 429|Rate exceeded'
    title: '{registry} is limiting the rate of pulls'
capture: { use: registry-and-image }
subjects: [registry]
objects: Pod
silence: 15m

meaning: The registry refuses pulls because this account or address has made too many.
look_alikes: '"Pull QPS exceeded" is the kubelet''s own throttle, and the API server also answers 429.'
collect: 'The whole error: `crictl pull IMAGE` on the node, and `kubectl describe pod POD`.'
next_steps:
  - Pull with credentials (`imagePullSecrets`), or through a mirror or pull-through cache.
  - 'Pin tags and use `imagePullPolicy: IfNotPresent`, so that restarts do not pull again.'
explains: [back-off]

examples:
  alarm:
    - 'Get "https://quay.io/v2/lab/cart/manifests/2": error parsing HTTP 429 response body: invalid character'
    - 'Failed to pull image "redis:7": reading manifest 7 in docker.io/library/redis: toomanyrequests: You have reached your unauthenticated pull rate limit.'
    - 'failed to pull and unpack image "registry.lab.test/shop/cart:2": unexpected status code https://registry.lab.test/v2/shop/cart/manifests/2: 429 Too Many Requests'
  quiet:
    - 'Failed to pull image "redis:7": pull QPS exceeded'
    - 'W0304 08:15:02.114210 1 reflector.go:535] watch ended with: 429 Too Many Requests'
    - 'Log in to the registry to raise your pull rate limit.'
