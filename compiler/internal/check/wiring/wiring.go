// Package wiring finds what applies but does not work, and conflicts between
// objects. Objects meet through indexes, so the cost is linear in their number.
//
// Whatever is unknown acquits: an unset namespace may become any namespace, and
// a value that is open or of the wrong type may be the right one.
package wiring

import (
	"fmt"
	"sync"

	"github.com/svcc-dev/svcc/models"
)

// Options says how the objects were obtained.
type Options struct {
	// StaleReferences is for kustomize's transformer and validator slots, where
	// Services are already renamed but references to them are not. A reference
	// that may mean a renamed Service is then not followed.
	StaleReferences bool
	// UnreadPods holds the units with a workload that could not be read, which
	// any selector there may be meant for.
	UnreadPods map[string]bool
	// Overlays holds kustomizations and patches, which are not judged. What they may change is not either.
	Overlays []*models.Object
}

// Check judges all the objects of a run, each cluster by itself.
func Check(objects []*models.Object, options Options) []models.Finding {
	var names []string
	members := map[string][]*models.Object{}
	for _, object := range objects {
		if object.Root.Get("metadata", "annotations", "config.kubernetes.io/local-config").Str() == "true" {
			continue
		}
		name := sourceOf(object).Cluster
		if members[name] == nil {
			names = append(names, name)
		}
		members[name] = append(members[name], object)
	}
	var findings []models.Finding
	for _, name := range names {
		findings = append(findings, checkCluster(members[name], name != "", options)...)
	}
	return findings
}

// cluster is the state of one cluster's check.
type cluster struct {
	Options
	services index[*member]
	// servicesByUnit is keyed by unit and name.
	servicesByUnit map[[2]string][]*member
	portTables     map[*member]*portTable
	// patched holds the kind and name of each object that a patch in view may change.
	patched map[models.Ref]bool
	// addedLabels holds the labels that a kustomization in view gives to pods.
	addedLabels map[label]bool
	// formerNames holds the names that Services may have had before kustomize renamed them.
	formerNames map[string]bool
	// addresses holds the endpoint addresses seen so far, for each group of slices that serve as one.
	addresses map[sliceGroup]map[endpointKey]addressAt
	// unserved holds, by unit, the Services that wait for a slice and have none.
	unserved func() index[*member]
	reported map[verdict]bool
	findings []models.Finding
}

func checkCluster(objects []*models.Object, declared bool, options Options) []models.Finding {
	c := &cluster{
		Options:  options,
		services: index[*member]{}, servicesByUnit: map[[2]string][]*member{}, portTables: map[*member]*portTable{},
		patched: map[models.Ref]bool{}, formerNames: map[string]bool{},
		addresses: map[sliceGroup]map[endpointKey]addressAt{}, reported: map[verdict]bool{},
	}
	members := make([]*member, len(objects))
	for i, object := range objects {
		members[i] = newMember(object)
	}
	if !declared {
		c.separateEnvironments(members)
	}
	c.noteOverlays()
	var services []*member
	for _, m := range members {
		switch {
		case m.isPatch():
			c.notePatch(m)
		case m.IsService():
			services = append(services, m)
			c.services.add(m.name, m)
			key := [2]string{m.unit, m.name}
			c.servicesByUnit[key] = append(c.servicesByUnit[key], m)
			if options.StaleReferences {
				c.noteFormerNames(m)
			}
		}
	}
	c.checkDefinitions(services, members, declared)
	c.checkClaims(services)
	c.checkSelectors(services, members)
	c.unserved = sync.OnceValue(func() index[*member] { return unservedServices(services, members) })
	for _, m := range members {
		switch {
		case m.IsService():
			c.checkExternalName(m)
		case m.IsEndpointSlice():
			c.checkSlice(m)
		case m.isEndpoints():
			c.checkEndpointsPorts(m)
		case !m.isPatch() && !c.isPatched(m):
			c.checkBackends(m)
		}
	}
	return c.findings
}

type verdict struct {
	topic   string
	service *member
}

// isFirst holds once for each topic and Service, so that a fault which all of
// a Service's slices share is reported once.
func (c *cluster) isFirst(topic string, service *member) bool {
	first := !c.reported[verdict{topic, service}]
	c.reported[verdict{topic, service}] = true
	return first
}

func (c *cluster) report(finding models.Finding, m *member, path models.Path) {
	c.findings = append(c.findings, finding.At(m.Object, path))
}

func related(m *member, path models.Path, format string, args ...any) []models.Related {
	return models.RelatedAt(m.Object, path, fmt.Sprintf(format, args...))
}
