package emit

import (
	"slices"

	"github.com/svcc-dev/svcc/models"
)

// layout lists a struct's fields in the order of Kubernetes' API types.
type layout []slot

// slot is a field, with the layout of its value or of its list's items. Fields
// without one, such as labels, stay as the author wrote them.
type slot struct {
	key    string
	within layout
}

var metadataLayout = layout{
	{key: "name"}, {key: "generateName"}, {key: "namespace"}, {key: "selfLink"}, {key: "uid"},
	{key: "resourceVersion"}, {key: "generation"}, {key: "creationTimestamp"}, {key: "deletionTimestamp"},
	{key: "deletionGracePeriodSeconds"}, {key: "labels"}, {key: "annotations"},
	{"ownerReferences", layout{
		{key: "apiVersion"}, {key: "kind"}, {key: "name"}, {key: "uid"}, {key: "controller"}, {key: "blockOwnerDeletion"},
	}},
	{key: "finalizers"}, {key: "managedFields"},
}

var serviceLayout = layout{
	{key: "apiVersion"}, {key: "kind"}, {"metadata", metadataLayout},
	{"spec", layout{
		{"ports", layout{
			{key: "name"}, {key: "protocol"}, {key: "appProtocol"}, {key: "port"}, {key: "targetPort"}, {key: "nodePort"},
		}},
		{key: "selector"}, {key: "clusterIP"}, {key: "clusterIPs"}, {key: "type"}, {key: "externalIPs"},
		{key: "sessionAffinity"}, {key: "loadBalancerIP"}, {key: "loadBalancerSourceRanges"}, {key: "externalName"},
		{key: "externalTrafficPolicy"}, {key: "healthCheckNodePort"}, {key: "publishNotReadyAddresses"},
		{key: "sessionAffinityConfig"}, {key: "ipFamilies"}, {key: "ipFamilyPolicy"},
		{key: "allocateLoadBalancerNodePorts"}, {key: "loadBalancerClass"}, {key: "internalTrafficPolicy"},
		{key: "trafficDistribution"},
	}},
	{key: "status"},
}

var endpointSliceLayout = layout{
	{key: "apiVersion"}, {key: "kind"}, {"metadata", metadataLayout}, {key: "addressType"},
	{"endpoints", layout{
		{key: "addresses"},
		{"conditions", layout{{key: "ready"}, {key: "serving"}, {key: "terminating"}}},
		{key: "hostname"},
		{"targetRef", layout{
			{key: "kind"}, {key: "namespace"}, {key: "name"}, {key: "uid"}, {key: "apiVersion"},
			{key: "resourceVersion"}, {key: "fieldPath"},
		}},
		{key: "deprecatedTopology"}, {key: "nodeName"}, {key: "zone"},
		{"hints", layout{{key: "forZones"}, {key: "forNodes"}}},
	}},
	{"ports", layout{{key: "name"}, {key: "protocol"}, {key: "port"}, {key: "appProtocol"}}},
}

// manifest returns the object as it is written: Services and EndpointSlices in
// Kubernetes' field order, and any other kind as it is.
func manifest(object *models.Object) *models.Value {
	switch {
	case object.IsService():
		return serviceLayout.arrange(object.Root)
	case object.IsEndpointSlice():
		return endpointSliceLayout.arrange(object.Root)
	default:
		return object.Root
	}
}

// arrange returns a copy of v in the layout's order, with unknown fields last.
func (l layout) arrange(v *models.Value) *models.Value {
	if l == nil || !v.Is(models.KindMap) && !v.Is(models.KindList) {
		return v
	}
	arranged := v.Copy()
	for i, item := range arranged.Items {
		arranged.Items[i] = l.arrange(item)
	}
	for i, field := range arranged.Fields {
		if rank := l.rank(field.Key); rank < len(l) {
			arranged.Fields[i].Value = l[rank].within.arrange(field.Value)
		}
	}
	slices.SortStableFunc(arranged.Fields, func(a, b models.Field) int { return l.rank(a.Key) - l.rank(b.Key) })
	return arranged
}

func (l layout) rank(key string) int {
	for i := range l {
		if l[i].key == key {
			return i
		}
	}
	return len(l)
}
