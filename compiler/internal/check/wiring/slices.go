package wiring

import (
	"fmt"

	"github.com/svcc-dev/svcc/models"
	"github.com/svcc-dev/svcc/models/text"
)

func (c *cluster) checkSlice(slice *member) {
	labels := slice.Root.Get("metadata", "labels")
	if slice.IsManagedByKubernetes() || slice.isControlled() {
		return
	}
	c.checkSlicePortNumbers(slice)
	c.checkDuplicateEndpoints(slice)
	if slice.Partial || c.isPatched(slice) || isOpen(labels, models.KindMap) ||
		isOpen(labels.Get(models.ServiceNameLabel), models.KindString) || isOpen(slice.Root.Get("metadata", "namespace"), models.KindString) {
		return
	}
	name := labels.Get(models.ServiceNameLabel).Str()
	if name == "" {
		c.reportUnlinkedSlice(slice, labels)
		return
	}
	c.checkSliceLink(slice, name)
	c.checkSlicePortNames(slice, name)
	c.checkAddressType(slice, name)
	c.checkFurtherAddresses(slice, name)
	c.checkHints(slice, name)
	// Lowering has already judged an endpoints block against its Service's selector.
	if labels.Get(models.ManagedByLabel).Str() != models.ManagedBySvcc && !slice.mayNotExist() {
		c.checkBesideSelector(slice, name)
	}
}

func (c *cluster) checkBesideSelector(slice *member, name string) {
	service := c.culprit(slice, slice.namespace, name, func(service *member) bool {
		return len(service.spec("selector").Entries()) > 0 && !service.isExternalName() && !c.isPatched(service)
	})
	if service != nil && c.isFirst("wiring/slice-beside-selector", service) {
		c.report(models.Finding{
			Rule: "wiring/slice-beside-selector", Severity: models.Warning,
			Message: fmt.Sprintf("selector %s stands beside the hand-written %s, so traffic is shared with any pods that match",
				readLabels(service.spec("selector")), slice.Ref()),
			Help:    "remove the selector or the slice; kustomize adds a selector through commonLabels and includeSelectors",
			Related: related(slice, models.PathOf("metadata", "labels", models.ServiceNameLabel), "%s is tied to it here", slice.Ref()),
		}, service, models.PathOf("spec", "selector"))
	}
}

func (c *cluster) reportUnlinkedSlice(slice *member, labels *models.Value) {
	// The slices of a multi-cluster ServiceImport are linked by a label of their own.
	if labels.Get("multicluster.kubernetes.io/service-name").IsSet() {
		return
	}
	help := fmt.Sprintf("set the label %s to the name of the Service", models.ServiceNameLabel)
	for _, label := range labels.Entries() {
		if label.Key != models.ServiceNameLabel && text.Nearest(label.Key, []string{models.ServiceNameLabel}) != "" {
			help = fmt.Sprintf("rename the label %q to %s", label.Key, models.ServiceNameLabel)
		}
	}
	c.report(models.Finding{
		Rule: "wiring/slice-without-service", Severity: models.Warning, Help: help,
		Message: fmt.Sprintf("the label %s names no Service, so the slice serves nothing", models.ServiceNameLabel),
	}, slice, models.PathOf("metadata", "labels", models.ServiceNameLabel))
}

func (c *cluster) checkSlicePortNumbers(slice *member) {
	for i, value := range slice.Root.Get("ports").Elements() {
		if n, known := value.Get("port").Int64(); known && (n < 1 || n > 65535) {
			c.report(models.Finding{
				Rule: "wiring/slice-port-range", Severity: models.Error,
				Message: fmt.Sprintf("port %d is outside 1 to 65535, so nothing can be sent to it", n),
				Help:    "use the port that the endpoints listen on",
			}, slice, models.PathOf("ports").Index(i).Key("port"))
		}
	}
}

func (c *cluster) checkSlicePortNames(slice *member, serviceName string) {
	ports := slice.Root.Get("ports")
	if len(ports.Elements()) == 0 && !isOpen(ports, models.KindList) && len(slice.Root.Get("endpoints").Elements()) > 0 {
		proxied := func(service *member) bool { return c.portsOf(service) != nil && c.isProxied(service) }
		if service := c.culprit(slice, slice.namespace, serviceName, proxied); service != nil {
			c.reportSlicePort(slice, service, fmt.Sprintf("the slice has no ports, so %s gets no backends from it", service.Ref()), models.PathOf("ports"))
		}
	}
	c.checkPortNames(slice, serviceName, models.PathOf("ports"))
}

func (c *cluster) reportSlicePort(slice, service *member, message string, path models.Path) {
	c.report(models.Finding{
		Rule: "wiring/slice-port-unmatched", Severity: models.Warning, Message: message,
		Help:    "give it a port with the name and protocol of a Service port: " + listPorts(c.portsOf(service).list),
		Related: related(service, models.PathOf("spec", "ports"), "the ports of %s", service.Ref()),
	}, slice, path)
}

// checkPortNames joins a list of ports as kube-proxy does, on name and protocol.
func (c *cluster) checkPortNames(slice *member, serviceName string, list models.Path) {
	for i, value := range slice.Root.At(list).Elements() {
		p, known := readPort(value, "port")
		if !known {
			continue
		}
		service := c.culprit(slice, slice.namespace, serviceName, func(service *member) bool {
			table := c.portsOf(service)
			return table != nil && !table.keys[port{name: p.name, protocol: p.protocol}]
		})
		if service == nil {
			continue
		}
		field := "name"
		for _, protocol := range [...]string{"TCP", "UDP", "SCTP"} {
			if c.portsOf(service).keys[port{name: p.name, protocol: protocol}] {
				field = "protocol"
			}
		}
		c.reportSlicePort(slice, service, fmt.Sprintf("port %s matches no port of %s by %s, so it supplies no backends", p, service.Ref(), field),
			list.Index(i).Key(field))
	}
}
