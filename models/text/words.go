package text

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/xrash/smetrics"
)

// Nearest returns the candidate that word is most likely a misspelling of, or
// "" if none is close. Ties go to the first.
func Nearest(word string, candidates []string) string {
	// A swap of two letters costs two edits, which short words must be allowed.
	best, limit := "", min(max(2, len(word)/3), 5, len(word)-1)
	word = strings.ToLower(word)
	for _, candidate := range candidates {
		if len(word) > len(candidate)+limit {
			continue
		}
		if distance := smetrics.WagnerFischer(word, strings.ToLower(candidate), 1, 1, 1); distance <= limit {
			best, limit = candidate, distance-1
		}
	}
	return best
}

// DidYouMean returns `; did you mean "x"?` for the nearest candidate, or "".
func DidYouMean(word string, candidates []string) string {
	if nearest := Nearest(word, candidates); nearest != "" {
		return "; did you mean " + strconv.Quote(nearest) + "?"
	}
	return ""
}

// Count gives "1 file" or "2 files".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return strconv.Itoa(n) + " " + noun + "s"
}

// Printable escapes what a terminal or a CI runner would act on rather than
// show, and bytes that are not UTF-8. Tabs and newlines are kept.
func Printable(s string) string { return withoutCommands(PrintableField(s)) }

// PrintableField is [Printable] for text that will never start a line.
func PrintableField(s string) string {
	s = EscapeMarkers(s, `\x23`)
	if !strings.ContainsFunc(s, isActive) && utf8.ValidString(s) {
		return s
	}
	var out strings.Builder
	for _, r := range s {
		if isActive(r) {
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

func isActive(r rune) bool {
	return r != '\t' && r != '\n' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r))
}

// withoutCommands breaks up the lines that GitHub Actions takes for commands,
// such as ::add-mask::value.
func withoutCommands(s string) string {
	if !strings.Contains(s, "::") {
		return s
	}
	var out strings.Builder
	for line := range strings.Lines(s) {
		if rest, found := strings.CutPrefix(strings.TrimSpace(line), "::"); found && strings.Contains(rest, "::") {
			line = strings.Replace(line, ":", `\x3a`, 1)
		}
		out.WriteString(line)
	}
	return out.String()
}

// EscapeMarkers respells a # in each ##[ and ##vso[, which CI runners act on
// wherever in a line they stand.
func EscapeMarkers(s, hash string) string {
	return strings.ReplaceAll(strings.ReplaceAll(s, "##[", "#"+hash+"["), "##vso[", "#"+hash+"vso[")
}

// HasPlaceholder reports whether text awaits envsubst, Flux or a template engine.
func HasPlaceholder(s string) bool {
	return strings.Contains(s, "${") || strings.Contains(s, "$(") || strings.Contains(s, "{{") && strings.Contains(s, "}}") ||
		len(s) > 1 && s[0] == '$' && s[1] >= 'A' && s[1] <= 'Z'
}
