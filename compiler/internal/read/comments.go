package read

import (
	"bytes"
	"cmp"
	"slices"
	"sort"
	"strings"

	"github.com/svcc-dev/svcc/models"
)

// comment is one comment, without its marker.
type comment struct {
	line, column int
	text         string
	// trailing is set if there is code before it on its line.
	trailing bool
}

func commentText(afterMarker string) string {
	return strings.TrimRight(strings.TrimPrefix(afterMarker, " "), " \t\r")
}

// followsCode reports whether more than indentation and list dashes precede the offset on its line.
func followsCode(data []byte, offset int) bool {
	before := bytes.TrimRight(data[:offset], " \t-")
	return len(before) > 0 && before[len(before)-1] != '\n'
}

// anchor is a value that a comment can belong to.
type anchor struct {
	object *models.Object
	value  *models.Value
}

// attachComments gives every comment to a value of one of the objects, by position.
func attachComments(objects []*models.Object, comments []comment) {
	if len(objects) == 0 || len(comments) == 0 {
		return
	}
	type slot struct {
		anchor
		side side
	}
	anchors := anchorsOf(objects)
	texts := map[slot][]string{}
	for _, c := range comments {
		owner, side := ownerOf(c, anchors)
		texts[slot{owner, side}] = append(texts[slot{owner, side}], c.text)
	}
	for slot, lines := range texts {
		addComment(slot.anchor, slot.side, strings.Join(lines, "\n"))
	}
}

type side int

const (
	above side = iota
	beside
	below
)

func addComment(to anchor, side side, text string) {
	if to.object.Comments == nil {
		to.object.Comments = map[*models.Value]models.Comment{}
	}
	c := to.object.Comments[to.value]
	target := [...]*string{above: &c.Above, beside: &c.Beside, below: &c.Below}[side]
	if *target != "" {
		*target += "\n"
	}
	*target += text
	to.object.Comments[to.value] = c
}

// anchorsOf lists the values in source order, parents before their children.
func anchorsOf(objects []*models.Object) []anchor {
	var anchors []anchor
	var visit func(*models.Object, *models.Value)
	visit = func(object *models.Object, value *models.Value) {
		// What an alias brings in from an earlier object is that object's.
		if value.Line >= object.Root.Line {
			anchors = append(anchors, anchor{object, value})
		}
		for _, field := range value.Entries() {
			visit(object, field.Value)
		}
		for _, item := range value.Elements() {
			visit(object, item)
		}
	}
	for _, object := range objects {
		visit(object, object.Root)
	}
	slices.SortStableFunc(anchors, func(a, b anchor) int {
		return cmp.Or(cmp.Compare(a.value.Line, b.value.Line), cmp.Compare(a.value.Column, b.value.Column))
	})
	return anchors
}

func ownerOf(c comment, anchors []anchor) (anchor, side) {
	firstFrom := func(line int) int {
		return sort.Search(len(anchors), func(i int) bool { return int(anchors[i].value.Line) >= line })
	}
	// entryOn returns the first value on a line; of a map that starts there, its first entry.
	entryOn := func(line int32) anchor {
		found := anchors[firstFrom(int(line))]
		if entries := found.value.Entries(); len(entries) > 0 {
			if first := entries[0].Value; first.Line == line && first.Column == found.value.Column {
				found.value = first
			}
		}
		return found
	}
	next := firstFrom(c.line + 1)
	if next == 0 {
		return anchors[0], above
	}
	previous := entryOn(anchors[next-1].value.Line)
	switch {
	case int(previous.value.Line) == c.line:
		return previous, beside
	case c.trailing:
		return previous, below
	case next < len(anchors) && c.column <= int(anchors[next].value.Column):
		return anchors[next], above
	case next < len(anchors) || c.column > outerColumn(previous.object.Root):
		return previous, below
	}
	return anchor{previous.object, previous.object.Root}, below
}

// outerColumn is that of an object's own keys, which in Terraform is not where it starts.
func outerColumn(root *models.Value) int {
	if entries := root.Entries(); len(entries) > 0 {
		return int(max(root.Column, entries[len(entries)-1].Value.Column))
	}
	return int(root.Column)
}
