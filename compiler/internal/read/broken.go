package read

import (
	"bytes"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/svcc-dev/svcc/compiler/internal/read/parse"
	"github.com/svcc-dev/svcc/models/fspath"
)

var (
	kindKey       = lazyRegexp(`(?m)(^|[{,])[\s-]*["']?kind["']?\s*:`)
	apiVersionKey = lazyRegexp(`(?m)(^|[{,])[\s-]*["']?apiVersion["']?\s*:`)
	serviceKind   = lazyRegexp(`(?m)^["']?kind["']?\s*:\s*["']?(Service|EndpointSlice)\b`)
	// templateAction matches the placeholders of Go templates, Jinja, ERB and Terraform's templatefile.
	// Each stops at the next opening of its kind, which keeps a search linear.
	templateAction = lazyRegexp(`\{\{(?:[^{]|\{[^{])*?\}\}|\{%(?:[^{]|\{[^%])*?%\}|<%(?:[^<]|<[^%])*?%>|[$%]\{[^\n{}]*\}`)
	// templateComment may hold other actions. One that is never closed runs to the end.
	templateComment = lazyRegexp(`(?s)\{\{-? ?/\*.*?(?:\*/ ?-?\}\}|\z)`)
	maskedLine      = lazyRegexp(`(?m)^[ \t]*(?:placeholder[ \t]*)+\r?$`)
)

func lazyRegexp(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// legible returns a copy of possibly damaged text without the control characters,
// so that the words in it can be found.
func legible(data []byte) []byte {
	return slices.DeleteFunc(slices.Clone(data), func(b byte) bool { return b < ' ' && b != '\t' && b != '\n' && b != '\r' })
}

// resemblesManifest reports whether text that cannot be parsed was meant as a manifest.
func resemblesManifest(data []byte) bool {
	data = legible(data)
	return bytes.Contains(data, []byte("kind")) && (kindKey().Match(data) && apiVersionKey().Match(data) || serviceKind().Match(data))
}

// failsForTemplating reports whether template placeholders are why a document
// cannot be parsed. It masks them and parses again: if the same fault remains, it
// is a real one. A chart's template is not put to that test, since its actions may give any indentation or none.
func failsForTemplating(d parse.Document, file string) bool {
	if d.Fault.Rule != parse.RuleSyntax || !templateAction().Match(d.Text) {
		return false
	}
	if bytes.Contains(d.Text, []byte("{{")) && IsChartTemplate(file) {
		return true
	}
	mask := func(action []byte) []byte {
		return append([]byte("placeholder"), bytes.Repeat([]byte("\n"), bytes.Count(action, []byte("\n")))...)
	}
	masked := templateComment().ReplaceAllFunc(d.Text, mask)
	for range 2 { // an action may hold another in a string
		masked = templateAction().ReplaceAllFunc(masked, mask)
	}
	before, after := firstFault(d.Text), firstFault(maskedLine().ReplaceAll(masked, nil))
	return before != nil && (after == nil || after.Line != before.Line || after.Message != before.Message)
}

// IsChartTemplate reports whether a file is below the templates of a chart, where it need not be YAML.
func IsChartTemplate(file string) bool {
	chart, _, found := strings.Cut(file, string(filepath.Separator)+"templates"+string(filepath.Separator))
	return found && fspath.IsFile(filepath.Join(chart, "Chart.yaml"))
}

func firstFault(data []byte) *parse.Fault {
	for d := range parse.Documents(data, "") {
		if d.Fault != nil {
			return d.Fault
		}
	}
	return nil
}

// podsKey is a key that every workload has.
const podsKey = "containers"

// mentionsPods reports whether a document seems to hold a workload.
func mentionsPods(d parse.Document) bool { return bytes.Contains(d.Text, []byte(podsKey)) }
