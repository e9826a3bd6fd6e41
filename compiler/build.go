package compiler

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/svcc-dev/svcc/compiler/internal/emit"
	"github.com/svcc-dev/svcc/models"
)

// BuildOptions are the options of [Build].
type BuildOptions struct {
	Options
	// Format is one of [Formats]. The default is yaml.
	Format string
	// OutputDir, if set, gets one file for each package, in place of
	// [BuildResult.Output]. Files whose source is gone are removed.
	OutputDir string
	// KeepGoing writes the good packages when others fail. In OutputDir, the
	// failed ones keep their old files.
	KeepGoing bool
	// Verify writes nothing, and reports what in OutputDir is stale.
	Verify bool
	// Kustomization also writes a kustomization.yaml that lists the files.
	Kustomization bool
	// Shard builds only a share of the packages.
	Shard Shard
}

// BuildResult is the outcome of [Build].
type BuildResult struct {
	Result
	// Output is the product, when there is no OutputDir. It is empty if the
	// build failed, unless KeepGoing is set.
	Output []byte
	// Written, Unchanged and Removed count the files in OutputDir.
	Written, Unchanged, Removed int
}

// Formats returns the output formats.
func Formats() []string { return emit.Formats() }

// Build compiles KCL packages to Kubernetes resources. If any of them fails,
// nothing is produced, unless KeepGoing is set.
func Build(ctx context.Context, options BuildOptions) (_ *BuildResult, err error) {
	defer recoverInto(&err)
	options.Format, options.output = cmp.Or(options.Format, "yaml"), options.OutputDir
	if err := options.validate(); err != nil {
		return nil, err
	}
	r, err := start(options.Options)
	if err != nil {
		return nil, err
	}
	defer r.close()
	units, err := r.compile(ctx, options)
	if err != nil {
		return nil, err
	}
	return r.finishBuild(ctx, options, units)
}

// finishBuild judges the loaded units together, and produces the output.
func (r *run) finishBuild(ctx context.Context, options BuildOptions, units []*unit) (*BuildResult, error) {
	beside, err := r.loadBeside(ctx, units)
	if err != nil {
		return nil, err
	}
	inView := slices.Concat(units, beside)
	if err := r.checkTogether(ctx, inView); err != nil {
		return nil, err
	}
	var stream []byte
	if options.OutputDir == "" {
		var findings []models.Finding
		stream, findings = emit.Write(options.Format, programName, objectsOf(units))
		distribute(units, findings)
	}
	result, err := r.settle(ctx, inView)
	if err != nil {
		return nil, err
	}

	built := &BuildResult{Result: *result}
	if result.Failed && (!options.KeepGoing || r.setup.failed) {
		built.Objects = nil
		return built, nil
	}
	built.Objects = objectsOf(slices.DeleteFunc(slices.Clone(units), func(u *unit) bool { return u.failed }))
	switch {
	case options.OutputDir != "":
		return built, r.writeDirectory(ctx, options, units, built)
	case result.Failed:
		built.Output, _ = emit.Write(options.Format, programName, built.Objects) // its findings are reported above
	default:
		built.Output = stream
	}
	return built, nil
}

func (o BuildOptions) validate() error {
	switch {
	case !slices.Contains(Formats(), o.Format):
		return fmt.Errorf("--format: %q is not one of %s", o.Format, strings.Join(Formats(), ", "))
	case o.OutputDir == "" && (o.Verify || o.Kustomization):
		return errors.New("--verify and --kustomization need an output directory; add -o DIR")
	case o.OutputDir != "" && (o.Source != "" || len(o.Objects) > 0):
		return errors.New("only packages on disk can be built into an output directory")
	case o.Kustomization && o.Format != "yaml" && o.Format != "json":
		return fmt.Errorf("kustomize cannot read the %s format", o.Format)
	}
	return o.Shard.validate()
}

// compile loads the packages of a build, and checks each by itself.
func (r *run) compile(ctx context.Context, options BuildOptions) ([]*unit, error) {
	all, err := r.kclUnits()
	if err != nil {
		return nil, err
	}
	units := slices.Concat(r.givenUnits(), r.inShard(all, options.Shard))
	steps := []func(context.Context, *unit) error{r.load, r.checkEach}
	if options.OutputDir != "" {
		steps = append(steps, func(_ context.Context, u *unit) error {
			r.emitFile(u, options.Format)
			return nil
		})
	}
	if err := r.eachUnit(ctx, units, steps...); err != nil {
		return nil, err
	}
	// One shard may well be empty while the build as a whole is not.
	if isPart := len(units) < len(all); !r.AllowEmpty && !isPart && isEmpty(units) {
		if len(units) == 0 {
			return nil, r.nothingFound("build", "KCL packages", units)
		}
		return nil, r.nothingFound("build", "Services or other Kubernetes objects in the results of the KCL packages", units)
	}
	return units, nil
}

// loadBeside reads and checks Manifests. One that equals a built object is that
// object, from an earlier run.
func (r *run) loadBeside(ctx context.Context, built []*unit) ([]*unit, error) {
	if len(r.Manifests) == 0 {
		return nil, nil
	}
	byRef := map[models.Ref][]*models.Object{}
	for _, object := range objectsOf(built) {
		byRef[object.Ref()] = append(byRef[object.Ref()], object)
	}
	dropBuilt := func(_ context.Context, u *unit) error {
		u.objects = slices.DeleteFunc(u.objects, func(object *models.Object) bool {
			return slices.ContainsFunc(byRef[object.Ref()], func(twin *models.Object) bool { return twin.Root.Equal(object.Root) })
		})
		return nil
	}
	units := r.textUnits()
	return units, r.eachUnit(ctx, units, r.load, dropBuilt, r.checkEach)
}

// programName names output that holds every package. It is fixed, so that the
// bytes do not depend on what the checkout is called.
const programName = "services"
