package pipeline

import (
	"context"
	"slices"

	"github.com/svcc-dev/svcc/compiler/internal/layout"
	"github.com/svcc-dev/svcc/compiler/internal/render/remote"
	"github.com/svcc-dev/svcc/compiler/internal/roots"
	"github.com/svcc-dev/svcc/compiler/internal/source"
	"github.com/svcc-dev/svcc/models/parallel"
)

// LoadAll loads the sources of a job that takes both KCL and manifests, and takes each
// through the steps. What kustomize and Helm make of them stands in for what they consume.
func (p *Pipeline) LoadAll(ctx context.Context, steps ...Step) ([]*source.Unit, error) {
	units, err := p.loadAndRender(ctx, steps)
	if err == nil {
		layout.Mark(p.Settings, units)
		p.Checker = p.Checker.WithClosed(p.closedClusters(units))
	}
	return units, err
}

func (p *Pipeline) loadAndRender(ctx context.Context, steps []Step) ([]*source.Unit, error) {
	steps = append([]Step{Load}, steps...)
	units, err := p.allUnits()
	if err == nil {
		err = p.Run(ctx, units, steps...)
	}
	if p.search.units = units; err != nil || p.Settings.NoRender {
		return units, err
	}
	result, err := roots.Render(ctx, p.renderJob(units))
	if err != nil {
		return nil, err
	}
	p.Note(result.Notes...)
	renderings := source.Units(result.Renderings)
	err = parallel.ForEach(ctx, renderings, p.Settings.Jobs, func(_ int, u *source.Unit) error { return runSteps(ctx, u, steps) })
	return slices.Concat(result.Kept, renderings), err
}

// RemoteNeeds returns the remote charts and Git bases that the job's roots name, whether
// or not they are fetched or pinned. Those that are fetched may name more, so ask again
// after fetching any.
func (p *Pipeline) RemoteNeeds(ctx context.Context) ([]remote.Need, error) {
	sources, err := p.Finder.Manifests()
	if err != nil {
		return nil, err
	}
	units := source.Units(sources)
	if err := parallel.ForEach(ctx, units, p.Settings.Jobs, func(_ int, u *source.Unit) error { return Load(ctx, u) }); err != nil {
		return nil, err
	}
	result, err := roots.Render(ctx, p.renderJob(units))
	if err != nil {
		return nil, err
	}
	return result.Needs, nil
}

func (p *Pipeline) renderJob(units []*source.Unit) roots.Job {
	job := roots.Job{
		Settings: p.Settings, Units: units, Kustomizations: p.search.kustomizations,
		WorkTree: p.Settings.Root, Store: remote.Open(p.cacheDir), Cache: p.results, Function: p.runFunction,
	}
	// The old side of a diff may be a copy with no remotes.
	if from := p.request.RulesFrom; from != nil {
		job.WorkTree = from.Settings.Root
	}
	return job
}
