package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/svcc-dev/svcc/testdata/e2e/harness"
)

// kustomizeHost is a program that runs svcc in one of its forms.
type kustomizeHost struct {
	tool   string
	args   []string
	legacy bool
	env    []string
}

func eachKustomizeHost(t *testing.T, test func(*testing.T, kustomizeHost)) {
	t.Helper()
	plugins := []string{"KUSTOMIZE_PLUGIN_HOME=" + t.TempDir()}
	harness.Command{Path: harness.Binary(t), Args: []string{"kustomize", "install"}, Env: plugins}.Run(t).Expect(t, 0)
	for name, host := range map[string]kustomizeHost{
		"function": {tool: "kustomize", args: []string{"build", "--enable-alpha-plugins", "--enable-exec"}},
		"legacy":   {tool: "kustomize", args: []string{"build", "--enable-alpha-plugins"}, legacy: true, env: plugins},
		"kubectl":  {tool: "kubectl", args: []string{"kustomize", "--enable-alpha-plugins"}, legacy: true, env: plugins},
	} {
		t.Run(name, func(t *testing.T) { test(t, host) })
	}
}

func (h kustomizeHost) config(kind, spec string) string {
	annotations := `, annotations: {config.kubernetes.io/function: "exec: {path: svcc}"}`
	if h.legacy {
		annotations = ""
	}
	return "apiVersion: svcc.dev/v1alpha1\nkind: " + kind + "\nmetadata: {name: services" + annotations + "}\nspec: " + spec + "\n"
}

func (h kustomizeHost) build(t *testing.T, dir string) harness.Result {
	t.Helper()
	return harness.Command{Path: harness.Tool(t, h.tool), Args: append(slices.Clip(h.args), "."), Dir: dir, Env: h.env}.Run(t)
}

func sortedJSON(t *testing.T, manifests string) []string {
	t.Helper()
	var objects []string
	for _, object := range harness.Objects(t, manifests) {
		objects = append(objects, harness.JSON(t, object))
	}
	slices.Sort(objects)
	return objects
}

func expectMatch(t *testing.T, text string, patterns ...string) {
	t.Helper()
	for _, pattern := range patterns {
		if !regexp.MustCompile(pattern).MatchString(text) {
			t.Errorf("no %q in:\n%s", pattern, text)
		}
	}
}

const (
	databaseKCL = `import svcc

print("port: 80")
db = svcc.Service {
    name = "db"
    labels = {env = option("env", default="dev"), canary = "yes", build = "1e3", mode = "0123"}
    ports = [{name = "pg", port = 5432}]
    endpoints = [{addresses = ["192.0.2.1"]}]
}
`
	unnamedPortsYAML = "apiVersion: v1\nkind: Service\nmetadata: {name: bad}\nspec: {ports: [{port: 80}, {port: 443}]}\n"
	settingsMap      = "configMapGenerator: [{name: settings, literals: [a=b]}]\n"
)

func TestKustomizeGivesTheObjectsOfBuild(t *testing.T) {
	eachKustomizeHost(t, func(t *testing.T, host kustomizeHost) {
		for _, slot := range []string{"generators", "transformers"} {
			dir := harness.Tree(t, map[string]string{
				"services/db/main.k": databaseKCL,
				"build.yaml":         host.config("Build", "{paths: [services], params: {env: prod}}"),
				"kustomization.yaml": slot + ": [build.yaml]\n",
			})
			if err := os.CopyFS(filepath.Join(dir, "services", "examples"), os.DirFS(harness.Repo(t, "docs", "examples"))); err != nil {
				t.Fatal(err)
			}
			want := sortedJSON(t, harness.Svcc(t, dir, "build", "services", "-D", "env=prod").Expect(t, 0).Stdout)
			if got := sortedJSON(t, host.build(t, dir).Expect(t, 0).Stdout); len(got) < 10 || !slices.Equal(got, want) {
				t.Errorf("%s gave\n%s\nwant\n%s", slot, strings.Join(got, "\n"), strings.Join(want, "\n"))
			}
		}
	})
}

func TestKustomizeKeepsOtherResourcesInEverySlot(t *testing.T) {
	eachKustomizeHost(t, func(t *testing.T, host kustomizeHost) {
		// The base and the overlay use configs of one name, as overlays do.
		dir := harness.Tree(t, map[string]string{
			"base/db/main.k":          databaseKCL,
			"base/build.yaml":         host.config("Build", "{paths: [db]}"),
			"base/kustomization.yaml": "generators: [build.yaml]\n" + settingsMap,
			"build.yaml":              host.config("Build", `{source: 'web = Service {name = "web", ports = [{port = 80}]}'}`),
			"check.yaml":              host.config("Check", "{}"),
			"validate.yaml":           host.config("Check", "{validator: true}"),
			"kustomization.yaml":      "resources: [base]\ntransformers: [build.yaml, check.yaml]\nvalidators: [validate.yaml]\n",
		})
		output := host.build(t, dir).Expect(t, 0).Stdout
		expectMatch(t, output, `name: settings-\w{10}\n`, `name: db\n`, `name: web\n`, `kind: EndpointSlice`)
		if len(harness.Objects(t, output)) != 4 || strings.Contains(output, "config.k") {
			t.Errorf("want four objects with no internal annotations:\n%s", output)
		}
	})
}

func TestKustomizeFailsWithOurFindings(t *testing.T) {
	eachKustomizeHost(t, func(t *testing.T, host kustomizeHost) {
		for _, c := range []struct{ slot, kind, spec, want string }{
			{"generators", "Build", "{paths: [bad]}", `bad/main.k:1:\d+: error\[api/`},
			{"generators", "Build", "{pahts: [bad]}", `unknown key spec.pahts; did you mean "paths"`},
			{"generators", "Build", "{paths: [empty]}", `nothing found to build`},
			{"transformers", "Check", "{}", `api/port-name-required`},
			{"validators", "Check", "{validator: true}", `api/port-name-required`},
		} {
			dir := harness.Tree(t, map[string]string{
				"bad/main.k": `it = Service {name = "Bad", ports = [{port = 80}]}`, "empty/main.k": "a = 1\n",
				"bad.yaml": unnamedPortsYAML, "config.yaml": host.config(c.kind, c.spec),
				"kustomization.yaml": "resources: [bad.yaml]\n" + c.slot + ": [config.yaml]\n",
			})
			expectMatch(t, host.build(t, dir).Expect(t, 1).Stderr, c.want)
		}
	})
}

func TestKustomizeRenamingKeepsSlicesAndRoutesAttached(t *testing.T) {
	eachKustomizeHost(t, func(t *testing.T, host kustomizeHost) {
		dir := harness.Tree(t, map[string]string{
			"src/main.k": databaseKCL,
			"route.yaml": "apiVersion: gateway.networking.k8s.io/v1\nkind: HTTPRoute\nmetadata: {name: route}\n" +
				"spec: {rules: [{backendRefs: [{name: db, port: 5432}]}]}\n",
			"validate.yaml":      host.config("Check", "{validator: true, failOn: warning}"),
			"kustomization.yaml": "resources: [built, route.yaml]\nnamePrefix: pre-\nvalidators: [validate.yaml]\n",
		})
		harness.Svcc(t, dir, "build", "src", "-o", "built", "--kustomization").Expect(t, 0)
		expectMatch(t, host.build(t, dir).Expect(t, 0).Stdout, `kubernetes.io/service-name: pre-db\n`, `- name: pre-db\n +port: 5432`)
	})
}

func TestKustomizeLabelsThatAddASelectorAreReported(t *testing.T) {
	host := kustomizeHost{tool: "kustomize", args: []string{"build", "--enable-alpha-plugins", "--enable-exec"}}
	shared := func(name string) string {
		return harness.ReadFile(t, harness.Shared(t, "reports", "15-labels-add-selector", name))
	}
	files := map[string]string{
		"input.yaml": shared("input.yaml"), "check.yaml": host.config("Check", "{}"),
		"kustomization.yaml": shared("kustomization.yaml") + "transformers: [check.yaml]\n",
	}
	expectMatch(t, host.build(t, harness.Tree(t, files)).Expect(t, 0).Stderr, `warning\[wiring/.*selector`)
}

func TestKustomizeRunsTheDocumentedExampleAndAKCLRun(t *testing.T) {
	host := kustomizeHost{tool: "kustomize", args: []string{"build", "--enable-alpha-plugins", "--enable-exec"}}
	expectMatch(t, host.build(t, harness.Repo(t, "docs", "examples", "kustomize")).Expect(t, 0).Stdout, `env: prod`, `namespace: shop`)

	dir := harness.Tree(t, map[string]string{
		"kustomization.yaml": settingsMap + "transformers: [run.yaml]\n",
		"run.yaml": strings.Replace(host.config("KCLRun", `{source: 'items = [i | {data.c = "d"} for i in option("items")]'}`),
			"svcc.dev", "krm.kcl.dev", 1),
	})
	expectMatch(t, host.build(t, dir).Expect(t, 0).Stdout, `a: b\n  c: d\n`, `name: settings-\w{10}\n`)
}

// There is no container engine to test with, so this follows the Dockerfile's
// last stage in namespaces: as nobody, read-only, and with no network.
func TestTheFunctionRunsUnderTheImagesConditions(t *testing.T) {
	if err := exec.Command("unshare", "--mount", "--net", "setpriv", "--reuid=65534", "true").Run(); err != nil {
		t.Skip("needs root, unshare and setpriv:", err)
	}
	dockerfile := harness.ReadFile(t, harness.Repo(t, "plugins", "kustomize", "Dockerfile"))
	var steps []string
	for _, step := range regexp.MustCompile(`(?m)^(ENV|RUN) (.*)$`).FindAllStringSubmatch(dockerfile[strings.LastIndex(dockerfile, "\nFROM "):], -1) {
		steps = append(steps, map[string]string{"ENV": "export " + step[2], "RUN": "(" + step[2] + ")"}[step[1]])
	}
	script := `set -e
exec 3<"$1"
for dir in /usr/local/bin /var/cache /tmp; do mount -t tmpfs -o mode=755 none $dir; done
mount -t tmpfs -o noexec none /dev/shm
cat <&3 >/usr/local/bin/svcc && chmod 755 /usr/local/bin/svcc
` + strings.Join(steps, "\n") + `
for dir in / /var/cache /tmp; do mount -o remount,bind,ro $dir; done
cd /
exec setpriv --reuid=65534 --regid=65534 --clear-groups --no-new-privs svcc fn`
	result := harness.Command{
		Path: "env", Args: []string{"-i", "PATH=/usr/local/bin:/usr/bin:/bin", "unshare", "--mount", "--net", "sh", "-c", script, "sh", harness.Binary(t)},
		Stdin: `{apiVersion: config.kubernetes.io/v1, kind: ResourceList, items: [], functionConfig:
  {apiVersion: svcc.dev/v1alpha1, kind: Build, spec: {source: ` + harness.JSON(t, databaseKCL) + `}}}`,
	}.Run(t).Expect(t, 0)
	expectMatch(t, result.Stdout, `kind: EndpointSlice`)
}
