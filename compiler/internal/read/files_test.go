package read

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/svcc-dev/svcc/models"
)

// readAll gives a line for each file below the paths in dir.
func readAll(t *testing.T, dir string, paths ...string) string {
	t.Helper()
	for i, path := range paths {
		paths[i] = filepath.Join(dir, path)
	}
	files, err := Files(paths, func(path string) bool { return strings.Contains(filepath.Base(path), "excluded") }, nil)
	if err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	for _, file := range files {
		result := file.Read(&models.Source{File: file.Path})
		out.WriteString(filepath.ToSlash(file.Path[len(dir)+1:]) + ": " + outcome(result))
		if len(result.Objects) > 0 && result.Objects[0].Partial {
			out.WriteString(" (partial)")
		}
		out.WriteString("\n")
	}
	return out.String()
}

func expectText(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestDirectories(t *testing.T) {
	dir := writeTree(t, map[string]string{
		"B.YML": service, "a [é] b/s.yaml": service, "notes.txt": service, "named.txt": service, ".git/s.yaml": service, ".asked/s.yaml": service,
		"excluded/s.yaml": service, "excluded.yaml": service, "excluded-named.yaml": service, "dir.yaml/s.json": "{}",
	})
	expectText(t, readAll(t, dir, ".", "named.txt", "excluded-named.yaml", ".asked", "B.YML", "a [é] b"), `.asked/s.yaml: Service web
B.YML: Service web
a [é] b/s.yaml: Service web
dir.yaml/s.json: not a manifest
excluded-named.yaml: Service web
named.txt: Service web
`)
	if _, err := Files([]string{filepath.Join(dir, "missing")}, nil, nil); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing path gives %v", err)
	}
}

func TestKustomizePatches(t *testing.T) {
	dir := writeTree(t, map[string]string{
		"prod/kustomization.yaml": "resources: [whole.yaml]\npatches:\n- path: patches/a.yaml\n- path: whole.yaml\n- patch: x\n" +
			"patchesStrategicMerge: [../b.yaml]\npatchesJson6902: [{path: ./c.json}]\ntransformers: [t.yaml]\n",
		"prod/t.yaml":         "apiVersion: builtin\nkind: PatchTransformer\nmetadata: {name: t}\npath: d.yaml\n",
		"prod/patches/a.yaml": service, "b.yaml": service, "prod/c.json": "[]", "prod/d.yaml": service, "prod/whole.yaml": service, "prod/patch.yaml": service,
	})
	expectText(t, readAll(t, dir, "."), `b.yaml: kustomize patch
prod/c.json: kustomize patch
prod/d.yaml: kustomize patch
prod/kustomization.yaml: not a manifest
prod/patch.yaml: Service web
prod/patches/a.yaml: kustomize patch
prod/t.yaml: PatchTransformer t
prod/whole.yaml: Service web
`)
	expectText(t, readAll(t, dir, "prod/patches"), "prod/patches/a.yaml: kustomize patch\n")
	expectText(t, readAll(t, dir, "prod/patches/a.yaml"), "prod/patches/a.yaml: Service web (partial)\n")
}

func TestSymbolicLinks(t *testing.T) {
	dir := writeTree(t, map[string]string{"in/a.yaml": service, "out/b.yaml": service})
	for link, target := range map[string]string{
		"in/again.yaml": "a.yaml", "in/b.yaml": "../out/b.yaml", "in/loop": ".", "in/loop.yaml": ".", "in/self.yaml": "self.yaml", "in/gone.yaml": "nowhere", "alias": "out",
	} {
		if err := os.Symlink(target, filepath.Join(dir, link)); err != nil {
			t.Skip("symbolic links cannot be made here:", err)
		}
	}
	expectText(t, readAll(t, dir, "in"), "in/a.yaml: Service web\nin/b.yaml: Service web\nin/gone.yaml: unreadable 0:0\nin/self.yaml: unreadable 0:0\n")
	expectText(t, readAll(t, dir, "alias"), "alias/b.yaml: Service web\n")
	if err := os.Symlink("../in", filepath.Join(dir, "out", "more")); err != nil {
		t.Fatal(err)
	}
	expectText(t, readAll(t, dir, "out"), "out/b.yaml: Service web\nout/more/a.yaml: Service web\nout/more/gone.yaml: unreadable 0:0\nout/more/self.yaml: unreadable 0:0\n")
}
