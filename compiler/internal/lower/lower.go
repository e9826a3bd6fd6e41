// Package lower turns the attributes of a Service that Kubernetes does not
// have into annotations, a load balancer class and further objects.
//
// It reports only what is lost on the way. Whether the values suit their target
// is judged afterwards, by the rules that also judge hand-written objects.
package lower

import (
	"fmt"

	"github.com/svcc-dev/svcc/models"
)

// Object returns the object with its targets applied, then the objects that
// they add. It does not change its argument, and returns an object without
// targets as it is.
func Object(object *models.Object) ([]*models.Object, []models.Finding) {
	if len(object.Targets.Entries()) == 0 {
		return []*models.Object{object}, nil
	}
	service := *object
	l := &lowering{service: &service, spec: object.Root.Get("spec"), objects: []*models.Object{&service}}
	targets := l.decodeTargets()

	// AWS goes first: it may set the class, which the other clouds must see.
	l.lowerAWS(targets.Get("aws"))
	l.lowerGKE(targets.Get("gke"))
	l.lowerAzure(targets.Get("azure"))
	l.checkSameExposure(targets)
	l.lowerDNS(targets.Get("dns"))
	l.writeAnnotations()

	if l.canAddObjects(targets) {
		endpoints := l.lowerEndpoints(targets.Get("endpoints"))
		l.lowerCloudMap(targets.Get("cloudMap"))
		l.lowerBCS(targets.Get("bcs"), endpoints)
	}
	return l.objects, l.findings
}

// lowering is the work on one Service.
type lowering struct {
	service *models.Object
	// spec is the Service's spec as the author wrote it.
	spec *models.Value
	// annotations and class are what the blocks add to the Service.
	annotations []models.Field
	class       *models.Value

	objects  []*models.Object
	findings []models.Finding
}

// report adds a finding about an attribute among the targets.
func (l *lowering) report(rule rule, path models.Path, help, format string, args ...any) {
	l.findings = append(l.findings, rule.finding(fmt.Sprintf(format, args...), help).AtTarget(l.service, path))
}

// reportField adds a finding about one of the Service's Kubernetes fields.
func (l *lowering) reportField(rule rule, path models.Path, help, format string, args ...any) {
	l.findings = append(l.findings, rule.finding(fmt.Sprintf(format, args...), help).At(l.service, path))
}

// canAddObjects reports whether further objects can be derived from the
// Service, and says why not if a target asks for some.
func (l *lowering) canAddObjects(targets *models.Value) bool {
	if l.service.Name() != "" && !l.service.Partial {
		return true
	}
	for _, name := range []string{"endpoints", "cloudMap", "bcs"} {
		switch {
		case targets.Get(name) == nil:
		case l.service.Partial:
			l.report(inexpressible, models.PathOf(name), "move "+name+" to the Service itself",
				"%s needs the whole Service, and this is a patch", name)
		default:
			l.report(missingAttribute, models.PathOf(name), "give the Service a name; generateName is not enough",
				"%s makes objects that are named after the Service, which has no name", name)
		}
	}
	return false
}

// manifest starts an object derived from the Service.
func (l *lowering) manifest(apiVersion, kind string, metadata *models.Value) *models.Value {
	root := models.Map().From(l.service.Root).
		Set("apiVersion", models.String(apiVersion)).Set("kind", models.String(kind)).Set("metadata", metadata)
	l.objects = append(l.objects, &models.Object{Root: root, Source: l.service.Source})
	return root
}

// metadata returns the metadata of an object in the Service's namespace.
func (l *lowering) metadata(name string, labels *models.Value) *models.Value {
	return models.Map().
		Set("name", models.String(name).From(l.own("name"))).Set("namespace", l.own("namespace")).Set("labels", labels)
}

// own returns a field of the Service's metadata, or nil if it is unset.
func (l *lowering) own(key string) *models.Value {
	return stated(l.service.Root.Get("metadata", key))
}

// stated returns nil for null, so that [models.Value.Set] passes over it.
func stated(v *models.Value) *models.Value {
	if !v.IsSet() {
		return nil
	}
	return v
}

// editable returns a copy of a map, or a new one in place of anything else.
func editable(v *models.Value) *models.Value {
	if !v.Is(models.KindMap) {
		return models.Map()
	}
	return v.Copy()
}

// nonEmpty returns nil for a map with no entries.
func nonEmpty(v *models.Value) *models.Value {
	if len(v.Entries()) == 0 {
		return nil
	}
	return v
}
