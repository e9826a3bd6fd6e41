package lower

import (
	"cmp"
	"slices"
	"strings"

	"github.com/svcc-dev/svcc/models"
)

// The address types of an EndpointSlice.
const (
	ipv4 = "IPv4"
	ipv6 = "IPv6"
	fqdn = "FQDN"
)

func endpointForm() *form {
	names := listOf(block(required("name", str())))
	return block(
		required("addresses", listOf(str())),
		optional("conditions", block(
			optional("ready", boolean()), optional("serving", boolean()), optional("terminating", boolean()))),
		optional("deprecatedTopology", stringMap()),
		optional("hints", block(optional("forZones", names), optional("forNodes", names))),
		optional("hostname", str()),
		optional("nodeName", str()),
		optional("targetRef", block(
			optional("apiVersion", str()), optional("kind", str()), optional("namespace", str()), optional("name", str()),
			optional("uid", str()), optional("resourceVersion", str()), optional("fieldPath", str()))),
		optional("zone", str()),
	)
}

// lowerEndpoints adds the Service's EndpointSlices, and returns the endpoints
// with their conditions and hints filled in.
func (l *lowering) lowerEndpoints(list *models.Value) []*models.Value {
	if list == nil {
		return nil
	}
	l.checkTakesEndpoints()
	endpoints := make([]*models.Value, 0, len(list.Items))
	byType := map[string][]*models.Value{}
	for i, authored := range list.Items {
		if len(authored.Get("addresses").Items) == 0 {
			l.report(missingAttribute, endpointPath(i, "addresses"), "give it an IP address, or remove the endpoint",
				"endpoints[%d] has no address", i)
			continue
		}
		endpoint := authored.Copy().Set("conditions", l.conditions(authored.Get("conditions")))
		endpoint.Set("hints", l.hints(endpoint))
		endpoints = append(endpoints, endpoint)
		for _, part := range splitByAddressType(endpoint) {
			addressType := addressTypeOf(firstAddress(part).Str())
			byType[addressType] = append(byType[addressType], part)
		}
	}
	l.checkSomeEndpointIsLocal(endpoints)
	l.addSlices(list, byType)
	return endpoints
}

func endpointPath(i int, key string) models.Path { return models.PathOf("endpoints").Index(i).Key(key) }

func firstAddress(endpoint *models.Value) *models.Value { return endpoint.Get("addresses").Items[0] }

func isReady(endpoint *models.Value) bool { return endpoint.Get("conditions", "ready").IsTrue() }

func (l *lowering) checkTakesEndpoints() {
	switch {
	case l.spec.Get("type").Str() == "ExternalName":
		l.report(endpointsUnused, models.PathOf("endpoints"), "remove endpoints, or remove type and externalName",
			"an ExternalName Service is only a DNS alias, so no traffic reaches its endpoints")
	case len(l.spec.Get("selector").Entries()) > 0:
		l.report(endpointsBesideSelector, models.PathOf("endpoints"), "remove selector or endpoints",
			"the Service has both endpoints and a selector, so traffic is spread over these addresses and the selected pods")
	}
}

// checkSomeEndpointIsLocal reports a Local policy that leaves nothing to send
// to: kube-proxy tells a local endpoint by its nodeName alone.
func (l *lowering) checkSomeEndpointIsLocal(endpoints []*models.Value) {
	onNode := func(endpoint *models.Value) bool { return endpoint.Get("nodeName").Str() != "" }
	for _, policy := range []string{"internalTrafficPolicy", "externalTrafficPolicy"} {
		if l.spec.Get(policy).Str() == "Local" && !models.IsHeadless(l.spec) && len(endpoints) > 0 && !slices.ContainsFunc(endpoints, onNode) {
			l.reportField(endpointsNotLocal, models.PathOf("spec", policy), "remove "+policy+", or give the endpoints a nodeName",
				`%s "Local" keeps traffic on its node, and no endpoint has a nodeName, so kube-proxy drops that traffic`, policy)
		}
	}
}

// conditions states all three, because kube-proxy takes an unset one for
// healthy whatever the others say.
func (l *lowering) conditions(authored *models.Value) *models.Value {
	terminating := cmp.Or(authored.Get("terminating"), models.Bool(false))
	serving := cmp.Or(authored.Get("serving"), authored.Get("ready"), models.Bool(true))
	ready := cmp.Or(authored.Get("ready"), models.Bool(serving.IsTrue() && !terminating.IsTrue()))
	if publish := l.spec.Get("publishNotReadyAddresses"); publish.IsTrue() {
		// Nothing reads the field but whoever writes the slices.
		ready = publish
	}
	return models.Map().From(authored).Set("ready", ready).Set("serving", serving).Set("terminating", terminating)
}

// hints adds what the EndpointSlice controller would for trafficDistribution,
// which it does only for Services with a selector. The author's hints stand.
func (l *lowering) hints(endpoint *models.Value) *models.Value {
	authored := endpoint.Get("hints")
	distribution := l.spec.Get("trafficDistribution").Str()
	byNode := distribution == "PreferSameNode"
	if !isReady(endpoint) || (!byNode && distribution != "PreferClose" && distribution != "PreferSameZone") {
		return authored
	}
	hints := editable(authored)
	add := func(key string, name *models.Value) {
		if name.Str() != "" && hints.Get(key) == nil {
			hints.Set(key, models.List(models.Map().From(name).Set("name", name)))
		}
	}
	add("forZones", endpoint.Get("zone"))
	if byNode {
		add("forNodes", endpoint.Get("nodeName"))
	}
	return nonEmpty(hints)
}

// splitByAddressType gives a dual-stack endpoint once for each family, since a
// slice holds only one.
func splitByAddressType(endpoint *models.Value) []*models.Value {
	addresses := endpoint.Get("addresses")
	if len(addresses.Items) == 1 {
		return []*models.Value{endpoint}
	}
	var parts []*models.Value
	lists := map[string]*models.Value{}
	for _, address := range addresses.Items {
		addressType := addressTypeOf(address.Str())
		if lists[addressType] == nil {
			lists[addressType] = models.List().From(addresses)
			parts = append(parts, endpoint.Copy().Set("addresses", lists[addressType]))
		}
		lists[addressType].Items = append(lists[addressType].Items, address)
	}
	return parts
}

// addressTypeOf goes by what an address looks like, so that a mistyped IP
// address is refused as one rather than accepted as a host name.
func addressTypeOf(address string) string {
	switch {
	case strings.Count(address, ":") > 1:
		return ipv6
	case strings.Trim(address, "0123456789./: ") == "":
		return ipv4
	}
	if octets := strings.Split(address, "."); len(octets) == 4 && strings.Trim(octets[0]+octets[1]+octets[2], "0123456789") == "" {
		return ipv4
	}
	return fqdn
}
