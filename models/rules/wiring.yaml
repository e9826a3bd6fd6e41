# In an example that spans files, a comment `# file: PATH` starts each one.
groups:
- name: wiring
  order: 20
  description: What applies but does not work, and conflicts between objects
rules:
- id: wiring/node-port-conflict
  severity: error
  summary: No two Services in a cluster claim the same node port or health-check node port.
  details: >-
    Node ports come from one pool for all namespaces and protocols. A dry run allocates nothing and accepts both
    Services; the real apply refuses the second.
  remedy: Choose another port, or leave it unset for the cluster to pick one.
  bad: |
    apiVersion: v1
    kind: Service
    metadata: {name: web, namespace: shop}
    spec:
      type: NodePort
      ports: [{port: 80, nodePort: 30080}]
    ---
    apiVersion: v1
    kind: Service
    metadata: {name: audit, namespace: ops}
    spec:
      type: NodePort
      ports: [{port: 80, nodePort: 30080}]
  good: |
    apiVersion: v1
    kind: Service
    metadata: {name: web, namespace: shop}
    spec:
      type: NodePort
      ports: [{port: 80, nodePort: 30080}]
    ---
    apiVersion: v1
    kind: Service
    metadata: {name: audit, namespace: ops}
    spec:
      type: NodePort
      ports: [{port: 80, nodePort: 30081}]

- id: wiring/cluster-ip-conflict
  severity: error
  summary: No two Services in a cluster claim the same cluster IP.
  details: A dry run allocates nothing and accepts both Services; the real apply refuses the second.
  remedy: Choose another address, or leave it unset for the cluster to pick one.
  bad: |
    apiVersion: v1
    kind: Service
    metadata: {name: web}
    spec:
      clusterIP: 10.96.0.20
      ports: [{port: 80}]
    ---
    apiVersion: v1
    kind: Service
    metadata: {name: audit}
    spec:
      clusterIP: 10.96.0.20
      ports: [{port: 80}]
  good: |
    apiVersion: v1
    kind: Service
    metadata: {name: web}
    spec:
      clusterIP: 10.96.0.20
      ports: [{port: 80}]
    ---
    apiVersion: v1
    kind: Service
    metadata: {name: audit}
    spec:
      clusterIP: 10.96.0.21
      ports: [{port: 80}]

- id: wiring/duplicate-service
  severity: error
  summary: A Service is defined once in a package, a directory or a declared cluster.
  details: >-
    Whichever definition is applied last replaces the other. If one is in the namespace default and the other has no
    namespace, the finding is a warning. So it is for two files that each hold a workload, and the Service with the same
    selector, unless their cluster is declared. Files that are plainly variants or examples are listed as not judged.
  remedy: Remove or rename one of the two.
  bad: |
    apiVersion: v1
    kind: Service
    metadata: {name: web, namespace: shop}
    spec:
      ports: [{port: 80}]
    ---
    apiVersion: v1
    kind: Service
    metadata: {name: web, namespace: shop}
    spec:
      ports: [{port: 8080}]
  good: |
    apiVersion: v1
    kind: Service
    metadata: {name: web, namespace: shop}
    spec:
      ports: [{port: 80}]
    ---
    apiVersion: v1
    kind: Service
    metadata: {name: web-admin, namespace: shop}
    spec:
      ports: [{port: 8080}]

- id: wiring/undeclared-clusters
  severity: warning
  summary: Packages or directories that define the same Service belong to declared clusters.
  details: >-
    With no clusters in svcc.yaml, they are taken for separate environments and not compared with each other, so a real
    duplicate would go unnoticed. There is one such warning in a run. Directories that also have the same
    workload are listed as not judged instead.
  remedy: >-
    Declare the clusters in svcc.yaml, as in clusters: {prod: {paths: ["envs/prod/**"]}}.
  bad: |
    # file: envs/dev/web.yaml
    apiVersion: v1
    kind: Service
    metadata: {name: web, namespace: shop}
    spec:
      ports: [{port: 80}]
    ---
    # file: envs/prod/web.yaml
    apiVersion: v1
    kind: Service
    metadata: {name: web, namespace: shop}
    spec:
      ports: [{port: 80}]
  good: |
    # file: envs/dev/web.yaml
    apiVersion: v1
    kind: Service
    metadata: {name: web, namespace: shop-dev}
    spec:
      ports: [{port: 80}]
    ---
    # file: envs/prod/web.yaml
    apiVersion: v1
    kind: Service
    metadata: {name: web, namespace: shop}
    spec:
      ports: [{port: 80}]

- id: wiring/selector-unmatched
  severity: warning
  summary: A selector matches the pods of a workload.
  details: >-
    A Service that selects nothing applies, and refuses every connection. Any kind with a pod template counts. The rule
    is silent when the input has no workload for the namespace, when a custom resource in it may make the pods, and about
    labels that controllers add, except for a pod name that no StatefulSet gives.
  remedy: Make the selector agree with the labels of the pod template, and put both objects in one namespace.
  bad: |
    apiVersion: v1
    kind: Service
    metadata: {name: web}
    spec:
      selector: {app: shop, component: api}
      ports: [{port: 80, targetPort: 8080}]
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      selector: {matchLabels: {app: shop, component: server}}
      template:
        metadata: {labels: {app: shop, component: server}}
        spec:
          containers:
          - {name: main, image: web, ports: [{name: http, containerPort: 8080}]}
  good: |
    apiVersion: v1
    kind: Service
    metadata: {name: web}
    spec:
      selector: {app: shop, component: server}
      ports: [{port: 80, targetPort: 8080}]
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      selector: {matchLabels: {app: shop, component: server}}
      template:
        metadata: {labels: {app: shop, component: server}}
        spec:
          containers:
          - {name: main, image: web, ports: [{name: http, containerPort: 8080}]}

- id: wiring/target-port-undeclared
  severity: warning
  summary: A named targetPort is declared, with the same protocol, by a selected container.
  details: >-
    A name is looked up in each pod's containers and native sidecars, and a pod without it is no backend for that port.
    A numeric targetPort needs no declaration, and is reported only where the Service port has no protocol and the
    containers declare the number as UDP alone. A chart's port for a feature that is off is left alone while nothing uses it.
  remedy: Use the name of a container port, or a number.
  bad: |
    apiVersion: v1
    kind: Service
    metadata: {name: web}
    spec:
      selector: {app: shop}
      ports: [{port: 80, targetPort: web}]
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      selector: {matchLabels: {app: shop, component: server}}
      template:
        metadata: {labels: {app: shop, component: server}}
        spec:
          containers:
          - {name: main, image: web, ports: [{name: http, containerPort: 8080}]}
  good: |
    apiVersion: v1
    kind: Service
    metadata: {name: web}
    spec:
      selector: {app: shop}
      ports: [{port: 80, targetPort: http}]
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      selector: {matchLabels: {app: shop, component: server}}
      template:
        metadata: {labels: {app: shop, component: server}}
        spec:
          containers:
          - {name: main, image: web, ports: [{name: http, containerPort: 8080}]}

- id: wiring/selector-too-broad
  severity: warning
  summary: A selector takes in only workloads that have the target port.
  details: >-
    One selected workload declares the port and another does not. With a numeric targetPort the second gets a share of
    the connections, and refuses them. With a named one it is left out, which is as it should be for a Job, a hook,
    a bare Pod that runs once, or another program with ports of its own.
    With a number, a Job beside a lasting workload counts even if neither declares the port.
  remedy: Add a label to the selector that only the serving pods have, or declare the port.
  bad: |
    apiVersion: v1
    kind: Service
    metadata: {name: web}
    spec:
      selector: {app: shop}
      ports: [{port: 80, targetPort: 8080}]
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      selector: {matchLabels: {app: shop, component: server}}
      template:
        metadata: {labels: {app: shop, component: server}}
        spec:
          containers:
          - {name: main, image: web, ports: [{name: http, containerPort: 8080}]}
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: worker}
    spec:
      selector: {matchLabels: {app: shop, component: worker}}
      template:
        metadata: {labels: {app: shop, component: worker}}
        spec:
          containers:
          - {name: main, image: worker}
  good: |
    apiVersion: v1
    kind: Service
    metadata: {name: web}
    spec:
      selector: {app: shop, component: server}
      ports: [{port: 80, targetPort: 8080}]
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      selector: {matchLabels: {app: shop, component: server}}
      template:
        metadata: {labels: {app: shop, component: server}}
        spec:
          containers:
          - {name: main, image: web, ports: [{name: http, containerPort: 8080}]}
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: worker}
    spec:
      selector: {matchLabels: {app: shop, component: worker}}
      template:
        metadata: {labels: {app: shop, component: worker}}
        spec:
          containers:
          - {name: main, image: worker}

- id: wiring/slice-port-unmatched
  severity: warning
  summary: Each port of an EndpointSlice has the name and protocol of a port of its Service.
  details: >-
    kube-proxy joins the two on name and protocol. The numbers play no part. The same holds for a v1 Endpoints object
    beside a Service with no selector.
  remedy: Give the slice's port the name and protocol of the Service's port.
  bad: |
    apiVersion: v1
    kind: Service
    metadata: {name: db}
    spec:
      ports: [{name: pg, port: 5432}]
    ---
    apiVersion: discovery.k8s.io/v1
    kind: EndpointSlice
    metadata:
      name: db-1
      labels: {kubernetes.io/service-name: db}
    addressType: IPv4
    ports: [{name: postgres, port: 5432}]
    endpoints:
    - addresses: [192.0.2.15]
  good: |
    apiVersion: v1
    kind: Service
    metadata: {name: db}
    spec:
      ports: [{name: pg, port: 5432}]
    ---
    apiVersion: discovery.k8s.io/v1
    kind: EndpointSlice
    metadata:
      name: db-1
      labels: {kubernetes.io/service-name: db}
    addressType: IPv4
    ports: [{name: pg, port: 5432}]
    endpoints:
    - addresses: [192.0.2.15]

- id: wiring/slice-without-service
  severity: warning
  summary: An EndpointSlice names its Service in the label kubernetes.io/service-name.
  details: >-
    That label is the only link between the two. A slice without it is accepted, and serves nothing. So does one that is
    in another namespace than its Service, or misspells its name; these are reported when a Service beside the slice has
    neither a selector nor a slice.
  remedy: Set the label to the name of the Service.
  bad: |
    apiVersion: discovery.k8s.io/v1
    kind: EndpointSlice
    metadata:
      name: db-1
    addressType: IPv4
    ports: [{name: pg, port: 5432}]
    endpoints:
    - addresses: [192.0.2.15]
  good: |
    apiVersion: discovery.k8s.io/v1
    kind: EndpointSlice
    metadata:
      name: db-1
      labels: {kubernetes.io/service-name: db}
    addressType: IPv4
    ports: [{name: pg, port: 5432}]
    endpoints:
    - addresses: [192.0.2.15]

- id: wiring/slice-port-range
  severity: error
  summary: The ports of an EndpointSlice are between 1 and 65535.
  details: The API server stores any 32-bit number here, but no traffic can reach it.
  remedy: Use the port that the endpoints listen on.
  bad: |
    apiVersion: discovery.k8s.io/v1
    kind: EndpointSlice
    metadata:
      name: db-1
      labels: {kubernetes.io/service-name: db}
    addressType: IPv4
    ports: [{name: pg, port: 99999}]
    endpoints:
    - addresses: [192.0.2.15]
  good: |
    apiVersion: discovery.k8s.io/v1
    kind: EndpointSlice
    metadata:
      name: db-1
      labels: {kubernetes.io/service-name: db}
    addressType: IPv4
    ports: [{name: pg, port: 5432}]
    endpoints:
    - addresses: [192.0.2.15]

- id: wiring/duplicate-endpoint
  severity: warning
  summary: A Service's slices list an address once.
  details: >-
    A repeated address counts as one backend, and is often a copied line that was meant for another host. One address
    under different hostnames is allowed.
  remedy: Remove or correct the repeated address.
  bad: |
    apiVersion: discovery.k8s.io/v1
    kind: EndpointSlice
    metadata:
      name: db-1
      labels: {kubernetes.io/service-name: db}
    addressType: IPv4
    ports: [{name: pg, port: 5432}]
    endpoints:
    - addresses: [192.0.2.15]
    - addresses: [192.0.2.15]
  good: |
    apiVersion: discovery.k8s.io/v1
    kind: EndpointSlice
    metadata:
      name: db-1
      labels: {kubernetes.io/service-name: db}
    addressType: IPv4
    ports: [{name: pg, port: 5432}]
    endpoints:
    - addresses: [192.0.2.15]
    - addresses: [192.0.2.16]

- id: wiring/slice-address-type
  severity: warning
  summary: An EndpointSlice has addresses of a family that its Service has.
  details: >-
    kube-proxy sends a Service's traffic only to addresses of its own IP families, and never to names. The rule is
    silent about a family that the Service leaves to the cluster.
  remedy: >-
    List addresses of the Service's family, or make the Service dual-stack. For a name, use a Service of type
    ExternalName.
  bad: |
    apiVersion: v1
    kind: Service
    metadata: {name: db}
    spec:
      ipFamilies: [IPv6]
      ports: [{name: pg, port: 5432}]
    ---
    apiVersion: discovery.k8s.io/v1
    kind: EndpointSlice
    metadata:
      name: db-1
      labels: {kubernetes.io/service-name: db}
    addressType: IPv4
    ports: [{name: pg, port: 5432}]
    endpoints:
    - addresses: [192.0.2.15]
  good: |
    apiVersion: v1
    kind: Service
    metadata: {name: db}
    spec:
      ipFamilies: [IPv6]
      ports: [{name: pg, port: 5432}]
    ---
    apiVersion: discovery.k8s.io/v1
    kind: EndpointSlice
    metadata:
      name: db-1
      labels: {kubernetes.io/service-name: db}
    addressType: IPv6
    ports: [{name: pg, port: 5432}]
    endpoints:
    - addresses: ["2001:db8::15"]

- id: wiring/endpoint-extra-addresses
  severity: warning
  summary: Each endpoint of a Service with a cluster IP has one address.
  details: kube-proxy uses only the first address of an endpoint.
  remedy: Give each address an endpoint of its own.
  bad: |
    apiVersion: v1
    kind: Service
    metadata: {name: db}
    spec:
      ports: [{name: pg, port: 5432}]
    ---
    apiVersion: discovery.k8s.io/v1
    kind: EndpointSlice
    metadata:
      name: db-1
      labels: {kubernetes.io/service-name: db}
    addressType: IPv4
    ports: [{name: pg, port: 5432}]
    endpoints:
    - addresses: [192.0.2.15, 192.0.2.16]
  good: |
    apiVersion: v1
    kind: Service
    metadata: {name: db}
    spec:
      ports: [{name: pg, port: 5432}]
    ---
    apiVersion: discovery.k8s.io/v1
    kind: EndpointSlice
    metadata:
      name: db-1
      labels: {kubernetes.io/service-name: db}
    addressType: IPv4
    ports: [{name: pg, port: 5432}]
    endpoints:
    - addresses: [192.0.2.15]
    - addresses: [192.0.2.16]

- id: wiring/endpoint-without-hint
  severity: warning
  summary: Under trafficDistribution, every ready endpoint of a Service without a selector has a hint.
  details: >-
    Kubernetes writes hints only for Services with a selector, and kube-proxy ignores all hints when one ready endpoint
    has none.
  remedy: >-
    Set hints.forZones on every ready endpoint. In KCL, give each endpoint a zone, from which svcc writes the hint.
  bad: |
    apiVersion: v1
    kind: Service
    metadata: {name: db}
    spec:
      trafficDistribution: PreferClose
      ports: [{name: pg, port: 5432}]
    ---
    apiVersion: discovery.k8s.io/v1
    kind: EndpointSlice
    metadata:
      name: db-1
      labels: {kubernetes.io/service-name: db}
    addressType: IPv4
    ports: [{name: pg, port: 5432}]
    endpoints:
    - addresses: [192.0.2.15]
      zone: eu-1a
  good: |
    apiVersion: v1
    kind: Service
    metadata: {name: db}
    spec:
      trafficDistribution: PreferClose
      ports: [{name: pg, port: 5432}]
    ---
    apiVersion: discovery.k8s.io/v1
    kind: EndpointSlice
    metadata:
      name: db-1
      labels: {kubernetes.io/service-name: db}
    addressType: IPv4
    ports: [{name: pg, port: 5432}]
    endpoints:
    - addresses: [192.0.2.15]
      zone: eu-1a
      hints: {forZones: [{name: eu-1a}]}

- id: wiring/slice-beside-selector
  severity: warning
  summary: A Service with a hand-written EndpointSlice has no selector.
  details: >-
    With a selector, Kubernetes adds slices of its own, and traffic is shared with any pods that match. kustomize adds a
    selector through commonLabels, and through labels with includeSelectors. The addresses of a hand-written v1 Endpoints
    object are replaced altogether.
  remedy: Remove the selector or the slice.
  bad: |
    apiVersion: v1
    kind: Service
    metadata: {name: db}
    spec:
      selector: {stage: qa}
      ports: [{name: pg, port: 5432}]
    ---
    apiVersion: discovery.k8s.io/v1
    kind: EndpointSlice
    metadata:
      name: db-1
      labels: {kubernetes.io/service-name: db}
    addressType: IPv4
    ports: [{name: pg, port: 5432}]
    endpoints:
    - addresses: [192.0.2.15]
  good: |
    apiVersion: v1
    kind: Service
    metadata: {name: db}
    spec:
      ports: [{name: pg, port: 5432}]
    ---
    apiVersion: discovery.k8s.io/v1
    kind: EndpointSlice
    metadata:
      name: db-1
      labels: {kubernetes.io/service-name: db}
    addressType: IPv4
    ports: [{name: pg, port: 5432}]
    endpoints:
    - addresses: [192.0.2.15]

- id: wiring/external-name-ip
  severity: warning
  summary: An externalName is a DNS name, not an IP address.
  details: Cluster DNS answers with a CNAME record, so clients look the address up as a name, and fail.
  remedy: Use a Service without a selector, and put the address in an EndpointSlice.
  bad: |
    apiVersion: v1
    kind: Service
    metadata: {name: db}
    spec:
      type: ExternalName
      externalName: 192.0.2.15
  good: |
    apiVersion: v1
    kind: Service
    metadata: {name: db}
    spec:
      type: ExternalName
      externalName: db.example.com

- id: wiring/backend-port-missing
  severity: warning
  summary: A route or a webhook names a port that its Service has.
  details: >-
    The reference is to the Service's port, not its targetPort, except that a number in an OpenShift Route is the pods'.
    A webhook or an APIService with no port calls 443. Services that are not in the input, and those of type ExternalName,
    are not judged.
  remedy: Use one of the ports that the finding lists.
  bad: |
    apiVersion: v1
    kind: Service
    metadata: {name: web}
    spec:
      selector: {app: shop}
      ports: [{port: 80, targetPort: 8080}]
    ---
    apiVersion: networking.k8s.io/v1
    kind: Ingress
    metadata: {name: web}
    spec:
      defaultBackend:
        service: {name: web, port: {number: 8080}}
  good: |
    apiVersion: v1
    kind: Service
    metadata: {name: web}
    spec:
      selector: {app: shop}
      ports: [{port: 80, targetPort: 8080}]
    ---
    apiVersion: networking.k8s.io/v1
    kind: Ingress
    metadata: {name: web}
    spec:
      defaultBackend:
        service: {name: web, port: {number: 80}}

- id: wiring/endpoints-beside-selector
  severity: error
  summary: A Service has endpoints or a selector, not both.
  details: Kubernetes adds slices for the selected pods, and traffic is spread over both sets.
  remedy: Remove one of the two. To move traffic gradually between them, waive the finding.
  bad: |
    import svcc

    web = svcc.Service {
        name = "web"
        selector.app = "web"
        ports = [{name = "http", port = 80}]
        endpoints = [{addresses = ["10.0.0.1"]}]
    }
  good: |
    import svcc

    web = svcc.Service {
        name = "web"
        ports = [{name = "http", port = 80}]
        endpoints = [{addresses = ["10.0.0.1"]}]
    }

- id: wiring/endpoints-on-external-name
  severity: error
  summary: An ExternalName Service has no endpoints.
  details: It is a DNS alias, and nothing reads its slices.
  remedy: Remove endpoints, or remove type and externalName.
  bad: |
    import svcc

    web = svcc.Service {
        name = "web"
        type = "ExternalName"
        externalName = "web.example.com"
        ports = [{name = "http", port = 80}]
        endpoints = [{addresses = ["10.0.0.1"]}]
    }
  good: |
    import svcc

    web = svcc.Service {
        name = "web"
        ports = [{name = "http", port = 80}]
        endpoints = [{addresses = ["10.0.0.1"]}]
    }

- id: wiring/endpoints-not-local
  severity: warning
  summary: Under a Local traffic policy, listed endpoints say which node they are on.
  details: kube-proxy takes an endpoint for local only if its nodeName is the node's, and drops traffic where none is.
  remedy: Remove the policy, or give the endpoints a nodeName.
  bad: |
    import svcc

    web = svcc.Service {
        name = "web"
        ports = [{name = "http", port = 80}]
        internalTrafficPolicy = "Local"
        endpoints = [{addresses = ["10.0.0.1"]}]
    }
  good: |
    import svcc

    web = svcc.Service {
        name = "web"
        ports = [{name = "http", port = 80}]
        endpoints = [{addresses = ["10.0.0.1"]}]
    }
