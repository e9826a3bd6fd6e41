package traffic

import (
	"slices"

	"github.com/svcc-dev/svcc/compiler/internal/check/wiring"
	"github.com/svcc-dev/svcc/models"
)

// mark shows a finding at the part of the way that it is about, if there is one.
// The graph judges nothing itself, so it never disagrees with `svcc check`.
func (f *follower) mark(finding models.Finding, file string) {
	object, path := finding.Site.Object, finding.Site.Path
	isWiring := finding.Group() == "wiring" && finding.Rule != wiring.UndeclaredRule
	if f.nodes[object] == nil || !isWiring && finding.Severity != models.Error {
		return
	}
	fault := Fault{finding.Rule, finding.Message, file, finding.Line}
	if service := f.services[object]; service != nil {
		service.mark(finding.Site, fault)
		return
	}
	for _, backend := range f.slices[object] {
		backend.add(fault)
	}
	links := f.linksAround(object, path)
	for _, link := range links {
		link.add(fault)
	}
	if len(links)+len(f.slices[object]) == 0 && isWiring {
		f.markUnlinked(finding, fault)
	}
}

func (s *Service) mark(site models.Site, fault Fault) {
	isBelow := func(keys ...string) bool {
		return !site.InTargets && len(site.Path) >= len(keys) && slices.Equal(site.Path[:len(keys)], models.PathOf(keys...))
	}
	if path := site.Path; isBelow("spec", "ports") && len(path) > 2 && path[2].InList && path[2].Index < len(s.Ports) {
		s.Ports[path[2].Index].add(fault)
		return
	}
	if isBelow("spec", "selector") {
		s.selectorMarks.add(fault)
	}
	s.add(fault)
}

// linksAround returns the links of the innermost field at or above the path that is part of any.
func (f *follower) linksAround(object *models.Object, path models.Path) []*Link {
	for ; len(path) > 0; path = parentOf(path) {
		if links := f.linksAt[fieldKey{object, path.String()}]; len(links) > 0 {
			return links
		}
	}
	return nil
}

// markUnlinked is for an object that breaks the way without naming a Service, as a
// NetworkPolicy does. It is shown at the Service or on the links that the finding points to.
func (f *follower) markUnlinked(finding models.Finding, fault Fault) {
	from := f.nodes[finding.Site.Object]
	for _, related := range finding.Related {
		if service := f.services[related.Site.Object]; service != nil {
			f.linkOf(linkKey{from: from, to: service}).add(fault)
			return
		}
	}
	var links []*Link
	for _, related := range finding.Related {
		for _, link := range f.linksAt[fieldKey{related.Site.Object, related.Site.Path.String()}] {
			if !slices.Contains(links, link) {
				links = append(links, link)
			}
		}
	}
	// One text may hold the addresses of several Services, and then it is not known which link is meant.
	if len(links) > 0 && !slices.ContainsFunc(links, func(link *Link) bool { return link.to != links[0].to }) {
		for _, link := range links {
			link.add(fault)
		}
		return
	}
	if f.deadEnds[from.Object] == nil {
		f.deadEnds[from.Object] = &DeadEnd{Object: objectOf(from)}
		f.DeadEnds = append(f.DeadEnds, f.deadEnds[from.Object])
	}
	f.deadEnds[from.Object].add(fault)
}
