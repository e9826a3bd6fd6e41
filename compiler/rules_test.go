package compiler

import (
	"regexp"
	"strings"
	"testing"
)

func TestEveryRuleIsDescribedOnceInAKnownGroup(t *testing.T) {
	grouped := 0
	for _, group := range Groups() {
		grouped += len(group.Rules())
	}
	if grouped != len(catalogue()) {
		t.Errorf("%d of %d rules are in a known group", grouped, len(catalogue()))
	}
	id, seen := regexp.MustCompile(`^[a-z]+/[a-z0-9]+(-[a-z0-9]+)*$`), map[string]bool{}
	for _, rule := range catalogue() {
		if seen[rule.ID] || !id.MatchString(rule.ID) {
			t.Errorf("%q is repeated or ill-formed", rule.ID)
		}
		seen[rule.ID] = true
		if rule.Summary == "" || rule.Remedy == "" || rule.Severity == "" {
			t.Errorf("%s lacks a summary, a remedy or a severity", rule.ID)
		}
		// Some faults of input, such as a file's encoding or permissions, cannot be shown as text.
		if (rule.Bad == "" || rule.Good == "") && !strings.HasPrefix(rule.ID, "input/") {
			t.Errorf("%s lacks an example", rule.ID)
		}
	}
}
