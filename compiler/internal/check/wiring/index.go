package wiring

import (
	"cmp"
	"iter"
	"sort"

	"github.com/svcc-dev/svcc/models"
)

// member is an object with what every look-up needs to know of it.
type member struct {
	*models.Object
	name string
	// namespace is "" when it is unset or unknown.
	namespace string
	unit      string
	place     place
}

func newMember(object *models.Object) *member {
	return &member{Object: object, name: object.Name(), namespace: object.Namespace(), unit: sourceOf(object).Unit}
}

func sourceOf(object *models.Object) *models.Source {
	if object.Source == nil {
		return &models.Source{}
	}
	return object.Source
}

func (m *member) self() *member { return m }

func (m *member) spec(keys ...string) *models.Value { return m.Root.Get("spec").Get(keys...) }

// identity is a namespace and name, with an unset namespace read as default.
type identity struct{ namespace, name string }

// identity returns false for an object whose name, namespace or very existence is not known yet.
func (m *member) identity() (identity, bool) {
	namespace := m.Root.Get("metadata", "namespace")
	return identity{orDefault(m.namespace), m.name}, m.name != "" && !isOpen(namespace, models.KindString) && !m.mayNotExist()
}

// mayNotExist holds for a Terraform resource whose count or for_each is not known.
func (m *member) mayNotExist() bool { return m.Repeat.Is(models.KindUnknown) }

func orDefault(namespace string) string { return cmp.Or(namespace, "default") }

// isControlled reports whether a controller made the object, as in a dump of a cluster.
func (m *member) isControlled() bool {
	for _, owner := range m.Root.Get("metadata", "ownerReferences").Elements() {
		if owner.Get("controller").IsTrue() {
			return true
		}
	}
	return false
}

// isOpen reports whether a value is set to something that cannot be judged as the kind.
func isOpen(v *models.Value, kind models.Kind) bool { return v.IsSet() && !v.Is(kind) }

type located interface{ self() *member }

// visible yields the items that can be seen from a place: all but those of the
// other environments in its family. The items are in order of place.
func visible[T located](items []T, from place) iter.Seq[T] {
	first := func(p place) int {
		return sort.Search(len(items), func(i int) bool { return items[i].self().place.compare(p) >= 0 })
	}
	return func(yield func(T) bool) {
		for _, part := range [...][]T{
			items[first(from):first(place{from.family, from.environment + 1})],
			items[:first(place{from.family, 0})],
			items[first(place{from.family + 1, 0}):],
		} {
			for _, item := range part {
				if !yield(item) {
					return
				}
			}
		}
	}
}

// index finds items by a key and a namespace. Items are added in order of place.
type index[T located] map[indexKey][]T

type indexKey struct {
	key, namespace string
	// everywhere marks the entry that holds the items of all namespaces.
	everywhere bool
}

func (x index[T]) add(key string, item T) {
	for _, k := range [...]indexKey{{key: key, namespace: item.self().namespace}, {key: key, everywhere: true}} {
		x[k] = append(x[k], item)
	}
}

// anywhere yields the visible items of every namespace.
func (x index[T]) anywhere(key string, from place) iter.Seq[T] {
	return visible(x[indexKey{key: key, everywhere: true}], from)
}

// within yields the visible items that may end up in the namespace.
func (x index[T]) within(key, namespace string, from place) iter.Seq[T] {
	if namespace == "" {
		return x.anywhere(key, from)
	}
	return func(yield func(T) bool) {
		for _, candidate := range [...]string{namespace, ""} {
			for item := range visible(x[indexKey{key: key, namespace: candidate}], from) {
				if !yield(item) {
					return
				}
			}
		}
	}
}

// take returns the first n items, or all if there are fewer.
func take[T any](items iter.Seq[T], n int) []T {
	var taken []T
	for item := range items {
		if taken = append(taken, item); len(taken) == n {
			break
		}
	}
	return taken
}

func exists[T any](items iter.Seq[T]) bool { return len(take(items, 1)) > 0 }
