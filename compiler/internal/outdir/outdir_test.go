package outdir

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"
)

func request(base string, files map[string]string) Request {
	contents := map[string][]byte{}
	for name, content := range files {
		contents[name] = []byte(content)
	}
	return Request{
		Dir: filepath.Join(base, "out"), SourceRoot: filepath.Join(base, "src"), Files: contents,
		Names: []string{"services.yaml"}, Prunable: func(string) bool { return true },
	}
}

func mustSync(t *testing.T, r Request) Changes {
	t.Helper()
	changes, err := Sync(context.Background(), r)
	if err != nil {
		t.Fatal(err)
	}
	return changes
}

func put(t *testing.T, file, content string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(file), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(file, []byte(content), 0o666); err != nil {
		t.Fatal(err)
	}
}

func expectFiles(t *testing.T, dir string, want map[string]string) {
	t.Helper()
	got := map[string]string{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() || name == LedgerName {
			return err
		}
		data, err := os.ReadFile(filepath.Join(dir, name))
		got[name] = string(data)
		return err
	})
	if err != nil || !maps.Equal(got, want) {
		t.Fatalf("got %v (%v), want %v", got, err, want)
	}
}

func expectRefusal(t *testing.T, r Request, reason string) {
	t.Helper()
	if _, err := Sync(context.Background(), r); err == nil || !strings.Contains(err.Error(), reason) {
		t.Fatalf("got %v, want an error with %q", err, reason)
	}
}

func TestSyncWritesPrunesAndLeavesTheRest(t *testing.T) {
	base := t.TempDir()
	r := request(base, map[string]string{"a/services.yaml": "a", "b/c/services.yaml": "c", "d/services.yaml": "d"})
	put(t, filepath.Join(r.Dir, "mine/services.yaml"), "mine")
	mustSync(t, r)
	past := time.Unix(1e9, 0)
	unchanged := filepath.Join(r.Dir, "a/services.yaml")
	if err := os.Chtimes(unchanged, past, past); err != nil {
		t.Fatal(err)
	}

	r = request(base, map[string]string{"a/services.yaml": "a", "d/services.yaml": "D", "e/services.yaml": "e"})
	compared, err := Compare(r)
	const want = "{[e/services.yaml] [d/services.yaml] [b/c/services.yaml] 1}"
	if synced := mustSync(t, r); err != nil || fmt.Sprint(compared) != want || fmt.Sprint(synced) != want {
		t.Errorf("compared %v (%v) and synced %v, want %s", compared, err, synced, want)
	}
	expectFiles(t, r.Dir, map[string]string{"a/services.yaml": "a", "d/services.yaml": "D", "e/services.yaml": "e", "mine/services.yaml": "mine"})
	if info, err := os.Stat(unchanged); err != nil || !info.ModTime().Equal(past) {
		t.Errorf("an unchanged file was touched (%v)", err)
	}
	if _, err := os.Stat(filepath.Join(r.Dir, "b")); err == nil {
		t.Error("an emptied directory was left")
	}
}

func TestAForeignFileStopsTheWholeBuild(t *testing.T) {
	r := request(t.TempDir(), map[string]string{"a/services.yaml": "a", "b/services.yaml": "b"})
	put(t, filepath.Join(r.Dir, "b/services.yaml"), "mine")
	expectRefusal(t, r, "svcc did not write it")
	expectFiles(t, r.Dir, map[string]string{"b/services.yaml": "mine"})
}

func TestNoWriteFollowsALinkOutside(t *testing.T) {
	base := t.TempDir()
	r := request(base, map[string]string{"a/services.yaml": "a"})
	mustSync(t, r)
	put(t, filepath.Join(base, "outside/services.yaml"), "precious")
	if err := os.RemoveAll(filepath.Join(r.Dir, "a")); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink("../outside", filepath.Join(r.Dir, "a")); err != nil {
		t.Skip("no symbolic links here:", err)
	}
	expectRefusal(t, r, "escapes")
	expectRefusal(t, request(base, nil), "escapes")
	expectFiles(t, filepath.Join(base, "outside"), map[string]string{"services.yaml": "precious"})
}

func TestUnusableLedgersAreRefused(t *testing.T) {
	for ledger, reason := range map[string]string{
		`{"version": 1, "root": "../src", "files": ["../services.yaml"]}`: "never writes",
		`{"version": 1, "root": "../src", "files": ["README.md"]}`:        "never writes",
		`{"version": 1, "root": "../other", "files": []}`:                 `built from "../other"`,
		`{"version": 2, "root": "../src", "files": []}`:                   "newer svcc",
		`{"version": 1, "ro`: "damaged",
	} {
		r := request(t.TempDir(), nil)
		put(t, filepath.Join(r.Dir, LedgerName), ledger)
		expectRefusal(t, r, reason)
	}
}

func TestAKilledBuildIsHealed(t *testing.T) {
	r := request(t.TempDir(), map[string]string{"a/services.yaml": "new", "b/services.yaml": "new"})
	put(t, filepath.Join(r.Dir, LedgerName), `{"version": 1, "root": "../src", "files": ["a/services.yaml", "b/services.yaml", "gone/services.yaml"]}`)
	put(t, filepath.Join(r.Dir, "a/services.yaml"), "new")
	put(t, filepath.Join(r.Dir, staging, "1"), "ne")
	mustSync(t, r)
	expectFiles(t, r.Dir, map[string]string{"a/services.yaml": "new", "b/services.yaml": "new"})
	if ledger, err := ReadLedger(os.DirFS(r.Dir), r.Names); err != nil || len(ledger.Files) != 2 {
		t.Errorf("the ledger is %v (%v)", ledger, err)
	}
}

func TestParallelBuildsKeepEachOthersFiles(t *testing.T) {
	base, want := t.TempDir(), map[string]string{}
	var group errgroup.Group
	for i := range 8 {
		file := fmt.Sprintf("p%d/services.yaml", i)
		want[file] = file
		r := request(base, map[string]string{file: file})
		r.Prunable = func(string) bool { return false }
		group.Go(func() error {
			_, err := Sync(context.Background(), r)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		t.Fatal(err)
	}
	expectFiles(t, filepath.Join(base, "out"), want)
	if changes := mustSync(t, request(base, nil)); len(changes.Removed) != len(want) {
		t.Errorf("the ledger knew only %v", changes.Removed)
	}
}
