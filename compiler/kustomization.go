package compiler

import (
	"path"
	"strings"

	"github.com/svcc-dev/svcc/compiler/internal/emit"
	"github.com/svcc-dev/svcc/models"
)

// NameReferences is a file for a kustomization's `configurations:`. It keeps
// EndpointSlices and Gateway routes attached to a Service that kustomize renames.
const NameReferences = `# Keeps references to a Service right under namePrefix and nameSuffix.
nameReference:
- kind: Service
  version: v1
  fieldSpecs:
  - group: discovery.k8s.io
    kind: EndpointSlice
    path: metadata/labels/kubernetes.io\/service-name
  - group: gateway.networking.k8s.io
    path: spec/rules/backendRefs/name
  - group: gateway.networking.k8s.io
    path: spec/rules/filters/requestMirror/backendRef/name
  - group: gateway.networking.k8s.io
    path: spec/rules/backendRefs/filters/requestMirror/backendRef/name
`

const (
	kustomizationFile  = "kustomization.yaml"
	nameReferencesFile = "svcc-references.yaml"
)

func kustomization(files []string) map[string][]byte {
	var resources strings.Builder
	for _, file := range files {
		if base := path.Base(file); base == emit.FileName("yaml") || base == emit.FileName("json") {
			resources.WriteString("\n- " + models.String(file).JSON())
		}
	}
	if resources.Len() == 0 {
		resources.WriteString(" []")
	}
	return map[string][]byte{
		kustomizationFile: []byte("apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\nconfigurations:\n- " +
			nameReferencesFile + "\nresources:" + resources.String() + "\n"),
		nameReferencesFile: []byte(NameReferences),
	}
}
