package read

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/svcc-dev/svcc/models"
	"github.com/svcc-dev/svcc/models/project"
	"github.com/svcc-dev/svcc/models/text"
)

var kustomizationNames = []string{"kustomization.yaml", "kustomization.yml", "Kustomization"}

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
	for _, key := range []string{"patches", "patchesStrategicMerge", "patchesJson6902"} {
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

// readConfiguration returns what can be read of a regular file.
func (p *patchIndex) readConfiguration(path string) []*models.Value {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || p.scope.Check(path) != nil {
		return nil
	}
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
