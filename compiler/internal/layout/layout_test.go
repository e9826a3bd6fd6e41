package layout

import (
	"path/filepath"
	"testing"

	"github.com/svcc-dev/svcc/compiler/internal/config"
	"github.com/svcc-dev/svcc/compiler/internal/source"
	"github.com/svcc-dev/svcc/models"
)

func TestAnExampleIsDeployedOnlyIfNothingElseRendersItsBase(t *testing.T) {
	root := t.TempDir()
	settings, err := config.Resolve(config.Request{Dir: root, Paths: []string{"."}})
	if err != nil {
		t.Fatal(err)
	}
	rendering := func(dir, file string) *source.Unit {
		info := &models.Source{Rendering: dir, File: filepath.Join(root, dir, "kustomization.yaml")}
		object := &models.Object{Source: info, Root: &models.Value{Kind: models.KindMap, File: filepath.Join(root, file), Line: 1}}
		return &source.Unit{Source: &source.Rendering{Source: info, Dir: filepath.Join(root, dir)}, Content: source.Content{Objects: []*models.Object{object}}}
	}
	for name, c := range map[string]struct {
		file, otherFile string
		want            source.PurposeKind
	}{
		"its own file":           {"examples/a/web.yaml", "base/api.yaml", source.Example},
		"a base":                 {"base/web.yaml", "base/api.yaml", source.Deployed},
		"a base with an overlay": {"base/web.yaml", "base/web.yaml", source.Example},
		"a chart":                {"chart/templates/web.yaml", "base/api.yaml", source.Example},
	} {
		example := rendering("examples/a", c.file)
		Mark(settings, []*source.Unit{example, rendering("prod", c.otherFile)})
		if example.Purpose.Kind != c.want {
			t.Errorf("%s: got %v, want %v", name, example.Purpose.Kind, c.want)
		}
	}
}
