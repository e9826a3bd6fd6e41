package wiring

import (
	"slices"

	"github.com/svcc-dev/svcc/compiler/internal/graph"
	"github.com/svcc-dev/svcc/models"
	"github.com/svcc-dev/svcc/models/kube"
)

// backendIndexes holds what the rules about a Service's pods go by. Each is filled on first use.
type backendIndexes struct {
	// selecting holds the Services that select each workload.
	selecting map[*graph.Node][]*graph.Node
	// configurations holds each unit's ConfigMaps and Secrets.
	configurations map[string]*configuration
	// meshed holds the Namespaces that ask for Istio's sidecar.
	meshed graph.Index[*graph.Node]
}

// portItem is an item of a Service's ports.
type portItem struct {
	kube.Port
	// target is as [targetOf] returns it.
	target kube.Port
	item   *models.Value
	path   models.Path
}

// checkBackends runs the rules that compare a Service's ports with what its pods serve.
func (c *checker) checkBackends(service *graph.Node) {
	pods := c.backendsOf(service)
	if len(pods) == 0 && !service.AsService().IsHeadless() && !service.Root.Get("metadata", "annotations").IsSet() ||
		c.portsOf(service) == nil || !hasSelector(service) || service.HasController() {
		return
	}
	ports := portItemsOf(service)
	c.checkScrapeAnnotation(service, ports, pods)
	c.checkHeadlessPorts(service, ports, pods)
	c.checkEndedTLS(service, ports, pods)
	if len(pods) > 0 {
		c.checkUnservedTargets(service, ports, pods)
		c.checkIstioProtocols(service, ports, pods)
		c.checkUnsetNamespace(service, pods)
		c.checkCopiedSelector(service, ports, pods)
	}
}

func portItemsOf(service *graph.Node) []portItem {
	var ports []portItem
	for i, item := range service.Spec("ports").Elements() {
		port, _ := kube.ReadPort(item, "port")
		ports = append(ports, portItem{port, targetOf(item), item, models.PathOf("spec", "ports").Index(i)})
	}
	return ports
}

// backendsOf returns the lasting pods that a Service plainly selects. It returns
// nil if there are many, or if the input suggests others that it does not show.
func (c *checker) backendsOf(service *graph.Node) []*graph.Pod {
	workloads := c.graph.Workloads()
	if workloads.IsEmpty() || c.unreadPods[service.Unit] {
		return nil
	}
	selector, complete := workloads.SelectorOf(service)
	if len(selector) == 0 || !complete && workloads.AnyOperator(service) || workloads.AnyUnreadMayMatch(service, selector) {
		return nil
	}
	pods := workloads.Matching(service, selector).First(maxItems + 1)
	if len(pods) > maxItems {
		return nil
	}
	return slices.DeleteFunc(pods, func(pod *graph.Pod) bool {
		return runsToCompletion(pod) || c.graph.AreStrangers(service, pod) ||
			pod.Unit != service.Unit && (pod.NamespaceOrDefault() != service.NamespaceOrDefault() || pod.IsOfLoneChart() || service.IsOfLoneChart())
	})
}

// servicesSelecting returns the first few Services that plainly select a workload.
func (c *checker) servicesSelecting(workload *graph.Node) []*graph.Node {
	if c.backends.selecting == nil {
		c.backends.selecting = map[*graph.Node][]*graph.Node{}
		for _, service := range c.graph.Services {
			for _, pod := range c.backendsOf(service) {
				if services := c.backends.selecting[pod.Node]; len(services) < maxItems {
					c.backends.selecting[pod.Node] = append(services, service)
				}
			}
		}
	}
	return c.backends.selecting[workload]
}

// declaredPort returns the container port that a target means, by its name or its number, and the pod that declares it.
func declaredPort(pods []*graph.Pod, target kube.Port) (kube.Port, *graph.Pod) {
	for _, pod := range pods {
		for _, port := range pod.Ports {
			if target == byNumber(port) || target.Name != "" && target == byName(port) {
				return port, pod
			}
		}
	}
	return kube.Port{}, nil
}

// targetNumber returns the number to which a port sends traffic, or 0 if that is not known.
func (p portItem) targetNumber(pods []*graph.Pod) int64 {
	if p.target.Name == "" {
		return p.target.Number
	}
	declared, _ := declaredPort(pods, p.target)
	return declared.Number
}

// hasWord reports whether any of the words is a word of the name.
func hasWord(name string, words ...string) bool {
	return slices.ContainsFunc(wordsOf(name), func(word string) bool { return slices.Contains(words, word) })
}
