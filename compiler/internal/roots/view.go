package roots

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/svcc-dev/svcc/compiler/internal/config"
	"github.com/svcc-dev/svcc/compiler/internal/read"
	"github.com/svcc-dev/svcc/compiler/internal/source"
	"github.com/svcc-dev/svcc/models"
	"github.com/svcc-dev/svcc/models/fspath"
)

// view is the part of the project that the user asked about.
type view struct {
	paths fspath.Set
	// files are the manifests in it.
	files []string
	// overlays are the directories of its kustomizations, and included the files that those take in.
	overlays fspath.Set
	included map[string]bool
}

func newView(settings *config.Settings, units []*source.Unit) view {
	v := view{paths: fspath.Set{}, overlays: fspath.Set{}, included: map[string]bool{}}
	for _, path := range settings.Paths {
		v.paths[path] = true
	}
	for _, u := range units {
		if _, isKCL := u.Source.(*source.Package); !isKCL && filepath.IsAbs(u.Path()) {
			v.files = append(v.files, u.Path())
		}
	}
	return v
}

// above returns the nearest directory at or above each of the job's paths that is
// wanted, where that lies outside them.
func (r *run) above(wanted func(dir string) bool) (dirs []string) {
	visited := map[string]bool{}
	for _, dir := range r.Settings.Paths {
		if !fspath.IsDir(dir) {
			dir = filepath.Dir(dir)
		}
		for ; !visited[dir] && fspath.Within(r.top(), dir); dir = filepath.Dir(dir) {
			if visited[dir] = true; wanted(dir) {
				if !r.view.paths.Holds(dir) {
					dirs = append(dirs, dir)
				}
				break
			}
		}
	}
	return dirs
}

// narrow reports whether a root from outside the view takes in any of it. If the view
// only defines, includes or patches objects, the root's other objects become context. Any
// other file, such as a chart's values, may bear on them all.
func (v view) narrow(root *root) bool {
	if root.failure != nil {
		return slices.ContainsFunc(root.inputs, v.paths.Holds)
	}
	taken := slices.DeleteFunc(slices.Clone(root.consumed()), func(file string) bool { return !v.paths.Holds(file) })
	// A file that a ConfigMap is made of is not consumed, and may hold a release's values.
	if len(root.charts) == 0 {
		taken = append(taken, slices.DeleteFunc(slices.Clone(root.inputs), func(file string) bool { return !v.paths[file] })...)
	}
	if len(taken) == 0 {
		return false
	}
	context, written := map[*models.Object]bool{}, map[string]bool{}
	for _, object := range root.rendering.Objects {
		context[object] = true
		for _, document := range append([]*models.Object{object}, root.rendering.Written[object]...) {
			if file := document.Root.File; v.paths.Holds(file) || v.included[file] {
				context[object], written[file] = false, true
			}
		}
	}
	if !slices.ContainsFunc(taken, func(file string) bool { return !written[file] && !v.overlays.Holds(file) }) {
		root.context = context
		if root.deployer == nil && root.file != "" {
			root.elsewhere = map[string]bool{}
			for _, file := range root.consumed() {
				root.elsewhere[file] = !v.paths.Holds(file) && !v.included[file]
			}
		}
	}
	return true
}

// keep returns the units without what the renderings stand in for. A consumed file
// keeps the faults of its text, which a renderer may pass over. A file that a root's
// failure explains is not listed as unjudged again.
func (v view) keep(units []*source.Unit, consumed, explained map[string]bool) (kept []*source.Unit) {
	for _, u := range units {
		switch _, isKCL := u.Source.(*source.Package); {
		case isKCL && consumed[u.Info().File]:
		case consumed[u.Path()] && !u.IsOutput():
			faults := slices.DeleteFunc(slices.Clone(u.Findings), func(f models.Finding) bool { return !v.outlivesRendering(u, f) })
			if len(faults) > 0 {
				kept = append(kept, &source.Unit{Source: u.Source, Content: source.Content{Findings: faults}})
			}
		case explained[u.Path()]:
			u.Unjudged = nil
			if read.IsChartTemplate(u.Path()) {
				u.Findings = slices.DeleteFunc(u.Findings, isAboutAction)
			}
			fallthrough
		default:
			kept = append(kept, u)
		}
	}
	return kept
}

// outlivesRendering reports whether a finding about a file still holds once it has been rendered.
func (v view) outlivesRendering(u *source.Unit, f models.Finding) bool {
	switch {
	case f.Site.Object != nil, f.Rule == "input/template":
		return false
	case f.Rule == "input/not-a-manifest":
		// The user may well name a file of values, or a JSON patch.
		return !v.paths[u.Path()] || len(u.Objects) > 0
	case f.Rule == "input/syntax":
		return !read.IsChartTemplate(u.Path())
	}
	return true
}

// isAboutAction reports whether a finding is about a value that Helm would have filled in. One in quotes is valid YAML.
func isAboutAction(f models.Finding) bool {
	return f.Site.Object != nil && strings.Contains(f.Site.Object.Root.At(f.Site.Path).Str(), "{{")
}

func isYAML(file string) bool {
	return strings.HasSuffix(file, ".yaml") || strings.HasSuffix(file, ".yml")
}
