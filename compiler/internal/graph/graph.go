// Package graph answers who reaches whom among the objects of a run: which
// Service a name means, which pods a selector selects, which slices give a
// Service its endpoints, and which Services an object refers to. It reports no
// findings. Every answer comes from an index, so the cost of building a graph and
// asking about each object is linear in the number of objects.
//
// The input rarely shows everything, so the answers are about what may be: an
// object with no namespace may be applied to any namespace, and a value that is
// unknown or of the wrong type may turn out to be anything.
//
// To follow a new kind of reference, add a row to the table in reference_table.go.
package graph

import "github.com/svcc-dev/svcc/models"

// Options says how the objects were obtained.
type Options struct {
	// StaleReferences says that kustomize has renamed the Services but not yet the
	// references to them. A name that a Service may have had before then resolves to nothing.
	StaleReferences bool
	// Overlays holds kustomizations and patches. They are no part of the graph,
	// but say which objects and labels may still change.
	Overlays []*models.Object
	// References holds the user's own kinds of reference.
	References []ReferenceRow
	// Rendered holds the objects that are in their final form.
	Rendered map[*models.Object]Rendered
	// Installers holds the files that each hold a whole application, with its roles or CRDs.
	Installers map[*models.Source]bool
}

// Rendered says where an object of a rendering or of a Terraform plan comes from.
type Rendered struct {
	// Unit is as in [Node], and differs between any two renderings.
	Unit string
	// Root is set for a chart that is rendered by itself. Its renderings with different values share it.
	Root string
	// Base is the document that defines the object. It is zero for a template.
	Base Document
}

// Document is the place at which an object is written.
type Document struct {
	File string
	Line int32
}

// Graph holds the objects of one cluster. Some of its indexes are built on first
// use, so it is not safe for concurrent use. It never changes an object.
type Graph struct {
	// Cluster is the name declared in svcc.yaml, or "" for the objects in no declared cluster.
	Cluster string
	// Nodes holds every object, patches included, by [Environment] and then in input order.
	Nodes []*Node
	// Services holds those of Nodes that are Services and not patches.
	Services []*Node
	// Redefinition is set if the objects were split into environments on a guess, and
	// Copy if they were because whole applications are defined more than once.
	Redefinition, Copy *Redefinition

	overlays overlays
	// renderedDirs holds the directories in which a rendered object is written.
	renderedDirs map[string]bool
	services     serviceIndex
	slices       Index[*Node]
	workloads    *Workloads
	clients      *clientIndex
	policies     *Policies
	trees        map[groupKind]*pathTree
	// routing is filled on first use, by routingIndex.
	routing *routing
}

// Build returns a graph for each cluster, in the order in which the clusters
// first appear. Objects marked as local configuration reach no cluster, and are left out.
func Build(objects []*models.Object, options Options) []*Graph {
	var graphs []*Graph
	byCluster := map[string]*Graph{}
	for _, object := range objects {
		if object.Root.Get("metadata", "annotations", "config.kubernetes.io/local-config").Str() == "true" {
			continue
		}
		cluster := sourceOf(object).Cluster
		g := byCluster[cluster]
		if g == nil {
			g = &Graph{Cluster: cluster}
			graphs, byCluster[cluster] = append(graphs, g), g
		}
		node := newNode(object)
		if rendered, found := options.Rendered[object]; found {
			node.Unit, node.rendered = rendered.Unit, &rendered
		}
		g.Nodes = append(g.Nodes, node)
	}
	for _, g := range graphs {
		g.index(options)
	}
	return graphs
}

func (g *Graph) index(options Options) {
	g.overlays, g.trees = readOverlays(options.Overlays), pathTreesWith(options.References)
	guessed := splitEnvironments(g.Nodes, g.Cluster != "")
	g.renderedDirs = map[string]bool{}
	for _, node := range g.Nodes {
		if dir := node.writtenIn(); dir != "" {
			g.renderedDirs[dir] = true
		}
		switch {
		case node.IsPatch():
			g.overlays.addPatch(node.Object)
		case node.IsService():
			g.Services = append(g.Services, node)
		}
	}
	g.services = indexServices(g.Services, options.StaleReferences)
	g.findRedefinitions(guessed, options.Installers)
}
