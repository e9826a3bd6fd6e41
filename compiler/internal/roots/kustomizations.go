package roots

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/svcc-dev/svcc/compiler/internal/read"
	"github.com/svcc-dev/svcc/compiler/internal/render"
	"github.com/svcc-dev/svcc/compiler/internal/render/kustomize"
	"github.com/svcc-dev/svcc/models"
	"github.com/svcc-dev/svcc/models/fspath"
	"github.com/svcc-dev/svcc/models/project"
)

// kustomizationIn returns the path of a directory's kustomization, or "".
func kustomizationIn(dir string) string {
	for _, name := range read.KustomizationNames {
		if file := filepath.Join(dir, name); fspath.IsFile(file) {
			return file
		}
	}
	return ""
}

// outline is what a kustomization names, as far as finding roots needs it.
type outline struct {
	file string
	// isRoot is false for a component, and for another kind of object in a file of that name.
	isRoot, isComponent bool
	// dirs are the real paths of the directories that it includes, and files its other inputs.
	dirs, files []string
}

// includes holds the outline of each directory that was asked for, by its real path.
type includes map[string]*outline

func (r *run) outlineOf(dir string) *outline {
	if known := r.includes[dir]; known != nil {
		return known
	}
	o := &outline{file: kustomizationIn(dir)}
	if r.includes[dir] = o; o.file == "" {
		return o
	}
	// Whatever is wrong with the file, rendering it will say.
	var document *models.Value
	if documents, _ := r.documents(o.file); len(documents) > 0 {
		document = documents[0]
	}
	apiVersion := document.Get("apiVersion").Str()
	o.isComponent = document.Get("kind").Str() == "Component"
	o.isRoot = !o.isComponent && (document.Get("spec") == nil || apiVersion == "" || strings.HasPrefix(apiVersion, "kustomize.config.k8s.io/"))
	for _, key := range []string{"resources", "bases", "components", "generators", "transformers", "validators", "patches", "patchesStrategicMerge", "patchesJson6902"} {
		for _, entry := range document.Get(key).Elements() {
			if entry.Is(models.KindMap) {
				entry = entry.Get("path")
			}
			if path := fspath.Absolute(dir, filepath.FromSlash(entry.Str())); entry.Str() == "" {
				continue
			} else if fspath.IsDir(path) {
				o.dirs = append(o.dirs, project.Resolve(path))
			} else {
				o.files = append(o.files, path)
			}
		}
	}
	for _, generator := range document.Get("configMapGenerator").Elements() {
		for _, entry := range slices.Concat(generator.Get("files").Elements(), generator.Get("envs").Elements()) {
			name := entry.Str()[strings.Index(entry.Str(), "=")+1:]
			o.files = append(o.files, fspath.Absolute(dir, filepath.FromSlash(name)))
		}
	}
	return o
}

// reach adds a directory, and all that it includes, to a set. It returns the files of those that it added.
func (r *run) reach(dir string, reached map[string]bool) (files []string) {
	if reached[dir] {
		return nil
	}
	reached[dir] = true
	o := r.outlineOf(dir)
	files = append([]string{o.file}, o.files...)
	for _, included := range o.dirs {
		files = append(files, r.reach(included, reached)...)
	}
	return files
}

// kustomizationSeeds returns the kustomizations in or just above the view that no other of them includes.
func (r *run) kustomizationSeeds(files []string) (seeds []*root) {
	var dirs []string
	for _, file := range files {
		dirs = append(dirs, filepath.Dir(file))
	}
	dirs = append(dirs, r.above(func(dir string) bool { return kustomizationIn(dir) != "" })...)
	slices.Sort(dirs)
	dirs = slices.DeleteFunc(slices.Compact(dirs), func(dir string) bool {
		return !r.outlineOf(project.Resolve(dir)).isRoot || read.IsChartTemplate(kustomizationIn(dir))
	})
	included, reached := map[string]bool{}, map[string]bool{}
	for _, dir := range dirs {
		for _, base := range r.outlineOf(project.Resolve(dir)).dirs {
			r.reach(base, included)
		}
	}
	// What the true roots do not reach is part of a cycle, which rendering reports.
	for _, mayBeIncluded := range []bool{false, true} {
		for _, dir := range dirs {
			if resolved := project.Resolve(dir); !reached[resolved] && (mayBeIncluded || !included[resolved]) {
				r.reach(resolved, reached)
				seeds = append(seeds, r.kustomizationSeed(dir))
			}
		}
	}
	return seeds
}

func (r *run) kustomizationSeed(dir string) *root {
	file := kustomizationIn(dir)
	seed := r.newSeed(dir, "", r.Settings.Relative(dir), file)
	seed.file, seed.isOuter = file, !r.view.paths.Holds(file)
	seed.inputs = r.reach(project.Resolve(dir), map[string]bool{})
	seed.render = func() (*render.Rendering, error) { return r.kustomize(seed, kustomize.Request{Dir: dir}) }
	return seed
}
