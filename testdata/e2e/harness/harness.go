// Package harness runs svcc, kube-apiserver and other real programs for
// end-to-end tests. Helpers fail the test when they cannot do their job, and
// are safe to call from parallel tests.
package harness

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

// scratch holds what lasts for the whole run, such as the svcc binary.
var scratch string

// Main runs the tests and then stops the shared API server. Call it from TestMain.
func Main(m *testing.M) {
	var err error
	if scratch, err = os.MkdirTemp("", "svcc-e2e-"); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(2)
	}
	defer os.RemoveAll(scratch)
	defer stopSharedServer()
	m.Run()
}

var repoRoot = sync.OnceValues(func() (string, error) {
	dir, err := os.Getwd()
	for ; err == nil && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, ".ci", "tool")); err == nil {
			return dir, nil
		}
	}
	return "", errors.Join(errors.New("not inside an svcc checkout"), err)
})

// Repo returns an absolute path in the checkout: Repo(t, "docs", "examples").
func Repo(t testing.TB, elements ...string) string {
	t.Helper()
	root, err := repoRoot()
	check(t, err)
	return filepath.Join(append([]string{root}, elements...)...)
}

// Shared returns a path in the reference data beside the checkout, ../shared.
// It skips the test when that directory is absent.
func Shared(t testing.TB, elements ...string) string {
	t.Helper()
	dir := Repo(t, "..", "shared")
	if _, err := os.Stat(dir); err != nil {
		t.Skip("needs the reference data in ../shared")
	}
	return filepath.Join(append([]string{dir}, elements...)...)
}

// Tool returns the path of a pinned program, installing it if need be:
// "kustomize", "kubectl", "tofu", or another name that .ci/tool knows.
func Tool(t testing.TB, name string) string {
	t.Helper()
	path, err := tool(name)
	check(t, err)
	return path
}

func tool(name string) (string, error) {
	root, err := repoRoot()
	if err != nil {
		return "", err
	}
	command := exec.Command("bash", filepath.Join(root, ".ci", "tool"), name)
	var stderr strings.Builder
	command.Stderr = &stderr
	out, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("installing %s: %w\n%s", name, err, &stderr)
	}
	return strings.TrimSpace(string(out)), nil
}

// Tree writes files, keyed by slash-separated path, into a new temporary
// directory and returns it.
func Tree(t testing.TB, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	WriteFiles(t, dir, files)
	return dir
}

// WriteFiles adds files to a directory, or replaces them.
func WriteFiles(t testing.TB, dir string, files map[string]string) {
	t.Helper()
	for name, content := range files {
		path := filepath.Join(dir, filepath.FromSlash(name))
		check(t, os.MkdirAll(filepath.Dir(path), 0o755))
		check(t, os.WriteFile(path, []byte(content), 0o644))
	}
}

// ReadFile returns a file's content.
func ReadFile(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	check(t, err)
	return string(data)
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
