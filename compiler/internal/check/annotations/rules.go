package annotations

import (
	_ "embed"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"github.com/svcc-dev/svcc/models"
)

//go:embed rules.yaml
var rulesText []byte

// Rules describes every rule that [Check] can report, sorted by id.
func Rules() []models.Rule { return slices.Clone(rules()) }

var rules = sync.OnceValue(func() []models.Rule {
	var families []struct {
		Name, Summary, Details, Remedy string
		Severity                       models.Severity
		Examples                       map[string]struct{ Bad, Good []string }
	}
	if err := yaml.Unmarshal(rulesText, &families); err != nil {
		panic("annotations: the embedded rules.yaml is broken: " + err.Error())
	}
	var all []models.Rule
	for _, family := range families {
		for group, example := range family.Examples {
			all = append(all, models.Rule{
				ID: group + "/" + family.Name, Severity: family.Severity,
				Summary: family.Summary, Details: family.Details, Remedy: family.Remedy,
				Bad: manifest(example.Bad), Good: manifest(example.Good),
			})
		}
	}
	slices.SortFunc(all, func(a, b models.Rule) int { return strings.Compare(a.ID, b.ID) })
	return all
})

// manifest writes out a Service from lines of YAML, which are annotations
// unless they start with "spec." or "labels.". A leading ~ is short for
// service.beta.kubernetes.io/.
func manifest(lines []string) string {
	var labels, annotations, spec string
	for _, line := range lines {
		line = strings.Replace(line, "~", betaPrefix, 1)
		if field, found := strings.CutPrefix(line, "spec."); found {
			spec += "  " + field + "\n"
		} else if label, found := strings.CutPrefix(line, "labels."); found {
			labels += "    " + label + "\n"
		} else {
			annotations += "    " + line + "\n"
		}
	}
	if labels != "" {
		labels = "  labels:\n" + labels
	}
	if annotations != "" {
		annotations = "  annotations:\n" + annotations
	}
	if !strings.Contains(spec, "  type:") {
		spec = "  type: LoadBalancer\n" + spec
	}
	if !strings.Contains(spec, "  ports:") {
		spec += "  ports: [{name: http, port: 80, targetPort: 8080}]\n"
	}
	return "apiVersion: v1\nkind: Service\nmetadata:\n  name: web\n" + labels + annotations + "spec:\n" + spec + "  selector: {app: web}\n"
}
