package wiring

import (
	"fmt"
	"slices"

	"github.com/svcc-dev/svcc/compiler/internal/graph"
	"github.com/svcc-dev/svcc/models/kube"
	"github.com/svcc-dev/svcc/models/rules"
)

// checkHeadlessPorts reports a port of a headless Service that differs from its target,
// unless the Service also lists the target as a port, or the input shows that nothing dials it.
func (c *checker) checkHeadlessPorts(service *graph.Node, ports []portItem, pods []*graph.Pod) {
	if !service.AsService().IsHeadless() {
		return
	}
	for _, port := range ports {
		target := port.targetNumber(pods)
		if _, pod := declaredPort(pods, byNumber(port.Port)); target == 0 || pod != nil || c.portsOf(service).has[kube.Port{Number: target, Protocol: port.Protocol}] ||
			!c.mayBeDialled(service, port, pods) {
			continue
		}
		finding := rules.Finding("wiring/headless-port-remap",
			fmt.Sprintf("the Service is headless, so nothing maps port %d to %d, and a client that dials %s:%d is refused", port.Number, target, service.Name, port.Number),
			fmt.Sprintf("set port to %d, which clients must dial, or give the Service a cluster IP", target))
		c.report(finding, service, port.path)
	}
}

// mayBeDialled reports whether clients are likely to take a headless Service's port at its word. Ingress
// controllers and Prometheus go by the endpoints, and a port that a Service with a cluster IP has too is a copy.
func (c *checker) mayBeDialled(service *graph.Node, port portItem, pods []*graph.Pod) bool {
	if c.isReached(reach{service, graph.RoleClient, port.Number}) {
		return true
	}
	if c.isReached(reach{service, graph.RoleRoute, port.Number}) || c.isReached(reach{service, graph.RoleMonitor, port.Number}) ||
		hasWord(port.Name+"-"+service.Name, "metrics", "dummy", "placeholder") || isScraped(service) {
		return false
	}
	return !slices.ContainsFunc(pods, func(pod *graph.Pod) bool {
		return slices.ContainsFunc(c.servicesSelecting(pod.Node), func(other *graph.Node) bool {
			return c.isProxied(other) && c.portsOf(other) != nil && c.portsOf(other).has[byNumber(port.Port)]
		})
	})
}
