package compiler_test

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/svcc-dev/svcc/compiler"
	"github.com/svcc-dev/svcc/models"
)

const fuzzedService = "apiVersion: v1\nkind: Service\nmetadata: {name: a}\nspec: {type: NodePort, ports: [{port: 80, nodePort: 1}]}\n"

// checkSurvives checks a manifest. Any outcome will do but a fault of svcc's own.
func checkSurvives(t *testing.T, options compiler.Options, manifest string) {
	options.NoCache, options.AllowEmpty = true, true
	options.Manifests = []*models.Source{{Name: "a", File: "<a>", Text: manifest}}
	result, err := compiler.Check(t.Context(), compiler.CheckOptions{Options: options})
	if err != nil {
		if hasSettings := options.Config+options.Baseline != "" || options.Policies != nil; !hasSettings || strings.Contains(err.Error(), "internal error") {
			t.Fatal(err)
		}
		return
	}
	for _, finding := range result.Findings {
		if finding.Message == "" || finding.File == "" {
			t.Errorf("a finding lacks its message or its place: %+v", finding)
		}
	}
	if err := result.Report(io.Discard, compiler.ReportOptions{Format: "text"}); err != nil {
		t.Fatal(err)
	}
}

// addExamples seeds a target with the rules' examples that hold the word.
func addExamples(f *testing.F, word string) {
	for _, group := range compiler.Groups() {
		for _, rule := range group.Rules() {
			if strings.Contains(rule.Bad, word) {
				f.Add(rule.Bad)
			}
		}
	}
}

func fuzzFile(f *testing.F, use func(options *compiler.Options, path string)) {
	dir := f.TempDir()
	path := filepath.Join(dir, "fuzzed.yaml")
	f.Fuzz(func(t *testing.T, content string) {
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		options := compiler.Options{Dir: dir}
		use(&options, path)
		checkSurvives(t, options, fuzzedService)
	})
}

func FuzzCheck(f *testing.F) {
	addExamples(f, "kind:")
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, manifest string) { checkSurvives(t, compiler.Options{Dir: dir}, manifest) })
}

func FuzzConfig(f *testing.F) {
	f.Add("version: 1\nexclude: ['a/**']\noptions: {a: [1]}\njobs: 2\ntimeout: 1s\nonly: [api]\nfailOn: warning\nallowedAnnotations: ['a/*']\n")
	f.Add("rules: {api: off}\npathRules: [{paths: [a], rules: {wiring: error}}]\nnodePortRange: 1-2\n" +
		"clusters: {a: [b], c: {paths: d, kubeVersion: '1.32', serviceCIDRs: [10.0.0.0/8]}}\n")
	fuzzFile(f, func(options *compiler.Options, path string) { options.Config = path })
}

func FuzzBaseline(f *testing.F) {
	f.Add(`{"version": 1, "findings": [{"file": "<a>", "object": {"kind": "Service", "name": "a"}, "rule": "api/x", "field": "spec", "count": 1}]}`)
	fuzzFile(f, func(options *compiler.Options, path string) { options.Baseline = path })
}

func FuzzPolicy(f *testing.F) {
	addExamples(f, "ValidatingAdmissionPolicy")
	f.Add(`apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: p}
spec:
  paramKind: {apiVersion: v1, kind: ConfigMap}
  matchConstraints:
    objectSelector: {matchExpressions: [{key: a, operator: DoesNotExist}]}
    resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [services]}]
  matchConditions: [{name: a, expression: "has(object.spec)"}]
  variables: [{name: ports, expression: object.spec.ports}]
  validations: [{expression: "variables.ports.all(p, p.port > int(params.data.least))", messageExpression: object.kind}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: b}
spec: {policyName: p, validationActions: [Deny], paramRef: {name: c, parameterNotFoundAction: Deny}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: c}, data: {least: "100"}}
`)
	fuzzFile(f, func(options *compiler.Options, path string) { options.Policies = []string{path} })
}
