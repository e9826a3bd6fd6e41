package pipeline

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/svcc-dev/svcc/compiler/internal/lower"
	"github.com/svcc-dev/svcc/compiler/internal/source"
	"github.com/svcc-dev/svcc/models"
	"github.com/svcc-dev/svcc/models/parallel"
)

// A Step does one stage's work on one unit. Faults in the source become the
// unit's findings; an error ends the job.
type Step func(context.Context, *source.Unit) error

// Run takes each unit through the steps in order. Units run in parallel.
func (p *Pipeline) Run(ctx context.Context, units []*source.Unit, steps ...Step) error {
	return ForEach(ctx, p, units, func(_ int, u *source.Unit) error {
		if err := runSteps(ctx, u, steps); err != nil {
			return fmt.Errorf("%s: %w", u.Info().Name, err)
		}
		return nil
	})
}

func runSteps(ctx context.Context, u *source.Unit, steps []Step) (err error) {
	defer parallel.Recover(&err)
	for _, step := range steps {
		if err := step(ctx, u); err != nil {
			return err
		}
	}
	return nil
}

// ForEach does work that waits on KCL workers, in parallel, and reports its progress.
func ForEach[T any](ctx context.Context, p *Pipeline, items []T, do func(int, T) error) error {
	var mu sync.Mutex
	done := 0
	// Twice as many goroutines as workers, so that no worker idles while its last result is checked.
	return parallel.ForEach(ctx, items, 2*p.Settings.Jobs, func(i int, item T) error {
		if err := do(i, item); err != nil || p.progress == nil {
			return err
		}
		mu.Lock()
		defer mu.Unlock()
		done++
		p.progress(done, len(items))
		return nil
	})
}

// Load is the step that reads or evaluates a unit, and lowers what it declares.
func Load(ctx context.Context, u *source.Unit) (err error) {
	if u.Content, err = u.Load(ctx); err == nil {
		Lower(u)
	}
	return err
}

// Lower replaces the objects that a unit declares by those that ship.
func Lower(u *source.Unit) {
	declared := u.Objects
	u.Objects = nil
	for _, declaration := range declared {
		objects, findings := lower.Object(declaration)
		u.Objects, u.Findings = append(u.Objects, objects...), append(u.Findings, findings...)
		for _, object := range objects {
			if object == declaration {
				continue
			}
			if u.Declarations == nil {
				u.Declarations = map[*models.Object]*models.Object{}
			}
			u.Declarations[object] = declaration
		}
	}
	if u.Host != nil {
		u.Host.Lowered(u)
	}
}

// CheckObjects is the step that judges each of a unit's objects by itself.
func (p *Pipeline) CheckObjects(ctx context.Context, u *source.Unit) error {
	findings, err := p.Checker.Objects(ctx, u.Objects)
	if err == nil {
		err = p.blameWrittenNames(u, findings)
	}
	u.Findings = append(u.Findings, findings...)
	return err
}

// CheckGraph judges the objects of all the loaded units together.
func (p *Pipeline) CheckGraph(ctx context.Context, units []*source.Unit) error {
	shipped := Shipped(units)
	findings, unjudged := p.Checker.Wiring(shipped)
	p.ListUnjudged(unjudged)
	denials, err := p.Checker.Denials(ctx, shipped)
	source.AddFindings(units, append(findings, denials...))
	return err
}

// Shipped returns the units without the objects that a rendering has replaced.
func Shipped(units []*source.Unit) []*source.Unit {
	compared := slices.Clone(units)
	for i, u := range units {
		if len(u.Replaced) > 0 {
			compared[i] = new(*u)
			compared[i].Objects = slices.DeleteFunc(slices.Clone(u.Objects), func(o *models.Object) bool { return slices.Contains(u.Replaced, o) })
		}
	}
	return compared
}
