package wiring

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/svcc-dev/svcc/compiler/internal/check/wiring/describe"
	"github.com/svcc-dev/svcc/compiler/internal/graph"
	"github.com/svcc-dev/svcc/models"
	"github.com/svcc-dev/svcc/models/kube"
	"github.com/svcc-dev/svcc/models/rules"
	"github.com/svcc-dev/svcc/models/text"
)

const (
	duplicateRule = "wiring/duplicate-service"
	// UndeclaredRule is about the run as a whole, though it stands at a Service.
	UndeclaredRule = "wiring/undeclared-clusters"

	declareClusters = `declare the clusters in svcc.yaml, as in clusters: {prod: {paths: ["envs/prod/**"]}}; ` +
		"if both go to one cluster, remove or rename one Service"
)

// checkUndeclaredClusters warns, once, that the graph has guessed at environments.
func (c *checker) checkUndeclaredClusters() {
	redefinition := c.graph.Redefinition
	if redefinition == nil {
		return
	}
	message := fmt.Sprintf("the name %q is defined in two places that look like two environments, so they are not compared", redefinition.Second.Name)
	finding := rules.Finding(UndeclaredRule, message+andMore(redefinition.Services-1), declareClusters)
	finding.Related = describe.Related(redefinition.First, models.PathOf("metadata", "name"), "also defined here")
	c.report(finding, redefinition.Second, models.PathOf("metadata", "name"))
}

// Copies lists, once for each graph, that directories with the same application were not compared.
func Copies(graphs []*graph.Graph) (unjudged []models.Unjudged) {
	for _, g := range graphs {
		if g.Copy == nil {
			continue
		}
		second := g.Copy.Second
		reason := fmt.Sprintf("Service %s is also defined in %s, so the two places are taken for environments and not compared", second.Name, g.Copy.First.Source.Name)
		reason += andMore(g.Copy.Services - 1)
		unjudged = append(unjudged, models.Unjudged{File: second.Source.File, Line: int(second.Root.Line), Reason: reason, Help: declareClusters})
	}
	return unjudged
}

// checkDuplicateServices reports each definition of a Service after the first in one environment.
func (c *checker) checkDuplicateServices() {
	type serviceKey struct {
		graph.Identity
		graph.Environment
	}
	// A Service with no namespace and one in default are kept apart, since the
	// first may be given another namespace when it is applied.
	type firstDefinitions struct{ withNamespace, withoutNamespace *graph.Node }
	seen := make(map[serviceKey]firstDefinitions, len(c.graph.Services))
	hasWorkload := sync.OnceValue(c.sourcesWithWorkloads)
	// A file that is a variant of others is reported once, and not for each of its Services.
	type variant struct{ finding, services int }
	variants := map[*models.Source]*variant{}
	for _, service := range c.graph.Services {
		id, known := service.Identity()
		if !known {
			continue
		}
		key := serviceKey{id, service.Environment}
		definitions := seen[key]
		same, other := &definitions.withNamespace, definitions.withoutNamespace
		if service.Namespace == "" {
			same, other = &definitions.withoutNamespace, definitions.withNamespace
		}
		first := *same
		if first == nil {
			*same = service
			seen[key] = definitions
			if first = other; first == nil {
				continue
			}
		}
		if c.graph.MayBeRenamedApart(first, service) || areDumpsOfOne(first, service) ||
			c.graph.Cluster == "" && first.Source != service.Source && standsForNamesake(first) != standsForNamesake(service) {
			continue
		}
		finding := rules.Finding(duplicateRule,
			fmt.Sprintf("the name %q is defined twice, and whichever is applied last replaces the other", service.Name), "remove or rename one of the two")
		switch {
		case first == other:
			finding.Severity = models.Warning
			finding.Message = fmt.Sprintf("the name %q is defined in the namespace default and again with no namespace, which usually means default", service.Name)
		case c.graph.Cluster == "" && first.Source != service.Source && haveSameSelector(first, service) && hasWorkload()[first.Source] && hasWorkload()[service.Source]:
			if v := variants[service.Source]; v != nil {
				v.services++
				continue
			}
			variants[service.Source] = &variant{finding: len(c.findings)}
			finding.Severity = models.Warning
			finding.Message = fmt.Sprintf("the name %q is defined in two files that look like variants of one application; "+
				"if both are applied, the last replaces the other", service.Name)
			finding.Help = "if only one is ever applied, give each a directory of its own or a cluster in svcc.yaml; otherwise " + finding.Help
		}
		finding.Related = describe.Related(first, models.PathOf("metadata", "name"), "first defined here")
		c.report(finding, service, models.PathOf("metadata", "name"))
	}
	for _, v := range variants {
		c.findings[v.finding].Message += andMore(v.services)
	}
}

// andMore ends a message that stands for further Services too, if there are any.
func andMore(services int) string {
	if services == 0 {
		return ""
	}
	return "; the same goes for " + text.Count(services, "more Service")
}

// areDumpsOfOne reports whether two files show one live object, as overlapping dumps and tests' data do.
// Neither replaces the other unnoticed, since the server refuses a stale resourceVersion.
func areDumpsOfOne(a, b *graph.Node) bool {
	metadata := func(node *graph.Node, key string) string { return node.Root.Get("metadata", key).Str() }
	return a.Source != b.Source && metadata(a, "uid") != "" && metadata(a, "uid") == metadata(b, "uid") &&
		metadata(a, "resourceVersion") != "" && metadata(b, "resourceVersion") != ""
}

// standsForNamesake reports whether a Service is an ExternalName for its own address. That only
// works in another API server than its namesake's, such as one that runs inside the cluster.
func standsForNamesake(service *graph.Node) bool {
	return strings.HasPrefix(service.Spec("externalName").Str()+".", service.Name+"."+service.NamespaceOrDefault()+".svc.")
}

func haveSameSelector(a, b *graph.Node) bool {
	return slices.Equal(graph.ReadLabels(a.Spec("selector")), graph.ReadLabels(b.Spec("selector")))
}

// sourcesWithWorkloads returns the sources that hold a workload, and so can be applied by themselves.
func (c *checker) sourcesWithWorkloads() map[*models.Source]bool {
	sources := map[*models.Source]bool{}
	for _, node := range c.graph.Nodes {
		if !sources[node.Source] && (node.Spec("containers").IsSet() || len(kube.PodTemplates(node.Object)) > 0) {
			sources[node.Source] = true
		}
	}
	return sources
}
