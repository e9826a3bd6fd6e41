package compiler

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/svcc-dev/svcc/compiler/internal/check/annotations"
	"github.com/svcc-dev/svcc/compiler/internal/check/wiring"
	"github.com/svcc-dev/svcc/compiler/internal/lower"
	"github.com/svcc-dev/svcc/compiler/internal/read"
	"github.com/svcc-dev/svcc/models"
)

// checkBatch is how many objects of one source are checked as one task.
const checkBatch = 64

// eachUnit takes the units through the steps, in parallel.
func (r *run) eachUnit(ctx context.Context, units []*unit, steps ...func(context.Context, *unit) error) error {
	var progress sync.Mutex
	done := 0
	// Twice the workers, so that none waits while its last result is checked.
	return forEach(ctx, units, 2*r.Jobs, func(ctx context.Context, _ int, u *unit) error {
		if err := u.through(ctx, steps); err != nil {
			return fmt.Errorf("%s: %w", u.source.Name, err)
		}
		if r.Progress != nil {
			progress.Lock()
			defer progress.Unlock()
			done++
			r.Progress(done, len(units))
		}
		return nil
	})
}

func (u *unit) through(ctx context.Context, steps []func(context.Context, *unit) error) (err error) {
	defer recoverInto(&err)
	for _, step := range steps {
		if err := step(ctx, u); err != nil {
			return err
		}
	}
	return nil
}

// load reads or evaluates a unit, and lowers what it declares.
func (r *run) load(ctx context.Context, u *unit) error {
	if u.pkg == nil {
		result := u.read()
		u.findings, u.skipped = result.Findings, result.Skipped
		u.overlays, u.unreadPods = result.Overlays, result.UnreadPods
		u.lower(result.Objects)
		return nil
	}
	r.warmUp()
	evaluation, err := r.pool.Evaluate(ctx, u.pkg)
	if err != nil {
		return err
	}
	u.evaluated, u.printed = u.pkg.Read(evaluation), evaluation.Printed
	u.findings = slices.Clone(u.evaluated.Findings)
	u.lower(u.evaluated.Objects)
	return nil
}

// warmUp has the rules for an ordinary Service made ready in the background,
// while the first worker starts.
func (r *run) warmUp() {
	r.warmed.Do(func() {
		r.background.Go(func() {
			const sample = `{"apiVersion": "v1", "kind": "Service", "metadata": {"name": "a", "namespace": "a", "labels": {"a": "a"}},
				"spec": {"selector": {"a": "a"}, "ports": [{"name": "a", "port": 1, "targetPort": 1}]}}`
			var err error // A broken rule fails the run when a real object meets it.
			defer recoverInto(&err)
			_, err = r.checkObjects(read.Text([]byte(sample), &models.Source{}).Objects)
		})
	})
}

func (u *unit) lower(declared []*models.Object) {
	for _, declaration := range declared {
		objects, findings := lower.Object(declaration)
		u.objects, u.findings = append(u.objects, objects...), append(u.findings, findings...)
		for _, object := range objects {
			if object == declaration {
				continue
			}
			if u.declarations == nil {
				u.declarations = map[*models.Object]*models.Object{}
			}
			u.declarations[object] = declaration
		}
	}
}

// checkEach applies the rules that judge one object alone. They see lowered
// objects, so what is checked is what ships, whatever it was written in.
func (r *run) checkEach(ctx context.Context, u *unit) error {
	if len(u.objects) <= checkBatch {
		findings, err := r.checkObjects(u.objects)
		u.findings = append(u.findings, findings...)
		return err
	}
	batches := slices.Collect(slices.Chunk(u.objects, checkBatch))
	findings := make([][]models.Finding, len(batches))
	err := forEach(ctx, batches, r.Jobs, func(_ context.Context, i int, batch []*models.Object) (err error) {
		findings[i], err = r.checkObjects(batch)
		return err
	})
	u.findings = append(u.findings, slices.Concat(findings...)...)
	return err
}

func (r *run) checkObjects(objects []*models.Object) ([]models.Finding, error) {
	var all []models.Finding
	for _, object := range objects {
		findings, err := r.checkerFor(object.Source).Object(object)
		if err != nil {
			return nil, err
		}
		all = append(append(all, findings...), annotations.Check(object, r.config.AllowedAnnotations)...)
	}
	return all, nil
}

// checkTogether applies the rules that need every object in view: those that
// compare objects, and policies, which can ask about an object's Namespace.
func (r *run) checkTogether(ctx context.Context, units []*unit) error {
	objects := objectsOf(units)
	options := wiring.Options{StaleReferences: r.StaleReferences, UnreadPods: map[string]bool{}}
	for _, u := range units {
		options.Overlays = append(options.Overlays, u.overlays...)
		if u.unreadPods {
			options.UnreadPods[u.source.Unit] = true
		}
	}
	distribute(units, wiring.Check(objects, options))
	if r.policies == nil {
		return nil
	}
	policies, findings := r.policies.WithNamespaces(objects), make([][]models.Finding, len(objects))
	err := forEach(ctx, objects, r.Jobs, func(_ context.Context, i int, object *models.Object) error {
		findings[i] = policies.Check(object)
		return nil
	})
	distribute(units, slices.Concat(findings...))
	return err
}

// distribute hands each finding to the unit of its object.
func distribute(units []*unit, findings []models.Finding) {
	if len(findings) == 0 {
		return
	}
	bySource := unitsBySource(units)
	for _, finding := range findings {
		u := bySource[finding.Site.Object.Source]
		u.findings = append(u.findings, finding)
	}
}

// unitsBySource covers a unit with findings but no objects, and objects with a
// source of their own, as those of an aliased Terraform provider have.
func unitsBySource(units []*unit) map[*models.Source]*unit {
	bySource := make(map[*models.Source]*unit, len(units))
	for _, u := range units {
		bySource[u.source] = u
		for _, object := range u.objects {
			bySource[object.Source] = u
		}
	}
	return bySource
}

func objectsOf(units []*unit) []*models.Object {
	var objects []*models.Object
	for _, u := range units {
		objects = append(objects, u.objects...)
	}
	return objects
}
