package graph

import (
	"cmp"
	"path/filepath"
	"slices"

	"k8s.io/apimachinery/pkg/util/version"

	"github.com/svcc-dev/svcc/models"
)

// Redefinition describes the Services that more than one unit defines.
type Redefinition struct {
	// First and Second are the earliest two definitions of one Service in different units.
	First, Second *Node
	// Services counts the Services that are defined in several units.
	Services int
}

// findRedefinitions sets [Graph.Redefinition] and [Graph.Copy], if several units define one of the Services.
func (g *Graph) findRedefinitions(services []*Node, installers map[*models.Source]bool) {
	first := map[Identity]*Node{}
	var copied, redefined tally
	// What is written for kustomize needs no declared cluster once it is rendered.
	isExpected := func(node *Node) bool {
		return installers[node.Source] || isOfOneVersion(node) || g.AwaitsKustomize(node) || g.MayBeMoved(node)
	}
	for _, node := range services {
		id, _ := node.Identity()
		first[id] = cmp.Or(first[id], node)
		earlier := first[id]
		if earlier.Unit == node.Unit || g.MayBeRenamedApart(earlier, node) {
			continue
		}
		if isExpected(earlier) || isExpected(node) || g.haveLikeWorkloads(earlier, node) {
			copied.add(id, earlier, node)
		} else {
			redefined.add(id, earlier, node)
		}
	}
	g.Copy, g.Redefinition = copied.redefinition, redefined.redefinition
}

// isOfOneVersion reports whether an object's directory is named for a version, as those of an operator's earlier bundles are.
func isOfOneVersion(node *Node) bool {
	_, err := version.ParseSemantic(filepath.Base(node.Unit))
	return err == nil
}

// tally gathers a [Redefinition], which stays nil until a Service is added.
type tally struct {
	redefinition *Redefinition
	services     map[Identity]bool
}

func (t *tally) add(id Identity, first, second *Node) {
	if t.redefinition == nil {
		t.redefinition, t.services = &Redefinition{First: first, Second: second}, map[Identity]bool{}
	}
	t.services[id] = true
	t.redefinition.Services = len(t.services)
}

// haveLikeWorkloads reports whether two Services each come with a workload, and those have one name too.
// Two teams that happen on one name for their Services seldom do so for their workloads as well.
func (g *Graph) haveLikeWorkloads(a, b *Node) bool {
	own := func(service *Node) []*Pod {
		selector, _ := g.Workloads().SelectorOf(service)
		if len(selector) == 0 && service.Spec("selector").IsSet() {
			return g.Workloads().InUnitOf(service).First(maxCandidates)
		} else if len(selector) == 0 {
			return nil
		}
		return slices.DeleteFunc(g.Workloads().Matching(service, selector).First(maxCandidates), func(pod *Pod) bool {
			return pod.Environment != service.Environment
		})
	}
	others := own(b)
	return slices.ContainsFunc(own(a), func(pod *Pod) bool {
		return slices.ContainsFunc(others, func(other *Pod) bool { return other.Node != pod.Node && other.Name == pod.Name })
	})
}
