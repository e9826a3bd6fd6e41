package wiring

import (
	"regexp"
	"slices"

	"github.com/svcc-dev/svcc/compiler/internal/graph"
	"github.com/svcc-dev/svcc/compiler/internal/source"
	"github.com/svcc-dev/svcc/models"
	"github.com/svcc-dev/svcc/models/kube"
)

// containerPortName finds the name of a container port in a template, whether it is written before or after the number.
var containerPortName = regexp.MustCompile(
	`- name: ["']?([\w-]+)["']?\s+(?:protocol: .*\s+)?containerPort:|- containerPort: .*\s+(?:protocol: .*\s+)?name: ["']?([\w-]+)`)

// isSparePort reports whether a chart's Service, which otherwise works, has a named port for a feature that is off: the pods'
// template has that port and the pods do not, nothing uses it, and no other port can be the one meant.
func (c *checker) isSparePort(service *graph.Node, selected *selection, index int) bool {
	if len(service.Spec("ports").Elements()) > maxItems || len(selected.pods) > maxItems || slices.ContainsFunc(selected.pods, c.hasUntargetedPort) {
		return false
	}
	ports := portItemsOf(service)
	name := ports[index].target.Name
	return slices.ContainsFunc(ports, func(port portItem) bool { return selected.declaredBy[port.target] != nil }) &&
		!slices.ContainsFunc(selected.named, func(declared kube.Port) bool { return declared.Name == name }) &&
		slices.ContainsFunc(selected.pods, func(pod *graph.Pod) bool { return c.templatePortsOf(pod)[name] }) && !c.isUsed(service, ports[index])
}

// templatePortsOf returns the names of the container ports, in any branch, of the template that gave the pod's containers.
func (c *checker) templatePortsOf(pod *graph.Pod) map[string]bool {
	file := source.FileOf(models.Site{Object: pod.Object, Path: pod.Path.Key("spec", "containers")})
	if !pod.IsRendered() || !source.IsTemplate(file) {
		return nil
	}
	if c.templatePorts[file] == nil {
		c.templatePorts[file] = map[string]bool{}
		template, _ := c.templates.Text(file) // One in a packed subchart cannot be read, and so is no evidence.
		for _, match := range containerPortName.FindAllStringSubmatch(string(template), -1) {
			c.templatePorts[file][match[1]+match[2]] = true
		}
	}
	return c.templatePorts[file]
}

// hasUntargetedPort reports whether the pod declares a port to which none of its Services leads.
func (c *checker) hasUntargetedPort(pod *graph.Pod) bool {
	return len(pod.Ports) > maxItems || slices.ContainsFunc(pod.Ports, func(declared kube.Port) bool {
		return !slices.ContainsFunc(c.servicesSelecting(pod.Node), func(service *graph.Node) bool { return hasTarget(service, declared) })
	})
}
