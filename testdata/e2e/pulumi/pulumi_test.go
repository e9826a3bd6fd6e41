// Package pulumi checks svcc's Pulumi output with pulumi-yaml's own parser and type checker.
package pulumi

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/pulumi/pulumi-yaml/pkg/pulumiyaml"
	"github.com/pulumi/pulumi-yaml/pkg/pulumiyaml/ast"
	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"

	"github.com/svcc-dev/svcc/testdata/e2e/harness"
)

// providerModule holds the Kubernetes provider's schema. None of its code is compiled.
const providerModule = "github.com/pulumi/pulumi-kubernetes/provider/v4@v4.0.0-20260115033456-f47bc2d6f199"

func TestMain(m *testing.M) { harness.Main(m) }

var provider = sync.OnceValues(func() (pulumiyaml.Package, error) {
	download := exec.Command("go", "mod", "download", "-json", providerModule)
	download.Dir = os.TempDir() // Outside this module, whose go.sum would otherwise change.
	out, err := download.Output()
	if err != nil {
		return nil, fmt.Errorf("%w: %s", err, out)
	}
	var module struct{ Dir string }
	if err := json.Unmarshal(out, &module); err != nil {
		return nil, err
	}
	data, err := os.ReadFile(filepath.Join(module.Dir, "cmd", "pulumi-resource-kubernetes", "schema.json"))
	if err != nil {
		return nil, err
	}
	var spec schema.PackageSpec
	if err := json.Unmarshal(data, &spec); err != nil {
		return nil, err
	}
	bound, err := schema.ImportSpec(spec, nil, schema.ValidationOptions{AllowDanglingReferences: true})
	if err != nil {
		return nil, err
	}
	return pulumiyaml.NewResourcePackage(bound.Reference()), nil
})

type loader struct{}

func (loader) LoadPackage(_ context.Context, descriptor *schema.PackageDescriptor) (pulumiyaml.Package, error) {
	if descriptor.Name != "kubernetes" {
		return nil, fmt.Errorf("no package %q", descriptor.Name)
	}
	return provider()
}

func (loader) Close() {}

// typeCheck takes warnings as errors too.
func typeCheck(program string) (*ast.TemplateDecl, error) {
	template, diagnostics, err := pulumiyaml.LoadYAMLBytes("Pulumi.yaml", []byte(program))
	if err == nil && len(diagnostics) == 0 {
		_, diagnostics, err = pulumiyaml.PrepareTemplate(template, nil, loader{})
	}
	if err == nil && len(diagnostics) > 0 {
		err = diagnostics
	}
	return template, err
}

// literal returns the data of an expression, which must compute nothing.
func literal(t *testing.T, expression ast.Expr) any {
	switch e := expression.(type) {
	case *ast.NullExpr:
		return nil
	case *ast.BooleanExpr:
		return e.Value
	case *ast.NumberExpr:
		return e.Value
	case *ast.StringExpr:
		return e.Value
	case *ast.ListExpr:
		items := []any{}
		for _, element := range e.Elements {
			items = append(items, literal(t, element))
		}
		return items
	case *ast.ObjectExpr:
		fields := harness.Object{}
		for _, entry := range e.Entries {
			fields[literal(t, entry.Key).(string)] = literal(t, entry.Value)
		}
		return fields
	}
	t.Fatalf("Pulumi reads a %T at %v", expression, expression.Syntax().Syntax().Range())
	return nil
}

func declaredObjects(t *testing.T, template *ast.TemplateDecl) []any {
	var objects []any
	for _, resource := range template.Resources.Entries {
		properties := harness.Object{}
		for _, property := range resource.Value.Properties.PropertyMap.Entries {
			properties[property.Key.Value] = literal(t, property.Value)
		}
		if group, ok := properties["objs"].([]any); ok {
			objects = append(objects, group...)
		} else {
			objects = append(objects, properties)
		}
	}
	return objects
}

func sortedJSON[T any](t *testing.T, objects []T) string {
	texts := make([]string, len(objects))
	for i, object := range objects {
		texts[i] = harness.JSON(t, object)
	}
	slices.Sort(texts)
	return strings.Join(texts, "\n")
}

func TestProgramsTypeCheckAndHoldTheSameObjects(t *testing.T) {
	sources := harness.Examples(t)
	sources["awkward strings"] = "../fixtures/awkward"
	sources["patch tokens"] = harness.Tree(t, map[string]string{"main.k": `import svcc

service = svcc.ServicePatch {name = "web", labels.team = "shop"}
slice = svcc.EndpointSlicePatch {name = "web-1", labels.team = "shop"}
`})
	for name, source := range sources {
		t.Run(name, func(t *testing.T) {
			out := t.TempDir()
			harness.Svcc(t, source, "build", "--format", "pulumi", "-o", out, ".").Expect(t, 0)
			for path, objects := range harness.BuiltObjects(t, source) {
				program := harness.ReadFile(t, filepath.Join(out, path, "Pulumi.yaml"))
				template, err := typeCheck(program)
				if err != nil {
					t.Fatalf("%v in\n%s", err, program)
				}
				if got, want := sortedJSON(t, declaredObjects(t, template)), sortedJSON(t, objects); got != want {
					t.Errorf("Pulumi reads\n%s\nwant\n%s", got, want)
				}
			}
		})
	}
}

func TestCheckerRefusesBrokenPrograms(t *testing.T) {
	program := harness.Svcc(t, "../fixtures/awkward", "build", "--format", "pulumi", ".").Expect(t, 0).Stdout
	if _, err := typeCheck(program); err != nil {
		t.Fatal(err)
	}
	for _, damage := range []struct{ from, to, complaint string }{
		{"$${HOME}", "${HOME}", "HOME"},
		{"targetPort:", "targetport:", "targetport"},
		{"port: 80", "port: [80]", "port"},
		{"discovery.k8s.io/v1:", "discovery/v1:", "discovery/v1"},
		{"yaml/v2:ConfigGroup", "fixtures.svcc.dev/v1:Note", "Note"},
	} {
		_, err := typeCheck(strings.Replace(program, damage.from, damage.to, 1))
		if err == nil || !strings.Contains(err.Error(), damage.complaint) {
			t.Errorf("with %s for %s: %v", damage.to, damage.from, err)
		}
	}
}
