package lower

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/svcc-dev/svcc/models"
)

// codec converts between an attribute and the text of its annotation.
type codec struct {
	form *form
	// encode returns nil if the attribute calls for no annotation.
	encode func(attribute *models.Value) (*models.Value, error)
	// decode returns nil if no attribute comes to mind. It may guess, since
	// [Raise] keeps only what encodes to the same text.
	decode func(annotation *models.Value) *models.Value
}

func textOf(s string, origin *models.Value) *models.Value { return models.String(s).From(origin) }

// verbatim copies a string, known or not.
func verbatim() codec {
	return codec{
		form:   str(),
		encode: func(v *models.Value) (*models.Value, error) { return v, nil },
		decode: func(v *models.Value) *models.Value { return v },
	}
}

// toggle writes one word for true and another for false; "" is no annotation.
func toggle(on, off string) codec {
	return codec{
		form: boolean(),
		encode: func(v *models.Value) (*models.Value, error) {
			switch {
			case v.IsTrue():
				return textOf(on, v), nil
			case off != "":
				return textOf(off, v), nil
			}
			return nil, nil
		},
		decode: func(v *models.Value) *models.Value { return models.Bool(v.Str() == on) },
	}
}

func flag() codec { return toggle("true", "false") }

// scalar writes an integer, or where the form allows it a string.
func scalar(f *form) codec {
	return codec{
		form:   f,
		encode: func(v *models.Value) (*models.Value, error) { return textOf(v.Text, v), nil },
		decode: decodeScalar,
	}
}

func decodeScalar(v *models.Value) *models.Value {
	if n, err := strconv.ParseInt(v.Str(), 10, 64); err == nil {
		return models.Int(n)
	}
	return v
}

func number() codec { return scalar(integer()) }

// commaList joins a list's items with commas.
func commaList(item *form) codec {
	return codec{
		form: listOf(item),
		encode: func(list *models.Value) (*models.Value, error) {
			var parts []string
			for _, item := range list.Items {
				if strings.Contains(item.Text, ",") {
					return nil, fmt.Errorf("%q holds a comma, which the controller takes for the end of an item", item.Text)
				}
				parts = append(parts, item.Text)
			}
			return joined(parts, list), nil
		},
		decode: func(v *models.Value) *models.Value {
			list := models.List()
			for part := range strings.SplitSeq(v.Str(), ",") {
				value := models.String(strings.TrimSpace(part))
				if item.kind == models.KindInt {
					value = decodeScalar(value)
				}
				list.Items = append(list.Items, value)
			}
			return list
		},
	}
}

// oneOrMore is a string as it stands, or a list of them.
func oneOrMore() codec {
	list := commaList(str())
	return codec{
		form: &form{kind: models.KindString, or: list.form},
		encode: func(v *models.Value) (*models.Value, error) {
			if v.Is(models.KindList) {
				return list.encode(v)
			}
			return v, nil
		},
		decode: func(v *models.Value) *models.Value {
			if strings.Contains(v.Str(), ",") && !strings.Contains(v.Str(), " ") {
				return list.decode(v)
			}
			return v
		},
	}
}

// pairs writes a map as key=value,key=value.
func pairs() codec {
	return codec{
		form: stringMap(),
		encode: func(dict *models.Value) (*models.Value, error) {
			var parts []string
			for _, entry := range dict.Fields {
				if strings.Contains(entry.Key, "=") {
					return nil, fmt.Errorf("the key %q holds an equals sign, which the controller takes for its end", entry.Key)
				}
				pair := entry.Key + "=" + entry.Value.Text
				if strings.Contains(pair, ",") {
					return nil, fmt.Errorf("%q holds a comma, which the controller takes for the end of an item", pair)
				}
				parts = append(parts, pair)
			}
			return joined(parts, dict), nil
		},
		decode: func(v *models.Value) *models.Value {
			dict := models.Map()
			for part := range strings.SplitSeq(v.Str(), ",") {
				key, value, _ := strings.Cut(part, "=")
				dict.Set(strings.TrimSpace(key), models.String(strings.TrimSpace(value)))
			}
			return dict
		},
	}
}

func joined(parts []string, origin *models.Value) *models.Value {
	if len(parts) == 0 {
		return nil
	}
	return textOf(strings.Join(parts, ","), origin)
}

// jsonText writes a dict as JSON. renamed maps attributes to the controller's
// keys, where they differ.
func jsonText(f *form, renamed map[string]string) codec {
	attributes := map[string]string{}
	for attribute, key := range renamed {
		attributes[key] = attribute
	}
	return codec{
		form:   f,
		encode: func(v *models.Value) (*models.Value, error) { return textOf(rename(v, renamed).JSON(), v), nil },
		decode: func(v *models.Value) *models.Value {
			documents, err := models.ParseGeneratedJSON([]byte(v.Str()))
			if err != nil || len(documents) != 1 {
				return nil
			}
			return rename(documents[0], attributes)
		},
	}
}

func rename(dict *models.Value, names map[string]string) *models.Value {
	renamed := models.Map()
	for _, entry := range dict.Entries() {
		if name, found := names[entry.Key]; found {
			entry.Key = name
		}
		renamed.Set(entry.Key, entry.Value)
	}
	return renamed
}
