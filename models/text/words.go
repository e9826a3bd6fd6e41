package text

import (
	"slices"
	"strconv"
	"strings"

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

// Either gives "a, b or c".
func Either(choices []string) string {
	last := len(choices) - 1
	if last < 1 {
		return strings.Join(choices, "")
	}
	return strings.Join(choices[:last], ", ") + " or " + choices[last]
}

// Count gives "1 file" or "2 files".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return strconv.Itoa(n) + " " + noun + "s"
}

// HasPlaceholder reports whether s holds a placeholder for envsubst, Flux or a
// template engine, or is encrypted by SOPS, and so is not the final value.
func HasPlaceholder(s string) bool {
	return strings.Contains(s, "${") || strings.Contains(s, "$(") || strings.Contains(s, "{{") && strings.Contains(s, "}}") ||
		len(s) > 1 && s[0] == '$' && s[1] >= 'A' && s[1] <= 'Z' || strings.HasPrefix(s, "ENC[AES256_GCM,")
}

// ContainsAny reports whether s holds one of the parts.
func ContainsAny(s string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(s, part) })
}
