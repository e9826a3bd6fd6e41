package wiring

import (
	"slices"
	"strings"
)

// isAddedLabel reports whether controllers, webhooks or the pods themselves are
// known to set the label, so that no pod template need show it.
func isAddedLabel(key string) bool {
	switch key {
	case "pod-template-hash", "pod-template-generation", "controller-revision-hash", "controller-uid", "job-name",
		"rollouts-pod-template-hash", "spark-role", "spark-app-selector", "spilo-role",
		"vault-active", "vault-initialized", "vault-sealed", "vault-perf-standby", "openbao-active":
		return true
	}
	domain, _, prefixed := strings.Cut(key, "/")
	return prefixed && inDomain(domain,
		"statefulset.kubernetes.io", "apps.kubernetes.io", "batch.kubernetes.io", "topology.kubernetes.io",
		"leaderworkerset.sigs.k8s.io", "jobset.sigs.k8s.io", "gateway.networking.k8s.io", "gateway.envoyproxy.io",
		"istio.io", "linkerd.io", "knative.dev", "kruise.io", "kubeflow.org", "kubevirt.io", "ray.io", "agones.dev",
		"workflows.argoproj.io", "tekton.dev", "cnpg.io", "strimzi.io", "k8s.elastic.co", "crunchydata.com",
		"operator.prometheus.io", "sparkoperator.k8s.io")
}

// isElectedRole reports whether the label looks like one that the members of a
// replicated store give themselves after an election.
func isElectedRole(l label) bool {
	return strings.HasSuffix(strings.ToLower(l.key), "role") &&
		slices.Contains([]string{"master", "primary", "leader", "active", "replica", "slave", "secondary", "standby", "follower"}, l.value) ||
		l.value == "true" && slices.ContainsFunc([]string{"master", "Master", "primary", "leader", "active"},
			func(word string) bool { return strings.HasSuffix(l.key, word) })
}

// isInjectedPort reports whether a well-known injected sidecar declares the port name.
func isInjectedPort(name string) bool {
	return name == "http-envoy-prom" || strings.HasPrefix(name, "linkerd-") || strings.HasPrefix(name, "dapr-")
}

// isBuiltIn reports whether Kubernetes or OpenShift itself serves the API group.
func isBuiltIn(group string) bool {
	return !strings.Contains(group, ".") || inDomain(group, "k8s.io", "openshift.io")
}

// makesNoPods reports whether a custom resource is known to only configure something.
func makesNoPods(group, kind string) bool {
	if inDomain(group, "cert-manager.io", "networking.istio.io", "security.istio.io", "telemetry.istio.io", "linkerd.io",
		"traefik.io", "traefik.containo.us", "konghq.com", "projectcontour.io", "getambassador.io", "cilium.io",
		"projectcalico.org", "metallb.io", "external-secrets.io", "bitnami.com", "kyverno.io", "gatekeeper.sh",
		"networking.gke.io", "cloud.google.com", "k8s.aws", "crossplane.io", "upbound.io", "bmsf.tencent.com", "svcc.dev") {
		return true
	}
	return slices.ContainsFunc([]string{"Monitor", "Monitoring", "Rule", "Policy", "Route", "Secret", "Class", "Binding", "ScaledObject"},
		func(suffix string) bool { return strings.HasSuffix(kind, suffix) })
}

// addOperator indexes a custom resource by the words that the labels of its pods are likely to hold.
func (w *workloads) addOperator(m *member) {
	w.operators.add("", m)
	for _, clue := range [...]string{m.name, strings.ToLower(m.Kind()), baseDomain(m.Group())} {
		if clue != "" {
			w.operators.add(clue, m)
		}
	}
}

// mayBeOperated reports whether the selector hints at a custom resource in view.
func (w *workloads) mayBeOperated(service *member, selector labelSet) bool {
	for _, l := range selector {
		domain, _, _ := strings.Cut(l.key, "/")
		clues := []string{l.key, l.value, baseDomain(domain)}
		for i, r := range l.value {
			if r == '-' || r == '.' {
				clues = append(clues, l.value[:i], l.value[i+1:])
			}
		}
		for _, clue := range clues {
			if clue != "" && exists(w.operators.within(clue, service.namespace, service.place)) {
				return true
			}
		}
	}
	return false
}

// baseDomain returns the last two labels of a DNS name.
func baseDomain(name string) string {
	return name[strings.LastIndex(name[:max(strings.LastIndex(name, "."), 0)], ".")+1:]
}
