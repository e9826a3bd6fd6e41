package wiring

import (
	"iter"
	"slices"
	"strings"

	"github.com/svcc-dev/svcc/models"
	"github.com/svcc-dev/svcc/models/text"
)

// maxTemplateDepth is how far below spec a pod template is looked for. A
// JobSet's, among the deepest, is at 5.
const maxTemplateDepth = 8

// pod is a pod template of a workload, or a bare Pod.
type pod struct {
	*member
	// path leads to the template, which has metadata and spec.
	path   models.Path
	labels labelSet
	ports  []port
	// openPorts marks a pod that may have more ports than it shows.
	openPorts bool
	// program is the first container's image, command and arguments, less the image's version.
	program, image string
}

// workloads indexes a cluster's pods, and whatever else may make pods.
type workloads struct {
	all, byName, byUnit index[*pod]
	byKey               map[string][]*pod
	// byValues holds an index for each set of selector keys, built on first use.
	// Selectors share few sets of keys, so each match is one look-up.
	byValues map[string]index[*pod]
	// spellings holds the values of a label key, built when a selector first misses on it.
	spellings map[string]*spellings
	// openKeys holds the label keys whose values only show at run time.
	openKeys map[string]bool
	// unlabelled holds the workloads whose labels are not known at all.
	unlabelled index[*member]
	operators  index[*member]
}

func (c *cluster) indexWorkloads(members []*member) *workloads {
	w := &workloads{
		all: index[*pod]{}, byName: index[*pod]{}, byUnit: index[*pod]{},
		byKey: map[string][]*pod{}, byValues: map[string]index[*pod]{},
		spellings: map[string]*spellings{}, openKeys: map[string]bool{}, unlabelled: index[*member]{}, operators: index[*member]{},
	}
	for _, m := range members {
		group, kind := m.Group(), m.Kind()
		custom := !isBuiltIn(group)
		if m.IsService() || m.isPatch() && !c.isPatched(m) || kind == "CustomResourceDefinition" || custom && makesNoPods(group, kind) {
			continue
		}
		var templates []models.Path
		if kind == "Pod" && group == "" {
			templates = []models.Path{nil}
		} else {
			templates = findTemplates(m.spec(), models.PathOf("spec"))
		}
		// A custom resource with a template and a selector labels its pods as a Deployment does.
		if custom && (len(templates) == 0 || !m.spec("selector").IsSet()) {
			w.addOperator(m)
		}
		if !custom && len(templates) == 0 && m.spec("template").IsSet() {
			templates = []models.Path{models.PathOf("spec", "template")}
		}
		w.noteOpenKeys(m)
		for _, path := range templates {
			w.addPod(m, path, c.isPatched(m))
		}
	}
	return w
}

func findTemplates(v *models.Value, path models.Path) []models.Path {
	if v.Get("spec", "containers").IsSet() {
		return []models.Path{slices.Clone(path)}
	}
	if len(path) > maxTemplateDepth {
		return nil
	}
	var found []models.Path
	for _, field := range v.Entries() {
		found = append(found, findTemplates(field.Value, append(path, models.Step{Key: field.Key}))...)
	}
	for i, item := range v.Elements() {
		found = append(found, findTemplates(item, append(path, models.Step{Index: i, InList: true}))...)
	}
	return found
}

// noteOpenKeys records the labels that the workload's controller adds to its pods.
func (w *workloads) noteOpenKeys(m *member) {
	switch m.Kind() {
	case "DeploymentConfig":
		w.openKeys["deploymentconfig"], w.openKeys["deployment"] = true, true
	case "Rollout":
		for _, strategy := range m.spec("strategy").Entries() {
			for _, stage := range strategy.Value.Entries() {
				for _, added := range stage.Value.Get("labels").Entries() {
					w.openKeys[added.Key] = true
				}
			}
		}
	}
}

func (w *workloads) addPod(m *member, path models.Path, patched bool) {
	template := m.Root.At(path)
	labels := template.Get("metadata", "labels")
	// A bare Pod with neither labels nor an image is a patch, such as kubeadm takes.
	if first := template.Get("spec", "containers").Elements(); len(path) == 0 && !labels.IsSet() && len(first) > 0 && !first[0].Get("image").IsSet() {
		return
	}
	if patched || isOpen(template, models.KindMap) || isOpen(template.Get("metadata"), models.KindMap) || isOpen(labels, models.KindMap) {
		w.unlabelled.add("", m)
		return
	}
	for _, field := range labels.Entries() {
		if field.Value.Is(models.KindUnknown) || text.HasPlaceholder(field.Value.Str()) {
			w.openKeys[field.Key] = true
		}
	}
	p := &pod{member: m, path: path, labels: readLabels(labels)}
	p.readContainers(template.Get("spec"))
	w.all.add("", p)
	w.byName.add(m.name, p)
	w.byUnit.add(m.unit, p)
	for _, l := range p.labels {
		w.byKey[l.key] = append(w.byKey[l.key], p)
	}
}

func (p *pod) readContainers(spec *models.Value) {
	containers := slices.Clip(spec.Get("containers").Elements())
	p.openPorts = len(containers) == 0 || isOpen(spec.Get("initContainers"), models.KindList)
	for _, container := range spec.Get("initContainers").Elements() {
		// Only a native sidecar still runs when the pod takes traffic.
		if policy := container.Get("restartPolicy"); policy.Str() == "Always" || isOpen(policy, models.KindString) {
			containers = append(containers, container)
		}
	}
	for i, container := range containers {
		image, ports := container.Get("image"), container.Get("ports")
		// An operator or Istio's injector completes such a container.
		completed := image.Str() == "auto" || !image.IsSet() && !isBuiltIn(p.Group())
		p.openPorts = p.openPorts || completed || isOpen(container, models.KindMap) || isOpen(ports, models.KindList)
		for _, value := range ports.Elements() {
			declared, known := readPort(value, "containerPort")
			p.ports, p.openPorts = append(p.ports, declared), p.openPorts || !known
		}
		if i == 0 {
			name := image.Str()[strings.LastIndex(image.Str(), "/")+1:]
			name = name[:strings.IndexAny(name+":", ":@")]
			p.image = image.Str()
			p.program = name + container.Get("command").JSON() + container.Get("args").JSON()
		}
	}
}

// isBatch reports whether the pod runs to completion.
func (p *pod) isBatch() bool { return p.Group() == "batch" }

// isHelmTest reports whether the pod exists only during helm test. Helm's own
// starter chart gives one the labels that its Service selects.
func (p *pod) isHelmTest() bool {
	return strings.HasPrefix(p.Root.Get("metadata", "annotations", "helm.sh/hook").Str(), "test")
}

// lookup returns the index in which the pods with all the labels are found, and their key.
func (w *workloads) lookup(selector labelSet) (index[*pod], string) {
	if len(selector) == 0 {
		return w.all, ""
	}
	keys := strings.Join(selector.keys(), "\x00")
	pods, found := w.byValues[keys]
	if !found {
		pods = index[*pod]{}
		rarest := slices.MinFunc(selector, func(a, b label) int { return len(w.byKey[a.key]) - len(w.byKey[b.key]) })
		for _, p := range w.byKey[rarest.key] {
			if values, complete := p.labels.valuesFor(selector); complete {
				pods.add(values, p)
			}
		}
		w.byValues[keys] = pods
	}
	values, _ := selector.valuesFor(selector)
	return pods, values
}

// matching yields the pods that the selector would take in, were it the Service's.
func (w *workloads) matching(service *member, selector labelSet) iter.Seq[*pod] {
	pods, key := w.lookup(selector)
	return pods.within(key, service.namespace, service.place)
}
