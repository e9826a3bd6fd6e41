package wiring

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/svcc-dev/svcc/compiler/internal/check/checktest"
	"github.com/svcc-dev/svcc/compiler/internal/graph"
	"github.com/svcc-dev/svcc/compiler/internal/read"
	"github.com/svcc-dev/svcc/models"
)

// manifest returns one document. The name may be written namespace/name.
func manifest(apiVersion, kind, name, body string) string {
	metadata := fmt.Sprintf("name: %q", name)
	if namespace, bare, found := strings.Cut(name, "/"); found {
		metadata = fmt.Sprintf("name: %q, namespace: %q", bare, namespace)
	}
	return fmt.Sprintf("---\napiVersion: %s\nkind: %s\nmetadata: {%s}\n%s\n", apiVersion, kind, metadata, body)
}

func service(name, spec string) string { return manifest("v1", "Service", name, "spec: {"+spec+"}") }

func selecting(name, selector, target string) string {
	return service(name, "selector: {"+selector+"}, ports: [{port: 80, targetPort: "+target+"}]")
}

func template(labels, container string) string {
	return "{metadata: {labels: {" + labels + "}}, spec: {containers: [{" + container + "}]}}"
}

func workload(kind, name, labels, container string) string {
	return manifest("apps/v1", kind, name, "spec: {template: "+template(labels, container)+"}")
}

const serving = "image: web, ports: [{name: http, containerPort: 8080}]"

func deployment(name, labels string) string { return workload("Deployment", name, labels, serving) }

func slice(labels, body string) string {
	return "---\napiVersion: discovery.k8s.io/v1\nkind: EndpointSlice\nmetadata: {name: s, labels: {" + labels + "}}\naddressType: IPv4\n" + body + "\n"
}

func in(file string) string { return "# file: " + file + "\n" }

// cases maps a name to an input followed by the findings that it must give.
type cases map[string][]string

func (all cases) run(t *testing.T) {
	t.Helper()
	for name, c := range all {
		objects := parse(t, c[0])
		unchanged := checktest.Snapshot(t, objects...)
		expect(t, name, checkObjects(objects, Options{}), c[1:]...)
		unchanged()
	}
}

func TestConflicts(t *testing.T) {
	node := func(name string) string { return service(name, "type: NodePort, ports: [{port: 80, nodePort: 30080}]") }
	const conflict, twice, undeclared = "error wiring/node-port-conflict", "error wiring/duplicate-service", "warning wiring/undeclared-clusters"
	plain := service("web", "")
	app := func(labels string) string { return selecting("web", labels, "http") + deployment("d", labels) }
	cases{
		"TCP and UDP in one Service": {service("a", "type: NodePort, ports: [{port: 53, nodePort: 30053}, {port: 53, nodePort: 30053, protocol: UDP}]")},
		"TCP and UDP in two":         {node("a") + service("b", "type: NodePort, ports: [{port: 53, nodePort: 30080, protocol: UDP}]"), conflict},
		"health check":               {node("a") + service("b", "type: LoadBalancer, externalTrafficPolicy: Local, healthCheckNodePort: 30080"), "health-check node port 30080"},
		"not a claim on ClusterIP":   {node("a") + service("b", "ports: [{port: 80, nodePort: 30080}]")},
		"headless":                   {service("a", "clusterIP: None") + service("b", "clusterIP: None, clusterIPs: [None]")},
		"second family": {
			service("a", `clusterIP: 10.0.0.1, clusterIPs: [10.0.0.1, "fd00::1"]`) + service("b", `clusterIP: "fd00:0::1", clusterIPs: ["fd00:0::1"]`),
			"error wiring/cluster-ip-conflict spec.clusterIP",
		},
		"generated names":            {node("") + node(""), conflict},
		"a duplicate claims once":    {node("a") + node("a"), twice},
		"unset and default":          {node("a") + node("default/a"), "warning wiring/duplicate-service"},
		"two namespaces":             {service("a/web", "") + service("b/web", "") + plain},
		"unknown namespaces":         {service("?/web", "") + service("?/web", "")},
		"a patch is no definition":   {node("a") + node("a") + "patch: true\n"},
		"Knative's Service":          {plain + manifest("serving.knative.dev/v1", "Service", "web", "")},
		"an earlier release":         {in("bundle/x.yaml") + plain + in("catalog/v0.2.0/x.yaml") + plain},
		"a name like a version":      {in("bundle/x.yaml") + plain + in("catalog/v2/x.yaml") + plain, undeclared},
		"across directories":         {in("a/x.yaml") + node("a") + in("b/x.yaml") + node("b"), conflict},
		"declared clusters":          {in("a/x.yaml dev") + node("a") + in("b/x.yaml prod") + node("a") + in("c/x.yaml test") + node("b")},
		"within a declared cluster":  {in("a/x.yaml prod") + plain + in("b/x.yaml prod") + plain, twice},
		"environments":               {in("dev/x.yaml") + plain + node("a") + in("prod/x.yaml") + plain + node("b") + in("qa/x.yaml") + plain + node("a"), undeclared},
		"twice in an environment":    {in("dev/x.yaml") + plain + in("prod/x.yaml") + plain + plain, undeclared, twice},
		"shared by the environments": {in("dev/x.yaml") + plain + node("a") + in("prod/x.yaml") + plain + in("base/x.yaml") + node("b"), undeclared, conflict},
		"trees of environments": {
			in("dev/web/x.yaml") + plain + in("prod/web/x.yaml") + plain + in("dev/a/x.yaml") + node("a") + in("prod/b/x.yaml") + node("b") + in("prod/c/x.yaml") + node("c"),
			undeclared, "is already the node port of Service b",
		},
		"variants in one directory":      {in("cpu.yaml") + app("app: a") + in("gpu.yaml") + app("app: a"), "warning wiring/duplicate-service"},
		"a copy that kept the name":      {in("a.yaml") + app("app: a") + in("b.yaml") + app("app: b"), twice},
		"variants in a declared cluster": {in("cpu.yaml prod") + app("app: a") + in("gpu.yaml prod") + app("app: a"), twice},
		"a stand-in in another server":   {service("ops/api", "") + in("inner.yaml") + service("ops/api", "type: ExternalName, externalName: api.ops.svc.cluster.local")},
		"a loop in one file":             {service("ops/api", "") + service("ops/api", "type: ExternalName, externalName: api.ops.svc.cluster.local"), twice},
		"an alias of another":            {service("ops/api", "") + in("inner.yaml") + service("ops/api", "type: ExternalName, externalName: api.shop.svc"), twice},
		"no cross-talk":                  {in("dev/x.yaml") + selecting("web", "app: a", "http") + deployment("a", "app: a") + in("prod/x.yaml") + selecting("web", "app: b", "grpc"), undeclared},
	}.run(t)
}

func TestDumpsOfOneObjectAreNoDuplicates(t *testing.T) {
	dump := func(file, uid string) string {
		return in(file) + "apiVersion: v1\nkind: Service\nmetadata: {name: web, uid: " + uid + ", resourceVersion: '7'}\nspec: {ports: [{port: 80}]}\n---\n"
	}
	cases{
		"one object":  {dump("before.yaml", "a1") + dump("after.yaml", "a1")},
		"two objects": {dump("before.yaml", "a1") + dump("after.yaml", "b2"), "wiring/duplicate-service"},
	}.run(t)
}

func TestAServiceThatMayNotExistConflictsWithNothing(t *testing.T) {
	const spec = "clusterIP: 10.0.0.1"
	objects := parse(t, service("a", spec)+service("a", spec)+service("b", spec))
	for _, object := range objects[1:] {
		object.Repeat = &models.Value{Kind: models.KindUnknown}
	}
	expect(t, "count is unknown", checkObjects(objects, Options{}))
}

func TestSelectors(t *testing.T) {
	const unmatched, undeclared, broad = "wiring/selector-unmatched", "wiring/target-port-undeclared", "wiring/selector-too-broad"
	web, other := selecting("web", "app: web", "http"), deployment("other", "app: other")
	pods := template("app: web", serving)
	var crowd string
	for i := range 200 {
		crowd += deployment(fmt.Sprint("d", i), fmt.Sprintf("team: a, app: %03d-service", i))
	}
	patch := func(container string) string {
		return manifest("apps/v1", "Deployment", "web", "patch: true\nspec: {template: {spec: {containers: [{"+container+"}]}}}")
	}
	cases{
		"a typo in a crowd":           {selecting("s", "team: a, app: 150-servise", "80") + crowd, "nearest is Deployment d150,"},
		"an early typo in a crowd":    {selecting("s", "team: a, app: x150-service", "80") + crowd, "nearest is Deployment d150,"},
		"a patch of the image":        {web + workload("Deployment", "web", "app: web", "image: a") + patch("image: b"), undeclared},
		"a patch of the ports":        {web + workload("Deployment", "web", "app: web", "image: a") + patch(serving)},
		"no workloads":                {web},
		"another workload":            {web + other, unmatched},
		"misspelt value":              {web + other + deployment("site", "app: wbe"), "nearest is Deployment site, whose pods have `app: wbe`"},
		"misspelt key":                {web + deployment("site", "ap: web"), "`ap: web`"},
		"labels on the workload only": {web + deployment("web", ""), "no label `app`"},
		"another namespace":           {selecting("a/web", "app: web", "80") + deployment("b/web", "app: web"), "has these labels, but in namespace b"},
		"only other namespaces":       {selecting("a/web", "app: web", "80") + deployment("b/other", "app: other")},
		"namespace set later":         {web + deployment("shop/web", "app: web") + selecting("ops/api", "app: api", "http") + deployment("api", "app: api")},
		"ExternalName":                {service("web", "type: ExternalName, externalName: a.example, selector: {app: web}") + other},
		"kube-system":                 {selecting("kube-system/dns", "k8s-app: kube-dns", "53") + other},
		"controller labels": {
			selecting("a", "statefulset.kubernetes.io/pod-name: db-0", "http") + selecting("b", "app: db, apps.kubernetes.io/pod-index: '0'", "http") +
				selecting("c", "job-name: x", "80") + selecting("d", "app: db, role: master", "80") + workload("StatefulSet", "db", "app: db", serving),
		},
		"wrong beside a controller label": {selecting("db", "app: bd, pod-template-hash: x", "80") + deployment("db", "app: db"), unmatched},
		"rollout stage labels": {selecting("web", "app: web, track: canary", "http") + manifest("argoproj.io/v1alpha1", "Rollout", "web",
			"spec: {selector: {}, strategy: {canary: {canaryMetadata: {labels: {track: canary}}}}, template: "+pods+"}")},
		"operator by name":  {selecting("db", "app: db, cluster: main", "5432") + deployment("pool", "app: db") + manifest("db.example/v1", "Postgres", "main", "spec: {}")},
		"operator, no hint": {web + other + manifest("db.example/v1", "Postgres", "main", "spec: {}")},
		"no operator":       {web + other + manifest("monitoring.coreos.com/v1", "ServiceMonitor", "web", "spec: {}"), unmatched},
		"bare Pod":          {web + other + "---\napiVersion: v1\nkind: Pod\nmetadata: {name: p, labels: {app: web}}\nspec: {containers: [{" + serving + "}]}\n"},
		"CronJob":           {web + other + manifest("batch/v1", "CronJob", "c", "spec: {jobTemplate: {spec: {template: "+pods+"}}}")},
		"deep custom kind":  {selecting("web", "app: web", "grpc") + manifest("a.example/v1", "Set", "c", "spec: {groups: [{job: {template: "+pods+"}}]}"), undeclared},
		"DeploymentConfig":  {selecting("web", "app: web, deploymentconfig: d", "http") + manifest("apps.openshift.io/v1", "DeploymentConfig", "d", "spec: {template: "+pods+"}")},
		"unknown label":     {web + deployment("web", `app: "?"`)},
		"unknown template":  {web + other + manifest("apps/v1", "Deployment", "d", `spec: {template: "?"}`)},
		"unknown selector":  {selecting("web", `app: "?"`, "80") + other},
		"unknown ports":     {web + workload("Deployment", "web", "app: web", `ports: "?"`)},
		"patched Service":   {web + other + service("web", "selector: {app: other}") + "patch: true\n"},

		"number needs no declaration": {selecting("web", "app: web", "9999") + deployment("web", "app: web")},
		"quoted number":               {selecting("web", "app: web", `"8080"`) + deployment("web", "app: web")},
		"protocol":                    {service("web", "selector: {app: web}, ports: [{port: 80, targetPort: http, protocol: UDP}]") + deployment("web", "app: web"), "is TCP but this port is UDP"},
		"injected port":               {selecting("web", "app: web", "http-envoy-prom") + deployment("web", "app: web")},
		"ordinary init container":     {web + workload("Deployment", "web", "app: web", "image: a}], initContainers: [{"+serving), undeclared},
		"native sidecar":              {web + workload("Deployment", "web", "app: web", "image: a}], initContainers: [{restartPolicy: Always, "+serving)},
		"a job without the name":      {web + deployment("web", "app: web") + manifest("batch/v1", "Job", "j", "spec: {template: "+template("app: web", "image: web")+"}")},
		"a workload without the name": {web + deployment("web", "app: web") + workload("DaemonSet", "agent", "app: web", "image: web"), broad},
		"canary without declarations": {selecting("web", "app: web", "8080") + deployment("web", "app: web") + workload("Deployment", "canary", "app: web", "image: 'web:2'")},
		"worker from the same image":  {selecting("web", "app: web", "8080") + deployment("web", "app: web") + workload("Deployment", "w", "app: web", "image: web, args: [work]"), broad},
		"each takes its own port": {service("web", "selector: {app: web}, ports: [{port: 80, targetPort: http}, {port: 81, targetPort: admin}]") +
			deployment("web", "app: web") + workload("Deployment", "admin", "app: web", "ports: [{name: admin, containerPort: 81}]")},
		"worker set apart by its environment": {selecting("web", "app: web", "8080") + deployment("web", "app: web") + workload("Deployment", "w", "app: web", "image: web"), broad},
		"a job, nothing declared": {selecting("web", "app: web", "80") + workload("Deployment", "web", "app: web", "image: a") +
			manifest("batch/v1", "Job", "j", "spec: {template: "+template("app: web", "image: a")+"}"), "takes in Job j"},
		"declared only in another unit": {in("a/x.yaml") + selecting("web", "app: web", "8080") + workload("Deployment", "a", "app: web", "image: a") +
			in("b/x.yaml") + deployment("b", "app: web")},
		"UDP forgotten": {selecting("web", "app: web", "53") + workload("Deployment", "d", "app: web", "ports: [{containerPort: 53, protocol: UDP}]"), "only as UDP"},
		"TCP beside UDP": {service("web", "selector: {app: web}, ports: [{name: t, port: 53}, {name: u, port: 53, protocol: UDP}]") +
			workload("Deployment", "d", "app: web", "ports: [{containerPort: 53, protocol: UDP}]")},
		"an add-on's namespace": {selecting("addons/exporter", "app: exporter", "80") + other},
		"a kubeadm patch":       {web + manifest("v1", "Pod", "web", "spec: {containers: [{name: web}]}")},
		"Helm's test pod": {web + deployment("web", "app: web") +
			"---\napiVersion: v1\nkind: Pod\nmetadata: {name: t, labels: {app: web}, annotations: {helm.sh/hook: test}}\nspec: {containers: [{image: a}]}\n"},
		"placeholder in a label":       {web + deployment("web", `app: "${APP}"`)},
		"another kustomization's pods": {in("a/x.yaml") + web + deployment("web", "app: web") + in("b/x.yaml") + workload("Job", "j", "app: web", "image: j")},
	}.run(t)
}

func TestAServiceWhosePodsAreDeployedFromElsewhere(t *testing.T) {
	paste := in("paste/all.yaml") + selecting("paste", "app: paste", "8080") + deployment("paste", "app: paste")
	cases{
		"beside another application": {paste + in("stats/service.yaml") + selecting("stats", "app: stats", "8080")},
		"a misspelling of its label": {paste + in("stats/service.yaml") + selecting("stats", "app: pasle", "8080"), "wiring/selector-unmatched"},
		"a workload with no Service": {
			in("workloads/a.yaml") + deployment("paste", "app: paste") + in("services/a.yaml") + selecting("stats", "app: stats", "8080"), "wiring/selector-unmatched",
		},
	}.run(t)
}

func TestSlices(t *testing.T) {
	const link, one = "kubernetes.io/service-name: db", "endpoints: [{addresses: [10.0.0.1]}]"
	db, fitting := service("db", "ports: [{name: pg, port: 5432}]"), "ports: [{name: pg, port: 6432}]\n"
	selected := service("db", "selector: {app: db}, ports: [{name: pg, port: 5432}]")
	cases{
		"numbers may differ":    {db + slice(link, fitting+one)},
		"protocol":              {db + slice(link, "ports: [{name: pg, port: 1, protocol: UDP}]"), "wiring/slice-port-unmatched ports[0].protocol"},
		"no ports":              {db + slice(link, one), "the slice has no ports"},
		"another namespace":     {service("a/db", "") + strings.Replace(slice(link, ""), "name: s,", "name: s, namespace: b,", 1), "the slice is in namespace b"},
		"misspelt name":         {service("ledger", "") + slice("kubernetes.io/service-name: ledgre", ""), `did you mean "ledger"?`},
		"renamed Service":       {service("qa-db", "") + slice(link, ""), `did you mean "qa-db"?`},
		"namesake with a slice": {service("qa-db", "") + slice("kubernetes.io/service-name: qa-db", "") + slice(link, "")},
		"Endpoints":             {db + manifest("v1", "Endpoints", "db", "subsets: [{ports: [{name: pg, port: 1}, {port: 5432}]}]"), "slice-port-unmatched subsets[0].ports[1].name"},
		"Service out of view":   {slice(link, "ports: [{name: x, port: 1}]")},
		"headless, no ports":    {service("db", "clusterIP: None") + slice(link, fitting+"endpoints: [{addresses: [10.0.0.1, 10.0.0.2]}]")},
		"unknown name":          {db + slice(link, `ports: [{name: "?", port: "?"}]`)},
		"misspelt label":        {slice("kubernetes.io/servicename: db", ""), "rename the label"},
		"multi-cluster":         {slice("multicluster.kubernetes.io/service-name: db", "")},
		"patch":                 {slice("", "patch: true")},
		"controller's slice":    {selected + slice(link+", endpointslice.kubernetes.io/managed-by: endpointslice-controller.k8s.io", fitting+one)},
		"selector, once":        {selected + slice(link, fitting) + slice(link, fitting), "wiring/slice-beside-selector spec.selector"},
		"across slices":         {db + slice(link, fitting+one) + slice(link, fitting+one), "wiring/duplicate-endpoint"},
		"a slice for each port": {slice(link, fitting+one) + slice(link, "ports: [{name: admin, port: 1}]\n"+one)},
		"two hostnames":         {slice(link, "endpoints: [{addresses: [10.0.0.1], hostname: a}, {addresses: [10.0.0.1], hostname: b}]")},
		"may be dual-stack":     {service("db", "ipFamilies: [IPv6], ipFamilyPolicy: PreferDualStack") + slice(link, one)},
		"unready needs no hint": {service("db", "trafficDistribution: PreferClose") + slice(link, "endpoints: [{addresses: [10.0.0.1], conditions: {ready: false}}]")},
	}.run(t)
}

func route(kind, name, rule string) string {
	return manifest("gateway.networking.k8s.io/v1", kind, name, "spec: {rules: [{"+rule+"}]}")
}

func TestBackends(t *testing.T) {
	const missing = "wiring/backend-port-missing"
	web := service("shop/web", "ports: [{name: http, port: 80, targetPort: 8080}]")
	ingress := func(port string) string {
		return manifest("networking.k8s.io/v1", "Ingress", "shop/i", "spec: {rules: [{http: {paths: [{backend: {service: {name: web, port: {"+port+"}}}}]}}]}")
	}
	cases{
		"by name and number":           {web + ingress("name: http") + ingress("number: 80")},
		"wrong name":                   {web + ingress("name: https"), missing + " spec.rules[0].http.paths[0].backend.service.port.name"},
		"the targetPort":               {web + ingress("number: 8080"), "8080 is a targetPort"},
		"use-annotation":               {web + ingress("name: use-annotation")},
		"v1beta1":                      {web + manifest("extensions/v1beta1", "Ingress", "shop/i", "spec: {backend: {serviceName: web, servicePort: 81}}"), missing},
		"ExternalName":                 {service("shop/web", "type: ExternalName, externalName: a.example, ports: [{port: 1}]") + ingress("number: 443")},
		"out of view":                  {service("other/db", "ports: [{port: 1}]") + ingress("number: 443")},
		"gRPC":                         {web + route("GRPCRoute", "shop/r", "backendRefs: [{name: web, port: 81}]"), missing},
		"UDP":                          {web + route("UDPRoute", "shop/r", "backendRefs: [{name: web, port: 80}]"), "has no UDP port 80"},
		"mirror":                       {web + route("HTTPRoute", "shop/r", "filters: [{requestMirror: {backendRef: {name: web, port: 81}}}]"), missing},
		"across namespaces":            {web + route("TLSRoute", "edge/r", "backendRefs: [{name: web, port: 81}, {name: web, namespace: shop, port: 82}]"), noService, "port 82", "ReferenceGrant"},
		"not a Service":                {web + route("HTTPRoute", "shop/r", "backendRefs: [{name: web, kind: ServiceImport, port: 81}, {name: web, group: a.example, port: 81}]")},
		"another unit's, no namespace": {in("a/x.yaml") + web + in("b/x.yaml") + route("TCPRoute", "r", "backendRefs: [{name: web, port: 81}]")},
	}.run(t)
}

func TestStaleReferencesAreNotFollowed(t *testing.T) {
	objects := parse(t, service("web", "ports: [{port: 80}]")+service("pre-web", "ports: [{port: 81}]")+service("api", "ports: [{port: 80}]")+
		route("HTTPRoute", "r", "backendRefs: [{name: web, port: 81}, {name: api, port: 81}]"))
	expect(t, "fresh", checkObjects(objects, Options{}), "Service web has no", "Service api has no")
	expect(t, "stale", checkObjects(objects, Options{StaleReferences: true}), "Service api has no")
}

func TestATerraformWorkloadCountsWhateverItsFileIsCalled(t *testing.T) {
	const configuration = `resource "kubernetes_deployment_v1" "web" {
  metadata { name = "web" }
  spec {
    template {
      metadata { labels = { app = "web" } }
      spec {
        container { name = "web" }
      }
    }
  }
}
`
	const service = "{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {selector: {app: web}, ports: [{port: 80, targetPort: http}]}}"
	const undeclared = "warning wiring/target-port-undeclared"
	piped := read.Text([]byte(configuration), &models.Source{File: "<stdin>"}).Objects
	expect(t, "standard input", checkObjects(append(parse(t, service), piped...), Options{}), undeclared)
	for name, want := range map[string][]string{"main.tf": {undeclared}, "MAIN.TF": {undeclared}, "override.tf": nil} {
		file := filepath.Join(t.TempDir(), name)
		if err := os.WriteFile(file, []byte(configuration), 0o644); err != nil {
			t.Fatal(err)
		}
		objects := read.File{Path: file}.Read(&models.Source{File: file}).Objects
		expect(t, name, checkObjects(append(parse(t, service), objects...), Options{}), want...)
	}
}

func TestCopiesOfAnApplicationAreListedAndNotWarnedOf(t *testing.T) {
	app := func(dir, workload string) string {
		return in(dir+"/services/web.yaml") + selecting("web", "app: web", "http") + in(dir+"/workloads/web.yaml") + deployment(workload, "app: web")
	}
	for name, c := range map[string]struct {
		source           string
		copies, warnings int
	}{
		"the same workload":   {app("east", "web") + app("west", "web"), 1, 0},
		"an unknown selector": {strings.ReplaceAll(in("east/x.yaml")+"X"+in("west/x.yaml")+"X", "X", selecting("web", `app: "?"`, "http")+deployment("web", "app: web")), 1, 0},
		"two teams' names":    {app("shop", "shop") + app("blog", "blog"), 0, 1},
		"one workload for both": {in("a/x.yaml") + selecting("web", "app: web", "http") + in("b/x.yaml") + selecting("web", "app: web", "http") +
			in("c/x.yaml") + deployment("web", "app: web"), 0, 1},
		"a copy hides no other": {app("east", "web") + app("west", "web") + app("blog", "blog"), 1, 1},
	} {
		graphs := Graphs(parse(t, c.source), Options{})
		if copies, findings := Copies(graphs), Check(graphs, Options{}); len(copies) != c.copies || len(findings) != c.warnings {
			t.Errorf("%s: got %v and %q", name, copies, linesOf(findings))
		}
	}
}

func TestRenderingsOfTheSameWorkloadsAreAlternatives(t *testing.T) {
	check := func(secondWorkloads string) []models.Finding {
		const exposed = "type: NodePort, ports: [{port: 80, nodePort: 30080}]"
		objects := parse(t, in("plain/x.yaml")+service("ops/api", exposed)+deployment("ops/api", "app: api")+
			in("secure/x.yaml")+service("ops/api-tls", exposed)+secondWorkloads)
		rendered := map[*models.Object]graph.Rendered{}
		for _, object := range objects {
			rendered[object] = graph.Rendered{Unit: object.Source.Unit}
		}
		return checkObjects(objects, Options{Rendered: rendered})
	}
	api, proxy := deployment("ops/api", "app: api"), deployment("ops/proxy", "app: api")
	expect(t, "the same", check(api))
	expect(t, "another", check(proxy), "node-port-conflict")
	expect(t, "one of two", check(api+proxy), "node-port-conflict")
}

func TestAGuessAtEnvironmentsPartsNoServiceFromItsPods(t *testing.T) {
	// The two sets of Services make each directory an alternative of the others.
	cloud := func(name, selector string) string {
		return in(name+"/node.yaml") + service("shop/node", "") + deployment("shop/node", "app: node") +
			in(name+"/extras/edge.yaml") + selecting("shop/edge", selector, "http") + deployment("shop/store", "app: store")
	}
	joined := in("azure/all.yaml") + service("shop/node", "") + service("shop/edge", "")
	cases{
		"its pods": {joined + cloud("aws/big", "app: node") + cloud("aws/small", "app: node"), "undeclared-clusters"},
		"no pods":  {joined + cloud("aws/big", "app: node") + cloud("aws/small", "app: edge"), "undeclared-clusters", "selector-unmatched"},
	}.run(t)
}
