package lower

import (
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/svcc-dev/svcc/models"
	"github.com/svcc-dev/svcc/models/text"
)

// form is the type of an attribute. Targets arrive as open dicts, so this is
// all that stands between a misspelt attribute and its being ignored.
type form struct {
	kind models.Kind
	// or is a second form that is accepted, of another kind.
	or *form
	// item is the form of a list's items, or of the values of a map with free keys.
	item *form
	// attributes are the keys of a map with fixed keys.
	attributes []attribute
	// choices are the only strings that lowering understands, if it must understand them.
	choices []string
}

type attribute struct {
	name     string
	form     *form
	required bool
}

func boolean() *form                      { return &form{kind: models.KindBool} }
func integer() *form                      { return &form{kind: models.KindInt} }
func str() *form                          { return &form{kind: models.KindString} }
func oneOf(choices ...string) *form       { return &form{kind: models.KindString, choices: choices} }
func intOrStr() *form                     { return &form{kind: models.KindInt, or: str()} }
func listOf(item *form) *form             { return &form{kind: models.KindList, item: item} }
func stringMap() *form                    { return &form{kind: models.KindMap, item: str()} }
func block(attributes ...attribute) *form { return &form{kind: models.KindMap, attributes: attributes} }

func optional(name string, form *form) attribute { return attribute{name, form, false} }
func required(name string, form *form) attribute { return attribute{name, form, true} }

var targetsForm = sync.OnceValue(func() *form {
	return block(
		optional("endpoints", listOf(endpointForm())),
		optional("gke", gkeForm()), optional("aws", awsForm()), optional("azure", azureForm()),
		optional("dns", dnsForm()), optional("cloudMap", cloudMapForm()), optional("bcs", bcsForm()),
	)
})

// attribute returns the form of a key, or nil if the map has no such key.
func (f *form) attribute(name string) *form {
	for _, attribute := range f.attributes {
		if attribute.name == name {
			return attribute.form
		}
	}
	return f.item
}

// String spells the form as a KCL type.
func (f *form) String() string {
	name := "dict"
	switch {
	case f.kind == models.KindBool:
		name = "bool"
	case f.kind == models.KindInt:
		name = "int"
	case f.kind == models.KindString:
		name = "str"
	case f.kind == models.KindList:
		name = "[" + f.item.String() + "]"
	case f.item != nil:
		name = "{str:" + f.item.String() + "}"
	}
	if f.or != nil {
		return name + " | " + f.or.String()
	}
	return name
}

// decodeTargets returns the targets that have the right form, without their nulls.
func (l *lowering) decodeTargets() *models.Value {
	targets := models.Map()
	path := make(models.Path, 0, 8)
	for _, target := range l.service.Targets.Entries() {
		faults := len(l.findings)
		if value := l.decodeEntry(targetsForm(), target, path); len(l.findings) == faults {
			targets.Set(target.Key, value)
		}
	}
	return targets
}

// decode reports where a value departs from its form. It returns the value
// itself, or a copy if there are nulls to leave out. Callers share path's
// storage, so that thousands of endpoints cost no allocation.
func (l *lowering) decode(f *form, v *models.Value, path models.Path) *models.Value {
	switch {
	case v.Is(models.KindUnknown) && f.kind == models.KindString && f.choices == nil:
	case f.or != nil && v.Is(f.or.kind):
		return l.decode(f.or, v, path)
	case !v.Is(f.kind):
		l.report(wrongType, slices.Clone(path), typeHelp(f, v), "%s must be %s, not %s", path, f, describe(v))
	case f.choices != nil && !slices.Contains(f.choices, v.Text):
		l.report(badValue, slices.Clone(path), `use one of "`+strings.Join(f.choices, `", "`)+`"`,
			"%s cannot be %q%s", path, v.Text, text.DidYouMean(v.Text, f.choices))
	case f.kind == models.KindList:
		return l.decodeList(f, v, path)
	case f.kind == models.KindMap:
		return l.decodeMap(f, v, path)
	}
	return v
}

func (l *lowering) decodeList(f *form, list *models.Value, path models.Path) *models.Value {
	decoded := list
	for i, item := range list.Items {
		if value := l.decode(f.item, item, append(path, models.Step{Index: i, InList: true})); value != item {
			if decoded == list {
				decoded = list.Copy()
			}
			decoded.Items[i] = value
		}
	}
	return decoded
}

func (l *lowering) decodeMap(f *form, dict *models.Value, path models.Path) *models.Value {
	decoded, misspelt := dict, false
	for _, entry := range dict.Fields {
		misspelt = misspelt || f.attribute(entry.Key) == nil
		value := l.decodeEntry(f, entry, path)
		if value == entry.Value {
			continue
		}
		if decoded == dict {
			decoded = dict.Copy()
		}
		if decoded.Set(entry.Key, value); value == nil {
			decoded.Delete(entry.Key)
		}
	}
	for _, attribute := range f.attributes {
		// An unknown key is most likely the missing one, and is reported already.
		if attribute.required && !misspelt && decoded.Get(attribute.name) == nil {
			l.report(missingAttribute, path.Key(attribute.name), "set "+attribute.name+", of type "+attribute.form.String(),
				"%s has no %s", path, attribute.name)
		}
	}
	return decoded
}

// decodeEntry returns nil for an entry that is null or unknown.
func (l *lowering) decodeEntry(parent *form, entry models.Field, path models.Path) *models.Value {
	f := parent.attribute(entry.Key)
	if f == nil {
		var names []string
		for _, attribute := range parent.attributes {
			names = append(names, attribute.name)
		}
		owner, help := "Service", "correct the name or remove it"
		if len(path) > 0 {
			owner, help = path.String(), "use one of "+strings.Join(names, ", ")
		}
		l.report(unknownAttribute, path.Key(entry.Key), help,
			"%s has no attribute %q%s", owner, entry.Key, text.DidYouMean(entry.Key, names))
		return nil
	}
	if !entry.Value.IsSet() {
		return nil
	}
	return l.decode(f, entry.Value, append(path, models.Step{Key: entry.Key}))
}

func describe(v *models.Value) string {
	switch {
	case !v.IsSet():
		return "None"
	case v.Kind == models.KindList:
		return "a list"
	case v.Kind == models.KindMap:
		return "a dict"
	case v.Kind == models.KindString:
		return "the string " + strconv.Quote(v.Text)
	}
	return "the " + v.Kind.String() + " " + v.Text
}

func typeHelp(f *form, v *models.Value) string {
	switch {
	case !v.IsSet():
		return "remove the item"
	case f.kind == models.KindBool:
		return "write True or False, without quotes"
	case f.kind == models.KindInt && f.or == nil:
		return "write a whole number, without quotes"
	case f.kind == models.KindList && v.Is(f.item.kind):
		return "put the value in square brackets"
	case f.kind == models.KindString && v.Text != "":
		return "put the value in quotes"
	case f.attributes != nil:
		return "write a dict, such as {" + f.attributes[0].name + " = ...}"
	}
	return "write a value of type " + f.String()
}
