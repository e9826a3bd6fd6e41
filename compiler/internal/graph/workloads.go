package graph

import (
	"slices"

	"github.com/svcc-dev/svcc/models"
	"github.com/svcc-dev/svcc/models/kube"
	"github.com/svcc-dev/svcc/models/text"
)

// Workloads indexes a cluster's pods, and the other objects that may make pods.
// A method that takes a Service looks only at what may end up in that Service's
// namespace and environment, unless it says otherwise.
type Workloads struct {
	graph               *Graph
	all, byName, byUnit Index[*Pod]
	byLabels            labelIndex[*Pod]
	// runtimeKeys holds the label keys whose values are only known in the cluster.
	runtimeKeys map[string]bool
	// unknownLabels holds, under the key "", the workloads whose pod labels cannot be read at all.
	unknownLabels Index[*Node]
	// patched holds the workloads that a patch may change, under each label that they may end up with.
	patched Index[*Pod]
	// operated holds the custom resources for which an operator may make pods:
	// all under the key "", and each under the words that its pods' labels may hold.
	operated Index[*Node]
}

// Workloads returns the index of the cluster's pods.
func (g *Graph) Workloads() *Workloads {
	if g.workloads == nil {
		g.workloads = &Workloads{
			graph: g, all: Index[*Pod]{}, byName: Index[*Pod]{}, byUnit: Index[*Pod]{},
			byLabels:    newLabelIndex[*Pod](),
			runtimeKeys: map[string]bool{}, unknownLabels: Index[*Node]{}, operated: Index[*Node]{}, patched: Index[*Pod]{},
		}
		for _, node := range g.Nodes {
			g.workloads.add(node)
		}
	}
	return g.workloads
}

func (w *Workloads) add(node *Node) {
	group, kind := node.Group(), node.Kind()
	isCustom := !isBuiltInGroup(group)
	// A patch that changes pods stands for its workload, which may not be in the input.
	isHarmlessPatch := node.IsPatch() && !w.graph.IsPatched(node)
	if node.IsService() || isHarmlessPatch || kind == "CustomResourceDefinition" || isCustom && makesNoPods(group, kind) {
		return
	}
	var templates []models.Path
	if kind == "Pod" && group == "" {
		templates = []models.Path{nil}
	} else {
		templates = kube.PodTemplates(node.Object)
	}
	// A custom resource with a template and a selector labels its pods as a Deployment does.
	if isCustom && (len(templates) == 0 || !node.Spec("selector").IsSet()) {
		w.addOperated(node)
	}
	if !isCustom && len(templates) == 0 && node.Spec("template").IsSet() {
		templates = []models.Path{models.PathOf("spec", "template")}
	}
	for _, key := range keysAddedByControllerOf(node) {
		w.runtimeKeys[key] = true
	}
	for _, path := range templates {
		w.addPod(node, path)
	}
}

func (w *Workloads) addPod(node *Node, path models.Path) {
	template := node.Root.At(path)
	labels, containers := template.Get("metadata", "labels"), template.Get("spec", "containers").Elements()
	// A bare Pod with neither labels nor an image is a patch, such as kubeadm takes.
	if len(path) == 0 && !labels.IsSet() && len(containers) > 0 && !containers[0].Get("image").IsSet() {
		return
	}
	isPatched := w.graph.IsPatched(node)
	// Encrypted labels say nothing of the keys that other namespaces' pods have.
	isEncrypted := node.Root.Get("sops").IsSet() && slices.ContainsFunc(labels.Entries(), func(field models.Field) bool { return text.HasPlaceholder(field.Value.Str()) })
	if isPatched && node.IsPatch() || isEncrypted || kube.IsUnreadable(template, models.KindMap) ||
		kube.IsUnreadable(template.Get("metadata"), models.KindMap) || kube.IsUnreadable(labels, models.KindMap) {
		w.unknownLabels.Add("", node)
		return
	}
	for _, field := range labels.Entries() {
		if field.Value.Is(models.KindUnknown) || text.HasPlaceholder(field.Value.Str()) {
			w.runtimeKeys[field.Key] = true
		}
	}
	pod := newPod(node, path)
	if isPatched {
		pod.Labels = slices.Concat(pod.Labels, w.graph.overlays.patchLabels[models.Ref{Kind: node.Kind(), Name: node.Name}])
		for _, label := range pod.Labels {
			if text.HasPlaceholder(label.Value) {
				w.runtimeKeys[label.Key] = true
			}
			w.patched.Add(label.Key+"="+label.Value, pod)
		}
		return
	}
	w.all.Add("", pod)
	w.byName.Add(node.Name, pod)
	w.byUnit.Add(node.Unit, pod)
	w.byLabels.add(pod)
}

// IsEmpty reports whether the cluster has no pod whose labels can be read.
func (w *Workloads) IsEmpty() bool { return len(w.all) == 0 }

// SelectorOf returns the part of a Service's selector that can be compared with
// pod templates: it leaves out the labels that pods get later, from a controller
// or a kustomization. complete is false if it left any out. The selector is empty
// if the Service has none, may ignore it, is patched, or has a value that is no string.
func (w *Workloads) SelectorOf(service *Node) (selector Labels, complete bool) {
	written := service.Spec("selector")
	if service.MayBeExternalName() || w.graph.IsPatched(service) ||
		slices.ContainsFunc(written.Entries(), func(field models.Field) bool { return !field.Value.Is(models.KindString) }) {
		return nil, false
	}
	selector = slices.DeleteFunc(ReadLabels(written), func(label Label) bool { return w.IsSetLater(service, label) })
	return selector, len(selector) == len(written.Entries())
}

// IsSetLater reports whether a Service's pods may get the label from a controller or a kustomization.
func (w *Workloads) IsSetLater(service *Node, label Label) bool {
	return w.runtimeKeys[label.Key] || service.rendered == nil && w.graph.overlays.podLabels[label] || isAddedInCluster(label.Key)
}

// Matching returns the pods that have all the selector's labels. An empty selector matches every pod.
func (w *Workloads) Matching(service *Node, selector Labels) Results[*Pod] {
	pods, key := w.indexFor(selector)
	return pods.beside(service, key)
}

// MatchingInAnyNamespace is [Workloads.Matching] without regard to namespaces.
func (w *Workloads) MatchingInAnyNamespace(service *Node, selector Labels) Results[*Pod] {
	pods, key := w.indexFor(selector)
	return pods.InAnyNamespace(key, service.Environment)
}

// MatchingInAnyEnvironment is [Workloads.Matching] without regard to environments.
func (w *Workloads) MatchingInAnyEnvironment(service *Node, selector Labels) Results[*Pod] {
	pods, key := w.indexFor(selector)
	return pods.inNamespace(key, service.Namespace, Environment{})
}

// indexFor returns an index, and the key in it, of the pods that have all the selector's labels.
func (w *Workloads) indexFor(selector Labels) (Index[*Pod], string) {
	if len(selector) == 0 {
		return w.all, ""
	}
	return w.byLabels.find(selector)
}

// Named returns the pods of the workloads that have the name.
func (w *Workloads) Named(service *Node, name string) Results[*Pod] {
	return w.byName.beside(service, name)
}

// MayHaveNamed reports whether a workload of that name is in view, or may be one whose labels cannot be taken as written.
func (w *Workloads) MayHaveNamed(service *Node, name string) bool {
	return w.Named(service, name).Any() || w.unknownLabels.beside(service, "").Any() || w.graph.overlays.patched[models.Ref{Kind: "StatefulSet", Name: name}]
}

// InUnitOf returns the pods that are deployed together with the Service.
func (w *Workloads) InUnitOf(service *Node) Results[*Pod] {
	return w.byUnit.beside(service, service.Unit)
}

// WithLabelKey returns the pods of the whole cluster that have a label with the key.
func (w *Workloads) WithLabelKey(key string) []*Pod { return w.byLabels.byKey[key] }

// AnyStatesNamespaceOf reports whether any pod is written with the very namespace that the Service is.
func (w *Workloads) AnyStatesNamespaceOf(service *Node) bool {
	return visibleFrom(service.Environment, w.all[indexKey{namespace: service.Namespace}]).Any()
}

// AnyUnreadMayMatch reports whether a selector, which is not empty, may match a workload
// that cannot be taken as written: its pod labels cannot be read, or a patch changes it.
func (w *Workloads) AnyUnreadMayMatch(service *Node, selector Labels) bool {
	const mostTried = 64
	tried := 0
	for pod := range w.patched.beside(service, selector[0].Key+"="+selector[0].Value) {
		if tried++; tried > mostTried || pod.Labels.HasAll(selector) {
			return true
		}
	}
	return w.unknownLabels.beside(service, "").Any()
}

// AnyMatchesInAlternative reports whether a pod of an alternative to the Service's environment
// matches, and is likely meant. It is if the environment has no pods of its own, as after
// an import, or if it was rendered from the directory of a Service that no kustomization lists.
func (w *Workloads) AnyMatchesInAlternative(service *Node, selector Labels) bool {
	if service.Environment == (Environment{}) {
		return false
	}
	matching := w.MatchingInAnyEnvironment(service, selector).First(maxCandidates)
	// A look-up gives the pods of its own environment first.
	own := w.all.InAnyNamespace("", service.Environment).First(1)
	return slices.ContainsFunc(matching, func(pod *Pod) bool {
		return len(own) == 0 || own[0].Environment != service.Environment || service.rendered == nil && sourceOf(pod.Object).Unit == service.Unit
	})
}
