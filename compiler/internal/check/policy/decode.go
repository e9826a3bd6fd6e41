package policy

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"sigs.k8s.io/json"

	"github.com/svcc-dev/svcc/models"
	"github.com/svcc-dev/svcc/models/text"
)

// decode fills one of Kubernetes' types from the object, refusing each unknown
// key and each value of the wrong type at its own line.
func (l *loader) decode(into any) bool {
	before := len(*l.findings)
	l.conform(l.object.Root, reflect.TypeOf(into), nil)
	if len(*l.findings) > before {
		return false
	}
	err := json.UnmarshalCaseSensitivePreserveInts(l.object.Root.AppendJSON(nil), into)
	if err != nil {
		l.refuse(nil, "correct that value", "the %s cannot be read: %v", l.object.Kind(), err)
	}
	return err == nil
}

func (l *loader) conform(v *models.Value, t reflect.Type, path models.Path) {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	// Times and field sets have encodings of their own.
	if !v.IsSet() || reflect.PointerTo(t).Implements(reflect.TypeFor[interface{ UnmarshalJSON([]byte) error }]()) {
		return
	}
	if wanted := kindOf(t); !v.Is(wanted) {
		help := "write it as a " + wanted.String()
		if wanted == models.KindString && v.Text != "" {
			help = "put it in quotes"
		}
		l.refuse(path, help, "%s must be of type %s, not %s", path, wanted, v.Kind)
		return
	}
	for i, item := range v.Elements() {
		l.conform(item, t.Elem(), path.Index(i))
	}
	if t.Kind() == reflect.Map {
		for _, field := range v.Fields {
			l.conform(field.Value, t.Elem(), path.Key(field.Key))
		}
	}
	if t.Kind() != reflect.Struct {
		return
	}
	known := fieldsOf(t)
	for _, field := range v.Fields {
		if fieldType, found := known[field.Key]; found {
			l.conform(field.Value, fieldType, path.Key(field.Key))
			continue
		}
		names := slices.Sorted(maps.Keys(known))
		l.refuse(path.Key(field.Key), "the keys here are "+strings.Join(names, ", "), "unknown key %q%s", field.Key, text.DidYouMean(field.Key, names))
	}
}

func kindOf(t reflect.Type) models.Kind {
	switch t.Kind() {
	case reflect.Struct, reflect.Map:
		return models.KindMap
	case reflect.Slice:
		return models.KindList
	case reflect.String:
		return models.KindString
	case reflect.Bool:
		return models.KindBool
	default:
		return models.KindInt
	}
}

func fieldsOf(t reflect.Type) map[string]reflect.Type {
	fields := map[string]reflect.Type{}
	for field := range t.Fields() {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" {
			fields[name] = field.Type
		} else if field.Anonymous {
			maps.Copy(fields, fieldsOf(field.Type))
		}
	}
	return fields
}
