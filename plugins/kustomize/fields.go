package kustomize

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/svcc-dev/svcc/models"
	"github.com/svcc-dev/svcc/models/text"
)

// fields says how to read each key of a map in a function config.
type fields map[string]reader

// A reader takes the value at a dotted path of the config.
type reader func(path string, value *models.Value) error

func (f fields) read(path string, value *models.Value) error {
	return entries(func(key, path string, value *models.Value) error {
		if read := f[key]; read != nil {
			return read(path, value)
		}
		keys := slices.Sorted(maps.Keys(f))
		return fmt.Errorf("unknown key %s%s", path, cmp.Or(text.DidYouMean(key, keys), "; the keys there are "+strings.Join(keys, ", ")))
	})(path, value)
}

func entries(read func(key, path string, value *models.Value) error) reader {
	return func(path string, value *models.Value) error {
		if value.IsSet() && !value.Is(models.KindMap) {
			return mistyped(path, "a map", value)
		}
		for _, field := range value.Entries() {
			if err := read(field.Key, strings.TrimPrefix(path+"."+field.Key, "."), field.Value); err != nil {
				return err
			}
		}
		return nil
	}
}

// each reads every item of a list. A single item stands for a list of one.
func each(read reader) reader {
	return func(path string, value *models.Value) error {
		if value.IsSet() && !value.Is(models.KindList) {
			return read(path, value)
		}
		for i, item := range value.Elements() {
			if err := read(fmt.Sprintf("%s[%d]", path, i), item); err != nil {
				return err
			}
		}
		return nil
	}
}

func mistyped(path, wanted string, value *models.Value) error {
	return fmt.Errorf("%s must be %s, not %s", path, wanted, value.JSON())
}

func ignored(string, *models.Value) error { return nil }

// parsed reads a scalar by its spelling, since a ConfigMap holds only strings.
func parsed(parse func(string) error) reader {
	return func(path string, value *models.Value) error {
		if value.Is(models.KindMap) || value.Is(models.KindList) {
			return mistyped(path, "a single value", value)
		}
		if !value.IsSet() {
			return nil
		}
		if err := parse(value.Text); err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		return nil
	}
}

func word(target *string) reader {
	return parsed(func(s string) error {
		*target = s
		return nil
	})
}

func words(target *[]string) reader {
	return each(parsed(func(s string) error {
		*target = append(*target, s)
		return nil
	}))
}

func flag(target *bool) reader {
	return parsed(func(s string) error {
		if *target = s == "true"; !*target && s != "false" {
			return fmt.Errorf("%q is neither true nor false", s)
		}
		return nil
	})
}
