package lower

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/svcc-dev/svcc/models"
)

func TestSlices(t *testing.T) {
	objects := lowered(t, service(t, `metadata: {name: db, namespace: shop, labels: {team: a}},
 spec: {ports: [{name: pg, port: 5432, targetPort: 6432, nodePort: 30000}, {name: dns, port: 53, targetPort: 0, protocol: UDP, appProtocol: dns}]}`,
		`endpoints: [{addresses: ["fd00::1", 10.0.0.2], hostname: a}, {addresses: [10.0.0.1]}]`))
	const ready = `conditions: {ready: true, serving: true, terminating: false}`
	if len(objects) != 3 {
		t.Fatalf("got %d objects", len(objects))
	}
	expect(t, objects[1].Root, `
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata:
  name: db-ipv4-0
  namespace: shop
  labels: {team: a, kubernetes.io/service-name: db, endpointslice.kubernetes.io/managed-by: svcc.dev}
addressType: IPv4
ports: [{name: pg, port: 6432, protocol: TCP}, {name: dns, port: 53, protocol: UDP, appProtocol: dns}]
endpoints: [{addresses: [10.0.0.2], hostname: a, `+ready+`}, {addresses: [10.0.0.1], `+ready+`}]`)
	expect(t, objects[2].Root.Get("addressType"), ipv6)
	expect(t, objects[2].Root.Get("endpoints"), `[{addresses: ["fd00::1"], hostname: a, `+ready+`}]`)
}

func TestNoEndpointsGiveAnEmptySlice(t *testing.T) {
	slice := lowered(t, service(t, `spec: {clusterIP: None, ipFamilies: [IPv6]}`, `endpoints: []`))[1].Root
	expect(t, slice.Get("metadata", "name"), `web-ipv6-0`)
	expect(t, slice.Get("metadata", "labels", headlessLabel), `""`)
	expect(t, slice.Get("endpoints"), `[]`)
}

func TestConditions(t *testing.T) {
	for _, test := range []struct{ spec, written, want string }{
		{``, `ready: false`, `ready: false, serving: false, terminating: false`},
		{``, `serving: false`, `ready: false, serving: false, terminating: false`},
		{``, `terminating: true`, `ready: false, serving: true, terminating: true`},
		{``, `ready: false, serving: true`, `ready: false, serving: true, terminating: false`},
		{``, `ready: true, terminating: true`, `ready: true, serving: true, terminating: true`},
		{`publishNotReadyAddresses: true`, `ready: false`, `ready: true, serving: false, terminating: false`},
	} {
		objects := lowered(t, service(t, `spec: {`+test.spec+`}`, `endpoints: [{addresses: [10.0.0.1], conditions: {`+test.written+`}}]`))
		expect(t, objects[1].Root.Get("endpoints").Items[0].Get("conditions"), `{`+test.want+`}`)
	}
}

func TestHints(t *testing.T) {
	for _, test := range []struct{ distribution, written, want string }{
		{"null", `zone: a`, `null`},
		{"PreferClose", `zone: a, nodeName: n1`, `{forZones: [{name: a}]}`},
		{"PreferSameZone", `zone: a, hints: {forZones: [{name: b}]}`, `{forZones: [{name: b}]}`},
		{"PreferSameNode", `zone: a, nodeName: n1`, `{forZones: [{name: a}], forNodes: [{name: n1}]}`},
		{"PreferClose", `zone: a, conditions: {ready: false}`, `null`},
		{"PreferClose", `nodeName: n1`, `null`},
	} {
		objects := lowered(t, service(t, `spec: {trafficDistribution: `+test.distribution+`}`, `endpoints: [{addresses: [10.0.0.1], `+test.written+`}]`))
		expect(t, cmp.Or(objects[1].Root.Get("endpoints").Items[0].Get("hints"), models.Null()), test.want)
	}
}

func TestAddressTypes(t *testing.T) {
	for want, addresses := range map[string][]string{
		ipv4: {"10.0.0.1", "10.0.0.300", "10.0.0", "10.0.0.1:80", "10.0.0.0/24", "10.0.0.l", ""},
		ipv6: {"fd00::1", "::ffff:10.0.0.1", "[fd00::1]:80"},
		fqdn: {"db.example.com", "1.db.example.com", "db.example.com:80"},
	} {
		for _, address := range addresses {
			if got := addressTypeOf(address); got != want {
				t.Errorf("%q is %s, want %s", address, got, want)
			}
		}
	}
}

func endpointAt(address string) *models.Value {
	return models.Map().Set("addresses", models.List(models.String(address)))
}

func manyEndpoints(n int) []*models.Value {
	endpoints := make([]*models.Value, n)
	for i := range endpoints {
		endpoints[i] = endpointAt(fmt.Sprintf("10.1.%d.%d", i/250, i%250+1))
	}
	return endpoints
}

// chunksOf returns the addresses in each slice, having checked that the slices
// are valid and hold every endpoint once, in order.
func chunksOf(t *testing.T, endpoints []*models.Value) map[string][]string {
	t.Helper()
	object := service(t, `metadata: {name: `+strings.Repeat("a", 63)+`}`, "")
	object.Targets = models.Map().Set("endpoints", models.List(endpoints...))
	place := map[*models.Value]int{}
	for i, endpoint := range endpoints {
		place[firstAddress(endpoint)] = i + 1
	}
	objects, _ := Object(object)
	chunks := map[string][]string{}
	for _, slice := range objects[1:] {
		items, last := slice.Root.Get("endpoints").Items, 0
		if len(items) > sliceSize || chunks[slice.Name()] != nil || validation.IsDNS1123Subdomain(slice.Name()) != nil {
			t.Fatalf("%s, with %d endpoints, is too large or badly named", slice.Name(), len(items))
		}
		for _, endpoint := range items {
			address := firstAddress(endpoint)
			if place[address] <= last {
				t.Fatalf("%s is repeated or out of order", address.Text)
			}
			last = place[address]
			delete(place, address)
			chunks[slice.Name()] = append(chunks[slice.Name()], address.Text)
		}
	}
	if len(place) > 0 {
		t.Fatalf("%d endpoints are lost", len(place))
	}
	return chunks
}

func TestOneMoreEndpointChangesFewSlices(t *testing.T) {
	for _, n := range []int{99, 100, 5000, 6300} {
		endpoints := manyEndpoints(n)
		before := chunksOf(t, endpoints)
		if (n <= sliceSize && len(before) != 1) || len(before) > n/50+1 {
			t.Errorf("%d endpoints give %d slices", n, len(before))
		}
		for i := range 10 {
			after := chunksOf(t, slices.Insert(slices.Clone(endpoints), n*i/9, endpointAt(fmt.Sprintf("10.0.0.%d", i+1))))
			changed := 0
			for name := range after {
				if !slices.Equal(before[name], after[name]) {
					changed++
				}
			}
			if changed > 2 {
				t.Errorf("one more than %d endpoints changes %d slices", n, changed)
			}
			for name := range before {
				if after[name] == nil {
					t.Errorf("one more than %d endpoints leaves %s behind", n, name)
				}
			}
		}
	}
}

func TestRepeatedAddressesStillFitSlices(t *testing.T) {
	var endpoints []*models.Value
	for range 300 {
		endpoints = append(endpoints, endpointAt("10.0.0.1"))
	}
	if chunks := chunksOf(t, endpoints); len(chunks) < 3 {
		t.Errorf("got %d slices", len(chunks))
	}
}

func BenchmarkFiftyThousandEndpoints(b *testing.B) {
	object := service(b, httpPort, "")
	object.Targets = models.Map().Set("endpoints", models.List(manyEndpoints(50_000)...))
	for b.Loop() {
		Object(object)
	}
}

func TestAQuotedTargetPortIsNeverReplacedByThePort(t *testing.T) {
	objects := lowered(t, service(t, `spec: {ports: [{port: 80, targetPort: "8080"}]}`, `endpoints: [{addresses: [10.0.0.1]}]`))
	expect(t, objects[0].Root.Get("spec", "ports"), `[{port: 80, targetPort: "8080"}]`)
	expect(t, objects[1].Root.Get("ports"), `[{port: 8080, protocol: TCP}]`)
}
