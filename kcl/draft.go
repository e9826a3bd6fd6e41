package kcl

import (
	"bytes"
	"errors"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/svcc-dev/svcc/models/fspath"
	"github.com/svcc-dev/svcc/models/text"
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
// held the drafts, which are absolute paths. Where the directory's settings list
// entries, a draft that they leave out is not among the Files. To evaluate it,
// see [Package.WithDrafts].
func (d *Drafter) Package(path string, drafts []string) (*Package, error) {
	dir, err := listDirectory(path, d.discovery.tree.realDir(path))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	config := d.discovery.configure(dir)
	var p *Package
	if len(config.entries) == 0 {
		files := slices.Clone(drafts)
		for _, source := range dir.sources {
			files = append(files, filepath.Join(path, source))
		}
		slices.Sort(files)
		p = d.discovery.define(dir, config, slices.Compact(files))
	} else {
		p = d.discovery.defineListed(dir, config, drafts)
	}
	// The runtime needs a directory to work in.
	for !fspath.IsDir(p.Dir) && filepath.Dir(p.Dir) != p.Dir {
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
		pattern := fspath.Absolute(entry.dir, strings.NewReplacer("${KCL_MOD}", config.root, "${PWD}", ".").Replace(entry.text))
		for _, draft := range drafts {
			if pattern == draft || pattern == dir.path || matchesGlob(pattern, draft) {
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

// matchesGlob is false for a pattern that is bad or too large, which expand reports.
func matchesGlob(pattern, path string) bool {
	if !text.IsModestGlob(pattern) {
		return false
	}
	matches, _ := doublestar.PathMatch(pattern, path)
	return matches
}

// WithDrafts returns a package that evaluates as p will once the drafts, which
// are sources by their absolute paths, are written.
func (p *Package) WithDrafts(drafts map[string][]byte) *Package {
	drafted := *p
	drafted.drafts = maps.Clone(drafts)
	first := slices.IndexFunc(p.Files, fspath.IsFile)
	if first < 0 {
		return &drafted
	}
	// Beside a file that exists, KCL silently drops an entry that does not. So
	// the text of each such draft joins that of the nearest file before it.
	drafted.Files = nil
	texts := map[string][][]byte{}
	host := p.Files[first]
	for _, file := range p.Files {
		source, isDraft := drafts[file]
		if !isDraft || fspath.IsFile(file) {
			host, drafted.Files = file, append(drafted.Files, file)
		}
		if !isDraft {
			var err error
			if source, err = readDecoded(file); err != nil {
				return p // whose evaluation reports it
			}
		}
		if len(source) > 0 {
			texts[host] = append(texts[host], source)
		}
	}
	for host, sources := range texts {
		drafted.drafts[host] = bytes.Join(sources, []byte("\n"))
	}
	return &drafted
}

func readDecoded(path string) ([]byte, error) {
	data, err := readSourceFile(path)
	if err != nil {
		return nil, err
	}
	return text.Decode(data)
}
