package harness

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// Examples returns the directories of docs/examples that hold KCL, by name.
func Examples(t testing.TB) map[string]string {
	t.Helper()
	root := Repo(t, "docs", "examples")
	examples := map[string]string{}
	for _, file := range Files(t, root) {
		if name, _, nested := strings.Cut(file, "/"); nested && strings.HasSuffix(file, ".k") {
			examples[name] = filepath.Join(root, name)
		}
	}
	if len(examples) == 0 {
		t.Fatal("docs/examples holds no KCL")
	}
	return examples
}

// Files returns the slash-separated paths of the files below a directory, sorted.
func Files(t testing.TB, dir string) []string {
	t.Helper()
	var files []string
	check(t, fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files = append(files, path)
		}
		return err
	}))
	slices.Sort(files)
	return files
}

// BuiltObjects builds the KCL in a directory and returns each package's
// objects, by the package's path below an output directory.
func BuiltObjects(t testing.TB, dir string) map[string][]Object {
	t.Helper()
	out := t.TempDir()
	Svcc(t, dir, "build", "--format", "json", "-o", out, ".").Expect(t, 0)
	packages := map[string][]Object{}
	for _, file := range Files(t, out) {
		if filepath.Base(file) == "services.json" {
			packages[filepath.Dir(file)] = Objects(t, ReadFile(t, filepath.Join(out, file)))
		}
	}
	if len(packages) == 0 {
		t.Fatalf("%s built nothing", dir)
	}
	return packages
}
