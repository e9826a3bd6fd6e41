kinds: [v1/Service]
example:
  apiVersion: v1
  kind: Service
  metadata: {name: web}
  spec:
    selector: {app: web}
    ports: [{name: http, port: 80}]
rules:
- id: wiring/udp-port-is-tcp
  severity: warning
  summary: A port that is named for UDP has the protocol UDP.
  details: The protocol is TCP unless it is set, whatever the port is called, and a TCP port carries no datagrams.
  remedy: Set protocol to UDP, here and on the container's port.
  bad: {spec: {ports: [{name: statsd-udp, port: 8125}]}}
  good: {spec: {ports: [{name: statsd-udp, port: 8125, protocol: UDP}]}}
  checks:
  - field: spec.ports[*]
    when: >-
      self.protocol == 'TCP' && has(self.port) &&
      [self.?name.orValue(''), self.?appProtocol.orValue(''), string(self.?targetPort.orValue(''))].exists(name,
        name.contains('udp') && name.matches('(^|-)udp[0-9]*(-|$)') && !name.matches('tcp|-metrics$') || name in ['wireguard', 'ntp', 'tftp', 'dhcp'])
    require: >-
      spec.type == 'ExternalName' || spec.?clusterIP.orValue('') == 'None' ||
      parent.exists(other, other.protocol == 'UDP' && other.?port.orValue(0) == self.port)
    message: port ${self.port} is named for UDP, but its protocol is TCP, the default, so it carries no datagrams

- id: wiring/tolerate-unready-annotation
  severity: warning
  summary: A Service that wants unready pods among its endpoints says so in publishNotReadyAddresses.
  details: >-
    Kubernetes no longer reads the annotation service.alpha.kubernetes.io/tolerate-unready-endpoints. Pods that must find
    each other before they are ready then never do.
  remedy: Set spec.publishNotReadyAddresses to true, and remove the annotation.
  bad: {metadata: {annotations: {service.alpha.kubernetes.io/tolerate-unready-endpoints: "true"}}}
  good: {spec: {publishNotReadyAddresses: true}}
  checks:
  - field: metadata.annotations[service.alpha.kubernetes.io/tolerate-unready-endpoints]
    when: toLower(self) in ['true', 't', '1']
    require: spec.?publishNotReadyAddresses.orValue(false)
    message: this annotation is no longer read and publishNotReadyAddresses is not set, so pods that are not ready get no DNS records or traffic

- id: wiring/cilium-address
  severity: warning
  summary: The addresses that a Service asks Cilium for are IP addresses.
  details: Cilium skips what it cannot parse. If nothing is left, it gives the Service any free address.
  remedy: List IP addresses, separated by commas.
  bad: {metadata: {annotations: {lbipam.cilium.io/ips: 192.0.2.0/28}}, spec: {type: LoadBalancer}}
  good: {metadata: {annotations: {lbipam.cilium.io/ips: "192.0.2.10, 2001:db8::10"}}, spec: {type: LoadBalancer}}
  checks:
  - field: ["metadata.annotations[lbipam.cilium.io/ips]", "metadata.annotations[io.cilium/lb-ipam-ips]"]
    when: spec.type == 'LoadBalancer' && self != '' && !self.matches('[${]')
    require: >-
      self.split(',').all(item, item.trim() == '' || isPlainIP(item.trim()) || item.contains(':') && ipFamily(item.trim()) != '')
    message: ${quote(self)} is not a list of IP addresses, and Cilium skips what it cannot parse
