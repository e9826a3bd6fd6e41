package wiring

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/xrash/smetrics"

	"github.com/svcc-dev/svcc/compiler/internal/graph"
	"github.com/svcc-dev/svcc/models"
	"github.com/svcc-dev/svcc/models/text"
)

// podsPerSearch is how many pods [checker.nearestPod] takes from each of its searches.
const podsPerSearch = 4

// mismatch is how a pod falls short of a selector.
type mismatch struct {
	pod *graph.Pod
	// unmatched holds the selector's labels that the pod lacks.
	unmatched graph.Labels
	// missingKeys counts those of them whose key the pod lacks too.
	missingKeys int
	// resemblance counts the signs that this pod was meant: its name, and misspellings.
	resemblance int
	// edits is the edit distance between the misspelt values and the pod's.
	edits int
}

// nearestPod returns the pod that a selector which matches none was most likely
// meant for, or nil if the Service's namespace has no pods. It compares only a few
// pods from each of several searches, so its cost does not grow with the number of workloads.
func (c *checker) nearestPod(service *graph.Node, selector graph.Labels) *mismatch {
	workloads := c.graph.Workloads()
	var candidates []*graph.Pod
	consider := func(pods graph.Results[*graph.Pod]) { candidates = append(candidates, pods.First(podsPerSearch)...) }
	consider(workloads.Named(service, service.Name))
	consider(workloads.InUnitOf(service))
	for i, wanted := range selector[:min(len(selector), maxItems)] {
		consider(workloads.Named(service, wanted.Value))
		if len(selector) > 1 {
			consider(workloads.Matching(service, slices.Delete(slices.Clone(selector), i, i+1)))
			consider(workloads.Matching(service, selector[i:i+1]))
		}
		if value := c.valuesOf(wanted.Key).nearest(wanted.Value); value != "" {
			corrected := slices.Clone(selector)
			corrected[i].Value = value
			consider(workloads.Matching(service, corrected))
		}
	}
	consider(workloads.Matching(service, nil))
	var nearest *mismatch
	for i, pod := range candidates {
		if slices.Contains(candidates[:i], pod) {
			continue
		}
		if m := newMismatch(service, selector, pod); nearest == nil || cmp.Or(m.distance()-nearest.distance(), m.edits-nearest.edits) < 0 {
			nearest = &m
		}
	}
	return nearest
}

func newMismatch(service *graph.Node, selector graph.Labels, pod *graph.Pod) mismatch {
	m := mismatch{pod: pod}
	if pod.Name == service.Name {
		m.resemblance += 2
	}
	for _, wanted := range selector {
		value, found := pod.Labels.Get(wanted.Key)
		if found && value == wanted.Value {
			continue
		}
		m.unmatched = append(m.unmatched, wanted)
		if !found {
			m.missingKeys++
		}
		if pod.Name == wanted.Value {
			m.resemblance++
		}
		if found && text.Nearest(wanted.Value, []string{value}) != "" || !found && similarKey(pod.Labels, wanted) != "" {
			m.resemblance++
			m.edits += smetrics.WagnerFischer(wanted.Value, cmp.Or(value, wanted.Value), 1, 1, 1)
		}
	}
	return m
}

// similarKey returns a key that is spelt nearly as the label's, and under which the labels have the label's value, or "".
func similarKey(labels graph.Labels, wanted graph.Label) string {
	for _, label := range labels {
		if label.Value == wanted.Value && text.Nearest(wanted.Key, []string{label.Key}) != "" {
			return label.Key
		}
	}
	return ""
}

// distance ranks mismatches: the lower it is, the likelier that the pod was meant.
func (m *mismatch) distance() int { return 4*len(m.unmatched) + m.missingKeys - 2*m.resemblance }

// lacksOnlyElectedRole reports whether all that the pod lacks is a label that the
// members of a replicated store give themselves after an election, such as role: primary.
func (m *mismatch) lacksOnlyElectedRole() bool {
	if m.pod.Kind() != "StatefulSet" || len(m.unmatched) != 1 || m.missingKeys != 1 {
		return false
	}
	label := m.unmatched[0]
	return strings.HasSuffix(strings.ToLower(label.Key), "role") &&
		slices.Contains([]string{"master", "primary", "leader", "active", "replica", "slave", "secondary", "standby", "follower"}, label.Value) ||
		label.Value == "true" && slices.ContainsFunc([]string{"master", "Master", "primary", "leader", "active"},
			func(word string) bool { return strings.HasSuffix(label.Key, word) })
}

// lacksOnlyExperimentLabels reports whether the pod is an Argo Rollout's, and a step of that runs an experiment with the labels that it lacks.
func (m *mismatch) lacksOnlyExperimentLabels() bool {
	return slices.ContainsFunc(m.pod.Spec("strategy", "canary", "steps").Elements(), func(step *models.Value) bool {
		return slices.ContainsFunc(step.Get("experiment", "templates").Elements(), func(template *models.Value) bool {
			return graph.ReadLabels(template.Get("metadata", "labels")).HasAll(m.unmatched)
		})
	})
}

// describeUnmatched says what the labels have in place of each one that they lack.
func describeUnmatched(labels, unmatched graph.Labels) string {
	var parts []string
	for _, wanted := range unmatched {
		if value, found := labels.Get(wanted.Key); found {
			parts = append(parts, fmt.Sprintf("`%s: %s`", wanted.Key, value))
		} else if key := similarKey(labels, wanted); key != "" {
			parts = append(parts, fmt.Sprintf("`%s: %s`", key, wanted.Value))
		} else {
			parts = append(parts, fmt.Sprintf("no label `%s`", wanted.Key))
		}
	}
	return strings.Join(parts, " and ")
}

// valuesOf returns the values that pods have for a label key.
func (c *checker) valuesOf(key string) *spellings {
	values := c.labelValues[key]
	if values == nil {
		var all []string
		for _, pod := range c.graph.Workloads().WithLabelKey(key) {
			value, _ := pod.Labels.Get(key)
			all = append(all, value)
		}
		values = newSpellings(all)
		c.labelValues[key] = values
	}
	return values
}
