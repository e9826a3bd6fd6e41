package source

import (
	"context"
	"slices"

	"github.com/svcc-dev/svcc/models"
)

// Rendering is what kustomize or Helm made of some files, as a [Source].
type Rendering struct {
	manifest
	Source *models.Source
	// Dir is the directory that was rendered. Variant tells apart its renderings, and
	// is "" for the plain one.
	Dir, Variant string
	// Top is the directory of the root that led to this one through Flux or Argo CD, or else Dir.
	Top string
	// Chart is the Chart.yaml of a chart that nothing in view deploys, and TestValues a chart's file for chart-testing, if it is given one.
	Chart      *models.Value
	TestValues string
	Content    Content
}

// Info implements [Source].
func (r *Rendering) Info() *models.Source { return r.Source }

// Path implements [Source].
func (r *Rendering) Path() string { return r.Source.File }

// Home implements [Source].
func (r *Rendering) Home() (dir, file string) { return r.Dir, r.Variant }

// Load implements [Source].
func (r *Rendering) Load(context.Context) (Content, error) { return r.Content, nil }

// DropContext removes the objects that only stood by while the others were judged,
// and the findings that concern only those or stand elsewhere.
func (u *Unit) DropContext() {
	if len(u.Context)+len(u.Elsewhere) == 0 {
		return
	}
	u.Objects = slices.DeleteFunc(slices.Clone(u.Objects), func(object *models.Object) bool { return u.Context[object] })
	u.Findings = slices.DeleteFunc(u.Findings, func(f models.Finding) bool {
		if f.Site.Object == nil {
			return u.Elsewhere[f.File]
		}
		return u.Elsewhere[FileOf(f.Site)] || u.Context[f.Site.Object] && !slices.ContainsFunc(f.Related, func(related models.Related) bool {
			return related.Site.Object != nil && !u.Context[related.Site.Object]
		})
	})
}
