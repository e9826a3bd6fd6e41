package wiring

import (
	"fmt"
	"slices"
	"strings"

	"github.com/svcc-dev/svcc/compiler/internal/check/wiring/describe"
	"github.com/svcc-dev/svcc/compiler/internal/graph"
	"github.com/svcc-dev/svcc/models"
	"github.com/svcc-dev/svcc/models/rules"
)

// checkSelectors compares each Service's selector and target ports with the
// cluster's pods. With no pods in the input there is nothing to compare.
func (c *checker) checkSelectors() {
	workloads := c.graph.Workloads()
	if workloads.IsEmpty() {
		return
	}
	type query struct {
		selector, namespace string
		graph.Environment
	}
	selections := map[query]*selection{}
	for _, service := range c.graph.Services {
		selector, complete := workloads.SelectorOf(service)
		if len(selector) == 0 || c.unreadPods[service.Unit] {
			continue
		}
		key := query{selector.String(), service.Namespace, service.Environment}
		selected := selections[key]
		if selected == nil {
			selected = newSelection(workloads.Matching(service, selector))
			selections[key] = selected
		}
		inOtherUnit := func(pod *graph.Pod) bool { return pod.Unit != service.Unit }
		switch {
		case len(selected.pods) == 0:
			c.checkUnmatchedSelector(service, selector, complete)
		case slices.ContainsFunc(selected.pods[:min(len(selected.pods), maxItems)], inOtherUnit) && workloads.AnyUnreadMayMatch(service, selector):
			// The pods that are meant may be the ones whose labels and ports are not known.
		case c.graph.AreStrangers(service, selected.pods[0]):
		case complete || !workloads.AnyOperator(service):
			c.checkTargetPorts(service, selected, complete)
		}
	}
}

// checkCopiedSelector reports a Service that has the name of one workload and the selector of another's Service.
// The first must declare its targets and have no Service at all, which a proxy in front of it would need.
func (c *checker) checkCopiedSelector(service *graph.Node, ports []portItem, pods []*graph.Pod) {
	namesakes, selected := c.graph.Workloads().Named(service, service.Name).First(2), pods[0]
	if len(namesakes) != 1 || len(pods) != 1 || len(ports) == 0 || selected.Name == service.Name || selected.Unit != service.Unit {
		return
	}
	meant := namesakes[0]
	if meant.Unit != service.Unit || runsToCompletion(meant) || meant.Program == selected.Program && isVariantName(meant.Name, selected.Name) ||
		len(c.servicesSelecting(meant.Node)) > 0 || !c.isWhollyInView(service) ||
		slices.ContainsFunc(ports, func(port portItem) bool { return !meant.Declares(port.target) }) ||
		!slices.ContainsFunc(c.servicesSelecting(selected.Node), func(other *graph.Node) bool { return bareName(other.Name) == selected.Name }) {
		return
	}
	finding := rules.Finding("wiring/selector-wrong-workload",
		fmt.Sprintf("the selector takes %s, which has a Service of its own, and no Service selects %s", selected.Ref(), meant.Ref()),
		fmt.Sprintf("select the pods of %s, which have %s", meant.Ref(), meant.Labels))
	finding.Related = describe.Related(meant.Node, meant.Path.Key("metadata", "labels"), "the pod labels of %s", meant.Ref())
	c.report(finding, service, models.PathOf("spec", "selector"))
}

// isVariantName reports whether a name is another with a word added, as that of a canary or of the green one of a pair is.
func isVariantName(name, variant string) bool { return strings.HasPrefix(variant, name+"-") }
