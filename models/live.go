package models

// LastAppliedAnnotation is where kubectl records the manifest that it applied.
const LastAppliedAnnotation = "kubectl.kubernetes.io/last-applied-configuration"

// ServerSetMetadata returns the keys of metadata that the API server writes.
func ServerSetMetadata() []string {
	return []string{
		"uid", "resourceVersion", "generation", "creationTimestamp", "deletionTimestamp", "deletionGracePeriodSeconds",
		"managedFields", "selfLink",
	}
}
