package lower

import "testing"

const inShop = `metadata: {name: web, namespace: shop, labels: {team: a}}`

func TestCloudMapForCrossplane(t *testing.T) {
	objects := lowered(t, service(t, inShop, `cloudMap: {region: r, namespaceID: ns-a, records: [{type: A, ttl: 0}],
 routingPolicy: WEIGHTED, healthCheck: {type: HTTP}, tags: {a: b}, deletionPolicy: Orphan, providerConfigRef: {name: aws}}`))
	expect(t, objects[1].Root, `
apiVersion: servicediscovery.aws.crossplane.io/v1alpha1
kind: Service
metadata: {name: web.shop, labels: {team: a}}
spec:
  forProvider:
    name: web
    region: r
    namespaceID: ns-a
    description: Kubernetes Service shop/web
    dnsConfig: {dnsRecords: [{type_: A, tTL: 0}], routingPolicy: WEIGHTED}
    healthCheckConfig: {type_: HTTP, resourcePath: /, failureThreshold: 3}
    tags: [{key: a, value: b}]
  deletionPolicy: Orphan
  providerConfigRef: {name: aws}`)
}

func TestCloudMapForUpbound(t *testing.T) {
	objects := lowered(t, service(t, inShop, `cloudMap: {provider: upbound-namespaced, region: r, name: api,
 namespaceRef: {name: internal}, records: [{type: A, ttl: 60}], customHealthCheck: {}, tags: {a: b}}`))
	expect(t, objects[1].Root, `
apiVersion: servicediscovery.aws.m.upbound.io/v1beta1
kind: Service
metadata: {name: web, namespace: shop, labels: {team: a}}
spec:
  forProvider:
    name: api
    region: r
    dnsConfig: {dnsRecords: [{type: A, ttl: 60}], namespaceIdRef: {name: internal}}
    healthCheckCustomConfig: {}
    tags: {a: b}`)

	objects = lowered(t, service(t, inShop, `cloudMap: {provider: upbound, objectName: api, region: r, namespaceID: ns-a, type: HTTP}`))
	expect(t, objects[1].Root, `
apiVersion: servicediscovery.aws.upbound.io/v1beta2
kind: Service
metadata: {name: api, labels: {team: a}}
spec: {forProvider: {name: web, region: r, namespaceId: ns-a, type: HTTP}}`)
}
