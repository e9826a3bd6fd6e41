package graph

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
)

// Environment keeps apart objects that are in no declared cluster, yet are never
// applied together. Units that define the same Service, such as dev/web and
// prod/web, are taken for alternatives: each is one member of a group, and a
// look-up from one member finds nothing in the others. The zero Environment is in
// no group: it sees every object, and every object sees it.
type Environment struct{ group, member int }

func (e Environment) compare(other Environment) int {
	return cmp.Or(cmp.Compare(e.group, other.group), cmp.Compare(e.member, other.member))
}

// splitEnvironments gives different environments to the units that are alternatives,
// and sorts the nodes by environment. The renderings of one root always are. Outside a
// declared cluster, so are units that give the same Service or share the document that defines
// one, and renderings that have all their workloads in common. It returns the Services for which that is a guess: those that are not rendered.
func splitEnvironments(nodes []*Node, isDeclared bool) (unrendered []*Node) {
	var alternatives disjointSets
	isSplit := false
	separate := func(earlier, node *Node) *Node {
		if earlier != nil && earlier.Unit != node.Unit {
			alternatives.join(earlier.Unit, node.Unit)
			isSplit = true
		}
		return cmp.Or(earlier, node)
	}
	byRoot, byBase, byIdentity := map[string]*Node{}, map[Document]*Node{}, map[Identity]*Node{}
	for _, node := range nodes {
		if node.rendered != nil && node.rendered.Root != "" {
			byRoot[node.rendered.Root] = separate(byRoot[node.rendered.Root], node)
		}
		if isDeclared || node.Partial || !node.IsService() {
			continue
		}
		if base := node.base(); base != (Document{}) && (node.rendered != nil || node.Root.Line > 0) {
			// Terraform's providers and repeated input give one document to several units too, which is no reason.
			if earlier := byBase[base]; earlier == nil || earlier.rendered != nil || node.rendered != nil {
				byBase[base] = separate(earlier, node)
			}
		}
		if id, known := node.Identity(); known {
			if byIdentity[id] = separate(byIdentity[id], node); node.rendered == nil {
				unrendered = append(unrendered, node)
			}
		}
	}
	if !isDeclared {
		byWorkloads := map[string]*Node{}
		for _, rendering := range workloadsOfRenderings(nodes) {
			byWorkloads[rendering.names] = separate(byWorkloads[rendering.names], rendering.first)
		}
	}
	if !isSplit {
		return nil
	}
	assignEnvironments(nodes, alternatives.sets())
	slices.SortStableFunc(nodes, func(a, b *Node) int { return a.Environment.compare(b.Environment) })
	return unrendered
}

// renderedWorkloads is the first workload of a rendering, and the sorted names of them all.
type renderedWorkloads struct {
	first *Node
	names string
}

// workloadsOfRenderings leaves out workloads whose namespace is yet to be chosen.
func workloadsOfRenderings(nodes []*Node) (all []renderedWorkloads) {
	names := map[string][]string{}
	for _, node := range nodes {
		if node.rendered != nil && node.Group() == "apps" && node.Name != "" && node.Namespace != "" && !node.IsOfLoneChart() {
			if names[node.Unit] == nil {
				all = append(all, renderedWorkloads{first: node})
			}
			names[node.Unit] = append(names[node.Unit], node.Ref().String())
		}
	}
	for i := range all {
		all[i].names = strings.Join(slices.Sorted(slices.Values(names[all[i].first.Unit])), ",")
	}
	return all
}

// base returns the document that defines the node, or zero for a template.
func (n *Node) base() Document {
	if n.rendered != nil {
		return n.rendered.Base
	}
	return Document{cmp.Or(n.Root.File, sourceOf(n.Object).File), n.Root.Line}
}

// assignEnvironments takes sets of units that are alternatives, and names each
// unit's environment by what sets its path apart. Any other unit with that name in
// its path joins it: if dev/web and prod/web are alternatives, so are dev/api and prod/db.
func assignEnvironments(nodes []*Node, alternatives [][]string) {
	var groups disjointSets
	nameOfUnit := map[string]string{}
	for _, units := range alternatives {
		names := distinguishingParts(units)
		for i, unit := range units {
			nameOfUnit[unit] = names[i]
			groups.join(names[0], names[i])
		}
	}
	byName := map[string]Environment{}
	for group, names := range groups.sets() {
		for member, name := range names {
			byName[name] = Environment{group + 1, member}
		}
	}
	root := segments(nodes[0].Unit)
	for _, node := range nodes {
		root = root[:commonPrefixLength(root, segments(node.Unit))]
	}
	for _, node := range nodes {
		if name, found := nameOfUnit[node.Unit]; found {
			node.Environment = byName[name]
			continue
		}
		for _, segment := range segments(node.Unit)[len(root):] {
			node.Environment = cmp.Or(node.Environment, byName[segment])
		}
	}
}

// distinguishingParts returns each path without the leading and trailing directories that all of them share.
func distinguishingParts(paths []string) []string {
	parts := make([][]string, len(paths))
	for i, path := range paths {
		parts[i] = segments(path)
	}
	// Each round strips one end and turns the paths around.
	for range 2 {
		shared := len(parts[0])
		for _, part := range parts {
			shared = min(shared, commonPrefixLength(parts[0], part))
		}
		for i := range parts {
			parts[i] = parts[i][shared:]
			slices.Reverse(parts[i])
		}
	}
	names := make([]string, len(paths))
	for i, part := range parts {
		names[i] = cmp.Or(strings.Join(part, "/"), "/"+paths[i])
	}
	return names
}

func segments(path string) []string { return strings.Split(filepath.ToSlash(path), "/") }

// commonPrefixLength counts the items that both lists start with.
func commonPrefixLength(a, b []string) int {
	n := 0
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	return n
}
