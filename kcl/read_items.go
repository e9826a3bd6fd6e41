package kcl

import "github.com/svcc-dev/svcc/models"

// visitItems reads the output of a KRM function's program. Whatever the list
// holds is kept, complete or not: the host sent it, and expects it back.
func (r *reader) visitItems(items *models.Value) {
	r.HasItems = true
	const help = "make items a list of objects"
	if !items.Is(models.KindList) {
		r.report(items, ruleNotAnObject, models.Error, "items is of type "+items.Kind.String()+", not a list", help)
	}
	for _, item := range items.Elements() {
		switch {
		case !item.IsSet() || item.Is(models.KindMap) && len(item.Fields) == 0 || r.visitMarked(item):
		case item.Is(models.KindMap):
			r.dropPrivateAttributes(item)
			r.Objects = append(r.Objects, &models.Object{Root: item, Source: r.pkg.Source})
		default:
			r.report(item, ruleNotAnObject, models.Error, "an item is of type "+item.Kind.String()+", not an object", help)
		}
	}
}
