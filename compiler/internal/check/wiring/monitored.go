package wiring

import (
	"slices"
	"strings"

	"github.com/svcc-dev/svcc/compiler/internal/graph"
)

// monitorMismatch is how a Service falls short of a monitor's selector.
type monitorMismatch struct {
	service           *graph.Node
	labels, unmatched graph.Labels
	// hasPodLabels says that the Service's pods have all the labels that the monitor asks for.
	hasPodLabels bool
	// score is 0 unless the Service is evidently the one meant, and is highest for the likeliest.
	score int
}

// meantByMonitor returns the Service that a monitor which selects none was meant for, or the
// zero value. Like [checker.nearestPod], it takes only a few from each of several searches.
func (c *checker) meantByMonitor(m *graph.Monitor) (meant monitorMismatch) {
	if !c.isWhollyInView(m.Node) || selectsBuiltInService(m) {
		return meant
	}
	candidates := c.graph.ServicesDeployedWith(m.Node, "").First(2 * maxItems)
	for _, name := range [...]string{m.Name, monitoredName(m.Name)} {
		candidates = append(candidates, c.graph.ServicesNamed(m.Node, name).First(podsPerSearch)...)
	}
	for _, label := range m.Labels[:min(len(m.Labels), maxItems)] {
		candidates = append(candidates, c.graph.ServicesNamed(m.Node, label.Value).First(podsPerSearch)...)
		for _, service := range c.graph.ServicesWithLabels(m.Node, graph.Labels{label}).First(podsPerSearch) {
			candidates = append(candidates, service.Node)
		}
	}
	for _, service := range candidates {
		isSeen := m.AllNamespaces || slices.Contains(m.Namespaces, service.Namespace)
		// A namespace that is asked for by name may hold Services that are not in view.
		isBeside := service.Unit == m.Unit && (isSeen || service.Namespace == "" || !m.Spec("namespaceSelector").IsSet())
		if isBeside || isSeen && c.areDeployedTogether(m.Node, service) {
			if mismatch := c.newMonitorMismatch(m, service); mismatch.score > meant.score {
				meant = mismatch
			}
		}
	}
	return meant
}

func (c *checker) newMonitorMismatch(m *graph.Monitor, service *graph.Node) monitorMismatch {
	x := monitorMismatch{service: service, labels: graph.ReadLabels(service.Root.Get("metadata", "labels"))}
	x.unmatched = slices.DeleteFunc(slices.Clone(m.Labels), func(label graph.Label) bool { return slices.Contains(x.labels, label) })
	if len(x.unmatched) == 0 {
		return x // An expression shuts it out, which is on purpose.
	}
	x.hasPodLabels = graph.ReadLabels(service.Spec("selector")).HasAll(m.Labels) ||
		slices.ContainsFunc(c.backendsOf(service), func(pod *graph.Pod) bool { return pod.Labels.HasAll(m.Labels) })
	hasPort := slices.ContainsFunc(m.Endpoints, func(endpoint graph.Reference) bool {
		_, match := c.graph.Scrape(service, endpoint)
		return match == graph.PortFound
	})
	value, _ := x.labels.Get(x.unmatched[0].Key)
	shared, isBeside := len(m.Labels)-len(x.unmatched), service.Unit == m.Unit
	isMisspelt := len(x.unmatched) == 1 && (isMisspelling(value, x.unmatched[0].Value) || similarKey(x.labels, x.unmatched[0]) != "")
	if !isMisspelt && !x.hasPodLabels && c.graph.IsInUnusedComponent(service) &&
		!slices.ContainsFunc(x.unmatched, func(label graph.Label) bool { _, has := x.labels.Get(label.Key); return has }) {
		return x
	}
	isNamesake := monitoredName(service.Name) == monitoredName(m.Name)
	// A chart's monitor is for the chart's Services, unless an operator makes more or it looks elsewhere.
	isOfChart := isBeside && m.IsOfLoneChart() && !c.graph.Workloads().AnyOperator(m.Node) &&
		(!m.Spec("namespaceSelector").IsSet() || slices.Contains(m.Namespaces, service.NamespaceOrDefault()))
	hasValues := !slices.ContainsFunc(x.unmatched, func(wanted graph.Label) bool {
		return wanted.Value != service.Name && !slices.ContainsFunc(x.labels, func(label graph.Label) bool { return label.Value == wanted.Value })
	})
	// A label such as release, by which Prometheus picks the monitor, often strays into its selector.
	_, hasKey := x.labels.Get(x.unmatched[0].Key)
	hasOneTooMany := len(x.unmatched) == 1 && !hasKey && slices.ContainsFunc(m.Labels, func(label graph.Label) bool {
		return label != x.unmatched[0] && service.Spec("selector", label.Key).Str() == label.Value
	})
	for _, sign := range [...]struct {
		holds  bool
		weight int
	}{
		{x.hasPodLabels && (isBeside || hasPort), 8},
		{isMisspelt && (isBeside || hasPort), 8},
		{isNamesake && (isBeside || hasPort), 8},
		{isBeside && m.IsRendered() && hasPort && shared > 0 && len(x.unmatched) == 1, 4},
		{isBeside && hasPort && (hasValues || hasOneTooMany), 4},
		{isOfChart && hasPort, 1},
	} {
		if sign.holds {
			x.score += sign.weight
		}
	}
	if x.score > 0 {
		if x.score += shared; hasPort {
			x.score += 8
		}
	}
	return x
}

// monitoredName returns the name of a monitor or a Service without the words that only say that it is for metrics.
func monitoredName(name string) string {
	return strings.Join(slices.DeleteFunc(wordsOf(name), func(word string) bool {
		return slices.Contains([]string{"servicemonitor", "monitor", "monitoring", "metrics", "sm", "service", "svc"}, word)
	}), "-")
}
