package read

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/svcc-dev/svcc/models"
	"github.com/svcc-dev/svcc/models/project"
	"github.com/svcc-dev/svcc/models/text"
)

var kustomizationNames = []string{"kustomization.yaml", "kustomization.yml", "Kustomization"}

// patchKeys are the keys under which a kustomization lists patches.
var patchKeys = []string{"patches", "patchesStrategicMerge", "patchesJson6902"}

// patchIndex knows which files the kustomizations in view use as patches.
type patchIndex struct {
	visited, patches, resources map[string]bool
	scope                       *project.Scope
}

func newPatchIndex(within *project.Scope) *patchIndex {
	return &patchIndex{map[string]bool{}, map[string]bool{}, map[string]bool{}, within}
}

// isPatch is false for a file that is also applied whole somewhere.
func (p *patchIndex) isPatch(path string) bool { return p.patches[path] && !p.resources[path] }

// lookAbove reads the kustomizations just above a path, so that a patch is
// known for one when only it, or its patches/ directory, is asked for.
func (p *patchIndex) lookAbove(path string) {
	const levels = 3
	for range levels {
		path = filepath.Dir(path)
		if p.visited[path] {
			continue
		}
		p.visited[path] = true
		for _, name := range kustomizationNames {
			p.add(filepath.Join(path, name))
		}
	}
}

// add notes what a kustomization lists. One that is missing or broken lists nothing.
func (p *patchIndex) add(path string) {
	documents := p.readConfiguration(path)
	if len(documents) == 0 {
		return
	}
	dir, kustomization := filepath.Dir(path), documents[0]
	note := func(set map[string]bool, dir string, entries ...*models.Value) {
		for _, entry := range entries {
			if entry.Is(models.KindMap) {
				entry = entry.Get("path")
			}
			if name := entry.Str(); name != "" {
				set[filepath.Join(dir, name)] = true
			}
		}
	}
	note(p.resources, dir, kustomization.Get("resources").Elements()...)
	for _, key := range patchKeys {
		note(p.patches, dir, kustomization.Get(key).Elements()...)
	}
	for _, entry := range kustomization.Get("transformers").Elements() {
		for _, transformer := range p.readConfiguration(filepath.Join(dir, entry.Str())) {
			switch transformer.Get("kind").Str() {
			case "PatchTransformer", "PatchJson6902Transformer":
				note(p.patches, dir, transformer)
			case "PatchStrategicMergeTransformer":
				note(p.patches, dir, transformer.Get("paths").Elements()...)
			}
		}
	}
}

// readConfiguration returns what can be read of a regular file in scope.
func (p *patchIndex) readConfiguration(path string) []*models.Value {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || p.scope.Check(path) != nil {
		return nil
	}
	return readableDocuments(path)
}

// readableDocuments passes over faults, which are for kustomize to report.
func readableDocuments(path string) []*models.Value {
	data, err := text.ReadFile(path)
	if err != nil {
		return nil
	}
	documents, _ := YAML(data)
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

// kustomization notes a kustomization and the patches written inside it.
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
