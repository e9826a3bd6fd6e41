package compiler

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/svcc-dev/svcc/compiler/internal/diff"
	"github.com/svcc-dev/svcc/compiler/internal/report"
	"github.com/svcc-dev/svcc/models"
	"github.com/svcc-dev/svcc/models/text"
)

// DiffFormats returns the formats that a [DiffResult] can be written in.
func DiffFormats() []string { return slices.Insert(ReportFormats(), 1, "markdown") }

// Report writes the changes and the findings. The sarif, github and junit
// formats hold only findings.
func (result *DiffResult) Report(w io.Writer, options ReportOptions) error {
	switch options.Format {
	case "text":
		if _, err := io.WriteString(w, diff.Text(result.Changes, options.Color)); err != nil {
			return err
		}
	case "markdown":
		return result.writeMarkdown(w)
	case "json":
		return report.Write(w, "json", report.Report{Summary: result.Summary, Findings: result.Findings, Changes: &result.Changes})
	case "sarif", "github":
		return result.inWorkTree().Report(w, options)
	}
	return result.Result.Report(w, options)
}

// ChangeSummary counts the changed objects, or says that nothing was compared.
func (result *DiffResult) ChangeSummary() string {
	if !result.Compared {
		return "not compared, because a side could not be loaded"
	}
	return diff.Summary(result.Changes)
}

func (result *DiffResult) writeMarkdown(w io.Writer) error {
	comment := diff.Comment{Title: result.ChangeSummary(), Notes: result.Notes, Changes: result.Changes}
	if len(result.Findings) > 0 {
		comment.Title += "; " + text.Count(result.Summary.Errors, "error") + ", " + text.Count(result.Summary.Warnings, "warning")
	}
	for _, severity := range []models.Severity{models.Error, models.Warning} {
		for _, finding := range result.Findings {
			if finding.Severity != severity {
				continue
			}
			var rendered strings.Builder
			if err := report.Write(&rendered, "text", report.Report{Findings: []models.Finding{finding}}); err != nil {
				return err
			}
			comment.Findings = append(comment.Findings, rendered.String())
		}
	}
	_, err := io.WriteString(w, comment.Markdown())
	return err
}

// inWorkTree is for the formats that mark up the files of the work tree, where
// a line of the base revision would point at something else.
func (result *DiffResult) inWorkTree() *Result {
	moved := result.Result
	moved.Findings = slices.Clone(moved.Findings)
	for i, finding := range moved.Findings {
		if file, isOld := strings.CutPrefix(finding.File, result.revision); isOld && result.revision != "" {
			finding.Message += fmt.Sprintf(" (at %s:%d)", finding.File, max(finding.Line, 1))
			finding.Position, finding.Related = models.Position{File: file}, nil
			moved.Findings[i] = finding
		}
	}
	return &moved
}
