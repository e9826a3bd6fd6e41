package compiler

import (
	"context"
	"maps"
	"slices"

	"github.com/svcc-dev/svcc/compiler/internal/lower"
	"github.com/svcc-dev/svcc/kcl"
	"github.com/svcc-dev/svcc/models"
)

// draft is the package that some inputs would make.
type draft struct {
	pkg        *kcl.Package
	parameters []kcl.Parameter
	// before is the package without them, if it has other files.
	before *kcl.Package
}

// drafter prints inputs as a package. It may refuse some, and then returns nil.
type drafter func([]*importInput) (*draft, error)

// printable returns the objects to print: folded, where the schema holds them.
func (input *importInput) printable() []*models.Object {
	if input.unfolded {
		return input.objects
	}
	raised := lower.Raise(input.objects)
	if slices.ContainsFunc(raised, func(object *models.Object) bool { return object.Targets != nil && !kcl.Typed(object) }) {
		return input.objects
	}
	return raised
}

// prove narrows the inputs down to those that, as one package, build to the
// objects that they hold. Its last draft is of exactly those.
func (job *importJob) prove(ctx context.Context, inputs []*importInput, draftOf drafter) error {
	for inputs = pending(inputs); len(inputs) > 0; inputs = pending(inputs) {
		faults, err := job.faults(ctx, inputs, draftOf)
		if err != nil || faults != nil && len(faults) == 0 {
			return err
		}
		if shared, found := faults[nil]; found {
			if faults, err = job.culprits(ctx, inputs, draftOf); err != nil {
				return err
			}
			if len(faults) == 0 {
				for _, input := range inputs {
					faults[input] = shared
				}
			}
		}
		for input, fault := range faults {
			if input.unfolded {
				input.refuse(fault)
			}
			input.unfolded = true
		}
	}
	return nil
}

// faultsByInput has the key nil for a fault of the package as a whole.
type faultsByInput map[*importInput]models.Finding

// culprits halves a failing package until it finds the inputs that fail alone.
func (job *importJob) culprits(ctx context.Context, inputs []*importInput, draftOf drafter) (faultsByInput, error) {
	found := faultsByInput{}
	if len(inputs) == 1 {
		return found, nil
	}
	for half := range slices.Chunk(inputs, (len(inputs)+1)/2) {
		faults, err := job.faults(ctx, half, draftOf)
		if shared, isShared := faults[nil]; isShared && len(half) == 1 {
			faults = faultsByInput{half[0]: shared}
		} else if isShared {
			faults, err = job.culprits(ctx, half, draftOf)
		}
		if err != nil {
			return nil, err
		}
		maps.Copy(found, faults)
	}
	return found, nil
}

// faults drafts and builds the inputs. It returns nil if the drafter refused some.
func (job *importJob) faults(ctx context.Context, inputs []*importInput, draftOf drafter) (faultsByInput, error) {
	d, err := draftOf(inputs)
	if d == nil {
		return nil, err
	}
	for _, trial := range trials(d.parameters) {
		if faults, err := job.try(ctx, inputs, d, trial); err != nil || len(faults) > 0 {
			return faults, err
		}
	}
	return faultsByInput{}, nil
}

func (job *importJob) try(ctx context.Context, inputs []*importInput, d *draft, trial arguments) (faultsByInput, error) {
	built, failure, err := job.buildDraft(ctx, d.pkg, d.parameters, trial)
	if err != nil {
		return nil, err
	}
	if failure != nil {
		return faultsByInput{nil: doesNotBuild(failure)}, nil
	}
	faults, unclaimed := faultsByInput{}, indexObjects(built)
	for _, input := range inputs {
		for _, object := range input.objects {
			want := &models.Object{Root: trial.applied(object.Root)}
			found, again := unclaimed.claim(want)
			switch _, failed := faults[input]; {
			case failed:
			case !found:
				faults[input] = changedObject(object, want, built)
			case again && want.Name() == "" && want.Root.Get("metadata", "generateName").Str() != "":
				faults[input] = mergedObject(object)
			}
		}
	}
	if len(faults) > 0 {
		return faults, nil
	}
	if d.before != nil {
		before, _, err := job.buildDraft(ctx, d.before, d.parameters, trial)
		if err != nil {
			return nil, err
		}
		for _, object := range before {
			if found, _ := unclaimed.claim(object); !found {
				return faultsByInput{nil: disturbedObject(object)}, nil
			}
		}
	} else if object := unclaimed.first(built); object != nil {
		return faultsByInput{nil: disturbedObject(object)}, nil
	}
	return faults, nil
}

// buildDraft returns a package's lowered objects, or its first error.
func (job *importJob) buildDraft(
	ctx context.Context, pkg *kcl.Package, parameters []kcl.Parameter, trial arguments,
) ([]*models.Object, *models.Finding, error) {
	given := *pkg
	// A setting for one of the parameters would hide its default.
	given.Options = slices.DeleteFunc(slices.Clone(pkg.Options), func(option kcl.Option) bool {
		return slices.ContainsFunc(parameters, func(parameter kcl.Parameter) bool { return parameter.Name == option.Name })
	})
	for _, name := range slices.Sorted(maps.Keys(trial)) {
		given.Options = append(given.Options, kcl.Option{Name: name, Value: trial[name].JSON()})
	}
	evaluation, err := job.pool.Evaluate(ctx, &given)
	if err != nil {
		return nil, nil, err
	}
	result := given.Read(evaluation)
	u := &unit{findings: result.Findings}
	u.lower(result.Objects)
	if i := slices.IndexFunc(u.findings, isError); i >= 0 {
		return nil, &u.findings[i], nil
	}
	return u.objects, nil, nil
}

// toProgram returns the inputs as one KCL program.
func (job *importJob) toProgram(ctx context.Context) ([]byte, error) {
	var program []byte
	err := job.prove(ctx, job.inputs, func(inputs []*importInput) (*draft, error) {
		var objects []*models.Object
		for _, input := range inputs {
			objects = append(objects, input.printable()...)
		}
		const label = "<output>"
		d := &draft{}
		program, d.parameters = kcl.NewPrinter().File(objects)
		// It is bound for no place that we know, so nothing here may bear on it.
		d.pkg = &kcl.Package{Source: &models.Source{Name: label, File: label, Text: string(program)}, Dir: job.Dir, Root: job.Dir}
		return d, nil
	})
	if len(pending(job.inputs)) == 0 {
		return nil, err
	}
	return program, err
}
