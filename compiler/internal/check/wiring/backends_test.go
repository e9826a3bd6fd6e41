package wiring

import (
	"strings"
	"testing"

	"github.com/svcc-dev/svcc/compiler/internal/graph"
	"github.com/svcc-dev/svcc/models"
)

// withMetadata adds entries to the metadata of one document.
func withMetadata(entries, document string) string {
	return strings.Replace(document, "metadata: {", "metadata: {"+entries+", ", 1)
}

func withPorts(name, ports string) string {
	return service(name, "selector: {app: web}, ports: ["+ports+"]")
}

func running(container string) string {
	return workload("Deployment", "web", "app: web", "image: web, "+container)
}

func serviceMonitor(name, spec string) string {
	return manifest("monitoring.coreos.com/v1", "ServiceMonitor", name, "spec: {"+spec+"}")
}

func governed(name, serviceName, labels string) string {
	return manifest("apps/v1", "StatefulSet", name, "spec: {serviceName: "+serviceName+", template: "+template(labels, serving)+"}")
}

// checkAsChart checks the objects as the rendering of one chart.
func checkAsChart(t *testing.T, source string) []models.Finding {
	t.Helper()
	objects, rendered := parse(t, source), map[*models.Object]graph.Rendered{}
	for _, object := range objects {
		rendered[object] = graph.Rendered{Unit: "/repo", Root: "/repo/Chart.yaml"}
	}
	return checkObjects(objects, Options{Rendered: rendered})
}

func TestMonitorFaults(t *testing.T) {
	const port = "endpoints: [{port: metrics}]"
	labelled := func(name, labels string) string {
		return withMetadata("labels: {"+labels+"}", withPorts(name, "{name: metrics, port: 9090}"))
	}
	monitor := func(name, labels, rest string) string {
		return serviceMonitor(name, "selector: {matchLabels: {"+labels+"}}, "+rest)
	}
	web := labelled("shop/web", "app: web")
	cases{
		"selects it":           {web + monitor("shop/m", "app: web", port)},
		"the pods' labels":     {labelled("web", "team: a") + monitor("m", "app: web", port), "these are labels of the pods of Service web"},
		"a misspelt value":     {labelled("web", "tier: frontend") + monitor("m", "tier: frontned", port), "which has `tier: frontend`"},
		"a renamed key":        {labelled("site", "app.kubernetes.io/name: shop") + monitor("m", "app: shop", port), "the nearest is Service site"},
		"namespace and port":   {web + monitor("ops/m", "app: web", "endpoints: [{port: http}]"), "looks only in namespace ops", "monitor-port-missing"},
		"a label too many":     {web + monitor("shop/m", "app: web, release: prometheus", port), "no label `release`"},
		"another component":    {labelled("shop/web", "app: web, part: ui") + monitor("shop/m", "app: web, part: db", port)},
		"named after it":       {labelled("api-metrics", "a: b") + monitor("api-monitor", "c: d", port), "the nearest is Service api-metrics"},
		"for a Service unseen": {web + monitor("shop/db", "app: db", port)},
		"for an operator's":    {labelled("db", "a: b") + monitor("db", "cluster: db", port) + manifest("db.example/v1", "Postgres", "db", "spec: {}")},
		"labels not known":     {labelled("web", `app: "?"`) + monitor("web", "app: web", port)},
		"a pattern":            {web + monitor("shop/web", `app: "web.*"`, port)},
		"shut out on purpose": {web + serviceMonitor("shop/web",
			"selector: {matchLabels: {app: web}, matchExpressions: [{key: app, operator: NotIn, values: [web]}]}, "+port)},

		"its own namespace":     {web + monitor("ops/m", "app: web", port), "spec.namespaceSelector: the monitor looks only in namespace ops"},
		"a wrong namespace":     {web + monitor("shop/m", "app: web", port+", namespaceSelector: {matchNames: [shpo]}"), "spec.namespaceSelector.matchNames"},
		"the right namespace":   {web + monitor("ops/m", "app: web", port+", namespaceSelector: {matchNames: [a, shop]}")},
		"any namespace":         {web + monitor("ops/m", "app: web", port+", namespaceSelector: {any: true}")},
		"from another unit":     {in("a/x.yaml") + web + in("b/x.yaml") + monitor("ops/m", "app: web", port), "looks only in namespace ops"},
		"another unit's choice": {in("a/x.yaml") + web + in("b/x.yaml") + monitor("ops/m", "app: web", port+", namespaceSelector: {matchNames: [qa]}")},

		"no such port":      {web + monitor("shop/m", "app: web", "endpoints: [{port: metrics}, {port: http}]"), "monitor-port-missing spec.endpoints[1].port"},
		"a quoted number":   {web + monitor("shop/m", "app: web", `endpoints: [{port: "9090"}]`), "never a number"},
		"one of two has it": {web + withMetadata("labels: {app: web}", withPorts("shop/site", "{port: 80}")) + monitor("shop/m", "app: web", port)},
		"a broad selector":  {web + serviceMonitor("shop/m", "selector: {}, endpoints: [{port: stats}]")},
		"a container's port": {web + deployment("shop/web", "app: web") +
			monitor("shop/m", "app: web", "endpoints: [{targetPort: 8080}, {targetPort: http}, {targetPort: 9090}, {targetPort: metrics}]"),
			"spec.endpoints[2].targetPort", "spec.endpoints[3].targetPort"},
		"pods out of view": {web + monitor("shop/m", "app: web", "endpoints: [{targetPort: 8080}]")},
	}.run(t)

	chart := labelled("release-name-web", "instance: release-name, name: web")
	expect(t, "a chart's other part", checkAsChart(t, chart+monitor("dex", "instance: release-name, name: dex, part: x", port)), "matches no Service")
	expect(t, "a chart's one Service", checkAsChart(t, chart+monitor("m", "app: site", port)), "the nearest is Service release-name-web")
	expect(t, "a chart with no Service", checkAsChart(t, monitor("m", "instance: release-name", port)), "the chart makes none")
	expect(t, "a chart that looks outside", checkAsChart(t, chart+monitor("m", "app: etcd", port+", namespaceSelector: {matchNames: [infra]}")))
	closed := Options{Closed: map[string]bool{"": true}}
	expect(t, "closed", checkObjects(parse(t, monitor("m", "app: db", port)), closed), "is closed")
	expect(t, "the kubelet", checkObjects(parse(t, monitor("m", "k8s-app: kubelet", port)), closed))
}

func TestPodMonitors(t *testing.T) {
	monitor := func(port string) string {
		return manifest("monitoring.coreos.com/v1", "PodMonitor", "m", "spec: {selector: {matchLabels: {app: web}}, podMetricsEndpoints: [{"+port+"}]}")
	}
	pods := deployment("web", "app: web")
	cases{
		"declared":          {pods + monitor("port: http")},
		"not declared":      {pods + monitor("port: metrics"), "monitor-port-missing spec.podMetricsEndpoints[0].port"},
		"a quoted number":   {pods + monitor(`port: "8080"`), "monitor-port-missing"},
		"every port":        {pods + monitor("path: /m")},
		"a pattern":         {pods + monitor(`port: "metrics|http"`)},
		"an injected port":  {pods + monitor("port: http-envoy-prom")},
		"pods out of view":  {deployment("db", "app: db") + monitor("port: metrics")},
		"of another unit":   {in("a/x.yaml") + pods + in("b/x.yaml") + monitor("port: metrics")},
		"an operator's too": {pods + manifest("example.com/v1", "Site", "web", "") + monitor("port: metrics")},
	}.run(t)
}

func TestAReleaseMayGoToAnyNamespace(t *testing.T) {
	for name, referrer := range map[string]func(namespace, target string) string{
		"a monitor": func(namespace, _ string) string {
			return serviceMonitor("m", "selector: {matchLabels: {app: web}}, namespaceSelector: {matchNames: ["+namespace+"]}")
		},
		"a route": func(namespace, _ string) string { return ingressTo(namespace+"/i", port80("release-name-web")) },
		"a grant": func(namespace, target string) string {
			return route("HTTPRoute", namespace+"/r", "backendRefs: [{name: release-name-web, port: 80, namespace: "+target+"}]")
		},
		"a webhook": func(namespace, _ string) string {
			return webhookTo("name: release-name-web, port: 80, namespace: " + namespace)
		},
		"an address": func(namespace, _ string) string { return calling("cart", "http://release-name-web."+namespace+".svc") },
	} {
		chart := func(namespace, target string) []models.Finding {
			return checkAsChart(t, withMetadata("labels: {app: web}", httpService(target+"/release-name-web"))+referrer(namespace, target))
		}
		expect(t, name+" that is pinned", chart("ops", "default"))
		expect(t, name+" of a pinned Service", chart("default", "shop"))
		expect(t, name+" pinned apart", chart("ops", "shop"), "namespace shop")
	}
}

func TestAChartsMonitorInANamespaceOfItsOwn(t *testing.T) {
	const selector = "selector: {matchLabels: {app: web}}"
	for _, name := range []string{"release-name-web", "default/release-name-web"} {
		web := withMetadata("labels: {app: web}", httpService(name))
		expect(t, "with no namespaceSelector", checkAsChart(t, web+serviceMonitor("ops/m", selector)), "is in the release's namespace")
		expect(t, "with one", checkAsChart(t, web+serviceMonitor("ops/m", selector+", namespaceSelector: {matchNames: [default]}")))
	}
	pinned := withMetadata("labels: {app: web}", httpService("ops/release-name-web"))
	expect(t, "beside its Service", checkAsChart(t, pinned+serviceMonitor("ops/m", selector)))
	expect(t, "with the release, of a pinned Service", checkAsChart(t, pinned+serviceMonitor("default/m", selector)))
}

func TestScrapeAnnotation(t *testing.T) {
	scraped := func(number, ports string) string {
		return withMetadata(`annotations: {prometheus.io/scrape: "true", prometheus.io/port: "`+number+`"}`, withPorts("web", ports))
	}
	pods := deployment("web", "app: web")
	cases{
		"the Service's port":   {scraped("80", "{port: 80, targetPort: http}") + pods, "they listen on 8080"},
		"the pods' port":       {scraped("8080", "{port: 80, targetPort: http}") + pods},
		"a name out of view":   {scraped("80", "{port: 80, targetPort: http}")},
		"only undeclared":      {scraped("9090", "{port: 8080}") + pods},
		"beside a metrics one": {scraped("9090", "{name: metrics, port: 8080}") + pods, `"metrics" is at 8080`},
		"in an argument":       {scraped("9090", "{name: metrics, port: 8080}") + running("args: ['--stats=:9090']")},
		"a name":               {scraped("b", "{name: a, port: 1}, {name: b, port: 2}"), "is no number"},
		"switched off":         {strings.Replace(scraped("80", "{port: 80, targetPort: 81}"), `"true"`, `"false"`, 1)},
	}.run(t)
}

func TestStatefulSetFaults(t *testing.T) {
	peers, unset := service("peers", "clusterIP: None, selector: {app: db}"), workload("StatefulSet", "db", "app: db", serving)
	with := func(field, set string) string { return strings.Replace(set, "serviceName", field+", serviceName", 1) }
	hooks, operator := selecting("ops/hooks", "app: db", "8080"), governed("ops/db", "db", "app: db")
	pod := func(name string) string {
		return selecting("first", "app: db, statefulset.kubernetes.io/pod-name: "+name, "http") + peers + governed("db", "peers", "app: db")
	}
	cases{
		"governed":               {peers + governed("db", "peers", "app: db")},
		"another name":           {peers + governed("db", "members", "app: db"), `set serviceName to "peers"`},
		"misspelt":               {peers + governed("db", "peres", "app: db"), `did you mean "peers"?`},
		"an operator's webhook":  {hooks + with("replicas: 2", operator) + webhookTo("name: hooks, namespace: ops, port: 80")},
		"no webhook":             {hooks + with("replicas: 2", operator), `set serviceName to "hooks"`},
		"one pod with storage":   {hooks + with("volumeClaimTemplates: [{}]", operator), `set serviceName to "hooks"`},
		"one pod with none":      {hooks + operator},
		"no Service in view":     {governed("db", "peers", "app: db")},
		"another set's":          {peers + governed("db", "peers", "app: db") + governed("log", "peers", "app: log"), "selects {app: db} and not these pods"},
		"endpoints by hand":      {service("peers", "clusterIP: None") + governed("db", "peers", "app: db")},
		"one fault, one finding": {peers + governed("db", "peers", "app: bd"), "selector-unmatched"},
		"unset beside headless":  {peers + unset, "serviceName is unset"},
		"unset and not needed":   {selecting("db", "app: db", "http") + unset},
		"unset in a chart":       {selecting("db", "app: db", "http") + withMetadata("labels: {heritage: Helm}", unset), "Helm refuses"},
		"only a metrics Service": {selecting("db-metrics", "app: db", "http") + governed("db", "db", "app: db")},
		"its own before a shared one": {service("ring", "clusterIP: None, selector: {ring: a}") + selecting("store", "app: db", "http") +
			with("replicas: 2", governed("db", "members", "app: db, ring: a")) + deployment("web", "ring: a"), `set serviceName to "store"`},
		"a pod by name":       {pod("db-1")},
		"a pod's former name": {pod("old-db-1"), `names such as "db-1"`},
		"no ordinal":          {pod("db"), `names such as "db-0"`},
	}.run(t)
}

func TestHeadlessPorts(t *testing.T) {
	headless := func(ports string) string {
		return service("peers", "clusterIP: None, selector: {app: web}, ports: ["+ports+"]")
	}
	pods, remapped := deployment("web", "app: web"), headless("{name: web, port: 80, targetPort: http}")
	cases{
		"by name":                            {remapped + pods, "nothing maps port 80 to 8080"},
		"the same":                           {headless("{port: 8080, targetPort: http}") + pods},
		"name out of view":                   {remapped},
		"a second name for it":               {headless("{name: a, port: 8080}, {name: b, port: 80, targetPort: http}") + pods},
		"a copy":                             {remapped + pods + selecting("web", "app: web", "http")},
		"a copy that is dialled":             {remapped + pods + selecting("web", "app: web", "http") + calling("cart", "peers:80"), "headless-port-remap"},
		"a copy, and the pods' port dialled": {remapped + pods + selecting("web", "app: web", "http") + calling("cart", "peers:8080")},
		"not a copy":                         {remapped + pods + withPorts("web", "{port: 8080}"), "headless-port-remap"},
		"behind a route":                     {remapped + pods + route("HTTPRoute", "r", "backendRefs: [{name: peers, port: 80}]")},
		"only for scraping":                  {remapped + pods + serviceMonitor("m", "selector: {}, endpoints: [{port: web}]")},
	}.run(t)
}

func TestUnservedTargets(t *testing.T) {
	const rule, probe = "target-port-unserved spec.ports[0].targetPort", "ports: [{containerPort: 3000}], livenessProbe: {tcpSocket: {port: 3000}}"
	web := withPorts("web", "{port: 80}")
	stock := func(image, rest string) string {
		return workload("Deployment", "web", "app: web", "image: '"+image+"', ports: [{containerPort: 80}]"+rest)
	}
	cases{
		"probed elsewhere":          {web + running(probe), "targetPort is unset and so is 80"},
		"only undeclared":           {web + running("ports: [{containerPort: 3000}]")},
		"nothing declared":          {web + running("livenessProbe: {tcpSocket: {port: 3000}}")},
		"told it and probed":        {web + running("env: [{name: PORT, value: '3000'}], livenessProbe: {tcpSocket: {port: 3000}}"), "is given PORT=3000"},
		"told it, and served":       {withPorts("web", "{port: 3000}") + running("env: [{name: PORT, value: '3000'}], livenessProbe: {tcpSocket: {port: 3000}}")},
		"a stock image":             {withPorts("web", "{port: 8080}") + stock("nginx:1.27", ""), "on which nginx listens"},
		"a stock image, configured": {withPorts("web", "{port: 8080}") + stock("nginx:1.27", ", volumeMounts: [{name: conf}]")},
		"another maker's image":     {withPorts("web", "{port: 8080}") + stock("bitnami/nginx", "")},
		"started with it":           {web + running("ports: [{containerPort: 3000}], env: [{name: PORT, value: '3000'}]"), rule},
		"swapped":                   {withPorts("web", "{port: 3000, targetPort: 80}") + running(probe), rule},
		"declared by mistake":       {withPorts("web", "{port: 443, targetPort: 8443}") + running("ports: [{containerPort: 443}]")},
		"the same name":             {withPorts("web", "{name: metrics, port: 9090}") + running("ports: [{name: metrics, containerPort: 9419}]"), "set targetPort to 9419"},
		"an exporter's":             {withPorts("web", "{name: metrics, port: 9090}") + running("ports: [{name: exporter, containerPort: 9419}]"), "set targetPort to 9419"},
		"in an argument":            {web + running(probe+", args: ['--listen=0.0.0.0:80']")},
		"in a ConfigMap":            {web + running(probe) + manifest("v1", "ConfigMap", "c", "data: {site.conf: 'listen 80;'}")},
		"a silent container":        {web + running(probe+"}, {image: proxy")},
		"a health port":             {web + running("ports: [{name: healthz, containerPort: 3000}], livenessProbe: {httpGet: {port: healthz}}")},
		"a second Service":          {web + withPorts("api", "{port: 3000}") + running(probe)},
		"any name":                  {withPorts("web", "{name: http, port: 80}") + running("ports: [{name: app, containerPort: 3000}], livenessProbe: {httpGet: {port: app}}"), rule},
		"a second Service, by name": {web + selecting("api", "app: web", "app") + running("ports: [{name: app, containerPort: 3000}], livenessProbe: {httpGet: {port: app}}")},
		"a second port":             {withPorts("web", "{name: a, port: 3000}, {name: http, port: 80}") + running(probe)},
		"a metrics Service":         {withPorts("web-metrics", "{port: 9090}") + running(probe)},
	}.run(t)
}

func TestIstioProtocols(t *testing.T) {
	const rule, tls = "istio-port-protocol spec.ports[0].name", "ports: [{containerPort: 443}], args: [--tls-cert-file=a]"
	meshed := func(container string) string {
		return workload("Deployment", "web", `app: web, sidecar.istio.io/inject: "true"`, container)
	}
	named := func(name string) string { return withPorts("web", "{port: 443, name: "+name+"}") }
	grpc := meshed("image: a, readinessProbe: {grpc: {port: 443}}")
	istio := func(kind, spec string) string {
		return manifest("networking.istio.io/v1", kind, "r", "spec: {"+spec+"}")
	}
	routes := func(spec string) string {
		return istio("VirtualService", spec+", http: [{route: [{destination: {host: web}}]}]")
	}
	namespace := withMetadata("labels: {istio-injection: enabled}", manifest("v1", "Namespace", "shop", ""))
	cases{
		"a certificate":     {named("http") + meshed("image: a, "+tls), rule},
		"its own name":      {named("http2-tls") + meshed("image: a"), rule},
		"probed with HTTPS": {named("grpc") + meshed("image: a, readinessProbe: {httpGet: {port: 443, scheme: HTTPS}}"), rule},
		"probed with HTTP":  {named("http") + meshed("image: a, readinessProbe: {httpGet: {port: 443}}, "+tls)},
		"named for TLS":     {named("https-api") + meshed("image: a, "+tls)},
		"appProtocol wins":  {named("http, appProtocol: tls") + meshed("image: a, "+tls)},
		"wrong appProtocol": {named("https, appProtocol: http") + meshed("image: a, "+tls), "spec.ports[0].appProtocol"},
		"no sidecar":        {named("http") + running(tls)},
		"by its namespace":  {named("http") + namespace + workload("Deployment", "shop/web", "app: web", "image: a, "+tls), rule},
		"opted out":         {named("http") + namespace + workload("Deployment", "shop/web", `app: web, sidecar.istio.io/inject: "false"`, "image: a, "+tls)},
		"a data store":      {withPorts("web", "{name: http, port: 6379}") + meshed("image: 'library/redis:7'"), "start the name with tcp-"},

		"gRPC named http":   {named("http") + grpc, "start the name with grpc-"},
		"gRPC named so":     {named("grpc-api") + grpc},
		"gRPC by its name":  {named("http") + meshed("image: a, ports: [{name: grpc, containerPort: 443}]"), rule},
		"gRPC and HTTP":     {named("http") + meshed("image: a, ports: [{name: grpc, containerPort: 443}], livenessProbe: {httpGet: {port: grpc}}")},
		"gRPC on a second":  {withPorts("web", "{name: http, port: 80, targetPort: 443}, {name: grpc, port: 443}") + grpc},
		"gRPC, upgraded":    {named("http") + grpc + istio("DestinationRule", "host: web, trafficPolicy: {connectionPool: {http: {h2UpgradePolicy: UPGRADE}}}")},
		"routes for TCP":    {named("tcp-web") + routes("hosts: [web]"), "the HTTP routes of VirtualService r never apply"},
		"routes, sniffed":   {named("site") + routes("hosts: [web]")},
		"a gateway's route": {named("tcp-web") + routes("hosts: [web], gateways: [edge]")},
		"another's route":   {named("tcp-web") + routes("hosts: [shop]")},
	}.run(t)
}

func TestEndedTLS(t *testing.T) {
	const rule, prefix = "plain-text-to-tls-port spec.ports[0].targetPort", "service.beta.kubernetes.io/aws-load-balancer-"
	edge := func(annotation, target string) string {
		return withMetadata("annotations: {"+prefix+"ssl-cert: a, "+prefix+annotation+"}",
			service("web", "type: LoadBalancer, selector: {app: web}, ports: [{name: site, port: 443, targetPort: "+target+"}]"))
	}
	cases{
		"listed by name":     {edge("ssl-ports: 'a, site'", "https"), rule},
		"not listed":         {edge("ssl-ports: '8443'", "https")},
		"HTTP to the pods":   {edge("backend-protocol: http", "https"), rule},
		"TLS to the pods":    {edge("backend-protocol: ssl", "https")},
		"a number alone":     {edge("ssl-ports: '*'", "8443")},
		"a declared number":  {edge("ssl-ports: '*'", "443") + running("ports: [{containerPort: 443}]"), rule},
		"Istio's gateway":    {edge("ssl-ports: '*'", "https") + workload("Deployment", "web", "app: web", "image: istio/proxyv2, ports: [{name: https, containerPort: 8443}]")},
		"a named number":     {edge("ssl-ports: '*'", "8443") + running("ports: [{name: https, containerPort: 8443}]"), rule},
		"plain by its probe": {edge("ssl-ports: '*'", "https") + running("ports: [{name: https, containerPort: 8443}], livenessProbe: {httpGet: {port: https}}")},
	}.run(t)
}

func TestCopiedSelector(t *testing.T) {
	api, web := selecting("api", "app: api", "http")+deployment("api", "app: api"), deployment("web", "app: web")
	copied := selecting("web", "app: api", "http")
	cases{
		"copied":               {api + web + copied, "selector-wrong-workload spec.selector"},
		"corrected":            {api + web + selecting("web", "app: web", "http")},
		"a second name":        {api + copied},
		"behind a proxy":       {api + web + copied + selecting("web-origin", "app: web", "http")},
		"a worker of its name": {api + copied + workload("Deployment", "web", "app: web", "image: web")},
		"switched to green": {web + selecting("web", "app: green", "http") + selecting("web-green", "app: green", "http") +
			deployment("web-green", "app: green")},
	}.run(t)
}

func TestUnsetNamespace(t *testing.T) {
	other := withPorts("shop/admin", "{port: 81}")
	cases{
		"the Service":      {withPorts("web", "{port: 80}") + other + deployment("shop/web", "app: web"), "Service web has no namespace"},
		"the workload":     {withPorts("shop/web", "{port: 80}") + other + deployment("web", "app: web"), "Deployment web has no namespace"},
		"not the only one": {withPorts("web", "{port: 80}") + withPorts("api", "{port: 80}") + other + deployment("shop/web", "app: web")},
		"a route":          {other + deployment("shop/web", "app: web") + ingressTo("i", "{service: {name: admin, port: {number: 81}}}"), "Ingress i has no namespace"},
		"a monitor":        {other + deployment("shop/web", "app: web") + serviceMonitor("m", "selector: {}"), "ServiceMonitor m has no namespace"},
		"one that looks":   {other + deployment("shop/web", "app: web") + serviceMonitor("m", "selector: {}, namespaceSelector: {any: true}")},
		"just the two":     {withPorts("web", "{port: 80}") + deployment("shop/web", "app: web")},
		"from a chart":     {withMetadata("labels: {heritage: Helm}", withPorts("web", "{port: 80}")) + other + deployment("shop/web", "app: web")},
	}.run(t)
}

func TestAddressClaims(t *testing.T) {
	claim := func(name, annotations, port, rest string) string {
		return withMetadata("annotations: {"+annotations+"}", service(name, "type: LoadBalancer, ports: [{port: "+port+"}], "+rest))
	}
	const ip, local = "loadBalancerIP: 192.0.2.1", "externalTrafficPolicy: Local, selector: "
	const metal, shared = "metallb.io/loadBalancerIPs: 192.0.2.1", "metallb.universe.tf/loadBalancerIPs: 192.0.2.1, metallb.io/allow-shared-ip: k"
	const byCilium = "lbipam.cilium.io/ips: '2001:db8::1, 192.0.2.1', lbipam.cilium.io/sharing-key: k"
	const across = byCilium + ", lbipam.cilium.io/sharing-cross-namespace: "
	cases{
		"one port":         {claim("a", "", "53", ip) + claim("b", "", "53", ip), "warning wiring/load-balancer-ip-conflict spec.loadBalancerIP"},
		"two protocols":    {claim("a", "", "53", ip) + claim("b", "", "53, protocol: UDP", ip)},
		"two controllers":  {claim("a", "", "53", ip) + claim("b", "", "53", ip+", loadBalancerClass: a.example/b")},
		"no load balancer": {claim("a", "", "53", ip) + service("b", "ports: [{port: 53}], "+ip)},
		"two clusters":     {in("a/x.yaml dev") + claim("a", "", "53", ip) + in("b/x.yaml prod") + claim("b", "", "53", ip)},
		"a pool in view":   {claim("a", "", "53", ip) + claim("b", "", "80", ip) + manifest("metallb.io/v1beta1", "IPAddressPool", "p", ""), "MetalLB needs one sharing key"},
		"field and key":    {claim("a", metal, "53", "") + claim("b", "", "80", ip), "error wiring/load-balancer-ip-conflict spec.loadBalancerIP"},
		"a refused list":   {claim("a", "metallb.io/loadBalancerIPs: '192.0.2.1,192.0.2.2'", "53", "") + claim("b", metal, "53", "")},
		"a pair":           {claim("a", "metallb.io/loadBalancerIPs: '2001:db8::1,192.0.2.1'", "53", "") + claim("b", metal, "53", ""), "Service a also asks"},
		"one has the key":  {claim("a", metal, "53", "") + claim("b", shared, "80", ""), "needs one sharing key"},
		"shared":           {claim("x/a", shared, "53", "") + claim("y/b", shared, "80", "")},
		"a third's port":   {claim("a", shared, "53", "") + claim("b", shared, "80", "") + claim("c", shared, "80", ""), "Service b also asks"},
		"two policies":     {claim("a", shared, "53", local+"{app: a}") + claim("b", shared, "80", "selector: {app: a}"), "externalTrafficPolicy"},
		"Local, same pods": {claim("a", shared, "53", local+"{app: a}") + claim("b", shared, "80", local+"{app: a}")},
		"Local, others":    {claim("a", shared, "53", local+"{app: a}") + claim("b", shared, "80", local+"{app: b}"), "externalTrafficPolicy"},
		"an unknown key":   {claim("a", shared, "53", "") + claim("b", metal+`, metallb.io/allow-shared-ip: "?"`, "80", "")},
		"Cilium, shared":   {claim("x/a", byCilium, "53", "") + claim("x/b", byCilium, "80", "")},
		"Cilium, consent":  {claim("x/a", across+"'y'", "53", "") + claim("y/b", across+"'*'", "80", "")},
		"Cilium, one side": {claim("x/a", across+"'y'", "53", "") + claim("y/b", byCilium, "80", ""), "address 2001:db8::1", "across namespaces"},
	}.run(t)
}

func TestWrittenEndpoints(t *testing.T) {
	const link, ports = "kubernetes.io/service-name: db", "ports: [{name: pg, port: 5432}]"
	local, selected := service("db", "internalTrafficPolicy: Local, "+ports), service("db", "selector: {app: db}, "+ports)
	listing := func(endpoint string) string { return slice(link, ports+"\nendpoints: [{"+endpoint+"}]") }
	endpoints := func(address string) string {
		return manifest("v1", "Endpoints", "db", "subsets: [{"+ports+", addresses: [{"+address+"}]}]")
	}
	cases{
		"no node":                 {local + listing("addresses: [10.0.0.1]"), "endpoints-not-local spec.internalTrafficPolicy"},
		"a node in another slice": {local + listing("addresses: [10.0.0.1]") + listing("addresses: [10.0.0.2], nodeName: a")},
		"Endpoints with no node":  {local + endpoints("ip: 10.0.0.1"), "endpoints-not-local"},
		"Endpoints with a node":   {local + endpoints("ip: 10.0.0.1, nodeName: a")},
		"beside a selector":       {selected + endpoints("ip: 10.0.0.1"), "slice-beside-selector spec.selector"},
		"a suffix in the label":   {service("db", ports) + slice(link+"-svc", ports), `did you mean "db"?`},
		"the controller's own":    {selected + endpoints("ip: 10.0.0.1, targetRef: {kind: Pod}")},
		"a placeholder":           {selected + manifest("v1", "Endpoints", "db", "subsets: []")},
		"headless, no number":     {service("db", "clusterIP: None, "+ports) + slice(link, "ports: [{name: pg}]")},
	}.run(t)
}

func TestWhatExcusesASelector(t *testing.T) {
	first, script := selecting("first", "app: web, broker: '0'", "http")+deployment("web", "app: web"), "data: {init.sh: 'L=\"broker=$ID\"; kubectl label pod $POD $L'}"
	alternative := func(dir, name, ports string) string {
		return in(dir+"/x.yaml") + selecting("shop/"+name, "app: web", "8080") + workload("Deployment", "shop/"+name, "app: web", "image: "+name+ports)
	}
	const declared = ", ports: [{containerPort: 8080}]"
	cases{
		"a pod that labels itself": {first + manifest("v1", "ConfigMap", "c", script)},
		"another server": {selecting("web", "app: web", "http") + deployment("web", "app: web") +
			workload("Deployment", "console", "app: web", "image: console, ports: [{name: ui, containerPort: 8080}]")},
		"a canary's misspelt port": {selecting("web", "app: web", "http") + deployment("web", "app: web") +
			workload("Deployment", "canary", "app: web", "image: 'web:2', ports: [{name: htp, containerPort: 8080}]"), "selector-too-broad"},
		"no script":               {first, "selector-unmatched"},
		"every workload is taken": {selecting("agent", "run: agent", "80") + selecting("web", "app: web", "http") + deployment("web", "app: web")},
		"one is not":              {selecting("agent", "run: agent", "80") + deployment("web", "app: web"), "selector-unmatched"},
		"two sets of examples": {alternative("a1", "a", declared) + alternative("a2", "a", declared) + alternative("b1", "b", "") + alternative("b2", "b", "") +
			in("c/x.yaml") + workload("Deployment", "shop/c", "app: web", "image: c")},
	}.run(t)
}

func TestPodsThatAProgramLabels(t *testing.T) {
	const unmatched = "selector-unmatched"
	role := func(verb string) string {
		return manifest("rbac.authorization.k8s.io/v1", "ClusterRole", "r", "rules: [{apiGroups: [''], resources: [pods], verbs: [get, "+verb+"]}]")
	}
	hook := func(selector, labels string) string {
		return selecting("hook", selector, "http") + deployment("hook", labels)
	}
	cases{
		"allowed to":        {hook("disks.io/ready: hook", "app: manager") + role("patch")},
		"not allowed to":    {hook("disks.io/ready: hook", "app: manager") + role("list"), unmatched},
		"another group's":   {hook("disks.io/ready: hook", "app: manager") + strings.Replace(role("patch"), "[''], resources: [pods]", "[apps], resources: ['*']", 1), unmatched},
		"an ordinary key":   {hook("app.kubernetes.io/name: hook", "app: manager") + role("patch"), unmatched},
		"another value":     {hook("disks.io/ready: hook", "disks.io/ready: other") + role("patch"), unmatched},
		"a misspelt key":    {hook("disks.io/raedy: hook", "disks.io/ready: hook") + role("patch"), unmatched},
		"an elected leader": {hook("app: manager, is-leader: 'true'", "app: manager") + role("update")},
		"a key of no owner": {hook("ready: hook", "app: manager") + role("patch"), unmatched},
	}.run(t)
}

func TestAChartWithOnlyJobsHasItsPodsElsewhere(t *testing.T) {
	web := selecting("web", "tier: web", "8080")
	expect(t, "a Job", checkAsChart(t, web+manifest("batch/v1", "Job", "migrate", "spec: {template: "+template("app: a", "image: a")+"}")))
	expect(t, "a Deployment", checkAsChart(t, web+deployment("api", "app: a")), "selector-unmatched")
}

func TestTwoDefinitionsOfAWorkloadDoNotShareAService(t *testing.T) {
	web, other := selecting("web", "app: web", "8080")+deployment("web", "app: web"), "image: web, ports: [{containerPort: 9090}]"
	cases{
		"one name":         {web + in("next.yaml") + workload("Deployment", "web", "app: web", other)},
		"with a namespace": {web + in("next.yaml") + workload("Deployment", "shop/web", "app: web", other)},
		"two names":        {web + in("next.yaml") + workload("DaemonSet", "web", "app: web", other), "selector-too-broad"},
	}.run(t)
}

func TestAChartsServiceForThePodsOfAnother(t *testing.T) {
	own := selecting("release-name-query", "app: query", "http") + deployment("release-name-query", "app: query")
	expect(t, "a sidecar elsewhere", checkAsChart(t, own+selecting("sidecar", "app: prometheus", "10901")))
	expect(t, "a workload with no Service", checkAsChart(t, own+deployment("store", "app: store")+selecting("sidecar", "app: prometheus", "10901")), "selector-unmatched")
	expect(t, "a word of its own", checkAsChart(t, own+selecting("metrics", "app: query-metrics", "9090")), "selector-unmatched")
	expect(t, "its own release", checkAsChart(t, own+selecting("metrics", "app: release-name", "9090")), "selector-unmatched")
}

func TestANamespaceThatIsYetToBeChosen(t *testing.T) {
	apart := func(serviceNamespace, podNamespace string) string {
		return in("a/x.yaml") + selecting(serviceNamespace+"/web", "app: web", "http") + in("b/x.yaml") + deployment(podNamespace+"/web", "app: web")
	}
	cases{
		"two that are stated": {apart("shop", "blog"), "but in namespace blog"},
		"a placeholder":       {apart("shop", "${NAMESPACE}")},
		"Kubebuilder's":       {apart("system", "blog")},
	}.run(t)
}

func TestAHookTakesTrafficOnlyWhileTheReleaseServes(t *testing.T) {
	job := func(hook string) string {
		return selecting("web", "app: web", "8080") + deployment("web", "app: web") +
			withMetadata("annotations: {helm.sh/hook: "+hook+"}", manifest("batch/v1", "Job", "j", "spec: {template: "+template("app: web", "image: a")+"}"))
	}
	cases{
		"upgrading":         {job("'pre-install,pre-upgrade'"), "selector-too-broad"},
		"once installed":    {job("post-install"), "selector-too-broad"},
		"before installing": {job("pre-install")},
		"uninstalling":      {job("post-delete")},
	}.run(t)
}

func TestTheLabelsOfAChartByItselfMeetNoOtherUnit(t *testing.T) {
	check := func(source string, isChart bool) []models.Finding {
		objects, rendered := parse(t, source), map[*models.Object]graph.Rendered{}
		for _, object := range objects {
			if unit := object.Source.Unit; isChart && unit == "/repo/chart" {
				rendered[object] = graph.Rendered{Unit: unit, Root: unit + "/Chart.yaml"}
			}
		}
		return checkObjects(objects, Options{Rendered: rendered})
	}
	web, pods := selecting("default/web", "app: web", "8080"), deployment("default/web", "app: web")
	other := workload("Deployment", "default/other", "app: web", "image: other, ports: [{containerPort: 9000}]")
	for name, c := range map[string][3]string{
		"its Service": {web + pods, other, "selector-too-broad"},
		"its pods":    {other, web + pods, "selector-too-broad"},
	} {
		source := in("chart/x.yaml") + c[0] + in("plain/x.yaml") + c[1]
		expect(t, name+", deployed", check(source, false), c[2])
		expect(t, name+", a chart", check(source, true))
		expect(t, name+", in a declared cluster", check(strings.ReplaceAll(source, "x.yaml", "x.yaml prod"), true), c[2])
	}
	expect(t, "a Service that states its namespace", checkAsChart(t, selecting("shop/web", "app: web", "8080")+pods))
}

func TestValuesThatAreFilledInLater(t *testing.T) {
	encrypted := selecting("shop/web", "app: web", "8080") + deployment("shop/web", `app: "ENC[AES256_GCM,data:Y4v8,type:str]"`) + "sops: {version: 3.9.0}\n"
	cases{
		"a target":         {selecting("web", "app: web", "$HTTP_PORT") + deployment("web", "app: web")},
		"encrypted labels": {encrypted},
		"beside those":     {encrypted + selecting("blog/api", "app: apii", "8080") + deployment("blog/api", "app: api"), "selector-unmatched"},
	}.run(t)
}

func TestPodsThatRunOnlyAtTimes(t *testing.T) {
	rollout := manifest("argoproj.io/v1alpha1", "Rollout", "preview", "spec: {selector: {matchLabels: {app: web}}, template: "+template("app: web", serving)+
		", strategy: {canary: {steps: [{experiment: {templates: [{metadata: {labels: {app: preview}}}]}}]}}}")
	cron := func(suspend string) string {
		return selecting("web", "app: web", "8080") + deployment("web", "app: web") +
			manifest("batch/v1", "CronJob", "j", "spec: {suspend: "+suspend+", jobTemplate: {spec: {template: "+template("app: web", "image: a")+"}}}")
	}
	cases{
		"an experiment's":     {rollout + selecting("preview", "app: preview", "http")},
		"no experiment's":     {rollout + selecting("preview", "app: previews", "http"), "selector-unmatched"},
		"a CronJob":           {cron("false"), "selector-too-broad"},
		"a suspended CronJob": {cron("true")},
	}.run(t)
}
