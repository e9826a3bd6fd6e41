package kusion

import (
	"errors"
	"fmt"
	"strings"
	"unicode"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/svcc-dev/svcc/models"
)

// resourcesOf wraps each object as a resource of Kusion's spec. It gives no
// dependsOn: Kusion orders resources by kind, slices after their Service.
func resourcesOf(objects []*models.Object, authored references) ([][]byte, error) {
	var resources [][]byte
	var faults []error
	owners := map[string]*models.Source{}
	for _, object := range objects {
		id := resourceID(object)
		// No setting lifts these: Kusion would lose track of an object.
		switch first := owners[id]; {
		case object.Name() == "":
			faults = append(faults, fmt.Errorf("%s: Kusion knows a resource by its name, so the name cannot be empty", object.Source.Name))
		case first != nil:
			faults = append(faults, fmt.Errorf("%s: %s is also made by %s; rename one", object.Source.Name, object.Ref(), first.Name))
		}
		owners[id] = object.Source
		faults = append(faults, authored.verify(object))
		resources = append(resources, asYAML(models.Map().
			Set("id", models.String(id)).
			Set("type", models.String("Kubernetes")).
			Set("attributes", object.Root).
			Set("extensions", models.Map().Set("GVK", models.String(schema.FromAPIVersionAndKind(object.APIVersion(), object.Kind()).String())))))
	}
	if err := errors.Join(faults...); err != nil {
		return nil, err
	}
	return resources, nil
}

func resourceID(object *models.Object) string {
	if object.Namespace() == "" {
		return strings.Join([]string{object.APIVersion(), object.Kind(), object.Name()}, ":")
	}
	return strings.Join([]string{object.APIVersion(), object.Kind(), object.Namespace(), object.Name()}, ":")
}

// asYAML writes JSON, whose quotes keep any YAML parser from retyping a string.
// It escapes all but ASCII, because YAML refuses or folds some characters that
// JSON leaves bare.
func asYAML(value *models.Value) []byte {
	text := value.JSON()
	out := make([]byte, 0, len(text))
	for _, r := range text {
		switch {
		case r < unicode.MaxASCII:
			out = append(out, byte(r))
		case r <= 0xffff:
			out = fmt.Appendf(out, `\u%04x`, r)
		default:
			// YAML has no surrogate pairs, and takes these bare.
			out = append(out, string(r)...)
		}
	}
	return out
}
