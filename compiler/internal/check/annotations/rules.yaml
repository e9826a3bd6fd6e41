# Each entry gives one rule for every group under its examples. An example
# lists only the lines that matter; see manifest in rules.go.
- name: internal-is-public
  severity: error
  summary: A load balancer that is meant to be internal must not come out public.
  details: >-
    A controller that does not find its switch, spelt exactly and in the right place, builds a public load balancer and
    reports no fault. Wrong values, misspelt keys, labels, overriding settings and internal-only settings without the
    switch all end that way.
  remedy: Write the cloud's switch exactly, under metadata.annotations, and remove what overrides it.
  examples:
    gke:
      bad: ['networking.gke.io/load-balancer-type: INTERNAL']
      good: ['networking.gke.io/load-balancer-type: Internal']
    aws:
      bad: ['~aws-load-balancer-internal: "true"', '~aws-load-balancer-scheme: internet-facing', 'spec.loadBalancerClass: service.k8s.aws/nlb']
      good: ['~aws-load-balancer-scheme: internal', 'spec.loadBalancerClass: service.k8s.aws/nlb']
    azure:
      bad: ['~azure-load-balancer-internal: "True"']
      good: ['~azure-load-balancer-internal: "true"']
- name: internal-may-be-public
  severity: warning
  summary: A load balancer that looks meant to be internal should be internal under every controller.
  details: >-
    Either the outcome depends on the cluster, as on AWS, where the legacy provider ignores the scheme annotation and
    defaults to public, or the load balancer is public and a setting only suggests that it should not be.
  remedy: Set the switch that the owning controller reads, or remove the setting if the load balancer is meant to be public.
  examples:
    gke:
      bad: ['networking.gke.io/load-balancer-subnet: backend']
      good: ['networking.gke.io/load-balancer-subnet: backend', 'networking.gke.io/load-balancer-type: Internal']
    aws:
      bad: ['~aws-load-balancer-type: nlb', '~aws-load-balancer-scheme: internal']
      good: ['~aws-load-balancer-type: external', '~aws-load-balancer-nlb-target-type: ip', '~aws-load-balancer-scheme: internal']
    azure:
      bad: ['~azure-load-balancer-enable-high-availability-ports: "true"']
      good: ['~azure-load-balancer-enable-high-availability-ports: "true"', '~azure-load-balancer-internal: "true"']
- name: unknown-annotation
  severity: warning
  summary: A key under a provider's prefix should be one that a known controller reads.
  details: Kubernetes stores any annotation, and controllers pass over those that they do not know, so a misspelt setting is lost without a word.
  remedy: Correct the key. If a controller of yours reads it, list it under allowedAnnotations in svcc.yaml.
  examples:
    gke:
      bad: ['cloud.google.com/network-teir: Standard']
      good: ['cloud.google.com/network-tier: Standard']
    aws:
      bad: ['~aws-load-balancer-subnet: subnet-0a1b']
      good: ['~aws-load-balancer-subnets: subnet-0a1b']
    azure:
      bad: ['~azure-dns-label: shop']
      good: ['~azure-dns-label-name: shop']
    dns:
      bad: ['external-dns.kubernetes.io/hostnames: shop.example.com']
      good: ['external-dns.kubernetes.io/hostname: shop.example.com']
    metallb:
      bad: ['metallb.io/loadBalancerIP: 192.0.2.10']
      good: ['metallb.io/loadBalancerIPs: 192.0.2.10']
    wiring:
      bad: ['service.kubernetes.io/topology-mod: Auto']
      good: ['service.kubernetes.io/topology-mode: Auto']
- name: refused-value
  severity: error
  summary: An annotation must have a value that its controller accepts.
  details: The API server takes the Service, and the controller then stops at the value, which shows only in an event or its log.
  remedy: Write a value of the form that `svcc explain KEY` gives.
  examples:
    gke:
      bad: ['cloud.google.com/neg: ''{"exposed_ports": {"8080": {}}}''']
      good: ['cloud.google.com/neg: ''{"exposed_ports": {"80": {}}}''']
    aws:
      bad: ['~aws-load-balancer-nlb-target-type: pod', 'spec.loadBalancerClass: service.k8s.aws/nlb']
      good: ['~aws-load-balancer-nlb-target-type: ip', 'spec.loadBalancerClass: service.k8s.aws/nlb']
    azure:
      bad: ['~azure-load-balancer-tcp-idle-timeout: "600"']
      good: ['~azure-load-balancer-tcp-idle-timeout: "10"']
    metallb:
      bad: ['metallb.io/loadBalancerIPs: 192.0.2.10/32']
      good: ['metallb.io/loadBalancerIPs: 192.0.2.10']
- name: bad-value
  severity: warning
  summary: An annotation should have a value that its controller understands.
  details: Depending on the controller and its version, the value is ignored, replaced by a default or refused.
  remedy: Write a value of the form that `svcc explain KEY` gives.
  examples:
    gke:
      bad: ['cloud.google.com/network-tier: STANDARD']
      good: ['cloud.google.com/network-tier: Standard']
    aws:
      bad: ['~aws-load-balancer-internal: "False"']
      good: ['~aws-load-balancer-internal: "false"']
    azure:
      bad: ['~azure-load-balancer-health-probe-protocol: grpc']
      good: ['~azure-load-balancer-health-probe-protocol: http']
    dns:
      bad: ['external-dns.kubernetes.io/ttl: 1d']
      good: ['external-dns.kubernetes.io/ttl: 24h']
    metallb:
      bad: ['metallb.io/loadBalancerIPs: first', 'spec.type: NodePort']
      good: ['metallb.io/loadBalancerIPs: 192.0.2.10']
    wiring:
      bad: ['service.kubernetes.io/topology-mode: AUTO']
      good: ['service.kubernetes.io/topology-mode: Auto']
- name: unused-annotation
  severity: warning
  summary: An annotation should suit the type of Service and the kind of load balancer that it is on.
  details: Controllers read most keys only for one type of Service, and some only for internal, public, Classic or dual-stack load balancers.
  remedy: Change the Service to the kind that the key is for, or remove the key.
  examples:
    gke:
      bad: ['networking.gke.io/load-balancer-type: Internal', 'spec.type: ClusterIP']
      good: ['networking.gke.io/load-balancer-type: Internal']
    aws:
      bad: ['~aws-load-balancer-connection-idle-timeout: "60"', '~aws-load-balancer-type: nlb']
      good: ['~aws-load-balancer-connection-idle-timeout: "60"']
    azure:
      bad: ['~azure-dns-label-name: shop', '~azure-load-balancer-internal: "true"']
      good: ['~azure-load-balancer-internal: "true"']
    dns:
      bad: ['external-dns.kubernetes.io/access: private']
      good: ['external-dns.kubernetes.io/access: private', 'spec.type: NodePort']
    metallb:
      bad: ['metallb.io/address-pool: office', 'spec.type: NodePort']
      good: ['metallb.io/address-pool: office']
- name: deprecated-annotation
  severity: warning
  summary: A key that has a successor should give way to it.
  details: The old key still works, but new features and documentation follow the new one.
  remedy: Use the key that the finding names.
  examples:
    gke:
      bad: ['cloud.google.com/load-balancer-type: Internal']
      good: ['networking.gke.io/load-balancer-type: Internal']
    aws:
      bad: ['~aws-load-balancer-internal: "true"', 'spec.loadBalancerClass: service.k8s.aws/nlb']
      good: ['~aws-load-balancer-scheme: internal', 'spec.loadBalancerClass: service.k8s.aws/nlb']
    metallb:
      bad: ['metallb.universe.tf/address-pool: office']
      good: ['metallb.io/address-pool: office']
- name: misplaced-annotation
  severity: warning
  summary: A key should stand where its controller looks for it.
  details: An annotation does nothing as a label, nor a label as an annotation, nor a key of an Ingress or Pod on a Service.
  remedy: Move the key to the place that the finding names.
  examples:
    gke:
      bad: ['kubernetes.io/ingress.global-static-ip-name: shop']
      good: ['networking.gke.io/load-balancer-ip-addresses: shop']
    aws:
      bad: ['labels.~aws-load-balancer-type: nlb']
      good: ['~aws-load-balancer-type: nlb']
    azure:
      bad: ['labels.~azure-pip-name: shop']
      good: ['~azure-pip-name: shop']
    dns:
      bad: ['labels.external-dns.kubernetes.io/hostname: shop.example.com']
      good: ['external-dns.kubernetes.io/hostname: shop.example.com']
    metallb:
      bad: ['labels.metallb.io/address-pool: office']
      good: ['metallb.io/address-pool: office']
    wiring:
      bad: ['service.kubernetes.io/service-proxy-name: mesh']
      good: ['labels.service.kubernetes.io/service-proxy-name: mesh']
- name: overridden-setting
  severity: warning
  summary: Two settings for one thing should not disagree.
  details: The controller follows one of them and says nothing about the other.
  remedy: Keep the one that you mean.
  examples:
    gke:
      bad: ['networking.gke.io/load-balancer-ip-addresses: shop', 'spec.loadBalancerIP: 203.0.113.7']
      good: ['networking.gke.io/load-balancer-ip-addresses: shop']
    metallb:
      bad: ['metallb.io/address-pool: office', 'metallb.universe.tf/address-pool: lab']
      good: ['metallb.io/address-pool: office']
    wiring:
      bad: ['service.kubernetes.io/topology-mode: Auto', 'spec.trafficDistribution: PreferClose']
      good: ['spec.trafficDistribution: PreferClose']
- name: conflicting-settings
  severity: error
  summary: Settings must form a combination that the controller accepts.
  details: Each is valid alone, but together they stop the controller from building or updating the load balancer.
  remedy: Change or remove one of the settings that the finding names.
  examples:
    gke:
      bad: ['networking.gke.io/l4-strong-session-affinity: enabled']
      good: ['networking.gke.io/l4-strong-session-affinity: enabled', 'spec.sessionAffinity: ClientIP']
    aws:
      bad: ['~aws-load-balancer-type: nlb', '~aws-load-balancer-subnets: subnet-a,subnet-b', '~aws-load-balancer-eip-allocations: eipalloc-a']
      good: ['~aws-load-balancer-type: nlb', '~aws-load-balancer-subnets: subnet-a,subnet-b', '~aws-load-balancer-eip-allocations: eipalloc-a,eipalloc-b']
    azure:
      bad: ['~azure-allowed-ip-ranges: 192.0.2.0/24', 'spec.loadBalancerSourceRanges: [198.51.100.0/24]']
      good: ['~azure-allowed-ip-ranges: 192.0.2.0/24,198.51.100.0/24']
    metallb:
      bad: ['metallb.io/loadBalancerIPs: 192.0.2.10', 'spec.loadBalancerIP: 192.0.2.10']
      good: ['metallb.io/loadBalancerIPs: 192.0.2.10']
- name: unknown-port
  severity: warning
  summary: A port that an annotation names should be one of the Service's.
  details: Controllers look settings up by the Service's own ports, so one for a target port or a removed port never applies.
  remedy: Name a port of spec.ports.
  examples:
    gke:
      bad: ['cloud.google.com/backend-config: ''{"ports": {"8080": "web"}}''']
      good: ['cloud.google.com/backend-config: ''{"ports": {"80": "web"}}''']
    aws:
      bad: ['~aws-load-balancer-ssl-ports: https']
      good: ['~aws-load-balancer-ssl-ports: https', 'spec.ports: [{name: https, port: 443}]']
    azure:
      bad: ['~port_8080_health-probe_request-path: /healthz']
      good: ['~port_80_health-probe_request-path: /healthz']
- name: unknown-class
  severity: warning
  summary: A load balancer class under a cloud's prefix should be one that the cloud serves.
  details: Every controller passes over a class that is not its own, so the Service waits for an address for ever.
  remedy: Correct spec.loadBalancerClass. It cannot be changed on a live Service, which has to be made anew.
  examples:
    gke:
      bad: ['spec.loadBalancerClass: networking.gke.io/l4-internal']
      good: ['spec.loadBalancerClass: networking.gke.io/l4-regional-internal']
    aws:
      bad: ['spec.loadBalancerClass: service.k8s.aws/alb']
      good: ['spec.loadBalancerClass: service.k8s.aws/nlb']
- name: service-label
  severity: warning
  summary: No annotation gives a GKE load balancer a service label.
  details: Google takes a service label only while a forwarding rule is being created, and GKE's controllers never send one.
  remedy: >-
    For a DNS name, run external-dns against a private zone and set the dns block or the hostname annotation; or reserve
    an internal address and add an A record for it; or register the Service with Service Directory.
  examples:
    gke:
      bad: ['networking.gke.io/load-balancer-type: Internal', 'networking.gke.io/internal-load-balancer-service-label: broker']
      good: ['networking.gke.io/load-balancer-type: Internal', 'external-dns.kubernetes.io/hostname: broker.corp.example.com']
- name: mixed-protocols
  severity: warning
  summary: A GKE load balancer should carry either TCP or UDP.
  details: The legacy controller refuses a mix. The newer one serves it only where the feature is on, and otherwise an internal load balancer takes the first port's protocol.
  remedy: Use one Service for each protocol, or turn this rule off if your clusters support the mix.
  examples:
    gke:
      bad: ['networking.gke.io/load-balancer-type: Internal', 'spec.ports: [{name: tcp, port: 53}, {name: udp, port: 53, protocol: UDP}]']
      good: ['networking.gke.io/load-balancer-type: Internal', 'spec.ports: [{name: udp, port: 53, protocol: UDP}]']
- name: no-target-type
  severity: warning
  summary: Load balancer type external needs a target type beside it.
  details: The legacy provider drops such a Service, and the AWS Load Balancer Controller takes it only with a target type, or if its webhook has added the class.
  remedy: Set aws-load-balancer-nlb-target-type to ip or instance.
  examples:
    aws:
      bad: ['~aws-load-balancer-type: external']
      good: ['~aws-load-balancer-type: external', '~aws-load-balancer-nlb-target-type: ip']
- name: other-controller
  severity: warning
  summary: An AWS annotation should be one that the Service's own controller reads.
  details: The legacy provider and the AWS Load Balancer Controller share a prefix, and each ignores the keys that only the other knows.
  remedy: Hand the Service to the controller that reads the key, or remove the key.
  examples:
    aws:
      bad: ['~aws-load-balancer-type: nlb', '~aws-load-balancer-nlb-target-type: ip']
      good: ['~aws-load-balancer-type: external', '~aws-load-balancer-nlb-target-type: ip']
- name: mixed-prefixes
  severity: warning
  summary: A hostname and its settings should share one external-dns prefix.
  details: Up to v0.21 external-dns reads external-dns.alpha.kubernetes.io/, and from v0.22 external-dns.kubernetes.io/. Either is right, but no version reads both.
  remedy: Write every key under one prefix, or under both.
  examples:
    dns:
      bad: ['external-dns.alpha.kubernetes.io/hostname: shop.example.com', 'external-dns.kubernetes.io/ttl: "60"']
      good: ['external-dns.alpha.kubernetes.io/hostname: shop.example.com', 'external-dns.alpha.kubernetes.io/ttl: "60"']
