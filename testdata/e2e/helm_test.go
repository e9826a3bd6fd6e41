package e2e

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/svcc-dev/svcc/testdata/e2e/harness"
)

// helmUser checks projects with one version of Helm on PATH.
type helmUser struct {
	*testing.T
	helm string
}

func withEachHelm(t *testing.T, test func(u helmUser)) {
	for _, name := range []string{"helm", "helm-3"} {
		t.Run(name, func(t *testing.T) { test(helmUser{t, harness.Tool(t, name)}) })
	}
}

func (u helmUser) project(files map[string]string) string {
	all := map[string]string{".git/HEAD": "", "web/Chart.yaml": "apiVersion: v2\nname: web\nversion: 1.0.0\n"}
	maps.Copy(all, files)
	return harness.Tree(u, all)
}

// check returns a line for each finding, with its related places, and for each thing that was not judged.
func (u helmUser) check(dir, stdin string, args ...string) (lines []string) {
	u.Helper()
	result := harness.Command{
		Path: harness.Binary(u), Args: append([]string{"check", "--report", "json"}, args...), Dir: dir, Stdin: stdin,
		Env: []string{"PATH=" + filepath.Dir(u.helm) + string(os.PathListSeparator) + os.Getenv("PATH"), "HELM_NAMESPACE=Not_Used"},
	}.Run(u)
	type place struct {
		File, Rule, Reason, Help string
		Line                     int
		Related                  []place
	}
	var report struct{ Findings, Unjudged []place }
	if err := json.Unmarshal([]byte(result.Stdout), &report); err != nil {
		u.Fatalf("%v\n%s", err, result.Stderr)
	}
	for _, finding := range report.Findings {
		if strings.HasPrefix(finding.Rule, "api/") || slices.Contains(args, "--only=wiring") {
			line := finding.Rule
			for _, at := range append([]place{finding}, finding.Related...) {
				line += fmt.Sprintf(" %s:%d", at.File, at.Line)
			}
			lines = append(lines, line)
		}
	}
	for _, entry := range report.Unjudged {
		lines = append(lines, fmt.Sprintf("unjudged %s:%d %s; %s", entry.File, entry.Line, entry.Reason, entry.Help))
	}
	return lines
}

// expect compares lines in any order. In a wanted one, " ... " stands for any text, and so does its end.
func (u helmUser) expect(got []string, want ...string) {
	u.Helper()
	isMatch := len(got) == len(want)
	for _, pattern := range want {
		start, rest, _ := strings.Cut(pattern, " ... ")
		isMatch = isMatch && slices.ContainsFunc(got, func(line string) bool { return strings.HasPrefix(line+" ", start+" ") && strings.Contains(line, rest) })
	}
	if !isMatch {
		u.Errorf("got:\n%s\nwant:\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

// branchingService reaches its values through a helper, variables, loops and branches, and checks one.
const branchingService = `{{- $s := .Values.service -}}
{{- if not (has $s.type (list "ClusterIP" "NodePort")) }}{{ fail "unknown type" }}{{ end -}}
apiVersion: v1
kind: Service
metadata:
  name: {{ .Chart.Name }}
  labels:
    {{- include "labels" . | nindent 4 }}
  {{- with $s.annotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  type: {{ $s.type }}
  selector: {app: web}
  ports:
  {{- range $name, $port := $s.ports }}
  - name: {{ $name }}
    port: {{ $port.port }}
    {{- if eq $s.type "NodePort" }}
    nodePort: {{ $port.nodePort }}
    protocol: Tcp
    {{- else }}
    protocol: TCP
    {{- end }}
  {{- end }}
`

const labelsHelper = "{{- define \"labels\" -}}\napp: web\nteam: {{ .Values.global.team }}\n{{- end }}\n"

const goodValues = "global:\n  team: shop\nservice:\n  type: ClusterIP\n  ports:\n    http:\n      port: 80\n"

func TestHelmFindingsStandAtTheLineToEdit(t *testing.T) {
	withEachHelm(t, func(u helmUser) {
		dir := u.project(map[string]string{
			"web/templates/service.yaml": branchingService, "web/templates/_helpers.tpl": labelsHelper, "web/values.yaml": goodValues,
			"web/ci/node-values.yaml": "\ufeffdecoy: 99999\r\nservice:\r\n  type: NodePort\r\n  ports:\r\n    http:\r\n      nodePort: 99999\r\n",
			"web/ci/text-values.yaml": "global:\n  team: not valid\nservice:\n  annotations:\n    scrape: true\n",
			"web/ci/name-values.yaml": "service:\n  ports:\n    Admin_UI:\n      port: 81\n",
		})
		u.expect(u.check(dir, "", "."),
			"api/node-port-range web/ci/node-values.yaml:6 web/templates/service.yaml:20",
			"api/protocol web/templates/service.yaml:21",
			"api/label-value web/ci/text-values.yaml:2 web/templates/_helpers.tpl:3",
			"api/wrong-type web/ci/text-values.yaml:5 web/templates/service.yaml:10",
			"api/port-name web/ci/name-values.yaml:3 web/templates/service.yaml:17")
		// A flag has no line, and the default that it overrides is not to blame.
		os.RemoveAll(filepath.Join(dir, "web", "ci"))
		u.expect(u.check(dir, "", "--helm-set", "service.ports.http.port=70000", "."), "api/port-number web/templates/service.yaml:18")
	})
}

func TestHelmSubcharts(t *testing.T) {
	withEachHelm(t, func(u helmUser) {
		const dependencies = `apiVersion: v2
name: shop
version: 1.0.0
dependencies:
- {name: web, version: 1.0.0, repository: "file://../web", alias: front}
- {name: web, version: 1.0.0, repository: "file://../web", alias: back}
- {name: db, version: ~2.1, repository: "https://charts.invalid", alias: data, condition: data.enabled}
`
		const values = "data: {enabled: false}\nfront:\n  service:\n    ports:\n      http: {port: 70000}\nback:\n  service:\n    ports:\n      http: {port: 70000}\n"
		dir := u.project(map[string]string{
			"web/templates/service.yaml": branchingService, "web/templates/_helpers.tpl": labelsHelper, "web/values.yaml": goodValues,
			"shop/Chart.yaml": dependencies, "shop/values.yaml": values,
		})
		before := harness.Files(u, dir)
		u.expect(u.check(dir, "", "shop"), "api/port-number shop/values.yaml:5 web/templates/service.yaml:18", "api/port-number shop/values.yaml:9 web/templates/service.yaml:18")
		if after := harness.Files(u, dir); !slices.Equal(before, after) {
			u.Errorf("the project now has %q", after)
		}
		u.expect(u.check(dir, "", "--helm-set", "data.enabled=true", "shop"), "unjudged shop/Chart.yaml:7 ... is not pinned")

		// A waiver in the values covers only the Service that they reach.
		harness.WriteFiles(u, dir, map[string]string{"shop/values.yaml": strings.Replace(values, "front:", "front: # svcc:ignore api/port-number", 1)})
		u.expect(u.check(dir, "", "shop"), "api/port-number shop/values.yaml:9")
		harness.WriteFiles(u, dir, map[string]string{"web/templates/service.yaml": "{{/* svcc:ignore api/port-number */}}\n" + branchingService})
		u.expect(u.check(dir, "", "shop"))

		// No line of a packed dependency can be edited.
		frontOnly, _, _ := strings.Cut(values, "back:")
		harness.WriteFiles(u, dir, map[string]string{
			"web/templates/service.yaml": strings.Replace(branchingService, "TCP", "Tcp", 1), "shop/values.yaml": frontOnly,
		})
		harness.Command{Path: u.helm, Args: []string{"package", "web", "--destination", "shop/charts"}, Dir: dir}.Run(u).Expect(u, 0)
		u.expect(u.check(dir, "", "shop"), "api/port-number shop/values.yaml:5 <web-1.0.0>/templates/service.yaml:18",
			"api/protocol shop/Chart.yaml:5", "api/protocol shop/Chart.yaml:6")
	})
}

func TestHelmChartsThatDoNotRender(t *testing.T) {
	withEachHelm(t, func(u helmUser) {
		templates := map[string]string{
			"\na: {{ required \"set the domain\" .Values.domain }}":           "web/templates/a.yaml:2 ... set the domain; give the values",
			"\n\na: {{ .Values.a.b }}":                                        "web/templates/a.yaml:3 ... nil pointer",
			"a: b\n{{ if }}":                                                  "web/templates/a.yaml:2 ... missing value for if",
			`{{ define "a" }}{{ include "a" . }}{{ end }}{{ include "a" . }}`: "web/templates/a.yaml:1 ... include that does not end",
			"{{ range until 99999 }}{{ range until 99999 }}{{ range until 99999 }}{{end}}{{end}}{{end}}": "web/Chart.yaml:1 ... does not finish within 5s",
		}
		templates[`# {{ repeat 70000000 "a" }}`] = "web/Chart.yaml:1 ... prints more than the limit of 64 MiB"
		if runtime.GOOS == "linux" {
			templates[`{{ repeat 9000000000 "a" }}`] = "web/Chart.yaml:1 ... runs out of memory"
		}
		for template, want := range templates {
			dir := u.project(map[string]string{"web/templates/a.yaml": template, "svcc.yaml": "timeout: 1m"})
			if strings.Contains(want, "5s") {
				harness.WriteFiles(u, dir, map[string]string{"svcc.yaml": "timeout: 5s"})
			}
			// Other charts are still judged.
			harness.WriteFiles(u, dir, map[string]string{
				"other/Chart.yaml": "{apiVersion: v2, name: other, version: 1.0.0}", "other/templates/a.yaml": "{apiVersion: v1, kind: Service, metadata: {name: a}, spec: {ports: [{port: {{ 70000 }} }]}}",
			})
			u.expect(u.check(dir, "", "."), "unjudged "+want, "api/port-number other/templates/a.yaml:1")
		}
		dir := u.project(map[string]string{"web/templates/service.yaml": branchingService, "web/values.yaml": "a: b\n\tc: d\n"})
		u.expect(u.check(dir, "", "."), "unjudged web/values.yaml:2 ... not valid YAML")
	})
}

func TestHelmOpensNothing(t *testing.T) {
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		requests.Add(1)
		fmt.Fprint(w, "{}")
	}))
	defer server.Close()
	withEachHelm(t, func(u helmUser) {
		dir := u.project(map[string]string{
			"web/templates/_helpers.tpl": labelsHelper, "web/values.yaml": strings.Replace(goodValues, "80", "70000", 1),
			"web/templates/service.yaml": branchingService + `{{ if getHostByName "localhost" }}{{ fail "a name was looked up" }}{{ end }}`,
			"web/values.schema.json":     `{"properties": {"service": {"$ref": "` + server.URL + `/service.json"}}}`,
		})
		u.expect(u.check(dir, "", "."), "api/port-number web/values.yaml:7")
		if n := requests.Load(); n > 0 {
			u.Errorf("the schema's server had %d requests", n)
		}
		harness.Command{Path: u.helm, Args: []string{"template", "web"}, Dir: dir}.Run(u).Expect(u, 0)
		if requests.Swap(0) == 0 {
			u.Error("helm by itself makes no request either, so this shows nothing")
		}
		harness.WriteFiles(u, dir, map[string]string{"web/values.schema.json": `{"required": ["domain"]}`})
		u.expect(u.check(dir, "", "."), "unjudged web/Chart.yaml:1 ... domain")
		harness.WriteFiles(u, dir, map[string]string{"web/values.schema.json": `{"properties": {"service": {"properties": {"type": {"enum": ["NodePort"]}}}}}`})
		u.expect(u.check(dir, "", "."), "unjudged web/values.yaml:4 ... schema")
	})
}

func TestHelmPiped(t *testing.T) {
	withEachHelm(t, func(u helmUser) {
		dir := u.project(map[string]string{
			"web/templates/service.yaml": strings.Replace(branchingService, "  selector:", "  sessionAffinity: {{ .Values.affinity }}\n  selector:", 1),
			"web/templates/_helpers.tpl": labelsHelper, "web/values.yaml": goodValues + "affinity: Sticky\n",
		})
		args := []string{"template", "web", "--set", "service.type=NodePort,service.ports.http.nodePort=30080"}
		output := harness.Command{Path: u.helm, Args: args, Dir: dir}.Run(u).Expect(u, 0).Stdout
		u.expect(u.check(dir, output, "-"), "api/session-affinity web/templates/service.yaml:14 web/values.yaml:8", "api/protocol web/templates/service.yaml:22")
	})
}
