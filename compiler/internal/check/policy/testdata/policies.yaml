# Shared with the end-to-end test, which puts the same files to a real API server. All bindings
# warn, so that one answer from the server lists every violation.
apiVersion: v1
kind: Namespace
metadata: {name: prod, labels: {stage: prod, owner: shop}}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: limits, namespace: default, labels: {limits: ports}}
data: {ports: "2"}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: limits, namespace: prod, labels: {limits: ports}}
data: {ports: "1"}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: defaults}
spec:
  matchConstraints:
    resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [services]}]
    objectSelector: {matchLabels: {case: defaults}}
  validations:
  - expression: "object.spec.type == 'ClusterIP' && object.spec.sessionAffinity == 'None' && object.spec.internalTrafficPolicy == 'Cluster'"
  - expression: "object.spec.ports.all(p, p.protocol == 'TCP' && p.targetPort == p.port && !has(p.name) && !has(p.nodePort))"
  - expression: "object.metadata.namespace == 'default' && has(object.metadata.uid) && !has(object.metadata.annotations) && !has(object.spec.externalIPs)"
  - expression: "object.spec.ipFamilyPolicy == 'SingleStack' && size(object.spec.ipFamilies) == 1 && size(object.spec.clusterIPs) == 1"
  - expression: "object.spec.clusterIP != 'None' && object.spec.clusterIP.startsWith('10.') && isIP(object.spec.clusterIP)"
  - expression: "oldObject == null && request.operation == 'CREATE' && request.kind.kind == 'Service' && request.resource.resource == 'services'"
  - expression: "request.name == object.metadata.name && request.namespace == namespaceObject.metadata.name"
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: defaults}
spec:
  policyName: defaults
  validationActions: [Warn]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: balancer-defaults}
spec:
  matchConstraints:
    resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [services]}]
    objectSelector: {matchLabels: {case: balancer}}
  validations:
  - expression: "object.spec.allocateLoadBalancerNodePorts && object.spec.externalTrafficPolicy == 'Cluster'"
  - expression: "object.spec.ports.all(p, p.nodePort >= 30000)"
  - expression: "object.spec.ports.all(p, !has(p.nodePort))"
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: balancer-defaults}
spec:
  policyName: balancer-defaults
  validationActions: [Warn]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: headless}
spec:
  matchConstraints:
    resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [services]}]
    objectSelector: {matchLabels: {case: headless}}
  validations:
  - expression: "object.spec.clusterIP == 'None'"
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: headless}
spec:
  policyName: headless
  validationActions: [Warn]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: functions}
spec:
  matchConstraints:
    resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [services]}]
    objectSelector: {matchLabels: {case: balancer}}
  validations:
  - expression: "quantity('1Gi').isGreaterThan(quantity('1G')) && url('https://a.example/b').getHost() == 'a.example' && semver('1.2.3').major() == 1"
  - expression: "[1, 2].isSorted() && [2, 1].min() == 1 && 'a1'.find('[0-9]') == '1' && sets.contains([1, 2], [1]) && {'a': 1}.all(k, v, v > 0.5)"
  - expression: "!format.dns1123Label().validate(object.metadata.name).hasValue() && object.metadata.name.upperAscii() != ''"
  - expression: "object.spec.?loadBalancerSourceRanges.orValue([]).all(r, cidr('10.0.0.0/8').containsCIDR(r))"
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: functions}
spec:
  policyName: functions
  validationActions: [Warn]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: internal}
spec:
  matchConstraints:
    resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [services]}]
  matchConditions:
  - {name: balancers, expression: "object.spec.type == 'LoadBalancer'"}
  - {name: people, expression: "!request.userInfo.username.startsWith('system:')"}
  variables:
  - {name: annotations, expression: "object.metadata.?annotations.orValue({})"}
  - {name: internal, expression: "'example.com/internal' in variables.annotations"}
  - {name: unused, expression: "object.spec.missing"}
  validations:
  - expression: variables.internal
    messageExpression: "'load balancer ' + object.metadata.name + ' is public'"
    reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: internal}
spec:
  policyName: internal
  validationActions: [Warn]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: low-ports}
spec:
  matchConstraints:
    resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [services]}]
    excludeResourceRules: [{apiGroups: [""], apiVersions: ["*"], operations: ["*"], resources: ["*"], resourceNames: [exempt]}]
  validations:
  - expression: object.spec.?ports.orValue([]).all(p, p.port < 9000)
    messageExpression: "'fails ' + object.spec.missing"
    message: ports are below 9000
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: low-ports}
spec:
  policyName: low-ports
  validationActions: [Warn]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: params-by-name}
spec:
  matchConstraints:
    resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [services]}]
  paramKind: {apiVersion: v1, kind: ConfigMap}
  validations:
  - expression: size(object.spec.ports) <= int(params.data.ports)
    messageExpression: "'at most ' + params.data.ports"
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: params-by-name}
spec:
  policyName: params-by-name
  validationActions: [Warn]
  paramRef: {name: limits, parameterNotFoundAction: Allow}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: params-by-selector}
spec:
  matchConstraints:
    resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [services]}]
    objectSelector: {matchLabels: {case: many}}
  paramKind: {apiVersion: v1, kind: ConfigMap}
  validations:
  - expression: size(object.spec.ports) <= int(params.data.ports)
    messageExpression: "'at most ' + params.data.ports"
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: params-by-selector}
spec:
  policyName: params-by-selector
  validationActions: [Warn]
  paramRef: {namespace: prod, selector: {matchLabels: {limits: ports}}, parameterNotFoundAction: Deny}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: owner}
spec:
  matchConstraints:
    resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [services]}]
  validations:
  - expression: "object.metadata.?labels.team.orValue('') == namespaceObject.metadata.labels.owner"
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: owner}
spec:
  policyName: owner
  validationActions: [Warn]
  matchResources:
    namespaceSelector: {matchLabels: {stage: prod}}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: name-label}
spec:
  matchConstraints:
    resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [services]}]
    namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: kube-public}}
  validations:
  - expression: "false"
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: name-label}
spec:
  policyName: name-label
  validationActions: [Warn]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: error-fails}
spec:
  matchConstraints:
    resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [services]}]
    objectSelector: {matchLabels: {case: errors}}
  validations:
  - expression: "object.spec.loadBalancerClass != ''"
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: error-fails}
spec:
  policyName: error-fails
  validationActions: [Warn]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: error-ignored}
spec:
  matchConstraints:
    resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [services]}]
    objectSelector: {matchLabels: {case: errors}}
  failurePolicy: Ignore
  validations:
  - expression: "object.spec.loadBalancerClass != ''"
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: error-ignored}
spec:
  policyName: error-ignored
  validationActions: [Warn]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: condition-error}
spec:
  matchConstraints:
    resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [services]}]
    objectSelector: {matchLabels: {case: errors}}
  matchConditions:
  - {name: a, expression: "object.spec.missing == 1"}
  validations:
  - expression: "true"
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: condition-error}
spec:
  policyName: condition-error
  validationActions: [Warn]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: condition-false}
spec:
  matchConstraints:
    resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [services]}]
    objectSelector: {matchLabels: {case: errors}}
  matchConditions:
  - {name: a, expression: "object.spec.missing == 1"}
  - {name: b, expression: "false"}
  validations:
  - expression: "false"
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: condition-false}
spec:
  policyName: condition-false
  validationActions: [Warn]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: costly}
spec:
  matchConstraints:
    resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [services]}]
    objectSelector: {matchLabels: {case: costly}}
  variables:
  - {name: letters, expression: "'xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx'.split('')"}
  validations:
  - expression: variables.letters.all(a, variables.letters.all(b, variables.letters.all(c, a + b + c != '')))
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: costly}
spec:
  policyName: costly
  validationActions: [Warn]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: updates-only}
spec:
  matchConstraints:
    resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [UPDATE, DELETE], resources: [services]}]
  validations:
  - expression: "false"
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: updates-only}
spec:
  policyName: updates-only
  validationActions: [Warn]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: status-only}
spec:
  matchConstraints:
    resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [services/status]}]
  validations:
  - expression: "false"
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: status-only}
spec:
  policyName: status-only
  validationActions: [Warn]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: cluster-scope}
spec:
  matchConstraints:
    resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [services], scope: Cluster}]
  validations:
  - expression: "false"
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: cluster-scope}
spec:
  policyName: cluster-scope
  validationActions: [Warn]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: slices}
spec:
  matchConstraints:
    resourceRules: [{apiGroups: [discovery.k8s.io], apiVersions: ["*"], operations: [CREATE], resources: [endpointslices]}]
  validations:
  - expression: "object.ports.all(p, p.name == '' && p.protocol == 'TCP') && object.endpoints.all(e, !has(e.conditions.ready))"
  - expression: "object.endpoints.all(e, e.addresses.all(a, cidr('10.0.0.0/8').containsIP(a)))"
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: slices}
spec:
  policyName: slices
  validationActions: [Warn]
