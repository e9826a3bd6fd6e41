package policy

import (
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/svcc-dev/svcc/models"
)

// admitted returns the object as policies get it: after the API server has
// dropped empty fields, set defaults and allocated addresses and ports.
func admitted(object *models.Object) map[string]any {
	root, _ := native(object.Root).(map[string]any)
	if root == nil {
		root = map[string]any{}
	}
	metadata := child(root, "metadata")
	dropEmpty(metadata)
	fill(metadata, "name", unknown())
	metadata["uid"], metadata["creationTimestamp"] = unknown(), unknown()
	if !isClusterScoped(object) {
		fill(metadata, "namespace", "default")
	}
	switch {
	case object.IsService():
		admitService(child(root, "spec"))
		root["status"] = map[string]any{"loadBalancer": map[string]any{}}
	case object.IsEndpointSlice():
		admitSlice(root)
	case isNamespace(object):
		metadata["labels"] = native(namespaceLabels(object.Name(), object))
	}
	return root
}

func admitService(spec map[string]any) {
	dropEmpty(spec)
	if spec["publishNotReadyAddresses"] == false {
		delete(spec, "publishNotReadyAddresses")
	}
	fill(spec, "type", "ClusterIP")
	fill(spec, "sessionAffinity", "None")
	switch spec["sessionAffinity"] {
	case "None":
		delete(spec, "sessionAffinityConfig")
	case "ClientIP":
		fill(child(child(spec, "sessionAffinityConfig"), "clientIP"), "timeoutSeconds", int64(corev1.DefaultClientIPServiceAffinitySeconds))
	}
	serviceType := spec["type"]
	if serviceType == "LoadBalancer" {
		fill(spec, "allocateLoadBalancerNodePorts", true)
	}
	if serviceType == "NodePort" || serviceType == "LoadBalancer" || serviceType == "ClusterIP" && spec["externalIPs"] != nil {
		fill(spec, "externalTrafficPolicy", "Cluster")
	}
	if serviceType == "LoadBalancer" && spec["externalTrafficPolicy"] == "Local" {
		fill(spec, "healthCheckNodePort", allocated{})
	}
	for _, port := range children(spec, "ports") {
		dropEmpty(port)
		fill(port, "protocol", "TCP")
		fill(port, "targetPort", port["port"])
		if serviceType == "NodePort" || serviceType == "LoadBalancer" && spec["allocateLoadBalancerNodePorts"] != false {
			fill(port, "nodePort", allocated{})
		}
	}
	if serviceType != "ExternalName" {
		fill(spec, "internalTrafficPolicy", "Cluster")
		allocateAddresses(spec)
	}
}

func allocateAddresses(spec map[string]any) {
	fill(spec, "clusterIP", allocated{})
	address, _ := spec["clusterIP"].(string)
	if address == "None" && spec["selector"] == nil {
		fill(spec, "ipFamilyPolicy", "RequireDualStack")
	}
	fill(spec, "ipFamilyPolicy", "SingleStack")
	addresses, families := []any{spec["clusterIP"]}, []any{unknown()}
	if strings.Contains(address, ":") {
		families[0] = "IPv6"
	} else if strings.Contains(address, ".") {
		families[0] = "IPv4"
	}
	if spec["ipFamilyPolicy"] != "SingleStack" {
		families = append(families, unknown())
		if address != "None" {
			addresses = append(addresses, allocated{})
		}
	}
	complete(spec, "clusterIPs", addresses)
	complete(spec, "ipFamilies", families)
}

func admitSlice(slice map[string]any) {
	child(slice, "metadata")["generation"] = int64(1)
	for _, port := range children(slice, "ports") {
		fill(port, "name", "")
		fill(port, "protocol", "TCP")
	}
	for _, endpoint := range children(slice, "endpoints") {
		delete(endpoint, "deprecatedTopology")
		child(endpoint, "conditions")
	}
	// These two are never left out: when unset, they are null.
	fill(slice, "ports", nil)
	fill(slice, "endpoints", nil)
}

// child returns the map under the key, and adds it if it is unset. For a value
// of another type it returns a map that belongs to nothing.
func child(parent map[string]any, key string) map[string]any {
	fill(parent, key, map[string]any{})
	if fields, isMap := parent[key].(map[string]any); isMap {
		return fields
	}
	return map[string]any{}
}

func children(parent map[string]any, key string) []map[string]any {
	var found []map[string]any
	items, _ := parent[key].([]any)
	for _, item := range items {
		if fields, isMap := item.(map[string]any); isMap {
			found = append(found, fields)
		}
	}
	return found
}

func fill(fields map[string]any, key string, value any) {
	if fields[key] == nil {
		fields[key] = value
	}
}

// complete fills the places of a list that the author left open.
func complete(fields map[string]any, key string, full []any) {
	fill(fields, key, full)
	if given, isList := fields[key].([]any); isList && len(given) < len(full) {
		fields[key] = slices.Concat(given, full[len(given):])
	}
}

// dropEmpty removes the fields that Kubernetes' Go types cannot tell from unset ones.
func dropEmpty(fields map[string]any) {
	maps.DeleteFunc(fields, func(_ string, value any) bool {
		switch value := value.(type) {
		case map[string]any:
			return len(value) == 0
		case []any:
			return len(value) == 0
		}
		return value == "" || value == int64(0)
	})
}
