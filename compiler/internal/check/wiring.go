package check

import (
	"slices"

	"github.com/svcc-dev/svcc/compiler/internal/check/derived"
	"github.com/svcc-dev/svcc/compiler/internal/check/wiring"
	"github.com/svcc-dev/svcc/compiler/internal/config"
	"github.com/svcc-dev/svcc/compiler/internal/graph"
	"github.com/svcc-dev/svcc/compiler/internal/layout"
	"github.com/svcc-dev/svcc/compiler/internal/source"
	"github.com/svcc-dev/svcc/models"
	"github.com/svcc-dev/svcc/models/files"
)

// Wiring returns the findings between objects. It leaves out those that hold only if test data,
// examples, variants or copies of an application are deployed together, and lists where it did.
func (c *Checker) Wiring(units []*source.Unit) ([]models.Finding, []models.Unjudged) {
	// What is deployed is judged by itself, so that nothing else can hide its faults.
	deployed, examples, others := byPurpose(units)
	findings, unjudged := c.wiringOf(deployed)
	if !slices.ContainsFunc(units, func(u *source.Unit) bool { return u.Purpose.Kind != source.Deployed }) {
		return findings, unjudged
	}
	index := source.NewIndex(units)
	for _, apart := range [...][]*source.Unit{examples, others} {
		if len(apart) == 0 {
			continue
		}
		// These may rely on what is deployed, as an example's route does on the product's Service.
		together, _ := c.wiringOf(slices.Concat(apart, deployed))
		findings = append(findings, slices.DeleteFunc(together, func(f models.Finding) bool {
			return !slices.ContainsFunc(unitsOf(f, index), func(u *source.Unit) bool { return !u.Purpose.MayBeDeployed() })
		})...)
	}
	findings = slices.DeleteFunc(findings, func(f models.Finding) bool {
		reason := reasonToLeaveOut(f, unitsOf(f, index))
		if reason != nil && c.settings.Level(f, reason.Path()) != config.Off {
			unjudged = append(unjudged, layout.Unjudged(reason.Purpose))
		}
		return reason != nil
	})
	return findings, unjudged
}

// byPurpose sorts units into those that may be deployed, examples, and those that need not work.
func byPurpose(units []*source.Unit) (deployed, examples, others []*source.Unit) {
	for _, u := range units {
		switch {
		case u.Purpose.MayBeDeployed():
			deployed = append(deployed, u)
		case u.Purpose.MustWork():
			examples = append(examples, u)
		default:
			others = append(others, u)
		}
	}
	return deployed, examples, others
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
		case own.Purpose.Kind == source.Variant && other.Purpose == own.Purpose && !isTogether:
			return own
		case !own.Purpose.MayBeDeployed() && !isTogether:
			return own
		case !other.Purpose.MayBeDeployed() && !isTogether:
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

// Graphs returns who reaches whom among test data and the like, among examples, and then in each cluster.
func (c *Checker) Graphs(units []*source.Unit) (graphs []*graph.Graph) {
	deployed, examples, others := byPurpose(units)
	for _, group := range [...][]*source.Unit{others, examples, deployed} {
		graphs = append(graphs, wiring.Graphs(source.Objects(group), c.wiringOptions(group))...)
	}
	return graphs
}

func (c *Checker) wiringOptions(units []*source.Unit) wiring.Options {
	options := wiring.Options{StaleReferences: c.settings.StaleReferences, UnreadPods: map[string]bool{}, Rendered: renderedObjects(units)}
	options.References, options.Closed, options.Incomplete = referenceRows(c.settings.References), c.closed, map[string]bool{}
	options.Installers, options.Templates = map[*models.Source]bool{}, files.Reader{Scope: c.settings.Scope}
	for _, u := range units {
		if u.IsIncomplete() {
			options.Incomplete[u.Info().Unit] = true
		}
		options.Overlays = append(options.Overlays, u.Overlays...)
		if u.UnreadPods {
			options.UnreadPods[u.Info().Unit] = true
		}
		if layout.IsInstaller(u) {
			options.Installers[u.Info()] = true
		}
	}
	return options
}
