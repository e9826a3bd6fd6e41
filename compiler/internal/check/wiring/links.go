package wiring

import (
	"fmt"
	"strings"

	"github.com/svcc-dev/svcc/models"
	"github.com/svcc-dev/svcc/models/text"
)

// isEndpoints reports whether the object is a v1 Endpoints, which the cluster mirrors to slices.
func (m *member) isEndpoints() bool { return m.Kind() == "Endpoints" && m.APIVersion() == "v1" }

func (m *member) isSelectorless() bool {
	return !m.isExternalName() && len(m.spec("selector").Entries()) == 0 && !isOpen(m.spec("selector"), models.KindMap)
}

// unservedServices indexes by unit the Services with no selector to which nothing in view gives endpoints.
func unservedServices(services, members []*member) index[*member] {
	served := index[*member]{}
	for _, m := range members {
		if m.IsEndpointSlice() {
			served.add(m.Label(models.ServiceNameLabel), m)
		} else if m.isEndpoints() {
			served.add(m.name, m)
		}
	}
	unserved := index[*member]{}
	for _, service := range services {
		if service.name != "" && service.isSelectorless() && !exists(served.within(service.name, service.namespace, service.place)) {
			unserved.add(service.unit, service)
		}
	}
	return unserved
}

// checkSliceLink reports a slice that just misses a Service beside it. Any other
// slice whose Service is out of view cannot be judged.
func (c *cluster) checkSliceLink(slice *member, name string) {
	if exists(c.services.within(name, slice.namespace, slice.place)) || c.formerNames[name] {
		return
	}
	for _, service := range take(c.unserved().anywhere(slice.unit, slice.place), maxCandidates) {
		finding := models.Finding{
			Rule: "wiring/slice-without-service", Severity: models.Warning,
			Related: related(service, models.PathOf("metadata", "name"), "%s has no selector and no slice", service.Ref()),
		}
		if service.name == name {
			finding.Message = fmt.Sprintf("the slice is in namespace %s but Service %s is in %s, so the slice serves nothing", slice.namespace, name, service.namespace)
			finding.Help = "put the slice and its Service in one namespace"
			c.report(finding, slice, models.PathOf("metadata", "namespace"))
			return
		}
		if service.namespace == slice.namespace && (text.Nearest(name, []string{service.name}) != "" || isRenamed(name, service.name)) {
			finding.Message = fmt.Sprintf("the label %s names %q, which is no Service in view; did you mean %q?", models.ServiceNameLabel, name, service.name)
			finding.Help = fmt.Sprintf("set the label to %q; kustomize's namePrefix and nameSuffix do not change it", service.name)
			c.report(finding, slice, models.PathOf("metadata", "labels", models.ServiceNameLabel))
			return
		}
	}
}

// isRenamed reports whether the second name is the first with a prefix or a suffix.
func isRenamed(before, after string) bool {
	return strings.Contains("-"+after+"-", "-"+before+"-")
}

// checkEndpointsPorts joins the ports of an Endpoints object as those of the slices mirrored from it.
func (c *cluster) checkEndpointsPorts(endpoints *member) {
	if endpoints.Partial || c.isPatched(endpoints) || isOpen(endpoints.Root.Get("metadata", "namespace"), models.KindString) ||
		c.culprit(endpoints, endpoints.namespace, endpoints.name, (*member).isSelectorless) == nil {
		return
	}
	each(endpoints, models.PathOf("subsets"), func(subset models.Path) {
		c.checkPortNames(endpoints, endpoints.name, subset.Key("ports"))
	})
}
