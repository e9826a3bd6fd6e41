package e2e

import (
	"path/filepath"
	"regexp"
	"testing"

	"github.com/svcc-dev/svcc/testdata/e2e/harness"
)

func TestTheServerAcceptsTheDocumentedIndexedJob(t *testing.T) {
	block := regexp.MustCompile("(?s)```yaml title=job.yaml\n(.*?)```").FindStringSubmatch(harness.ReadFile(t, harness.Repo(t, "docs", "ci.md")))
	if block == nil {
		t.Fatal("docs/ci.md shows no job.yaml")
	}
	job := harness.SharedServer(t).Create(t, harness.Objects(t, block[1])[0], harness.DryRun).Accepted(t)
	if mode := harness.Text(job, "spec", "completionMode"); mode != "Indexed" {
		t.Errorf("the Job is %s", mode)
	}
}

func TestTheServerAcceptsKonfigsDocumentedExample(t *testing.T) {
	pages, err := filepath.Glob(filepath.Join(harness.Shared(t), "*", "000_*.txt"))
	if err != nil {
		t.Fatal(err)
	}
	example := regexp.MustCompile(`(?ms)^service = Service \{.*^\}`)
	for _, page := range pages {
		if source := example.FindString(harness.ReadFile(t, page)); source != "" {
			built := harness.Svcc(t, harness.Tree(t, map[string]string{"main.k": source}), "build", ".").Expect(t, 0)
			harness.SharedServer(t).Create(t, harness.Objects(t, built.Stdout)[0], harness.DryRun).Accepted(t)
			return
		}
	}
	t.Fatal("the example was not found")
}
