package lower

import (
	"slices"
	"strconv"
	"strings"

	"github.com/svcc-dev/svcc/models"
)

// mapping is one row of a block's table: an attribute and the annotation that
// it stands for. Lowering reads the tables one way and [Raise] the other.
type mapping struct {
	// attribute is the dotted path within the block.
	attribute string
	key       string
	codec     codec
	needs     need
}

// need is what a Service must be for an annotation to have any effect.
type need uint8

const (
	anyService need = iota
	loadBalancer
	// awsNetwork is a Network Load Balancer, from either controller.
	awsNetwork
	// awsController is the AWS Load Balancer Controller.
	awsController
)

func (m mapping) keys() []string { return strings.Split(m.attribute, ".") }

// tableForm returns the form of a block with the attributes and those of its table.
func tableForm(table []mapping, attributes ...attribute) *form {
	root := block(attributes...)
	for _, row := range table {
		parent, name := root, row.attribute
		if group, rest, nested := strings.Cut(name, "."); nested {
			if root.attribute(group) == nil {
				root.attributes = append(root.attributes, optional(group, block()))
			}
			parent, name = root.attribute(group), rest
		}
		parent.attributes = append(parent.attributes, optional(name, row.codec.form))
	}
	return root
}

// annotateAll adds the annotation for each attribute that the block sets.
func (l *lowering) annotateAll(name string, block *models.Value, table []mapping, prefix string) {
	for _, row := range table {
		keys := row.keys()
		value := block.Get(keys...)
		if value == nil {
			continue
		}
		path := models.PathOf(name).Key(keys...)
		annotation, err := row.codec.encode(value)
		switch {
		case err != nil:
			l.report(badValue, path, "give each value as an item of its own, free of that character", "%s: %v", path, err)
		case annotation == nil:
			l.agree(path, prefix+row.key, "", "false")
		default:
			l.annotate(path, prefix+row.key, annotation)
		}
	}
}

// annotate adds an annotation, unless the author has written it already.
func (l *lowering) annotate(path models.Path, key string, value *models.Value) {
	switch written := l.written(key); {
	case written == nil:
		l.annotations = append(l.annotations, models.Field{Key: key, Value: value})
	case key == gkeTypeKey && value.Text == "Internal" && written.Text == "internal":
		// GKE takes this one other spelling.
	case !written.Equal(value):
		l.reportConflict(path, key, "needs "+strconv.Quote(value.Text))
	}
}

// agree reports a hand-written annotation that would override or contradict
// the attribute, by having none of the values.
func (l *lowering) agree(path models.Path, key string, values ...string) {
	if written := l.written(key); written != nil && !slices.Contains(values, written.Text) {
		l.reportConflict(path, key, "says otherwise")
	}
}

func (l *lowering) reportConflict(path models.Path, key, demand string) {
	l.reportField(blockConflict, models.PathOf("metadata", "annotations", key), "remove the annotation, or change "+path.String(),
		"annotation %s is %q, but %s %s", key, l.written(key).Text, path, demand)
	l.relate(path)
}

// agreeOnClass reports a class that hands the Service to another controller.
func (l *lowering) agreeOnClass(path models.Path, classes ...string) {
	written := stated(l.spec.Get("loadBalancerClass"))
	switch {
	case written != nil && !slices.Contains(classes, written.Text):
		l.reportField(blockConflict, models.PathOf("spec", "loadBalancerClass"), "remove loadBalancerClass, or remove "+path.String(),
			"loadBalancerClass %q hands the Service to a controller that does not follow %s", written.Text, path)
		l.relate(path)
	case l.class != nil:
		l.report(blockConflict, path, "keep one block, or write a Service for each cloud",
			"aws sets loadBalancerClass to %q, so no controller that follows %s takes the Service", l.class.Text, path)
	}
}

// relate points the last finding at the attribute that it conflicts with.
func (l *lowering) relate(path models.Path) {
	l.findings[len(l.findings)-1].Related = []models.Related{{
		Message: path.String() + " is set here",
		Site:    models.Site{Object: l.service, Path: path, InTargets: true},
	}}
}

// written returns a hand-written annotation, or nil.
func (l *lowering) written(key string) *models.Value { return stated(l.own("annotations").Get(key)) }

// needsLoadBalancer reports whether a block says anything about a load balancer.
func needsLoadBalancer(block *models.Value, table []mapping) bool {
	return slices.ContainsFunc(block.Entries(), func(entry models.Field) bool {
		return !slices.ContainsFunc(table, func(row mapping) bool { return row.attribute == entry.Key && row.needs == anyService })
	})
}

// requireLoadBalancer reports whether the Service is one, or may be one.
func (l *lowering) requireLoadBalancer(name string) bool {
	serviceType := l.spec.Get("type").Str()
	if serviceType == "LoadBalancer" || (serviceType == "" && l.service.Partial) {
		return true
	}
	if serviceType == "" {
		serviceType = "ClusterIP"
	}
	l.report(blockServiceType, models.PathOf(name), `set type = "LoadBalancer", or remove the load balancer's settings`,
		"%s configures a load balancer, but a Service of type %s has none", name, serviceType)
	return false
}

// checkSameExposure keeps a Service that is internal on one cloud from being
// public on another that it is also written for.
func (l *lowering) checkSameExposure(targets *models.Value) {
	var internal string
	var silent []string
	for _, cloud := range []struct {
		name     string
		internal *models.Value
		table    []mapping
	}{
		{"gke", targets.Get("gke", "internal"), gkeTable()},
		{"aws", awsInternal(targets.Get("aws")), awsTable()},
		{"azure", targets.Get("azure", "internal"), azureTable()},
	} {
		if cloud.internal.IsTrue() {
			internal = cloud.name
		} else if needsLoadBalancer(targets.Get(cloud.name), cloud.table) {
			silent = append(silent, cloud.name)
		}
	}
	if internal == "" {
		return
	}
	for _, name := range silent {
		l.report(blockConflict, models.PathOf(name, "internal"), "set internal = True in "+name+" too, or write a Service for each cloud",
			"%s makes the load balancer internal and %s does not, so there it can be public", internal, name)
	}
}

// writeAnnotations gives the Service the annotations and class that the blocks add.
func (l *lowering) writeAnnotations() {
	if len(l.annotations) == 0 && l.class == nil {
		return
	}
	root := l.service.Root.Copy()
	l.service.Root = root
	if written := l.own("annotations"); len(l.annotations) > 0 {
		if written != nil && !written.Is(models.KindMap) {
			l.reportField(wrongType, models.PathOf("metadata", "annotations"), "write a dict of strings",
				"annotations must be {str:str}, not %s", describe(written))
			return
		}
		annotations := editable(written)
		for _, annotation := range l.annotations {
			annotations.Set(annotation.Key, annotation.Value)
		}
		root.Set("metadata", editable(root.Get("metadata")).Set("annotations", annotations))
	}
	if l.class != nil {
		root.Set("spec", editable(l.spec).Set("loadBalancerClass", l.class))
	}
}
