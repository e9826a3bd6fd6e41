package read

import (
	"bytes"
	"regexp"
	"sync"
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

// resemblesManifest judges text that cannot be parsed.
func resemblesManifest(data []byte) bool {
	return bytes.Contains(data, []byte("kind")) && (kindKey().Match(data) && apiVersionKey().Match(data) || serviceKind().Match(data))
}

// failsForTemplating reports whether placeholders are why a document cannot be
// read. A manifest that only carries some in its strings fails in the same way
// without them, and that is a real fault.
func failsForTemplating(d document) bool {
	if d.fault.rule != ruleSyntax || !templateAction().Match(d.text) {
		return false
	}
	mask := func(action []byte) []byte {
		return append([]byte("placeholder"), bytes.Repeat([]byte("\n"), countLines(action))...)
	}
	masked := templateComment().ReplaceAllFunc(d.text, mask)
	for range 2 { // an action may hold another in a string
		masked = templateAction().ReplaceAllFunc(masked, mask)
	}
	before, after := firstFault(d.text), firstFault(maskedLine().ReplaceAll(masked, nil))
	return before != nil && (after == nil || after.line != before.line || after.message != before.message)
}

func firstFault(data []byte) *fault {
	for d := range documents(data) {
		if d.fault != nil {
			return d.fault
		}
	}
	return nil
}

func mentionsPods(d document) bool { return bytes.Contains(d.text, []byte("containers")) }
