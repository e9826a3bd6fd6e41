package compiler

import (
	"context"
	"slices"

	"github.com/svcc-dev/svcc/compiler/internal/baseline"
	"github.com/svcc-dev/svcc/models"
)

// CheckOptions are the options of [Check].
type CheckOptions struct {
	Options
	// WriteBaseline is a file to record this run's findings in. They then count
	// as known, in this run too.
	WriteBaseline string
}

// Check judges KCL packages, manifests and Terraform files together.
func Check(ctx context.Context, options CheckOptions) (_ *Result, err error) {
	defer recoverInto(&err)
	r, err := start(options.Options)
	if err != nil {
		return nil, err
	}
	defer r.close()
	units, err := r.allUnits()
	if err != nil {
		return nil, err
	}
	units = slices.Concat(r.givenUnits(), r.textUnits(), units)
	if err := r.eachUnit(ctx, units, r.load, r.checkEach); err != nil {
		return nil, err
	}
	if !r.AllowEmpty && isEmpty(units) {
		return nil, r.nothingFound("check", "Kubernetes objects", units)
	}
	if err := r.checkTogether(ctx, units); err != nil {
		return nil, err
	}
	if options.WriteBaseline != "" {
		return r.settleIntoBaseline(ctx, units, r.absolute(options.WriteBaseline))
	}
	return r.settle(ctx, units)
}

// isEmpty reports whether the units gave no object, and no error that says why.
func isEmpty(units []*unit) bool {
	return !slices.ContainsFunc(units, func(u *unit) bool {
		return len(u.objects) > 0 || slices.ContainsFunc(u.findings, isError)
	})
}

func (r *run) settleIntoBaseline(ctx context.Context, units []*unit, path string) (*Result, error) {
	waived, err := r.sift(ctx, units)
	if err != nil {
		return nil, err
	}
	known := baseline.New(path)
	for _, u := range units {
		for _, finding := range u.findings {
			if !isFixed(finding.Group()) {
				known.Add(finding)
			}
		}
	}
	if err := known.Write(); err != nil {
		return nil, r.cannot("write the baseline", path, err)
	}
	return r.conclude(units, known, waived), nil
}

func isError(finding models.Finding) bool { return finding.Severity == models.Error }
