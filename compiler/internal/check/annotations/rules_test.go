package annotations

import (
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/svcc-dev/svcc/models"
)

func parse(t testing.TB, source string) *models.Object {
	t.Helper()
	data, err := yaml.YAMLToJSONStrict([]byte(source))
	if err != nil {
		t.Fatalf("%v in\n%s", err, source)
	}
	values, err := models.ParseJSON(data)
	if err != nil {
		t.Fatal(err)
	}
	return &models.Object{Root: values[0]}
}

// build makes a Service from the lines that manifest takes, joined by "; ".
// The value VAR is left open, and the line "patch" makes the Service partial.
func build(t testing.TB, settings string) *models.Object {
	t.Helper()
	settings, partial := strings.CutPrefix(settings, "patch; ")
	object := parse(t, manifest(strings.Split(settings, "; ")))
	object.Partial = partial
	var open func(*models.Value)
	open = func(v *models.Value) {
		if v.Str() == "VAR" {
			v.Kind = models.KindUnknown
		}
		for _, field := range v.Fields {
			open(field.Value)
		}
		for _, item := range v.Items {
			open(item)
		}
	}
	open(object.Root)
	return object
}

// ruleIDs returns the findings' rules, sorted, having checked that each is described.
func ruleIDs(t testing.TB, findings []models.Finding) string {
	t.Helper()
	var ids []string
	for _, f := range findings {
		if !slices.ContainsFunc(rules(), func(r models.Rule) bool { return r.ID == f.Rule && r.Severity == f.Severity }) {
			t.Errorf("no rule %s of severity %s is described", f.Rule, f.Severity)
		}
		if f.Help == "" || f.Field == "" || strings.HasSuffix(f.Message, ".") {
			t.Errorf("ill-formed finding %+v", f)
		}
		t.Logf("%s %s: %s\n\t%s", f.Severity, f.Rule, f.Message, f.Help)
		ids = append(ids, f.Rule)
	}
	slices.Sort(ids)
	return strings.Join(ids, " ")
}

func TestRuleExamples(t *testing.T) {
	for _, rule := range Rules() {
		t.Run(rule.ID, func(t *testing.T) {
			if rule.Summary == "" || rule.Details == "" || rule.Remedy == "" {
				t.Error("the description is incomplete")
			}
			if got := ruleIDs(t, Check(parse(t, rule.Bad), nil)); !strings.Contains(got, rule.ID) {
				t.Errorf("the bad example gives %q", got)
			}
			if got := ruleIDs(t, Check(parse(t, rule.Good), nil)); got != "" {
				t.Errorf("the good example gives %q", got)
			}
		})
	}
}
