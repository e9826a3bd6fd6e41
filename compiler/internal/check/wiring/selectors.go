package wiring

import (
	"fmt"
	"slices"
	"strings"

	"github.com/svcc-dev/svcc/models"
	"github.com/svcc-dev/svcc/models/text"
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
		selector := slices.DeleteFunc(readLabels(written), func(l label) bool { return w.openKeys[l.key] || isAddedLabel(l.key) })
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
		case exists(w.unlabelled.within("", service.namespace, service.place)) && len(selected.pods) == 0:
		case len(selected.pods) == 0:
			c.reportUnmatched(w, service, selector, whole)
		case whole || !exists(w.operators.within("", service.namespace, service.place)):
			c.checkTargetPorts(service, selected, whole)
		}
	}
}

// reportUnmatched reports a selector that takes in no pod, unless there are
// signs that its pods are made out of view. whole is false if labels that
// controllers add were left out of it.
func (c *cluster) reportUnmatched(w *workloads, service *member, selector labelSet, whole bool) {
	if service.isControlled() {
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

// miss is how a pod falls short of a selector.
type miss struct {
	pod *pod
	// unmet holds the selector's labels that the pod lacks; absent counts those whose very key it lacks.
	unmet  labelSet
	absent int
	// resemblance counts the signs that this pod was meant: the Service's name, and misspellings.
	resemblance int
}

// nearestMiss weighs a bounded number of pods, the likeliest first: the
// Service's namesakes, those that lack one label, those that have one, and any.
func (w *workloads) nearestMiss(service *member, selector labelSet) *miss {
	candidates := take(w.byName.within(service.name, service.namespace, service.place), maxCandidates)
	for i := range min(len(selector), maxCandidates) {
		candidates = append(candidates, take(w.matching(service, slices.Delete(slices.Clone(selector), i, i+1)), maxCandidates)...)
	}
	for i := 0; len(candidates) == 0 && i < min(len(selector), maxCandidates); i++ {
		candidates = take(w.matching(service, selector[i:i+1]), maxCandidates)
	}
	if len(candidates) == 0 {
		candidates = take(w.matching(service, nil), maxCandidates)
	}
	var nearest *miss
	for _, p := range candidates {
		if m := compare(service, selector, p); nearest == nil || m.distance() < nearest.distance() {
			nearest = &m
		}
	}
	return nearest
}

func compare(service *member, selector labelSet, p *pod) miss {
	m := miss{pod: p}
	if p.name == service.name {
		m.resemblance += 2
	}
	for _, wanted := range selector {
		value, found := p.labels.get(wanted.key)
		if found && value == wanted.value {
			continue
		}
		m.unmet = append(m.unmet, wanted)
		if !found {
			m.absent++
		}
		if found && text.Nearest(wanted.value, []string{value}) != "" || !found && p.misspelt(wanted) != "" {
			m.resemblance++
		}
	}
	return m
}

// misspelt returns the key under which the pod has the label's value, if there is one.
func (p *pod) misspelt(wanted label) string {
	for _, l := range p.labels {
		if l.value == wanted.value && text.Nearest(wanted.key, []string{l.key}) != "" {
			return l.key
		}
	}
	return ""
}

func (m *miss) distance() int { return 4*len(m.unmet) + m.absent - 2*m.resemblance }

// isElection reports whether all that the pod lacks is a role that it may take on while it runs.
func (m *miss) isElection() bool {
	return m.pod.Kind() == "StatefulSet" && len(m.unmet) == 1 && m.absent == 1 && isElectedRole(m.unmet[0])
}

func (m *miss) describe() string {
	var parts []string
	for _, wanted := range m.unmet {
		if value, found := m.pod.labels.get(wanted.key); found {
			parts = append(parts, fmt.Sprintf("`%s: %s`", wanted.key, value))
		} else if key := m.pod.misspelt(wanted); key != "" {
			parts = append(parts, fmt.Sprintf("`%s: %s`", key, wanted.value))
		} else {
			parts = append(parts, fmt.Sprintf("no label `%s`", wanted.key))
		}
	}
	return strings.Join(parts, " and ")
}
