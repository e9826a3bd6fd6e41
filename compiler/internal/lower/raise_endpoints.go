package lower

import (
	"slices"

	"github.com/svcc-dev/svcc/models"
)

// serviceKey names a Service within one source, so that nothing moves between files.
type serviceKey struct {
	source          *models.Source
	namespace, name string
}

func generatedSlices(objects []*models.Object) map[serviceKey][]*models.Object {
	generated := map[serviceKey][]*models.Object{}
	for _, object := range objects {
		if object.IsEndpointSlice() && object.Label(models.ManagedByLabel) == models.ManagedBySvcc {
			key := serviceKey{object.Source, object.Namespace(), object.Label(models.ServiceNameLabel)}
			generated[key] = append(generated[key], object)
		}
	}
	return generated
}

// raiseEndpoints returns the Service with endpoints that lower to exactly the
// slices, or nil. Slices with comments stay, as those would have no place.
func raiseEndpoints(service *models.Object, generated []*models.Object) *models.Object {
	if len(generated) == 0 {
		return nil
	}
	l := &lowering{service: service, spec: service.Root.Get("spec")}
	endpoints := models.List()
	want := map[string]*models.Value{}
	for _, slice := range generated {
		if slice.Partial || len(slice.Comments) > 0 {
			return nil
		}
		want[slice.Name()] = slice.Root
		for _, endpoint := range slice.Root.Get("endpoints").Elements() {
			endpoints.Items = append(endpoints.Items, l.withoutImplied(endpoint))
		}
	}
	raised := *service
	raised.Targets = editable(service.Targets).Set("endpoints", endpoints)
	lowered, findings := Object(&raised)
	differs := func(slice *models.Object) bool { return !slice.Root.Equal(want[slice.Name()]) }
	if len(findings) > 0 || len(lowered)-1 != len(generated) || slices.ContainsFunc(lowered[1:], differs) {
		return nil
	}
	return &raised
}

// withoutImplied leaves out the hints and conditions that lowering would add.
func (l *lowering) withoutImplied(full *models.Value) *models.Value {
	endpoint := editable(full)
	endpoint.Delete("hints")
	if !l.hints(endpoint).Equal(full.Get("hints")) {
		endpoint.Set("hints", full.Get("hints"))
	}
	conditions := editable(full.Get("conditions"))
	for _, key := range []string{"serving", "terminating", "ready"} {
		fewer := conditions.Copy()
		if fewer.Delete(key); l.conditions(fewer).Equal(full.Get("conditions")) {
			conditions = fewer
		}
	}
	if endpoint.Set("conditions", conditions); len(conditions.Fields) == 0 {
		endpoint.Delete("conditions")
	}
	return endpoint
}
