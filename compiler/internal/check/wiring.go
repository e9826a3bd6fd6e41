package check

import (
	"slices"

	"github.com/svcc-dev/svcc/compiler/internal/check/derived"
	"github.com/svcc-dev/svcc/compiler/internal/check/wiring"
	"github.com/svcc-dev/svcc/compiler/internal/graph"
	"github.com/svcc-dev/svcc/compiler/internal/layout"
	"github.com/svcc-dev/svcc/compiler/internal/source"
	"github.com/svcc-dev/svcc/models"
)

// Wiring returns the findings between objects. It leaves out those that hold only if test data,
// examples, variants or copies of an application are deployed together, and lists where it did.
func (c *Checker) Wiring(units []*source.Unit) ([]models.Finding, []models.Unjudged) {
	// What is deployed is judged by itself, so that nothing else can hide its faults.
	deployed := slices.DeleteFunc(slices.Clone(units), func(u *source.Unit) bool { return !u.Purpose.IsDeployed() })
	findings, unjudged := c.wiringOf(deployed)
	if !slices.ContainsFunc(units, func(u *source.Unit) bool { return u.Purpose.Kind >= source.Variant }) {
		return findings, unjudged
	}
	index := source.NewIndex(units)
	if len(deployed) < len(units) {
		together, _ := c.wiringOf(units)
		findings = append(findings, slices.DeleteFunc(together, func(f models.Finding) bool {
			return f.Rule == wiring.UndeclaredRule || !slices.ContainsFunc(unitsOf(f, index), func(u *source.Unit) bool { return !u.Purpose.IsDeployed() })
		})...)
	}
	findings = slices.DeleteFunc(findings, func(f models.Finding) bool {
		reason := reasonToLeaveOut(f, unitsOf(f, index))
		if reason != nil && c.settings.Enabled(f.Rule) {
			unjudged = append(unjudged, layout.Unjudged(reason.Purpose))
		}
		return reason != nil
	})
	return findings, unjudged
}

// unitsOf returns the unit of a finding's object, and then those of the objects that it is compared with.
func unitsOf(finding models.Finding, index source.Index) []*source.Unit {
	units := []*source.Unit{index[finding.Site.Object.Source]}
	for _, related := range finding.Related {
		if object := related.Site.Object; object != nil {
			units = append(units, index[object.Source])
		}
	}
	return units
}

// reasonToLeaveOut returns one of a finding's units whose purpose makes it no fault, or nil.
func reasonToLeaveOut(finding models.Finding, units []*source.Unit) *source.Unit {
	own := units[0]
	if layout.Excuses(own.Purpose, finding) {
		return own
	}
	for _, other := range units[1:] {
		isTogether := other.Info().Unit == own.Info().Unit && !wiring.IsCollision(finding.Rule)
		switch {
		case other == own:
		case own.Purpose.Kind == source.Variant && other.Purpose == own.Purpose:
			return own
		case !own.Purpose.IsDeployed() && !isTogether:
			return own
		case !other.Purpose.IsDeployed() && !isTogether:
			return other
		}
	}
	return nil
}

func (c *Checker) wiringOf(units []*source.Unit) (findings []models.Finding, copies []models.Unjudged) {
	objects, options := source.Objects(units), c.wiringOptions(units)
	graphs := wiring.Graphs(objects, options)
	findings = wiring.Check(graphs, options)
	if slices.ContainsFunc(objects, derived.Is) {
		findings = append(findings, derived.CheckTogether(graphs)...)
	}
	if c.settings.Enabled(wiring.UndeclaredRule) {
		copies = wiring.Copies(graphs)
	}
	return findings, copies
}

// Graphs returns who reaches whom in each cluster, as the wiring rules see it.
func (c *Checker) Graphs(units []*source.Unit) []*graph.Graph {
	return wiring.Graphs(source.Objects(units), c.wiringOptions(units))
}

func (c *Checker) wiringOptions(units []*source.Unit) wiring.Options {
	options := wiring.Options{StaleReferences: c.settings.StaleReferences, UnreadPods: map[string]bool{}, Rendered: renderedObjects(units)}
	options.References, options.Closed, options.Incomplete = referenceRows(c.settings.References), c.closed, map[string]bool{}
	options.Installers = map[*models.Source]bool{}
	for _, u := range units {
		if u.IsIncomplete() {
			options.Incomplete[u.Info().Unit] = true
		}
		options.Overlays = append(options.Overlays, u.Overlays...)
		if u.UnreadPods {
			options.UnreadPods[u.Info().Unit] = true
		}
		if u.Purpose.Kind == source.Installer || u.Purpose.Kind == source.Variant {
			options.Installers[u.Info()] = true
		}
	}
	return options
}
