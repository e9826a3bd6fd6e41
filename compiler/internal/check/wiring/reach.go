package wiring

import (
	"slices"

	"github.com/svcc-dev/svcc/compiler/internal/graph"
)

// reach says that an object leads to a Service's port in a role, or with port 0 to the Service at all.
type reach struct {
	service *graph.Node
	role    graph.Role
	port    int64
}

func (c *checker) isReached(r reach) bool {
	if c.reached == nil {
		c.reached = map[reach]bool{}
		add := func(service *graph.Node, role graph.Role, port int64) {
			c.reached[reach{service, role, port}], c.reached[reach{service, role, 0}] = true, true
		}
		for _, from := range c.graph.Nodes {
			for _, reference := range slices.Concat(c.graph.ListedReferencesFrom(from), c.graph.MonitorReferencesFrom(from)) {
				if service := c.graph.ServiceOf(from, reference); service != nil {
					port, _ := c.graph.PortOf(service, reference)
					add(service, reference.Role, port.Number)
				}
			}
			// A client counts for the number that it dials, which for a headless Service may be the pods' own.
			for _, a := range c.graph.AddressesIn(from) {
				if a.Service != nil && !a.IsOnlyCompared() {
					add(a.Service, graph.RoleClient, max(a.Port, a.DefaultPort()))
				}
			}
		}
	}
	return c.reached[r]
}

// isUsed reports whether anything in view sends traffic to the port, or the Service offers it outside the cluster.
func (c *checker) isUsed(service *graph.Node, port portItem) bool {
	return service.AsService().Type() != "ClusterIP" || service.Spec("externalIPs").IsSet() || isScraped(service) && namesMetrics(port.Name) ||
		slices.ContainsFunc([]graph.Role{graph.RoleRoute, graph.RoleWebhook, graph.RoleMonitor, graph.RoleClient, graph.RoleCustom}, func(role graph.Role) bool {
			return c.isReached(reach{service, role, port.Number})
		})
}
