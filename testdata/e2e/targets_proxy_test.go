package e2e

import (
	"fmt"
	"slices"
	"testing"

	"github.com/svcc-dev/svcc/testdata/e2e/harness"
)

func itemsAt(value any, keys ...string) []any {
	items, _ := harness.Get(value, keys...).([]any)
	return items
}

// proxiedRoutes joins stored objects as kube-proxy does: slices by label, ports
// by name and protocol, and of each ready endpoint the first address. A client
// in the zone keeps to the endpoints hinted for it, if every one has a hint.
func proxiedRoutes(service harness.Object, stored []harness.Object, zone string) []string {
	var routes []string
	for _, port := range itemsAt(service, "spec", "ports") {
		for _, family := range itemsAt(service, "spec", "ipFamilies") {
			var all, near []string
			everyHinted := true
			for _, slice := range stored {
				if slice["addressType"] != family || harness.Text(slice, "metadata", "namespace") != harness.Text(service, "metadata", "namespace") ||
					harness.Text(slice, "metadata", "labels", "kubernetes.io/service-name") != harness.Text(service, "metadata", "name") {
					continue
				}
				for _, backend := range itemsAt(slice, "ports") {
					if harness.Text(backend, "name") != harness.Text(port, "name") || harness.Text(backend, "protocol") != harness.Text(port, "protocol") {
						continue
					}
					for _, endpoint := range itemsAt(slice, "endpoints") {
						if harness.Get(endpoint, "conditions", "ready") == false {
							continue
						}
						route := fmt.Sprint(harness.Get(port, "port"), "/", harness.Get(port, "protocol"), " ", itemsAt(endpoint, "addresses")[0], " ", harness.Get(backend, "port"))
						all = append(all, route)
						hints := itemsAt(endpoint, "hints", "forZones")
						everyHinted = everyHinted && len(hints) > 0
						if slices.ContainsFunc(hints, func(hint any) bool { return harness.Text(hint, "name") == zone }) {
							near = append(near, route)
						}
					}
				}
			}
			if everyHinted && len(near) > 0 {
				all = near
			}
			routes = append(routes, all...)
		}
	}
	slices.Sort(routes)
	return routes
}

func TestEachPortReachesEachReadyEndpoint(t *testing.T) {
	server := harness.SharedServer(t)
	var stored []harness.Object
	for _, object := range buildTargets(t, `
many = svcc.Service {
    name = "many"
    namespace = "proxied"
    ipFamilyPolicy = "RequireDualStack"
    trafficDistribution = "PreferClose"
    ports = [
        {name = "dns-tcp", port = 53, targetPort = 5353}
        {name = "dns-udp", port = 53, targetPort = 5354, protocol = "UDP"}
        {name = "metrics", port = 9153}
    ]
    endpoints = [{
        addresses = ["10.1.${i // 100}.${i % 100 + 1}", "fd00::${i + 1}"]
        zone = "zone-${i % 3}"
        if i % 10 == 1: conditions.ready = False
        if i % 10 == 2: conditions.terminating = True
        if i % 10 == 3: conditions.serving = False
    } for i in range(450)]
}
single = svcc.Service {
    name = "many-ipv4"
    namespace = "proxied"
    publishNotReadyAddresses = True
    ports = [{port = 80, targetPort = 8080}]
    endpoints = [{addresses = ["10.2.0.1"], conditions.ready = False}]
}`) {
		stored = append(stored, server.Create(t, object, harness.Persist).Accepted(t))
		t.Cleanup(func() { server.Delete(t, object) })
	}
	serviceNamed := func(name string) harness.Object {
		return stored[slices.IndexFunc(stored, func(o harness.Object) bool {
			return o["kind"] == "Service" && harness.Text(o, "metadata", "name") == name
		})]
	}

	for _, zone := range []string{"elsewhere", "zone-1"} {
		var want []string
		for i := range 450 {
			if (i%10 >= 1 && i%10 <= 3) || (zone == "zone-1" && i%3 != 1) {
				continue
			}
			for _, address := range []string{fmt.Sprintf("10.1.%d.%d", i/100, i%100+1), fmt.Sprintf("fd00::%d", i+1)} {
				want = append(want, "53/TCP "+address+" 5353", "53/UDP "+address+" 5354", "9153/TCP "+address+" 9153")
			}
		}
		slices.Sort(want)
		if got := proxiedRoutes(serviceNamed("many"), stored, zone); !slices.Equal(got, want) {
			t.Errorf("from %s there are %d routes, want these %d: %v", zone, len(got), len(want), want)
		}
	}
	if got := proxiedRoutes(serviceNamed("many-ipv4"), stored, ""); !slices.Equal(got, []string{"80/TCP 10.2.0.1 8080"}) {
		t.Errorf("the unnamed port has the routes %v", got)
	}
}
