package e2e

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/svcc-dev/svcc/testdata/e2e/harness"
)

// policyVerdict drops the wording of an evaluation error, which is each program's own.
func policyVerdict(policy, message string) string {
	if strings.Contains(message, "resulted in error") || strings.Contains(message, "cannot be evaluated") {
		message = "cannot be evaluated"
	}
	return policy + ": " + message
}

func TestPoliciesAgreeWithTheServer(t *testing.T) {
	t.Parallel()
	dir := harness.Repo(t, "compiler", "internal", "check", "policy", "testdata")
	server := harness.StartServer(t, harness.NewestMinor)
	for _, object := range harness.Objects(t, harness.ReadFile(t, dir+"/policies.yaml")) {
		server.Create(t, object, harness.Persist).Accepted(t)
	}

	var report struct {
		Findings []struct {
			Rule, Message string
			Object        struct{ Name string }
		}
	}
	output := harness.Svcc(t, dir, "check", "objects.yaml", "--policy", "policies.yaml", "--only", "policy", "--report", "json").Expect(t, 0)
	if err := json.Unmarshal([]byte(output.Stdout), &report); err != nil || len(report.Findings) == 0 {
		t.Fatalf("%v in %s", err, output.Stdout)
	}
	ours := map[string][]string{}
	for _, f := range report.Findings {
		ours[f.Object.Name] = append(ours[f.Object.Name], policyVerdict(strings.TrimPrefix(f.Rule, "policy/"), f.Message))
	}

	warning := regexp.MustCompile(`ValidatingAdmissionPolicy '(.*?)' with binding '.*?': (.*)`)
	verdicts := func(object harness.Object) (theirs []string, settled bool) {
		response := server.Create(t, object, harness.DryRun)
		for _, text := range response.Warnings {
			if match := warning.FindStringSubmatch(text); match != nil {
				theirs = append(theirs, policyVerdict(match[1], match[2]))
			}
		}
		slices.Sort(theirs)
		return theirs, response.OK()
	}
	// The server takes up new policies in the background. The last one in the file is for the last object.
	objects := harness.Objects(t, harness.ReadFile(t, dir+"/objects.yaml"))
	for range 120 {
		theirs, _ := verdicts(objects[len(objects)-1])
		if _, settled := verdicts(objects[0]); settled && len(theirs) > 0 {
			break
		}
		time.Sleep(250 * time.Millisecond)
	}
	for _, object := range objects {
		name := harness.Text(object, "metadata", "name")
		theirs, accepted := verdicts(object)
		if slices.Sort(ours[name]); !accepted || !slices.Equal(ours[name], theirs) {
			t.Errorf("%s (accepted: %v):\n  svcc: %q\nserver: %q", name, accepted, ours[name], theirs)
		}
	}
}

func TestPoliciesThatDoNotCompileAreRefusedByBoth(t *testing.T) {
	t.Parallel()
	for spec, compiles := range map[string]bool{
		`validations: [{expression: "object.spec.flag == true"}]`:                                       true,
		`validations: [{expression: "object.spec.flag"}]`:                                               false,
		`validations: [{expression: "[1, 'a'].size() == 2"}]`:                                           false,
		`validations: [{expression: "params.x == 1"}]`:                                                  false,
		`validations: [{expression: "request.nmae == ''"}]`:                                             false,
		`validations: [{expression: "true", messageExpression: "object.metadata.name"}]`:                false,
		`validations: [{expression: "true", messageExpression: "'%s %d'.format([object.kind, 1])"}]`:    true,
		`variables: [{name: a, expression: "true"}], validations: [{expression: "variables.a"}]`:        true,
		`variables: [{name: a, expression: "true"}], validations: [{expression: "has(variables.a)"}]`:   true,
		`variables: [{name: a, expression: "object.flag"}], validations: [{expression: "variables.a"}]`: false,
		`variables: [{name: a, expression: "true"}], validations: [{expression: "true"}], ` +
			`matchConditions: [{name: a, expression: "variables.a"}]`: false,
	} {
		policy := "apiVersion: admissionregistration.k8s.io/v1\nkind: ValidatingAdmissionPolicy\nmetadata: {name: p}\nspec: {" + spec +
			`, matchConstraints: {resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}]}}` + "\n"
		response := harness.SharedServer(t).Create(t, harness.Objects(t, policy)[0], harness.DryRun)
		dir := harness.Tree(t, map[string]string{
			"policy.yaml": policy,
			"web.yaml":    "apiVersion: v1\nkind: Service\nmetadata: {name: web}\nspec: {ports: [{port: 80}]}\n",
		})
		result := harness.Svcc(t, dir, "check", "web.yaml", "--policy", "policy.yaml")
		if response.OK() != compiles || (result.ExitCode == 0) != compiles {
			t.Errorf("%s\nserver: %d %s\n  svcc: %d %s", spec, response.Code, response.Message, result.ExitCode, result.Stdout)
		}
	}
}
