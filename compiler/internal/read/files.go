package read

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/svcc-dev/svcc/compiler/internal/read/terraform"
	"github.com/svcc-dev/svcc/models/fspath"
	"github.com/svcc-dev/svcc/models/project"
)

// File is a file that may hold manifests.
type File struct {
	// Path is absolute.
	Path string
	// Explicit marks a file that the user named. It is held to more: what would
	// be passed over in a directory for being broken is a finding.
	Explicit bool
	// Patch marks a file that a kustomization lists as a patch. It is passed
	// over or, if it is Explicit, read as partial objects.
	Patch bool
	// module is set for Terraform, and shared by the files of a directory.
	module *terraform.Module
	// outside marks a path that leads out of the scope, and so is not read.
	outside bool
}

// Files lists the YAML, JSON and Terraform files below the absolute paths, in
// order and each once. A path that is no directory counts whatever its name.
// Below a path, hidden directories and whatever exclude (which may be nil)
// matches are left out. Links are followed as far as the scope goes.
func Files(paths []string, exclude func(absPath string) bool, within *project.Scope) ([]File, error) {
	w := walker{exclude: exclude, scope: within, patches: newPatchIndex(within), visited: map[string]bool{}}
	for _, path := range paths {
		path = filepath.Clean(path)
		info, err := os.Stat(path)
		if err != nil {
			return nil, err
		}
		w.patches.lookAbove(path)
		if !info.IsDir() {
			w.files = append(w.files, File{Path: path, Explicit: true, outside: within.Check(path) != nil})
		} else if err := w.directory(path, project.Resolve(path)); err != nil {
			return nil, err
		}
	}
	if err := w.followDirectoryLinks(); err != nil {
		return nil, err
	}
	w.addLinks()
	slices.SortFunc(w.files, func(a, b File) int {
		if order := cmp.Compare(a.Path, b.Path); order != 0 || a.Explicit == b.Explicit {
			return order
		}
		if a.Explicit {
			return -1
		}
		return 1
	})
	files := slices.CompactFunc(w.files, func(a, b File) bool { return a.Path == b.Path })
	modules := map[string]*terraform.Module{}
	for i, file := range files {
		files[i].Patch = w.patches.isPatch(file.Path)
		if terraform.IsFile(file.Path) {
			dir := filepath.Dir(file.Path)
			if modules[dir] == nil {
				modules[dir] = terraform.NewModule(dir, within)
			}
			files[i].module = modules[dir]
		}
	}
	return files, nil
}

type walker struct {
	exclude func(string) bool
	scope   *project.Scope
	patches *patchIndex
	files   []File
	// visited holds the real path of each directory that was listed.
	visited               map[string]bool
	links, directoryLinks []string
}

func (w *walker) directory(dir, realDir string) error {
	if w.visited[realDir] {
		return nil
	}
	w.visited[realDir] = true
	inScope := w.scope.Holds(realDir)
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	prefix := strings.TrimSuffix(dir, string(filepath.Separator)) + string(filepath.Separator)
	for _, entry := range entries {
		name := entry.Name()
		path := prefix + name
		if slices.Contains(kustomizationNames, name) {
			w.patches.add(path)
		}
		wanted, isLink := hasReadableExtension(name), entry.Type()&os.ModeSymlink != 0
		isDirectoryLink := isLink && fspath.IsDir(path)
		if entry.IsDir() || isDirectoryLink {
			wanted = !strings.HasPrefix(name, ".")
		}
		switch {
		case !wanted || w.exclude != nil && w.exclude(path):
		case entry.IsDir():
			if err := w.directory(path, filepath.Join(realDir, name)); err != nil {
				return err
			}
		case isDirectoryLink:
			w.directoryLinks = append(w.directoryLinks, path)
		case entry.Type().IsRegular():
			w.files = append(w.files, File{Path: path, outside: !inScope && w.scope.Check(path) != nil})
		case isLink && !strings.HasPrefix(name, ".#"): // not an editor's lock
			w.links = append(w.links, path)
		}
	}
	return nil
}

// followDirectoryLinks comes after the rest, so that a directory with several
// names is known by its own. As for KCL, a link to a directory above it is passed over.
func (w *walker) followDirectoryLinks() error {
	for i := 0; i < len(w.directoryLinks); i++ {
		link := w.directoryLinks[i]
		target := project.Resolve(link)
		if below, err := filepath.Rel(target, project.Resolve(filepath.Dir(link))); err == nil && filepath.IsLocal(below) {
			continue
		}
		if !w.scope.Holds(target) {
			w.files = append(w.files, File{Path: link, outside: true})
		} else if err := w.directory(link, target); err != nil {
			return err
		}
	}
	return nil
}

// addLinks adds the links to files that are not in view already, since a file
// read twice would define everything twice. A broken link is kept, to be reported.
func (w *walker) addLinks() {
	if len(w.links) == 0 {
		return
	}
	seen := map[string]bool{}
	realDirs := map[string]string{}
	for _, file := range w.files {
		dir, name := filepath.Split(file.Path)
		if _, known := realDirs[dir]; !known {
			realDirs[dir] = project.Resolve(dir)
		}
		seen[filepath.Join(realDirs[dir], name)] = true
	}
	for _, link := range w.links {
		if info, err := os.Stat(link); err == nil && !info.Mode().IsRegular() {
			continue
		}
		if target := project.Resolve(link); !seen[target] {
			seen[target] = true
			w.files = append(w.files, File{Path: link, outside: w.scope.Check(link) != nil})
		}
	}
}

func hasReadableExtension(name string) bool {
	switch strings.ToLower(filepath.Ext(name)) {
	case ".yaml", ".yml", ".json", ".tf":
		return true
	}
	return false
}
