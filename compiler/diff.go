package compiler

import (
	"cmp"
	"context"
	"errors"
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
	before.noteUnseen()
	after.noteUnseen()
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
	after.hideSecrets(settled.Findings)
	before.hideSecrets(old.Findings)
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
	result.Failed = result.Failed || old.Failed
	result.Summary.Waived += old.Summary.Waived
}

// judgePairs returns the changes, and hands the findings about them to their units.
func judgePairs(ctx context.Context, before, after *side, pairs []diff.Pair) ([]models.Change, error) {
	policies := after.policies.WithNamespaces(objectsOf(after.units))
	// What is live needs no creating, and a live object that is unchanged no update.
	isDump := !slices.ContainsFunc(objectsOf(after.units), func(object *models.Object) bool { return !diff.IsLive(object) })
	changes, findings := make([]*models.Change, len(pairs)), make([][]models.Finding, len(pairs))
	err := forEach(ctx, pairs, after.Jobs, func(_ context.Context, i int, pair diff.Pair) (err error) {
		checker := after.checkerFor(cmp.Or(pair.New, pair.Old).Source)
		changes[i] = pair.Compare(checker.Stored)
		switch {
		case pair.New == nil, isDump && (pair.Old == nil || changes[i] == nil):
			return nil
		case pair.Old != nil:
			findings[i], err = checker.Update(pair.Old.Object, pair.New.Object)
		default:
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
