package e2e

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/svcc-dev/svcc/testdata/e2e/harness"
)

// caseMaker makes Services and EndpointSlices that are valid or nearly so. Its
// node ports and cluster IPs are ones that the server never allocates by itself.
type caseMaker struct{ *rand.Rand }

func newCaseMaker(seed uint64) caseMaker { return caseMaker{rand.New(rand.NewPCG(seed, 0))} }

// edit is a field, as keys and indexes between spaces, and the JSON values to try in it.
type edit struct {
	field  string
	values []string
}

func jsonValues(list string) []string {
	var raw []json.RawMessage
	if err := json.Unmarshal([]byte("["+list+"]"), &raw); err != nil {
		panic(fmt.Sprintf("%s: %v", list, err))
	}
	values := make([]string, len(raw))
	for i, value := range raw {
		values[i] = string(value)
	}
	return values
}

func try(field, list string) edit { return edit{field, jsonValues(list)} }

func decodeCase(text string) any {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	var value any
	if err := decoder.Decode(&value); err != nil {
		panic(fmt.Sprintf("%s: %v", text, err))
	}
	return value
}

func encodeCase(value any) string {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(text)
}

func copyCase(object harness.Object) harness.Object {
	return decodeCase(encodeCase(object)).(harness.Object)
}

func oneOf[T any](m caseMaker, choices []T) T { return choices[m.IntN(len(choices))] }

// withField returns the container with a field set, or removed for a nil value.
func withField(container any, path []string, value any) any {
	if len(path) == 0 {
		return value
	}
	if index, err := strconv.Atoi(path[0]); err == nil {
		list, _ := container.([]any)
		if index >= len(list) {
			list, index = append(list, nil), len(list)
		}
		list[index] = withField(list[index], path[1:], value)
		return list
	}
	object, ok := container.(harness.Object)
	if !ok {
		object = harness.Object{}
	}
	if object[path[0]] = withField(object[path[0]], path[1:], value); object[path[0]] == nil {
		delete(object, path[0])
	}
	return object
}

func (m caseMaker) apply(object harness.Object, e edit) {
	withField(object, strings.Fields(e.field), decodeCase(oneOf(m, e.values)))
}

// damage breaks the structure somewhere below a map: a wrong type, a null or a misspelt key.
func (m caseMaker) damage(object harness.Object) {
	keys := slices.DeleteFunc(slices.Sorted(maps.Keys(object)), func(key string) bool {
		return key == "apiVersion" || key == "kind" || key == "namespace"
	})
	if len(keys) == 0 {
		return
	}
	key := oneOf(m, keys)
	junk := decodeCase(oneOf(m, jsonValues(`null, null, "", "7", 0, 7, 1.5, 2147483648, -1, true, false, [], {}, [null], ["x"], {"x": null}`)))
	inner := object[key]
	if list, ok := inner.([]any); ok && len(list) > 0 && m.IntN(4) > 0 {
		index := m.IntN(len(list))
		if _, isMap := list[index].(harness.Object); !isMap || m.IntN(5) == 0 {
			list[index] = junk
			return
		}
		inner = list[index]
	}
	if below, ok := inner.(harness.Object); ok && m.IntN(6) > 0 {
		m.damage(below)
	} else if m.IntN(5) == 0 {
		object[oneOf(m, []string{strings.ToUpper(key), key + "s"})] = object[key]
		delete(object, key)
	} else {
		object[key] = junk
	}
}

func (m caseMaker) service(name string) harness.Object {
	spec := oneOf(m, jsonValues(`{}, {"type": "ClusterIP"}, {"clusterIP": "None"}, {"clusterIP": "None", "selector": null},
		{"clusterIP": "10.96.0.20"}, {"externalIPs": ["203.0.113.7"], "externalTrafficPolicy": "Local"},
		{"ipFamilyPolicy": "PreferDualStack"}, {"ipFamilies": ["IPv6"]}, {"ipFamilyPolicy": "RequireDualStack", "ipFamilies": ["IPv6", "IPv4"]},
		{"ipFamilyPolicy": "RequireDualStack", "clusterIP": "10.96.0.20", "clusterIPs": ["10.96.0.20", "fd00:10:96::20"]},
		{"type": "NodePort"}, {"type": "NodePort", "ports": [{"name": "a", "port": 80, "nodePort": 30001}, {"name": "b", "port": 81}]},
		{"type": "NodePort", "ports": [{"name": "a", "port": 80}, {"name": "b", "port": 80, "protocol": "UDP"}]},
		{"type": "NodePort", "ports": [{"name": "a", "port": 80, "nodePort": 30001},
			{"name": "b", "port": 80, "protocol": "UDP", "nodePort": 30002}, {"name": "c", "port": 80, "protocol": "SCTP", "nodePort": 30001}]},
		{"type": "LoadBalancer"}, {"type": "LoadBalancer", "loadBalancerClass": "example.com/a", "allocateLoadBalancerNodePorts": false},
		{"type": "LoadBalancer", "externalTrafficPolicy": "Local"}, {"type": "LoadBalancer", "loadBalancerSourceRanges": ["10.0.0.0/8"]},
		{"type": "LoadBalancer", "externalTrafficPolicy": "Local", "healthCheckNodePort": 30003, "ports": [{"name": "a", "port": 80, "nodePort": 30001}]},
		{"sessionAffinity": "ClientIP"}, {"type": "ExternalName", "externalName": "db.example.com"}`))
	object := decodeCase(`{"apiVersion": "v1", "kind": "Service", "metadata": {"name": "` + name + `"},
		"spec": {"selector": {"app": "web"}, "ports": [{"name": "a", "port": 80}, {"name": "b", "port": 81}]}}`).(harness.Object)
	for key, value := range decodeCase(spec).(harness.Object) {
		withField(object, []string{"spec", key}, value)
	}
	return object
}

func (m caseMaker) slice(name string) harness.Object {
	addresses := oneOf(m, [][2]string{{"IPv4", "10.0.0.1"}, {"IPv4", "10.0.0.2"}, {"IPv6", "2001:db8::1"}, {"FQDN", "db.example.com"}})
	return decodeCase(fmt.Sprintf(`{"apiVersion": "discovery.k8s.io/v1", "kind": "EndpointSlice", "metadata": {"name": %q},
		"addressType": %q, "endpoints": [{"addresses": [%q], "conditions": {"ready": true}}], "ports": [{"name": "a", "port": 80}]}`,
		name, addresses[0], addresses[1])).(harness.Object)
}

func quotedRun(prefix string, length int) string {
	return `, "` + prefix + strings.Repeat("a", length) + `"`
}

// oddNames is text on the borders of Kubernetes' kinds of name.
func oddNames() string {
	return `"", "a", "web-1", "1web", "123", "Web", "a_b", "a.b", "a.b.", "a..b", "a.-", "A-", "-a", "a-", "-", ".", "a--b", "a b", " a", "é", "é-", "a\n",
		"example.com/a", "Example.com/a", "example.com/A_b", "/a", "a/", "a/b/c", "İ", "K"` +
		quotedRun("", 15) + quotedRun("", 16) + quotedRun("", 63) + quotedRun("", 64) + quotedRun("a.", 64) +
		quotedRun("", 253) + quotedRun("", 254) + quotedRun("a/", 63) + quotedRun("a/", 64)
}

const oddAddresses = `"", "None", "203.0.113.7", "203.0.113.007", "::ffff:203.0.113.7", "::ffff:cb00:7107", "2001:db8::1", "2001:DB8::1",
	"2001:db8:0:0:0:0:0:1", "2001:0db8::00001", "fe80::1", "fe80::1%eth0", "2001:db8::1%eth0", "0.0.0.0", "::", "127.0.0.1", "127.0.0.01", "::1", "::ffff:127.0.0.1",
	"169.254.0.1", "224.0.0.1", "224.0.1.1", "ff02::1", "ff12::1", "255.255.255.255", "1.2.3", "1.2.3.256", " 1.2.3.4", "1.2.3.4/32", "1.2.3.4:80", "db.example.com"`

const oddRanges = `"10.0.0.0/8", " 10.0.0.0/8 ", "10.0.0.1/8", " 10.0.0.1/8", "010.0.0.0/8", "10.0.0.0/08", "10.0.0.0/33", "10.0.0.0", "", " ", "0.0.0.0/0", "::/0",
	"2001:db8::/32", "2001:DB8::/32", "2001:db8::1/32", "::ffff:10.0.0.0/104", "::ffff:10.0.0.0/64", "10.0.0.0/8,11.0.0.0/8", "10.0.0.0/8, x", "10.0.0.0/8,"`

func keyEdits(field string) edit {
	e := edit{field: field}
	for _, key := range jsonValues(oddNames()) {
		e.values = append(e.values, "{"+key+`: "v"}`)
	}
	return e
}

func metadataEdits() []edit {
	const owner = `{"apiVersion": "v1", "kind": "Pod", "name": "a", "uid": "1", "controller": true}`
	managers := edit{field: "metadata managedFields"}
	for _, who := range []string{`"manager": "tool"`, `"manager": "a\tb"`, `"manager": "` + strings.Repeat("m", 129) + `"`, `"subresource": "` + strings.Repeat("s", 257) + `"`} {
		for _, how := range []string{`"Update", "apiVersion": "v1"`, `"Apply", "apiVersion": "v1"`, `"Update", "apiVersion": "discovery.k8s.io/v1"`, `"Update", "apiVersion": "v9"`, `"Other", "apiVersion": "v1"`} {
			for _, what := range jsonValues(`{}, null, {"f:metadata": {"f:labels": {"f:other": {}}}}, {"f:metadata": {"f:name": {}}}, {"f:spec": {}}, {"f:spec": {"f:type": {}}},
				{"f:spec": {"f:sessionAffinity": {}, "f:internalTrafficPolicy": {}}}, {"f:spec": {"f:selector": {"f:other": {}}}}, {"f:addressType": {}}, {"bad": {}},
				{"f:spec": {"f:ports": {"k:{\"port\":80,\"protocol\":\"TCP\"}": {".": {}, "f:targetPort": {}}}}}, {"f:spec": {"f:ports": {"k:{\"port\":9,\"protocol\":\"TCP\"}": {}}}}`) {
				managers.values = append(managers.values, fmt.Sprintf(`[{%s, "operation": %s, "fieldsType": "FieldsV1", "fieldsV1": %s}]`, who, how, what))
			}
		}
	}
	unnamed := edit{field: "metadata", values: []string{"{}"}}
	for _, prefix := range jsonValues(oddNames()) {
		unnamed.values = append(unnamed.values, `{"generateName": `+prefix+"}")
	}
	return []edit{
		managers, unnamed, try("metadata name", oddNames()), try("metadata generateName", oddNames()),
		try("metadata namespace", `"", "shop", "1", "Shop", "a.b", "a_b"`+quotedRun("", 64)),
		try("metadata labels app", oddNames()), keyEdits("metadata labels"), keyEdits("metadata annotations"),
		try("metadata annotations a", `"text"`+quotedRun("", 262143)+quotedRun("", 262144)),
		try("metadata finalizers 0", oddNames()), try("metadata finalizers", `["orphan"], ["kubernetes"], ["orphan", "foregroundDeletion"], ["a/b", "a/b"]`),
		try("metadata generation", "-1, 0, 5, 9223372036854775808"), try("metadata resourceVersion", `"", "0", "00", "12", "x", "-1"`),
		try("metadata deletionTimestamp", `"2024-01-31T12:00:00Z", "2024-01-31T12:00:00.5+01:00", "2024-02-30T12:00:00Z", "2024-01-31", ""`),
		try("metadata deletionGracePeriodSeconds", "-1, 30"),
		try("metadata ownerReferences", strings.ReplaceAll(`[O], [O, O], [{}], [O, {"apiVersion": "v1", "kind": "Pod", "name": "b", "uid": "2", "controller": true}],
			[O, {"apiVersion": "v1", "kind": "Pod", "name": "b", "uid": "1"}], [{"apiVersion": "v1", "kind": "Event", "name": "a", "uid": "1"}],
			[{"apiVersion": "events.k8s.io/v1", "kind": "Event", "name": "a", "uid": "1"}], [{"apiVersion": "/v1", "kind": "Pod", "name": "a", "uid": "1"}],
			[{"apiVersion": "apps/", "kind": "Pod", "name": "a", "uid": "1"}], [{"apiVersion": "a/b/c", "kind": "Pod", "name": "a", "uid": "1"}]`, "O", owner)),
	}
}

// allocationEdits is what matters most to both creating and updating a Service.
func allocationEdits() []edit {
	return []edit{
		try("spec type", `null, "ClusterIP", "NodePort", "LoadBalancer", "ExternalName"`),
		try("spec externalName", `null, "db.example.com"`),
		try("spec clusterIP", `null, "", "None", "10.96.0.20", "10.96.0.21", "fd00:10:96::20"`),
		try("spec clusterIPs", `null, ["None"], ["10.96.0.20"], ["10.96.0.21"], ["fd00:10:96::20"], ["10.96.0.20", "fd00:10:96::20"],
			["10.96.0.20", "fd00:10:96::21"], ["fd00:10:96::20", "10.96.0.20"]`),
		try("spec ipFamilies", `null, ["IPv4"], ["IPv6"], ["IPv4", "IPv6"], ["IPv6", "IPv4"]`),
		try("spec ipFamilyPolicy", `null, "SingleStack", "PreferDualStack", "RequireDualStack"`),
		try("spec selector", `null, {}, {"app": "other"}`),
		try("spec externalIPs", `null, ["203.0.113.7"]`),
		try("spec externalTrafficPolicy", `null, "Cluster", "Local"`),
		try("spec healthCheckNodePort", "null, 30001, 30003, 30004, 80"),
		try("spec loadBalancerClass", `null, "example.com/a", "example.com/b"`),
		try("spec allocateLoadBalancerNodePorts", "null, true, false"),
		try("spec ports 0 nodePort", "null, 30001, 30002, 30003, 29999"), try("spec ports 1 nodePort", "null, 30001, 30002"),
		try("spec ports 2", `{"name": "c", "port": 80, "protocol": "SCTP", "nodePort": 30002}, {"name": "c", "port": 82, "protocol": "UDP", "nodePort": 30001}`),
		try("spec ports 1", `{"name": "b", "port": 82}, {"name": "b", "port": 80, "protocol": "UDP"}, {"name": "z", "port": 81}`),
	}
}

func serviceEdits() []edit {
	const numbers = "0, -1, 1, 81, 65535, 65536"
	return append(allocationEdits(),
		try("spec type", `"", "clusterip", "Headless"`), try("spec externalName", oddNames()),
		try("spec ports", "null, []"), try("spec ports 0 name", oddNames()+`, "b"`), try("spec ports 0 port", numbers),
		try("spec ports 0 targetPort", numbers+","+oddNames()), try("spec ports 0 appProtocol", oddNames()),
		try("spec ports 0 protocol", `"", "UDP", "SCTP", "tcp", "HTTP"`), try("spec ports 0 nodePort", numbers), try("spec healthCheckNodePort", numbers),
		try("spec selector app", oddNames()), keyEdits("spec selector"),
		try("spec clusterIP", `"none", "x", "10.96.0.020", "::ffff:10.96.0.20", "FD00:10:96::20", "10.96.0.20/32"`),
		try("spec clusterIPs", `[""], ["x"], ["None", "None"], ["None", "10.96.0.20"], ["10.96.0.20", "None"], ["10.96.0.20", "10.96.0.21"], ["10.96.0.20", ""],
			["10.96.0.20", "fd00:10:96:0::20"], ["10.96.0.20", "::ffff:10.96.0.21"], ["10.96.0.20", "fd00:10:96::20", "10.96.0.21"]`),
		try("spec ipFamilies", `[""], ["ipv4"], ["IPv4", "IPv4"], ["IPv4", "IPv6", "IPv4"]`), try("spec ipFamilyPolicy", `"", "DualStack"`),
		try("spec externalIPs 0", oddAddresses), try("spec loadBalancerIP", oddAddresses),
		try("spec loadBalancerSourceRanges 0", oddRanges), try("metadata annotations service.beta.kubernetes.io/load-balancer-source-ranges", oddRanges),
		try("spec loadBalancerClass", oddNames()), try("spec externalTrafficPolicy", `"", "local"`),
		try("spec internalTrafficPolicy", `"", "Local", "Cluster", "local"`), try("spec sessionAffinity", `"", "None", "ClientIP", "Cookie"`),
		try("spec sessionAffinityConfig clientIP timeoutSeconds", "null, -1, 0, 1, 86400, 86401"),
		try("spec trafficDistribution", `"", "PreferClose", "PreferSameZone", "PreferSameNode", "Nearest"`),
		try("spec publishNotReadyAddresses", "true, false"),
		try("metadata annotations", `{"service.kubernetes.io/topology-aware-hints": ""}, {"service.kubernetes.io/topology-mode": "Auto"},
			{"service.kubernetes.io/topology-aware-hints": "Auto", "service.kubernetes.io/topology-mode": "Auto"},
			{"service.kubernetes.io/topology-aware-hints": "auto", "service.kubernetes.io/topology-mode": "Auto"}`),
		try("status", `{"loadBalancer": {"ingress": [{"ip": "x", "ipMode": "y", "ports": [{"port": 0, "protocol": "", "error": "!"}]}]}},
			{"conditions": [{"type": "", "lastTransitionTime": null, "observedGeneration": -1}]}, {"conditions": [{"lastTransitionTime": "now"}]}, {"ready": true}`),
	)
}

func sliceEdits() []edit {
	repeated := func(item string, n int) string {
		items := make([]string, n)
		for i := range items {
			items[i] = strings.ReplaceAll(item, "#", strconv.Itoa(i))
		}
		return "[" + strings.Join(items, ",") + "]"
	}
	hints := `null, [], [{}], [{}, {}], [{"name": "a"}, {"name": "a"}], ` + repeated(`{"name": "n#"}`, 8) + "," + repeated(`{"name": "n#"}`, 9)
	return []edit{
		try("addressType", `null, "", "IPv4", "IPv6", "FQDN", "IP", "ipv4"`),
		try("endpoints", "null, []"+","+repeated(`{"addresses": ["10.0.0.1"]}`, 1000)+","+repeated(`{"addresses": ["10.0.0.1"]}`, 1001)),
		try("endpoints 0 addresses", "null, [],"+repeated(`"10.0.0.#"`, 100)+","+repeated(`"10.0.0.#"`, 101)),
		try("endpoints 0 addresses 0", oddAddresses), try("endpoints 0 addresses 1", oddAddresses), try("endpoints 0 addresses 0", oddNames()),
		try("endpoints 0 hostname", oddNames()), try("endpoints 0 nodeName", oddNames()), try("endpoints 0 zone", oddNames()),
		try("endpoints 0 hints forZones", hints), try("endpoints 0 hints forZones 0 name", oddNames()),
		try("endpoints 0 hints forNodes", hints), try("endpoints 0 hints forNodes 0 name", oddNames()),
		keyEdits("endpoints 0 deprecatedTopology"), try("endpoints 0 deprecatedTopology", `{"topology.kubernetes.io/zone": "!"}, {"kubernetes.io/hostname": "!"}`),
		try("endpoints 0 targetRef", `{}, {"kind": "!", "uid": "", "fieldPath": "x"}, {"pod": "a"}`),
		try("metadata labels endpointslice.kubernetes.io/managed-by", `"endpointslice-controller.k8s.io", "endpointslicemirroring-controller.k8s.io", "me"`),
		try("ports", `null, [{}], [{}, {"name": ""}], [{"name": "a"}, {"name": "a"}], `+repeated(`{"name": "p#"}`, 101)),
		try("ports 0 name", oddNames()), try("ports 0 port", "null, 0, -1, 65536"), try("ports 0 appProtocol", oddNames()),
		try("ports 0 protocol", `"", "UDP", "SCTP", "tcp"`),
	}
}
