package wiring

import (
	"fmt"
	"testing"

	"github.com/svcc-dev/svcc/compiler/internal/graph"
	"github.com/svcc-dev/svcc/models"
)

const (
	noService = "warning wiring/backend-missing"
	noPort    = "warning wiring/backend-port-missing"
	malformed = "error wiring/reference-malformed"
)

func httpService(name string) string {
	return service(name, "ports: [{name: http, port: 80, targetPort: 8080}]")
}

func ingressTo(name string, backends ...string) string {
	paths := ""
	for _, backend := range backends {
		paths += "{backend: " + backend + "}, "
	}
	return manifest("networking.k8s.io/v1", "Ingress", name, "spec: {rules: [{http: {paths: ["+paths+"]}}]}")
}

func port80(service string) string {
	return fmt.Sprintf("{service: {name: %q, port: {number: 80}}}", service)
}

func webhookTo(service string) string {
	return manifest("admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration", "hook", "webhooks: [{clientConfig: {service: {"+service+"}}}]")
}

// checkRendered takes each directory for a rendering, and with isChart for that of a chart.
func checkRendered(objects []*models.Object, isChart bool) []models.Finding {
	options := Options{Rendered: map[*models.Object]graph.Rendered{}}
	for _, object := range objects {
		rendered := graph.Rendered{Unit: object.Source.Unit}
		if isChart {
			rendered.Root = rendered.Unit
		}
		options.Rendered[object] = rendered
	}
	return checkObjects(objects, options)
}

func TestIsMisspelling(t *testing.T) {
	for want, pairs := range map[bool][][2]string{
		true: {{"wbe", "web"}, {"chekout", "checkout"}, {"shop-api", "shopapi"}, {"Shop_API", "shop-api"}, {"order", "orders"},
			{"postgres", "postgresql"}, {"shop-lodger", "shop-ledger"}},
		false: {{"web", "web"}, {"web-1", "web-2"}, {"web", "web2"}, {"db-ro", "db-rw"}, {"api", "app"}, {"servicea", "serviceb"},
			{"shop-v1", "shop-v2"}, {"sonarr", "radarr"}, {"cart", "card"}, {"web", "web-ui"}, {"frontend", "backend"}},
	} {
		for _, pair := range pairs {
			if isMisspelling(pair[0], pair[1]) != want || isMisspelling(pair[1], pair[0]) != want {
				t.Errorf("%q: want %t", pair, want)
			}
		}
	}
}

func TestAMissingServiceNeedsEvidence(t *testing.T) {
	shop := httpService("a/shop")
	cases{
		"none":                         {shop + ingressTo("a/i", port80("billing"))},
		"misspelt":                     {shop + ingressTo("a/i", port80("shpo")), `there is no Service "shpo" in namespace a; did you mean "shop"?`},
		"misspelt in another unit":     {in("x/s.yaml") + shop + in("y/i.yaml") + ingressTo("a/i", port80("shpo")), noService},
		"misspelt and elsewhere":       {shop + ingressTo("b/i", port80("shpo"))},
		"another namespace":            {shop + ingressTo("b/i", port80("shop")), "is in namespace a: put the Ingress and the Service in one namespace"},
		"a name that many have":        {in("x/s.yaml") + shop + httpService("c/shop") + in("y/i.yaml") + ingressTo("b/i", port80("shop"))},
		"the one of that name":         {in("x/s.yaml") + shop + in("y/i.yaml") + ingressTo("b/i", port80("shop")), noService},
		"no namespace":                 {shop + ingressTo("i", port80("shop"))},
		"a word more":                  {shop + ingressTo("a/i", port80("shop-ui")), `deployed with this Ingress is named "shop"`},
		"a word more, another port":    {service("a/shop", "ports: [{port: 81}]") + ingressTo("a/i", port80("shop-api"))},
		"the same words, another port": {service("a/shop", "ports: [{port: 81}]") + ingressTo("a/i", port80("shop-service")), noService},
		"the scaffold's name":          {httpService("a/op-webhook-service") + webhookTo("name: webhook-service, namespace: system"), `named "op-webhook-service", in namespace a`},
		"another operator's":           {httpService("a/op-webhook-service") + webhookTo("name: webhook-service, namespace: b")},
		"a suffix, in another unit":    {in("x/s.yaml") + shop + in("y/i.yaml") + ingressTo("a/i", port80("shop-svc")), `did you mean "shop"?`},
		"a suffix, in no namespace":    {in("x/s.yaml") + httpService("shop") + in("y/i.yaml") + ingressTo("i", port80("shop-svc"))},
		"Flagger's":                    {shop + ingressTo("a/i", port80("shop-primary"), port80("shop-canary"))},
		"a sibling of one in use":      {shop + ingressTo("a/i", port80("shop"), port80("shop-api"))},
		"the workload's name":          {selecting("front", "app: x", "http") + deployment("nginx", "app: x") + ingressTo("i", port80("nginx")), `named "front"`},
		"a port that only it names":    {service("a", "ports: [{name: mqtt, port: 1}]") + ingressTo("i", "{service: {name: b, port: {name: mqtt}}}"), noService},
		"a port that any may name":     {httpService("a") + ingressTo("i", "{service: {name: b, port: {name: http}}}")},
		"an operator's":                {shop + manifest("example.com/v1", "Store", "a/shop", "") + ingressTo("a/i", port80("shop-api"))},
		"a placeholder":                {shop + ingressTo("a/i", port80("shop${SUFFIX}"))},
		"a Service of unknown name":    {shop + httpService("a/?") + ingressTo("a/i", port80("shpo"))},
		"a namespace still to come":    {httpService("${NS}/shop") + ingressTo("a/i", port80("shop"))},
	}.run(t)

	objects := parse(t, httpService("shop")+ingressTo("shop", port80("front")))
	expect(t, "as written", checkObjects(objects, Options{}))
	expect(t, "rendered", checkRendered(objects, false), noService)

	objects = parse(t, httpService("release-name-shop")+ingressTo("i", port80("release-name-shop"), port80("release-name-admin"), port80("oauth2-proxy")))
	expect(t, "chart", checkRendered(objects, true), `no Service "release-name-admin"; the chart makes none`)

	objects = parse(t, ingressTo("i", port80("release-name-shop"), port80("oauth2-proxy"), port80("release-name-shop")))
	expect(t, "chart with no Service, once for two paths", checkRendered(objects, true), "the chart makes none")

	objects = parse(t, shop+webhookTo("name: shop, namespace: system"))
	expect(t, "before kustomize corrects references", checkObjects(objects, Options{StaleReferences: true}))

	objects = parse(t, shop+ingressTo("a/i", port80("shop-svc")))
	expect(t, "partly read", checkObjects(objects, Options{Incomplete: map[string]bool{"/repo": true}}))

	objects = parse(t, in("x.yaml prod")+ingressTo("i", port80("billing"), port80("kubernetes"))+in("y.yaml dev")+ingressTo("i", port80("search")))
	expect(t, "closed", checkObjects(objects, Options{Closed: map[string]bool{"prod": true}}), `no Service "billing", and svcc.yaml says that cluster prod is closed`)
}

func TestMalformedReferences(t *testing.T) {
	port := func(port string) string { return ingressTo("i", "{service: {name: web, port: "+port+"}}") }
	old := func(port string) string {
		return manifest("extensions/v1beta1", "Ingress", "i", "spec: {backend: {serviceName: web, servicePort: "+port+"}}")
	}
	cases{
		"no port":              {ingressTo("i", "{service: {name: web}}"), "backend.service.port: the reference to Service web has no port: add port: {number: PORT}"},
		"an empty port":        {port("{number: null}"), "has no port"},
		"a bare number":        {port("80"), "port must be a map, not 80: write port: {number: 80}"},
		"a bare name":          {port("http"), "write port: {name: http}"},
		"a quoted number":      {httpService("web") + port(`{number: "81"}`), "remove the quotes"},
		"a name as number":     {port("{number: http}"), "write port: {name: http}"},
		"a number as name":     {port("{name: 80}"), "write port: {number: 80}"},
		"both":                 {port("{name: http, number: 80}"), "both by number and by name"},
		"a long name":          {port("{name: http-query-frontend}"), "longer than the 15 characters"},
		"upper case":           {port("{name: HTTP}"), malformed},
		"out of range":         {port("{number: 65536}"), malformed},
		"filled in later":      {httpService("web") + port(`{number: "${PORT}"}`) + port(`{name: "${PORT}"}`) + port(`"?"`)},
		"no name":              {ingressTo("i", "{service: {name: null, port: {number: 80}}}"), "the name of the Service is empty"},
		"a resource":           {ingressTo("i", "{resource: {kind: Bucket, name: b}}")},
		"v1beta1's fields":     {ingressTo("i", "{serviceName: web, servicePort: 80}"), "has no serviceName and servicePort"},
		"v1beta1":              {old("80") + old("http")},
		"v1beta1, quoted":      {old(`"80"`), malformed},
		"a route with no port": {route("GRPCRoute", "r", "backendRefs: [{name: web}]"), malformed + " spec.rules[0].backendRefs[0].port"},
		"a route with a name":  {route("HTTPRoute", "r", "backendRefs: [{name: web, port: http}]"), "the port's number belongs here"},
		"another kind":         {route("HTTPRoute", "r", "backendRefs: [{name: web, group: a.example, kind: Bucket}]")},
		"a webhook's 0":        {webhookTo("name: web, namespace: a, port: 0"), "not from 1 to 65535"},
		"a webhook":            {webhookTo("name: web"), "has no namespace"},
	}.run(t)
}

func TestWebhooks(t *testing.T) {
	hook := service("a/hook", "ports: [{port: 443, targetPort: 9443}]")
	conversion := func(field, service string) string {
		return manifest("apiextensions.k8s.io/v1", "CustomResourceDefinition", "c", "spec: {conversion: "+fmt.Sprintf(field, "{service: {"+service+"}}")+"}")
	}
	cases{
		"443 by default":        {hook + webhookTo("name: hook, namespace: a")},
		"no 443":                {httpService("a/hook") + webhookTo("name: hook, namespace: a"), "with no port given, this calls port 443"},
		"the pod's port":        {hook + webhookTo("name: hook, namespace: a, port: 9443"), "9443 is a targetPort"},
		"a Service left to -n":  {httpService("hook") + webhookTo("name: hook, namespace: a"), noPort},
		"the wrong namespace":   {hook + webhookTo("name: hook, namespace: b"), noService + " webhooks[0].clientConfig.service.namespace"},
		"a conversion":          {hook + conversion("{webhook: {clientConfig: %s}}", "name: hook, namespace: a, port: 80"), noPort},
		"a conversion, v1beta1": {hook + conversion("{webhookClientConfig: %s}", "name: hooks, namespace: a"), noService},
		"an APIService":         {httpService("a/hook") + manifest("apiregistration.k8s.io/v1", "APIService", "v1.a", "spec: {service: {name: hook, namespace: a}}"), noPort},
		"a local APIService":    {manifest("apiregistration.k8s.io/v1", "APIService", "v1.a", "spec: {service: null}")},
	}.run(t)
}

func TestOpenShiftRoutes(t *testing.T) {
	to := func(port, more string) string {
		return manifest("route.openshift.io/v1", "Route", "r", "spec: {to: {kind: Service, name: web}, port: {targetPort: "+port+"}, "+more+"}")
	}
	web := service("web", "selector: {app: web}, ports: [{name: front, port: 80, targetPort: http}]")
	pods := deployment("web", "app: web")
	cases{
		"the pods' number":      {web + pods + to("8080", "") + to(`"8080"`, "")},
		"the Service's name":    {web + pods + to("front", "")},
		"the Service's number":  {web + pods + to("80", ""), `80 is the Service's own port, and here the pods' is meant; use "front"`},
		"the container's name":  {web + pods + to("http", ""), noPort + " spec.port.targetPort"},
		"pods out of view":      {web + to("80", "")},
		"an alternate":          {web + pods + httpService("next") + to("front", "alternateBackends: [{name: next}]"), `Service next has no TCP port "front"`},
		"a misspelt alternate":  {web + pods + to("front", "alternateBackends: [{name: wbe}]"), noService + " spec.alternateBackends[0].name"},
		"no port, so every one": {web + manifest("route.openshift.io/v1", "Route", "r", "spec: {to: {name: web}}")},
	}.run(t)
}

func TestTraefikAndOtherKinds(t *testing.T) {
	web := httpService("a/web")
	routes := func(group, kind, service string) string {
		return manifest(group+"/v1alpha1", kind, "a/r", "spec: {routes: [{services: [{"+service+"}]}]}")
	}
	cases{
		"by name and number": {web + routes("traefik.io", "IngressRoute", "name: web, port: http") + routes("traefik.io", "IngressRouteUDP", "name: web, port: 80")},
		"the targetPort":     {web + routes("traefik.containo.us", "IngressRouteTCP", "name: web, port: 8080"), noPort},
		"quoted":             {web + routes("traefik.io", "IngressRoute", `name: web, port: "80"`), malformed},
		"no port":            {web + routes("traefik.io", "IngressRoute", "name: web"), "or kind: TraefikService"},
		"no Service":         {web + routes("traefik.io", "IngressRoute", "name: wbe, kind: TraefikService") + routes("traefik.io", "IngressRoute", "name: api@internal")},
		"a mirror": {web + manifest("traefik.io/v1alpha1", "TraefikService", "a/t", "spec: {mirroring: {name: web, port: 81, mirrors: [{name: wbe, port: 80}]}}"),
			noPort + " spec.mirroring.port", noService + " spec.mirroring.mirrors[0].name"},
		"Contour":      {web + manifest("projectcontour.io/v1", "HTTPProxy", "a/p", "spec: {routes: [{services: [{name: web, port: 8080}]}]}"), noPort},
		"NGINX":        {web + manifest("k8s.nginx.org/v1", "VirtualServer", "a/v", "spec: {upstreams: [{name: u, service: web, port: 8080}]}"), noPort},
		"a TLS policy": {web + manifest("gateway.networking.k8s.io/v1", "BackendTLSPolicy", "a/p", `spec: {targetRefs: [{group: "", kind: Service, name: web, sectionName: https}]}`), noPort},
		"a Rollout":    {web + manifest("argoproj.io/v1alpha1", "Rollout", "a/r", "spec: {strategy: {blueGreen: {activeService: wbe}}}"), noService},
		"patched": {web + routes("traefik.io", "IngressRoute", "name: web, port: 81") +
			manifest("traefik.io/v1alpha1", "IngressRoute", "a/r", "patch: true\nspec: {routes: []}")},
	}.run(t)
}

func TestReferenceGrants(t *testing.T) {
	const noGrant = "warning wiring/reference-grant-missing spec.rules[0].backendRefs[0].namespace"
	const backend = "backendRefs: [{name: web, namespace: shop, port: 80}]"
	across := httpService("shop/web") + route("HTTPRoute", "edge/r", backend)
	grant := func(namespace, from, to string) string {
		return manifest("gateway.networking.k8s.io/v1beta1", "ReferenceGrant", namespace+"/g",
			`spec: {from: [{group: gateway.networking.k8s.io, `+from+`}], to: [{group: "", `+to+`}]}`)
	}
	cases{
		"none":                     {across, noGrant},
		"for all Services":         {across + grant("shop", "kind: HTTPRoute, namespace: edge", "kind: Service")},
		"for another Service":      {across + grant("shop", "kind: HTTPRoute, namespace: edge", "kind: Service, name: db"), noGrant},
		"for Secrets":              {across + grant("shop", "kind: HTTPRoute, namespace: edge", "kind: Secret"), noGrant},
		"from another kind":        {across + grant("shop", "kind: GRPCRoute, namespace: edge", "kind: Service"), noGrant},
		"from another namespace":   {across + grant("shop", "kind: HTTPRoute, namespace: infra", "kind: Service"), noGrant},
		"beside the route":         {across + grant("edge", "kind: HTTPRoute, namespace: edge", "kind: Service"), noGrant},
		"with a placeholder":       {across + grant("shop", `kind: HTTPRoute, namespace: "${NS}"`, "kind: Service")},
		"the Service out of view":  {route("HTTPRoute", "edge/r", backend)},
		"the route's is not known": {httpService("shop/web") + route("HTTPRoute", "r", backend)},
		"a mesh": {httpService("shop/web") + manifest("gateway.networking.k8s.io/v1", "HTTPRoute", "edge/r",
			`spec: {parentRefs: [{group: "", kind: Service, name: web, namespace: shop}], rules: [{`+backend+`}]}`)},
	}.run(t)
}

func TestIstio(t *testing.T) {
	const noSubset = "warning wiring/subset-missing spec.http[0].route[0].destination.subset"
	istio := func(kind, name, spec string) string {
		return manifest("networking.istio.io/v1", kind, name, "spec: {"+spec+"}")
	}
	to := func(destination string) string {
		return istio("VirtualService", "a/v", "http: [{route: [{destination: {"+destination+"}}]}]")
	}
	rule := func(name, host, subset string) string {
		return istio("DestinationRule", name, "host: "+host+", subsets: [{name: "+subset+", labels: {version: "+subset+"}}]")
	}
	web, pods := selecting("a/web", "app: web", "8080"), deployment("a/web", "app: web, version: v1")
	twoPorts := service("a/two", "ports: [{name: http, port: 8080}, {name: http-admin, port: 9090}]")
	behind := func(gateways string) string {
		return istio("VirtualService", "a/v", "gateways: ["+gateways+"], http: [{route: [{destination: {host: two}}]}]")
	}
	cases{
		"a full name":             {web + to("host: web.a.svc.cluster.local, port: {number: 8080}"), noPort},
		"the wrong namespace":     {web + to("host: web.b.svc.cluster.local"), noService},
		"a ServiceEntry":          {web + to("host: web.b.svc.cluster.local") + istio("ServiceEntry", "a/e", "hosts: [web.b.svc.cluster.local]")},
		"outside the mesh":        {web + to("host: web.example.com, port: {number: 1}") + to("host: web.com")},
		"incomplete":              {web + to("host: web.a.svc"), "write web.a.svc.cluster.local"},
		"a bare port":             {web + to("host: web, port: 80"), malformed},
		"a rule's host, once":     {web + istio("DestinationRule", "a/d", "host: wbe, trafficPolicy: {portLevelSettings: [{port: {number: 80}}]}"), noService},
		"a rule's port":           {web + istio("DestinationRule", "a/d", "host: web, trafficPolicy: {portLevelSettings: [{port: {number: 81}}]}"), noPort},
		"a subset":                {web + pods + rule("b/d", "web.a.svc.cluster.local", "v1") + to("host: web, subset: v1")},
		"no such subset":          {rule("a/d", "web", "v1") + to("host: web, subset: v2"), noSubset},
		"in a second rule":        {rule("a/d", "web", "v1") + rule("a/e", "web", "v2") + to("host: web, subset: v2")},
		"in another host's rule":  {rule("a/d", "web", "v1") + rule("b/e", "web", "v2") + to("host: web, subset: v2"), noSubset},
		"in a wildcard rule":      {rule("a/d", "web", "v1") + rule("a/e", `"*.local"`, "v2") + to("host: web, subset: v2")},
		"no rule in view":         {web + to("host: web, subset: v2")},
		"a subset with no pods":   {web + pods + rule("a/d", "web", "v2") + to("host: web, subset: v2"), "is the pods with {version: v2}"},
		"and with no traffic":     {web + pods + rule("a/d", "web", "v2") + istio("VirtualService", "a/v", "http: [{route: [{destination: {host: web, subset: v2}}, {destination: {host: web}, weight: 100}]}]")},
		"no port from a gateway":  {twoPorts + behind("edge"), "has several ports and none is given"},
		"the gateway's port":      {twoPorts + behind("edge") + istio("Gateway", "a/edge", "servers: [{port: {number: 8080}}]")},
		"no port within the mesh": {twoPorts + behind("")},
	}.run(t)
	expect(t, "no rule in a rendering", checkRendered(parse(t, web+to("host: web, subset: v2")), false), noSubset)
}

func TestALB(t *testing.T) {
	const noNodePort = "warning wiring/alb-needs-node-port"
	annotated := func(apiVersion, kind, annotations, spec string) string {
		return fmt.Sprintf("---\n{apiVersion: %s, kind: %s, metadata: {name: web, annotations: {%s}}, spec: {%s}}\n", apiVersion, kind, annotations, spec)
	}
	ingress := func(class, annotations, backend string) string {
		return annotated("networking.k8s.io/v1", "Ingress", annotations, "ingressClassName: "+class+", defaultBackend: "+backend)
	}
	class := func(name, spec string) string {
		return manifest("networking.k8s.io/v1", "IngressClass", name, "spec: {"+spec+"}")
	}
	const ip, instance = graph.ALBTargetType + ": ip", graph.ALBTargetType + ": instance"
	const action = "{service: {name: split, port: {name: use-annotation}}}"
	forward := func(target string) string {
		return ingress("alb", ip+", "+graph.ALBActionPrefix+`split: '{"Type": "forward", "ForwardConfig": {"TargetGroups": [{`+target+`}]}}'`, action)
	}
	web, plain := httpService("web"), ingress("alb", "", port80("web"))
	cases{
		"by default":           {web + plain, "instance targets by default"},
		"by the old class":     {web + ingress("null", "kubernetes.io/ingress.class: alb", port80("web")), noNodePort},
		"a NodePort":           {service("web", "type: NodePort, ports: [{port: 80}]") + plain},
		"IP targets":           {web + ingress("alb", ip, port80("web"))},
		"the Service's word":   {annotated("v1", "Service", instance, "ports: [{port: 80}]") + ingress("alb", ip, port80("web")), noNodePort},
		"another controller":   {web + ingress("nginx", instance, port80("web"))},
		"a class of any name":  {web + ingress("public", "", port80("web")) + class("public", "controller: ingress.k8s.aws/alb"), noNodePort},
		"another's alb":        {web + plain + class("alb", "controller: eks.amazonaws.com/alb")},
		"the class's word":     {web + plain + class("alb", "controller: ingress.k8s.aws/alb, parameters: {name: p}") + manifest("elbv2.k8s.aws/v1beta1", "IngressClassParams", "p", "spec: {targetType: ip}")},
		"the controller's":     {web + plain + workload("Deployment", "controller", "app: c", "args: [--default-target-type=ip]")},
		"a binding":            {web + manifest("elbv2.k8s.aws/v1beta1", "TargetGroupBinding", "b", "spec: {targetType: instance, serviceRef: {name: web, port: 80}}"), noNodePort},
		"a forward action":     {web + forward(`"ServiceName": "web", "ServicePort": "80"`)},
		"to a missing port":    {web + forward(`"serviceName": "web", "servicePort": 8080`), noPort + " metadata.annotations["},
		"to a missing Service": {web + forward(`"serviceName": "wbe", "servicePort": "http"`), noService},
		"not JSON":             {web + forward(`"serviceName": "web",`), "the action is not JSON"},
		"a misspelt action":    {ingress("alb", graph.ALBActionPrefix+"splat: '{}'", action), `has no action "split"; did you mean "splat"?`},
		"one added later":      {ingress("alb", "", action)},
	}.run(t)
}

// BenchmarkReferences has a third of the routes misspelt, and a third name a Service that is not in view.
func BenchmarkReferences(b *testing.B) {
	for _, n := range []int{10_000, 100_000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			var objects []*models.Object
			source := &models.Source{Unit: "apps"}
			for i := range n / 2 {
				documents, err := models.ParseGeneratedJSON(fmt.Appendf(nil, `
{"apiVersion":"v1","kind":"Service","metadata":{"name":"shop-%[1]d"},"spec":{"selector":{"app":"a%[1]d"},"ports":[{"port":80}]}}
{"apiVersion":"networking.k8s.io/v1","kind":"Ingress","metadata":{"name":"i%[1]d"},
"spec":{"defaultBackend":{"service":{"name":"%[2]s-%[1]d","port":{"number":80}}}}}`, i, []string{"shop", "shpo", "billing"}[i%3]))
				if err != nil {
					b.Fatal(err)
				}
				objects = append(objects, &models.Object{Root: documents[0], Source: source}, &models.Object{Root: documents[1], Source: source})
			}
			for b.Loop() {
				if findings := checkObjects(objects, Options{}); len(findings) != (n/2+1)/3 {
					b.Fatalf("got %d findings", len(findings))
				}
			}
		})
	}
}

func TestWhatKustomizeHasYetToPlace(t *testing.T) {
	metrics := in("default/x.yaml") + withMetadata("labels: {app: web}", withPorts("shop/metrics", "{name: https, port: 8443}"))
	monitor := func(name string) string {
		return in("prometheus/x.yaml") + serviceMonitor(name, "selector: {matchLabels: {app: web}}, endpoints: [{port: https}]")
	}
	patch := manifest("apiextensions.k8s.io/v1", "CustomResourceDefinition", "a.example.com", "spec: {conversion: {webhook: {clientConfig: {service: {name: hook}}}}}")
	cases{
		"a monitor elsewhere":         {metrics + monitor("ops/m"), "looks only in namespace ops"},
		"a part that is switched off": {metrics + monitor("system/m")},
		"a CRD":                       {in("crd/x.yaml") + patch, "has no namespace"},
		"a patch that is not listed":  {in("crd/patches/x.yaml") + patch},
	}.run(t)

	objects := parse(t, metrics+in("base/route/x.yaml")+ingressTo("ops/i", "{service: {name: metrics, port: {number: 8443}}}"))
	expect(t, "as written", checkObjects(objects, Options{}), "is in namespace shop")
	kustomization := parse(t, manifest("example.com/v1", "Overlay", "k", "resources: [route/x.yaml]"))
	kustomization[0].Source.File = "/repo/base/kustomization.yaml"
	expect(t, "below a kustomization", checkObjects(objects, Options{Overlays: kustomization}))
}

func TestAConversionWebhookThatItsProgramFillsIn(t *testing.T) {
	source := service("ops/ops-webhook-service", "ports: [{port: 443}]") + manifest("apiextensions.k8s.io/v1", "CustomResourceDefinition", "a.example.com",
		"spec: {group: example.com, conversion: {webhook: {clientConfig: {service: {name: webhook-service, namespace: system}}}}}")
	role := func(resource string) string {
		return manifest("rbac.authorization.k8s.io/v1", "ClusterRole", "r", "rules: [{apiGroups: ['*'], resources: ["+resource+"], verbs: [patch]}]")
	}
	cases{"allowed to": {source + role("customresourcedefinitions")}, "not allowed to": {source + role("pods"), "backend-missing"}}.run(t)
}

func TestTwoChartsDoNotShareARelease(t *testing.T) {
	check := func(name string) []models.Finding {
		objects, rendered := parse(t, in("a/x.yaml")+service(name, "ports: [{port: 81}]")+in("b/x.yaml")+ingressTo("i", port80(name))), map[*models.Object]graph.Rendered{}
		for _, object := range objects {
			rendered[object] = graph.Rendered{Unit: object.Source.Unit, Root: object.Source.Unit + "/Chart.yaml"}
		}
		return checkObjects(objects, Options{Rendered: rendered})
	}
	expect(t, "a fixed name", check("web"), "backend-port-missing")
	expect(t, "the release's name", check("release-name"))
}
