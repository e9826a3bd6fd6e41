package cache

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"
)

func keyOf(i int) Key { return sha256.Sum256(fmt.Append(nil, i)) }

func dataOf(i, size int) []byte { return bytes.Repeat(fmt.Appendf(nil, "%07d,", i), size/8) }

// samePack returns numbers whose keys share a pack, and that pack's file.
func samePack(dir string, count int) (numbers []int, path string) {
	c := Open(dir)
	for i := 0; len(numbers) < count; i++ {
		if p, _ := c.locate(keyOf(i)); p == &c.packs[0] {
			numbers = append(numbers, i)
		}
	}
	return numbers, c.packs[0].path
}

// build is a run, so many days from now, that puts what it misses. It returns its hits.
func build(t *testing.T, dir string, days day, size int, numbers ...int) (hits int) {
	t.Helper()
	c := Open(dir)
	defer c.Close()
	c.today += days
	for _, i := range numbers {
		if data, found := c.Get(keyOf(i)); !found {
			c.Put(keyOf(i), dataOf(i, size))
		} else if hits++; !bytes.Equal(data, dataOf(i, size)) {
			t.Errorf("entry %d holds %.40q", i, data)
		}
	}
	return hits
}

func write(t *testing.T, path string, data []byte) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, data, 0o666); err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestDamageIsAMissAndHeals(t *testing.T) {
	dir := t.TempDir()
	numbers, path := samePack(dir, 3)
	build(t, dir, 0, 8, numbers...)
	sound := read(t, path)
	for i := range sound {
		flipped := slices.Clone(sound)
		flipped[i] ^= 0x41
		for kind, damaged := range map[string][]byte{"truncated": sound[:i], "corrupted": flipped} {
			write(t, path, damaged)
			if build(t, dir, 0, 8, numbers...) == len(numbers) {
				t.Errorf("%s at %d: nothing was missed", kind, i)
			}
			if hits := build(t, dir, 0, 8, numbers...); hits != len(numbers) {
				t.Errorf("%s at %d: %d hits in the run after", kind, i, hits)
			}
		}
	}
}

func TestParallelRunsKeepEachOthersEntries(t *testing.T) {
	dir := t.TempDir()
	var all []int
	var runs sync.WaitGroup
	for run := range 8 {
		var own []int
		for i := range 300 {
			own = append(own, run*200+i)
		}
		all = append(all, own...)
		runs.Go(func() { build(t, dir, 0, 200, own...) })
	}
	runs.Wait()
	// A run that saw half an append repairs the pack, and may lose another's.
	if hits := build(t, dir, 0, 200, all...); hits < len(all)*9/10 {
		t.Errorf("%d hits of %d", hits, len(all))
	}
}

func TestTrimsByAge(t *testing.T) {
	dir := t.TempDir()
	const kept, unused = 1, 2
	old, recent := filepath.Join(dir, "modules", "0123456789abcdef01234567"), filepath.Join(dir, "kcl-v0.12.4-linux-amd64")
	write(t, filepath.Join(old, "kcl.mod"), nil)
	write(t, filepath.Join(recent, "kcl.version"), nil)
	if err := os.Chtimes(recent, time.Time{}, time.Now().AddDate(0, 0, 20)); err != nil {
		t.Fatal(err)
	}
	build(t, dir, 0, 8, kept, unused)
	if build(t, dir, 20, 8, kept)+build(t, dir, 40, 8, kept) != 2 {
		t.Error("an entry in use was dropped")
	}
	if entries, _ := Usage(dir); entries != 1 {
		t.Errorf("%d entries, want only the one in use", entries)
	}
	if paths := ownPaths(dir); slices.Contains(paths, old) || !slices.Contains(paths, recent) {
		t.Errorf("left: %q", paths)
	}
}

func TestTrimsBySize(t *testing.T) {
	dir := t.TempDir()
	const size = packLimit / 8
	numbers, path := samePack(dir, 20)
	for _, i := range numbers {
		build(t, dir, 0, size, i)
		if length := len(read(t, path)); length > packLimit {
			t.Fatalf("the pack has %d bytes", length)
		}
	}
	if build(t, dir, 0, size, numbers[16:]...) != 4 || build(t, dir, 0, size, numbers[0]) != 0 {
		t.Error("the newest entries should stay, and the oldest go")
	}
	build(t, dir, 0, size, numbers...)
	if hits := build(t, dir, 0, size, numbers...); hits != len(numbers) {
		t.Errorf("a build that is larger than the limit has %d hits", hits)
	}
}

func TestUnwritableCacheMisses(t *testing.T) {
	file := filepath.Join(t.TempDir(), "file")
	write(t, file, nil)
	if build(t, file, 0, 8, 1)+build(t, file, 0, 8, 1) != 0 {
		t.Error("a hit from nowhere")
	}
}

func TestBuildsShareNothing(t *testing.T) {
	dir := t.TempDir()
	build(t, dir, 0, 8, 1)
	other := Open(dir)
	defer other.Close()
	other.salt = func() []byte { return []byte("another build") }
	if _, found := other.Get(keyOf(1)); found {
		t.Error("got the entry of another build")
	}
}

func TestIdentity(t *testing.T) {
	executable, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	binary, id := read(t, executable), executableIdentity()
	if !bytes.Contains(binary, id) {
		t.Fatalf("the identity %q is not the build ID", id)
	}
	identity := func(content []byte) string {
		path := filepath.Join(t.TempDir(), "svcc")
		write(t, path, content)
		return string(identityOf(path))
	}
	if identity(binary) != string(id) {
		t.Error("a copy has another identity")
	}
	withoutID := bytes.Replace(binary, id, make([]byte, len(id)), 1)
	if identity(withoutID) == identity(append(withoutID, 0)) {
		t.Error("two builds with no ID have one identity")
	}
}

func TestCleanLeavesTheUsersFiles(t *testing.T) {
	dir := t.TempDir()
	theirs := []string{"modules/vpc/main.tf", "results/report.pack", "kcl-examples/main.k", "main.k"}
	for _, name := range append(theirs, "modules/0123456789abcdef01234567/kcl.mod", "kcl-v0.12.4-linux-amd64/libkcl.so") {
		write(t, filepath.Join(dir, name), []byte("x"))
	}
	build(t, dir, 0, 8, 1)
	if entries, size := Usage(dir); entries != 1 || size != int64(2+dataAt+8) {
		t.Errorf("%d entries in %d bytes", entries, size)
	}
	if err := Clean(dir); err != nil {
		t.Fatal(err)
	}
	if left := ownPaths(dir); len(left) > 0 {
		t.Errorf("left: %q", left)
	}
	for _, name := range theirs {
		read(t, filepath.Join(dir, name))
	}
}
