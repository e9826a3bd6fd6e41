package compiler

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"

	"github.com/svcc-dev/svcc/compiler/internal/diff"
	"github.com/svcc-dev/svcc/models"
)

// DiffOptions are the options of [Diff]. The sources in Options are the new
// side, whose svcc.yaml decides the rules. Either Old or Base gives the other.
type DiffOptions struct {
	Options
	// Old holds files and directories. "-" is Stdin.
	Old []string
	// Base is a git revision, at which Paths are read again.
	Base string
}

// DiffResult is the outcome of [Diff]. Its Objects are those of the new side.
type DiffResult struct {
	Result
	// Compared is false if a side could not be loaded. The findings then say
	// why, Failed is set, and Changes is nil.
	Compared bool
	// Changes are in the order of the new side, and then come the removals.
	Changes []models.Change

	// revision is what the names of the old side's files start with.
	revision string
}

// side is one of the two versions, loaded.
type side struct {
	*run
	units []*unit
	// top is the directory that the places of objects are relative to.
	top string
	// prefix goes before the names of its files.
	prefix string
}

// Diff compares two versions of some objects, each KCL, manifests or a dump
// from a cluster, and judges the update from one to the other.
func Diff(ctx context.Context, options DiffOptions) (_ *DiffResult, err error) {
	defer recoverInto(&err)
	switch {
	case (options.Base == "") == (len(options.Old) == 0):
		return nil, errors.New("a diff needs either an old side or a base revision")
	case options.Base != "":
		return diffAgainstRevision(ctx, options)
	case slices.Contains(options.Old, stdinPath) && slices.Contains(options.Paths, stdinPath):
		return nil, errors.New("only one side can be standard input")
	}
	before, err := loadSide(ctx, oldOptions(options.Options, options.Old))
	if err != nil {
		return nil, err
	}
	defer before.close()
	after, err := loadSide(ctx, options.Options)
	if err != nil {
		return nil, err
	}
	defer after.close()
	for _, s := range []*side{before, after} {
		if !after.AllowEmpty && isEmpty(s.units) {
			return nil, s.nothingFound("compare", "Kubernetes objects", s.units)
		}
	}
	before.config = after.config
	return compareSides(ctx, before, after)
}

// oldOptions keeps of the new side's options those that say how to read.
func oldOptions(options Options, paths []string) Options {
	options.Paths, options.Source, options.Objects, options.Manifests = paths, "", nil, nil
	options.Policies, options.Baseline = nil, ""
	return options
}

// loadSide reads and lowers a side. The caller closes it.
func loadSide(ctx context.Context, options Options) (*side, error) {
	r, err := start(options)
	if err != nil {
		return nil, err
	}
	units, err := r.allUnits()
	if err == nil {
		units = slices.Concat(r.givenUnits(), r.textUnits(), units)
		err = r.eachUnit(ctx, units, r.load)
	}
	if err != nil {
		r.close()
		return nil, err
	}
	return &side{run: r, units: units, top: r.root}, nil
}

// isIncomplete reports whether a finding means that objects may be missing.
func isIncomplete(finding models.Finding) bool { return isFixed(finding.Group()) && isError(finding) }

// keepFindings drops the findings of loading that are no business of a diff,
// and reports whether the side is whole.
func (s *side) keepFindings(keep func(models.Finding) bool) (whole bool) {
	whole = true
	for _, u := range s.units {
		whole = whole && !slices.ContainsFunc(u.findings, isIncomplete)
		u.findings = slices.DeleteFunc(u.findings, func(finding models.Finding) bool { return !keep(finding) })
	}
	return whole
}

func compareSides(ctx context.Context, before, after *side) (*DiffResult, error) {
	before.Only, before.Disable, before.FailOn, before.Baseline = after.Only, after.Disable, after.FailOn, ""
	before.setup.findings = nil
	wholeBefore := before.keepFindings(isIncomplete)
	wholeAfter := after.keepFindings(func(finding models.Finding) bool { return isFixed(finding.Group()) || isError(finding) })
	result := &DiffResult{Compared: wholeBefore && wholeAfter, revision: before.prefix}
	var pairing diff.Pairing
	if result.Compared {
		pairing = diff.Match(before.entries(), after.entries())
		var err error
		if result.Changes, err = judgePairs(ctx, before, after, pairing.Pairs); err != nil {
			return nil, err
		}
	}
	for _, note := range slices.Concat(before.notes, pairing.Notes) {
		after.note(note)
	}
	settled, err := after.settle(ctx, after.units)
	if err != nil {
		return nil, err
	}
	old, err := before.settle(ctx, before.units)
	if err != nil {
		return nil, err
	}
	result.Result = *settled
	result.absorb(old)
	if pairing.ClusterMade > 0 {
		if result.Summary.Skipped == nil {
			result.Summary.Skipped = map[string]int{}
		}
		result.Summary.Skipped["made by the cluster"] = pairing.ClusterMade
	}
	return result, nil
}

// absorb adds the findings of the old side.
func (result *DiffResult) absorb(old *Result) {
	name := func(position *models.Position) {
		if position.File != "" {
			position.File = result.revision + position.File
		}
	}
	for _, finding := range old.Findings {
		name(&finding.Position)
		for i := range finding.Related {
			name(&finding.Related[i].Position)
		}
		result.add(finding)
	}
	for i, finding := range result.Findings {
		if finding.Object != nil && finding.Object.Kind == "Secret" {
			result.Findings[i].Excerpt = ""
		}
	}
	result.Failed = result.Failed || old.Failed
	result.Summary.Waived += old.Summary.Waived
}

func (s *side) entries() []*diff.Entry {
	var entries []*diff.Entry
	for _, u := range s.units {
		dir, file := ".", ""
		if u.pkg != nil {
			dir = slashFrom(s.top, filepath.Join(u.pkg.Dir, u.pkg.Stem))
		} else if filepath.IsAbs(u.source.File) {
			dir, file = slashFrom(s.top, filepath.Dir(u.source.File)), filepath.Base(u.source.File)
		}
		for _, object := range u.objects {
			entry := &diff.Entry{Object: object, Dir: dir, File: file, Label: s.prefix + u.source.Name}
			if declaration := u.declarations[object]; declaration != nil && !object.IsService() {
				entry.LoweredFrom = declaration.Name()
			}
			entries = append(entries, entry)
		}
	}
	return entries
}

// judgePairs returns the changes, and hands the findings about them to their units.
func judgePairs(ctx context.Context, before, after *side, pairs []diff.Pair) ([]models.Change, error) {
	policies := after.policies.WithNamespaces(objectsOf(after.units))
	changes, findings := make([]*models.Change, len(pairs)), make([][]models.Finding, len(pairs))
	err := forEach(ctx, pairs, after.Jobs, func(_ context.Context, i int, pair diff.Pair) (err error) {
		checker := after.checkerFor(cmp.Or(pair.New, pair.Old).Source)
		changes[i] = pair.Compare(checker.Stored)
		switch {
		case pair.New == nil:
			return nil
		case pair.Old != nil:
			findings[i], err = checker.Update(pair.Old.Object, pair.New.Object)
		case !diff.IsLive(pair.New.Object):
			findings[i], err = checker.Object(pair.New.Object)
		}
		if changes[i] != nil {
			findings[i] = append(findings[i], policies.Check(pair.New.Object)...)
		} else {
			// Applying an unchanged object can still be refused, but its warnings are not news.
			findings[i] = slices.DeleteFunc(findings[i], func(finding models.Finding) bool { return !isError(finding) })
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	diff.CountMoves(pairs, changes)
	made, removals := []models.Change{}, []models.Finding(nil)
	for i, change := range changes {
		if change != nil {
			made = append(made, *change)
		}
		if pairs[i].New == nil {
			removals = append(removals, diff.Removal(pairs[i].Old.Object)...)
		}
	}
	distribute(before.units, removals)
	distribute(after.units, slices.Concat(findings...))
	return made, nil
}
