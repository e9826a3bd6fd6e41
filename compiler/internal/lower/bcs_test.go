package lower

import "testing"

func TestBCS(t *testing.T) {
	objects := lowered(t, service(t, inShop+`,
 spec: {clusterIP: 10.96.0.9, ports: [{name: web, port: 80, targetPort: 8080, nodePort: 30080}, {name: syslog, port: 514, protocol: UDP}]}`,
		`endpoints: [{addresses: [10.0.0.1], targetRef: {kind: Pod, name: web-0}}, {addresses: [10.0.0.2], conditions: {ready: false}}, {addresses: ["fd00::1"]}],
 bcs: {version: v1, weight: 10, ports: [{port: web, name: http, protocol: http, path: /}], nodes: [{address: 10.0.0.1, weight: 0, proxyIP: 10.9.0.1}]}`))
	mesh := objects[3:]
	if len(mesh) != 3 {
		t.Fatalf("want an AppSvc and two AppNodes, got %d objects", len(mesh))
	}
	expect(t, mesh[0].Root, `
apiVersion: mesh.bmsf.tencent.com/v1
kind: AppSvc
metadata: {name: web, namespace: shop, labels: {team: a}}
spec:
  selector: {svcc.dev/service: web}
  type: ClusterIP
  version: v1
  frontend: [10.96.0.9]
  ports: [{name: http, protocol: http, path: /, serviceport: 80, proxyport: 30080}, {name: syslog, protocol: udp, serviceport: 514}]`)
	expect(t, mesh[1].Root, `
apiVersion: mesh.bmsf.tencent.com/v1
kind: AppNode
metadata: {name: web-10-0-0-1, namespace: shop, labels: {team: a, svcc.dev/service: web}}
spec:
  index: web-0
  version: v1
  weight: 0
  nodeIP: 10.0.0.1
  proxyIP: 10.9.0.1
  ports: [{name: http, protocol: http, nodeport: 8080}, {name: syslog, protocol: udp, nodeport: 514}]`)
	expect(t, mesh[2].Root.Get("spec", "index"), `web-fd000000000000000000000000000001`)
	expect(t, mesh[2].Root.Get("spec", "weight"), `10`)
}

func TestHeadlessAppSvc(t *testing.T) {
	objects := lowered(t, service(t, `spec: {clusterIP: None}`, `bcs: {selector: {app: web}}`))
	expect(t, objects[1].Root.Get("spec"), `{selector: {app: web}, type: None, ports: []}`)
}
