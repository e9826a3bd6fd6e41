package kcl

import (
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/svcc-dev/svcc/models"
	"github.com/svcc-dev/svcc/models/fspath"
)

// PackageCacheDir returns where the `kcl` tool keeps what it downloads, or "".
func PackageCacheDir(workDir string) string {
	if dir := os.Getenv("KCL_PKG_PATH"); dir != "" {
		return fspath.Absolute(workDir, dir)
	}
	if home, err := os.UserHomeDir(); err == nil {
		return filepath.Join(home, ".kcl", "kpm")
	}
	return ""
}

// dependencySet is every module that a program can import, by name.
type dependencySet struct {
	dirs        map[string]string
	unavailable map[string]models.Finding
}

// dependencies resolves what the module at root needs, directly or not; root is
// "" for a program in no module. The given directories come before anything
// declared, and then the declaration nearest to root wins.
func (d *discovery) dependencies(root string, given map[string]string) dependencySet {
	set := dependencySet{map[string]string{}, map[string]models.Finding{}}
	maps.Copy(set.dirs, given)
	var queue []*moduleFile
	if root != "" {
		queue = append(queue, d.module(root))
	}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		queue = append(queue, d.module(given[name]))
	}
	lock := sync.OnceValue(func() *moduleFile {
		if path := filepath.Join(root, modFileName+".lock"); root != "" && fspath.IsFile(path) {
			return readModuleFile(path, d.request.Scope)
		}
		return &moduleFile{}
	})
	for i := 0; i < len(queue); i++ {
		owner := queue[i]
		for _, wanted := range owner.dependencies {
			name := importName(wanted.name)
			if _, failed := set.unavailable[name]; failed || set.dirs[name] != "" {
				continue
			}
			// The lock file holds the choice among the versions that dependencies
			// ask for, and the version of one that names none.
			if wanted.path == "" && (owner.dir != root || cmp.Or(wanted.version, wanted.ref) == "") {
				wanted = lock().pin(wanted)
			}
			dir := d.findDependency(wanted, owner.dir, root)
			switch {
			case dir == "":
				set.unavailable[name] = missingDependency(wanted)
			case len(d.module(dir).findings) > 0:
				set.unavailable[name] = d.module(dir).findings[0]
			default:
				set.dirs[name], queue = dir, append(queue, d.module(dir))
			}
		}
	}
	return set
}

// pin returns the dependency at the version that the lock file m records.
func (m *moduleFile) pin(wanted dependency) dependency {
	for _, locked := range m.dependencies {
		if importName(locked.name) == importName(wanted.name) && cmp.Or(locked.version, locked.ref) != "" {
			wanted.version, wanted.ref, wanted.fullName = locked.version, locked.ref, locked.fullName
		}
	}
	return wanted
}

func (d *discovery) isModule(dir string) bool { return d.tree.moduleRoot(dir) == dir }

func (d *discovery) findDependency(wanted dependency, owner, root string) string {
	if wanted.path != "" {
		if dir := fspath.Absolute(owner, wanted.path); d.isModule(dir) {
			return d.innerModule(dir, wanted.inner)
		}
		return d.enclosingModule(owner, wanted)
	}
	stores := []string{d.cacheDir}
	if root != "" {
		stores = []string{filepath.Join(root, "vendor"), d.cacheDir}
	}
	version := cmp.Or(wanted.ref, wanted.version)
	names := []string{wanted.name, importName(wanted.name), wanted.inner, strings.TrimSuffix(path.Base(wanted.source), ".git")}
	for _, store := range stores {
		if store == "" {
			continue
		}
		for _, name := range names {
			if name == "" || name == "." {
				continue
			}
			if dir := d.innerModule(filepath.Join(store, name+"_"+version), wanted.inner); dir != "" {
				return dir
			}
			// A directory with no version in its name has to say which it holds.
			if dir := d.innerModule(filepath.Join(store, name), wanted.inner); dir != "" &&
				(wanted.ref == "" && wanted.version == "" || d.module(dir).version == version) {
				return dir
			}
		}
		if wanted.fullName != "" {
			if dir := d.innerModule(filepath.Join(store, wanted.fullName), wanted.inner); dir != "" {
				return dir
			}
		}
	}
	return ""
}

// enclosingModule serves a path such as ../../../lib that climbs out of a
// module and back in by name, in a checkout whose directory is named otherwise.
func (d *discovery) enclosingModule(owner string, wanted dependency) string {
	outside := filepath.Dir(fspath.Absolute(owner, wanted.path))
	for dir := owner; filepath.Dir(dir) != dir; dir = filepath.Dir(dir) {
		if filepath.Dir(dir) == outside && d.isModule(dir) && d.module(dir).name == filepath.Base(wanted.path) {
			return dir
		}
	}
	return ""
}

// innerModule returns the module of that name at or below dir. With no name it
// returns dir, if that is a module.
func (d *discovery) innerModule(dir, name string) string {
	if d.isModule(dir) && (name == "" || d.module(dir).name == name) {
		return dir
	}
	if name == "" {
		return ""
	}
	return d.innerModules.get([2]string{dir, name}, func() (found string) {
		// What cannot be read is reported as a missing dependency.
		_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && entry.Name() == modFileName && d.module(filepath.Dir(path)).name == name {
				found = filepath.Dir(path)
				return fs.SkipAll
			}
			return nil
		})
		return found
	})
}

func missingDependency(wanted dependency) models.Finding {
	flag := fmt.Sprintf("-E %s=DIR", importName(wanted.name))
	if wanted.path != "" {
		return definitionError(ruleMissingDependency, wanted.position,
			fmt.Sprintf("dependency %q is not at %q: there is no kcl.mod there", wanted.name, wanted.path),
			"correct the path, or pass "+flag)
	}
	name := strings.TrimSpace(fmt.Sprintf("%q %s", wanted.name, cmp.Or(wanted.ref, wanted.version)))
	return definitionError(ruleMissingDependency, wanted.position,
		fmt.Sprintf("dependency %s is not in vendor/ or the KCL package cache, and svcc downloads nothing", name),
		"run `kcl mod update` in the package's directory, set KCL_PKG_PATH to a cache that has it, or pass "+flag)
}
