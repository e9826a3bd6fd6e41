package wiring

import (
	"cmp"
	"slices"
	"strings"

	"github.com/svcc-dev/svcc/models"
)

type label struct{ key, value string }

// labelSet is a selector or a pod's labels, sorted by key.
type labelSet []label

func readLabels(v *models.Value) labelSet {
	labels := make(labelSet, 0, len(v.Entries()))
	for _, field := range v.Entries() {
		value := field.Value.Text
		if !field.Value.IsSet() {
			value = ""
		}
		labels = append(labels, label{field.Key, value})
	}
	slices.SortStableFunc(labels, func(a, b label) int { return cmp.Compare(a.key, b.key) })
	return labels
}

func (s labelSet) get(key string) (string, bool) {
	i, found := slices.BinarySearchFunc(s, key, func(l label, key string) int { return cmp.Compare(l.key, key) })
	if !found {
		return "", false
	}
	return s[i].value, true
}

func (s labelSet) keys() []string {
	keys := make([]string, len(s))
	for i, l := range s {
		keys[i] = l.key
	}
	return keys
}

// valuesFor joins the values of the selector's keys, or returns false if one is missing.
func (s labelSet) valuesFor(selector labelSet) (string, bool) {
	var joined strings.Builder
	for _, wanted := range selector {
		value, found := s.get(wanted.key)
		if !found {
			return "", false
		}
		joined.WriteString(value)
		joined.WriteByte(0)
	}
	return joined.String(), true
}

// String gives the form "{app: web, tier: front}".
func (s labelSet) String() string {
	words := make([]string, len(s))
	for i, l := range s {
		words[i] = l.key + ": " + cmp.Or(l.value, `""`)
	}
	return "{" + strings.Join(words, ", ") + "}"
}

// inDomain reports whether a name is one of the DNS domains or below one.
func inDomain(name string, domains ...string) bool {
	return slices.ContainsFunc(domains, func(domain string) bool {
		rest, found := strings.CutSuffix(name, domain)
		return found && (rest == "" || strings.HasSuffix(rest, "."))
	})
}
