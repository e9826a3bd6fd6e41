package pipeline

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/svcc-dev/svcc/compiler/internal/findings"
	"github.com/svcc-dev/svcc/compiler/internal/layout"
	"github.com/svcc-dev/svcc/compiler/internal/source"
	"github.com/svcc-dev/svcc/models"
)

// Result is the outcome of a job that could be done.
type Result struct {
	findings.Report
	// Objects are those of all units, lowered.
	Objects []*models.Object
	FailOn  models.Severity
	// Printed is what KCL programs gave to print(), in the order of the units.
	Printed string
	Notes   []string
	// Policies describes the user's own rules.
	Policies []models.Rule
	// PoliciesFailed is set if a policy is broken, so that no unit was fully judged.
	PoliciesFailed bool
	// GeneralFailed is set if a finding that belongs to no unit failed the job.
	GeneralFailed bool
	// FromRepository spells a finding's file from the top of its repository.
	FromRepository func(file string) string
}

// Finish turns the units' findings into the job's result.
func (p *Pipeline) Finish(ctx context.Context, units []*source.Unit) (*Result, error) {
	return p.finish(ctx, units, "")
}

// finish records the findings in newBaseline, if that is set, and they then count
// as known. Otherwise the settings' baseline applies.
func (p *Pipeline) finish(ctx context.Context, units []*source.Unit, newBaseline string) (*Result, error) {
	if err := p.reviewSettings(ctx, units); err != nil {
		return nil, err
	}
	for _, u := range units {
		layout.DropExcused(p.Settings, u)
	}
	judged := append([]*source.Unit{p.general}, units...)
	waived, err := findings.Filter(ctx, p.Settings, judged)
	if err != nil {
		return nil, err
	}
	all := append([]*source.Unit{p.policyFiles}, judged...)
	if err := findings.Locate(ctx, p.Settings, all); err != nil {
		return nil, err
	}
	var known *findings.Baseline
	if newBaseline != "" {
		known, err = findings.WriteBaseline(p.Settings, newBaseline, judged)
	} else {
		known, err = findings.ReadBaseline(p.Settings)
	}
	if err != nil {
		return nil, err
	}
	summary := findings.Count(units)
	summary.Waived = waived
	report := findings.Summarize(p.Settings, all, known, summary)
	p.noteUnusedWorkspace(units)
	var printed strings.Builder
	for _, u := range units {
		printed.WriteString(u.Printed)
		p.Note(u.Notes...)
	}
	return &Result{
		Report: report, Objects: source.Objects(units), FailOn: p.Settings.FailOn, Printed: printed.String(), Notes: p.Notes(),
		Policies: p.Checker.PolicyRules(), PoliciesFailed: report.FailedUnits[p.policyFiles], GeneralFailed: report.FailedUnits[p.general],
		FromRepository: p.Settings.FromRepository,
	}, nil
}

// RequireObjects returns [Pipeline.NothingFound] for the job's paths if the loaded
// units are empty, unless the settings allow that.
func (p *Pipeline) RequireObjects(ctx context.Context, units []*source.Unit, job, wanted string) error {
	if p.Settings.AllowEmpty || !source.IsEmpty(units) {
		return nil
	}
	if err := p.reviewSettings(ctx, units); err != nil {
		return err
	}
	return p.NothingFound(p.Settings.Paths, units, job, wanted)
}

// NothingFound returns an error that wraps [source.ErrNothingFound]. It says what
// the job wanted, where it looked, and what the units skipped there.
func (p *Pipeline) NothingFound(paths []string, units []*source.Unit, job, wanted string) error {
	if p.Settings.ReadsStdin {
		paths = append(slices.Clip(paths), "standard input")
	}
	where := cmp.Or(p.Settings.RelativeList(paths), "the input")
	skipped := findings.Count(units).Skipped
	for _, reason := range slices.Sorted(maps.Keys(skipped)) {
		where += fmt.Sprintf(", %d skipped (%s)", skipped[reason], reason)
	}
	// No report follows, and these may well be the cause.
	const maxCauses = 5
	var causes strings.Builder
	for _, finding := range p.general.Findings[:min(len(p.general.Findings), maxCauses)] {
		if causes.WriteString("\n"); finding.File != "" {
			causes.WriteString(p.Settings.Relative(finding.File) + ": ")
		}
		causes.WriteString(finding.Message)
	}
	return fmt.Errorf("%w to %s: no %s in %s; %s if that is intended%s",
		source.ErrNothingFound, job, wanted, where, p.Settings.HowToSet("allowEmpty"), causes.String())
}
