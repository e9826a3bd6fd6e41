kinds: [v1/Service]
example:
  apiVersion: v1
  kind: Service
  metadata: {name: web}
  spec:
    type: LoadBalancer
    selector: {app: web}
    ports: [{name: http, port: 80}]
rules:
- id: update/internal-turned-public
  severity: warning
  summary: An internal load balancer stays internal.
  details: Anyone on the internet can connect to a public one, and clients of the private address are cut off.
  remedy: Keep the load balancer internal or, if it is meant to be public, limit loadBalancerSourceRanges and waive this rule.
  before: &internal {metadata: {annotations: {networking.gke.io/load-balancer-type: Internal}}}
  bad: {}
  good: *internal
  checks:
  - field: metadata.annotations[*]
    when: isReachSwitch(key) && reach(oldObject) == 'internal' && key == reachAnnotation(object)
    require: &stays-internal "!(reach(object) in ['public', 'depends on the controller'])"
    message: >-
      the load balancer was internal, and with ${key} set to ${quote(self)} it
      ${reach(object) == 'public' ? 'becomes public' : 'is public under some controllers'}
  - when: reach(oldObject) == 'internal' && reachAnnotation(object) == ''
    require: *stays-internal
    at: metadata.annotations
    message: >-
      the load balancer was internal, and now
      ${reach(object) == 'public' ? 'becomes public' : 'is public under some controllers'}
