package wiring

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/svcc-dev/svcc/compiler/internal/check/wiring/describe"
	"github.com/svcc-dev/svcc/compiler/internal/graph"
	"github.com/svcc-dev/svcc/models/kube"
	"github.com/svcc-dev/svcc/models/rules"
	"github.com/svcc-dev/svcc/models/text"
)

// checkReferences judges each reference from an object, such as a route or a webhook, that a row of the table describes.
func (c *checker) checkReferences(from *graph.Node) {
	if isLeftoverCRDPatch(from) {
		return
	}
	first, unrendered := len(c.findings), map[string]bool{}
	for _, site := range c.graph.Sites(from) {
		isWellFormed := c.checkForm(site)
		c.checkIstioHost(site)
		c.checkALBAction(site)
		for _, reference := range c.graph.ReferencesAt(site) {
			if absence := c.findAbsence(from, reference); absence != nil {
				// A Service that the chart leaves out is one fault, however many paths lead to it.
				if !unrendered[reference.Service] {
					c.reportAbsence("wiring/backend-missing", from, reference, absence)
				}
				unrendered[reference.Service] = absence.evidence == ownChart
				continue
			}
			if isWellFormed {
				c.checkPort(from, reference)
			}
			c.checkReferrerNamespace(from, reference)
			c.checkGrant(site, reference)
			c.checkNodePorts(from, reference)
			c.checkDestination(site, reference)
		}
	}
	c.dropRepeats(first)
}

// isLeftoverCRDPatch reports whether a CRD says nothing but how it is converted, as a patch does that no kustomization lists.
func isLeftoverCRDPatch(node *graph.Node) bool {
	return node.Kind() == "CustomResourceDefinition" && !node.IsRendered() && len(node.Spec().Entries()) == 1 && filepath.Base(node.Unit) == "patches"
}

// dropRepeats keeps one of each finding from the index on. References may share a field, and so its fault.
func (c *checker) dropRepeats(first int) {
	if len(c.findings) < first+2 {
		return
	}
	kept, seen := c.findings[:first], map[[3]string]bool{}
	for _, finding := range c.findings[first:] {
		if key := [3]string{finding.Rule, finding.Field, finding.Message}; !seen[key] {
			kept, seen[key] = append(kept, finding), true
		}
	}
	c.findings = kept
}

// serviceIf is [checker.resolveIf] for a reference.
func (c *checker) serviceIf(from *graph.Node, reference graph.Reference, condition func(service *graph.Node) bool) *graph.Node {
	service, candidates := c.graph.ResolveReference(from, reference)
	if slices.ContainsFunc(candidates, func(candidate *graph.Node) bool { return !condition(candidate) }) {
		return nil
	}
	return service
}

// checkPort reports a reference to a port that its Service lacks.
func (c *checker) checkPort(from *graph.Node, reference graph.Reference) {
	service := c.serviceIf(from, reference, func(service *graph.Node) bool { return !c.mayServe(service, reference) })
	if service == nil {
		return
	}
	written, what := strconv.FormatInt(reference.Port.Number, 10), "port"
	if reference.Port.Name != "" {
		written = strconv.Quote(reference.Port.Name)
	}
	if reference.PortMeaning == graph.PodPort || reference.PortMeaning == graph.EndpointPort && reference.Port.Name == "" {
		what = "target port"
	}
	if reference.Port.Protocol != "" {
		what = reference.Port.Protocol + " " + what
	}
	message, help := fmt.Sprintf("%s has no %s %s", service.Ref(), what, written), c.advisePort(service, reference, written)
	if reference.PortIsDefault {
		message = fmt.Sprintf("with no port given, this calls port %s, which %s does not have", written, service.Ref())
		help = fmt.Sprintf("give the Service a port %s, or set port to one of its own: %s", written, describe.Ports(c.portsOf(service).list))
	}
	finding := rules.Finding("wiring/backend-port-missing", message, help)
	finding.Related = describe.RelatedPorts(service)
	c.report(finding, from, reference.PortPath)
}

// advisePort says what to write in place of a port that the Service lacks.
func (c *checker) advisePort(service *graph.Node, reference graph.Reference, written string) string {
	readAs := func(meaning graph.PortMeaning) (kube.Port, bool) {
		other := reference
		other.PortMeaning = meaning
		port, match := c.graph.PortOf(service, other)
		return port, match == graph.PortFound
	}
	ports := c.portsOf(service).list
	if reference.PortMeaning == graph.ServicePort {
		if port, found := readAs(graph.PodPort); found {
			return fmt.Sprintf("%s is a targetPort; use the Service's own port, %s", written, describe.Port(port))
		}
		return "use one of the Service's ports: " + describe.Ports(ports)
	}
	spellings := func(port kube.Port) (words []string) {
		if port.Name != "" && reference.PortMeaning == graph.EndpointPort {
			words = append(words, strconv.Quote(port.Name))
		}
		target := kube.TargetPort(service.Spec("ports").Elements()[slices.Index(ports, port)])
		if _, isNumber := target.Int64(); isNumber || reference.PortMeaning == graph.PodPort {
			words = append(words, target.JSON())
		}
		return words
	}
	if port, found := readAs(graph.ServicePort); found && len(spellings(port)) > 0 {
		return fmt.Sprintf("%s is the Service's own port, and here the pods' is meant; use %s", written, text.Either(spellings(port)))
	}
	var choices []string
	for _, port := range ports[:min(len(ports), maxItems)] {
		choices = append(choices, spellings(port)...)
	}
	if len(choices) == 0 {
		return "name the Service's port and use that name, or use the number that the pods listen on"
	}
	return "use " + text.Either(choices)
}

// checkGrant reports a Gateway route's reference to another namespace that no ReferenceGrant allows.
// A grant is kept with the Service, so one is only missed if the Service is in view.
func (c *checker) checkGrant(site graph.Site, reference graph.Reference) {
	route := site.From
	if !c.graph.LacksGrant(site, reference) || c.graph.MayBeMoved(route) {
		return
	}
	service := c.graph.ServiceOf(route, reference)
	if service == nil || !c.isWhollyInView(service) || c.graph.MayBeMoved(service) || route.MayMeetInRelease(route.Namespace, service) {
		return
	}
	finding := rules.Finding("wiring/reference-grant-missing",
		fmt.Sprintf("no ReferenceGrant in namespace %s lets the %ss of namespace %s refer to Service %s",
			reference.Namespace, route.Kind(), route.Namespace, reference.Service),
		fmt.Sprintf(`add one there, with from: [{group: %s, kind: %s, namespace: %s}] and to: [{group: "", kind: Service, name: %s}]`,
			route.Group(), route.Kind(), route.Namespace, reference.Service))
	finding.Related = relatedDefinition(service)
	c.report(finding, route, reference.NamespacePath)
}
