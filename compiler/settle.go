package compiler

import (
	"context"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/svcc-dev/svcc/compiler/internal/baseline"
	"github.com/svcc-dev/svcc/compiler/internal/config"
	"github.com/svcc-dev/svcc/models"
)

// settle turns the units' raw findings into the result: it drops those that
// the user switched off, places the rest, and marks the units that failed.
func (r *run) settle(ctx context.Context, units []*unit) (*Result, error) {
	known, err := r.readBaseline()
	if err != nil {
		return nil, err
	}
	waived, err := r.sift(ctx, units)
	if err != nil {
		return nil, err
	}
	return r.conclude(units, known, waived), nil
}

func (r *run) readBaseline() (*baseline.Baseline, error) {
	if r.Baseline == "" {
		return baseline.New(r.Dir), nil
	}
	path := r.absolute(r.Baseline)
	if err := r.checkSettingsFile(path); err != nil {
		return nil, r.cannot("read the baseline", path, err)
	}
	known, err := baseline.Read(path)
	if err != nil {
		return nil, r.cannot("read the baseline", path, err)
	}
	return known, nil
}

// sift applies levels and waivers, places what is left, and counts the waived.
func (r *run) sift(ctx context.Context, units []*unit) (int, error) {
	var waived atomic.Int64
	withFindings := slices.DeleteFunc(slices.Clone(units), func(u *unit) bool { return len(u.findings) == 0 })
	err := forEach(ctx, withFindings, 2*r.Jobs, func(ctx context.Context, _ int, u *unit) error {
		r.applyLevels(u)
		count, err := r.dropWaived(ctx, u)
		waived.Add(int64(count))
		u.dropEchoes()
		return err
	})
	if err != nil {
		return 0, err
	}
	return int(waived.Load()), r.place(ctx, append(slices.Clip(units), &r.setup))
}

func (r *run) applyLevels(u *unit) {
	kept := u.findings[:0]
	for _, finding := range u.findings {
		if !isFixed(finding.Group()) {
			finding.Severity = r.config.Level(finding, u.path())
		}
		if r.advisory && isError(finding) && !isFixed(finding.Group()) {
			finding.Severity = models.Warning
		}
		if finding.Severity != config.Off && r.enabled(finding.Rule) {
			kept = append(kept, finding)
		}
	}
	u.findings = kept
}

func (r *run) conclude(units []*unit, known *baseline.Baseline, waived int) *Result {
	result := r.tally(units)
	result.Summary.Waived = waived
	bySource, lines := unitsBySource(units), newExcerpts(units)
	// A fault in a file that several packages load fails each, and is shown once.
	seen := map[findingKey]bool{}
	for _, u := range append([]*unit{&r.setup}, units...) {
		for _, finding := range u.findings {
			if !isFixed(finding.Group()) && known.Take(finding) {
				result.Summary.Waived++
				continue
			}
			if finding.Severity == models.Error || r.FailOn == models.Warning {
				result.Failed = true
				u.fail(finding, bySource)
			}
			if key := u.keyOf(finding); !seen[key] {
				seen[key] = true
				result.add(r.presented(finding, lines))
			}
		}
	}
	models.SortFindings(result.Findings)
	return result
}

// fail marks the other side of a conflict too: either may be the one that changed.
func (u *unit) fail(finding models.Finding, bySource map[*models.Source]*unit) {
	u.failed = true
	for _, related := range finding.Related {
		if object := related.Site.Object; object != nil && bySource[object.Source] != nil {
			bySource[object.Source].failed = true
		}
	}
}

type findingKey struct {
	models.Position
	object               models.Ref
	severity             models.Severity
	rule, field, message string
}

func (u *unit) keyOf(finding models.Finding) findingKey {
	key := findingKey{Position: finding.Position, severity: finding.Severity, rule: finding.Rule, field: finding.Field, message: finding.Message}
	if finding.Object != nil {
		key.object = *finding.Object
	}
	// One bad port of a Service is one fault, however many slices repeat it.
	if declaration := u.declarations[finding.Site.Object]; declaration != nil {
		key.object = declaration.Ref()
	}
	return key
}

func (r *run) presented(finding models.Finding, lines excerpts) models.Finding {
	r.present(&finding.Position, lines)
	finding.Related = slices.Clone(finding.Related)
	for i := range finding.Related {
		r.present(&finding.Related[i].Position, lines)
	}
	return withHint(finding)
}

func (result *Result) add(finding models.Finding) {
	result.Findings = append(result.Findings, finding)
	if finding.Severity == models.Error {
		result.Summary.Errors++
	} else {
		result.Summary.Warnings++
	}
}

// tally gathers all of the result but its findings.
func (r *run) tally(units []*unit) *Result {
	result := &Result{Objects: objectsOf(units), FailOn: r.FailOn}
	summary := &result.Summary
	summary.Objects = len(result.Objects)
	var printed strings.Builder
	for _, u := range units {
		printed.WriteString(u.printed)
		switch {
		case u.evaluated != nil:
			summary.Packages++
			for _, note := range u.evaluated.Notes {
				r.note(note)
			}
		case len(u.objects)+len(u.findings) > 0:
			summary.Files++
		}
		for reason, count := range u.skipped {
			if summary.Skipped == nil {
				summary.Skipped = map[string]int{}
			}
			summary.Skipped[reason] += count
		}
	}
	result.Printed, result.Notes = printed.String(), r.notes
	if r.policies != nil {
		result.policies = r.policies.Rules()
	}
	return result
}
