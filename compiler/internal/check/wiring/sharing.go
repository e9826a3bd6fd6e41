package wiring

import (
	"cmp"
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"github.com/svcc-dev/svcc/compiler/internal/check/wiring/describe"
	"github.com/svcc-dev/svcc/compiler/internal/graph"
	"github.com/svcc-dev/svcc/models"
	"github.com/svcc-dev/svcc/models/kube"
	"github.com/svcc-dev/svcc/models/rules"
	"github.com/svcc-dev/svcc/models/text"
)

// allocator is a controller that gives out load balancer addresses from pools.
type allocator struct {
	name string
	// group and pool are the API group and the kind of its pools.
	group, pool string
	// These list the annotation keys for one setting. The first that is present counts.
	addresses, sharingKey, sharedNamespaces []string
}

var (
	metalLB = &allocator{
		name: "MetalLB", group: "metallb.io", pool: "IPAddressPool",
		addresses:  []string{"metallb.io/loadBalancerIPs", "metallb.universe.tf/loadBalancerIPs"},
		sharingKey: []string{"metallb.io/allow-shared-ip", "metallb.universe.tf/allow-shared-ip"},
	}
	cilium = &allocator{
		name: "Cilium", group: "cilium.io", pool: "CiliumLoadBalancerIPPool",
		addresses:        []string{"lbipam.cilium.io/ips", "io.cilium/lb-ipam-ips"},
		sharingKey:       []string{"lbipam.cilium.io/sharing-key", "io.cilium/lb-ipam-sharing-key"},
		sharedNamespaces: []string{"lbipam.cilium.io/sharing-cross-namespace", "io.cilium/lb-ipam-sharing-cross-namespace"},
	}
)

// annotationOf returns the first of the annotations that the Service has, or the zero field.
func annotationOf(service *graph.Node, keys []string) models.Field {
	for _, key := range keys {
		if value := service.Root.Get("metadata", "annotations", key); value.IsSet() {
			return models.Field{Key: key, Value: value}
		}
	}
	return models.Field{}
}

// addressClaim is a Service's request for a load balancer address.
type addressClaim struct {
	*graph.Node
	address string
	path    models.Path
}

// claimsOf returns each address that a LoadBalancer asks for, once.
func claimsOf(service *graph.Node) (claims []addressClaim) {
	add := func(list string, path models.Path) {
		for item := range strings.SplitSeq(list, ",") {
			ip, err := netip.ParseAddr(strings.TrimSpace(item))
			if err == nil && !ip.IsUnspecified() && len(claims) < maxItems &&
				!slices.ContainsFunc(claims, func(claim addressClaim) bool { return claim.address == ip.String() }) {
				claims = append(claims, addressClaim{service, ip.String(), path})
			}
		}
	}
	for _, a := range [...]*allocator{metalLB, cilium} {
		if listed := annotationOf(service, a.addresses); listed.Key != "" && (a != metalLB || hasOneOfEachFamily(listed.Value.Str())) {
			add(listed.Value.Str(), models.PathOf("metadata", "annotations", listed.Key))
		}
	}
	if address := service.Spec("loadBalancerIP").Str(); address != "" {
		add(address, models.PathOf("spec", "loadBalancerIP"))
	}
	return claims
}

// hasOneOfEachFamily reports whether a list has at most one address of each IP family. MetalLB gives out none of any other.
func hasOneOfEachFamily(list string) bool {
	first, second, isPair := strings.Cut(list, ",")
	return !isPair || !strings.Contains(second, ",") && strings.Contains(first, ":") != strings.Contains(second, ":")
}

// checkAddressClaims reports a Service that asks for the load balancer address of an earlier one, and may not share it.
func (c *checker) checkAddressClaims() {
	byAddress, pools := graph.Index[addressClaim]{}, graph.Index[*graph.Node]{}
	for _, node := range c.graph.Nodes {
		if kind := node.Kind(); kind == metalLB.pool && node.Group() == metalLB.group || kind == cilium.pool && node.Group() == cilium.group {
			pools.Add(kind, node)
		}
	}
	for _, service := range c.graph.Services {
		if service.AsService().Type() != "LoadBalancer" || c.graph.IsPatched(service) || service.MayNotExist() {
			continue
		}
		for _, claim := range claimsOf(service) {
			// Sharing is all but transitive, so the first Services at an address stand for the rest, except in their ports.
			keys := []string{claim.address}
			for _, port := range portItemsOf(service) {
				keys = append(keys, fmt.Sprint(claim.address, byNumber(port.Port)))
			}
			var rivals []addressClaim
			for _, key := range keys {
				rivals = append(rivals, byAddress.InAnyNamespace(key, service.Environment).First(podsPerSearch)...)
				byAddress.Add(key, claim)
			}
			for _, rival := range rivals {
				if c.checkSharing(claim, rival, allocatorsOf(service, rival.Node, pools)) {
					break
				}
			}
		}
	}
}

// allocatorsOf returns the allocators that the annotations of two Services are for, or else those with a pool in view.
func allocatorsOf(a, b *graph.Node, pools graph.Index[*graph.Node]) (found []*allocator) {
	for _, x := range [...]*allocator{metalLB, cilium} {
		if keys := slices.Concat(x.addresses, x.sharingKey); annotationOf(a, keys).Key != "" || annotationOf(b, keys).Key != "" {
			found = append(found, x)
		}
	}
	if found != nil || a.Spec("loadBalancerClass").IsSet() {
		return found
	}
	return slices.DeleteFunc([]*allocator{metalLB, cilium}, func(x *allocator) bool { return !pools.InAnyNamespace(x.pool, a.Environment).Any() })
}

// checkSharing reports a claim that clashes with an earlier one in a port, or by the rules of each of the allocators.
func (c *checker) checkSharing(claim, earlier addressClaim, allocators []*allocator) (reported bool) {
	if mayBeSameObject(claim.Node, earlier.Node) || !claim.Spec("loadBalancerClass").Equal(earlier.Spec("loadBalancerClass")) {
		return false
	}
	var reason, help string
	for _, a := range allocators {
		if reason, help = a.refusal(claim.Node, earlier.Node); reason == "" {
			break
		}
	}
	if ours, theirs := c.portsOf(claim.Node), c.portsOf(earlier.Node); ours != nil && theirs != nil {
		if i := slices.IndexFunc(ours.list, func(port kube.Port) bool { return theirs.has[byNumber(port)] }); i >= 0 {
			clash := fmt.Sprintf("both use port %d/%s", ours.list[i].Number, ours.list[i].Protocol)
			if reason != "" {
				clash += ", and " + reason
			}
			reason, help = clash, "give the two different ports"+strings.TrimSuffix(" and "+help, " and ")
		}
	}
	if reason == "" {
		return false
	}
	finding := rules.Finding(balancerIPRule,
		fmt.Sprintf("%s also asks for the address %s, and the two cannot share it: %s", earlier.Ref(), claim.address, reason), "choose another address, or "+help)
	if len(allocators) == 0 {
		finding.Severity = models.Warning
	}
	finding.Related = describe.Related(earlier.Node, earlier.path, "%s claims it here", earlier.Ref())
	c.report(finding, claim.Node, claim.path)
	return true
}

// refusal says why the allocator lets two Services not share an address, their ports apart, and what would help.
func (a *allocator) refusal(x, y *graph.Node) (reason, help string) {
	keyX, keyY := annotationOf(x, a.sharingKey).Value, annotationOf(y, a.sharingKey).Value
	policyX, policyY := x.Spec("externalTrafficPolicy"), y.Spec("externalTrafficPolicy")
	if slices.ContainsFunc([]*models.Value{keyX, keyY, policyX, policyY}, func(v *models.Value) bool {
		return kube.IsUnreadable(v, models.KindString) || text.HasPlaceholder(v.Str())
	}) {
		return "", ""
	}
	// backends is what must agree. MetalLB tells no difference between Cluster, and Local with no selector.
	backends := func(service *graph.Node, policy *models.Value) string {
		if policy.Str() != "Local" || a == metalLB && !hasSelector(service) {
			return ""
		}
		return graph.ReadLabels(service.Spec("selector")).String()
	}
	switch {
	case keyX.Str() == "" || keyX.Str() != keyY.Str():
		return fmt.Sprintf("%s needs one sharing key on both", a.name), fmt.Sprintf("give both the same %s", a.sharingKey[0])
	case a == cilium && x.Namespace != y.Namespace && (!a.sharesWith(x, y.Namespace) || !a.sharesWith(y, x.Namespace)) && x.Namespace != "" && y.Namespace != "":
		return "Cilium shares across namespaces only if each Service names the other's", fmt.Sprintf("set %s on both", a.sharedNamespaces[0])
	case backends(x, policyX) != backends(y, policyY) && !hasUnknown(x.Spec("selector")) && !hasUnknown(y.Spec("selector")),
		a == cilium && backends(x, policyX) == "{}":
		return fmt.Sprintf("%s needs externalTrafficPolicy Cluster on both, or Local with one selector", a.name), "set externalTrafficPolicy to Cluster on both"
	}
	return "", ""
}

// sharesWith reports whether a Service may let those of another namespace share its address.
func (a *allocator) sharesWith(service *graph.Node, namespace string) bool {
	listed := cmp.Or(annotationOf(service, a.sharedNamespaces).Value, models.String(""))
	names := strings.Split(listed.Text, ",")
	return !listed.Is(models.KindString) || text.HasPlaceholder(listed.Text+namespace) || slices.Contains(names, "*") || slices.Contains(names, namespace)
}

// hasUnknown reports whether a map, or one of its values, is unknown.
func hasUnknown(v *models.Value) bool {
	return v.Is(models.KindUnknown) || slices.ContainsFunc(v.Entries(), func(field models.Field) bool { return field.Value.Is(models.KindUnknown) })
}
