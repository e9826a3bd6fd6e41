package graph

import (
	"cmp"
	"slices"
	"strings"

	"github.com/svcc-dev/svcc/models"
)

// Label is one key and value of a selector or of a pod's labels.
type Label struct{ Key, Value string }

// Labels is a selector or a pod's labels, sorted by key.
type Labels []Label

// ReadLabels reads a map of labels. A null value is read as "", and any other scalar as its text.
func ReadLabels(v *models.Value) Labels {
	labels := make(Labels, 0, len(v.Entries()))
	for _, field := range v.Entries() {
		value := field.Value.Text
		if !field.Value.IsSet() {
			value = ""
		}
		labels = append(labels, Label{field.Key, value})
	}
	slices.SortStableFunc(labels, func(a, b Label) int { return cmp.Compare(a.Key, b.Key) })
	return labels
}

// Get returns the value of a key, and whether the key is there.
func (s Labels) Get(key string) (value string, found bool) {
	i, found := slices.BinarySearchFunc(s, key, func(label Label, key string) int { return cmp.Compare(label.Key, key) })
	if !found {
		return "", false
	}
	return s[i].Value, true
}

// with returns the labels and one more, whose key they lack.
func (s Labels) with(label Label) Labels {
	i, _ := slices.BinarySearchFunc(s, label, func(a, b Label) int { return cmp.Compare(a.Key, b.Key) })
	return slices.Insert(slices.Clone(s), i, label)
}

// String gives the form "{app: web, tier: front}".
func (s Labels) String() string {
	words := make([]string, len(s))
	for i, label := range s {
		words[i] = label.Key + ": " + cmp.Or(label.Value, `""`)
	}
	return "{" + strings.Join(words, ", ") + "}"
}

// joinedKeys returns the keys as one string, for use as a map key.
func (s Labels) joinedKeys() string {
	keys := make([]string, len(s))
	for i, label := range s {
		keys[i] = label.Key
	}
	return strings.Join(keys, "\x00")
}

// joinedValues returns the values that s has for the selector's keys as one string, or false if it lacks a key.
func (s Labels) joinedValues(selector Labels) (string, bool) {
	var joined strings.Builder
	for _, wanted := range selector {
		value, found := s.Get(wanted.Key)
		if !found {
			return "", false
		}
		joined.WriteString(value)
		joined.WriteByte(0)
	}
	return joined.String(), true
}

// HasAll reports whether the labels satisfy a selector.
func (s Labels) HasAll(selector Labels) bool {
	return !slices.ContainsFunc(selector, func(label Label) bool { return !slices.Contains(s, label) })
}
