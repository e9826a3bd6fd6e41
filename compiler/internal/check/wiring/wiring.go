// Package wiring holds the rules that compare objects: they find conflicts
// between Services, and links that the API server accepts but that carry no
// traffic. It asks package graph who reaches whom, and keeps its own work linear
// in the number of objects too.
//
// A rule reports nothing when a value that it needs is unknown. An object with no
// namespace may be applied to any namespace, and a value that is unknown or of the
// wrong type may turn out to be the right one.
package wiring

import (
	"slices"

	"github.com/svcc-dev/svcc/compiler/internal/graph"
	"github.com/svcc-dev/svcc/models"
	"github.com/svcc-dev/svcc/models/files"
)

// maxItems bounds how many objects, labels or ports one search tries or one message lists.
const maxItems = 16

// Options says how the objects were obtained.
type Options struct {
	// StaleReferences is for kustomize's transformer and validator slots, where
	// Services are already renamed but references to them are not. A reference
	// that may mean a renamed Service is then not followed.
	StaleReferences bool
	// UnreadPods holds the units with a workload that could not be read. Selectors
	// in those units may be meant for it, so they are not checked.
	UnreadPods map[string]bool
	// Incomplete holds the units in which something that could define a Service was not read.
	Incomplete map[string]bool
	// Closed holds the names of the clusters whose Services are all among the objects.
	Closed map[string]bool
	// Overlays holds kustomizations and patches. They are not checked, and neither
	// is anything that they may change.
	Overlays []*models.Object
	// Templates reads the templates of the charts that were rendered.
	Templates files.Reader
	// References, Rendered and Installers are as in [graph.Options].
	References []graph.ReferenceRow
	Rendered   map[*models.Object]graph.Rendered
	Installers map[*models.Source]bool
}

// Check returns the findings within each of the graphs, which [Graphs] built with
// the same options. It does not change the objects.
func Check(graphs []*graph.Graph, options Options) []models.Finding {
	var findings []models.Finding
	for _, g := range graphs {
		c := &checker{
			graph: g, unreadPods: options.UnreadPods, templates: options.Templates,
			servicePorts: map[*graph.Node]*servicePorts{}, labelValues: map[string]*spellings{}, templatePorts: map[string]map[string]bool{},
			addresses: map[sliceGroup]map[endpointKey]addressSite{}, reported: map[serviceFault]bool{},
		}
		c.absences = absences{incomplete: options.Incomplete, isClosed: options.Closed[g.Cluster]}
		c.run()
		findings = append(findings, c.findings...)
	}
	return findings
}

// Graphs returns a graph for each cluster among the objects of a run.
func Graphs(objects []*models.Object, options Options) []*graph.Graph {
	return graph.Build(objects, graph.Options{
		StaleReferences: options.StaleReferences, Overlays: options.Overlays,
		References: options.References, Rendered: options.Rendered, Installers: options.Installers,
	})
}

// IsCollision reports whether a rule is about objects that would each be right without the other.
func IsCollision(rule string) bool {
	return slices.Contains([]string{duplicateRule, nodePortRule, clusterIPRule, balancerIPRule, broadSelectorRule}, rule)
}

// checker runs the rules on one cluster.
type checker struct {
	graph      *graph.Graph
	unreadPods map[string]bool
	templates  files.Reader
	absences   absences
	backends   backendIndexes

	// These are filled on first use, by portsOf, valuesOf, servicesWithoutEndpoints, mayEdit, isReached and templatePortsOf.
	servicePorts     map[*graph.Node]*servicePorts
	labelValues      map[string]*spellings
	withoutEndpoints graph.Index[*graph.Node]
	permissions      map[permission]bool
	reached          map[reach]bool
	templatePorts    map[string]map[string]bool

	// addresses holds the endpoint addresses seen so far.
	addresses map[sliceGroup]map[endpointKey]addressSite
	reported  map[serviceFault]bool
	findings  []models.Finding
}

func (c *checker) run() {
	c.checkUndeclaredClusters()
	c.checkDuplicateServices()
	c.checkConflicts()
	c.checkAddressClaims()
	c.checkSelectors()
	c.checkAddresses()
	c.checkPolicies()
	for _, node := range c.graph.Nodes {
		switch {
		case node.IsService():
			c.checkExternalName(node)
			c.checkBackends(node)
			c.checkPodNameSelector(node)
			c.checkLocalPolicies(node)
		case node.IsEndpointSlice():
			c.checkSlice(node)
		case node.IsEndpoints():
			c.checkEndpointsPorts(node)
			c.checkEndpointsBesideSelector(node)
		default:
			c.checkReferences(node)
			c.checkMonitor(node)
			c.checkPodMonitor(node)
			c.checkStatefulSet(node)
		}
	}
}

// resolveIf returns the Service that an object means by a namespace and a name,
// provided that the condition holds for every Service that it may mean. Otherwise
// it returns nil. So a rule reports a fault only if no reading of the name avoids it.
func (c *checker) resolveIf(from *graph.Node, namespace, name string, condition func(service *graph.Node) bool) *graph.Node {
	service, candidates := c.graph.Resolve(from, namespace, name)
	for _, candidate := range candidates {
		if !condition(candidate) {
			return nil
		}
	}
	return service
}

type serviceFault struct {
	service *graph.Node
	fault   string
}

// isFirstReport returns true once for each Service and fault, so that a fault
// which all of a Service's slices share is reported once.
func (c *checker) isFirstReport(service *graph.Node, fault string) bool {
	first := !c.reported[serviceFault{service, fault}]
	c.reported[serviceFault{service, fault}] = true
	return first
}

// report records a finding about a field of an object.
func (c *checker) report(finding models.Finding, node *graph.Node, path models.Path) {
	c.findings = append(c.findings, finding.At(node.Object, path))
}
