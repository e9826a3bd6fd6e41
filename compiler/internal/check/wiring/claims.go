package wiring

import (
	"fmt"
	"net/netip"
	"slices"
	"sync"

	"github.com/svcc-dev/svcc/models"
)

// checkDefinitions reports each further definition of a Service in one place.
func (c *cluster) checkDefinitions(services, members []*member, declared bool) {
	type definition struct {
		identity
		place
	}
	// A Service with no namespace and one in default are kept apart, since the
	// first may be given another namespace when it is applied.
	type spellings struct{ unset, set *member }
	seen := make(map[definition]spellings, len(services))
	namePath := models.PathOf("metadata", "name")
	withPods := sync.OnceValue(func() map[*models.Source]bool { return sourcesWithPods(members) })
	for _, service := range services {
		id, known := service.identity()
		if !known {
			continue
		}
		earlier := seen[definition{id, service.place}]
		same, other := &earlier.set, earlier.unset
		if service.namespace == "" {
			same, other = &earlier.unset, earlier.set
		}
		finding := models.Finding{Rule: "wiring/duplicate-service", Help: "remove or rename one of the two"}
		if *same != nil {
			finding.Severity, other = models.Error, *same
			finding.Message = fmt.Sprintf("the name %q is defined twice, and whichever is applied last replaces the other", service.name)
			if !declared && other.Source != service.Source && sameSelector(other, service) && withPods()[other.Source] && withPods()[service.Source] {
				finding.Severity = models.Warning
				finding.Message = fmt.Sprintf("the name %q is defined in two files that look like variants of one application; "+
					"if both are applied, the last replaces the other", service.name)
				finding.Help = "if only one is ever applied, give each a directory of its own or a cluster in svcc.yaml; otherwise " + finding.Help
			}
		} else {
			*same = service
			seen[definition{id, service.place}] = earlier
			if other == nil {
				continue
			}
			finding.Severity = models.Warning
			finding.Message = fmt.Sprintf("the name %q is defined in the namespace default and again with no namespace, which usually means default", service.name)
		}
		finding.Related = related(other, namePath, "first defined here")
		c.report(finding, service, namePath)
	}
}

func sameSelector(a, b *member) bool {
	return slices.Equal(readLabels(a.spec("selector")), readLabels(b.spec("selector")))
}

// sourcesWithPods returns the sources that hold a workload, and so can be applied by themselves.
func sourcesWithPods(members []*member) map[*models.Source]bool {
	sources := map[*models.Source]bool{}
	for _, m := range members {
		if !sources[m.Source] && (m.spec("containers").IsSet() || len(findTemplates(m.spec(), nil)) > 0) {
			sources[m.Source] = true
		}
	}
	return sources
}

// claim is a Service's hold on a node port or a cluster IP.
type claim struct {
	*member
	// resource is what is held, spelled the same way by every holder.
	resource string
	// role is what the holder uses it as.
	role, rule string
	path       models.Path
}

const (
	nodePortRule  = "wiring/node-port-conflict"
	clusterIPRule = "wiring/cluster-ip-conflict"
)

// checkClaims reports what two Services both claim. Conflicts within one
// Service are for the API server's rules.
func (c *cluster) checkClaims(services []*member) {
	type holding struct {
		resource, namespace, name string
		place
	}
	held := map[holding]bool{}
	holders := map[string][]claim{}
	for _, service := range services {
		if c.isPatched(service) || service.mayNotExist() {
			continue
		}
		for _, claimed := range claimsOf(service) {
			if key := (holding{claimed.resource, service.namespace, service.name, service.place}); service.name != "" {
				if held[key] {
					continue
				}
				held[key] = true
			}
			for holder := range visible(holders[claimed.resource], service.place) {
				if !mayBeOneService(holder.member, service) {
					c.reportConflict(claimed, holder)
					break
				}
			}
			holders[claimed.resource] = append(holders[claimed.resource], claimed)
		}
	}
}

func mayBeOneService(a, b *member) bool {
	return a == b || a.name != "" && a.name == b.name && (a.namespace == b.namespace || a.namespace == "" || b.namespace == "")
}

func (c *cluster) reportConflict(claimed, holder claim) {
	help := "choose another address, or leave it unset for the cluster to pick one"
	if claimed.rule == nodePortRule {
		help = "choose another port, or leave it unset for the cluster to pick one; node ports are shared by all namespaces and protocols"
	}
	c.report(models.Finding{
		Rule: claimed.rule, Severity: models.Error, Help: help,
		Message: fmt.Sprintf("%s %s is already the %s of %s", claimed.role, claimed.resource, holder.role, holder.Ref()),
		Related: related(holder.member, holder.path, "%s claims it here", holder.Ref()),
	}, claimed.member, claimed.path)
}

func claimsOf(service *member) []claim {
	var claims []claim
	claimPort := func(port *models.Value, role string, path models.Path) {
		if n, _ := port.Int64(); n > 0 {
			claims = append(claims, claim{service, port.Text, role, nodePortRule, path})
		}
	}
	claimAddress := func(address *models.Value, path models.Path) {
		ip, err := netip.ParseAddr(address.Str())
		if err == nil && !slices.ContainsFunc(claims, func(earlier claim) bool { return earlier.resource == ip.String() }) {
			claims = append(claims, claim{service, ip.String(), "cluster IP", clusterIPRule, path})
		}
	}
	serviceType := service.spec("type").Str()
	if serviceType == "ExternalName" {
		return nil
	}
	if address := service.spec("clusterIP"); address != nil {
		claimAddress(address, models.PathOf("spec", "clusterIP"))
	}
	addresses := service.spec("clusterIPs").Elements()
	for i, address := range addresses[:min(len(addresses), 2)] {
		claimAddress(address, models.PathOf("spec", "clusterIPs").Index(i))
	}
	if serviceType == "NodePort" || serviceType == "LoadBalancer" {
		for i, port := range service.spec("ports").Elements() {
			claimPort(port.Get("nodePort"), "node port", models.PathOf("spec", "ports").Index(i).Key("nodePort"))
		}
	}
	if serviceType == "LoadBalancer" && service.spec("externalTrafficPolicy").Str() == "Local" {
		claimPort(service.spec("healthCheckNodePort"), "health-check node port", models.PathOf("spec", "healthCheckNodePort"))
	}
	return claims
}
