package read

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/svcc-dev/svcc/models"
	"github.com/svcc-dev/svcc/models/files"
	"github.com/svcc-dev/svcc/models/project"
)

// KustomizationNames are the names that a kustomization can have.
var KustomizationNames = []string{"kustomization.yaml", "kustomization.yml", "Kustomization"}

// patchKeys are the keys under which a kustomization lists patches.
var patchKeys = []string{"patches", "patchesStrategicMerge", "patchesJson6902"}

// patchIndex records which files the kustomizations that were found list as
// patches, and which as resources.
type patchIndex struct {
	visited, patches, resources map[string]bool
	reader                      files.Reader
}

func newPatchIndex(within *project.Scope) *patchIndex {
	return &patchIndex{map[string]bool{}, map[string]bool{}, map[string]bool{}, files.Reader{Scope: within}}
}

// isPatch reports whether a file is listed as a patch, and nowhere as a resource.
func (p *patchIndex) isPatch(path string) bool { return p.patches[path] && !p.resources[path] }

// addAbove adds the kustomizations in the nearest directories above a path, so
// that a patch is recognised when only it or its directory is named.
func (p *patchIndex) addAbove(path string) {
	const levels = 3
	for range levels {
		path = filepath.Dir(path)
		if p.visited[path] {
			continue
		}
		p.visited[path] = true
		for _, name := range KustomizationNames {
			p.add(filepath.Join(path, name))
		}
	}
}

// add records what a kustomization lists. One that is missing or broken lists nothing.
func (p *patchIndex) add(path string) {
	documents := readableDocuments(p.reader, path)
	if len(documents) == 0 {
		return
	}
	dir, kustomization := filepath.Dir(path), documents[0]
	record := func(set map[string]bool, dir string, entries ...*models.Value) {
		for _, entry := range entries {
			if entry.Is(models.KindMap) {
				entry = entry.Get("path")
			}
			if name := entry.Str(); name != "" {
				set[filepath.Join(dir, name)] = true
			}
		}
	}
	record(p.resources, dir, kustomization.Get("resources").Elements()...)
	for _, key := range patchKeys {
		record(p.patches, dir, kustomization.Get(key).Elements()...)
	}
	for _, entry := range kustomization.Get("transformers").Elements() {
		for _, transformer := range readableDocuments(p.reader, filepath.Join(dir, entry.Str())) {
			switch transformer.Get("kind").Str() {
			case "PatchTransformer", "PatchJson6902Transformer":
				record(p.patches, dir, transformer)
			case "PatchStrategicMergeTransformer":
				record(p.patches, dir, transformer.Get("paths").Elements()...)
			}
		}
	}
}

// readableDocuments returns a file's documents up to the first fault. Faults in
// kustomizations and patches are left for kustomize to report.
func readableDocuments(from files.Reader, path string) []*models.Value {
	data, err := from.Text(path)
	if err != nil {
		return nil
	}
	documents, _ := valuesOf(data, path)
	return documents
}

// holdsPatchDirective reports whether a value has a $patch key at any depth.
func holdsPatchDirective(value *models.Value) bool {
	for _, field := range value.Fields {
		if field.Key == "$patch" || holdsPatchDirective(field.Value) {
			return true
		}
	}
	return slices.ContainsFunc(value.Items, holdsPatchDirective)
}

func (r *reader) overlay(root *models.Value) {
	if root.Is(models.KindMap) {
		r.Overlays = append(r.Overlays, &models.Object{Root: root, Source: r.source, Partial: true})
	}
}

// kustomization adds a kustomization, and the patches written inside it, to the Overlays.
func (r *reader) kustomization(root *models.Value) {
	r.overlay(root)
	for _, key := range patchKeys {
		for _, entry := range root.Get(key).Elements() {
			documents, _ := YAML([]byte(cmp.Or(entry.Get("patch").Str(), entry.Str())))
			target := entry.Get("target")
			if target.Get("name").Str() == "" {
				for _, patch := range documents {
					r.overlay(patch)
				}
				continue
			}
			if path := entry.Get("path").Str(); path != "" && r.scope != nil {
				documents = readableDocuments(files.Reader{Scope: r.scope}, filepath.Join(filepath.Dir(r.source.File), path))
			}
			// A target says which object is meant, whatever the patch calls itself.
			spec := models.List()
			for _, patch := range documents {
				spec.Items = append(spec.Items, patch.Get("spec"))
				for _, operation := range patch.Elements() {
					spec.Items = append(spec.Items, asMergePatch(operation))
				}
			}
			spec.Items = slices.DeleteFunc(spec.Items, func(item *models.Value) bool { return item == nil })
			r.overlay(models.Map().Set("kind", models.String(target.Get("kind").Str())).Set("metadata", target).Set("spec", spec))
		}
	}
}

// asMergePatch nests the value of a JSON Patch operation under the keys of its
// path. It returns nil for one that leaves the spec alone.
func asMergePatch(operation *models.Value) *models.Value {
	path, inSpec := strings.CutPrefix(operation.Get("path").Str(), "/spec/")
	if !inSpec {
		return nil
	}
	value := cmp.Or(operation.Get("value"), models.Null())
	for _, key := range slices.Backward(strings.SplitN(path, "/", models.MaxDepth)) {
		value = models.Map().Set(key, value)
	}
	return value
}

// HasPatches reports whether a kustomization lists any patch.
func HasPatches(kustomization *models.Value) bool {
	return slices.ContainsFunc(patchKeys, func(key string) bool { return len(kustomization.Get(key).Elements()) > 0 })
}
