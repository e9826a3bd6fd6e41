package compiler

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/svcc-dev/svcc/kcl"
	"github.com/svcc-dev/svcc/models"
	"github.com/svcc-dev/svcc/models/fspath"
)

// ImportOptions are the options of [Import].
type ImportOptions struct {
	Options
	// OutputDir, if set, gets one KCL file for each input, in place of
	// [ImportResult.Output].
	OutputDir string
	// Portable drops what one cluster allocated, such as cluster IPs and node ports.
	Portable bool
	// Force replaces files that are already in OutputDir.
	Force bool
}

// ImportResult is the outcome of [Import]. Its Objects are those that were imported.
type ImportResult struct {
	Result
	// Output is one KCL program for all inputs, when there is no OutputDir.
	Output []byte
	// Written are the files made in OutputDir, as paths from the working directory.
	Written []string
	// Refused counts the inputs that were left out, each for a finding.
	Refused int
}

// Import turns the Services in YAML, JSON and Terraform into KCL. It compiles
// what it made, and leaves out any input that does not come back the same. An
// invalid Service is imported as it is, and reported.
func Import(ctx context.Context, options ImportOptions) (_ *ImportResult, err error) {
	defer recoverInto(&err)
	options.output = options.OutputDir
	r, err := start(options.Options)
	if err != nil {
		return nil, err
	}
	defer r.close()
	job := &importJob{run: r, portable: options.Portable, force: options.Force}
	units, err := job.read(ctx)
	if err != nil {
		return nil, err
	}
	if !r.AllowEmpty && isEmpty(units) {
		return nil, r.nothingFound("import", "Services, EndpointSlices, Cloud Map or BCS objects", units)
	}
	imported := &ImportResult{}
	if options.OutputDir == "" {
		imported.Output, err = job.toProgram(ctx)
	} else {
		imported.Written, err = job.toDirectory(ctx, r.absolute(options.OutputDir))
	}
	if err != nil {
		return nil, err
	}
	job.noteSkippedKinds()
	job.noteTracesOfCluster()
	result, err := r.settle(ctx, units)
	if err != nil {
		return nil, err
	}
	imported.Result, imported.Objects = *result, nil
	for _, input := range job.inputs {
		if input.refused {
			imported.Refused++
		} else {
			imported.Objects = append(imported.Objects, input.objects...)
		}
	}
	return imported, nil
}

// importJob is the state of one import.
type importJob struct {
	*run
	portable, force bool
	inputs          []*importInput
}

// importInput is one source on its way to KCL. Its objects are what a build
// must give back.
type importInput struct {
	*unit
	// otherKinds counts the objects that are not imported.
	otherKinds map[string]int
	// unfolded keeps annotations and slices as they are written.
	unfolded bool
	refused  bool
	// path and code are the KCL file, when there is an output directory.
	path string
	code []byte
}

// refuse leaves the input out. A finding with no place gets the input's file.
func (input *importInput) refuse(finding models.Finding) {
	if finding.Site.Object == nil && finding.File == "" {
		finding.File = input.source.File
	}
	finding.Severity = models.Error
	input.findings, input.refused = append(input.findings, finding), true
}

// pending returns the inputs that have something to import, and no fault that prevents it.
func pending(inputs []*importInput) []*importInput {
	return slices.DeleteFunc(slices.Clone(inputs), func(input *importInput) bool { return input.refused || len(input.objects) == 0 })
}

// read loads and checks the inputs. Rules that compare objects are left to a
// build or a check, which sees the package that the files become part of.
func (job *importJob) read(ctx context.Context) ([]*unit, error) {
	for _, path := range job.Paths {
		if kcl.IsSource(path) && !fspath.IsDir(path) {
			return nil, fmt.Errorf("%w to import in %s, which is KCL already", ErrNothingFound, job.relative(path))
		}
	}
	files, err := job.manifestUnits(job.Paths, nil)
	if err != nil {
		return nil, err
	}
	units := slices.Concat(job.givenUnits(), job.textUnits(), files)
	byUnit := make(map[*unit]*importInput, len(units))
	for _, u := range units {
		byUnit[u] = &importInput{unit: u, otherKinds: map[string]int{}}
		job.inputs = append(job.inputs, byUnit[u])
	}
	load := func(_ context.Context, u *unit) error {
		byUnit[u].load(job.portable)
		return nil
	}
	return units, job.eachUnit(ctx, units, load, job.checkEach)
}

func (input *importInput) load(portable bool) {
	result := input.read()
	input.findings, input.skipped = result.Findings, maps.Clone(result.Skipped)
	// Half a file would look like all of it, and be pruned from the cluster.
	input.refused = slices.ContainsFunc(input.findings, isError)
	for _, finding := range result.Unresolved {
		input.refuse(finding)
	}
	input.lower(result.Objects)
	objects := input.objects
	input.objects = nil
	for _, object := range objects {
		if isImported(object) {
			object = authoredPart(object, portable)
			input.objects = append(input.objects, object)
			input.refuseComputed(object)
			input.refuseRepeats(object, object.Root, nil)
			continue
		}
		if input.skipped == nil {
			input.skipped = map[string]int{}
		}
		input.skipped["other kinds"]++
		input.otherKinds[object.Kind()]++
	}
}
