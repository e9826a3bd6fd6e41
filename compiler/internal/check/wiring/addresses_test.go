package wiring

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/svcc-dev/svcc/compiler/internal/graph"
)

func configMap(name, data string) string {
	return manifest("v1", "ConfigMap", name, "data: {"+data+"}")
}

// holding returns a Deployment with the label app: cart, whose container has the fields.
func holding(name, fields string) string {
	return workload("Deployment", name, "app: cart", "image: cart, "+fields)
}

func calling(name, url string) string { return holding(name, fmt.Sprintf("args: [%q]", url)) }

// replicated returns a StatefulSet db of three, with the headless Service db-peers and the Service db.
func replicated(container string) string {
	const spec = "selector: {app: db}, ports: [{name: pg, port: 5432}]"
	return service("shop/db", spec) + service("shop/db-peers", "clusterIP: None, "+spec) +
		manifest("apps/v1", "StatefulSet", "shop/db", "spec: {replicas: 3, serviceName: db-peers, template: "+template("app: db", "image: db, "+container)+"}")
}

func TestAddresses(t *testing.T) {
	const missing, port, form = "wiring/address-service-missing", "wiring/address-port-missing", "wiring/address-form"
	web := selecting("shop/eu-store-web", "app: web", "8080") + deployment("shop/eu-store-web", "app: web")
	call := func(url string) string { return web + calling("shop/cart", url) }
	peer := func(host string) string { return replicated("") + calling("shop/cart", host) }
	cases{
		"each form resolves": {call("http://eu-store-web eu-store-web.shop:80 http://eu-store-web.shop.svc.cluster.local/")},
		"typo":               {call("eu-store-wbe:80"), missing + ` spec.template.spec.containers[0].args[0]: the address "eu-store-wbe:80" does not resolve`},
		"lost prefix":        {call("http://store-web/"), `named "eu-store-web"`},
		"lost prefix, no port": {
			web + holding("shop/cart", "env: [{name: WEB_HOST, value: store-web}]"), missing,
		},
		"extra prefix":      {call("http://qa-eu-store-web"), missing},
		"an underscore":     {call("http://eu_store_web:80"), missing},
		"swapped labels":    {call("http://shop.eu-store-web.svc"), "write eu-store-web.shop.svc"},
		"waited for":        {call("until nc -z eu-store-web 8080; do sleep 1; done"), port},
		"a metric's label":  {web + configMap("shop/rules", `rule: 'up{instance="eu-store-web:8080"}'`)},
		"in the hosts file": {strings.Replace(call("eu-store-web:81"), "containers: [{image: cart", "hostAliases: [{hostnames: [eu-store-web]}], containers: [{image: cart", 1)},
		"a proxy's upstream": {service("nginx-catalog", "selector: {app: cart}, ports: [{port: 8080}]") + configMap("conf", "url: 'http://service-catalog:8080'") +
			holding("proxy", "envFrom: [{configMapRef: {name: conf}}]")},
		"beside a second Service": {service("store-nodeport", "selector: {run: store}, ports: [{port: 80}]") + calling("cart", "store:80") + selecting("cart", "app: cart", "80")},
		"its only Service":        {selecting("store-nodeport", "app: web", "http") + deployment("web", "app: web") + calling("cart", "store:80"), missing},
		"only its proxy":          {selecting("store-proxy", "app: web", "http") + deployment("web", "app: web") + calling("cart", "store:80")},
		"the client's own":        {call("http://cart-eu-store-web")},
		"a name in use":           {call("eu-store-wbe:80") + in("a/x.yaml") + service("a/eu-store-wbe", "") + service("b/eu-store-wbe", "")},
		"a sibling":               {call("http://eu-store-web-admin")},
		"another of its kind":     {call("http://qa-eu-store-web http://eu-store-web")},
		"alike, other port":       {call("store-web:5432")},
		"outside":                 {call("https://eu-store-web.example.com:8443 http://payments:80 http://payments.bank.svc")},
		"wrong namespace":         {call("http://eu-store-web.default.svc"), "is in namespace shop"},
		"a list of guesses":       {web + configMap("shop/c", `sd: "names:\n- eu-store-web.default.svc\n- eu-store-web.shop.svc\n"`)},
		"half moved":              {web + configMap("shop/c", `ini: "read = eu-store-web.default.svc\nwrite = eu-store-web.shop.svc\n"`), missing},
		"left-out namespace":      {web + calling("ops/cart", "http://eu-store-web"), "is in namespace shop"},
		"read through an API":     {web + configMap("ops/sources", "url: 'http://eu-store-web'")},
		"an upstream":             {web + configMap("shop/nginx", `conf: "upstream store-web {\n}\nproxy_pass http://store-web;"`)},
		"an operator's":           {call("http://store-web") + manifest("example.com/v1", "Store", "shop/store", "")},
		"once for an object":      {call("http://store-web/a http://store-web/b"), missing},

		"the pod's port":    {call("http://eu-store-web:8080"), port + " spec.template.spec.containers[0].args[0]: " + `the address "eu-store-web:8080" has port 8080, which Service shop/eu-store-web lacks: 8080 is the pods' port`},
		"default port":      {call("https://eu-store-web/"), "which for https means 443"},
		"a bare URL":        {call("https://eu-store-web"), port},
		"a bare HTTPS URL":  {service("web", "ports: [{port: 55000}]") + calling("cart", "https://web")},
		"a bare HTTP URL":   {service("web", "ports: [{port: 81}]") + calling("cart", "http://web"), port},
		"its own base URL":  {selecting("shop/cart", "app: cart", "8080") + calling("shop/cart", "https://cart https://cart/login")},
		"calling itself":    {service("shop/cart", "selector: {app: cart}, ports: [{port: 8080}]") + calling("shop/cart", "http://cart/jobs"), port},
		"a link's base":     {web + configMap("shop/c", "baseURL: 'https://eu-store-web/'")},
		"a choice of ports": {service("web", "ports: [{name: a, port: 81}, {name: b, port: 82}]") + calling("cart", "http://web")},
		"unknown port":      {call("https://eu-store-web:$PORT/")},
		"port beside it":    {web + configMap("shop/c", "WEB_HOST: eu-store-web, WEB_PORT: '81'"), port + " data.WEB_PORT"},
		"from variables":    {web + holding("shop/cart", `env: [{name: W, value: eu-store-web}, {name: U, value: "http://$(W):81"}]`), port + " spec.template.spec.containers[0].env[1].value"},
		"in a file":         {web + configMap("shop/c", `app.ini: "[web]\nurl = eu-store-web:81\n"`), "(line 2 of the value)"},
		"port added later":  {web + configMap("shop/c", `conf: "set $web https://eu-store-web;\nproxy_pass $web:80;"`)},
		"only compared":     {web + configMap("shop/c", "CORS_ORIGINS: 'https://eu-store-web'")},
		"ExternalName":      {service("web", "type: ExternalName, externalName: a.example, ports: [{port: 80}]") + calling("cart", "web:81")},
		"headless":          {peer("db-peers:9187 db-0.db-peers:9187")},
		"SRV":               {peer("_pg._tcp.db-peers.shop.svc _sql._tcp.db-peers.shop.svc"), `port named "sql"`},

		"no namespace":        {call("http://eu-store-web.svc.cluster.local"), form},
		"a namespace's zone":  {call("--peer-host=shop.svc.cluster.local")},
		"no svc":              {call("http://eu-store-web.shop.cluster.local"), "lacks the label svc"},
		"pods":                {peer("db-0.db-peers:5432 db-$i.db-peers.$NS.svc db-1.db-peers.shop:5432")},
		"pod, no Service":     {peer("db-$i.$NS.svc.cluster.local"), "put .db-peers after the pod's name"},
		"pod and namespace":   {peer("db-0.shop:5432"), form},
		"a member's name":     {peer("--master-hosts=db-0")},
		"bare pod":            {peer("db-0:5432"), form},
		"a Service for a pod": {peer("db-0:5432") + service("shop/db-0", "ports: [{port: 5432}]")},
		"pod, other Service":  {peer("db-0.db:5432"), `only under its serviceName, "db-peers"`},
		"pod of no set":       {peer("pg-0.db-peers:5432"), "write db in place of pg"},
		"pod by its IP":       {peer("10-0-0-7.db-peers.shop.svc:5432")},
		"pod, misspelt":       {peer("db-0.db-peres:5432"), `did you mean "db-peers"`},
	}.run(t)
}

func TestAddressesAreReferences(t *testing.T) {
	objects := parse(t, replicated("")+calling("shop/cart", "db:5432 db.shop:5432 db:1234 db-0.db-peers:9187 http://other"))
	g := graph.Build(objects, graph.Options{})[0]
	var got []string
	for _, r := range g.ReferencesFrom(g.Nodes[len(g.Nodes)-1]) {
		got = append(got, fmt.Sprint(r.Role, " ", r.Namespace, "/", r.Service, " ", r.Port.Number))
	}
	if want := []string{"client shop/db 5432", "client shop/db 1234", "client shop/db-peers 0"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestHostsWithNoPort(t *testing.T) {
	const missing = "wiring/address-service-missing"
	told := func(host string) string { return holding("cart", "env: [{name: DB_HOST, value: "+host+"}]") }
	store := func(name string) string { return service(name, "ports: [{port: 6379}]") }
	expect(t, "another suffix", checkAsChart(t, store("redis-service")+told("redis-svc")), missing)
	expect(t, "a word less", checkAsChart(t, store("release-name-redis-master")+told("release-name-redis")), missing)
	expect(t, "a word more", checkAsChart(t, store("release-name-redis")+told("release-name-shop-redis")), missing)
	expect(t, "another release's", checkAsChart(t, store("release-name-shop")+told("release-name-shop-redis")))
	expect(t, "its own name", checkAsChart(t, store("release-name-redis-master")+holding("cart", "env: [{name: HOSTNAME, value: release-name-redis}]")))
	expect(t, "not of the release", checkAsChart(t, store("redis-master")+told("redis")))
}

func TestAChartsDefaultForAnAddressOutsideItIsAStandIn(t *testing.T) {
	source := service("web", "ports: [{port: 80}]") + calling("cart", "http://wiki.svc.cluster.local/api")
	expect(t, "deployed", checkObjects(parse(t, source), Options{}), "has no namespace")
	expect(t, "a chart", checkAsChart(t, source))
	expect(t, "a chart's own", checkAsChart(t, strings.Replace(source, "wiki", "web", 1)), "has no namespace")
}
