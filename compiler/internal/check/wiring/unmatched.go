package wiring

import (
	"fmt"
	"slices"

	"github.com/svcc-dev/svcc/compiler/internal/check/wiring/describe"
	"github.com/svcc-dev/svcc/compiler/internal/graph"
	"github.com/svcc-dev/svcc/models"
	"github.com/svcc-dev/svcc/models/rules"
	"github.com/svcc-dev/svcc/models/text"
)

// checkUnmatchedSelector reports a selector that matches no pod, unless there are
// signs that its pods are made by something outside the input. selector and
// complete are as [graph.Workloads.SelectorOf] returns them.
func (c *checker) checkUnmatchedSelector(service *graph.Node, selector graph.Labels, complete bool) {
	workloads := c.graph.Workloads()
	if service.HasController() || workloads.AnyUnreadMayMatch(service, selector) || workloads.AnyMatchesInAlternative(service, selector) {
		return
	}
	finding := rules.Finding("wiring/selector-unmatched",
		fmt.Sprintf("selector %s matches no workload", graph.ReadLabels(service.Spec("selector"))),
		"make the selector agree with the labels of the pod template, or check the workload's file along with this one")
	path := models.PathOf("spec", "selector")
	hintsAtOperator := workloads.HintsAtOperator(service, selector)
	if elsewhere := workloads.MatchingInAnyNamespace(service, selector).First(1); len(elsewhere) > 0 && !hintsAtOperator {
		pod := elsewhere[0]
		if text.HasPlaceholder(pod.Namespace) || text.HasPlaceholder(service.Namespace) ||
			service.MayMeetInRelease(service.Namespace, pod.Node) || areUnrelated(service, pod.Node) {
			return
		}
		finding.Message += fmt.Sprintf(" in namespace %s; %s has these labels, but in namespace %s", service.Namespace, pod.Ref(), pod.Namespace)
		finding.Help = "put the Service and the workload in one namespace; a selector does not reach into others"
		finding.Related = describe.Related(pod.Node, models.PathOf("metadata", "namespace"), "%s is in this namespace", pod.Ref())
		c.report(finding, service, path)
		return
	}
	nearest := c.nearestPod(service, selector)
	if nearest == nil || c.mayGetLabelsLater(service, nearest) || c.isLeftoverPatch(nearest.pod, service) {
		return
	}
	// Despite a hint at an operator, a workload is taken to be meant if it has the Service's name and all the selector's keys.
	if hintsAtOperator && (nearest.pod.Name != service.Name || nearest.missingKeys > 0) {
		return
	}
	if nearest.resemblance == 0 && (!complete || c.mayHavePodsElsewhere(service, selector, nearest)) || c.isForAnotherChart(service, selector) {
		return
	}
	if nearest.resemblance > 0 || nearest.missingKeys < len(selector) {
		pod, key := nearest.pod, nearest.unmatched[0].Key
		finding.Message += fmt.Sprintf("; the nearest is %s, whose pods have %s", pod.Ref(), describeUnmatched(pod.Labels, nearest.unmatched))
		finding.Related = describe.Related(pod.Node, pod.Path.Key("metadata", "labels", key), "the pod labels of %s", pod.Ref())
		path = path.Key(key)
	}
	c.report(finding, service, path)
}

// mayGetLabelsLater reports whether the running pods may be given the labels that their template lacks.
func (c *checker) mayGetLabelsLater(service *graph.Node, nearest *mismatch) bool {
	return nearest.lacksOnlyElectedRole() || nearest.lacksOnlyExperimentLabels() || c.mayLabelItself(nearest) || c.mayBeLabelledByProgram(service, nearest)
}

// mayHavePodsElsewhere reports whether a selector that resembles no workload in view is likely meant for one that is not.
func (c *checker) mayHavePodsElsewhere(service *graph.Node, selector graph.Labels, nearest *mismatch) bool {
	return c.mayHaveUnseenPods(service) || c.isOfAnotherApplication(service, nearest.pod) ||
		nearest.missingKeys == len(selector) && c.areAllWorkloadsTaken(service) ||
		// Environments of plain directories are a guess, which may have parted a Service from its pods.
		!service.IsRendered() && c.graph.Workloads().MatchingInAnyEnvironment(service, selector).Any()
}

// isForAnotherChart reports whether a chart's Service selects by labels that have nothing to do with
// the chart, while each of the chart's workloads has a Service already, as with one for a sidecar elsewhere.
func (c *checker) isForAnotherChart(service *graph.Node, selector graph.Labels) bool {
	if !service.IsOfLoneChart() || slices.ContainsFunc(selector, func(label graph.Label) bool { return service.IsOfOwnRelease(label.Value) }) {
		return false
	}
	return !slices.ContainsFunc(c.graph.Workloads().InUnitOf(service).First(maxItems), func(pod *graph.Pod) bool {
		m := newMismatch(service, selector, pod)
		return m.resemblance > 0 || len(m.unmatched) < len(selector) || !runsToCompletion(pod) && len(c.servicesSelecting(pod.Node)) == 0 ||
			slices.ContainsFunc(selector, func(label graph.Label) bool { return sharedWords(label.Value, pod.Name) > 0 })
	})
}

// isLeftoverPatch reports whether a workload is a patch that no kustomization lists any longer: with neither
// a selector nor pod labels it cannot be applied. Beside the Service in a plain directory, it is a slip instead.
func (c *checker) isLeftoverPatch(pod *graph.Pod, service *graph.Node) bool {
	return len(pod.Labels) == 0 && len(pod.Path) > 0 && !pod.Spec("selector").IsSet() && !pod.IsRendered() &&
		(pod.Unit != service.Unit || c.graph.MayBeMoved(pod.Node))
}

// isOfAnotherApplication reports whether a workload is no evidence against a Service that is kept with none,
// as when a team deploys its pods from its own repository: it lies elsewhere, with a Service of its own.
func (c *checker) isOfAnotherApplication(service *graph.Node, pod *graph.Pod) bool {
	return !c.graph.Workloads().InUnitOf(service).Any() &&
		(c.graph.MayBeMoved(service) || slices.ContainsFunc(c.servicesSelecting(pod.Node), func(own *graph.Node) bool { return own.Unit == pod.Unit }))
}

// mayHaveUnseenPods reports whether the Service's namespace likely has pods that
// the input does not show: those that a cluster comes with, those of a remote base or an
// operator, or those of an add-on, if the input puts no workload in that namespace.
func (c *checker) mayHaveUnseenPods(service *graph.Node) bool {
	workloads := c.graph.Workloads()
	return c.graph.HasUnseenNeighbours(service) || service.Namespace == "kube-system" || workloads.AnyOperator(service) ||
		service.NamespaceOrDefault() != "default" && !workloads.AnyStatesNamespaceOf(service)
}

// areAllWorkloadsTaken reports whether a Service lies in a plain directory in which other Services select every
// workload, or in a rendering with only Jobs. None of those was then meant, and they need not be all that is deployed.
func (c *checker) areAllWorkloadsTaken(service *graph.Node) bool {
	pods := c.graph.Workloads().InUnitOf(service).First(maxItems)
	return len(pods) > 0 && !slices.ContainsFunc(pods, func(pod *graph.Pod) bool {
		return !runsToCompletion(pod) && (service.IsRendered() || len(c.servicesSelecting(pod.Node)) == 0)
	})
}
