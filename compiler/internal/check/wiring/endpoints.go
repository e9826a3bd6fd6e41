package wiring

import (
	"fmt"
	"net/netip"
	"strings"

	"github.com/svcc-dev/svcc/models"
)

// sliceGroup is the slices of one source that give one Service the same ports.
type sliceGroup struct {
	source                    *models.Source
	namespace, service, ports string
}

// endpointKey has the hostname, since one address under two hostnames is how a
// headless Service gives it two DNS names.
type endpointKey struct{ address, hostname string }

type addressAt struct {
	slice             *member
	endpoint, address int
}

func (a addressAt) path() models.Path {
	return models.PathOf("endpoints").Index(a.endpoint).Key("addresses").Index(a.address)
}

func (c *cluster) checkDuplicateEndpoints(slice *member) {
	endpoints := slice.Root.Get("endpoints").Elements()
	group := sliceGroup{slice.Source, slice.namespace, slice.Label(models.ServiceNameLabel), slice.Root.Get("ports").JSON()}
	seen := c.addresses[group]
	if alone := group.service == "" || slice.Partial || slice.mayNotExist(); seen == nil || alone {
		seen = make(map[endpointKey]addressAt, len(endpoints))
		if !alone {
			c.addresses[group] = seen
		}
	}
	for i, endpoint := range endpoints {
		if isOpen(endpoint.Get("hostname"), models.KindString) {
			continue
		}
		for j, address := range endpoint.Get("addresses").Elements() {
			key, at := endpointKey{address.Str(), endpoint.Get("hostname").Str()}, addressAt{slice, i, j}
			if strings.Contains(key.address, ":") {
				if ip, err := netip.ParseAddr(key.address); err == nil {
					key.address = ip.String()
				}
			}
			first, found := seen[key]
			if !found || key.address == "" {
				seen[key] = at
				continue
			}
			c.report(models.Finding{
				Rule: "wiring/duplicate-endpoint", Severity: models.Warning,
				Message: fmt.Sprintf("address %s is listed twice, but counts as one backend", address.Text),
				Help:    "remove it, or correct it if another host was meant",
				Related: related(first.slice, first.path(), "also listed here"),
			}, slice, at.path())
		}
	}
}

// isProxied reports whether kube-proxy surely serves the Service. DNS, which
// serves a headless one, reads slices more generously.
func (c *cluster) isProxied(service *member) bool {
	return !models.IsHeadless(service.spec()) && !isOpen(service.spec("clusterIP"), models.KindString) && !service.isExternalName() && !c.isPatched(service)
}

// onlyFamily returns the IP family of a Service that is known to have just that one, or "".
func (m *member) onlyFamily() string {
	families := m.spec("ipFamilies").Elements()
	if policy := m.spec("ipFamilyPolicy"); policy.IsSet() && policy.Str() != "SingleStack" || len(families) > 1 || len(m.spec("clusterIPs").Elements()) > 1 {
		return ""
	}
	if len(families) == 1 {
		return families[0].Str()
	}
	switch ip, _ := netip.ParseAddr(m.spec("clusterIP").Str()); {
	case ip.Is4():
		return "IPv4"
	case ip.Is6():
		return "IPv6"
	}
	return ""
}

func (c *cluster) checkAddressType(slice *member, serviceName string) {
	addressType := slice.Root.Get("addressType").Str()
	other := map[string]string{"IPv4": "IPv6", "IPv6": "IPv4"}[addressType]
	service := c.culprit(slice, slice.namespace, serviceName, func(service *member) bool {
		return c.isProxied(service) && (addressType == "FQDN" || other != "" && service.onlyFamily() == other)
	})
	if service == nil || len(slice.Root.Get("endpoints").Elements()) == 0 || !c.isFirst("addressType "+addressType, service) {
		return
	}
	finding := models.Finding{
		Rule: "wiring/slice-address-type", Severity: models.Warning,
		Message: fmt.Sprintf("%s is %s only, so its %s endpoints get no traffic", service.Ref(), other, addressType),
		Help:    fmt.Sprintf("list %s addresses, or set the Service's ipFamilyPolicy to PreferDualStack", other),
		Related: related(service, models.PathOf("spec", "ipFamilies"), "%s is defined here", service.Ref()),
	}
	if addressType == "FQDN" {
		finding.Message = fmt.Sprintf("kube-proxy ignores endpoints that are DNS names, so %s gets no backends from them", service.Ref())
		finding.Help = "list IP addresses, or use a Service of type ExternalName"
	}
	c.report(finding, slice, models.PathOf("addressType"))
}

func (c *cluster) checkFurtherAddresses(slice *member, serviceName string) {
	for i, endpoint := range slice.Root.Get("endpoints").Elements() {
		addresses := endpoint.Get("addresses").Elements()
		if len(addresses) < 2 || addresses[1].Str() == "" || addresses[0].Equal(addresses[1]) {
			continue
		}
		if service := c.culprit(slice, slice.namespace, serviceName, c.isProxied); service != nil {
			c.report(models.Finding{
				Rule: "wiring/endpoint-extra-addresses", Severity: models.Warning,
				Message: fmt.Sprintf("kube-proxy uses only the first address of an endpoint, so it sends nothing to %s", addresses[1].Text),
				Help:    "give each address an endpoint of its own",
			}, slice, addressAt{slice, i, 1}.path())
		}
	}
}

func (c *cluster) checkHints(slice *member, serviceName string) {
	service := c.culprit(slice, slice.namespace, serviceName, func(service *member) bool {
		return strings.HasPrefix(service.spec("trafficDistribution").Str(), "Prefer") && c.isProxied(service) && len(service.spec("selector").Entries()) == 0
	})
	if service == nil {
		return
	}
	distribution := service.spec("trafficDistribution").Text
	gives := func(hint *models.Value) bool { return len(hint.Elements()) > 0 || isOpen(hint, models.KindList) }
	for i, endpoint := range slice.Root.Get("endpoints").Elements() {
		ready, hints := endpoint.Get("conditions", "ready"), endpoint.Get("hints")
		if !endpoint.Is(models.KindMap) || ready.IsSet() && !ready.IsTrue() || isOpen(endpoint.Get("conditions"), models.KindMap) ||
			isOpen(hints, models.KindMap) || gives(hints.Get("forZones")) || distribution == "PreferSameNode" && gives(hints.Get("forNodes")) {
			continue
		}
		help := "set hints.forZones on every ready endpoint; Kubernetes writes hints only for Services with a selector"
		if slice.Label(models.ManagedByLabel) == models.ManagedBySvcc {
			help = "give every ready endpoint a zone, from which svcc writes the hint"
		}
		if c.isFirst("wiring/endpoint-without-hint", service) {
			c.report(models.Finding{
				Rule: "wiring/endpoint-without-hint", Severity: models.Warning, Help: help,
				Message: fmt.Sprintf("this ready endpoint has no zone hint, so trafficDistribution %s has no effect on any endpoint of %s", distribution, service.Ref()),
				Related: related(service, models.PathOf("spec", "trafficDistribution"), "trafficDistribution is set here"),
			}, slice, models.PathOf("endpoints").Index(i))
		}
		return
	}
}
