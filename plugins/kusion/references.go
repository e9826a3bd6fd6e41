package kusion

import (
	"errors"
	"fmt"
	"strings"

	"github.com/svcc-dev/svcc/models"
)

// referencePrefix opens a string that Kusion replaces, when it applies, with an
// attribute of another resource.
const referencePrefix = "$kusion_path."

// references holds the authored strings that mention referencePrefix.
type references map[string]bool

func (r references) collect(attributes *models.Value) {
	walk(attributes, func(value *models.Value) {
		if strings.Contains(value.Str(), referencePrefix) {
			r[value.Text] = true
		}
	})
}

// has reports whether s is a reference, just as its author wrote it.
func (r references) has(s string) bool { return r[s] && strings.HasPrefix(s, referencePrefix) }

// verify refuses the references in a lowered object that Kusion cannot replace.
func (r references) verify(object *models.Object) error {
	var faults []error
	refuse := func(format string, args ...any) {
		faults = append(faults, fmt.Errorf("%s: %s: %s", object.Source.Name, object.Ref(), fmt.Sprintf(format, args...)))
	}
	if r.has(object.Name()) || r.has(object.Namespace()) {
		refuse("a name or namespace cannot be a reference, since the resource's id holds it")
	}
	for _, endpoint := range object.Root.Get("endpoints").Elements() {
		for _, address := range endpoint.Get("addresses").Elements() {
			if r.has(address.Str()) {
				refuse("the address %q cannot be a reference, since its IP family decides which slice it goes in\n"+
					"  help: write the address out, or use an ExternalName Service, whose externalName can be one", address.Text)
			}
		}
	}
	walk(object.Root, func(value *models.Value) {
		switch s := value.Str(); {
		case s == referencePrefix:
			refuse("%q names no resource; write %sID.ATTRIBUTE", s, referencePrefix)
		case !r[s] && r.isPartOf(s):
			refuse("a reference became part of %q, and Kusion replaces only whole strings\n"+
				"  help: write the value out, or make the whole annotation one reference", s)
		}
	})
	return errors.Join(faults...)
}

// isPartOf reports whether a reference stands somewhere in s.
func (r references) isPartOf(s string) bool {
	if !strings.Contains(s, referencePrefix) {
		return false
	}
	for authored := range r {
		if r.has(authored) && strings.Contains(s, authored) {
			return true
		}
	}
	return false
}
