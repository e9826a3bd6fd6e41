package policy

import (
	"cmp"
	"strings"

	"github.com/svcc-dev/svcc/models"
)

const (
	ruleInvalid    = "input/invalid-policy"
	ruleExpression = "input/policy-expression"
)

// Rules describes the findings that [Load] can give.
func Rules() []models.Rule {
	const head = `apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: no-node-ports}
spec:
  matchConstraints:
    resourceRules:
    - {apiGroups: [""], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [services]}
`
	const good = head + "  validations:\n  - expression: object.spec.type != 'NodePort'\n"
	return []models.Rule{{
		ID: ruleInvalid, Severity: models.Error,
		Summary: "A policy or binding given to --policy is well formed, and a binding's policy is given too.",
		Details: "A misspelt key or value could switch a policy off unnoticed, so it is an error, never a pass.",
		Remedy:  "Correct the field that the finding names.",
		Bad:     head + "  validation:\n  - expression: object.spec.type != 'NodePort'\n",
		Good:    good,
	}, {
		ID: ruleExpression, Severity: models.Error,
		Summary: "Each expression in a policy compiles, gives the right type, and does not use authorizer.",
		Details: "The API server refuses a policy that does not compile. authorizer asks a live cluster, so svcc cannot evaluate it.",
		Remedy:  "Correct the expression, or leave a policy that needs authorizer out of --policy.",
		Bad:     head + "  validations:\n  - expression: objet.spec.type != 'NodePort'\n",
		Good:    good,
	}}
}

// Rules describes the loaded policies, whose ids are policy/NAME.
func (s *Set) Rules() []models.Rule {
	if s == nil {
		return nil
	}
	var rules []models.Rule
	for _, p := range s.policies {
		rule := models.Rule{
			ID: p.id(), Severity: models.Error,
			Summary: "Objects satisfy the ValidatingAdmissionPolicy " + p.source.Name() + ".",
			Remedy:  "Change the object so that each validation holds.",
		}
		if len(p.bindings) > 0 {
			rule.Severity = p.bindings[0].severity
		}
		var demands []string
		for _, v := range p.validations {
			demands = append(demands, cmp.Or(v.message, v.text))
		}
		if len(demands) > 0 {
			rule.Details = "Its validations: " + strings.Join(demands, "; ")
		}
		rules = append(rules, rule)
	}
	return rules
}
