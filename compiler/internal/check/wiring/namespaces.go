package wiring

import (
	"fmt"
	"slices"

	"github.com/svcc-dev/svcc/compiler/internal/check/wiring/describe"
	"github.com/svcc-dev/svcc/compiler/internal/graph"
	"github.com/svcc-dev/svcc/compiler/internal/source"
	"github.com/svcc-dev/svcc/models"
	"github.com/svcc-dev/svcc/models/rules"
)

// checkUnsetNamespace reports a Service or its workload that alone lacks the other's namespace.
func (c *checker) checkUnsetNamespace(service *graph.Node, pods []*graph.Pod) {
	const effect = "the Service selects no pod"
	if service.Namespace == "" {
		c.checkLoneUnsetNamespace(service, pods[0].Node, effect)
	} else if len(pods) == 1 {
		c.checkLoneUnsetNamespace(pods[0].Node, service, effect)
	}
}

// checkReferrerNamespace reports a route that alone lacks its Service's namespace.
func (c *checker) checkReferrerNamespace(from *graph.Node, reference graph.Reference) {
	if reference.Role != graph.RoleRoute || reference.Namespace != "" {
		return
	}
	if service, candidates := c.graph.ResolveReference(from, reference); service != nil && len(candidates) == 1 {
		c.checkLoneUnsetNamespace(from, service, "it reaches no Service")
	}
}

// checkLoneUnsetNamespace reports an object with no namespace if the one that it must meet states
// one, as do all the Services and workloads beside them. Nothing else would then put it there.
func (c *checker) checkLoneUnsetNamespace(lacking, stating *graph.Node, effect string) {
	if lacking.Namespace != "" || stating.NamespaceOrDefault() == "default" || lacking.HasUnreadableNamespace() || lacking.Unit != stating.Unit ||
		lacking.IsRendered() || lacking.Partial || c.graph.MayBeMoved(lacking) || isOfHelm(lacking) {
		return
	}
	neighbours := c.graph.ServicesDeployedWith(lacking, "").First(maxItems)
	for _, pod := range c.graph.Workloads().InUnitOf(lacking).First(maxItems) {
		neighbours = append(neighbours, pod.Node)
	}
	neighbours = slices.DeleteFunc(neighbours, func(node *graph.Node) bool { return node == lacking || node == stating })
	if len(neighbours) == 0 || slices.ContainsFunc(neighbours, func(node *graph.Node) bool { return node.Namespace != stating.Namespace }) ||
		!c.isFirstReport(lacking, "namespace") {
		return
	}
	finding := rules.Finding("wiring/namespace-unset",
		fmt.Sprintf("%s has no namespace, while %s and the Services and workloads beside it are in %s; applied to any other namespace, %s",
			lacking.Ref(), stating.Ref(), stating.Namespace, effect),
		"set namespace to "+stating.Namespace)
	finding.Related = describe.Related(stating, models.PathOf("metadata", "namespace"), "%s is in this namespace", stating.Ref())
	c.report(finding, lacking, models.PathOf("metadata", "namespace"))
}

// isOfHelm reports whether an object comes from a chart, even if that was rendered before svcc read it.
func isOfHelm(node *graph.Node) bool {
	return node.IsOfLoneChart() || slices.ContainsFunc([]string{"app.kubernetes.io/managed-by", "heritage"}, func(key string) bool {
		return node.Label(key) == "Helm" || node.Label(key) == "Tiller"
	})
}

// areUnrelated reports whether two objects are of different units in no declared cluster, and one has only
// a stand-in for its namespace, as a chart has that is rendered by itself. Nothing then says whether they will meet.
func areUnrelated(a, b *graph.Node) bool {
	return a.Unit != b.Unit &&
		(a.IsInRelease() || b.IsInRelease() || a.Source.Cluster == "" && (a.Namespace == source.ScaffoldNamespace) != (b.Namespace == source.ScaffoldNamespace))
}
