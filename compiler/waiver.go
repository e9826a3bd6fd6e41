package compiler

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/svcc-dev/svcc/models"
)

const (
	waiverComment    = "svcc:ignore"
	waiverAnnotation = "svcc.dev/ignore"
)

// waivers returns the rules and groups that the author waived for an object.
// What lowering made from a Service is covered by that Service's waivers.
func (r *run) waivers(ctx context.Context, u *unit, object *models.Object) ([]string, error) {
	object = cmp.Or(u.declarations[object], object)
	var comments []string
	if u.evaluated != nil {
		var err error
		if comments, err = r.pool.Comments(ctx, u.evaluated, object); err != nil {
			return nil, err
		}
	}
	for _, comment := range object.Comments {
		comments = append(comments, comment.Above, comment.Beside, comment.Below)
	}
	names := waivedNames(object.Root.Get("metadata", "annotations", waiverAnnotation).Str())
	for line := range strings.Lines(strings.Join(comments, "\n")) {
		if list, found := strings.CutPrefix(strings.TrimLeft(line, "# \t"), waiverComment); found {
			names = append(names, waivedNames(list)...)
		}
	}
	slices.Sort(names)
	return names, nil
}

// waivedNames reads "rule, group -- reason". A name must open the text or follow
// a comma, unless it is a full id, so that a word of the reason waives nothing.
func waivedNames(list string) []string {
	list, _, _ = strings.Cut(list, " --")
	var names []string
	for item := range strings.SplitSeq(list, ",") {
		for i, word := range strings.Fields(item) {
			if i > 0 && !strings.Contains(word, "/") {
				return names
			}
			names = append(names, strings.TrimSuffix(word, ":"))
		}
	}
	return names
}

// dropWaived removes the findings that their objects waive, and counts them.
func (r *run) dropWaived(ctx context.Context, u *unit) (int, error) {
	byObject := map[*models.Object][]string{}
	kept := u.findings[:0]
	for _, finding := range u.findings {
		if object := finding.Site.Object; object != nil && r.canWaive(finding.Group()) {
			names, known := byObject[object]
			if !known {
				var err error
				if names, err = r.waivers(ctx, u, object); err != nil {
					return 0, err
				}
				byObject[object] = names
			}
			if namesRule(names, finding.Rule) {
				continue
			}
			finding.Help += misspeltWaiver(names, finding.Rule)
		}
		kept = append(kept, finding)
	}
	waived := len(u.findings) - len(kept)
	u.findings = kept
	return waived, nil
}

func misspeltWaiver(names []string, rule string) string {
	for _, name := range names {
		if knownRule(name) != nil {
			return " (this object's waiver names " + name + ", which is no rule; this one is " + rule + ")"
		}
	}
	return ""
}
