// Package read turns YAML, JSON and Terraform into objects, with the position
// of every value and the author's comments. Manifests are read as kubectl
// reads them.
package read

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/svcc-dev/svcc/compiler/internal/read/terraform"
	"github.com/svcc-dev/svcc/models"
	"github.com/svcc-dev/svcc/models/fspath"
	"github.com/svcc-dev/svcc/models/project"
	"github.com/svcc-dev/svcc/models/text"
)

// The reasons for which input is passed over: the keys of [Result.Skipped].
const (
	skippedOther     = "not a manifest"
	skippedTemplate  = "unrendered template"
	skippedPatch     = "kustomize patch"
	skippedTerraform = "Terraform with no Services"
	skippedOutside   = "link out of the project"
	skippedComputed  = "computed Terraform manifest"
)

// HidesObjects reports whether what a source passed over may define objects.
func HidesObjects(skipped map[string]int) bool {
	return skipped[skippedTemplate]+skipped[skippedComputed] > 0
}

// Result is what one source holds.
type Result struct {
	Objects  []*models.Object
	Findings []models.Finding
	// Skipped holds 1 for each reason for which all or part of the source was
	// passed over, so that sums count files. It is nil if nothing was.
	Skipped map[string]int
	// UnreadPods is set if a document that could not be read seems to hold a workload.
	UnreadPods bool
	// Overlays holds the kustomizations and patches that were passed over. They are
	// not to be checked, but tell that other objects change before they are applied.
	Overlays []*models.Object
	// Unresolved holds a finding for each Terraform resource that was passed over
	// because not even its kind is known. It is for callers that must lose nothing.
	Unresolved []models.Finding
}

// Read reads the file. Whatever is wrong with it becomes a finding.
func (f File) Read(source *models.Source) Result {
	r := reader{source: source, named: f.Explicit, patch: f.Patch}
	if f.Patch && !f.Explicit {
		r.skip(skippedPatch)
		if !f.outside {
			for _, root := range readableDocuments(f.Path) {
				r.overlay(root)
			}
		}
		return r.Result
	}
	if f.outside {
		// Build tools leave such links to directories, so those are only counted.
		if fspath.IsDir(f.Path) {
			r.skip(skippedOutside)
		} else {
			r.report(&fault{rule: ruleUnreadable, message: "the file is not read: " + project.ErrOutside.Error(), help: project.Help})
		}
		return r.Result
	}
	data, err := text.ReadFile(f.Path)
	if err != nil {
		if f.Explicit || mayHoldManifests(f.Path) {
			r.unreadable(err)
		} else {
			r.skip(skippedOther)
		}
		return r.Result
	}
	switch {
	case f.module != nil:
		r.terraform(f.module, f.Path, data)
	case terraform.IsFile(f.Path):
		r.terraform(terraform.NewModule(filepath.Dir(f.Path), nil), f.Path, data)
	case !hasReadableExtension(f.Path):
		r.anyFormat(data)
	default:
		r.manifests(data)
	}
	return r.Result
}

// Text reads a source that is in no file, and holds it to the standard of a
// named one. The format is worked out from the content.
func Text(data []byte, source *models.Source) Result {
	r := reader{source: source, named: true}
	data, err := text.Decode(data)
	if err != nil {
		r.unreadable(err)
		return r.Result
	}
	r.anyFormat(data)
	return r.Result
}

func (r *reader) anyFormat(data []byte) {
	if resemblesTerraform(data) {
		r.terraform(terraform.NewModule("", nil), "input.tf", data)
	} else {
		r.manifests(data)
	}
}

// YAML reads any YAML or JSON and returns its documents, without the empty
// ones. The error for the first bad document is a [*models.SyntaxError].
func YAML(data []byte) ([]*models.Value, error) {
	data, err := text.Decode(data)
	if err != nil {
		return nil, err
	}
	var values []*models.Value
	for document := range documents(data) {
		if fault := document.fault; fault != nil {
			return values, &models.SyntaxError{Line: fault.line, Column: fault.column, Reason: fault.message}
		}
		if document.root.IsSet() {
			values = append(values, document.root)
		}
	}
	return values, nil
}

// reader gathers the result for one source.
type reader struct {
	Result
	source *models.Source
	// named is set for a source that the user asked for by name.
	named bool
	patch bool
}

// fault is a finding whose file is not yet known.
type fault struct {
	rule          string
	line, column  int
	message, help string
}

func faultAt(value *models.Value, rule, message, help string) *fault {
	return &fault{rule, int(value.Line), int(value.Column), message, help}
}

func (r *reader) finding(f *fault) models.Finding {
	return models.Finding{
		Rule: f.rule, Severity: severityOf(f.rule), Message: f.message, Help: f.help,
		Position: models.Position{File: r.source.File, Line: f.line, Column: f.column},
	}
}

func (r *reader) report(f *fault) { r.Findings = append(r.Findings, r.finding(f)) }

func (r *reader) skip(reason string) {
	if r.Skipped == nil {
		r.Skipped = map[string]int{}
	}
	r.Skipped[reason] = 1
}

func (r *reader) skipIfEmpty(reason string) {
	if len(r.Objects) == 0 && len(r.Findings) == 0 && r.Skipped == nil {
		r.skip(reason)
	}
}

func (r *reader) unreadable(err error) {
	if encoding, ok := errors.AsType[*text.EncodingError](err); ok {
		r.report(&fault{ruleEncoding, encoding.Line, 1, "this line is not UTF-8 text",
			"save the file as UTF-8, or as UTF-16 with a byte order mark"})
		return
	}
	if errors.Is(err, text.ErrTooLarge) {
		r.report(&fault{rule: ruleLimit, message: fmt.Sprintf("the file is %v", err), help: "split it into smaller files"})
		return
	}
	r.report(&fault{rule: ruleUnreadable, message: fmt.Sprintf("the file cannot be read: %v", fspath.Reason(err)),
		help: "check its permissions and, if it is a link, its target; or list it under exclude in svcc.yaml"})
}

// sniffLength is how much of a refused file is looked at to tell if it matters.
const sniffLength = 1 << 20

// mayHoldManifests judges a file that is too large or wrongly encoded by its
// start. One that cannot be opened may hold anything.
func mayHoldManifests(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return true
	}
	start, err := io.ReadAll(io.LimitReader(file, sniffLength))
	if errors.Join(err, file.Close()) != nil {
		return true
	}
	start = bytes.ReplaceAll(start, []byte{0}, nil) // UTF-16 with no byte order mark
	return resemblesManifest(start) || terraform.IsFile(path) && mentionsKubernetes(start)
}
