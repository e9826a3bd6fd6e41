package kcl

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/svcc-dev/svcc/models/fspath"
	"github.com/svcc-dev/svcc/models/project"
)

// The files that mark a Kusion stack and its project.
const (
	stackFileName   = "stack.yaml"
	projectFileName = "project.yaml"
)

// directory is what one listing says about a directory.
type directory struct {
	// path is as the user reaches it, and realPath has no symbolic links.
	path, realPath                           string
	sources                                  []string
	hasMod, hasSettings, hasStack, hasConfig bool
	subdirs, links                           []string
}

// isProgramFile reports whether a file of that name belongs to its directory's
// program. Editors' locks and macOS's attribute files are named after sources.
func isProgramFile(name string) bool {
	return IsSource(name) && !strings.HasSuffix(name[:len(name)-len(".k")], "_test") &&
		!strings.HasPrefix(name, ".#") && !strings.HasPrefix(name, "._")
}

func listDirectory(path, realPath string) (*directory, error) {
	entries, err := os.ReadDir(path)
	dir := &directory{path: path, realPath: realPath}
	for _, entry := range entries {
		name, isLink := entry.Name(), entry.Type()&(fs.ModeSymlink|fs.ModeIrregular) != 0
		switch {
		case entry.IsDir():
			dir.subdirs = append(dir.subdirs, name)
		case isLink && fspath.IsDir(filepath.Join(path, name)):
			dir.links = append(dir.links, name)
		case name == modFileName:
			dir.hasMod = true
		case name == settingsFileName:
			dir.hasSettings = true
		case name == project.ConfigName:
			dir.hasConfig = true
		case name == stackFileName:
			dir.hasStack = true
		case isProgramFile(name):
			dir.sources = append(dir.sources, name)
		}
	}
	return dir, err
}

// walker lists trees in parallel, each real directory once.
type walker struct {
	*discovery
	running sync.WaitGroup
	slots   chan struct{}

	mu      sync.Mutex
	visited map[string]bool
	dirs    []*directory
	links   []string
	errs    []error
}

// walk returns the directories at and below the roots, sorted. Symbolic links
// wait for everything else, so that a directory is known by its own name when
// it has several, whatever the scheduling.
func (d *discovery) walk(roots []string) ([]*directory, error) {
	w := &walker{discovery: d, slots: make(chan struct{}, 2*runtime.GOMAXPROCS(0)), visited: map[string]bool{}}
	for len(roots) > 0 {
		slices.Sort(roots)
		for _, root := range roots {
			w.visit(root, d.tree.realDir(root))
			w.running.Wait()
		}
		roots, w.links = slices.DeleteFunc(w.links, w.leadsUp), nil
	}
	slices.SortFunc(w.errs, func(a, b error) int { return cmp.Compare(a.Error(), b.Error()) })
	slices.SortFunc(w.dirs, func(a, b *directory) int { return cmp.Compare(a.path, b.path) })
	return w.dirs, errors.Join(w.errs...)
}

// leadsUp reports whether a link points at a directory that holds it.
func (w *walker) leadsUp(link string) bool {
	return fspath.Within(w.tree.realDir(link), w.tree.realDir(filepath.Dir(link)))
}

func (w *walker) visit(path, realPath string) {
	w.mu.Lock()
	visited := w.visited[realPath]
	w.visited[realPath] = true
	w.mu.Unlock()
	if visited {
		return
	}
	dir, err := listDirectory(path, realPath)
	var links []string
	for _, name := range dir.links {
		if link := filepath.Join(path, name); !w.passesOver(link) {
			links = append(links, link)
		}
	}
	w.mu.Lock()
	w.dirs, w.links = append(w.dirs, dir), append(w.links, links...)
	if err != nil {
		w.errs = append(w.errs, fmt.Errorf("cannot read directory %s: %w", fspath.Relative(w.request.Dir, path), fspath.Reason(err)))
	}
	w.mu.Unlock()

	// Batches keep a wide directory from costing a goroutine for each child.
	for names := range slices.Chunk(dir.subdirs, 32) {
		descend := func() {
			for _, name := range names {
				if child := filepath.Join(path, name); !w.passesOver(child) {
					w.visit(child, filepath.Join(realPath, name))
				}
			}
		}
		select {
		case w.slots <- struct{}{}:
			w.running.Go(func() {
				descend()
				<-w.slots
			})
		default:
			descend()
		}
	}
}

// passesOver reports whether the search leaves a directory out.
func (w *walker) passesOver(path string) bool {
	return filepath.Base(path)[0] == '.' || path == w.cacheDir || w.excludes(path) || w.isVendored(path)
}

// isVendored recognises vendor/NAME_VERSION, where `kcl` copies a module's dependencies.
func (w *walker) isVendored(path string) bool {
	vendor := filepath.Dir(path)
	return filepath.Base(vendor) == "vendor" && strings.Contains(filepath.Base(path), "_") &&
		w.isModule(filepath.Dir(vendor)) && w.isModule(path)
}
