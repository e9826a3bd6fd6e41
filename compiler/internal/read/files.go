package read

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/svcc-dev/svcc/compiler/internal/read/terraform"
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
}

// Files lists the YAML, JSON and Terraform files below the absolute paths, in
// order and each once. A path that is no directory counts whatever its name.
// Below a path, hidden directories, links to directories and whatever exclude
// (which may be nil) matches are left out.
func Files(paths []string, exclude func(absPath string) bool) ([]File, error) {
	w := walker{exclude: exclude, patches: newPatchIndex()}
	for _, path := range paths {
		path = filepath.Clean(path)
		info, err := os.Stat(path)
		if err != nil {
			return nil, err
		}
		w.patches.lookAbove(path)
		if !info.IsDir() {
			w.files = append(w.files, File{Path: path, Explicit: true})
		} else if err := w.directory(path); err != nil {
			return nil, err
		}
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
				modules[dir] = terraform.NewModule(dir)
			}
			files[i].module = modules[dir]
		}
	}
	return files, nil
}

type walker struct {
	exclude func(string) bool
	patches *patchIndex
	files   []File
	links   []string
}

func (w *walker) directory(dir string) error {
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
		wanted := hasReadableExtension(name)
		if entry.IsDir() {
			wanted = !strings.HasPrefix(name, ".")
		}
		switch {
		case !wanted || w.exclude != nil && w.exclude(path):
		case entry.IsDir():
			if err := w.directory(path); err != nil {
				return err
			}
		case entry.Type().IsRegular():
			w.files = append(w.files, File{Path: path})
		case entry.Type()&os.ModeSymlink != 0 && !strings.HasPrefix(name, ".#"): // not an editor's lock
			w.links = append(w.links, path)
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
			realDirs[dir] = resolveLinks(dir)
		}
		seen[filepath.Join(realDirs[dir], name)] = true
	}
	for _, link := range w.links {
		if info, err := os.Stat(link); err == nil && !info.Mode().IsRegular() {
			continue
		}
		if target := resolveLinks(link); !seen[target] {
			seen[target] = true
			w.files = append(w.files, File{Path: link})
		}
	}
}

func resolveLinks(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}

func hasReadableExtension(name string) bool {
	switch strings.ToLower(filepath.Ext(name)) {
	case ".yaml", ".yml", ".json", ".tf":
		return true
	}
	return false
}
