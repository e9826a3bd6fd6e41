package wiring

import (
	"slices"

	"github.com/svcc-dev/svcc/models"
)

func (m *member) isPatch() bool { return m.Partial && !m.Outline }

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
