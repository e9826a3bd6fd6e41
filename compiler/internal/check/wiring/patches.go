package wiring

import (
	"slices"
	"strings"

	"github.com/svcc-dev/svcc/models"
)

// isPatch tells a patch from a Terraform workload, which is partial too but
// has all its labels and ports.
func (m *member) isPatch() bool {
	if !m.Partial || m.IsService() || m.IsEndpointSlice() {
		return m.Partial
	}
	return !strings.HasSuffix(strings.TrimSuffix(sourceOf(m.Object).File, ".json"), ".tf")
}

// notePatch marks the objects of the patch's kind and name as not to be judged,
// unless it leaves their wiring alone, as a new image or annotation does.
func (c *cluster) notePatch(patch *member) {
	if patch.IsEndpointSlice() || statesWiring(patch.spec()) || patch.Root.Get("$patch") != nil {
		c.patched[models.Ref{Kind: patch.Kind(), Name: patch.name}] = true
	}
}

func statesWiring(v *models.Value) bool {
	return slices.ContainsFunc(v.Elements(), statesWiring) || slices.ContainsFunc(v.Entries(), func(field models.Field) bool {
		switch field.Key {
		case "$patch", "labels", "selector", "ports", "type", "clusterIP", "clusterIPs", "healthCheckNodePort",
			"externalTrafficPolicy", "ipFamilies", "ipFamilyPolicy", "trafficDistribution", "rules", "defaultBackend":
			return true
		}
		return statesWiring(field.Value)
	})
}

func (c *cluster) isPatched(m *member) bool {
	return len(c.patched) > 0 && c.patched[models.Ref{Kind: m.Kind(), Name: m.name}]
}

func (c *cluster) noteOverlays() {
	c.addedLabels = map[label]bool{}
	for _, overlay := range c.Overlays {
		c.notePatch(newMember(overlay))
		added := readLabels(overlay.Root.Get("commonLabels"))
		for _, entry := range overlay.Root.Get("labels").Elements() {
			if entry.Get("includeSelectors").IsTrue() || entry.Get("includeTemplates").IsTrue() {
				added = append(added, readLabels(entry.Get("pairs"))...)
			}
		}
		for _, l := range added {
			c.addedLabels[l] = true
		}
	}
}
