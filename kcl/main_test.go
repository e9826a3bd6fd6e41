package kcl

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/svcc-dev/svcc/models"
)

// sharedCacheDir saves each test unpacking the runtime again.
var sharedCacheDir string

func TestMain(m *testing.M) {
	RunWorker()
	var err error
	if sharedCacheDir, err = os.MkdirTemp("", "svcc-test-"); err != nil {
		panic(err)
	}
	code := m.Run()
	_ = os.RemoveAll(sharedCacheDir)
	os.Exit(code)
}

func testPool(t testing.TB, options PoolOptions) *Pool {
	t.Helper()
	options.CacheDir = cmp.Or(options.CacheDir, sharedCacheDir)
	pool := NewPool(options)
	t.Cleanup(pool.Close)
	return pool
}

// packageIn writes the files and returns the package of the directory dir among them.
func packageIn(t testing.TB, dir string, files map[string]string) *Package {
	t.Helper()
	root := sourceTree(t, files)
	packages, err := Discover(Request{Dir: root, Paths: []string{root}})
	if err != nil {
		t.Fatal(err)
	}
	for _, pkg := range packages {
		if pkg.Dir == filepath.Join(root, dir) {
			return pkg
		}
	}
	t.Fatalf("no package in %q", dir)
	return nil
}

func packageOf(t testing.TB, source string) *Package {
	t.Helper()
	return packageIn(t, "app", map[string]string{"app/main.k": source})
}

// compile evaluates and reads a package, and places its findings.
func compile(t testing.TB, pool *Pool, pkg *Package) *Result {
	t.Helper()
	evaluation, err := pool.Evaluate(t.Context(), pkg)
	if err != nil {
		t.Fatal(err)
	}
	result := pkg.Read(evaluation)
	for i, finding := range result.Findings {
		if finding.Site.Object != nil {
			result.Findings[i].Position = locateOne(t, pool, result, finding.Site)
		}
	}
	return result
}

func locateOne(t testing.TB, pool *Pool, result *Result, site models.Site) models.Position {
	t.Helper()
	positions, err := pool.Locate(t.Context(), result, []models.Site{site})
	if err != nil {
		t.Fatal(err)
	}
	return positions[0]
}

// describe gives a result as text: a line for each object and finding.
func describe(result *Result) string {
	var lines []string
	for _, object := range result.Objects {
		line := strings.Replace(object.Root.JSON(), `"apiVersion":"v1","kind":"Service",`, "Service ", 1)
		if object.Targets != nil {
			line += " + " + object.Targets.JSON()
		}
		if object.Partial {
			line += " partial"
		}
		lines = append(lines, strings.ReplaceAll(line, `"`, ""))
	}
	for _, f := range result.Findings {
		lines = append(lines, fmt.Sprintf("%s:%d:%d %s %s: %s", filepath.Base(f.File), f.Line, f.Column, f.Severity, f.Rule, f.Message))
	}
	return strings.Join(lines, "\n")
}

func expectResult(t *testing.T, result *Result, want string) {
	t.Helper()
	if got := describe(result); got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}
