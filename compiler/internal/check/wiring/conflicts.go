package wiring

import (
	"fmt"
	"net/netip"
	"slices"

	"github.com/svcc-dev/svcc/compiler/internal/check/wiring/describe"
	"github.com/svcc-dev/svcc/compiler/internal/graph"
	"github.com/svcc-dev/svcc/models"
	"github.com/svcc-dev/svcc/models/rules"
)

const (
	nodePortRule   = "wiring/node-port-conflict"
	clusterIPRule  = "wiring/cluster-ip-conflict"
	balancerIPRule = "wiring/load-balancer-ip-conflict"
)

// reservation is a node port or cluster IP that a Service asks for. No other Service of the cluster can have it.
type reservation struct {
	*graph.Node
	// value is the port or the address, in canonical form.
	value string
	// use is what the Service wants it as, such as "node port".
	use  string
	rule string
	path models.Path
}

// checkConflicts reports a node port or cluster IP that two Services ask for.
// Conflicts within one Service are left to the api rules.
func (c *checker) checkConflicts() {
	type request struct {
		value, namespace, name string
		graph.Environment
	}
	// Further definitions of one Service are skipped, which keeps the search below short.
	seen := map[request]bool{}
	byValue := graph.Index[reservation]{}
	for _, service := range c.graph.Services {
		if c.graph.IsPatched(service) || service.MayNotExist() {
			continue
		}
		for _, wanted := range reservationsOf(service) {
			if key := (request{wanted.value, service.Namespace, service.Name, service.Environment}); service.Name != "" {
				if seen[key] {
					continue
				}
				seen[key] = true
			}
			for earlier := range byValue.InAnyNamespace(wanted.value, service.Environment) {
				if !mayBeSameObject(earlier.Node, service) {
					c.reportConflict(wanted, earlier)
					break
				}
			}
			byValue.Add(wanted.value, wanted)
		}
	}
}

func mayBeSameObject(a, b *graph.Node) bool {
	return a == b || a.Name != "" && a.Name == b.Name && (a.Namespace == b.Namespace || a.Namespace == "" || b.Namespace == "")
}

func (c *checker) reportConflict(wanted, earlier reservation) {
	help := "choose another address, or leave it unset for the cluster to pick one"
	if wanted.rule == nodePortRule {
		help = "choose another port, or leave it unset for the cluster to pick one; node ports are shared by all namespaces and protocols"
	}
	finding := rules.Finding(wanted.rule, fmt.Sprintf("%s %s is already the %s of %s", wanted.use, wanted.value, earlier.use, earlier.Ref()), help)
	finding.Related = describe.Related(earlier.Node, earlier.path, "%s claims it here", earlier.Ref())
	c.report(finding, wanted.Node, wanted.path)
}

// reservationsOf returns the cluster IPs and node ports that a Service states and that its type makes use of.
func reservationsOf(service *graph.Node) []reservation {
	view := service.AsService()
	if view.Type() == "ExternalName" {
		return nil
	}
	var all []reservation
	addPort := func(port *models.Value, use string, path models.Path) {
		if number, _ := port.Int64(); number > 0 {
			all = append(all, reservation{service, port.Text, use, nodePortRule, path})
		}
	}
	addAddress := func(address *models.Value, path models.Path) {
		ip, err := netip.ParseAddr(address.Str())
		if err == nil && !slices.ContainsFunc(all, func(earlier reservation) bool { return earlier.value == ip.String() }) {
			all = append(all, reservation{service, ip.String(), "cluster IP", clusterIPRule, path})
		}
	}
	if address := service.Spec("clusterIP"); address != nil {
		addAddress(address, models.PathOf("spec", "clusterIP"))
	}
	addresses := service.Spec("clusterIPs").Elements()
	for i, address := range addresses[:min(len(addresses), 2)] {
		addAddress(address, models.PathOf("spec", "clusterIPs").Index(i))
	}
	if view.HasNodePorts() {
		for i, port := range service.Spec("ports").Elements() {
			addPort(port.Get("nodePort"), "node port", models.PathOf("spec", "ports").Index(i).Key("nodePort"))
		}
	}
	if view.HasHealthCheckNodePort() {
		addPort(service.Spec("healthCheckNodePort"), "health-check node port", models.PathOf("spec", "healthCheckNodePort"))
	}
	return all
}
