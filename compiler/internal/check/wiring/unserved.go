package wiring

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/svcc-dev/svcc/compiler/internal/check/wiring/describe"
	"github.com/svcc-dev/svcc/compiler/internal/graph"
	"github.com/svcc-dev/svcc/models"
	"github.com/svcc-dev/svcc/models/kube"
	"github.com/svcc-dev/svcc/models/rules"
)

// checkUnservedTargets reports a numeric target that the pods plainly do not serve. A port need
// not be declared, so that takes a declared port which no Service reaches and was evidently meant.
func (c *checker) checkUnservedTargets(service *graph.Node, ports []portItem, pods []*graph.Pod) {
	if !c.isProxied(service) {
		return
	}
	undeclared := slices.DeleteFunc(slices.Clone(ports[:min(len(ports), maxItems)]), func(port portItem) bool {
		_, pod := declaredPort(pods, port.target)
		return port.target.Number == 0 || pod != nil
	})
	for _, port := range undeclared {
		meant, pod, reason := c.meantTarget(service, port, pods, len(undeclared) == 1)
		if pod == nil || c.mayListenOn(pods, port.target.Number) {
			continue
		}
		message := fmt.Sprintf("targetPort is %d", port.target.Number)
		if !port.item.Get("targetPort").IsSet() {
			message = fmt.Sprintf("targetPort is unset and so is %d", port.target.Number)
		}
		finding := rules.Finding("wiring/target-port-unserved",
			fmt.Sprintf("%s, but nothing says that %s listens there; it %s", message, pod.Ref(), reason),
			fmt.Sprintf("set targetPort to %d, or declare port %d if the container does listen on it", meant.Number, port.target.Number))
		finding.Related = describe.RelatedContainers(pod)
		c.report(finding, service, port.path.Key("targetPort"))
	}
}

// meantTarget returns the container port that a port with an undeclared target was meant for, its pod, and the reason to think so.
func (c *checker) meantTarget(service *graph.Node, port portItem, pods []*graph.Pod, isOnlyUndeclared bool) (kube.Port, *graph.Pod, string) {
	for _, pod := range pods {
		// A container that declares nothing may be the one that serves the port.
		declaresAll := !slices.ContainsFunc(containersOf(pod), func(container *models.Value) bool { return len(container.Get("ports").Elements()) == 0 })
		candidates := pod.Ports[:min(len(pod.Ports), maxItems)]
		if told := portFromEnvironment(pod); len(candidates) == 0 && told.Number != 0 {
			candidates, declaresAll = []kube.Port{told}, true
		}
		for _, declared := range candidates {
			var reason string
			switch {
			case declared.Protocol != port.Protocol:
				continue
			case declared.Name != "" && declared.Name == port.Name || namesMetrics(declared.Name) && namesMetrics(port.Name) && declaresAll:
				reason = fmt.Sprintf("declares %q as port %d", declared.Name, declared.Number)
			case !isOnlyUndeclared || !declaresAll || !mayBeSamePort(service, port.Port, declared):
				continue
			case len(pod.Ports) == 0:
				reason = fmt.Sprintf("is given PORT=%d, and probes that port", declared.Number)
			case probeOf(pod, declared).Key != "":
				reason = fmt.Sprintf("declares and probes port %d", declared.Number)
			case isStockServer(pod, declared.Number):
				reason = fmt.Sprintf("declares port %d, on which %s listens unless it is configured otherwise", declared.Number, pod.ImageName())
			case len(pod.Ports) == 1 && isConfiguredWith(pod, declared.Number):
				reason = fmt.Sprintf("declares only port %d, and is started with that number", declared.Number)
			default:
				continue
			}
			// Another Service that reaches the port shows that this one is for something else, unless the names agree.
			isNamesake := declared.Name != "" && declared.Name == port.Name
			if !sendsTo(service, declared) && (isNamesake ||
				!slices.ContainsFunc(c.servicesSelecting(pod.Node), func(other *graph.Node) bool { return sendsTo(other, declared) })) {
				return declared, pod, reason
			}
		}
	}
	return kube.Port{}, nil, ""
}

// mayBeSamePort reports whether the names let a Service's port and a container's be for one
// purpose. Programs often serve health checks and metrics on ports of their own, and declare only some.
func mayBeSamePort(service *graph.Node, port, declared kube.Port) bool {
	isAside := func(name string) bool {
		return hasWord(name, "metrics", "monitoring", "prometheus", "exporter", "telemetry", "stats", "status", "health", "healthz",
			"healthcheck", "probe", "probes", "liveness", "readiness", "admin", "management", "debug", "pprof", "webhook", "webhooks")
	}
	isGeneral := func(name string) bool { return name == "" || hasWord(name, "http", "web") }
	if isAside(declared.Name) || isAside(port.Name) || isAside(service.Name) {
		return isAside(declared.Name) && sharedWords(declared.Name, port.Name+"-"+service.Name) > 0
	}
	if len(service.Spec("ports").Elements()) == 1 && (declared.Name == "" || isGeneral(port.Name) && !hasWord(declared.Name, "grpc")) {
		return true
	}
	return isGeneral(port.Name) && isGeneral(declared.Name)
}

// isConfiguredWith reports whether a number stands in the command, the arguments or the environment of the pod's containers.
func isConfiguredWith(pod *graph.Pod, number int64) bool {
	numbers := map[int64]bool{}
	for _, container := range containersOf(pod) {
		for _, key := range [...]string{"command", "args", "env"} {
			addNumbers(numbers, container.Get(key))
		}
	}
	return numbers[number]
}

// portFromEnvironment returns the port that the pod's only container is given as PORT and is probed on, or the zero port.
func portFromEnvironment(pod *graph.Pod) kube.Port {
	if containers := containersOf(pod); len(containers) == 1 {
		for _, variable := range containers[0].Get("env").Elements() {
			number, _ := strconv.ParseInt(variable.Get("value").Str(), 10, 64)
			if port := (kube.Port{Number: number, Protocol: "TCP"}); variable.Get("name").Str() == "PORT" && probeOf(pod, port).Key != "" {
				return port
			}
		}
	}
	return kube.Port{}
}

// sendsTo reports whether a Service with a cluster IP sends traffic to a container's port.
func sendsTo(service *graph.Node, declared kube.Port) bool {
	return !service.AsService().IsHeadless() && hasTarget(service, declared)
}

// hasTarget reports whether a container's port is a target of the Service.
func hasTarget(service *graph.Node, declared kube.Port) bool {
	return slices.ContainsFunc(service.Spec("ports").Elements(), func(item *models.Value) bool {
		target := targetOf(item)
		return target == byNumber(declared) || target.Name != "" && target == byName(declared)
	})
}
