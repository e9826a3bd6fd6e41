apiVersion: v1
kind: Service
metadata: {name: defaults, labels: {case: defaults}, annotations: {}}
spec: {externalIPs: [], ports: [{name: "", port: 80, targetPort: 0}]}
---
apiVersion: v1
kind: Service
metadata: {name: public, labels: {case: balancer}}
spec: {type: LoadBalancer, loadBalancerSourceRanges: [10.1.0.0/16, 0.0.0.0/0], ports: [{port: 80}]}
---
apiVersion: v1
kind: Service
metadata: {name: private, annotations: {example.com/internal: "true"}}
spec: {type: LoadBalancer, ports: [{port: 80}]}
---
apiVersion: v1
kind: Service
metadata: {name: headless, labels: {case: headless}}
spec: {clusterIP: None, ports: [{port: 80}]}
---
apiVersion: v1
kind: Service
metadata: {name: addressed, labels: {case: headless}}
spec: {ports: [{port: 80}]}
---
apiVersion: v1
kind: Service
metadata: {name: many, labels: {case: many}}
spec: {ports: [{name: a, port: 80}, {name: b, port: 9090}]}
---
apiVersion: v1
kind: Service
metadata: {name: exempt, namespace: prod, labels: {team: shop}}
spec: {ports: [{name: a, port: 80}, {name: b, port: 9090}]}
---
apiVersion: v1
kind: Service
metadata: {name: unowned, namespace: prod}
spec: {ports: [{port: 80}]}
---
apiVersion: v1
kind: Service
metadata: {name: in-public, namespace: kube-public}
spec: {ports: [{port: 80}]}
---
apiVersion: v1
kind: Service
metadata: {name: errors, labels: {case: errors}}
spec: {ports: [{port: 80}]}
---
apiVersion: v1
kind: Service
metadata: {name: costly, labels: {case: costly}}
spec: {ports: [{port: 80}]}
---
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata: {name: slice, labels: {kubernetes.io/service-name: db}}
addressType: IPv4
ports: [{port: 80}]
endpoints: [{addresses: [10.0.0.1]}, {addresses: [192.0.2.1]}]
