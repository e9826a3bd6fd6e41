package compiler

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/svcc-dev/svcc/compiler/internal/outdir"
	"github.com/svcc-dev/svcc/models/fspath"
)

// outputIndex recognises files that a build wrote. Read beside their sources,
// they would make every Service look defined twice.
type outputIndex struct {
	paths    []string
	packages map[string]bool
	names    []string
	ledgers  map[string]*outdir.Ledger
}

func newOutputIndex(paths []string, packages []*unit) *outputIndex {
	index := &outputIndex{paths, map[string]bool{}, outputNames(), map[string]*outdir.Ledger{}}
	for _, u := range packages {
		index.packages[filepath.Join(u.pkg.Dir, u.pkg.Stem)] = true
	}
	return index
}

// originOf returns the package that a file was built from, or "" if no build
// wrote it, and whether this run covers that package.
func (x *outputIndex) originOf(file string) (origin string, inView bool) {
	if !slices.Contains(x.names, filepath.Base(file)) {
		return "", false
	}
	for dir := filepath.Dir(file); ; dir = filepath.Dir(dir) {
		if ledger := x.ledger(dir); ledger != nil && ledger.Owns(fspath.Relative(dir, file)) {
			origin = filepath.Join(ledger.SourceRoot(dir), fspath.Relative(dir, filepath.Dir(file)))
			// A stale output counts too: its package is gone, but not its place.
			covered := slices.ContainsFunc(x.paths, func(path string) bool { return fspath.Within(path, origin) })
			return origin, x.packages[origin] || covered && len(x.packages) > 0
		}
		if filepath.Dir(dir) == dir {
			return "", false
		}
	}
}

func (x *outputIndex) ledger(dir string) *outdir.Ledger {
	ledger, known := x.ledgers[dir]
	if !known {
		// With a damaged ledger the files are checked like any others.
		ledger, _ = outdir.ReadLedger(os.DirFS(dir), x.names)
		x.ledgers[dir] = ledger
	}
	return ledger
}
