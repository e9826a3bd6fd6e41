// Package helm renders a chart through the user's own helm, with no cluster and no
// network, and puts each value of the result at the line that set it.
//
//	job, err := renderer.Load(release)
//	rendering, err := job.Render(ctx)
//
// Either error is a [*render.Failure] if the chart, or the lack of helm, is to blame.
package helm

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/svcc-dev/svcc/compiler/internal/read"
	"github.com/svcc-dev/svcc/compiler/internal/render"
	"github.com/svcc-dev/svcc/compiler/internal/render/helm/chart"
	"github.com/svcc-dev/svcc/compiler/internal/render/helm/trace"
	"github.com/svcc-dev/svcc/compiler/internal/render/remote"
	"github.com/svcc-dev/svcc/models"
	"github.com/svcc-dev/svcc/models/project"
)

// Renderer renders the charts of one run. It is safe for concurrent use.
type Renderer struct {
	Scope *project.Scope
	Store remote.Store
	// Cache, if set, keeps what helm printed under a hash of all its inputs and of
	// helm's version, so a caller needs no cache of its own.
	Cache Cache
	// Timeout and MemoryLimit, in bytes, bound each run of helm. Zero is the default.
	Timeout     time.Duration
	MemoryLimit int64

	finding sync.Once
	program program
}

// Cache is the part of a cache.Cache that a renderer uses.
type Cache interface {
	Get(key [sha256.Size]byte) ([]byte, bool)
	Put(key [sha256.Size]byte, data []byte)
}

// Release is a chart and what to render it with. What is not set is as under a bare `helm template`.
type Release struct {
	// Chart is the absolute path of a directory or an archive, in the project or the store.
	Chart string
	// Namespace is only what the templates see: as with helm, an object that names none has none.
	Name, Namespace, KubeVersion string
	APIVersions                  []string
	IncludeCRDs, SkipTests       bool
	NoHooks, SkipSchema          bool
	// Values override the chart's, and each those before it. As with helm, all that
	// have Set come after the rest.
	Values []Values
	// At is where the project asks for the release, with its File, or nil for a chart
	// that is rendered by itself. What comes from a fetched chart's own files stands there.
	At *models.Value
	// Source becomes that of the objects.
	Source *models.Source
}

// Values is one layer of values. It has a File, Inline or Set.
type Values struct {
	// File is an absolute path, in the project or the store.
	File string
	// Inline is a map whose values have their File, Line and Column.
	Inline *models.Value
	// Comments are those of the object that Inline is part of.
	Comments map[*models.Value]models.Comment
	// Set is an argument of --set, or of --set-string if AsString is true.
	Set      string
	AsString bool
	// At is where the File is named or Set is written, or nil for a flag.
	At *models.Value
}

// Job is a release whose files have been read.
type Job struct {
	renderer *Renderer
	release  Release
	chart    *chart.Chart
	uses     []*chart.Use
	// files holds the text of each of the release's Values, which for Set is the argument.
	files []*chart.File
}

// Load reads all that a release is made from. It does not run helm.
func (r *Renderer) Load(release Release) (*Job, error) {
	j, loader := &Job{renderer: r, release: release}, chart.Loader{Scope: r.Scope, Store: r.Store}
	var err error
	if j.chart, err = loader.Load(release.Chart); err != nil {
		return nil, inProject(err, release.At)
	}
	j.uses = j.chart.Uses()
	if j.release.Source == nil {
		j.release.Source = &models.Source{Name: release.Chart, File: j.chart.Metadata.File, Unit: release.Chart}
	}
	for _, values := range release.Values {
		file := &chart.File{Data: []byte(values.Set)}
		if values.File != "" {
			if file, err = loader.Read(values.File); err != nil {
				return nil, inProject(err, cmp.Or(values.At, release.At))
			}
			file.Decode()
		} else if values.Inline != nil {
			file.Data = values.Inline.AppendJSON(nil)
		}
		j.files = append(j.files, file)
	}
	return j, nil
}

// Render is [Renderer.Load] and then [Job.Render].
func (r *Renderer) Render(ctx context.Context, release Release) (*render.Rendering, error) {
	job, err := r.Load(release)
	if err != nil {
		return nil, err
	}
	return job.Render(ctx)
}

// Metadata returns the chart's Chart.yaml.
func (j *Job) Metadata() *models.Value { return j.chart.Metadata }

// IsLibrary reports whether the chart only lends templates to others. It then defines
// no Service, and rendering it fails.
func (j *Job) IsLibrary() bool { return j.chart.Metadata.Get("type").Str() == "library" }

// Needs returns the dependencies that the chart takes from the store, fetched or not.
func (j *Job) Needs() (needs []remote.Need) {
	for c := range j.chart.All() {
		needs = append(needs, c.Needs...)
	}
	return needs
}

// Inputs returns the absolute paths of all the project's files that the rendering may depend on.
func (j *Job) Inputs() []string {
	return j.paths(func(*chart.Chart, *chart.File) bool { return true })
}

func (j *Job) paths(wanted func(*chart.Chart, *chart.File) bool) (paths []string) {
	for c := range j.chart.All() {
		paths = append(paths, c.Archive)
		for _, file := range c.Files {
			if file.IsEditable() && wanted(c, file) {
				paths = append(paths, file.Path)
			}
		}
	}
	for _, file := range j.files {
		paths = append(paths, file.Path)
	}
	slices.Sort(paths)
	return slices.DeleteFunc(slices.Compact(paths), func(path string) bool { return !filepath.IsAbs(path) })
}

// Digest is a hash of all that helm is given, and of helm's version.
func (j *Job) Digest(ctx context.Context) [sha256.Size]byte { return j.digest(ctx, nil) }

// Render runs helm, and then again to learn where each value comes from.
func (j *Job) Render(ctx context.Context) (*render.Rendering, error) {
	if j.IsLibrary() {
		return nil, j.failAt(j.chart.Metadata.Get("type"), j.chart.Name()+" is a library chart, which renders nothing by itself", "check a chart that depends on it")
	}
	output, err := j.run(ctx, nil, nil)
	if refusal, ok := errors.AsType[*refusal](err); ok {
		return nil, j.explain(refusal)
	} else if err != nil {
		return nil, err
	}
	if missing := j.missingIn(output); missing != nil {
		return nil, inProject(&render.Failure{Unjudged: *missing}, j.release.At)
	}
	return j.rendering(ctx, output)
}

func (j *Job) rendering(ctx context.Context, output []byte) (*render.Rendering, error) {
	result := read.Text(output, j.release.Source)
	release := trace.Release{Uses: j.uses, Home: j.home()}
	for i, values := range j.release.Values {
		release.Layers = append(release.Layers, trace.Layer{File: j.files[i], Inline: values.Inline, Comments: values.Comments, IsSet: values.Set != "", At: values.At})
	}
	lenient, isSlow := *j, false
	lenient.release.SkipSchema = true
	release.Run = func(edits chart.Edits, keep func([]byte) []byte) ([]byte, bool) {
		if isSlow {
			return nil, false
		}
		output, err := lenient.run(ctx, edits, keep)
		refusal, isRefusal := errors.AsType[*refusal](err)
		isSlow = isRefusal && refusal.help != ""
		return output, err == nil
	}
	written := trace.Place(release, output, &result)
	return &render.Rendering{Objects: result.Objects, Written: written, Findings: result.Findings, Consumed: j.paths(isConsumed)}, ctx.Err()
}

// home is where the release as a whole stands.
func (j *Job) home() *models.Value {
	if j.release.At == nil && j.chart.Archive != "" {
		return &models.Value{File: j.chart.Archive, Line: 1, Column: 1}
	}
	return cmp.Or(j.release.At, j.chart.Metadata)
}

func (j *Job) failAt(at *models.Value, reason, help string) error {
	return inProject(&render.Failure{Unjudged: models.Unjudged{File: at.File, Line: int(at.Line), Reason: reason, Help: help}}, j.home())
}

// inProject moves a failure in a file that the user cannot edit to the place that asks for it.
func inProject(err error, at *models.Value) error {
	failure, ok := errors.AsType[*render.Failure](err)
	if !ok || at == nil || filepath.IsAbs(failure.File) || failure.File == at.File {
		return err
	}
	where := failure.File
	if failure.Line > 0 {
		where = fmt.Sprintf("%s:%d", where, failure.Line)
	}
	return &render.Failure{Unjudged: models.Unjudged{File: at.File, Line: int(at.Line), Reason: failure.Reason + " (in " + where + ")", Help: failure.Help}}
}
