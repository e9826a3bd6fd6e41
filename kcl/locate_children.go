package kcl

import (
	"cmp"
	"slices"

	"github.com/svcc-dev/svcc/kcl/internal/syntax"
	"github.com/svcc-dev/svcc/models"
)

// maxCandidates is how many places are weighed as the source of one value.
const maxCandidates = 64

// keyIndex holds the positions among a dict's parts of each key's entries, and
// of the parts that could give any key.
type keyIndex struct {
	named map[string][]int
	open  []int
}

func (r *resolver) keysOf(dict *syntax.Node) *keyIndex {
	index := r.keys[dict]
	if index == nil {
		index = &keyIndex{named: map[string][]int{}}
		for i, part := range dict.Parts {
			if part.Kind == syntax.Entry && len(part.Names) > 0 {
				index.named[part.Names[0]] = append(index.named[part.Names[0]], i)
			} else if len(index.open) < maxCandidates {
				index.open = append(index.open, i)
			}
		}
		r.keys[dict] = index
	}
	return index
}

// fieldBindings returns the places that may set a key of a map, the last first.
func (r *resolver) fieldBindings(sources []expression, key string) []binding {
	var certain, possible []binding
	var search func(source expression)
	searchEntries := func(dict expression) {
		index := r.keysOf(dict.node)
		for _, i := range slices.Backward(slices.Sorted(slices.Values(slices.Concat(index.named[key], index.open)))) {
			switch part := dict.part(i); {
			case part.node.Kind != syntax.Entry:
				search(part)
			case len(part.node.Names) > 0 || r.agreement(part.part(1), models.String(key)) > 0:
				certain = append(certain, part.bind())
			case r.agreement(part.part(1), models.String(key)) == 0:
				possible = append(possible, part.bind())
			}
		}
	}
	search = func(source expression) {
		for _, literal := range r.expand(source) {
			switch literal.node.Kind {
			case syntax.Import:
				certain = append(certain, literal.scope.module.variables[key]...)
			case syntax.Dict:
				searchEntries(literal)
			case syntax.Instance:
				search(literal.part(0))
				for _, body := range r.defaultsOf(literal) {
					searchEntries(body)
				}
			case syntax.DictFor:
				if literal.node.Parts[0].Kind == syntax.Entry {
					possible = append(possible, r.repeatedEntry(literal, key).bind())
				}
			}
		}
	}
	for _, source := range sources {
		search(source)
	}
	if len(certain) == 0 {
		certain = possible
	}
	return certain[:min(len(certain), maxCandidates)]
}

// repeatedEntry returns a dict comprehension's entry, in the round that gives the key.
func (r *resolver) repeatedEntry(comprehension expression, key string) expression {
	entry, loop := comprehension.node.Parts[0], comprehension.part(len(comprehension.node.Parts)-1)
	if names := loop.node.Names; len(entry.Parts) == 2 && len(names) == 2 && slices.Equal(entry.Parts[1].Names, names[:1]) {
		locals := map[string][]binding{names[0]: nil, names[1]: r.fieldBindings([]expression{loop.part(0)}, key)}
		return expression{entry, comprehension.scope.with(locals)}
	}
	rounds := r.itemsOf(comprehension)
	if found := rounds.named(r)[key]; len(found) > 0 {
		return found[0]
	}
	return expression{entry, unboundLoops(comprehension)}
}

// listItems is the items that a list expression may have, in order.
type listItems struct {
	items []expression
	// exact counts the first items, whose indexes are certain. If open is not
	// set, that is all of them.
	exact int
	open  bool
	// byName holds the items by their literal name or key, and the rest under "".
	byName map[string][]expression
}

func (l *listItems) add(item expression) {
	l.items = append(l.items, item)
	if !l.open {
		l.exact++
	}
}

func (l *listItems) addAll(other *listItems) {
	if !l.open {
		l.exact += other.exact
	}
	l.items, l.open = append(l.items, other.items...), l.open || other.open
}

func (r *resolver) itemsOf(e expression) *listItems {
	list := r.lists[e]
	if list != nil {
		return list
	}
	// A list that is defined by itself finds this, and is open.
	r.lists[e], list = &listItems{open: true}, &listItems{}
	literals := r.expand(e)
	list.open = len(literals) != 1
	for _, literal := range literals {
		switch literal.node.Kind {
		case syntax.List:
			r.addItems(list, literal)
		case syntax.Concat:
			list.addAll(r.itemsOf(literal.part(0)))
			list.addAll(r.itemsOf(literal.part(1)))
		case syntax.ListFor, syntax.DictFor:
			r.addRounds(list, literal)
		default:
			list.open = true
		}
		// Lists that double each other's length would otherwise fill the memory.
		list.items = list.items[:min(len(list.items), 1<<20)]
		list.exact = min(list.exact, len(list.items))
	}
	r.lists[e] = list
	return list
}

func (r *resolver) addItems(list *listItems, literal expression) {
	for i, node := range literal.node.Parts {
		switch part := literal.part(i); node.Kind {
		case syntax.Splice:
			list.addAll(r.itemsOf(part.part(0)))
		case syntax.Maybe:
			list.open = true
			r.addItems(list, part)
		default:
			list.add(part)
		}
	}
}

// addRounds adds a comprehension's body once for each item of its data, where
// that is written out, and otherwise once.
func (r *resolver) addRounds(list *listItems, comprehension expression) {
	body, loop := comprehension.node.Parts[0], comprehension.part(len(comprehension.node.Parts)-1)
	if len(comprehension.node.Parts) != 2 || len(loop.node.Names) == 0 {
		list.open = true
		list.add(expression{body, unboundLoops(comprehension)})
		return
	}
	names := loop.node.Names
	list.open = list.open || loop.node.Text != ""
	addRound := func(first, last []binding) {
		locals := map[string][]binding{names[len(names)-1]: last}
		if len(names) > 1 {
			locals[names[0]] = first
		}
		list.add(expression{body, comprehension.scope.with(locals)})
	}
	if data := r.expand(loop.part(0)); len(data) == 1 && data[0].node.Kind == syntax.Dict && len(r.keysOf(data[0].node).open) == 0 {
		list.open = list.open || len(r.keysOf(data[0].node).named) != len(data[0].node.Parts)
		for i, entry := range data[0].node.Parts {
			key := []binding{{data[0].part(i), expression{&syntax.Node{Kind: syntax.Literal, Text: entry.Names[0]}, data[0].scope}}}
			if len(names) == 1 {
				addRound(nil, key)
			} else {
				addRound(key, []binding{data[0].part(i).bind()})
			}
		}
		return
	}
	data := r.itemsOf(loop.part(0))
	for i, item := range data.items {
		list.open = list.open || i >= data.exact
		addRound(nil, []binding{{item, item}})
	}
	if data.open {
		list.open = true
		addRound(nil, nil)
	}
}

func unboundLoops(comprehension expression) *scope {
	locals := map[string][]binding{}
	for _, loop := range comprehension.node.Parts[1:] {
		for _, name := range loop.Names {
			locals[name] = nil
		}
	}
	return comprehension.scope.with(locals)
}

// named indexes the items, so that a long list is not searched once for each.
func (l *listItems) named(r *resolver) map[string][]expression {
	if l.byName != nil {
		return l.byName
	}
	l.byName = map[string][]expression{}
	left := r.fuel
	for _, item := range l.items {
		r.fuel = left / 2
		name := r.literalName(item)
		l.byName[name] = append(l.byName[name], item)
	}
	r.fuel = left / 2
	return l.byName
}

// literalName returns the name that an item is sure to have, or "".
func (r *resolver) literalName(item expression) string {
	if item.node.Kind == syntax.Entry {
		return r.literalText(item.part(len(item.node.Parts) - 1))
	}
	names := r.fieldBindings([]expression{item}, "name")
	if len(names) == 0 {
		for _, metadata := range r.fieldBindings([]expression{item}, "metadata") {
			names = append(names, r.fieldBindings([]expression{metadata.value}, "name")...)
		}
	}
	if len(names) != 1 {
		return r.literalText(item)
	}
	return r.literalText(names[0].value)
}

func (r *resolver) literalText(e expression) string {
	if literals := r.expand(e); len(literals) == 1 && literals[0].node.Kind == syntax.Literal {
		return literals[0].node.Text
	}
	return ""
}

// itemBindings returns the place that gives an item of a list. Where its index
// cannot be counted out, that is the one most like the item.
func (r *resolver) itemBindings(sources []expression, list *models.Value, index int) []binding {
	item := list.Items[index]
	name := cmp.Or(item.Text, item.Get("name").Str(), item.Get("metadata", "name").Str())
	var candidates []expression
	for _, source := range sources {
		written := r.itemsOf(source)
		counted := index < written.exact && (written.open || len(written.items) == len(list.Items))
		if counted && (len(sources) == 1 || r.agreement(written.items[index], item) >= 0) {
			return []binding{{written.items[index], written.items[index]}}
		}
		// Of equally good ones, take the one that would be at the index, counting from either end.
		for _, i := range []int{len(written.items) - len(list.Items) + index, index} {
			if i >= 0 && i < len(written.items) {
				candidates = append(candidates, written.items[i])
			}
		}
		for _, alike := range [][]expression{written.named(r)[name], written.named(r)[""]} {
			candidates = append(candidates, alike[:min(len(alike), maxCandidates)]...)
		}
	}
	var best []binding
	bestScore := -1
	for _, candidate := range candidates {
		r.refuel()
		if score := r.agreement(candidate, item); score > bestScore {
			best, bestScore = []binding{{candidate, candidate}}, score
		}
	}
	return best
}

// rank puts last the bindings that cannot have given the value, such as the
// branch of an `if` that was not taken.
func (r *resolver) rank(bindings []binding, value *models.Value) []binding {
	if len(bindings) < 2 {
		return bindings
	}
	var likely, unlikely []binding
	for _, b := range bindings {
		if r.agreement(b.value, value) < 0 {
			unlikely = append(unlikely, b)
		} else {
			likely = append(likely, b)
		}
	}
	return append(likely, unlikely...)
}

// agreement counts the literals of an expression that a value bears out. It is
// negative if one contradicts the value.
func (r *resolver) agreement(e expression, value *models.Value) int {
	switch value.Kind {
	case models.KindString, models.KindInt, models.KindBool:
		score := -1
		for _, literal := range r.expand(e) {
			if literal.node.Kind != syntax.Literal {
				score = 0
			} else if literal.node.Text == value.Text {
				return 1
			}
		}
		return score
	case models.KindList:
		written := r.itemsOf(e)
		if !written.open && len(written.items) > len(value.Items) {
			return -1
		} else if !written.open && len(written.items) == len(value.Items) && len(value.Items) > 0 {
			return r.agreement(written.items[0], value.Items[0])
		}
	case models.KindMap:
		total := 0
		for _, field := range value.Fields[:min(len(value.Fields), 8)] {
			bindings, best := r.fieldBindings([]expression{e}, field.Key), -1
			for _, b := range bindings {
				best = max(best, r.agreement(b.value, field.Value))
			}
			if len(bindings) > 0 && best < 0 && r.fuel > 0 {
				return -1
			}
			total += max(best, 0)
		}
		return total
	}
	return 0
}
