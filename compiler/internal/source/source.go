// Package source finds a job's inputs and loads their objects. Each kind of
// input is an implementation of [Source].
package source

import (
	"context"
	"slices"

	"github.com/svcc-dev/svcc/compiler/internal/read"
	"github.com/svcc-dev/svcc/models"
	"github.com/svcc-dev/svcc/models/rules"
)

// Source is one input of a job, such as a KCL package or a manifest file.
type Source interface {
	// Info is how objects and findings refer to the source.
	Info() *models.Source
	// Path is what the globs of svcc.yaml are matched against.
	Path() string
	// Home returns the absolute directory that the source's objects belong to,
	// and the name of its file if it is a single manifest. Both are "" for a
	// source that is not on disk.
	Home() (dir, file string)
	// Load reads or evaluates the source. What is wrong with it is a finding in
	// the content; an error means that svcc itself cannot work.
	Load(ctx context.Context) (Content, error)
	// Locate returns where the author wrote each of the sites, which are in loaded objects.
	Locate(ctx context.Context, sites []models.Site) ([]models.Position, error)
	// Comments returns the author's comments on a loaded object, without their markers.
	Comments(ctx context.Context, object *models.Object) ([]string, error)
}

// Content is what a source holds.
type Content struct {
	Objects  []*models.Object
	Findings []models.Finding
	// Skipped holds 1 for each reason for which all or part of the source was passed over.
	Skipped map[string]int
	// Unjudged is what could define or change a Service, and was passed over. Its files are absolute.
	Unjudged []models.Unjudged
	// Written is set for a rendering. It holds, for each object, the documents that it
	// was made from: the one that defines it, and then its patches.
	Written map[*models.Object][]*models.Object
	// Context holds those of a rendering's Objects that lie outside the job's paths. The
	// others are compared with them, and then [Unit.DropContext] removes them.
	Context map[*models.Object]bool
	// Elsewhere holds a rendering's files in which the job is to report nothing.
	Elsewhere map[string]bool
	// Replaced holds those of a package's Objects that ship as a rendering has changed
	// them. They are compared with no others.
	Replaced []*models.Object
	// Overlays holds kustomizations and patches. They are not checked, but they
	// tell that other objects change before they are applied.
	Overlays []*models.Object
	// UnreadPods is set if a document that could not be read seems to hold a workload.
	UnreadPods bool
	// Unresolved holds a finding for each resource whose kind is not known. It is
	// for jobs that must lose nothing.
	Unresolved []models.Finding
	// Plan is set if the source is a Terraform plan.
	Plan *read.Plan
	// Evaluated is set if the source is a program that was run. Printed is what
	// the program printed, and Notes are remarks for the user.
	Evaluated bool
	Printed   string
	Notes     []string
	// Host is set if a host deploys the source.
	Host Host
}

// Unit is a source together with what the stages have made of it so far. They
// replace its Objects by the lowered ones, and add to its Findings.
type Unit struct {
	Source
	Content
	// Declarations maps each object that lowering made to the one that the author wrote.
	Declarations map[*models.Object]*models.Object
	Purpose      Purpose
}

// Units returns a unit for each source, with nothing loaded.
func Units[S Source](sources []S) []*Unit {
	units := make([]*Unit, len(sources))
	for i, source := range sources {
		units[i] = &Unit{Source: source}
	}
	return units
}

// Objects returns the objects of all the units, in order.
func Objects(units []*Unit) []*models.Object {
	var objects []*models.Object
	for _, u := range units {
		objects = append(objects, u.Objects...)
	}
	return objects
}

// IsEmpty reports whether the units gave no object, and no error or failed rendering that says why.
func IsEmpty(units []*Unit) bool {
	return !slices.ContainsFunc(units, func(u *Unit) bool {
		return len(u.Objects) > 0 || u.FirstError() != nil || u.Info().Rendering != "" && len(u.Unjudged) > 0
	})
}

// FirstError returns the unit's first finding that is an error, or nil.
func (u *Unit) FirstError() *models.Finding {
	if i := slices.IndexFunc(u.Findings, func(f models.Finding) bool { return f.Severity == models.Error }); i >= 0 {
		return &u.Findings[i]
	}
	return nil
}

// IsIncomplete reports whether the unit may define Services that are not among its objects.
func (u *Unit) IsIncomplete() bool {
	return len(u.Unjudged) > 0 || slices.ContainsFunc(u.Findings, func(f models.Finding) bool {
		return f.Severity == models.Error && !rules.CanDisable(f.Rule)
	})
}

// Index finds the unit of an object by the object's Source.
type Index map[*models.Source]*Unit

// NewIndex indexes the units. An object may have a Source of its own, as those
// of an aliased Terraform provider do.
func NewIndex(units []*Unit) Index {
	index := make(Index, len(units))
	for _, u := range units {
		index[u.Info()] = u
		for _, object := range u.Objects {
			index[object.Source] = u
		}
	}
	return index
}

// AddFindings adds each finding to the unit that holds its object.
func AddFindings(units []*Unit, findings []models.Finding) {
	if len(findings) == 0 {
		return
	}
	index := NewIndex(units)
	for _, finding := range findings {
		u := index[finding.Site.Object.Source]
		u.Findings = append(u.Findings, finding)
	}
}
