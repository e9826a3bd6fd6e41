package lower

import (
	"maps"
	"slices"

	"github.com/svcc-dev/svcc/models"
)

// Raise is the inverse of [Object]. It returns the objects with annotations
// moved into typed blocks and generated EndpointSlices into endpoints, wherever
// lowering gives the same objects back with no finding. Its arguments are not
// changed, and a Service that gains nothing is returned as it is.
func Raise(objects []*models.Object) []*models.Object {
	generated := generatedSlices(objects)
	folded := map[*models.Object]bool{}
	raised := make([]*models.Object, 0, len(objects))
	for _, object := range objects {
		if object.IsService() && !object.Partial && object.Targets == nil {
			key := serviceKey{object.Source, object.Namespace(), object.Name()}
			object = raiseAnnotations(object)
			if withEndpoints := raiseEndpoints(object, generated[key]); withEndpoints != nil {
				object = withEndpoints
				for _, slice := range generated[key] {
					folded[slice] = true
				}
				delete(generated, key)
			}
		}
		raised = append(raised, object)
	}
	return slices.DeleteFunc(raised, func(object *models.Object) bool { return folded[object] })
}

// fold is one attribute that might replace annotations or the class.
type fold struct {
	path  []string
	value *models.Value
	keys  []string
	class bool
}

func raiseAnnotations(service *models.Object) *models.Object {
	annotations := service.Root.Get("metadata", "annotations")
	if len(annotations.Entries()) == 0 {
		return service
	}
	clouds := applyFolds(service, service.Root, slices.Concat(
		awsFolds(service.Root),
		tableFolds(annotations, "gke", gkeTable(), ""),
		tableFolds(annotations, "azure", azureTable(), azurePrefix),
	))
	withDNS := applyFolds(clouds, service.Root, dnsFolds(annotations))
	if dns := withDNS.Targets.Get("dns"); len(dns.Entries()) == 1 && dns.Get("prefix") != nil {
		return clouds
	}
	return withDNS
}

// applyFolds keeps each fold after which the Service still lowers to want.
func applyFolds(service *models.Object, want *models.Value, folds []fold) *models.Object {
	for _, fold := range folds {
		if service.Targets.Get(fold.path...) != nil {
			continue
		}
		candidate := fold.apply(service)
		if lowered, findings := Object(candidate); len(findings) == 0 && lowered[0].Root.Equal(want) {
			service = candidate
		}
	}
	return service
}

func tableFolds(annotations *models.Value, name string, table []mapping, prefixes ...string) []fold {
	var folds []fold
	for _, row := range table {
		written := annotations.Get(prefixes[0] + row.key)
		if written == nil {
			continue
		}
		if value := row.codec.decode(written); value != nil {
			fold := fold{path: append([]string{name}, row.keys()...), value: value}
			for _, prefix := range prefixes {
				fold.keys = append(fold.keys, prefix+row.key)
			}
			folds = append(folds, fold)
		}
	}
	return folds
}

func awsFolds(root *models.Value) []fold {
	annotations := root.Get("metadata", "annotations")
	controller, internal := []string{"aws", "controller"}, []string{"aws", "internal"}
	var folds []fold
	if root.Get("spec", "loadBalancerClass").Str() == awsClass {
		folds = append(folds, fold{path: controller, value: models.String(byController), class: true})
	} else if annotations.Get(awsTypeKey).Str() == "nlb" {
		folds = append(folds, fold{path: controller, value: models.String(byProviderNLB), keys: []string{awsTypeKey}})
	}
	scheme, flag := annotations.Get(awsSchemeKey), annotations.Get(awsInternalKey)
	if scheme != nil || flag != nil {
		// Which of the two keys the attribute stands for depends on the controller.
		value := models.Bool(scheme.Str() == "internal" || flag.Str() == "true")
		for _, keys := range [][]string{{awsSchemeKey, awsInternalKey}, {awsSchemeKey}, {awsInternalKey}} {
			folds = append(folds, fold{path: internal, value: value, keys: keys})
		}
	}
	return append(folds, tableFolds(annotations, "aws", awsTable(), awsPrefix)...)
}

func dnsFolds(annotations *models.Value) []fold {
	current, old := tableFolds(annotations, "dns", dnsTable(), dnsPrefix), tableFolds(annotations, "dns", dnsTable(), oldDNSPrefix)
	prefix, folds := dnsPrefix, current
	switch {
	case len(current) > 0 && len(old) > 0:
		return tableFolds(annotations, "dns", dnsTable(), dnsPrefix, oldDNSPrefix)
	case len(old) > 0:
		prefix, folds = oldDNSPrefix, old
	}
	if len(folds) == 0 {
		return nil
	}
	return slices.Insert(folds, 0, fold{path: []string{"dns", "prefix"}, value: models.String(prefix)})
}

// apply returns a copy of the Service with the attribute in place of what it stands for.
func (f fold) apply(service *models.Object) *models.Object {
	e := edit{Object: *service}
	e.Comments = maps.Clone(service.Comments)
	e.Root = e.copy(service.Root)
	e.Targets = e.with(service.Targets, f.path, f.value)
	if f.class {
		spec := e.copy(e.Root.Get("spec"))
		e.moveComment(spec.Get("loadBalancerClass"), f.value)
		spec.Delete("loadBalancerClass")
		e.Root.Set("spec", spec)
	}
	metadata := e.copy(e.Root.Get("metadata"))
	annotations := e.copy(metadata.Get("annotations"))
	for _, key := range f.keys {
		e.moveComment(annotations.Get(key), f.value)
		annotations.Delete(key)
	}
	e.Root.Set("metadata", metadata.Set("annotations", annotations))
	if len(annotations.Fields) == 0 {
		e.moveComment(annotations, e.Targets.Get(f.path[0]))
		metadata.Delete("annotations")
	}
	return &e.Object
}

// edit is an object being rewritten, whose comments follow their values.
type edit struct {
	models.Object
}

func (e *edit) copy(v *models.Value) *models.Value {
	copied := editable(v)
	e.moveComment(v, copied)
	return copied
}

// with returns a copy of nested maps with the value at the path.
func (e *edit) with(dict *models.Value, path []string, value *models.Value) *models.Value {
	if len(path) > 1 {
		value = e.with(dict.Get(path[0]), path[1:], value)
	}
	return e.copy(dict).Set(path[0], value)
}

func (e *edit) moveComment(from, to *models.Value) {
	moved, found := e.Comments[from]
	if !found || from == to {
		return
	}
	delete(e.Comments, from)
	kept := e.Comments[to]
	e.Comments[to] = models.Comment{
		Above:  joinComments(moved.Above, kept.Above, "\n"),
		Beside: joinComments(kept.Beside, moved.Beside, "; "),
		Below:  joinComments(kept.Below, moved.Below, "\n"),
	}
}

func joinComments(first, second, separator string) string {
	if first == "" || second == "" {
		return first + second
	}
	return first + separator + second
}
