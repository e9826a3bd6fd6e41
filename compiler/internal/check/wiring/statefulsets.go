package wiring

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/svcc-dev/svcc/compiler/internal/check/wiring/describe"
	"github.com/svcc-dev/svcc/compiler/internal/graph"
	"github.com/svcc-dev/svcc/models"
	"github.com/svcc-dev/svcc/models/rules"
	"github.com/svcc-dev/svcc/models/text"
)

const (
	statefulSetRule = "wiring/statefulset-service"
	// podNameKey is the label in which the StatefulSet controller gives each pod its name.
	podNameKey = "statefulset.kubernetes.io/pod-name"
)

// checkStatefulSet reports a serviceName that gives the pods no DNS names.
func (c *checker) checkStatefulSet(set *graph.Node) {
	if !set.IsStatefulSet() || set.HasController() {
		return
	}
	if !set.Spec("serviceName").IsSet() && !set.Partial && !c.graph.IsPatched(set) {
		c.checkUnsetServiceName(set)
	}
	for _, reference := range c.graph.StatefulSetReferencesFrom(set) {
		if service := c.resolveIf(set, reference.Namespace, reference.Service, func(service *graph.Node) bool { return c.selectsOthers(service, set) }); service != nil {
			finding := rules.Finding(statefulSetRule,
				fmt.Sprintf("%s selects %s and not these pods, so they get no DNS names", service.Ref(), graph.ReadLabels(service.Spec("selector"))),
				governingAdvice(c.selectingService(set)))
			finding.Related = describe.Related(service, models.PathOf("spec", "selector"), "the selector of %s", service.Ref())
			c.report(finding, set, reference.NamePath)
		} else {
			c.checkGoverningServiceExists(set, reference)
		}
	}
}

func (c *checker) checkGoverningServiceExists(set *graph.Node, reference graph.Reference) {
	namespace, name := reference.Namespace, reference.Service
	absent := c.findAbsence(set, reference)
	if absent != nil && absent.evidence != plainlyMeant {
		c.reportAbsence(statefulSetRule, set, reference, absent)
		return
	}
	if c.graph.MayHaveServiceIn(set, namespace, name) || c.graph.MayHaveUnseenService(set, namespace, name) || !c.isWhollyInView(set) || c.graph.MayBeMoved(set) {
		return
	}
	// What is plainly meant here is a Service that selects the pods, whatever its name.
	if service := c.selectingService(set); service != nil && mayNeedPodNames(set, service) {
		finding := rules.Finding(statefulSetRule,
			fmt.Sprintf("serviceName is %q, but there is no such Service, so the pods get no DNS names; %s selects them", name, service.Ref()), governingAdvice(service))
		finding.Related = describe.Related(service, models.PathOf("metadata", "name"), "%s is defined here", service.Ref())
		c.report(finding, set, reference.NamePath)
	}
}

// mayNeedPodNames reports whether anything says that a StatefulSet's pods are to be reached by name.
// An operator's one pod, with no storage and behind a cluster IP, is not. The users of a chart may ask for more.
func mayNeedPodNames(set, service *graph.Node) bool {
	return service.AsService().IsHeadless() || set.HasSeveralReplicas() || set.Spec("volumeClaimTemplates").IsSet() || isOfHelm(set)
}

// checkUnsetServiceName reports a StatefulSet without serviceName if a headless Service is there for it, or if
// it is in a chart: the API's schema required the field up to Kubernetes 1.32, and Helm validates against that.
func (c *checker) checkUnsetServiceName(set *graph.Node) {
	service := c.selectingService(set)
	if service == nil {
		return
	}
	message := fmt.Sprintf("serviceName is unset, so the pods get no DNS names under the headless %s", service.Ref())
	if !service.AsService().IsHeadless() {
		if !isOfHelm(set) {
			return
		}
		message = "serviceName is unset, so the pods get no DNS names, and Helm refuses the chart on Kubernetes before 1.33"
	}
	finding := rules.Finding(statefulSetRule, message, governingAdvice(service))
	finding.Related = describe.Related(service, models.PathOf("metadata", "name"), "%s selects the pods", service.Ref())
	c.report(finding, set, models.PathOf("spec", "serviceName"))
}

// selectingService returns the Service that is likeliest meant to govern a StatefulSet, of those that are deployed
// with it and select its pods: one that selects no others, then a headless one. One that is only for metrics, or for a webhook, is not.
func (c *checker) selectingService(set *graph.Node) (found *graph.Node) {
	best := -1
	for _, service := range c.servicesSelecting(set) {
		if service.Unit != set.Unit || service.Name == "" || hasWord(service.Name, "metrics", "exporter") && !hasWord(set.Name, "metrics", "exporter") ||
			service.Spec("selector", podNameKey).IsSet() || !service.AsService().IsHeadless() && c.isReached(reach{service, graph.RoleWebhook, 0}) {
			continue
		}
		score := 0
		if len(c.backendsOf(service)) == 1 {
			score += 2
		}
		if service.AsService().IsHeadless() {
			score++
		}
		if score > best {
			best, found = score, service
		}
	}
	return found
}

func governingAdvice(service *graph.Node) string {
	if service == nil {
		return "make that Service select these pods, or add a headless one that does"
	}
	return fmt.Sprintf("set serviceName to %q; the field cannot be changed, so a live StatefulSet must be made again", service.Name)
}

// selectsOthers reports whether a Service selects some pods, and certainly not those of the
// StatefulSet. One that selects none at all is reported as such.
func (c *checker) selectsOthers(service, set *graph.Node) bool {
	labels := set.Spec("template", "metadata", "labels")
	selector, _ := c.graph.Workloads().SelectorOf(service)
	return labels.Is(models.KindMap) && !graph.ReadLabels(labels).HasAll(selector) && len(c.backendsOf(service)) > 0
}

// checkPodNameSelector reports a selector that picks a pod by a name which no StatefulSet in view gives its pods.
func (c *checker) checkPodNameSelector(service *graph.Node) {
	name, workloads := service.Spec("selector", podNameKey).Str(), c.graph.Workloads()
	if name == "" || text.HasPlaceholder(name) || service.MayBeExternalName() || c.graph.IsPatched(service) || service.HasController() ||
		c.unreadPods[service.Unit] || !c.isWhollyInView(service) || c.graph.MayBeMoved(service) ||
		workloads.HintsAtOperator(service, graph.ReadLabels(service.Spec("selector"))) {
		return
	}
	cut := strings.LastIndex(name, "-")
	ordinal, err := strconv.Atoi(name[cut+1:])
	if err == nil && cut > 0 && workloads.MayHaveNamed(service, name[:cut]) {
		return
	}
	selector, _ := workloads.SelectorOf(service)
	pods := workloads.Matching(service, selector).First(maxItems)
	if len(selector) == 0 {
		pods = workloads.InUnitOf(service).First(maxItems)
	}
	i := slices.IndexFunc(pods, func(pod *graph.Pod) bool {
		return pod.IsStatefulSet() && pod.Unit == service.Unit && pod.Name != "" && !text.HasPlaceholder(pod.Name) && (len(selector) > 0 || sharedWords(pod.Name, name) > 0)
	})
	if i < 0 {
		return
	}
	meant := fmt.Sprintf("%s-%d", pods[i].Name, ordinal)
	finding := rules.Finding("wiring/selector-unmatched",
		fmt.Sprintf("the selector asks for the pod %q, but the pods of %s have names such as %q", name, pods[i].Ref(), meant),
		fmt.Sprintf("select %q; kustomize's namePrefix and nameSuffix do not change this label", meant))
	finding.Related = describe.Related(pods[i].Node, models.PathOf("metadata", "name"), "%s is named here", pods[i].Ref())
	c.report(finding, service, models.PathOf("spec", "selector", podNameKey))
}
