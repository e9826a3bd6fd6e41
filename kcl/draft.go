package kcl

import (
	"errors"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Drafter defines packages as they will be once more files are written. It is
// safe for concurrent use.
type Drafter struct{ discovery *discovery }

// NewDrafter returns a drafter that applies the request's settings. Its Paths are not used.
func NewDrafter(request Request) (*Drafter, error) {
	d, err := newDiscovery(request)
	d.flags.entries = nil
	return &Drafter{d}, err
}

// Package returns the package of a directory, which need not exist, as if it
// held the drafts: sources by their absolute paths. Where the directory's
// settings list entries, a draft that they leave out is not among the Files.
func (d *Drafter) Package(path string, drafts map[string][]byte) (*Package, error) {
	dir, err := listDirectory(path, d.discovery.tree.realDir(path))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	config := d.discovery.configure(dir)
	names := slices.Sorted(maps.Keys(drafts))
	var p *Package
	if len(config.entries) == 0 {
		files := append([]string{}, names...)
		for _, source := range dir.sources {
			files = append(files, filepath.Join(path, source))
		}
		slices.Sort(files)
		p = d.discovery.define(dir, config, slices.Compact(files))
	} else {
		p = d.discovery.defineListed(dir, config, names)
	}
	p.drafts = drafts
	// The runtime needs a directory to work in.
	for !isDirectory(p.Dir) && filepath.Dir(p.Dir) != p.Dir {
		p.Dir = filepath.Dir(p.Dir)
	}
	return p, nil
}

// defineListed defines a package whose entries may name files that are yet to be written.
func (d *discovery) defineListed(dir *directory, config configuration, drafts []string) *Package {
	listed := &Package{}
	d.setDependencies(listed, config.root, config.settings)
	files := []string{}
	for _, entry := range config.entries {
		known := len(listed.Findings)
		found := d.expand(listed, entry, config.root)
		pattern := pathFrom(entry.dir, strings.NewReplacer("${KCL_MOD}", config.root, "${PWD}", ".").Replace(entry.text))
		for _, draft := range drafts {
			if matches, _ := doublestar.PathMatch(pattern, draft); matches || pattern == draft || pattern == dir.path {
				found, listed.Findings = append(found, draft), listed.Findings[:known]
			}
		}
		slices.Sort(found)
		for _, file := range found {
			if !slices.Contains(files, file) {
				files = append(files, file)
			}
		}
	}
	p := d.define(dir, config, files)
	p.Findings = append(p.Findings, listed.Findings...)
	return p
}

// WithDrafts returns a copy of a drafted package with other text in the same files.
func (p *Package) WithDrafts(drafts map[string][]byte) *Package {
	revised := *p
	revised.drafts = drafts
	return &revised
}
