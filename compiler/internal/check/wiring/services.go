package wiring

import (
	"cmp"
	"fmt"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"github.com/svcc-dev/svcc/models"
)

// maxCandidates bounds how many objects one look-up weighs or one message lists.
const maxCandidates = 16

// port is a port of a Service, an EndpointSlice or a container.
type port struct {
	name, protocol string
	number         int64
}

// readPort returns false if a part of the port cannot be judged.
func readPort(v *models.Value, numberKey string) (port, bool) {
	name, protocol, number := v.Get("name"), v.Get("protocol"), v.Get(numberKey)
	n, _ := number.Int64()
	return port{name.Str(), cmp.Or(protocol.Str(), "TCP"), n},
		v.Is(models.KindMap) && !isOpen(name, models.KindString) && !isOpen(protocol, models.KindString) && !isOpen(number, models.KindInt)
}

// String gives forms such as `"http" (80/TCP)` and `unnamed (53/UDP)`.
func (p port) String() string {
	name := "unnamed"
	if p.name != "" {
		name = strconv.Quote(p.name)
	}
	return fmt.Sprintf("%s (%d/%s)", name, p.number, p.protocol)
}

func listPorts(ports []port) string {
	var words []string
	for _, p := range ports[:min(len(ports), maxCandidates)] {
		words = append(words, p.String())
	}
	if len(ports) > maxCandidates {
		words = append(words, "and more")
	}
	return strings.Join(words, ", ")
}

// portTable is a Service's ports, ready for the many references that it may have.
type portTable struct {
	list []port
	// keys holds each port by name and protocol, and by number and protocol.
	keys map[port]bool
	// byTarget holds the ports by the spelling of their targetPort.
	byTarget map[string]port
}

// portsOf returns nil for a Service whose ports say nothing about what it serves.
func (c *cluster) portsOf(service *member) *portTable {
	table, found := c.portTables[service]
	if !found {
		if !c.isPatched(service) && !service.isExternalName() {
			table = newPortTable(service.spec("ports").Elements())
		}
		c.portTables[service] = table
	}
	return table
}

func newPortTable(ports []*models.Value) *portTable {
	if len(ports) == 0 {
		return nil
	}
	table := &portTable{keys: map[port]bool{}, byTarget: map[string]port{}}
	for _, value := range ports {
		p, known := readPort(value, "port")
		if !known {
			return nil
		}
		table.list = append(table.list, p)
		table.keys[port{name: p.name, protocol: p.protocol}] = true
		table.keys[port{number: p.number, protocol: p.protocol}] = true
		if target := value.Get("targetPort"); target.IsSet() {
			table.byTarget[target.Text] = p
		}
	}
	return table
}

// isExternalName also holds for a type that is not known.
func (m *member) isExternalName() bool {
	return m.spec("type").Str() == "ExternalName" || isOpen(m.spec("type"), models.KindString)
}

// culprit follows a reference to a Service. It returns that Service if the fault
// holds for every Service that may be meant, and one of them surely is.
func (c *cluster) culprit(from *member, namespace, name string, fault func(service *member) bool) *member {
	if name == "" || c.formerNames[name] {
		return nil
	}
	candidates := take(c.services.within(name, namespace, from.place), maxCandidates+1)
	if len(candidates) > maxCandidates {
		// Too many namespaces may be meant; only the Service beside the reference counts.
		candidates = c.servicesByUnit[[2]string{from.unit, name}]
	}
	if len(candidates) > maxCandidates || slices.ContainsFunc(candidates, func(service *member) bool { return !fault(service) }) {
		return nil
	}
	for _, service := range candidates {
		if orDefault(service.namespace) == orDefault(namespace) || service.unit == from.unit && namespace == from.namespace {
			return service
		}
	}
	return nil
}

// noteFormerNames records what the Service may have been called before a
// namePrefix or nameSuffix: what kustomize noted, and each run of its words.
func (c *cluster) noteFormerNames(service *member) {
	noted := service.Root.Get("metadata", "annotations", "internal.config.kubernetes.io/previousNames").Str()
	names := strings.Split(noted, ",")
	words := strings.SplitN(service.name, "-", maxCandidates)
	for i := range words {
		for j := i + 1; j <= len(words); j++ {
			names = append(names, strings.Join(words[i:j], "-"))
		}
	}
	for _, name := range names {
		if name != service.name {
			c.formerNames[name] = true
		}
	}
}

func (c *cluster) checkExternalName(service *member) {
	serviceType := service.spec("type")
	if serviceType.Str() != "ExternalName" && (!service.Partial || serviceType.IsSet()) {
		return
	}
	name := service.spec("externalName").Str()
	if _, err := netip.ParseAddr(strings.TrimSuffix(name, ".")); err != nil {
		return
	}
	c.report(models.Finding{
		Rule: "wiring/external-name-ip", Severity: models.Warning,
		Message: fmt.Sprintf("externalName %q is an IP address, but it is served as a DNS name, which will not resolve", name),
		Help:    "use a Service without a selector, and put the address in an EndpointSlice (in KCL, in endpoints)",
	}, service, models.PathOf("spec", "externalName"))
}
