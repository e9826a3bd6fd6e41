package wiring

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/svcc-dev/svcc/compiler/internal/check/wiring/describe"
	"github.com/svcc-dev/svcc/compiler/internal/graph"
	"github.com/svcc-dev/svcc/compiler/internal/render/helm/chart"
	"github.com/svcc-dev/svcc/models"
	"github.com/svcc-dev/svcc/models/rules"
)

// checkMonitor reports a ServiceMonitor that gives Prometheus nothing to scrape.
func (c *checker) checkMonitor(node *graph.Node) {
	m := c.graph.MonitorOf(node)
	if m == nil || m.HasController() || c.graph.MayMonitorUnread(m) || c.graph.MayBeMoved(node) {
		return
	}
	selected := c.graph.Monitored(m).First(4*maxItems + 1)
	if missed := c.checkReleaseNamespace(m); missed != nil {
		selected = missed
	} else if len(selected) == 1 && !m.Spec("namespaceSelector").IsSet() {
		c.checkLoneUnsetNamespace(node, selected[0], "the monitor selects no Service")
	} else if len(selected) == 0 && len(m.Labels) > 0 && (selectsOwnRelease(m) || !c.graph.Workloads().HintsAtOperator(node, m.Labels)) {
		if selected = c.checkMonitorNamespace(m); selected == nil {
			c.checkMonitorSelector(m)
		}
	}
	if len(selected) <= 4*maxItems {
		for _, endpoint := range m.Endpoints {
			c.checkMonitorPort(m, endpoint, selected)
		}
	}
}

// selectsOwnRelease reports whether a chart's monitor asks for a label with the release's name, which only that chart's Services have.
func selectsOwnRelease(m *graph.Monitor) bool {
	return m.IsOfLoneChart() && slices.ContainsFunc(m.Labels, func(label graph.Label) bool { return label.Value == chart.DefaultRelease })
}

// checkReleaseNamespace reports a chart's monitor that is put in a namespace of its own, beside Prometheus, and
// has no namespaceSelector, while its Services go with the release. It then returns those Services.
func (c *checker) checkReleaseNamespace(m *graph.Monitor) []*graph.Node {
	if !m.IsOfLoneChart() || m.NamespaceOrDefault() == "default" || m.Spec("namespaceSelector").IsSet() || len(m.Labels) == 0 {
		return nil
	}
	own := slices.DeleteFunc(c.graph.MonitoredInAnyNamespace(m).First(4*maxItems), func(service *graph.Node) bool { return service.Unit != m.Unit })
	if len(own) == 0 || slices.ContainsFunc(own, func(service *graph.Node) bool { return service.NamespaceOrDefault() != "default" }) {
		return nil
	}
	finding := rules.Finding("wiring/monitor-unmatched",
		fmt.Sprintf("the monitor looks only in namespace %s, but %s, which its selector matches, is in the release's namespace", m.Namespace, own[0].Ref()),
		"list {{ .Release.Namespace }} in namespaceSelector.matchNames")
	finding.Related = describe.Related(own[0], models.PathOf("metadata", "namespace"), "%s is defined here", own[0].Ref())
	c.report(finding, m.Node, models.PathOf("spec", "namespaceSelector"))
	return own
}

// checkMonitorNamespace reports a monitor that selects nothing, if it would in another namespace. It then returns what it would select.
func (c *checker) checkMonitorNamespace(m *graph.Monitor) []*graph.Node {
	elsewhere := c.graph.MonitoredInAnyNamespace(m).First(maxItems)
	i := slices.IndexFunc(elsewhere, func(service *graph.Node) bool {
		// Labels that several namespaces have are likely to be in one more, and so are those of a namespace that is asked for by name.
		return service.Unit == m.Unit || len(elsewhere) == 1 && !m.Spec("namespaceSelector").IsSet() && c.areDeployedTogether(m.Node, service)
	})
	if i < 0 || slices.Contains(m.Namespaces, "kube-system") && m.Namespace != "kube-system" {
		return nil
	}
	service := elsewhere[i]
	if slices.ContainsFunc(m.Namespaces, func(namespace string) bool { return m.MayMeetInRelease(namespace, service) }) {
		return elsewhere
	}
	path := models.PathOf("spec", "namespaceSelector")
	if m.Spec("namespaceSelector", "matchNames").IsSet() {
		path = path.Key("matchNames")
	}
	finding := rules.Finding("wiring/monitor-unmatched",
		fmt.Sprintf("the monitor looks only in namespace %s, but %s, which its selector matches, is in namespace %s",
			strings.Join(m.Namespaces, ", "), service.Ref(), service.Namespace),
		fmt.Sprintf("list %s in namespaceSelector.matchNames", service.Namespace))
	finding.Related = describe.Related(service, models.PathOf("metadata", "namespace"), "%s is defined here", service.Ref())
	c.report(finding, m.Node, path)
	return elsewhere
}

// checkMonitorSelector reports a selector that matches no Service, if one in view was evidently meant.
func (c *checker) checkMonitorSelector(m *graph.Monitor) {
	finding := rules.Finding("wiring/monitor-unmatched", fmt.Sprintf("selector %s matches no Service", m.Labels),
		"make the selector agree with the Service's metadata.labels")
	meant := c.meantByMonitor(m)
	switch {
	case meant.service != nil:
		if finding.Message += "; "; meant.hasPodLabels {
			finding.Message += fmt.Sprintf("these are labels of the pods of %s, but a monitor goes by the Service's own, and it has ", meant.service.Ref())
		} else {
			finding.Message += fmt.Sprintf("the nearest is %s, which has ", meant.service.Ref())
		}
		finding.Message += describeUnmatched(meant.labels, meant.unmatched)
		finding.Related = describe.Related(meant.service, models.PathOf("metadata", "labels"), "the labels of %s", meant.service.Ref())
	case selectsOwnRelease(m) && c.isWhollyInView(m.Node) && !c.graph.Workloads().AnyOperator(m.Node):
		finding.Message += ", and the chart makes none with these values"
		finding.Help = "render the monitor only along with its Service"
	case c.absences.isClosed && !selectsBuiltInService(m):
		finding.Message += fmt.Sprintf(", and svcc.yaml says that cluster %s is closed", c.graph.Cluster)
	default:
		return
	}
	c.report(finding, m.Node, models.PathOf("spec", "selector"))
}

// selectsBuiltInService reports whether the monitor is for a Service that the cluster or the Prometheus operator makes.
func selectsBuiltInService(m *graph.Monitor) bool {
	return slices.ContainsFunc(m.Labels, func(label graph.Label) bool {
		return slices.Contains([]string{"apiserver", "kube-dns", "kubelet"}, label.Value) || strings.HasPrefix(label.Key, "operated-")
	})
}

// checkMonitorPort reports an endpoint for which none of the selected Services has the port.
func (c *checker) checkMonitorPort(m *graph.Monitor, endpoint graph.Reference, selected []*graph.Node) {
	if slices.ContainsFunc(selected, func(service *graph.Node) bool {
		_, match := c.graph.Scrape(service, endpoint)
		return match != graph.PortMissing
	}) {
		return
	}
	// A broad selector may be meant for Services that are not in view.
	i := slices.IndexFunc(selected, func(service *graph.Node) bool {
		return len(m.Labels) > 0 && m.PlainlyLooksAt(service) && c.portsOf(service) != nil && (service.Unit == m.Unit || c.areDeployedTogether(m.Node, service))
	})
	if i < 0 || !c.isWhollyInView(m.Node) && selected[i].Name != m.Name || selected[i].Unit != m.Unit && c.graph.Workloads().HintsAtOperator(m.Node, m.Labels) {
		return
	}
	service, written := selected[i], m.Root.At(endpoint.PortPath)
	ports := c.portsOf(service)
	message := fmt.Sprintf("%s has no port named %s, so this endpoint scrapes nothing", service.Ref(), written.JSON())
	help := "use the name of one of the Service's ports: " + describe.Ports(ports.list)
	if endpoint.PortMeaning == graph.PodPort {
		message = fmt.Sprintf("no container behind %s declares the port %s, so this endpoint scrapes nothing", service.Ref(), written.JSON())
		help = "declare it in the container, or replace targetPort with port and " + help
	} else if _, err := strconv.Atoi(written.Text); err == nil {
		message += "; port takes a name, never a number"
	}
	if len(ports.list) == 1 && ports.list[0].Name == "" && endpoint.PortMeaning != graph.PodPort {
		help = "give the Service's port a name, and use that here"
	}
	finding := rules.Finding("wiring/monitor-port-missing", message, help)
	finding.Related = describe.RelatedPorts(service)
	c.report(finding, m.Node, endpoint.PortPath)
}
