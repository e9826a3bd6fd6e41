package lower

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/svcc-dev/svcc/models"
)

const (
	sliceSize     = 100
	headlessLabel = "service.kubernetes.io/headless"
)

// addSlices adds slices named SERVICE-TYPE-NUMBER. Read from the right, a name
// gives back all three, so no two Services share one.
func (l *lowering) addSlices(list *models.Value, byType map[string][]*models.Value) {
	if len(byType) == 0 {
		// An empty slice replaces the last endpoints, where no slice would leave them in place.
		byType[l.primaryFamily()] = nil
	}
	labels, ports := l.sliceLabels(), l.slicePorts()
	for _, addressType := range []string{ipv4, ipv6, fqdn} {
		endpoints, used := byType[addressType]
		if !used {
			continue
		}
		chunks := chunk(endpoints)
		for _, number := range slices.Sorted(maps.Keys(chunks)) {
			name := fmt.Sprintf("%s-%s-%d", l.service.Name(), strings.ToLower(addressType), number)
			origin := list
			if len(chunks[number]) > 0 {
				origin = firstAddress(chunks[number][0])
			}
			l.manifest("discovery.k8s.io/v1", "EndpointSlice", l.metadata(name, labels)).
				Set("addressType", models.String(addressType).From(origin)).
				Set("ports", ports).
				Set("endpoints", models.List(chunks[number]...).From(list))
		}
	}
}

func (l *lowering) primaryFamily() string {
	families := l.spec.Get("ipFamilies").Elements()
	if (len(families) > 0 && families[0].Str() == ipv6) || addressTypeOf(l.spec.Get("clusterIP").Str()) == ipv6 {
		return ipv6
	}
	return ipv4
}

// sliceLabels follows the EndpointSlice controller, so that whatever selects
// the Service by label, pruning included, finds its slices too.
func (l *lowering) sliceLabels() *models.Value {
	labels := editable(l.own("labels")).Set(models.ServiceNameLabel, l.own("name")).Set(models.ManagedByLabel, models.String(models.ManagedBySvcc))
	if models.IsHeadless(l.spec) {
		labels.Set(headlessLabel, models.String(""))
	}
	return labels
}

func (l *lowering) slicePorts() *models.Value {
	authored := l.spec.Get("ports")
	if len(authored.Elements()) == 0 {
		return nil
	}
	ports := models.List().From(authored)
	for i, port := range authored.Items {
		if name := port.Get("targetPort").Str(); name != "" && targetNumber(port) == nil {
			l.reportField(namedTargetPort, models.PathOf("spec", "ports").Index(i).Key("targetPort"),
				"write the number that the endpoints listen on",
				"targetPort %q is a name, and only pods give port names a number; endpoints do not", name)
		}
		ports.Items = append(ports.Items, models.Map().From(port).
			Set("name", stated(port.Get("name"))).
			Set("port", backendPort(port)).
			Set("protocol", protocolOf(port)).
			Set("appProtocol", stated(port.Get("appProtocol"))))
	}
	return ports
}

// backendPort returns the port that endpoints listen on.
func backendPort(port *models.Value) *models.Value {
	return cmp.Or(targetNumber(port), stated(port.Get("port")))
}

// targetNumber returns nil for a name and, like the API server, for 0. A number
// in quotes counts: the server refuses the Service for it, which is one fault.
func targetNumber(port *models.Value) *models.Value {
	target := port.Get("targetPort")
	if target.Is(models.KindInt) && target.Text != "0" {
		return target
	}
	if number, err := strconv.ParseUint(target.Str(), 10, 31); err == nil {
		return models.Int(int64(number)).From(target)
	}
	return nil
}

func protocolOf(port *models.Value) *models.Value {
	if protocol := port.Get("protocol"); protocol.Str() != "" {
		return protocol
	}
	return models.String("TCP")
}

type hashedEndpoint struct {
	hash     uint64
	endpoint *models.Value
}

// chunk deals endpoints into numbered slices, each in the author's order. A
// slice that is too full splits on the next bit of its addresses' hashes, and
// one half keeps its number. So an endpoint's slice does not depend on its
// place in the list, and a new endpoint changes one slice or splits it.
func chunk(endpoints []*models.Value) map[uint64][]*models.Value {
	if len(endpoints) <= sliceSize {
		return map[uint64][]*models.Value{0: endpoints}
	}
	hashed := make([]hashedEndpoint, len(endpoints))
	repeats := make(map[string]int, len(endpoints))
	for i, endpoint := range endpoints {
		address := firstAddress(endpoint).Text
		sum := sha256.Sum256([]byte(address + " " + strconv.Itoa(repeats[address])))
		repeats[address]++
		hashed[i] = hashedEndpoint{binary.BigEndian.Uint64(sum[:]), endpoint}
	}
	chunks := map[uint64][]*models.Value{}
	split(hashed, 0, 1, chunks)
	return chunks
}

func split(endpoints []hashedEndpoint, number, bit uint64, chunks map[uint64][]*models.Value) {
	if len(endpoints) <= sliceSize || bit == 0 {
		for _, e := range endpoints {
			chunks[number] = append(chunks[number], e.endpoint)
		}
		return
	}
	var stay, move []hashedEndpoint
	for _, e := range endpoints {
		if e.hash&bit == 0 {
			stay = append(stay, e)
		} else {
			move = append(move, e)
		}
	}
	split(stay, number, bit<<1, chunks)
	split(move, number|bit, bit<<1, chunks)
}
