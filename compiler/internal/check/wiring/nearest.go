package wiring

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/xrash/smetrics"

	"github.com/svcc-dev/svcc/models/text"
)

const podsPerSource = 4

// miss is how a pod falls short of a selector.
type miss struct {
	pod *pod
	// unmet holds the selector's labels that the pod lacks; absent counts those whose very key it lacks.
	unmet  labelSet
	absent int
	// resemblance counts the signs that this pod was meant: its name, and misspellings.
	resemblance int
	// edits is how far the misspelt values are from the pod's.
	edits int
}

// nearestMiss weighs a few pods from each likely source, so that its cost does
// not grow with the number of workloads.
func (w *workloads) nearestMiss(service *member, selector labelSet) *miss {
	var candidates []*pod
	consider := func(pods iter.Seq[*pod]) { candidates = append(candidates, take(pods, podsPerSource)...) }
	consider(w.byName.within(service.name, service.namespace, service.place))
	consider(w.byUnit.within(service.unit, service.namespace, service.place))
	for i, wanted := range selector[:min(len(selector), maxCandidates)] {
		consider(w.byName.within(wanted.value, service.namespace, service.place))
		if len(selector) > 1 {
			consider(w.matching(service, slices.Delete(slices.Clone(selector), i, i+1)))
			consider(w.matching(service, selector[i:i+1]))
		}
		if value, found := w.spellingsOf(wanted.key).around(wanted.value); found {
			respelt := slices.Clone(selector)
			respelt[i].value = value
			consider(w.matching(service, respelt))
		}
	}
	consider(w.matching(service, nil))
	var nearest *miss
	for i, p := range candidates {
		if slices.Contains(candidates[:i], p) {
			continue
		}
		if m := compare(service, selector, p); nearest == nil || cmp.Or(m.distance()-nearest.distance(), m.edits-nearest.edits) < 0 {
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
		if p.name == wanted.value {
			m.resemblance++
		}
		if found && text.Nearest(wanted.value, []string{value}) != "" || !found && p.misspelt(wanted) != "" {
			m.resemblance++
			m.edits += smetrics.WagnerFischer(wanted.value, cmp.Or(value, wanted.value), 1, 1, 1)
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

// spellings is the values of one label key, sorted from the front and from the
// back. A slip leaves one end of a word intact, so what was meant sorts nearby.
type spellings struct{ forward, backward []string }

func (w *workloads) spellingsOf(key string) *spellings {
	s := w.spellings[key]
	if s == nil {
		s = &spellings{}
		for _, p := range w.byKey[key] {
			value, _ := p.labels.get(key)
			s.forward, s.backward = append(s.forward, value), append(s.backward, reversed(value))
		}
		slices.Sort(s.forward)
		slices.Sort(s.backward)
		s.forward, s.backward, w.spellings[key] = slices.Compact(s.forward), slices.Compact(s.backward), s
	}
	return s
}

// around returns the nearby value that the word is most likely a slip for, if there is one.
func (s *spellings) around(word string) (string, bool) {
	const reach = 3
	neighbours := func(sorted []string, word string) []string {
		i, _ := slices.BinarySearch(sorted, word)
		return slices.Clone(sorted[max(0, i-reach):min(len(sorted), i+reach)])
	}
	words := neighbours(s.forward, word)
	for _, neighbour := range neighbours(s.backward, reversed(word)) {
		words = append(words, reversed(neighbour))
	}
	nearest := text.Nearest(word, slices.DeleteFunc(words, func(other string) bool { return other == word }))
	return nearest, nearest != ""
}

func reversed(s string) string {
	bytes := []byte(s)
	slices.Reverse(bytes)
	return string(bytes)
}
