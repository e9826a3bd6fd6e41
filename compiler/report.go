package compiler

import (
	"io"
	"slices"

	"github.com/svcc-dev/svcc/compiler/internal/report"
	"github.com/svcc-dev/svcc/models"
)

// ReportOptions says how to write findings.
type ReportOptions struct {
	// Format is one of [ReportFormats].
	Format string
	// Color adds terminal colours to the text format.
	Color bool
	// Version is the tool's version, for the formats that state it.
	Version string
}

// ReportFormats returns the formats that findings can be written in.
func ReportFormats() []string { return report.Formats() }

// Report writes the findings.
func (result *Result) Report(w io.Writer, options ReportOptions) error {
	var rules []models.Rule
	// Only SARIF describes rules, and loading their texts takes time.
	if options.Format == "sarif" {
		rules = slices.Concat(catalogue(), result.policies)
	}
	return report.Write(w, options.Format, report.Report{
		Summary: result.Summary, Findings: result.Findings, Rules: rules,
		Version: options.Version, FailOn: result.FailOn, Color: options.Color,
	})
}

// SummaryLine says in one line what the run saw and found.
func (result *Result) SummaryLine() string { return report.SummaryLine(result.Summary) }
