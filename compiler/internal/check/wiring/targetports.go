package wiring

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/svcc-dev/svcc/models"
	"github.com/svcc-dev/svcc/models/text"
)

// selection is the pods that a selector takes in. Services with the same selector share one.
type selection struct {
	pods   []*pod
	byUnit map[string][]*pod
	// declarers holds a pod for each target: a name and protocol, or a number and protocol.
	declarers map[port]*pod
	// named lists the named ports in order.
	named     []port
	openPorts bool
	strays    map[strayQuery]map[port]stray
}

// stray is a selected pod that does not serve a target, and one that does.
type stray struct{ pod, server *pod }

type strayQuery struct{ unit, targets string }

func newSelection(pods []*pod) *selection {
	s := &selection{pods: pods, declarers: map[port]*pod{}}
	for _, p := range pods {
		s.openPorts = s.openPorts || p.openPorts
		for _, declared := range p.ports {
			s.declarers[port{number: declared.number, protocol: declared.protocol}] = p
			if key := (port{name: declared.name, protocol: declared.protocol}); declared.name != "" && s.declarers[key] == nil {
				s.declarers[key], s.named = p, append(s.named, declared)
			}
		}
	}
	if len(pods) > 1 {
		s.byUnit, s.strays = map[string][]*pod{}, map[strayQuery]map[port]stray{}
		for _, p := range pods {
			s.byUnit[p.unit] = append(s.byUnit[p.unit], p)
		}
	}
	return s
}

// targetOf returns where a Service port sends traffic, or the zero port if that cannot be judged.
func targetOf(value *models.Value) port {
	p, known := readPort(value, "port")
	target := value.Get("targetPort")
	if _, err := strconv.Atoi(target.Str()); !known || err == nil || isOpen(target, models.KindString) && !target.Is(models.KindInt) {
		return port{}
	}
	if name := target.Str(); name != "" {
		return port{name: name, protocol: p.protocol}
	}
	number, _ := target.Int64()
	return port{number: cmp.Or(number, p.number), protocol: p.protocol}
}

func (p *pod) declares(target port) bool {
	return slices.ContainsFunc(p.ports, func(declared port) bool {
		return declared.protocol == target.protocol &&
			(target.name != "" && declared.name == target.name || target.name == "" && declared.number == target.number)
	})
}

// checkTargetPorts judges the Service's targets against its pods. Unless the
// selector is whole, the selection may hold pods that the Service leaves out.
func (c *cluster) checkTargetPorts(service *member, selected *selection, whole bool) {
	var targets []port
	for _, value := range service.spec("ports").Elements() {
		targets = append(targets, targetOf(value))
	}
	var strayOf func(port) stray
	if whole && len(selected.pods) > 1 {
		strayOf = selected.strayFinder(service, targets)
	}
	for i, target := range targets {
		path := models.PathOf("spec", "ports").Index(i)
		if selected.declarers[target] == nil && !selected.openPorts {
			if target.name != "" && !isInjectedPort(target.name) {
				c.reportUndeclared(service, selected, target, path.Key("targetPort"))
			}
			c.checkDatagramTarget(service, selected, target, targets, path)
		}
		if strayOf != nil && (target.name != "" || target.number != 0 && !models.IsHeadless(service.spec())) {
			if found := strayOf(target); found.pod != nil {
				c.reportStray(service, found, target)
				strayOf = nil
			}
		}
	}
}

// checkDatagramTarget reports a port that is TCP by default while the pods say
// UDP. The reverse is common and harmless, since containers need declare nothing.
func (c *cluster) checkDatagramTarget(service *member, selected *selection, target port, targets []port, path models.Path) {
	datagram := port{number: target.number, protocol: "UDP"}
	declarer := selected.declarers[datagram]
	if target.number == 0 || declarer == nil || service.Root.At(path).Get("protocol").IsSet() || models.IsHeadless(service.spec()) || slices.Contains(targets, datagram) {
		return
	}
	c.report(models.Finding{
		Rule: "wiring/target-port-undeclared", Severity: models.Warning,
		Message: fmt.Sprintf("this port has no protocol, which means TCP, but %s declares port %d only as UDP", declarer.Ref(), target.number),
		Help:    "set protocol to UDP, or to TCP if the pods listen on that too",
		Related: related(declarer.member, declarer.path.Key("spec", "containers"), "the containers of %s", declarer.Ref()),
	}, service, path.Key("protocol"))
}

func (c *cluster) reportUndeclared(service *member, selected *selection, target port, path models.Path) {
	p := selected.pods[0]
	finding := models.Finding{
		Rule: "wiring/target-port-undeclared", Severity: models.Warning,
		Message: fmt.Sprintf("no selected container declares a port named %q, so this port has no backends", target.name),
		Help:    fmt.Sprintf("name a container port %q, or give targetPort as a number", target.name),
		Related: related(p.member, p.path.Key("spec", "containers"), "the containers of %s", p.Ref()),
	}
	var names []string
	offered := selected.named[:min(len(selected.named), maxCandidates)]
	for _, declared := range offered {
		if declared.protocol == target.protocol {
			names = append(names, declared.name)
		}
	}
	if len(offered) > 0 {
		finding.Help = "use a port that they declare: " + listPorts(selected.named)
	}
	if len(names) == 1 {
		finding.Message += fmt.Sprintf("; did you mean %q?", names[0])
	} else {
		finding.Message += text.DidYouMean(target.name, names)
	}
	if i := slices.IndexFunc(offered, func(declared port) bool { return declared.name == target.name }); i >= 0 {
		finding.Message = fmt.Sprintf("the container port named %q is %s but this port is %s, so it has no backends",
			target.name, offered[i].protocol, target.protocol)
		finding.Help = "give the Service port and the container port the same protocol"
	}
	c.report(finding, service, path)
}

// strayFinder returns a search for a selected pod that does not serve a target which another does.
func (s *selection) strayFinder(service *member, targets []port) func(target port) stray {
	pods, query := s.pods, strayQuery{targets: fmt.Sprint(targets)}
	// Without namespaces, other units may well go to other namespaces.
	if service.namespace == "" {
		pods, query.unit = s.byUnit[service.unit], service.unit
	}
	known := s.strays[query]
	if known == nil {
		known = map[port]stray{}
		s.strays[query] = known
	}
	return func(target port) stray {
		if _, searched := known[target]; !searched {
			known[target] = findStray(service, pods, target, targets)
		}
		return known[target]
	}
}

func findStray(service *member, pods []*pod, target port, targets []port) stray {
	i := slices.IndexFunc(pods, func(p *pod) bool { return p.declares(target) })
	declared := i >= 0
	if !declared && target.name == "" {
		// With nothing declared, only a Job beside a lasting workload is plainly astray.
		i = slices.IndexFunc(pods, func(p *pod) bool { return !p.isBatch() })
	}
	if i < 0 {
		return stray{}
	}
	server := pods[i]
	for _, p := range pods {
		replicas, counted := p.spec("replicas").Int64()
		if p.openPorts || p.declares(target) || p.isControlled() || p.isHelmTest() || p.mayNotExist() || counted && replicas == 0 || !declared && !p.isBatch() ||
			orDefault(p.namespace) != orDefault(service.namespace) && p.unit != service.unit {
			continue
		}
		// Names let workloads share a Service, each taking its own ports. A number needs no
		// declaration, so another version of the program, or a variant of the workload, is taken to listen too.
		if target.name != "" && slices.ContainsFunc(targets, p.declares) ||
			target.name == "" && len(p.ports) == 0 && p.program == server.program && p.Kind() == server.Kind() && (p.image != server.image || p.name == server.name) {
			continue
		}
		return stray{p, server}
	}
	return stray{}
}

func (c *cluster) reportStray(service *member, found stray, target port) {
	lack := fmt.Sprintf("port %d as %s does, yet gets a share of its traffic", target.number, found.server.Ref())
	if target.name != "" {
		lack = fmt.Sprintf("a port named %q as %s does", target.name, found.server.Ref())
	} else if !found.server.declares(target) {
		lack = fmt.Sprintf("port %d, yet shares the traffic of %s while it runs", target.number, found.server.Ref())
	}
	c.report(models.Finding{
		Rule: "wiring/selector-too-broad", Severity: models.Warning,
		Message: fmt.Sprintf("the selector also takes in %s, which does not declare %s", found.pod.Ref(), lack),
		Help:    "add a label to the selector that only the serving pods have, or declare the port if these pods serve it too",
		Related: related(found.pod.member, found.pod.path.Key("metadata", "labels"), "the pod labels of %s", found.pod.Ref()),
	}, service, models.PathOf("spec", "selector"))
}
