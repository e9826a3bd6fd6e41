package e2e

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/svcc-dev/svcc/testdata/e2e/harness"
)

func TestTerraformPlansAwkwardStrings(t *testing.T) {
	harness.SharedServer(t).InstallCRDs(t, "fixtures/note-crd.yaml")
	assertTerraformPlansTheSameObjects(t, "fixtures/awkward")
}

func TestTerraformPlansExamples(t *testing.T) {
	harness.SharedServer(t).InstallTargetCRDs(t)
	for name, dir := range harness.Examples(t) {
		t.Run(name, func(t *testing.T) { assertTerraformPlansTheSameObjects(t, dir) })
	}
}

// assertTerraformPlansTheSameObjects plans each package of a directory as a module.
func assertTerraformPlansTheSameObjects(t *testing.T, source string) {
	server := harness.SharedServer(t)
	packages := harness.BuiltObjects(t, source)
	root := t.TempDir()
	build := harness.Svcc(t, source, "build", "--format", "terraform", "-o", filepath.Join(root, "out"), ".")
	if strings.Contains(build.Stderr, "input/terraform-patch") {
		build.Expect(t, 1)
		if pulumi := harness.Svcc(t, source, "build", "--format", "pulumi", "."); !strings.Contains(pulumi.Stdout, "Patch\n") {
			t.Fatalf("refused as a patch, but there is none:\n%s", build.Stderr)
		}
		return
	}
	build.Expect(t, 0)

	mirror := harness.Tool(t, "terraform-providers")
	requirement := terraformRequirement(t, mirror)
	files := map[string]string{
		"tofurc":  fmt.Sprintf("provider_installation {\n  filesystem_mirror {\n    path = %q\n  }\n}\n", mirror),
		"main.tf": requirement + fmt.Sprintf("provider \"kubernetes\" {\n  config_path = %q\n}\n", server.Kubeconfig),
	}
	var want []string
	for path, objects := range packages {
		files["out/"+path+"/versions.tf"] = requirement
		files["main.tf"] += fmt.Sprintf("module \"m%d\" {\n  source = %q\n}\n", len(files), "./out/"+path)
		for _, object := range objects {
			// The server, not svcc's own table, says which kinds need a namespace.
			if strings.Contains(server.Collection(t, object), "/namespaces/default/") {
				object["metadata"].(harness.Object)["namespace"] = "default"
			}
			want = append(want, harness.JSON(t, object))
		}
	}
	harness.WriteFiles(t, root, files)

	tofu := func(args ...string) string {
		t.Helper()
		return harness.Command{
			Path: harness.Tool(t, "tofu"), Args: args, Dir: root,
			Env: []string{"TF_CLI_CONFIG_FILE=" + filepath.Join(root, "tofurc"), "TF_CLI_ARGS=-no-color"},
		}.Run(t).Expect(t, 0).Stdout
	}
	tofu("fmt", "-check", "-diff", "-recursive", "out")
	tofu("init", "-input=false")
	tofu("plan", "-input=false", "-out=plan")
	var plan struct {
		Changes []struct {
			Change struct {
				After struct{ Manifest, Object harness.Object }
			}
		} `json:"resource_changes"`
	}
	if err := json.Unmarshal([]byte(tofu("show", "-json", "plan")), &plan); err != nil {
		t.Fatal(err)
	}

	var got []string
	for _, resource := range plan.Changes {
		after := resource.Change.After
		got = append(got, harness.JSON(t, after.Manifest))
		// The provider fits the manifest to the server's schema, and drops what does not fit.
		for key, value := range after.Manifest {
			if key != "metadata" && !terraformKeeps(value, after.Object[key]) {
				t.Errorf("the provider turned\n%s\ninto\n%s", harness.JSON(t, value), harness.JSON(t, after.Object[key]))
			}
		}
	}
	slices.Sort(got)
	slices.Sort(want)
	if !slices.Equal(got, want) {
		t.Errorf("planned:\n%s\nwant:\n%s", got, want)
	}
}

// terraformRequirement names the provider by the address that it has in the mirror.
func terraformRequirement(t *testing.T, mirror string) string {
	found, _ := filepath.Glob(filepath.Join(mirror, "*", "hashicorp", "kubernetes"))
	if len(found) == 0 {
		t.Fatalf("no Kubernetes provider in %s", mirror)
	}
	address := strings.TrimPrefix(found[0], mirror+"/")
	return fmt.Sprintf("terraform {\n  required_providers {\n    kubernetes = { source = %q }\n  }\n}\n", address)
}

// terraformKeeps reports whether planned holds all that was written. A plan
// shows an int-or-string as a string, so scalars are compared as text.
func terraformKeeps(written, planned any) bool {
	switch written := written.(type) {
	case harness.Object:
		for key, value := range written {
			if !terraformKeeps(value, harness.Get(planned, key)) {
				return false
			}
		}
		return true
	case []any:
		items, _ := planned.([]any)
		return slices.EqualFunc(written, items, terraformKeeps)
	default:
		return fmt.Sprint(written) == fmt.Sprint(planned)
	}
}
