package graph

import (
	"strings"

	"github.com/svcc-dev/svcc/compiler/internal/render/helm/chart"
	"github.com/svcc-dev/svcc/models/text"
)

// MayHaveUnseenService reports whether the input gives a reason to expect a Service
// that it does not show: every cluster has it, its name or namespace is not
// known yet, or it is named after a custom resource, whose operator may make it.
func (g *Graph) MayHaveUnseenService(from *Node, namespace, name string) bool {
	if g.MayHaveUnnamedService(from, namespace, name) || strings.HasSuffix(name, "-operated") {
		return true
	}
	words := []string{name}
	for i, r := range name {
		if r == '-' {
			words = append(words, name[:i], name[i+1:])
		}
	}
	for _, word := range words {
		if word == "" {
			continue
		}
		for _, resource := range g.Workloads().operated.InAnyNamespace(word, from.Environment).First(maxCandidates) {
			// A HelmRelease may install into any namespace.
			if resource != from && (resource.Unit == from.Unit || resource.Kind() == "HelmRelease") {
				return true
			}
		}
		for _, resource := range g.Workloads().operated.inNamespace(word, namespace, from.Environment).First(2) {
			if resource != from {
				return true
			}
		}
	}
	return false
}

// MayHaveUnnamedService reports whether a Service may exist although all the cluster's
// sources are in view: the cluster comes with it, or a name or namespace is filled in later.
func (g *Graph) MayHaveUnnamedService(from *Node, namespace, name string) bool {
	if text.HasPlaceholder(name) || text.HasPlaceholder(namespace) ||
		name == "kubernetes" && orDefault(namespace) == "default" || name == "kube-dns" && namespace == "kube-system" {
		return true
	}
	for _, service := range g.ServicesNamed(from, name).First(maxCandidates) {
		// Kustomize corrects the namespace in a reference only when it corrects the name.
		if text.HasPlaceholder(service.Namespace) || g.services.isStale {
			return true
		}
	}
	return g.services.unnamed.inNamespace("", namespace, from.Environment).Any()
}

// MayBeMoved reports whether a kustomization that was not applied to the object may
// change its namespace, or the names in it: it lies below one that was not
// rendered and renames, or was left out by the one of its directory.
func (g *Graph) MayBeMoved(node *Node) bool {
	return nearestOf(g.overlays.renaming, node) != "" || node.rendered == nil && g.renderedDirs[node.Unit]
}

// IsRendered reports whether the object is in its final form, as part of a rendering or a plan.
func (n *Node) IsRendered() bool { return n.rendered != nil }

// IsOfLoneChart reports whether the object comes from a chart that is rendered by itself.
func (n *Node) IsOfLoneChart() bool { return n.rendered != nil && n.rendered.Root != "" }

// IsOfOwnRelease reports whether a name is made from that of a release which has only the object's chart.
func (n *Node) IsOfOwnRelease(name string) bool {
	return n.IsOfLoneChart() && strings.Contains(name, chart.DefaultRelease)
}

// IsInRelease reports whether the object is of a chart that is rendered by itself, in no
// declared cluster, and goes to the namespace of the release, which may be any.
func (n *Node) IsInRelease() bool {
	return n.IsOfLoneChart() && n.NamespaceOrDefault() == "default" && sourceOf(n.Object).Cluster == ""
}

// MayMeetInRelease reports whether another object of the same chart may be in the namespace where this one
// looks for it. A chart that is rendered by itself has default, or nothing, for the namespace of its release, which may be any.
func (n *Node) MayMeetInRelease(namespace string, other *Node) bool {
	return n.IsOfLoneChart() && other.Unit == n.Unit && (orDefault(namespace) == "default" || other.NamespaceOrDefault() == "default")
}
