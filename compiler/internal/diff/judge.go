package diff

import (
	"cmp"
	"context"
	"slices"

	"github.com/svcc-dev/svcc/compiler/internal/check"
	"github.com/svcc-dev/svcc/compiler/internal/diff/compare"
	"github.com/svcc-dev/svcc/compiler/internal/source"
	"github.com/svcc-dev/svcc/models"
	"github.com/svcc-dev/svcc/models/parallel"
	"github.com/svcc-dev/svcc/models/rules"
)

// judge returns the changes, and adds the findings about them to the sides' units:
//
//   - for an added object, all that `svcc check` would say;
//   - for an object on both sides, what the server and the policies say to the
//     update, and any other fault that the old side did not have;
//   - for a removed object, what its removal does, and what the policies say to that.
func judge(ctx context.Context, before, after *side, pairs []compare.Pair) ([]models.Change, error) {
	isLive := !slices.ContainsFunc(source.Objects(after.units), func(object *models.Object) bool { return !compare.IsLive(object) })
	j := &judgement{checker: after.Checker, pairs: pairs, changes: make([]*models.Change, len(pairs)), isLive: isLive}
	perPair := make([][]models.Finding, len(pairs))
	err := parallel.ForEach(ctx, pairs, after.Settings.Jobs, func(i int, pair compare.Pair) (err error) {
		j.changes[i] = pair.Compare(j.checker.Decoder(cmp.Or(pair.New, pair.Old).Object))
		perPair[i], err = j.object(pair, j.changes[i] != nil)
		return err
	})
	if err != nil {
		return nil, err
	}
	across := j.graph(before, after)
	denials, err := j.policies(ctx, before, after)
	if err != nil {
		return nil, err
	}
	compare.CountMoves(pairs, j.changes)
	changes, removals := []models.Change{}, []models.Finding(nil)
	cuts := j.cuts(before, after)
	for i, change := range j.changes {
		if pairs[i].New == nil {
			removed := removal(pairs[i].Old.Object)
			nameCuts(pairs[i], change, removed, cuts[i])
			removals = append(append(removals, removed...), denials[i]...)
		} else {
			nameCuts(pairs[i], change, perPair[i], cuts[i])
			across = append(across, denials[i]...)
		}
		if change != nil {
			changes = append(changes, *change)
		}
	}
	found := append(slices.Concat(perPair...), across...)
	if err := placeAtEdits(ctx, before, after, pairs, found); err != nil {
		return nil, err
	}
	source.AddFindings(before.units, removals)
	source.AddFindings(after.units, found)
	return changes, nil
}

type judgement struct {
	checker *check.Checker
	pairs   []compare.Pair
	// changes[i] is what happens to pairs[i], or nil if nothing does.
	changes []*models.Change
	// isLive is set if the new side is a dump from a cluster. Nothing in it is yet
	// to be created, so only its updates are judged.
	isLive bool
}

// object judges the new object of a pair by itself.
func (j *judgement) object(pair compare.Pair, isChanged bool) ([]models.Finding, error) {
	switch {
	case pair.New == nil, j.isLive && (pair.Old == nil || !isChanged):
		return nil, nil
	case pair.Old == nil:
		return j.checker.Object(pair.New.Object)
	}
	before, after := pair.Applied()
	findings, err := j.update(before, after, isChanged)
	return moveSites(findings, after, pair.New.Object), err
}

// moveSites puts the findings about a copy at the object that it was made from.
func moveSites(findings []models.Finding, copied, original *models.Object) []models.Finding {
	for i := range findings {
		if findings[i].Site.Object == copied {
			findings[i].Site.Object = original
		}
	}
	return findings
}

// update judges an object that is on both sides.
func (j *judgement) update(before, after *models.Object, isChanged bool) ([]models.Finding, error) {
	update, err := j.checker.Update(before, after)
	if !isChanged {
		// Applying an unchanged object can still be refused, but its warnings are not news.
		return slices.DeleteFunc(update, func(finding models.Finding) bool { return finding.Severity != models.Error }), err
	}
	if err != nil || j.isLive {
		return update, err
	}
	now, err := j.checker.Object(after)
	// Update has given the server's verdict, which is not quite the same as on create.
	now = slices.DeleteFunc(now, func(finding models.Finding) bool { return finding.Group() == "api" })
	if err != nil || len(now) == 0 {
		return update, err
	}
	then, err := j.checker.Object(before)
	return append(update, newFaults(then, now)...), err
}

// graph returns the findings that the change brings about between objects, and the
// warnings of lowering. An object that did not change can have some, as an Ingress
// does when its Service loses a port.
func (j *judgement) graph(before, after *side) []models.Finding {
	if !j.hasChanges() {
		return nil
	}
	now, unjudged := j.checker.Wiring(after.units)
	after.ListUnjudged(unjudged)
	if now = append(now, j.loweringWarnings(after)...); len(now) == 0 {
		return nil
	}
	then, _ := j.checker.Wiring(before.units)
	nowByObject, thenByObject := byObject(now), byObject(append(then, before.aside...))
	var found []models.Finding
	for i, pair := range j.pairs {
		if pair.New == nil || j.isLive && pair.Old == nil {
			continue
		}
		if pair.Old == nil {
			found = append(found, nowByObject[pair.New.Object]...)
			continue
		}
		var others []models.Finding
		for _, finding := range nowByObject[pair.New.Object] {
			if j.changes[i] != nil && !rules.CanDisable(finding.Rule) {
				found = append(found, finding)
			} else if !j.isLive {
				others = append(others, finding)
			}
		}
		found = append(found, newFaults(thenByObject[pair.Old.Object], others)...)
	}
	return found
}

// loweringWarnings returns the warnings about declarations whose objects change.
// The others would all look new if the old side is a built directory, which was
// never lowered.
func (j *judgement) loweringWarnings(after *side) []models.Finding {
	if len(after.aside) == 0 {
		return nil
	}
	index := source.NewIndex(after.units)
	declarationOf := func(object *models.Object) *models.Object {
		return cmp.Or(index[object.Source].Declarations[object], object)
	}
	isChanged := map[*models.Object]bool{}
	for i, pair := range j.pairs {
		if pair.New != nil && j.changes[i] != nil {
			isChanged[declarationOf(pair.New.Object)] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(after.aside), func(finding models.Finding) bool {
		return finding.Site.Object == nil || !isChanged[declarationOf(finding.Site.Object)]
	})
}

func byObject(findings []models.Finding) map[*models.Object][]models.Finding {
	grouped := map[*models.Object][]models.Finding{}
	for _, finding := range findings {
		grouped[finding.Site.Object] = append(grouped[finding.Site.Object], finding)
	}
	return grouped
}
