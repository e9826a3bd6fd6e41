package wiring

import (
	"slices"
	"strings"

	"github.com/svcc-dev/svcc/compiler/internal/graph"
	"github.com/svcc-dev/svcc/compiler/internal/source"
	"github.com/svcc-dev/svcc/models"
	"github.com/svcc-dev/svcc/models/text"
)

// mayBeLabelledByProgram reports whether a program that is deployed with the Service may give pods the labels
// that they lack: it is allowed to, and the keys are on no pod template, and mark a leader or are in a domain of its own.
func (c *checker) mayBeLabelledByProgram(service *graph.Node, m *mismatch) bool {
	return c.mayEdit(service.Unit, "", "pods") && !slices.ContainsFunc(m.unmatched, func(label graph.Label) bool {
		domain, _, hasDomain := strings.Cut(label.Key, "/")
		isOwn := hasDomain && !strings.HasSuffix(domain, "kubernetes.io") || text.ContainsAny(label.Key+"="+label.Value, "leader", "primary", "active")
		return !isOwn || similarKey(m.pod.Labels, label) != "" || len(c.graph.Workloads().WithLabelKey(label.Key)) > 0
	})
}

// mayBeRepointedByProgram reports whether a CRD has kept Kubebuilder's stand-in for its conversion
// webhook, and comes with a program that may change CRDs, as those do that fill it in when they start.
func (c *checker) mayBeRepointedByProgram(from *graph.Node, reference graph.Reference) bool {
	return from.Kind() == "CustomResourceDefinition" && reference.Namespace == source.ScaffoldNamespace && c.mayEdit(from.Unit, from.Group(), "customresourcedefinitions")
}

// permission is a resource that the roles of a unit allow changing.
type permission struct{ unit, group, resource string }

// mayEdit reports whether a role in the unit allows changing the resource.
func (c *checker) mayEdit(unit, group, resource string) bool {
	if c.permissions == nil {
		c.permissions = map[permission]bool{}
		isEdit := func(verb *models.Value) bool { return slices.Contains([]string{"patch", "update", "*"}, verb.Str()) }
		for _, role := range c.graph.Nodes {
			if role.Group() != "rbac.authorization.k8s.io" {
				continue
			}
			for _, rule := range role.Root.Get("rules").Elements() {
				if !slices.ContainsFunc(rule.Get("verbs").Elements(), isEdit) {
					continue
				}
				groups := rule.Get("apiGroups").Elements()
				for _, listedGroup := range groups[:min(len(groups), maxItems)] {
					for _, listed := range rule.Get("resources").Elements() {
						c.permissions[permission{role.Unit, listedGroup.Str(), listed.Str()}] = true
					}
				}
			}
		}
	}
	return slices.ContainsFunc([]permission{{unit, group, resource}, {unit, group, "*"}, {unit, "*", resource}, {unit, "*", "*"}},
		func(p permission) bool { return c.permissions[p] })
}
