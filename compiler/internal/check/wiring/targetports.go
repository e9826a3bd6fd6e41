package wiring

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/svcc-dev/svcc/compiler/internal/check/wiring/describe"
	"github.com/svcc-dev/svcc/compiler/internal/graph"
	"github.com/svcc-dev/svcc/models"
	"github.com/svcc-dev/svcc/models/kube"
	"github.com/svcc-dev/svcc/models/rules"
	"github.com/svcc-dev/svcc/models/text"
)

// selection is the pods that a selector matches. Services with the same selector share one.
type selection struct {
	pods []*graph.Pod
	// declaredBy holds a pod that declares each port, under [byName] and [byNumber].
	declaredBy map[kube.Port]*graph.Pod
	// named lists the named ports in order.
	named            []kube.Port
	mayHaveMorePorts bool

	// byUnit and unwanted are for [selection.unwantedPodFinder], and nil for a single pod.
	byUnit   map[string][]*graph.Pod
	unwanted map[unwantedQuery]map[kube.Port]unwantedPod
}

func newSelection(pods graph.Results[*graph.Pod]) *selection {
	s := &selection{declaredBy: map[kube.Port]*graph.Pod{}}
	for pod := range pods {
		s.pods = append(s.pods, pod)
		s.mayHaveMorePorts = s.mayHaveMorePorts || pod.MayHaveMorePorts
		for _, port := range pod.Ports {
			s.declaredBy[byNumber(port)] = pod
			if port.Name != "" && s.declaredBy[byName(port)] == nil {
				s.declaredBy[byName(port)], s.named = pod, append(s.named, port)
			}
		}
	}
	if len(s.pods) > 1 {
		s.byUnit, s.unwanted = map[string][]*graph.Pod{}, map[unwantedQuery]map[kube.Port]unwantedPod{}
		for _, pod := range s.pods {
			s.byUnit[pod.Unit] = append(s.byUnit[pod.Unit], pod)
		}
	}
	return s
}

// targetOf returns where an item of a Service's ports sends traffic, [byName] or
// [byNumber]. It returns the zero port if that cannot be read, is filled in later, or is a number in quotes.
func targetOf(item *models.Value) kube.Port {
	port, known := kube.ReadPort(item, "port")
	target := kube.TargetPort(item)
	if _, err := strconv.Atoi(target.Str()); !known || err == nil || text.HasPlaceholder(target.Str()) || kube.IsUnreadable(target, models.KindString) && !target.Is(models.KindInt) {
		return kube.Port{}
	}
	if name := target.Str(); name != "" {
		return kube.Port{Name: name, Protocol: port.Protocol}
	}
	if number, fits := target.Int64(); fits {
		port.Number = number
	}
	return byNumber(port)
}

// checkTargetPorts compares the Service's target ports with the ports of its pods.
// Unless the selector is complete, the selection may hold pods that the Service
// does not select, so no pod is then reported as unwanted.
func (c *checker) checkTargetPorts(service *graph.Node, selected *selection, complete bool) {
	var targets []kube.Port
	for _, item := range service.Spec("ports").Elements() {
		targets = append(targets, targetOf(item))
	}
	var findUnwanted func(kube.Port) unwantedPod
	if complete && len(selected.pods) > 1 {
		findUnwanted = selected.unwantedPodFinder(service, targets)
	}
	for i, target := range targets {
		path := models.PathOf("spec", "ports").Index(i)
		if selected.declaredBy[target] == nil && !selected.mayHaveMorePorts {
			if target.Name != "" && !graph.IsInjectedPort(target.Name) && !c.isSparePort(service, selected, i) {
				c.reportUndeclaredName(service, selected, target, path.Key("targetPort"))
			}
			c.checkUDPTarget(service, selected, target, targets, path)
		}
		if findUnwanted != nil && (target.Name != "" || target.Number != 0 && !service.AsService().IsHeadless()) {
			if found := findUnwanted(target); found.pod != nil {
				c.reportBroadSelector(service, found, target)
				findUnwanted = nil // One finding for the Service is enough.
			}
		}
	}
}

// checkUDPTarget reports a port that is TCP by default while the pods declare it
// as UDP. The reverse is common and harmless, since containers need declare nothing.
func (c *checker) checkUDPTarget(service *graph.Node, selected *selection, target kube.Port, targets []kube.Port, path models.Path) {
	asUDP := kube.Port{Number: target.Number, Protocol: "UDP"}
	pod := selected.declaredBy[asUDP]
	if target.Number == 0 || pod == nil || service.Root.At(path).Get("protocol").IsSet() || service.AsService().IsHeadless() || slices.Contains(targets, asUDP) {
		return
	}
	if name := service.Root.At(path).Get("name").Str(); hasWord(name, "udp") && !strings.Contains(name, "tcp") && !strings.HasSuffix(name, "-metrics") {
		return // The rule about ports that are named for UDP reports it.
	}
	finding := rules.Finding("wiring/target-port-undeclared",
		fmt.Sprintf("this port has no protocol, which means TCP, but %s declares port %d only as UDP", pod.Ref(), target.Number),
		"set protocol to UDP, or to TCP if the pods listen on that too")
	finding.Related = describe.RelatedContainers(pod)
	c.report(finding, service, path.Key("protocol"))
}

// reportUndeclaredName reports a named target that no selected pod declares, and suggests the names that they do.
func (c *checker) reportUndeclaredName(service *graph.Node, selected *selection, target kube.Port, path models.Path) {
	finding := rules.Finding("wiring/target-port-undeclared",
		fmt.Sprintf("no selected container declares a port named %q, so this port has no backends", target.Name),
		fmt.Sprintf("name a container port %q, or give targetPort as a number", target.Name))
	finding.Related = describe.RelatedContainers(selected.pods[0])
	var names []string
	declared := selected.named[:min(len(selected.named), maxItems)]
	for _, port := range declared {
		if port.Protocol == target.Protocol {
			names = append(names, port.Name)
		}
	}
	if len(declared) > 0 {
		finding.Help = "use a port that they declare: " + describe.Ports(selected.named)
	}
	if len(names) == 1 {
		finding.Message += fmt.Sprintf("; did you mean %q?", names[0])
	} else {
		finding.Message += text.DidYouMean(target.Name, names)
	}
	if i := slices.IndexFunc(declared, func(port kube.Port) bool { return port.Name == target.Name }); i >= 0 {
		finding.Message = fmt.Sprintf("the container port named %q is %s but this port is %s, so it has no backends",
			target.Name, declared[i].Protocol, target.Protocol)
		finding.Help = "give the Service port and the container port the same protocol"
	}
	c.report(finding, service, path)
}
