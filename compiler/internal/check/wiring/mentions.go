package wiring

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/svcc-dev/svcc/compiler/internal/graph"
	"github.com/svcc-dev/svcc/models"
)

// mayListenOn reports whether there is any sign that the pods listen on a port: the
// number stands anywhere in their templates or in a ConfigMap that is deployed with them.
func (c *checker) mayListenOn(pods []*graph.Pod, number int64) bool {
	return isInjectedNumber(number) || slices.ContainsFunc(pods, func(pod *graph.Pod) bool {
		numbers := map[int64]bool{}
		addNumbers(numbers, pod.Root.At(pod.Path))
		return pod.MayHaveMorePorts || numbers[number] || c.configurationOf(pod.Unit).numbers[number]
	})
}

// isInjectedNumber reports whether the injected sidecar of Istio, Linkerd or Dapr listens on the port.
func isInjectedNumber(number int64) bool {
	return number >= 15000 && number <= 15090 || slices.Contains([]int64{4143, 4191, 3500, 50001, 50002}, number)
}

// mayLabelItself reports whether a script in the pod, or in a ConfigMap beside it, may give it all the labels that it lacks.
func (c *checker) mayLabelItself(m *mismatch) bool {
	keys := map[string]bool{}
	addScriptedKeys(keys, m.pod.Root.At(m.pod.Path))
	return !slices.ContainsFunc(m.unmatched, func(label graph.Label) bool {
		return !keys[label.Key] && !c.configurationOf(m.pod.Unit).scriptedKeys[label.Key]
	})
}

// configuration is what a unit's ConfigMaps and Secrets mention.
type configuration struct {
	// data is read into the two sets on first use.
	data         []*models.Value
	numbers      map[int64]bool
	scriptedKeys map[string]bool
}

func (c *checker) configurationOf(unit string) *configuration {
	if c.backends.configurations == nil {
		c.backends.configurations = map[string]*configuration{}
		for _, node := range c.graph.Nodes {
			data := node.Root.Get("stringData")
			if node.Kind() == "ConfigMap" {
				data = node.Root.Get("data")
			}
			if data != nil {
				found := cmp.Or(c.backends.configurations[node.Unit], &configuration{})
				found.data, c.backends.configurations[node.Unit] = append(found.data, data), found
			}
		}
	}
	found := cmp.Or(c.backends.configurations[unit], &configuration{})
	if found.numbers == nil {
		found.numbers, found.scriptedKeys = map[int64]bool{}, map[string]bool{}
		addNumbers(found.numbers, models.List(found.data...))
		addScriptedKeys(found.scriptedKeys, models.List(found.data...))
	}
	return found
}

// addScriptedKeys adds each word that stands before an equals sign in a script which runs kubectl label.
func addScriptedKeys(keys map[string]bool, v *models.Value) {
	forEachScalar(v, func(script string) {
		if !strings.Contains(script, "kubectl") || !strings.Contains(script, " label ") {
			return
		}
		for word := range strings.FieldsFuncSeq(script, func(r rune) bool { return strings.ContainsRune(" \t\n\"'", r) }) {
			if key, _, found := strings.Cut(word, "="); found {
				keys[key] = true
			}
		}
	})
}

// addNumbers adds each number that could be a port, alone or within a string.
func addNumbers(numbers map[int64]bool, v *models.Value) {
	forEachScalar(v, func(scalar string) {
		for word := range strings.FieldsFuncSeq(scalar, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
			// A flag may be joined to its value, as in -p8080.
			if word = strings.TrimPrefix(word, "p"); word != "" && len(word) <= 5 && word[0] <= '9' {
				if number, err := strconv.ParseInt(word, 10, 64); err == nil {
					numbers[number] = true
				}
			}
		}
	})
}

// forEachScalar visits the text of each string, number and boolean at any depth of a value.
func forEachScalar(v *models.Value, visit func(string)) {
	if v != nil && v.Text != "" {
		visit(v.Text)
	}
	for _, item := range v.Elements() {
		forEachScalar(item, visit)
	}
	for _, field := range v.Entries() {
		forEachScalar(field.Value, visit)
	}
}
