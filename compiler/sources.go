package compiler

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/svcc-dev/svcc/compiler/internal/read"
	"github.com/svcc-dev/svcc/kcl"
	"github.com/svcc-dev/svcc/models"
	"github.com/svcc-dev/svcc/models/fspath"
	"github.com/svcc-dev/svcc/models/text"
)

// ErrNothingFound is the error of a job that found nothing to work on.
var ErrNothingFound = errors.New("nothing found")

// unit is one source on its way through the pipeline.
type unit struct {
	source *models.Source
	// pkg is set for a KCL package, and read for any other source.
	pkg  *kcl.Package
	read func() read.Result

	evaluated *kcl.Result
	printed   string
	skipped   map[string]int
	// overlays and unreadPods are as in [read.Result].
	overlays   []*models.Object
	unreadPods bool
	// objects are lowered. declarations maps those that lowering made to what
	// the author declared.
	objects      []*models.Object
	declarations map[*models.Object]*models.Object
	findings     []models.Finding
	failed       bool
	output       []byte
}

// splitPaths sorts the arguments into those that can hold KCL and those that
// can hold manifests. A directory is both.
func (r *run) splitPaths() (forKCL, forManifests []string) {
	for _, path := range r.Paths {
		isDir := fspath.IsDir(path)
		if isDir || kcl.IsSource(path) {
			forKCL = append(forKCL, path)
		}
		if isDir || !kcl.IsSource(path) {
			forManifests = append(forManifests, path)
		}
	}
	return forKCL, forManifests
}

// kclUnits returns the packages of a job that reads only KCL.
func (r *run) kclUnits() ([]*unit, error) {
	if r.readsStdin {
		return nil, errors.New("KCL is not read from standard input; name a file or a directory")
	}
	for _, path := range r.Paths {
		if !kcl.IsSource(path) && !fspath.IsDir(path) {
			return nil, fmt.Errorf("%w to build in %s, which is not a KCL file; `svcc check` and `svcc import` read manifests",
				ErrNothingFound, r.relative(path))
		}
	}
	return r.packageUnits(r.Paths)
}

// allUnits returns every source in view: packages first, then manifests.
func (r *run) allUnits() ([]*unit, error) {
	forKCL, forManifests := r.splitPaths()
	packages, err := r.packageUnits(forKCL)
	if err != nil {
		return nil, err
	}
	manifests, err := r.manifestUnits(forManifests, packages)
	return slices.Concat(packages, manifests), err
}

func (r *run) packageUnits(paths []string) (units []*unit, err error) {
	request := kcl.Request{
		Dir: r.Dir, Paths: paths, PerFile: r.PerFile, Exclude: r.config.Excludes, Scope: r.scope,
		Options: r.Args, Overrides: r.Overrides, Settings: r.Settings, External: r.External,
	}
	request.FoundConfig = func(path string) {
		if r.Config == "" && filepath.Dir(path) != r.config.Dir {
			r.note(fmt.Sprintf("%s is not used, since it is below the paths given; name %s by itself to use it",
				r.relative(path), r.relative(filepath.Dir(path))))
		}
	}
	var packages []*kcl.Package
	if len(paths) > 0 {
		if packages, err = kcl.Discover(request); err != nil {
			return nil, err
		}
	}
	if r.Source != "" {
		inline, err := kcl.Inline("<source>", r.Source, request)
		if err != nil {
			return nil, err
		}
		packages = append(packages, inline)
	}
	for _, pkg := range packages {
		u := &unit{source: pkg.Source, pkg: pkg}
		pkg.Source.Cluster = cmp.Or(r.config.ClusterOf(u.path()), pkg.Source.Cluster)
		units = append(units, u)
	}
	return units, nil
}

// path is what the globs of svcc.yaml are matched against.
func (u *unit) path() string {
	if u.pkg != nil && filepath.Dir(u.source.File) != u.pkg.Dir {
		return u.pkg.Dir
	}
	return u.source.File
}

func (r *run) manifestUnits(paths []string, packages []*unit) ([]*unit, error) {
	files, err := read.Files(paths, r.config.Excludes, r.scope)
	if err != nil {
		return nil, err
	}
	outputs := newOutputIndex(r.Paths, packages)
	var units []*unit
	for _, file := range files {
		source := r.fileSource(file.Path)
		u := &unit{source: source, read: func() read.Result { return file.Read(source) }}
		if origin, inView := outputs.originOf(file.Path); inView {
			u.read = func() read.Result { return read.Result{Skipped: map[string]int{"svcc output": 1}} }
		} else if origin != "" {
			source.Cluster = cmp.Or(source.Cluster, r.config.ClusterOf(origin))
		}
		units = append(units, u)
	}
	if r.readsStdin {
		u, err := r.stdinUnit()
		if err != nil {
			return nil, err
		}
		units = append(units, u)
	}
	return units, nil
}

func (r *run) fileSource(path string) *models.Source {
	return &models.Source{Name: r.relative(path), File: path, Unit: filepath.Dir(path), Cluster: r.config.ClusterOf(path)}
}

func (r *run) stdinUnit() (*unit, error) {
	if r.Stdin == nil {
		return nil, errors.New("there is no standard input to read")
	}
	data, err := text.Read(r.Stdin)
	if err != nil {
		return nil, fmt.Errorf("cannot read standard input: %w", err)
	}
	const label = "<stdin>"
	return textUnit(&models.Source{Name: label, File: label, Unit: label, Text: string(data)}), nil
}

func textUnit(source *models.Source) *unit {
	return &unit{source: source, read: func() read.Result { return read.Text([]byte(source.Text), source) }}
}

func (r *run) textUnits() []*unit {
	units := make([]*unit, len(r.Manifests))
	for i, source := range r.Manifests {
		units[i] = textUnit(source)
	}
	return units
}

// givenUnits returns the caller's objects, a unit for each source.
func (r *run) givenUnits() []*unit {
	const label = "<input>"
	unnamed := &models.Source{Name: label, File: label, Unit: label}
	var units []*unit
	bySource := map[*models.Source][]*models.Object{}
	for _, object := range r.Objects {
		if object.Source == nil {
			named := *object
			named.Source, object = unnamed, &named
		}
		source := object.Source
		if bySource[source] == nil {
			units = append(units, &unit{source: source, read: func() read.Result { return read.Result{Objects: bySource[source]} }})
		}
		bySource[source] = append(bySource[source], object)
	}
	return units
}

func (r *run) nothingFound(job, wanted string, units []*unit) error {
	places := slices.Clone(r.Paths)
	if r.readsStdin {
		places = append(places, "standard input")
	}
	where := cmp.Or(r.relativeList(places), "the input")
	skipped := r.tally(units).Summary.Skipped
	for _, reason := range slices.Sorted(maps.Keys(skipped)) {
		where += fmt.Sprintf(", %d skipped (%s)", skipped[reason], reason)
	}
	return fmt.Errorf("%w to %s: no %s in %s; pass --allow-empty if that is intended", ErrNothingFound, job, wanted, where)
}
