package outdir

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"
)

// Request is what a build wants an output directory to hold.
type Request struct {
	// Dir and SourceRoot are absolute.
	Dir, SourceRoot string
	// Files maps slash-separated paths below Dir to their content.
	Files map[string][]byte
	// Names are the base names of all files that svcc can own.
	Names []string
	// Prunable reports whether this build answers for an owned file that it
	// did not produce. Other owned files are left as they are.
	Prunable func(file string) bool
	// Index, if set, returns further files that depend on everything the
	// directory will hold, other builds' files included.
	Index func(files []string) map[string][]byte
}

// Changes is how a directory differs from a request. Each list is sorted.
type Changes struct {
	Added, Changed, Removed []string
	Unchanged               int
}

type plan struct {
	Changes
	contents      map[string][]byte
	root          string
	before, after []string
	hasLedger     bool
}

// Compare returns what [Sync] would change, and writes nothing.
func Compare(request Request) (Changes, error) {
	dir, err := os.OpenRoot(request.Dir)
	if errors.Is(err, fs.ErrNotExist) {
		return Changes{Added: slices.Sorted(maps.Keys(wanted(request, nil)))}, nil
	}
	if err != nil {
		return Changes{}, err
	}
	defer dir.Close()
	p, err := newPlan(dir, request)
	if err != nil {
		return Changes{}, err
	}
	return p.Changes, nil
}

func wanted(request Request, kept []string) map[string][]byte {
	contents := map[string][]byte{}
	maps.Copy(contents, request.Files)
	if request.Index != nil {
		maps.Copy(contents, request.Index(sortedSet(kept, slices.Collect(maps.Keys(contents)))))
	}
	return contents
}

func newPlan(dir *os.Root, request Request) (*plan, error) {
	ledger, err := ReadLedger(dir.FS(), request.Names)
	if err != nil {
		return nil, err
	}
	p := &plan{root: relativeRoot(request), hasLedger: ledger != nil}
	if ledger == nil {
		ledger = &Ledger{Root: p.root}
	}
	if ledger.Root != p.root {
		return nil, fmt.Errorf("it was built from %q and this build's source root is %q (both relative to it); "+
			"build the same root, or use another output directory", ledger.Root, p.root)
	}

	var kept []string
	for _, file := range ledger.Files {
		if _, produced := request.Files[file]; !produced && !request.Prunable(file) && exists(dir, file) {
			kept = append(kept, file)
		}
	}
	p.contents = wanted(request, kept)
	files := slices.Sorted(maps.Keys(p.contents))
	p.before, p.after = ledger.Files, sortedSet(kept, files)
	for _, file := range ledger.Files {
		if _, stays := slices.BinarySearch(p.after, file); !stays && exists(dir, file) {
			p.Removed = append(p.Removed, file)
		}
	}
	return p, p.compare(dir, ledger, files)
}

// relativeRoot lets a checkout move together with its output. Symbolic links
// are resolved so that two spellings of one directory agree.
func relativeRoot(request Request) string {
	resolve := func(path string) string {
		if resolved, err := filepath.EvalSymlinks(path); err == nil {
			return resolved
		}
		return path
	}
	root := resolve(request.SourceRoot)
	if relative, err := filepath.Rel(resolve(request.Dir), root); err == nil {
		root = relative
	}
	return filepath.ToSlash(root)
}

func exists(dir *os.Root, file string) bool {
	_, err := dir.Lstat(file)
	return !errors.Is(err, fs.ErrNotExist)
}

type state uint8

const (
	absent state = iota
	differs
	current
)

func (p *plan) compare(dir *os.Root, ledger *Ledger, files []string) error {
	states := make([]state, len(files))
	err := inParallel(len(files), func(i int) (err error) {
		states[i], err = stateOf(dir, files[i], p.contents[files[i]], ledger.Owns(files[i]))
		return err
	})
	for i, file := range files {
		switch states[i] {
		case absent:
			p.Added = append(p.Added, file)
		case differs:
			p.Changed = append(p.Changed, file)
		case current:
			p.Unchanged++
		}
	}
	return err
}

func stateOf(dir *os.Root, file string, content []byte, owned bool) (state, error) {
	info, err := dir.Lstat(file)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return absent, nil
	case err != nil:
		return absent, err
	case !owned || !info.Mode().IsRegular():
		return absent, fmt.Errorf("%s is in the way and svcc did not write it; move it, or use another output directory", file)
	case info.Size() != int64(len(content)):
		return differs, nil
	}
	// The path is known to stay inside, and need not be opened step by step again.
	existing, err := os.ReadFile(filepath.Join(dir.Name(), file))
	if err != nil || !bytes.Equal(existing, content) {
		return differs, err
	}
	return current, nil
}

// inParallel calls do for 0 to n-1 and returns the error of the lowest index.
func inParallel(n int, do func(i int) error) error {
	errs := make([]error, runtime.GOMAXPROCS(0))
	var group errgroup.Group
	for part := range errs {
		group.Go(func() error {
			for i := part * n / len(errs); i < (part+1)*n/len(errs) && errs[part] == nil; i++ {
				errs[part] = do(i)
			}
			return errs[part]
		})
	}
	if group.Wait() == nil {
		return nil
	}
	return errs[slices.IndexFunc(errs, func(err error) bool { return err != nil })]
}
