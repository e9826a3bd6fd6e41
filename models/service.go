package models

// The labels that tie an EndpointSlice to its Service and to whoever writes it.
const (
	ServiceNameLabel = "kubernetes.io/service-name"
	ManagedByLabel   = "endpointslice.kubernetes.io/managed-by"
	// ManagedBySvcc is the ManagedByLabel of the slices made from a Service's endpoints.
	ManagedBySvcc = "svcc.dev"
)

// Label returns the value of one of the object's labels, or "".
func (o *Object) Label(key string) string { return o.Root.Get("metadata", "labels", key).Str() }

// IsManagedByKubernetes reports whether one of Kubernetes' own controllers writes the EndpointSlice.
func (o *Object) IsManagedByKubernetes() bool {
	manager := o.Label(ManagedByLabel)
	return manager == "endpointslice-controller.k8s.io" || manager == "endpointslicemirroring-controller.k8s.io"
}

// IsHeadless reports whether a Service's spec asks for no cluster IP, in either field.
func IsHeadless(spec *Value) bool {
	addresses := spec.Get("clusterIPs").Elements()
	return spec.Get("clusterIP").Str() == "None" || len(addresses) > 0 && addresses[0].Str() == "None"
}
