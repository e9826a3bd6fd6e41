package lower

import (
	"slices"
	"strconv"
	"sync"

	"github.com/svcc-dev/svcc/models"
)

const (
	awsPrefix      = "service.beta.kubernetes.io/aws-load-balancer-"
	awsTypeKey     = awsPrefix + "type"
	awsSchemeKey   = awsPrefix + "scheme"
	awsInternalKey = awsPrefix + "internal"
	awsClass       = "service.k8s.aws/nlb"
	autoModeClass  = "eks.amazonaws.com/nlb"
)

// The values of aws.controller.
const (
	byController      = "load-balancer-controller"
	byProviderNLB     = "cloud-provider-nlb"
	byProviderClassic = "cloud-provider-classic"
)

var awsTable = sync.OnceValue(func() []mapping {
	return []mapping{
		{"targetType", "nlb-target-type", verbatim(), awsController},
		{"name", "name", verbatim(), awsController},
		{"ipAddressType", "ip-address-type", verbatim(), awsController},
		{"subnets", "subnets", commaList(str()), loadBalancer},
		{"eipAllocations", "eip-allocations", commaList(str()), awsNetwork},
		{"privateIPv4Addresses", "private-ipv4-addresses", commaList(str()), awsNetwork},
		{"securityGroups", "security-groups", commaList(str()), loadBalancer},
		{"proxyProtocol", "proxy-protocol", toggle("*", ""), loadBalancer},
		{"attributes", "attributes", pairs(), awsController},
		{"targetGroupAttributes", "target-group-attributes", pairs(), awsNetwork},
		{"tags", "additional-resource-tags", pairs(), loadBalancer},
		{"tls.certificates", "ssl-cert", commaList(str()), loadBalancer},
		{"tls.ports", "ssl-ports", commaList(intOrStr()), loadBalancer},
		{"tls.policy", "ssl-negotiation-policy", verbatim(), loadBalancer},
		{"tls.backendProtocol", "backend-protocol", verbatim(), loadBalancer},
		{"tls.alpnPolicy", "alpn-policy", verbatim(), awsController},
		{"healthCheck.protocol", "healthcheck-protocol", verbatim(), loadBalancer},
		{"healthCheck.port", "healthcheck-port", scalar(intOrStr()), loadBalancer},
		{"healthCheck.path", "healthcheck-path", verbatim(), loadBalancer},
		{"healthCheck.intervalSeconds", "healthcheck-interval", number(), loadBalancer},
		{"healthCheck.timeoutSeconds", "healthcheck-timeout", number(), loadBalancer},
		{"healthCheck.healthyThreshold", "healthcheck-healthy-threshold", number(), loadBalancer},
		{"healthCheck.unhealthyThreshold", "healthcheck-unhealthy-threshold", number(), loadBalancer},
		{"healthCheck.successCodes", "healthcheck-success-codes", verbatim(), awsController},
	}
})

func awsForm() *form {
	return tableForm(awsTable(),
		optional("controller", oneOf(byController, byProviderNLB, byProviderClassic)),
		optional("internal", boolean()),
		optional("scheme", oneOf("internal", "internet-facing")),
	)
}

func (l *lowering) lowerAWS(aws *models.Value) {
	if len(aws.Entries()) == 0 || !l.requireLoadBalancer("aws") {
		return
	}
	controller := l.chooseAWSController(aws)
	l.exposeOnAWS(aws, controller)
	var served []mapping
	for _, row := range awsTable() {
		switch value := aws.Get(row.keys()...); {
		case value == nil:
		case controller == "" || row.servedBy(controller, value):
			served = append(served, row)
		default:
			l.report(inexpressible, models.PathOf("aws").Key(row.keys()...),
				"have the AWS Load Balancer Controller take the Service (aws.controller = "+strconv.Quote(byController)+"), or remove the attribute",
				"%s cannot follow aws.%s", describeAWSController(controller), row.attribute+limitOf(row))
		}
	}
	l.annotateAll("aws", aws, served, awsPrefix)
}

// servedBy reports whether the controller reads the attribute, in full.
func (m mapping) servedBy(controller string, value *models.Value) bool {
	switch {
	case controller == byController:
		return true
	case m.attribute == "targetType":
		// The cloud provider always sends traffic to nodes.
		return value.Str() == "instance"
	case m.attribute == "tls.certificates":
		return len(value.Items) < 2
	case m.attribute == "proxyProtocol":
		return controller == byProviderClassic || !value.IsTrue()
	}
	return m.needs == loadBalancer || (m.needs == awsNetwork && controller == byProviderNLB)
}

func limitOf(row mapping) string {
	switch row.attribute {
	case "tls.certificates":
		return " with more than one certificate"
	case "targetType":
		return ` other than "instance"`
	}
	return ""
}

func describeAWSController(controller string) string {
	if controller == byProviderNLB {
		return "the AWS cloud provider's Network Load Balancer"
	}
	return "the AWS cloud provider's Classic Load Balancer"
}

// chooseAWSController hands the Service to the controller that the block names
// or needs, and returns it. It returns "" if either controller may take it.
func (l *lowering) chooseAWSController(aws *models.Value) string {
	path := models.PathOf("aws", "controller")
	named := aws.Get("controller")
	hasClass := l.spec.Get("loadBalancerClass").IsSet()
	switch named.Str() {
	case byProviderNLB:
		l.agreeOnClass(path)
		l.annotate(path, awsTypeKey, textOf("nlb", named))
		return byProviderNLB
	case byProviderClassic:
		l.agreeOnClass(path)
		l.agree(path, awsTypeKey)
		return byProviderClassic
	case byController:
		l.agreeOnClass(path, awsClass, autoModeClass)
		l.agree(path, awsTypeKey, "external", "nlb-ip")
		if !hasClass {
			l.class = textOf(awsClass, named)
		}
		return byController
	}
	l.agreeOnClass(path[:1], awsClass, autoModeClass)
	switch writtenType := l.written(awsTypeKey).Str(); {
	case hasClass || writtenType == "external" || writtenType == "nlb-ip":
		return byController
	case writtenType == "nlb":
		return byProviderNLB
	case l.service.Partial:
		// The Service that is patched has its controller, and a class cannot change.
		return ""
	}
	needsController := slices.ContainsFunc(awsTable(), func(row mapping) bool {
		value := aws.Get(row.keys()...)
		return value != nil && (row.needs == awsController || !row.servedBy(byProviderClassic, value))
	})
	if !needsController {
		return ""
	}
	l.class = textOf(awsClass, aws)
	return byController
}

// awsInternal returns what internal or scheme says, or nil.
func awsInternal(aws *models.Value) *models.Value {
	if scheme := aws.Get("scheme"); scheme != nil && aws.Get("internal") == nil {
		return models.Bool(scheme.Text == "internal").From(scheme)
	}
	return aws.Get("internal")
}

// exposeOnAWS says whether the load balancer is internal in the words of each
// controller that may take the Service, for their defaults are opposite.
func (l *lowering) exposeOnAWS(aws *models.Value, controller string) {
	internal := awsInternal(aws)
	if internal == nil {
		return
	}
	path := models.PathOf("aws", "internal")
	if aws.Get("internal") == nil {
		path = models.PathOf("aws", "scheme")
	}
	scheme := "internet-facing"
	if internal.IsTrue() {
		scheme = "internal"
	}
	if written := aws.Get("scheme"); written != nil && written.Text != scheme {
		l.report(blockConflict, models.PathOf("aws", "scheme"), "keep one of the two",
			"aws.scheme is %q, but aws.internal says otherwise", written.Text)
	}
	// The controller's webhook can claim a Service meant for the cloud
	// provider. It then follows the provider's key, but not the other way round.
	if controller == byController || controller == "" {
		l.annotate(path, awsSchemeKey, textOf(scheme, internal))
	} else {
		l.agree(path, awsSchemeKey, scheme)
	}
	if controller == byController {
		l.agree(path, awsInternalKey, internal.Text)
	} else {
		l.annotate(path, awsInternalKey, textOf(internal.Text, internal))
	}
}
