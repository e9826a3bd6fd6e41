package wiring

import (
	"fmt"
	"slices"

	"github.com/svcc-dev/svcc/compiler/internal/check/wiring/describe"
	"github.com/svcc-dev/svcc/compiler/internal/graph"
	"github.com/svcc-dev/svcc/models"
	"github.com/svcc-dev/svcc/models/kube"
	"github.com/svcc-dev/svcc/models/rules"
	"github.com/svcc-dev/svcc/models/text"
)

const broadSelectorRule = "wiring/selector-too-broad"

// unwantedPod is a selected pod that does not serve a target port, with the one
// that does. It shows that the selector is too broad. The zero value means that there is none.
type unwantedPod struct{ pod, server *graph.Pod }

// unwantedQuery is what a search within one selection depends on, besides its target.
type unwantedQuery struct{ unit, allTargets string }

// unwantedPodFinder returns a function that finds an unwanted pod for one of the
// Service's targets. Results are shared by the Services that have the same targets.
func (s *selection) unwantedPodFinder(service *graph.Node, targets []kube.Port) func(target kube.Port) unwantedPod {
	pods, query := s.pods, unwantedQuery{allTargets: fmt.Sprintf("%#v", targets)}
	// Without namespaces, other units may well go to other namespaces.
	if service.Namespace == "" || service.IsInRelease() {
		pods, query.unit = s.byUnit[service.Unit], service.Unit
	}
	results := s.unwanted[query]
	if results == nil {
		results = map[kube.Port]unwantedPod{}
		s.unwanted[query] = results
	}
	return func(target kube.Port) unwantedPod {
		if _, searched := results[target]; !searched {
			results[target] = findUnwantedPod(service, pods, target, targets)
		}
		return results[target]
	}
}

func findUnwantedPod(service *graph.Node, pods []*graph.Pod, target kube.Port, targets []kube.Port) unwantedPod {
	pods = slices.DeleteFunc(slices.Clone(pods), func(pod *graph.Pod) bool {
		// Nothing says that one of several alternatives is deployed with what lies outside it.
		return service.Environment != (graph.Environment{}) && pod.Environment != service.Environment || areUnrelated(service, pod.Node)
	})
	i := slices.IndexFunc(pods, func(pod *graph.Pod) bool { return pod.Declares(target) })
	isDeclared := i >= 0
	if !isDeclared && target.Name == "" {
		// If no pod declares the number, only a Job beside a long-running workload is plainly unwanted.
		i = slices.IndexFunc(pods, func(pod *graph.Pod) bool { return !isJob(pod) })
	}
	if i < 0 {
		return unwantedPod{}
	}
	server := pods[i]
	for _, pod := range pods {
		switch {
		case pod.MayHaveMorePorts || pod.Declares(target) || !isDeclared && !isJob(pod) || !runsBeside(pod, service):
		case pod != server && pod.Kind() == server.Kind() && mayBeSameObject(pod.Node, server.Node):
			// It is a second definition, which replaces the first, or another template of a custom resource, whose operator adds labels.
		case target.Name != "" && slices.ContainsFunc(targets, pod.Declares):
			// Names let workloads share a Service, each taking its own ports.
		case target.Name != "" && runsToCompletion(pod):
			// It is not meant to serve, and a name sends it no traffic.
		case target.Name != "" && isOtherServer(pod, server, target):
			// The same holds for a program that has ports of its own.
		case target.Name == "" && len(pod.Ports) == 0 && isVariantOf(pod, server):
			// A number needs no declaration, so a variant is taken to listen too.
		default:
			return unwantedPod{pod, server}
		}
	}
	return unwantedPod{}
}

// runsBeside reports whether the pod is one of the author's that will run in the Service's namespace.
func runsBeside(pod *graph.Pod, service *graph.Node) bool {
	replicas, hasReplicas := pod.Spec("replicas").Int64()
	return !pod.HasController() && !isHookApart(pod) && !pod.MayNotExist() && (!hasReplicas || replicas != 0) && !pod.Spec("suspend").IsTrue() &&
		(pod.NamespaceOrDefault() == service.NamespaceOrDefault() || pod.Unit == service.Unit)
}

// isHookApart reports whether Helm runs the pod only before a release serves or once it has stopped, or as
// a test. Helm's own starter chart gives its test pod the labels that its Service selects.
func isHookApart(pod *graph.Pod) bool {
	hooks := pod.Root.Get("metadata", "annotations", "helm.sh/hook").Str()
	return hooks != "" && !text.ContainsAny(hooks, "post-install", "upgrade", "rollback")
}

// isVariantOf reports whether a pod runs another version of the other's program, or is another definition of its workload.
func isVariantOf(pod, other *graph.Pod) bool {
	return pod.Program == other.Program && pod.Kind() == other.Kind() && (pod.Image != other.Image || pod.Name == other.Name)
}

// isOtherServer reports whether a pod has ports, and runs another image than the server or another command on other ports.
func isOtherServer(pod, server *graph.Pod, target kube.Port) bool {
	declared, _ := declaredPort([]*graph.Pod{server}, target)
	return len(pod.Ports) > 0 && (pod.ImageName() != server.ImageName() || pod.Program != server.Program && !pod.Declares(byNumber(declared)))
}

// isJob reports whether the pod belongs to a Job or a CronJob.
func isJob(pod *graph.Pod) bool { return pod.Group() == "batch" }

// runsToCompletion reports whether the pod is a Job's, a hook of Helm or Argo CD, or a bare Pod that runs once, as a test does.
func runsToCompletion(pod *graph.Pod) bool {
	annotations := pod.Root.Get("metadata", "annotations")
	return isJob(pod) || annotations.Get("helm.sh/hook").IsSet() || annotations.Get("argocd.argoproj.io/hook").IsSet() || pod.Spec("restartPolicy").Str() == "Never"
}

func (c *checker) reportBroadSelector(service *graph.Node, found unwantedPod, target kube.Port) {
	lack := fmt.Sprintf("port %d as %s does, yet gets a share of its traffic", target.Number, found.server.Ref())
	if target.Name != "" {
		lack = fmt.Sprintf("a port named %q as %s does", target.Name, found.server.Ref())
	} else if !found.server.Declares(target) {
		lack = fmt.Sprintf("port %d, yet shares the traffic of %s while it runs", target.Number, found.server.Ref())
	}
	finding := rules.Finding(broadSelectorRule,
		fmt.Sprintf("the selector also takes in %s, which does not declare %s", found.pod.Ref(), lack),
		"add a label to the selector that only the serving pods have, or declare the port if these pods serve it too")
	finding.Related = describe.Related(found.pod.Node, found.pod.Path.Key("metadata", "labels"), "the pod labels of %s", found.pod.Ref())
	c.report(finding, service, models.PathOf("spec", "selector"))
}
