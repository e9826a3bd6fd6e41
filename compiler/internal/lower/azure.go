package lower

import (
	"sync"

	"github.com/svcc-dev/svcc/models"
)

const azurePrefix = "service.beta.kubernetes.io/azure-"

var azureTable = sync.OnceValue(func() []mapping {
	return []mapping{
		{"internal", "load-balancer-internal", flag(), loadBalancer},
		{"subnet", "load-balancer-internal-subnet", verbatim(), loadBalancer},
		{"ipv4", "load-balancer-ipv4", verbatim(), loadBalancer},
		{"ipv6", "load-balancer-ipv6", verbatim(), loadBalancer},
		{"publicIPName", "pip-name", verbatim(), loadBalancer},
		{"resourceGroup", "load-balancer-resource-group", verbatim(), loadBalancer},
		{"dnsLabel", "dns-label-name", verbatim(), loadBalancer},
		{"allowedServiceTags", "allowed-service-tags", commaList(str()), loadBalancer},
		{"idleTimeoutMinutes", "load-balancer-tcp-idle-timeout", number(), loadBalancer},
		{"healthCheck.protocol", "load-balancer-health-probe-protocol", verbatim(), loadBalancer},
		{"healthCheck.path", "load-balancer-health-probe-request-path", verbatim(), loadBalancer},
		{"healthCheck.intervalSeconds", "load-balancer-health-probe-interval", number(), loadBalancer},
		{"healthCheck.unhealthyThreshold", "load-balancer-health-probe-num-of-probe", number(), loadBalancer},
	}
})

func azureForm() *form { return tableForm(azureTable()) }

func (l *lowering) lowerAzure(azure *models.Value) {
	if len(azure.Entries()) == 0 || !l.requireLoadBalancer("azure") {
		return
	}
	// Azure's controller takes only Services with no class.
	l.agreeOnClass(models.PathOf("azure"))
	if ip := l.spec.Get("loadBalancerIP").Str(); ip != "" {
		name := "ipv4"
		if addressTypeOf(ip) == ipv6 {
			name = "ipv6"
		}
		if address := azure.Get(name); address != nil && address.Text != ip {
			l.reportField(blockConflict, models.PathOf("spec", "loadBalancerIP"), "remove loadBalancerIP or azure."+name,
				"loadBalancerIP is %q, but azure.%s is %q", ip, name, address.Text)
		}
	}
	l.annotateAll("azure", azure, azureTable(), azurePrefix)
}
