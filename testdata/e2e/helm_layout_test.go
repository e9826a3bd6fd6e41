package e2e

import (
	"maps"
	"strings"
	"testing"
)

// routedChart has an Ingress, which is off unless ingress is set, to the port that its values give.
func routedChart(dir, metadata, values string) map[string]string {
	return map[string]string{
		dir + "/Chart.yaml":             "apiVersion: v2\nname: shop\n" + metadata,
		dir + "/values.yaml":            values,
		dir + "/templates/service.yaml": "{apiVersion: v1, kind: Service, metadata: {name: shop}, spec: {ports: [{port: 80}]}}\n",
		dir + "/templates/ingress.yaml": `{{- if .Values.ingress }}
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: shop}
spec:
  defaultBackend:
    service:
      name: shop
      port:
        number: {{ .Values.port }}
{{- end }}
`,
	}
}

const misrouted = "ingress: true\nport: 81\n"

func TestHelmDeprecatedChartIsJudgedOnlyWhenAskedFor(t *testing.T) {
	withEachHelm(t, func(u helmUser) {
		const fault = "wiring/backend-port-missing shop/values.yaml:2"
		files := routedChart("shop", "version: 1.0.0\ndeprecated: true\n", misrouted)
		files["listed.yaml"] = "charts: {shop: {}}\n"
		dir := u.project(files)
		u.expect(u.check(dir, "", "--only=wiring", "."), "unjudged shop:0 the chart is deprecated,")
		u.expect(u.check(dir, "", "--only=wiring", "shop"), fault)
		u.expect(u.check(dir, "", "--only=wiring", ".", "shop/values.yaml"), fault)
		u.expect(u.check(dir, "", "--only=wiring", "--config=listed.yaml", "."), fault)

		files["app.yaml"] = "{apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: shop}, " +
			"spec: {source: {repoURL: 'https://git.example.com/shop.git', path: shop}, destination: {namespace: shop}}}\n"
		u.expect(u.check(u.project(files), "", "--only=wiring", "."), fault)
	})
}

func TestHelmOnlyTheLatestVersionOfAChartIsJudged(t *testing.T) {
	withEachHelm(t, func(u helmUser) {
		files := map[string]string{}
		for _, version := range []string{"1.9.0", "1.10.0", "2.0.0-rc.1"} {
			maps.Copy(files, routedChart("shop/"+version, "version: "+version+"\n", misrouted))
		}
		u.expect(u.check(u.project(files), "", "--only=wiring", "."), "unjudged shop/1.9.0:0 ... a later version",
			"wiring/backend-port-missing shop/1.10.0/values.yaml:2", "wiring/backend-port-missing shop/2.0.0-rc.1/values.yaml:2")
	})
}

func TestHelmTestValuesShowOnlyTheChartsOwnFaults(t *testing.T) {
	withEachHelm(t, func(u helmUser) {
		files := routedChart("shop", "version: 1.0.0\n", "ingress: false\nport: 80\n")
		files["shop/ci/dummy-values.yaml"] = misrouted
		dir := u.project(files)
		u.expect(u.check(dir, "", "--only=wiring", "shop"), "unjudged shop/ci:0 it looks like test data,")
		u.expect(u.check(dir, "", "--only=wiring", "shop", "shop/ci/dummy-values.yaml"), "wiring/backend-port-missing shop/ci/dummy-values.yaml:2")

		files["shop/values.yaml"], files["shop/ci/dummy-values.yaml"] = "ingress: false\nport: 81\n", "ingress: true\n"
		u.expect(u.check(u.project(files), "", "--only=wiring", "shop"), "wiring/backend-port-missing shop/values.yaml:2")

		// A Service in test data does not stand in for one that the chart lacks.
		files["shop/values.yaml"], files["shop/tests/expected.yaml"] = "ingress: false\nport: 80\n", files["shop/templates/service.yaml"]
		files["shop/templates/service.yaml"] = strings.Replace(files["shop/templates/service.yaml"], "name: shop", "name: shop-svc", 1)
		u.expect(u.check(u.project(files), "", "--only=wiring", "shop"), "wiring/backend-missing shop/templates/ingress.yaml:8")
	})
}

func TestHelmPortOfAFeatureThatIsOff(t *testing.T) {
	const pod = `apiVersion: v1
kind: Pod
metadata: {name: web, labels: {app: web}}
spec:
  containers:
  - name: web
    image: web
    ports:
    - name: http
      containerPort: 8080
    {{- if .Values.metrics }}
    - name: metrics
      containerPort: 9090
    {{- end }}
`
	withEachHelm(t, func(u helmUser) {
		files := map[string]string{
			"web/templates/pod.yaml": pod,
			"web/templates/service.yaml": "{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {selector: {app: web}, " +
				"ports: [{name: http, port: 80, targetPort: http}, {name: metrics, port: 9090, targetPort: metrics}]}}\n",
		}
		u.expect(u.check(u.project(files), "", "--only=wiring", "web"))

		files["web/templates/pod.yaml"] = strings.Replace(pod, "name: metrics", "name: stats", 1)
		u.expect(u.check(u.project(files), "", "--only=wiring", "web"), "wiring/target-port-undeclared web/templates/service.yaml:1")
	})
}
