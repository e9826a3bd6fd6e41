package wiring

import (
	"fmt"
	"slices"

	"github.com/svcc-dev/svcc/models"
)

func (c *cluster) checkSelectors(services, members []*member) {
	w := c.indexWorkloads(members)
	if len(w.all) == 0 {
		return
	}
	type query struct {
		selector, namespace string
		place
	}
	selections := map[query]*selection{}
	for _, service := range services {
		written := service.spec("selector")
		if service.isExternalName() || c.isPatched(service) || slices.ContainsFunc(written.Entries(),
			func(field models.Field) bool { return !field.Value.Is(models.KindString) }) {
			continue
		}
		selector := slices.DeleteFunc(readLabels(written), func(l label) bool { return w.openKeys[l.key] || c.addedLabels[l] || isAddedLabel(l.key) })
		whole := len(selector) == len(written.Entries())
		if len(selector) == 0 {
			continue
		}
		key := query{selector.String(), service.namespace, service.place}
		selected := selections[key]
		if selected == nil {
			selected = newSelection(slices.Collect(w.matching(service, selector)))
			selections[key] = selected
		}
		switch {
		case c.UnreadPods[service.unit]:
		case len(selected.pods) == 0:
			c.reportUnmatched(w, service, selector, whole)
		case slices.ContainsFunc(selected.pods[:min(len(selected.pods), maxCandidates)], func(p *pod) bool { return p.unit != service.unit }) &&
			exists(w.unlabelled.within("", service.namespace, service.place)):
			// The pods that are meant may be the ones whose labels and ports are not known.
		case whole || !exists(w.operators.within("", service.namespace, service.place)):
			c.checkTargetPorts(service, selected, whole)
		}
	}
}

// reportUnmatched reports a selector that takes in no pod, unless there are
// signs that its pods are made out of view. whole is false if labels that
// controllers add were left out of it.
func (c *cluster) reportUnmatched(w *workloads, service *member, selector labelSet, whole bool) {
	if service.isControlled() || exists(w.unlabelled.within("", service.namespace, service.place)) {
		return
	}
	finding := models.Finding{
		Rule: "wiring/selector-unmatched", Severity: models.Warning,
		Message: fmt.Sprintf("selector %s matches no workload", readLabels(service.spec("selector"))),
		Help:    "make the selector agree with the labels of the pod template, or check the workload's file along with this one",
	}
	path := models.PathOf("spec", "selector")
	operated := w.mayBeOperated(service, selector)
	pods, key := w.lookup(selector)
	if elsewhere := take(pods.anywhere(key, service.place), 1); len(elsewhere) > 0 && !operated {
		p := elsewhere[0]
		finding.Message += fmt.Sprintf(" in namespace %s; %s has these labels, but in namespace %s", service.namespace, p.Ref(), p.namespace)
		finding.Help = "put the Service and the workload in one namespace; a selector does not reach into others"
		finding.Related = related(p.member, models.PathOf("metadata", "namespace"), "%s is in this namespace", p.Ref())
		c.report(finding, service, path)
		return
	}
	nearest := w.nearestMiss(service, selector)
	if nearest == nil || nearest.isElection() {
		return
	}
	// Only the Service's namesake, with another value for a label, outweighs a hint at an operator.
	if operated && (nearest.pod.name != service.name || nearest.absent > 0) {
		return
	}
	// kube-system holds the pods that a cluster comes with.
	doubtful := !whole || service.namespace == "kube-system" || exists(w.operators.within("", service.namespace, service.place))
	// A Service in a namespace of its own, where no workload is known to go, may front an add-on.
	doubtful = doubtful || orDefault(service.namespace) != "default" && !exists(visible(w.all[indexKey{namespace: service.namespace}], service.place))
	if doubtful && nearest.resemblance == 0 {
		return
	}
	if nearest.resemblance > 0 || nearest.absent < len(selector) {
		p, first := nearest.pod, nearest.unmet[0].key
		finding.Message += fmt.Sprintf("; the nearest is %s, whose pods have %s", p.Ref(), nearest.describe())
		finding.Related = related(p.member, p.path.Key("metadata", "labels", first), "the pod labels of %s", p.Ref())
		path = path.Key(first)
	}
	c.report(finding, service, path)
}
