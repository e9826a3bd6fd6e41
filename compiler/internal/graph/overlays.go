package graph

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/svcc-dev/svcc/compiler/internal/read"
	"github.com/svcc-dev/svcc/models"
)

// overlays is what patches and kustomizations may change before the objects are applied.
type overlays struct {
	// patched holds the kind and name of each object whose connections a patch may change.
	patched map[models.Ref]bool
	// touched holds those of each object that has any patch.
	touched map[models.Ref]bool
	// podLabels holds the labels that a kustomization gives to pods.
	podLabels map[Label]bool
	// objectLabels holds the labels that a kustomization gives to every object.
	objectLabels map[Label]bool
	// patchedMonitors holds the names of the ServiceMonitors that have a patch, and
	// relabelledServices those of the Services whose own labels a patch may change.
	patchedMonitors, relabelledServices map[string]bool
	// patchLabels holds the labels that patches may give to each object.
	patchLabels map[models.Ref]Labels
	// kustomized holds the directories of the kustomizations, and renaming those whose own change names or namespaces.
	kustomized, renaming map[string]bool
	// components holds the directories of those that are components, and patchingComponents of those of them that have patches.
	components, patchingComponents map[string]bool
	// incomplete holds the directories whose kustomizations take in objects that are in no file of the input.
	incomplete map[string]bool
}

func readOverlays(objects []*models.Object) overlays {
	o := overlays{
		patched: map[models.Ref]bool{}, podLabels: map[Label]bool{}, patchLabels: map[models.Ref]Labels{},
		objectLabels: map[Label]bool{}, patchedMonitors: map[string]bool{}, relabelledServices: map[string]bool{},
		components: map[string]bool{}, patchingComponents: map[string]bool{},
		kustomized: map[string]bool{}, renaming: map[string]bool{}, incomplete: map[string]bool{}, touched: map[models.Ref]bool{},
	}
	for _, object := range objects {
		o.addPatch(object)
		if object.Root.Get("resources").IsSet() {
			o.kustomized[filepath.Dir(sourceOf(object).File)] = true
		}
		if object.Kind() == "Component" {
			dir := filepath.Dir(sourceOf(object).File)
			o.components[dir], o.patchingComponents[dir] = true, read.HasPatches(object.Root)
		}
		if cmp.Or(object.Root.Get("namespace"), object.Root.Get("namePrefix"), object.Root.Get("nameSuffix")).Str() != "" {
			o.renaming[filepath.Dir(sourceOf(object).File)] = true
		}
		if slices.ContainsFunc(slices.Concat(object.Root.Get("resources").Elements(), object.Root.Get("bases").Elements()), read.IsRemote) ||
			object.Root.Get("helmCharts").IsSet() || object.Root.Get("generators").IsSet() {
			o.incomplete[filepath.Dir(sourceOf(object).File)] = true
		}
		added := ReadLabels(object.Root.Get("commonLabels"))
		for _, entry := range object.Root.Get("labels").Elements() {
			for _, label := range ReadLabels(entry.Get("pairs")) {
				o.objectLabels[label] = true
			}
			if entry.Get("includeSelectors").IsTrue() || entry.Get("includeTemplates").IsTrue() {
				added = append(added, ReadLabels(entry.Get("pairs"))...)
			}
		}
		for _, label := range added {
			o.podLabels[label], o.objectLabels[label] = true, true
		}
	}
	return o
}

// addPatch marks the objects of the patch's kind and name as patched, unless it
// leaves their connections alone, as a new image or annotation does.
func (o overlays) addPatch(patch *models.Object) {
	o.touched[models.Ref{Kind: patch.Kind(), Name: patch.Name()}] = true
	switch {
	case patch.Kind() == "ServiceMonitor":
		o.patchedMonitors[patch.Name()] = true
	case patch.Kind() == "Service" && patch.Root.Get("metadata", "labels") != nil:
		o.relabelledServices[patch.Name()] = true
	}
	if patch.IsEndpointSlice() || changesConnections(patch.Root.Get("spec")) || patch.Root.Get("$patch") != nil {
		ref := models.Ref{Kind: patch.Kind(), Name: patch.Name()}
		o.patched[ref], o.patchLabels[ref] = true, appendLabels(o.patchLabels[ref], patch.Root.Get("spec"))
		o.patchLabels[ref] = append(o.patchLabels[ref], ReadLabels(patch.Root.Get("metadata", "labels"))...)
	}
}

// appendLabels adds the labels at any depth of a patch.
func appendLabels(labels Labels, v *models.Value) Labels {
	for _, item := range v.Elements() {
		labels = appendLabels(labels, item)
	}
	for _, field := range v.Entries() {
		if field.Key != "labels" {
			labels = appendLabels(labels, field.Value)
			continue
		}
		for _, label := range ReadLabels(field.Value) {
			// A key from the path of a JSON Patch has its slash escaped.
			labels = append(labels, Label{strings.ReplaceAll(label.Key, "~1", "/"), label.Value})
		}
	}
	return labels
}

// MayBeRenamedApart reports whether kustomizations that were not rendered may give
// two objects of one name different names or namespaces.
func (g *Graph) MayBeRenamedApart(a, b *Node) bool {
	return nearestOf(g.overlays.renaming, a) != nearestOf(g.overlays.renaming, b)
}

// HasUnseenNeighbours reports whether an object lies below a kustomization that was
// not rendered, and that also takes in remote or generated objects.
func (g *Graph) HasUnseenNeighbours(node *Node) bool {
	return nearestOf(g.overlays.incomplete, node) != ""
}

// AwaitsKustomize reports whether an object lies below a kustomization that was not
// rendered. Any overlay of that may put it in another namespace.
func (g *Graph) AwaitsKustomize(node *Node) bool { return nearestOf(g.overlays.kustomized, node) != "" }

// IsInUnusedComponent reports whether an object is part of a kustomize component that no rendering
// includes. Whatever comes to include it may add labels.
func (g *Graph) IsInUnusedComponent(node *Node) bool {
	return nearestOf(g.overlays.components, node) != ""
}

// nearestOf returns the nearest of the directories that holds an object which is not rendered, or "".
func nearestOf(dirs map[string]bool, node *Node) string {
	for dir := node.Unit; node.rendered == nil && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if dirs[dir] {
			return dir
		}
	}
	return ""
}

// changesConnections reports whether a part of a patch has, at any depth, a field that decides where traffic goes.
func changesConnections(v *models.Value) bool {
	return slices.ContainsFunc(v.Elements(), changesConnections) || slices.ContainsFunc(v.Entries(), func(field models.Field) bool {
		switch field.Key {
		case "$patch", "labels", "selector", "ports", "type", "clusterIP", "clusterIPs", "healthCheckNodePort",
			"externalTrafficPolicy", "ipFamilies", "ipFamilyPolicy", "trafficDistribution", "rules", "defaultBackend":
			return true
		}
		return changesConnections(field.Value)
	})
}

// IsPatched reports whether a patch may change the object's labels, selector,
// ports, addresses or references, so that those cannot be taken as written.
func (g *Graph) IsPatched(node *Node) bool {
	return node.rendered == nil && len(g.overlays.patched) > 0 && g.overlays.patched[models.Ref{Kind: node.Kind(), Name: node.Name}]
}

// HasPatch reports whether a patch may change anything in the object.
func (g *Graph) HasPatch(node *Node) bool {
	return node.rendered == nil && len(g.overlays.touched) > 0 && g.overlays.touched[models.Ref{Kind: node.Kind(), Name: node.Name}]
}

// AreStrangers reports whether a Service was left out by the kustomization of its
// directory, and a pod is written elsewhere. The Service is then not in its final
// form, and the pod that it is meant for has been renamed or moved without it.
// So it is with a component's Service and a pod that was rendered without the component's patches.
func (g *Graph) AreStrangers(service *Node, pod *Pod) bool {
	return service.rendered == nil && g.renderedDirs[service.Unit] && cmp.Or(pod.writtenIn(), pod.Unit) != service.Unit ||
		pod.rendered != nil && nearestOf(g.overlays.patchingComponents, service) != ""
}

// writtenIn returns the directory of the document that defines a rendered object, or "".
func (n *Node) writtenIn() string {
	if n.rendered == nil || n.rendered.Base.File == "" {
		return ""
	}
	return filepath.Dir(n.rendered.Base.File)
}
