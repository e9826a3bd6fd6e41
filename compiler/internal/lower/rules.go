package lower

import (
	"strings"

	"github.com/svcc-dev/svcc/models"
)

// rule is the id of a finding that lowering gives. Where going on would lose
// something that the author wrote, it is in the group input, which cannot be
// switched off.
type rule string

const (
	unknownAttribute        rule = "input/unknown-attribute"
	wrongType               rule = "input/attribute-type"
	missingAttribute        rule = "input/missing-attribute"
	badValue                rule = "input/attribute-value"
	inexpressible           rule = "input/inexpressible"
	blockConflict           rule = "input/block-conflict"
	blockServiceType        rule = "input/block-service-type"
	namedTargetPort         rule = "input/endpoints-named-target-port"
	endpointsBesideSelector rule = "wiring/endpoints-beside-selector"
	endpointsUnused         rule = "wiring/endpoints-on-external-name"
	endpointsNotLocal       rule = "wiring/endpoints-not-local"
	bcsUnmapped             rule = "bcs/no-counterpart"
	bcsNoNodes              rule = "bcs/no-nodes"
)

func (r rule) severity() models.Severity {
	if r == endpointsNotLocal || r == bcsUnmapped || r == bcsNoNodes {
		return models.Warning
	}
	return models.Error
}

func (r rule) finding(message, help string) models.Finding {
	return models.Finding{Rule: string(r), Severity: r.severity(), Message: message, Help: help}
}

// Rules describes the findings that lowering gives.
func Rules() []models.Rule {
	const (
		balancer = `type = "LoadBalancer"; selector.app = "web"; ports = [{port = 80}]; `
		ports    = `ports = [{name = "http", port = 80}]; `
		backend  = `endpoints = [{addresses = ["10.0.0.1"]}]`
		cloudMap = `selector.app = "web"; ` + ports + `cloudMap = {namespaceID = "ns-abcdefgh12345678", records = [{type = "A", ttl = 60}]`
	)
	return []models.Rule{
		unknownAttribute.describe("A target has only the attributes of its schema.",
			"An attribute that nothing reads would be lost: a misspelt internal leaves a load balancer public.",
			"Correct the name, or remove the attribute.",
			balancer+`gke = {internl = True}`, balancer+`gke = {internal = True}`),
		wrongType.describe("A target's attributes have the types of its schema.",
			"Nothing is converted, since a guess could change what the value means.",
			"Write a value of the type that the message names.",
			balancer+`gke = {internal = "true"}`, balancer+`gke = {internal = True}`),
		missingAttribute.describe("A target has the attributes that it cannot do without.",
			"Its objects cannot be written otherwise. Those that endpoints, cloudMap and bcs make also need the Service's name.",
			"Set the attribute.",
			cloudMap+`}`, cloudMap+`, region = "us-east-1"}`),
		badValue.describe("An attribute that steers lowering has a value that can be followed.",
			"This covers choices such as aws.controller, references to the Service's ports and endpoints, and list items that hold their annotation's separator.",
			"Use one of the values that the message names.",
			balancer+`aws = {controller = "alb"}`, balancer+`aws = {controller = "load-balancer-controller"}`),
		inexpressible.describe("The chosen controller or provider can express every attribute that is set.",
			"It would ignore the attribute without a word.",
			"Remove the attribute, or choose a controller or provider that has it.",
			balancer+`aws = {controller = "cloud-provider-nlb", targetType = "ip"}`,
			balancer+`aws = {controller = "load-balancer-controller", targetType = "ip"}`),
		blockConflict.describe("Annotations, loadBalancerClass and other blocks agree with a typed block.",
			"One of the two would win silently, and that can make an internal load balancer public.",
			"Say it in one place.",
			balancer+`gke = {internal = True}; loadBalancerClass = "networking.gke.io/l4-regional-external"`, balancer+`gke = {internal = True}`),
		blockServiceType.describe("A block that configures a load balancer is on a Service of type LoadBalancer.",
			"No controller looks at other Services. Only gke.neg and gke.backendConfig serve any type.",
			`Set type = "LoadBalancer", or remove the block.`,
			`selector.app = "web"; `+ports+`azure = {internal = True}`, balancer+`azure = {internal = True}`),
		namedTargetPort.describe("A Service with endpoints gives its target ports as numbers.",
			"A name is looked up among a pod's container ports, and listed endpoints have none.",
			"Write the number. If it differs between endpoints, write an EndpointSlice for each number.",
			`ports = [{port = 80, targetPort = "http"}]; `+backend, `ports = [{port = 80, targetPort = 8080}]; `+backend),
		endpointsBesideSelector.describe("A Service has endpoints or a selector, not both.",
			"Kubernetes adds slices for the selected pods, and traffic is spread over both sets.",
			"Remove one of the two. To move traffic gradually between them, waive the finding.",
			`selector.app = "web"; `+ports+backend, ports+backend),
		endpointsUnused.describe("An ExternalName Service has no endpoints.",
			"It is a DNS alias, and nothing reads its slices.",
			"Remove endpoints, or remove type and externalName.",
			`type = "ExternalName"; externalName = "web.example.com"; `+ports+backend, ports+backend),
		endpointsNotLocal.describe("Under a Local traffic policy, listed endpoints say which node they are on.",
			"kube-proxy takes an endpoint for local only if its nodeName is the node's, and drops traffic where none is.",
			"Remove the policy, or give the endpoints a nodeName.",
			ports+`internalTrafficPolicy = "Local"; `+backend, ports+backend),
		bcsUnmapped.describe("A Service in the BCS mesh does not rely on what the mesh lacks.",
			"An AppSvc has no session affinity, traffic policies or load balancer settings.",
			"Remove the field, or waive the finding if it need hold only in Kubernetes.",
			ports+backend+`; sessionAffinity = "ClientIP"; bcs = {}`, ports+backend+`; bcs = {}`),
		bcsNoNodes.describe("A Service in the BCS mesh lists its endpoints.",
			"An AppSvc selects AppNodes, not pods, and pods' addresses are not known before they run.",
			"List endpoints, or set bcs.selector to the labels of AppNodes that are made elsewhere.",
			`selector.app = "web"; `+ports+`bcs = {}`, ports+backend+`; bcs = {}`),
	}
}

func (r rule) describe(summary, details, remedy, bad, good string) models.Rule {
	return models.Rule{
		ID: string(r), Severity: r.severity(), Summary: summary, Details: details, Remedy: remedy,
		Bad: example(bad), Good: example(good),
	}
}

// example makes a program of a Service's attributes, given with semicolons between them.
func example(attributes string) string {
	return "import svcc\n\nweb = svcc.Service {\n    name = \"web\"\n    " + strings.ReplaceAll(attributes, "; ", "\n    ") + "\n}\n"
}
