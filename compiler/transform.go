package compiler

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/svcc-dev/svcc/compiler/internal/read"
	"github.com/svcc-dev/svcc/models"
)

// TransformOptions are the options of [Transform]. The program is Source, or
// the one file or directory in Paths.
type TransformOptions struct {
	Options
	// Selectors, DisableNone, SortKeys and StrictRangeCheck are `kcl run`'s -S,
	// -n, -k and -r.
	Selectors                               []string
	DisableNone, SortKeys, StrictRangeCheck bool
	// Advisory makes warnings of all findings but those of kcl and input.
	Advisory bool
}

// TransformResult is the outcome of [Transform]. Its Output is YAML, a document
// for each of its Objects.
type TransformResult struct {
	BuildResult
	// Replaces is false for a program that only asserts: it has neither `items`
	// nor objects.
	Replaces bool
}

// Transform runs the program of a KRM function, as krm-kcl defines it: if the
// program has a variable `items`, that list is its whole output.
func Transform(ctx context.Context, options TransformOptions) (_ *TransformResult, err error) {
	defer recoverInto(&err)
	if (options.Source == "") != (len(options.Paths) == 1) || len(options.Paths) > 1 {
		return nil, errors.New("a transformation needs exactly one program")
	}
	r, err := start(options.Options)
	if err != nil {
		return nil, err
	}
	defer r.close()
	r.advisory, r.PerFile = options.Advisory, false
	if r.advisory {
		r.FailOn = models.Error
	}
	units, err := r.kclUnits()
	if err != nil {
		return nil, err
	}
	// A directory is one program here, not a tree of them.
	units = slices.DeleteFunc(units, func(u *unit) bool { return r.Source == "" && u.pkg.Dir != r.root })
	if len(units) != 1 {
		return nil, fmt.Errorf("%w to run: no KCL program in %s", ErrNothingFound, r.relativeList(r.Paths))
	}
	pkg := units[0].pkg
	pkg.Items, pkg.Selectors = true, slices.Concat(pkg.Selectors, options.Selectors)
	pkg.DisableNone, pkg.SortKeys = pkg.DisableNone || options.DisableNone, pkg.SortKeys || options.SortKeys
	pkg.StrictRangeCheck = pkg.StrictRangeCheck || options.StrictRangeCheck
	if err := r.eachUnit(ctx, units, r.load, r.checkEach); err != nil {
		return nil, err
	}
	built, err := r.finishBuild(ctx, BuildOptions{Format: "yaml"}, units)
	if err != nil {
		return nil, err
	}
	return &TransformResult{*built, units[0].evaluated.HasItems || len(units[0].objects) > 0}, nil
}

// ParseYAML reads YAML or JSON documents as kubectl would, with positions. It
// is for adapters, whose hosts send settings and objects as text.
func ParseYAML(data []byte) ([]*models.Value, error) { return read.YAML(data) }
