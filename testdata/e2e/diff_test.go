package e2e

import (
	"strings"
	"testing"

	"github.com/svcc-dev/svcc/testdata/e2e/harness"
)

func diffManifests() string {
	var manifests strings.Builder
	for name, spec := range map[string]string{
		"plain":      "selector: {app: a}, ports: [{port: 80}]",
		"headless":   "clusterIP: None, selector: {app: a}",
		"bare":       "clusterIP: None",
		"alias":      "type: ExternalName, externalName: example.com, ports: [{port: 80}]",
		"node":       "type: NodePort, sessionAffinity: ClientIP, ports: [{name: a, port: 53, protocol: UDP}, {name: b, port: 53, targetPort: dns}]",
		"local":      "type: LoadBalancer, externalTrafficPolicy: Local, ports: [{port: 80}]",
		"direct":     "type: LoadBalancer, allocateLoadBalancerNodePorts: false, loadBalancerSourceRanges: [10.0.0.0/8], ports: [{port: 80}]",
		"external":   "externalIPs: [203.0.113.7], ports: [{port: 80}]",
		"preferring": "ipFamilyPolicy: PreferDualStack, ports: [{port: 80}]",
		"six":        "ipFamilies: [IPv6], ports: [{port: 80}]",
	} {
		manifests.WriteString("---\n{apiVersion: v1, kind: Service, metadata: {name: " + name + "}, spec: {" + spec + "}}\n")
	}
	return manifests.String() + `---
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata: {name: bare-1, labels: {kubernetes.io/service-name: bare}}
addressType: IPv4
ports: [{port: 80}]
endpoints: [{addresses: [10.0.0.1]}, {addresses: [10.0.0.2], conditions: {ready: false}}]
---
apiVersion: v1
kind: Secret
metadata: {name: login}
stringData: {password: example}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  selector: {matchLabels: {app: a}}
  template:
    metadata: {labels: {app: a}}
    spec:
      hostNetwork: false
      volumes: [{name: scratch, emptyDir: {}}]
      containers:
      - {name: web, image: example.com/web, ports: [{containerPort: 80}], resources: {limits: {cpu: 0.5, memory: 1024Mi}}}
`
}

func TestDiffOfADumpAndItsManifestsIsEmpty(t *testing.T) {
	server := harness.StartServer(t, harness.NewestMinor)
	dir := harness.Tree(t, map[string]string{"all.yaml": "# manifests\n" + diffManifests()})
	kubectl := func(args ...string) string {
		command := harness.Command{Path: harness.Tool(t, "kubectl"), Args: append(args, "--kubeconfig", server.Kubeconfig), Dir: dir}
		return command.Run(t).Expect(t, 0).Stdout
	}
	// Only a client-side apply records the manifest in the object.
	for _, creation := range []string{"create", "apply"} {
		kubectl(creation, "-f", "all.yaml")
		for _, format := range []string{"yaml", "json"} {
			harness.WriteFiles(t, dir, map[string]string{"dump": kubectl("get", "services,endpointslices,secrets,deployments", "-o", format)})
			for _, sides := range [][2]string{{"dump", "all.yaml"}, {"all.yaml", "dump"}} {
				result := harness.Svcc(t, dir, "diff", sides[0], sides[1]).Expect(t, 0)
				if result.Stdout != "" || !strings.Contains(result.Stderr, "no changes") {
					t.Errorf("after %s, from %s to %s:\n%s%s", creation, sides[0], sides[1], result.Stdout, result.Stderr)
				}
			}
		}
	}
}
