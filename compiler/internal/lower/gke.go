package lower

import (
	"sync"

	"github.com/svcc-dev/svcc/models"
)

const (
	gkePrefix      = "networking.gke.io/"
	googlePrefix   = "cloud.google.com/"
	gkeTypeKey     = gkePrefix + "load-balancer-type"
	gkeInternal    = gkePrefix + "l4-regional-internal"
	gkeExternal    = gkePrefix + "l4-regional-external"
	gkeLegacyClass = "-legacy"
)

// The annotation is used rather than a class, which needs GKE 1.33 and cannot
// be added to a live Service. The subnet's key is the one that both of GKE's
// controllers read.
var gkeTable = sync.OnceValue(func() []mapping {
	neg := block(
		optional("ingress", boolean()),
		optional("exposedPorts", &form{kind: models.KindMap, item: block(optional("name", str()))}),
	)
	backendConfig := block(optional("default", str()), optional("ports", stringMap()))
	return []mapping{
		{"internal", gkeTypeKey, toggle("Internal", "External"), loadBalancer},
		{"globalAccess", gkePrefix + "internal-load-balancer-allow-global-access", toggle("true", ""), loadBalancer},
		{"subnet", gkePrefix + "internal-load-balancer-subnet", verbatim(), loadBalancer},
		{"addresses", gkePrefix + "load-balancer-ip-addresses", commaList(str()), loadBalancer},
		{"tier", googlePrefix + "network-tier", verbatim(), loadBalancer},
		{"backendService", googlePrefix + "l4-rbs", toggle("enabled", ""), loadBalancer},
		{"weighted", gkePrefix + "weighted-load-balancing", toggle("pods-per-node", ""), loadBalancer},
		{"neg", googlePrefix + "neg", jsonText(neg, map[string]string{"exposedPorts": "exposed_ports"}), anyService},
		{"backendConfig", googlePrefix + "backend-config", jsonText(backendConfig, nil), anyService},
	}
})

func gkeForm() *form { return tableForm(gkeTable()) }

func (l *lowering) lowerGKE(gke *models.Value) {
	if gke == nil {
		return
	}
	if needsLoadBalancer(gke, gkeTable()) {
		if !l.requireLoadBalancer("gke") {
			return
		}
		l.agreeWithGKE(gke)
	}
	l.annotateAll("gke", gke, gkeTable(), "")
}

// agreeWithGKE checks the other ways to say what the block says.
func (l *lowering) agreeWithGKE(gke *models.Value) {
	path := models.PathOf("gke", "internal")
	switch internal := gke.Get("internal"); {
	case internal == nil:
		l.agreeOnClass(path[:1], gkeInternal, gkeInternal+gkeLegacyClass, gkeExternal, gkeExternal+gkeLegacyClass)
	case internal.IsTrue():
		l.agreeOnClass(path, gkeInternal, gkeInternal+gkeLegacyClass)
		l.agree(path, googlePrefix+"load-balancer-type", "Internal", "internal")
	default:
		l.agreeOnClass(path, gkeExternal, gkeExternal+gkeLegacyClass)
		l.agree(path, googlePrefix+"load-balancer-type", "External")
	}
	if subnet := gke.Get("subnet"); subnet != nil {
		l.agree(models.PathOf("gke", "subnet"), gkePrefix+"load-balancer-subnet", subnet.Text)
	}
	if len(gke.Get("addresses").Elements()) > 0 && l.spec.Get("loadBalancerIP").Str() != "" {
		l.reportField(blockConflict, models.PathOf("spec", "loadBalancerIP"), "remove loadBalancerIP or gke.addresses",
			"gke.addresses overrides loadBalancerIP")
	}
}
