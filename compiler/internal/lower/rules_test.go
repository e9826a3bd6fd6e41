package lower

import (
	"slices"
	"testing"

	"github.com/svcc-dev/svcc/kcl"
)

func TestMain(m *testing.M) {
	kcl.RunWorker()
	m.Run()
}

func TestRulesKeepToTheirExamples(t *testing.T) {
	pool := kcl.NewPool(kcl.PoolOptions{Workers: 1})
	defer pool.Close()
	broken := func(program string) (rules []string) {
		source, err := kcl.Inline("example.k", program, kcl.Request{Dir: t.TempDir()})
		if err != nil {
			t.Fatal(err)
		}
		evaluation, err := pool.Evaluate(t.Context(), source)
		if err != nil {
			t.Fatal(err)
		}
		result := source.Read(evaluation)
		if len(result.Objects) != 1 {
			t.Fatalf("%s gives no Service: %v", program, result.Findings)
		}
		_, findings := Object(result.Objects[0])
		for _, finding := range findings {
			rules = append(rules, finding.Rule)
		}
		return rules
	}
	for _, rule := range Rules() {
		if bad, good := broken(rule.Bad), broken(rule.Good); !slices.Equal(bad, []string{rule.ID}) || good != nil {
			t.Errorf("%s: the bad example gives %v, the good one %v", rule.ID, bad, good)
		}
	}
}
