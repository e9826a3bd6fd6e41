package harness

import (
	"encoding/json"
	"regexp"
	"testing"

	"sigs.k8s.io/yaml"
)

// Object is a manifest as encoding/json decodes it.
type Object = map[string]any

var documentSeparator = regexp.MustCompile(`(?m)^---\s*(#.*)?$`)

// Objects reads a YAML stream or JSON as kubectl does. A List gives its items.
func Objects(t testing.TB, text string) []Object {
	t.Helper()
	var objects []Object
	for _, document := range documentSeparator.Split(text, -1) {
		var object Object
		if json.Unmarshal([]byte(document), &object) != nil {
			check(t, yaml.Unmarshal([]byte(document), &object))
		}
		if items, _ := object["items"].([]any); object["kind"] == "List" {
			for _, item := range items {
				objects = append(objects, item.(Object))
			}
		} else if object != nil {
			objects = append(objects, object)
		}
	}
	return objects
}

// Get follows keys through nested maps. It returns nil where one is missing.
func Get(value any, keys ...string) any {
	for _, key := range keys {
		parent, _ := value.(Object)
		value = parent[key]
	}
	return value
}

// Text is [Get] for a string. It returns "" for anything else.
func Text(value any, keys ...string) string {
	text, _ := Get(value, keys...).(string)
	return text
}

// JSON returns a value as indented JSON with sorted keys, to compare or to show.
func JSON(t testing.TB, value any) string {
	t.Helper()
	data, err := json.MarshalIndent(value, "", "  ")
	check(t, err)
	return string(data)
}
