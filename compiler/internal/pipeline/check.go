package pipeline

import (
	"context"

	"github.com/svcc-dev/svcc/compiler/internal/source"
)

// Check is the whole pipeline with no product: it loads every source, judges it
// and reports. If baselineFile is set, the findings are recorded there.
func Check(ctx context.Context, request Request, baselineFile string) (*Result, error) {
	p, err := Open(request)
	if err != nil {
		return nil, err
	}
	defer p.Close()
	units, err := p.CheckAll(ctx, "check")
	if err != nil {
		return nil, err
	}
	return p.FinishCheck(ctx, units, baselineFile)
}

// CheckAll loads and judges every source. job is the verb for the error that there is nothing to do.
func (p *Pipeline) CheckAll(ctx context.Context, job string) ([]*source.Unit, error) {
	units, err := p.LoadAll(ctx, p.CheckObjects)
	if err != nil {
		return nil, err
	}
	if err := p.RequireObjects(ctx, units, job, "Kubernetes objects"); err != nil {
		return nil, err
	}
	return units, p.CheckGraph(ctx, units)
}

// FinishCheck reports on the units of [Pipeline.CheckAll], less what lies outside the job's paths.
func (p *Pipeline) FinishCheck(ctx context.Context, units []*source.Unit, baselineFile string) (*Result, error) {
	for _, u := range units {
		u.DropContext()
	}
	ListUnknowns(units)
	return p.finish(ctx, units, baselineFile)
}
