package wiring

import (
	"cmp"
	"fmt"
	"strconv"

	"github.com/svcc-dev/svcc/models"
)

// backend is a reference from an Ingress or a route to a port of a Service.
type backend struct {
	namespace, service, protocol string
	// path leads to the port's name or number.
	path models.Path
}

func (c *cluster) checkBackends(m *member) {
	if isOpen(m.Root.Get("metadata", "namespace"), models.KindString) {
		return
	}
	switch m.Group() {
	case "networking.k8s.io", "extensions":
		if m.Kind() == "Ingress" {
			c.checkIngress(m)
		}
	case "gateway.networking.k8s.io":
		switch m.Kind() {
		case "HTTPRoute", "GRPCRoute", "TCPRoute", "TLSRoute":
			c.checkRoute(m, "TCP")
		case "UDPRoute":
			c.checkRoute(m, "UDP")
		}
	}
}

// each calls visit with the path of every item of a list.
func each(m *member, list models.Path, visit func(item models.Path)) {
	for i := range m.Root.At(list).Elements() {
		visit(list.Index(i))
	}
}

func (c *cluster) checkIngress(ingress *member) {
	check := func(at models.Path) {
		value := ingress.Root.At(at)
		// serviceName and servicePort are the spelling of v1beta1.
		name := cmp.Or(value.Get("service", "name").Str(), value.Get("serviceName").Str())
		for _, path := range [...]models.Path{at.Key("service", "port", "number"), at.Key("service", "port", "name"), at.Key("servicePort")} {
			// The AWS Load Balancer Controller takes such a backend from an annotation.
			if ingress.Root.At(path).Str() != "use-annotation" {
				c.checkBackend(ingress, backend{ingress.namespace, name, "TCP", path})
			}
		}
	}
	check(models.PathOf("spec", "defaultBackend"))
	check(models.PathOf("spec", "backend"))
	each(ingress, models.PathOf("spec", "rules"), func(rule models.Path) {
		each(ingress, rule.Key("http", "paths"), func(path models.Path) { check(path.Key("backend")) })
	})
}

func (c *cluster) checkRoute(route *member, protocol string) {
	check := func(at models.Path) {
		ref := route.Root.At(at)
		group, kind, namespace := ref.Get("group"), ref.Get("kind"), ref.Get("namespace")
		if isOpen(group, models.KindString) || group.Str() != "" && group.Str() != "core" ||
			kind.IsSet() && kind.Str() != "Service" || isOpen(namespace, models.KindString) || !ref.Get("port").Is(models.KindInt) {
			return
		}
		c.checkBackend(route, backend{cmp.Or(namespace.Str(), route.namespace), ref.Get("name").Str(), protocol, at.Key("port")})
	}
	checkFilters := func(owner models.Path) {
		each(route, owner.Key("filters"), func(filter models.Path) {
			check(filter.Key("requestMirror", "backendRef"))
			check(filter.Key("externalAuth", "backendRef"))
		})
	}
	// In a mesh, a route's parent may be a Service. The default parent is a Gateway.
	each(route, models.PathOf("spec", "parentRefs"), func(parent models.Path) {
		if ref := route.Root.At(parent); ref.Get("kind").IsSet() && ref.Get("group").IsSet() {
			check(parent)
		}
	})
	each(route, models.PathOf("spec", "rules"), func(rule models.Path) {
		checkFilters(rule)
		each(route, rule.Key("backendRefs"), func(ref models.Path) {
			check(ref)
			checkFilters(ref)
		})
	})
}

func (c *cluster) checkBackend(from *member, b backend) {
	value := from.Root.At(b.path)
	wanted := port{name: value.Str(), protocol: b.protocol}
	wanted.number, _ = value.Int64()
	// A quoted number is a mistake of type, or v1beta1's way to write a number.
	if n, err := strconv.ParseInt(wanted.name, 10, 64); err == nil {
		wanted.name, wanted.number = "", n
	}
	if wanted.name == "" && wanted.number == 0 {
		return
	}
	service := c.culprit(from, b.namespace, b.service, func(service *member) bool {
		table := c.portsOf(service)
		return table != nil && !table.keys[wanted]
	})
	if service == nil {
		return
	}
	table := c.portsOf(service)
	help := "use one of the Service's ports: " + listPorts(table.list)
	if p, found := table.byTarget[value.Text]; found && p.protocol == b.protocol {
		help = fmt.Sprintf("%s is a targetPort; use the Service's own port, %s", value.JSON(), p)
	}
	c.report(models.Finding{
		Rule: "wiring/backend-port-missing", Severity: models.Warning, Help: help,
		Message: fmt.Sprintf("%s has no %s port %s", service.Ref(), b.protocol, value.JSON()),
		Related: related(service, models.PathOf("spec", "ports"), "the ports of %s", service.Ref()),
	}, from, b.path)
}
