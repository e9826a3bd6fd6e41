package kcl

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/svcc-dev/svcc/kcl/internal/lex"
	"github.com/svcc-dev/svcc/kcl/internal/worker"
	"github.com/svcc-dev/svcc/models"
)

// runtimeError is the form of KCL's run-time errors under KCL_DEBUG_ERROR.
type runtimeError struct {
	Message string `json:"message"`
	File    string `json:"kcl_file"`
	Line    int    `json:"kcl_line"`
	// The instance, for a failed check.
	InstanceFile   string `json:"kcl_config_meta_file"`
	InstanceLine   int    `json:"kcl_config_meta_line"`
	InstanceColumn int    `json:"kcl_config_meta_col"`
	Code           int    `json:"err_type_code"`
}

// KCL's codes for run-time errors.
const (
	codeAssertion = 7
	codeCheck     = 10
)

func (p *program) runtimeFindings(ctx context.Context, encoded string) ([]models.Finding, error) {
	var failure runtimeError
	if json.Unmarshal([]byte(encoded), &failure) != nil {
		return p.compileFindings(encoded), nil
	}
	culprit := label{models.Position{File: failure.File, Line: failure.Line}, failure.Message}
	if file := p.sourceAt(failure.File); file != nil {
		// Run-time errors have no column, so point at where the line's code starts.
		line := lineOf(file.Content, failure.Line)
		culprit.Column = len(line) - len(strings.TrimLeft(line, " \t")) + 1
	}
	rule, help, labels := ruleRuntime, "correct the expression here, or the values that reach it", []label{culprit}
	switch message := failure.Message; {
	case failure.Code == codeCheck:
		rule, help = ruleAssertion, "change the instance so that its schema's check holds"
		instance := models.Position{File: failure.InstanceFile, Line: failure.InstanceLine, Column: failure.InstanceColumn + 1}
		labels = []label{{instance, strings.TrimSuffix("check failed: "+message, ": ")}, {culprit.Position, "the check is here"}}
	case strings.Contains(message, `Error("recursion limit exceeded"`):
		help, labels[0].message = "flatten the data", "the result is nested more than 127 levels deep"
	case failure.Code == codeAssertion:
		rule, help = ruleAssertion, "change the values so that the assertion holds"
		labels[0].message = strings.TrimSuffix("assertion failed: "+message, ": ")
	case strings.Contains(message, "Permission denied") && !p.pool.options.AllowHostAccess:
		rule, help = ruleHostAccess, "a program may read only its own inputs: move the file into the package, "+hostAccessHelp
	case strings.HasPrefix(message, "expect ") || strings.HasPrefix(message, "No attribute named"):
		if findings, err := p.findMismatches(ctx, message); err != nil || len(findings) > 0 {
			return findings, err
		}
		rule, help = ruleType, "look for a computed value, such as an option(), that has the wrong type or an unknown key"
		if name := p.attributeAt(failure.File, failure.Line); name != "" && strings.HasPrefix(message, "expect ") {
			labels[0].message = name + ": expected " + strings.TrimPrefix(message, "expect ")
		}
	case strings.HasPrefix(message, "conflicting values on"):
		labels[0].message, _, _ = strings.Cut(strings.Replace(message, "between :", "between", 1), "with union path")
		help = "write = in place of : to override the earlier value"
	case strings.HasPrefix(message, "failed to access"):
		help = "correct the path; a relative one starts at the package's directory"
	case strings.HasPrefix(message, "option("):
		help = "give the option with -D name=value or in kcl.yaml, or give it a default"
	}
	finding := p.findingOf(rule, labels, help)
	if finding.Line > 0 && finding.File != p.pkg.Source.File {
		// Shared code may fail for one package alone.
		finding.Related = append(finding.Related, models.Related{
			Message: "while evaluating this package", Position: models.Position{File: p.pkg.Source.File},
		})
	}
	return []models.Finding{finding}, nil
}

func (p *Pool) deathFinding(pkg *Package, end *worker.Death) models.Finding {
	switch {
	case end.TimedOut:
		return packageError(pkg, ruleTimeout, "did not finish within "+p.options.Timeout.String(),
			"look for a comprehension or recursion that is far larger than meant, or raise --timeout")
	case end.OutOfMemory:
		return packageError(pkg, ruleMemory, fmt.Sprintf("needs more than the limit of %d MiB of memory", p.options.MemoryLimit>>20),
			"look for a comprehension or range that is far larger than meant, or split the package")
	case end.StackOverflow:
		return packageError(pkg, ruleCrash, "overflowed the stack of the KCL runtime",
			"look for a lambda or schema that calls itself without end; nesting can go about 2,000 levels deep")
	default:
		return packageError(pkg, ruleCrash, "was being evaluated when the KCL runtime stopped ("+end.Status+")",
			"run again; if the system killed it for lack of memory, lower --jobs")
	}
}

// explainSilence finds the line that made KCL's parser panic, of which the
// runtime says nothing, by parsing ever shorter beginnings of the file.
func (p *program) explainSilence(ctx context.Context) (models.Finding, error) {
	for _, file := range p.inputs.Files {
		lines := bytes.SplitAfter(file.Content, []byte("\n"))
		sound, broken := 0, len(lines)+1
		for count := len(lines); broken-sound > 1; count = (sound + broken) / 2 {
			reply, err := p.pool.call(ctx, worker.ParseRequest(bytes.Join(lines[:count], nil)))
			if err != nil {
				return models.Finding{}, err
			}
			if reply.Outline == nil {
				broken = count
			} else {
				sound = count
			}
		}
		if broken <= len(lines) {
			finding := packageError(p.pkg, ruleSyntax, "has a line that KCL's parser gives up on",
				"look for a string that is not closed, or a number where a type belongs")
			line := lines[broken-1]
			finding.Position = models.Position{File: file.Path, Line: broken, Column: lex.BlanksEnd(line, 0) + 1}
			return finding, nil
		}
	}
	return packageError(p.pkg, ruleCrash, "gave no result, and the KCL runtime gave no reason",
		"check any -O and -S expressions, then take statements out until it evaluates to find the cause"), nil
}
