package wiring

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/svcc-dev/svcc/compiler/internal/check/wiring/describe"
	"github.com/svcc-dev/svcc/compiler/internal/graph"
	"github.com/svcc-dev/svcc/compiler/internal/graph/address"
	"github.com/svcc-dev/svcc/models"
	"github.com/svcc-dev/svcc/models/kube"
	"github.com/svcc-dev/svcc/models/rules"
	"github.com/svcc-dev/svcc/models/text"
)

// checkAddresses judges the addresses in workloads and ConfigMaps. An object
// that repeats a host and a port has one finding for them.
func (c *checker) checkAddresses() {
	if len(c.graph.Services) == 0 {
		return
	}
	type target struct {
		host string
		port int64
	}
	for _, from := range c.graph.Nodes {
		var judged map[target]bool
		all := c.graph.AddressesIn(from)
		for i, a := range all {
			if judged[target{a.Host, a.Port}] || judged[target{a.Host, -1}] || a.IsOnlyCompared() || a.Service == nil && isOneOfSeveralGuesses(all, i) {
				continue
			}
			if judged == nil {
				judged = map[target]bool{}
			}
			before := len(c.findings)
			if c.checkHost(from, a); len(c.findings) > before {
				judged[target{a.Host, -1}] = true
			} else if a.Service != nil {
				c.checkAddressPort(from, a)
				judged[target{a.Host, a.Port}] = a.Port != 0 || len(c.findings) > before
			}
			if len(c.findings) > before && isInLongerText(from, a) {
				c.findings[before].Site.Line = a.Line
			}
		}
	}
}

// isOneOfSeveralGuesses reports whether an address stands in a list beside the same
// Service in another namespace, so that the list works wherever it is deployed.
func isOneOfSeveralGuesses(all []graph.Address, i int) bool {
	a := all[i]
	return slices.ContainsFunc(all[max(i-1, 0):min(i+2, len(all))], func(b graph.Address) bool {
		return b.Name.Service == a.Name.Service && b.Name.Namespace != a.Name.Namespace && b.Key == a.Key &&
			b.Line-a.Line <= 1 && a.Line-b.Line <= 1 && slices.Equal(b.Reference.NamePath, a.Reference.NamePath)
	})
}

// checkHost reports a host that the cluster's DNS has no answer for.
func (c *checker) checkHost(from *graph.Node, a graph.Address) {
	if problem, help, set := c.misformedHost(from, a); problem != "" {
		if !c.resolvesOtherwise(from, a) {
			finding := rules.Finding("wiring/address-form", describeAddress(from, a)+" "+problem, help)
			if set != nil {
				finding.Related = describe.Related(set, models.PathOf("spec", "serviceName"), "the Service of %s", set.Ref())
			}
			c.report(finding, from, a.Reference.NamePath)
		}
		return
	}
	if a.Service != nil || a.Name.LacksNamespace() || a.Name.LacksSvc || strings.Contains(a.Reference.Service+a.Reference.Namespace, address.Unknown) {
		return
	}
	reference := a.Reference
	if !reference.HasPort() {
		reference.Port.Number = a.DefaultPort()
	}
	if absent := c.findAbsence(from, reference); absent != nil && c.holdsForAddress(absent, from, a) && !c.resolvesOtherwise(from, a) {
		c.reportAbsence("wiring/address-service-missing", from, reference, absent)
		finding := &c.findings[len(c.findings)-1]
		finding.Message = describeAddress(from, a) + " does not resolve: " + finding.Message
	}
}

// holdsForAddress reports whether the evidence is enough for an address, which unlike a reference need not be a Service's.
func (c *checker) holdsForAddress(absent *absence, from *graph.Node, a graph.Address) bool {
	switch {
	case a.Name.Namespace == address.Unknown:
		return absent.evidence == nearMiss
	case absent.evidence == closedCluster:
		return a.Name.IsQualified || a.Scheme != "" && a.Port != 0 && len(c.graph.HoldersOf(from, a)) > 0
	case absent.evidence == plainlyMeant && c.isHoldersOwn(absent.meant, from, a) && !c.selectsWorkloadNamed(absent.meant, a.Name.Service) && !from.IsOfLoneChart():
		// A proxy's Service is named like those that it sends to.
		return false
	case absent.evidence == plainlyMeant && isExtraService(absent.meant.Name, a.Name.Service) && len(c.backendsOf(absent.meant)) == 0:
		// What brings the pods brings their usual Service too.
		return false
	case absent.evidence == plainlyMeant && len(tellingWords(a.Name.Service)) > len(tellingWords(absent.meant.Name)):
		// A longer name is as likely a sibling from elsewhere: shop-api beside shop, or auth-redis beside a redis that has its own clients.
		return c.selectsWorkloadNamed(absent.meant, a.Name.Service) ||
			!c.graph.HasClients(absent.meant) && (from.IsOfLoneChart() || isPrefixedByAnother(from, a.Name.Service, absent.meant.Name))
	case absent.evidence == nearMiss && c.graph.ServicesNamed(from, a.Name.Service).Any():
		// A name that a Service has in another namespace is no misspelling.
		return false
	case absent.evidence == otherNamespace && a.Name.Namespace == "":
		// A ConfigMap that no pod mounts may be read from that namespace, through the API.
		return (a.Scheme != "" || a.Port != 0) && len(c.graph.HoldersOf(from, a)) > 0
	}
	return true
}

// isPrefixedByAnother reports whether a host is a Service's name with a prefix that is not the client's own name.
// With that, as in shop-redis for the client shop, it is a Service that comes with the client.
func isPrefixedByAnother(from *graph.Node, host, service string) bool {
	prefix, found := strings.CutSuffix(host, "-"+service)
	return found && (from.IsRendered() || !strings.HasPrefix(from.Name+"-", prefix+"-"))
}

// isHoldersOwn reports whether the Service selects a pod that is given the address.
func (c *checker) isHoldersOwn(service, from *graph.Node, a graph.Address) bool {
	return slices.ContainsFunc(c.graph.HoldersOf(from, a), func(pod *graph.Pod) bool { return slices.Contains(c.servicesSelecting(pod.Node), service) })
}

// isExtraService reports whether a name is that of a second Service, which exposes the pods of the usual one in another way.
func isExtraService(name, usual string) bool {
	suffix, found := strings.CutPrefix(name, usual+"-")
	return found && hasWord(suffix, "nodeport", "np", "lb", "loadbalancer", "external", "public", "metrics")
}

// misformedHost says what is wrong with a host whose labels are not those of any record,
// and what to do. For a pod's name it returns the StatefulSet too.
func (c *checker) misformedHost(from *graph.Node, a graph.Address) (problem, help string, set *graph.Node) {
	name := a.Name
	isUsed := a.Scheme != "" || a.HasPort || address.IsHostKey(a.Key)
	switch {
	case name.LacksNamespace():
		// In a chart's defaults, the address of what lies outside the chart is a stand-in for the user's own.
		if isUsed && !c.graph.IsNamespace(name.Service) && !strings.Contains(name.Service, address.Unknown) &&
			(strings.HasSuffix(a.Host, ".cluster.local") && !from.IsOfLoneChart() || c.graph.MayHaveService(from, name.Service)) {
			return "has no namespace, so it does not resolve", fmt.Sprintf("write %s.%s.svc", name.Service, namespaceOrWord(from)), nil
		}
	case name.LacksSvc:
		if isUsed && c.graph.MayHaveServiceIn(from, a.Reference.Namespace, name.Service) {
			return "lacks the label svc, so it does not resolve", "write svc after the namespace", nil
		}
	case name.IsQualified && name.Pod == "" && a.Service == nil && c.hasSwappedLabels(from, name):
		return "has the namespace before the Service, so it does not resolve", fmt.Sprintf("write %s.%s.svc", name.Namespace, name.Service), nil
	case name.Pod != "":
		if set = c.graph.StatefulSetOf(from, name.Namespace, name.Pod); set == nil {
			if set = c.onlySetOf(a.Service); set != nil && address.SetOfPod(name.Pod) != set.Name && isPlainPodName(name.Pod) {
				return fmt.Sprintf("does not resolve: the pods of %s are those of %s, and are named after that", a.Service.Ref(), set.Ref()),
					fmt.Sprintf("write %s in place of %s", set.Name, address.SetOfPod(name.Pod)), set
			}
			break
		}
		// The names of a Service with no selector are those that its slices give.
		if governing := c.governingService(set); governing != "" && governing != name.Service && a.Service != nil && a.Service.Spec("selector").IsSet() {
			return fmt.Sprintf("does not resolve: the pods of %s have names only under its serviceName, %q", set.Ref(), governing),
				fmt.Sprintf("write %s in place of %s, or change serviceName", governing, name.Service), set
		}
	case a.Service == nil && (a.Scheme != "" || a.HasPort || name.Namespace != ""):
		// With none of those, a pod's name may be that of a member of its cluster, and no address.
		set = c.graph.StatefulSetOf(from, name.Namespace, name.Service)
		// A pod finds its own bare name in its hosts file.
		isOwn := name.Namespace == "" && slices.ContainsFunc(c.graph.HoldersOf(from, a), func(pod *graph.Pod) bool { return pod.Node == set }) &&
			!set.HasSeveralReplicas()
		if governing := c.governingService(set); governing != "" && !isOwn && !c.mayHavePodServices(set, name.Service) {
			return fmt.Sprintf("names a pod of %s without its Service, so it does not resolve", set.Ref()),
				fmt.Sprintf("put .%s after the pod's name", governing), set
		}
	}
	return "", "", nil
}

// hasSwappedLabels reports whether a name means a Service in view when it is read backwards, and no namespace in view as it stands.
func (c *checker) hasSwappedLabels(from *graph.Node, name address.Name) bool {
	service, _ := c.graph.Resolve(from, name.Service, name.Namespace)
	return service != nil && !c.graph.IsNamespace(name.Namespace)
}

// governingService returns a StatefulSet's serviceName, or "" if there is no set or that is not known.
func (c *checker) governingService(set *graph.Node) string {
	if set == nil || c.graph.IsPatched(set) || !c.graph.MayHaveService(set, set.Spec("serviceName").Str()) {
		return ""
	}
	return set.Spec("serviceName").Str()
}

// onlySetOf returns the StatefulSet that gives a Service, which may be nil, all its pods, or else nil.
func (c *checker) onlySetOf(service *graph.Node) *graph.Node {
	if service == nil || !c.isWhollyInView(service) {
		return nil
	}
	workloads := c.graph.Workloads()
	selector, _ := workloads.SelectorOf(service)
	if len(selector) == 0 || workloads.AnyUnreadMayMatch(service, selector) || workloads.HintsAtOperator(service, selector) {
		return nil
	}
	pods := workloads.Matching(service, selector).First(2)
	if len(pods) != 1 || !pods[0].IsStatefulSet() || pods[0].Unit != service.Unit || pods[0].Name == "" || text.HasPlaceholder(pods[0].Name) {
		return nil
	}
	return pods[0].Node
}

// isPlainPodName reports whether a label is a name and an ordinal. An endpoint also answers to its IP address, as in 10-0-0-7.
func isPlainPodName(label string) bool {
	set := address.SetOfPod(label)
	return strings.Trim(set, "0123456789-") != "" && !strings.Contains(set, address.Unknown)
}

// mayHavePodServices reports whether the pods of a StatefulSet may each have a Service of their own name.
func (c *checker) mayHavePodServices(set *graph.Node, pod string) bool {
	return c.graph.MayHaveService(set, pod) || c.graph.MayHaveService(set, set.Name+"-0") || c.graph.MayHaveUnseenService(set, set.Namespace, pod)
}

func namespaceOrWord(node *graph.Node) string {
	if node.Namespace == "" {
		return "NAMESPACE"
	}
	return node.Namespace
}

// resolvesOtherwise reports whether something other than a Service may answer for the host: the
// client's own hosts file or resolver, or an upstream that the same configuration defines.
func (c *checker) resolvesOtherwise(from *graph.Node, a graph.Address) bool {
	if !a.Name.IsQualified && a.Name.Namespace == "" && c.graph.DefinesUpstream(from, a.Host) {
		return true
	}
	return slices.ContainsFunc(c.graph.HoldersOf(from, a), func(pod *graph.Pod) bool {
		return pod.PodSpec("hostAliases").IsSet() || pod.PodSpec("hostname").Str() == a.Host || pod.Kind() == "Pod" && pod.Name == a.Host ||
			!a.Name.IsQualified && pod.PodSpec("dnsConfig", "searches").IsSet()
	})
}

// checkAddressPort reports a port on which the Service's own address takes no traffic.
func (c *checker) checkAddressPort(from *graph.Node, a graph.Address) {
	reference := a.Reference
	if reference.PortMeaning != graph.ServicePort {
		return
	}
	if !reference.HasPort() {
		reference.Port.Number = a.DefaultPort()
	}
	service := c.resolveIf(from, reference.Namespace, reference.Service, func(service *graph.Node) bool {
		_, match := c.graph.PortOf(service, reference)
		return match == graph.PortMissing && (reference.Port.Name != "" || !service.AsService().IsHeadless())
	})
	if service == nil || slices.ContainsFunc(c.graph.HoldersOf(from, a), func(pod *graph.Pod) bool {
		return strings.Contains(pod.PodSpec("hostAliases").JSON(), strconv.Quote(a.Host))
	}) {
		return
	}
	if !a.Reference.HasPort() && c.mayNotDialDefaultPort(from, a, service) {
		return
	}
	message := fmt.Sprintf("%s has port %d, which %s lacks", describeAddress(from, a), a.Port, service.Ref())
	if reference.Port.Name != "" {
		message = fmt.Sprintf("%s asks for a %s port named %q, which %s lacks", describeAddress(from, a), reference.Port.Protocol, reference.Port.Name, service.Ref())
	} else if a.Port == 0 {
		message = fmt.Sprintf("%s has no port, which for %s means %d, and %s lacks that", describeAddress(from, a), a.Scheme, reference.Port.Number, service.Ref())
	}
	help := "use one of the Service's ports: " + describe.Ports(c.portsOf(service).list)
	reference.PortMeaning = graph.PodPort
	if port, match := c.graph.PortOf(service, reference); match == graph.PortFound && a.Port != 0 {
		help = fmt.Sprintf("%d is the pods' port; use the Service's own, %s", a.Port, describe.Port(port))
	}
	finding := rules.Finding("wiring/address-port-missing", message, help)
	finding.Related = describe.RelatedPorts(service)
	c.report(finding, from, reference.PortPath)
}

// mayNotDialDefaultPort reports whether a URL with no port may be put to another use than a connection to its scheme's port.
func (c *checker) mayNotDialDefaultPort(from *graph.Node, a graph.Address, service *graph.Node) bool {
	// A program that is given a bare URL of a Service with several ports may choose among them.
	if !a.HasPath && len(service.Spec("ports").Elements()) > 1 || c.graph.DefinesUpstream(from, a.Host) {
		return true
	}
	// A bare or HTTPS URL of the program's own Service is how it calls itself in the links that it writes, behind whatever ends TLS.
	if (!a.HasPath || a.Scheme == "https") && c.isHoldersOwn(service, from, a) {
		return true
	}
	// So may be an HTTPS URL that no pod in view reads. To a bare one programs often add the port, unless that is plain HTTP's.
	return a.Scheme == "https" && (!a.HasPath && !c.portsOf(service).has[kube.Port{Number: 80, Protocol: "TCP"}] || len(c.graph.HoldersOf(from, a)) == 0)
}

// describeAddress names an address, and its line if it stands in a longer text.
func describeAddress(from *graph.Node, a graph.Address) string {
	described := "the address " + strconv.Quote(a.Text)
	if isInLongerText(from, a) {
		described += fmt.Sprintf(" (line %d of the value)", a.Line)
	}
	return described
}

func isInLongerText(from *graph.Node, a graph.Address) bool {
	return strings.Contains(from.Root.At(a.Reference.NamePath).Str(), "\n")
}
