package wiring

import (
	_ "embed"
	"slices"
	"sync"

	"go.yaml.in/yaml/v3"

	"github.com/svcc-dev/svcc/models"
)

//go:embed rules.yaml
var rulesFile []byte

var loadRules = sync.OnceValue(func() []models.Rule {
	var rules []models.Rule
	if err := yaml.Unmarshal(rulesFile, &rules); err != nil {
		panic("wiring: the embedded rules.yaml is broken: " + err.Error())
	}
	return rules
})

// Rules describes every finding that [Check] can give. In an example that spans
// files, a comment `# file: PATH` starts each one.
func Rules() []models.Rule { return slices.Clone(loadRules()) }
