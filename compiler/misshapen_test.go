package compiler_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/svcc-dev/svcc/compiler"
	"github.com/svcc-dev/svcc/models"
)

// Mutating bytes mostly gives syntax errors. This gives every value of every
// rule's example each of the wrong shapes, which reach the rules themselves.
func TestMisshapenObjectsAreOnlyFindings(t *testing.T) {
	shapes := []*models.Value{
		models.Null(), models.String(""), models.Bool(true), {Kind: models.KindInt, Text: "-1"},
		models.List(models.Null(), models.List()), models.Map().Set("", models.Null()),
	}
	dir, tried := t.TempDir(), map[string]bool{}
	for _, group := range compiler.Groups() {
		for _, rule := range group.Rules() {
			documents, _ := compiler.ParseYAML([]byte(rule.Bad)) // Some examples are not YAML.
			var visit func(value *models.Value, path string)
			visit = func(value *models.Value, path string) {
				for _, item := range value.Items {
					visit(item, path+"[]")
				}
				for _, field := range value.Fields {
					visit(field.Value, path+"."+field.Key)
				}
				if tried[path] {
					return
				}
				tried[path] = true
				original := *value
				for _, shape := range shapes {
					*value = *shape
					var manifest strings.Builder
					for _, document := range documents {
						manifest.WriteString("---\n" + document.JSON() + "\n")
					}
					checkSurvives(t, compiler.Options{Dir: dir}, manifest.String())
				}
				*value = original
			}
			for _, document := range slices.DeleteFunc(slices.Clone(documents), func(d *models.Value) bool { return d.Get("kind") == nil }) {
				visit(document, group.Name+document.Get("kind").Str())
			}
		}
	}
	if len(tried) < 100 {
		t.Errorf("only %d values were tried", len(tried))
	}
}
