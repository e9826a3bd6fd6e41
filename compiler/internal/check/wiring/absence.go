package wiring

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/svcc-dev/svcc/compiler/internal/check/wiring/describe"
	"github.com/svcc-dev/svcc/compiler/internal/graph"
	"github.com/svcc-dev/svcc/compiler/internal/source"
	"github.com/svcc-dev/svcc/models"
	"github.com/svcc-dev/svcc/models/rules"
)

// evidence is a reason to believe that a Service which is not in view does not exist.
type evidence int

const (
	// nearMiss is a Service whose name is spelt nearly so.
	nearMiss evidence = iota
	// otherNamespace is a Service of that name in another namespace.
	otherNamespace
	// plainlyMeant is a Service of another name that is deployed with the referring object.
	plainlyMeant
	// ownChart is a name that only the referring object's chart would give, where no Service is plainly meant.
	ownChart
	// closedCluster is the user's word that all Services are in view.
	closedCluster
)

// absence says why a reference reaches no Service.
type absence struct {
	evidence evidence
	// meant is the Service that was likely meant. It is nil for ownChart and closedCluster.
	meant *graph.Node
}

// absences is what [checker.findAbsence] goes by, beside the graph.
type absences struct {
	// incomplete and isClosed are as in [Options].
	incomplete map[string]bool
	isClosed   bool
	// names is filled on first use, by misspeltService.
	names *spellings
}

// findAbsence returns nil unless the reference names a Service that is not in view,
// and there is evidence that nothing else makes it. Every rule that says "no such
// Service" asks here. It reads the reference's Role, Namespace, Service and port.
func (c *checker) findAbsence(from *graph.Node, reference graph.Reference) *absence {
	namespace, name := reference.Namespace, reference.Service
	if name == "" || reference.Selected != nil || c.mayBeRepointedByProgram(from, reference) ||
		c.graph.MayHaveServiceIn(from, namespace, name) || c.graph.MayHaveUnnamedService(from, namespace, name) {
		return nil
	}
	if !c.graph.MayHaveUnseenService(from, namespace, name) {
		if service := c.namesakeElsewhere(from, reference); service != nil {
			if from.MayMeetInRelease(namespace, service) {
				return nil
			}
			return &absence{otherNamespace, service}
		}
		if service := cmp.Or(c.misspeltService(from, reference), c.resuffixedService(from, reference)); service != nil {
			return &absence{nearMiss, service}
		}
		if service := c.plainlyMeantService(from, reference); service != nil {
			return &absence{plainlyMeant, service}
		}
		if (reference.Role == graph.RoleRoute || reference.Role == graph.RoleWebhook) && from.IsOfOwnRelease(name) && c.isWhollyInView(from) {
			return &absence{evidence: ownChart}
		}
	}
	if c.absences.isClosed && !c.graph.MayBeMoved(from) {
		return &absence{evidence: closedCluster}
	}
	return nil
}

// isWhollyInView reports whether all that is deployed with the object was read.
func (c *checker) isWhollyInView(from *graph.Node) bool {
	return !c.graph.HasUnseenNeighbours(from) && (from.Source == nil || !c.absences.incomplete[from.Source.Unit])
}

// areDeployedTogether reports whether two objects of different units are in their final form, and so can be compared.
func (c *checker) areDeployedTogether(from, service *graph.Node) bool {
	return c.isWhollyInView(from) && !c.graph.MayBeMoved(service) && !from.IsOfLoneChart() && !service.IsOfLoneChart() &&
		from.Namespace != "" && service.Namespace != "" && !areUnrelated(from, service)
}

// namesakeElsewhere returns a Service with the reference's name in another namespace. One
// of another unit counts only if it is the only one, since a name that several
// namespaces have is likely to be in one more.
func (c *checker) namesakeElsewhere(from *graph.Node, reference graph.Reference) *graph.Node {
	if c.graph.MayBeMoved(from) {
		return nil
	}
	namesakes := c.graph.ServicesNamed(from, reference.Service).First(maxItems)
	if i := slices.IndexFunc(namesakes, func(service *graph.Node) bool { return service.Unit == from.Unit }); i >= 0 {
		return namesakes[i]
	}
	if len(namesakes) == 1 && reference.Namespace != source.ScaffoldNamespace && c.isWhollyInView(from) && c.mayServe(namesakes[0], reference) &&
		!c.graph.AwaitsKustomize(from) && !c.graph.MayBeMoved(namesakes[0]) && !namesakes[0].IsOfLoneChart() && !from.IsOfLoneChart() {
		return namesakes[0]
	}
	return nil
}

// misspeltService returns a Service in the reference's namespace of whose name the reference's is a misspelling.
func (c *checker) misspeltService(from *graph.Node, reference graph.Reference) *graph.Node {
	for _, service := range c.graph.ServicesDeployedWith(from, reference.Namespace).First(maxItems) {
		if isMisspelling(reference.Service, service.Name) {
			return service
		}
	}
	if c.absences.names == nil {
		names := make([]string, len(c.graph.Services))
		for i, service := range c.graph.Services {
			names[i] = service.Name
		}
		c.absences.names = newSpellings(names)
	}
	for _, name := range c.absences.names.around(strings.ToLower(reference.Service)) {
		if !isMisspelling(reference.Service, name) {
			continue
		}
		service, _ := c.graph.Resolve(from, reference.Namespace, name)
		if service != nil && (service.Unit == from.Unit ||
			c.isWhollyInView(from) && c.mayServe(service, reference) && !service.IsOfLoneChart() && !from.IsOfLoneChart()) {
			return service
		}
	}
	return nil
}

// resuffixedService returns the Service whose name differs from a route's or a webhook's only in -svc or -service.
// One of another unit must state the same namespace, since such names are common.
func (c *checker) resuffixedService(from *graph.Node, reference graph.Reference) *graph.Node {
	if reference.Role == graph.RoleClient || reference.Role == graph.RoleStatefulSet || !c.isWhollyInView(from) || c.graph.MayBeMoved(from) {
		return nil
	}
	bare := bareName(reference.Service)
	for _, reference.Service = range [...]string{bare, bare + "-svc", bare + "-service"} {
		service := c.graph.ServiceOf(from, reference)
		if service != nil && (service.Unit == from.Unit || c.areDeployedTogether(from, service) && c.mayServe(service, reference)) {
			return service
		}
	}
	return nil
}

// mayServe reports whether the Service may have the reference's port.
func (c *checker) mayServe(service *graph.Node, reference graph.Reference) bool {
	_, match := c.graph.PortOf(service, reference)
	return match != graph.PortMissing
}

// reportAbsence reports what [checker.findAbsence] found, under the rule and at the field to change.
func (c *checker) reportAbsence(rule string, from *graph.Node, reference graph.Reference, a *absence) {
	message, path := fmt.Sprintf("there is no Service %q", reference.Service), reference.NamePath
	if reference.Namespace != "" {
		message += " in namespace " + reference.Namespace
	}
	var help string
	switch a.evidence {
	case nearMiss:
		message += fmt.Sprintf("; did you mean %q?", a.meant.Name)
		help = "correct the name"
	case otherNamespace:
		message += "; the Service of that name is in namespace " + a.meant.Namespace
		switch help = "refer to the Service in its own namespace"; {
		case reference.NamespacePath != nil:
			path = reference.NamespacePath
		case reference.Role != graph.RoleClient:
			help = fmt.Sprintf("put the %s and the Service in one namespace", from.Kind())
		}
	case plainlyMeant:
		message += fmt.Sprintf("; the Service that is deployed with this %s is named %q", from.Kind(), a.meant.Name)
		if a.meant.Namespace != "" && reference.Namespace != "" && a.meant.Namespace != reference.Namespace {
			message += ", in namespace " + a.meant.Namespace
		}
		help = fmt.Sprintf("refer to %q, or give the Service the name that is used here", a.meant.Name)
	case ownChart:
		message += "; the chart makes none with these values"
		help = fmt.Sprintf("render the Service whenever the %s is rendered", from.Kind())
	case closedCluster:
		message += fmt.Sprintf(", and svcc.yaml says that cluster %s is closed", c.graph.Cluster)
		help = "add the Service or correct the name; if an operator makes the Service, waive this finding"
	}
	finding := rules.Finding(rule, message, help)
	if a.meant != nil {
		finding.Related = relatedDefinition(a.meant)
	}
	c.report(finding, from, path)
}

func relatedDefinition(service *graph.Node) []models.Related {
	return describe.Related(service, models.PathOf("metadata", "name"), "%s is defined here", service.Ref())
}
