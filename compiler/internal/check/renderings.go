package check

import (
	"cmp"
	"path/filepath"

	"github.com/svcc-dev/svcc/compiler/internal/graph"
	"github.com/svcc-dev/svcc/compiler/internal/render/helm/chart"
	"github.com/svcc-dev/svcc/compiler/internal/source"
	"github.com/svcc-dev/svcc/models"
)

// renderedObjects tells the graph where each object of a rendering or a plan comes from.
func renderedObjects(units []*source.Unit) map[*models.Object]graph.Rendered {
	// A file that lies beside a kustomization, and is not listed in it, is no part of it.
	sharers := map[string]int{}
	for _, u := range units {
		if len(u.Objects) > 0 {
			sharers[u.Info().Unit]++
		}
	}
	rendered := map[*models.Object]graph.Rendered{}
	for _, u := range units {
		info := u.Info()
		for _, object := range u.Objects {
			if object.Source == nil || object.Source.Rendering == "" {
				continue
			}
			definition := u.Definition(object)
			r := graph.Rendered{Unit: object.Source.Unit}
			if filepath.Base(info.File) == chart.MetadataFile {
				r.Root = info.File
			}
			if info.Rendering != "" && sharers[info.Unit] > 1 {
				r.Unit = filepath.Join(r.Unit, "("+info.Rendering+")")
			}
			// Releases of one chart are as likely to be side by side as to be alternatives.
			if file := cmp.Or(definition.Root.File, definition.Source.File); !source.IsTemplate(file) && (definition != object || u.Plan != nil) {
				r.Base = graph.Document{File: file, Line: definition.Root.Line}
			}
			rendered[object] = r
		}
	}
	return rendered
}
