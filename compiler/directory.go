package compiler

import (
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"

	"github.com/svcc-dev/svcc/compiler/internal/emit"
	"github.com/svcc-dev/svcc/compiler/internal/outdir"
	"github.com/svcc-dev/svcc/models"
	"github.com/svcc-dev/svcc/models/fspath"
)

// outputNames returns the base name of every file that a build can write.
func outputNames() []string {
	names := []string{kustomizationFile, nameReferencesFile}
	for _, format := range Formats() {
		names = append(names, emit.FileName(format))
	}
	return names
}

// outputDirOf returns where in an output directory a package's file goes.
func (r *run) outputDirOf(u *unit) string {
	return fspath.Relative(r.root, filepath.Join(u.pkg.Dir, u.pkg.Stem))
}

func (r *run) emitFile(u *unit, format string) {
	if len(u.objects) == 0 {
		return
	}
	name := r.outputDirOf(u)
	if name == "." {
		name = programName
	}
	output, findings := emit.Write(format, name, u.objects)
	u.output, u.findings = output, append(u.findings, findings...)
}

func (r *run) writeDirectory(ctx context.Context, options BuildOptions, units []*unit, built *BuildResult) error {
	request, err := r.directoryRequest(options, units)
	if err != nil {
		return err
	}
	if options.Verify {
		changes, err := outdir.Compare(request)
		if err != nil {
			return r.cannot("verify", request.Dir, err)
		}
		r.reportStale(request.Dir, changes, built)
		return nil
	}
	changes, err := outdir.Sync(ctx, request)
	if err != nil {
		return r.cannot("write to", request.Dir, err)
	}
	built.Written, built.Unchanged, built.Removed = len(changes.Added)+len(changes.Changed), changes.Unchanged, len(changes.Removed)
	return nil
}

func (r *run) directoryRequest(options BuildOptions, units []*unit) (outdir.Request, error) {
	request := outdir.Request{Dir: r.absolute(options.OutputDir), SourceRoot: r.root, Names: outputNames(), Files: map[string][]byte{}}
	// built maps the output directory of each package to the one that answers for it.
	built := map[string]*unit{}
	var errs []error
	for _, u := range units {
		dir := r.outputDirOf(u)
		if len(u.objects) > 0 && !filepath.IsLocal(dir) {
			errs = append(errs, fmt.Errorf("%s lies outside %s, so it has no place in the output directory", u.source.Name, r.relative(r.root)))
		}
		other := built[dir]
		if other != nil && len(other.objects) > 0 && len(u.objects) > 0 {
			errs = append(errs, fmt.Errorf("%s and %s would both be written to %s; rename one", other.source.Name, u.source.Name, dir))
		}
		if other == nil || u.failed {
			built[dir] = u
		}
		if !u.failed && len(u.objects) > 0 {
			request.Files[path.Join(dir, emit.FileName(options.Format))] = u.output
		}
	}

	searched := slices.DeleteFunc(slices.Clone(r.Paths), func(path string) bool { return !fspath.IsDir(path) })
	request.Prunable = func(file string) bool {
		dir := path.Dir(file)
		if file == kustomizationFile || file == nameReferencesFile {
			return false
		}
		if u := built[dir]; u != nil {
			return !u.failed
		}
		source := filepath.Join(r.root, dir)
		return options.Shard.holds(dir) && slices.ContainsFunc(searched, func(path string) bool { return fspath.Within(path, source) })
	}
	request.Index = func(files []string) map[string][]byte {
		// Once there, it is kept true: a stale list would drop Services or break kustomize.
		if options.Kustomization || slices.Contains(files, kustomizationFile) {
			return kustomization(files)
		}
		return nil
	}
	return request, errors.Join(errs...)
}

func staleOutput() models.Rule {
	return models.Rule{
		ID: "input/stale-output", Severity: models.Error,
		Summary: "With --verify, the output directory must hold exactly what a build would write.",
		Details: "Committed output that lags behind its sources deploys something that nobody reviewed.",
		Remedy:  "run the same build without --verify, and commit the result",
		Bad:     "svcc build services -o manifests --verify    # after an edit to services/",
		Good:    "svcc build services -o manifests && svcc build services -o manifests --verify",
	}
}

func (r *run) reportStale(dir string, changes outdir.Changes, built *BuildResult) {
	rule := staleOutput()
	report := func(files []string, message string) {
		for _, file := range files {
			built.Failed = true
			built.add(models.Finding{
				Rule: rule.ID, Severity: rule.Severity, Message: message, Help: rule.Remedy,
				Position: models.Position{File: r.relative(filepath.Join(dir, file))},
			})
		}
	}
	report(changes.Added, "this output is missing")
	report(changes.Changed, "this output differs from what its sources give")
	report(changes.Removed, "no source gives this output any more")
	built.Unchanged = changes.Unchanged
	models.SortFindings(built.Findings)
}
