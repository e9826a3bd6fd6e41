package wiring

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/svcc-dev/svcc/compiler/internal/graph"
	"github.com/svcc-dev/svcc/models"
)

// checkFromTemplate takes the objects for what a chart's one template gave.
func checkFromTemplate(t *testing.T, template, source string) []models.Finding {
	t.Helper()
	file := filepath.Join(t.TempDir(), "templates", "all.yaml")
	if err := os.Mkdir(filepath.Dir(file), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(file, []byte(template), 0o600); err != nil {
		t.Fatal(err)
	}
	objects, rendered := parse(t, source), map[*models.Object]graph.Rendered{}
	for _, object := range objects {
		object.Source.File, rendered[object] = file, graph.Rendered{Unit: "/repo", Root: "/repo/Chart.yaml"}
		for _, value := range valuesOf(object.Root) {
			value.File = file
		}
	}
	return checkObjects(objects, Options{Rendered: rendered})
}

func TestAChartsPortForAFeatureThatIsOff(t *testing.T) {
	const undeclared, optional = "target-port-undeclared", "{{- if .Values.metrics }}\n- name: metrics\n  containerPort: 9090\n{{- end }}\n"
	web := func(more string) string {
		return withMetadata("labels: {app: web}", service("web", more+
			"selector: {app: web}, ports: [{name: http, port: 80, targetPort: http}, {name: metrics, port: 9090, targetPort: metrics}]"))
	}
	pods := deployment("web", "app: web")
	for name, c := range (cases{
		"nothing uses it":      {web("") + pods},
		"another port is used": {web("") + pods + ingressTo("i", "{service: {name: web, port: {number: 80}}}")},
		"a route":              {web("") + pods + ingressTo("i", "{service: {name: web, port: {name: metrics}}}"), undeclared},
		"a monitor":            {web("") + pods + serviceMonitor("m", "selector: {matchLabels: {app: web}}, endpoints: [{port: metrics}]"), undeclared},
		"a client":             {web("") + pods + calling("cart", "web:9090"), undeclared},
		"a scrape annotation":  {withMetadata(`annotations: {prometheus.io/scrape: "true"}`, web("")) + pods, undeclared},
		"a load balancer":      {web("type: LoadBalancer, ") + pods, undeclared},
		"no port that works":   {selecting("web", "app: web", "metrics") + workload("Deployment", "web", "app: web", "image: web"), undeclared},
		"another protocol": {
			service("web", "selector: {app: web}, ports: [{name: a, port: 53, targetPort: metrics}, {name: b, port: 53, protocol: UDP, targetPort: metrics}]") +
				workload("Deployment", "web", "app: web", "image: web, ports: [{name: metrics, containerPort: 53}]"), undeclared,
		},
		"a port that is left over": {
			web("") + workload("Deployment", "web", "app: web", "image: web, ports: [{name: http, containerPort: 8080}, {containerPort: 9100}]"), undeclared,
		},
	}) {
		expect(t, name, checkFromTemplate(t, optional, c[0]), c[1:]...)
	}
	for name, c := range (cases{
		"the name last":         {"- containerPort: {{ .Values.port }}\r\n  protocol: TCP\r\n  name: \"metrics\"\r\n"},
		"a longer name":         {"- name: metrics-tls\n  containerPort: 9090\n", undeclared},
		"only the Service's":    {"- name: metrics\n  port: 9090\n", undeclared},
		"the next entry's name": {"- containerPort: 8080\n- name: metrics\n  image: exporter\n", undeclared},
		"nowhere":               {"", undeclared},
	}) {
		expect(t, name, checkFromTemplate(t, c[0], web("")+pods), c[1:]...)
	}
	cases{"in no chart": {web("") + pods, undeclared}}.run(t)
}
