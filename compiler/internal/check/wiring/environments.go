package wiring

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/svcc-dev/svcc/models"
	"github.com/svcc-dev/svcc/models/text"
)

// place is where an object stands when no cluster is declared. A family is a
// set of environments that are alternatives to each other, such as dev and
// prod. The zero place is in no family, and sees and is seen by all.
type place struct{ family, environment int }

func (p place) compare(other place) int {
	return cmp.Or(cmp.Compare(p.family, other.family), cmp.Compare(p.environment, other.environment))
}

// separateEnvironments gives units that define the same Service different
// places, warns once, and sorts the members by place.
func (c *cluster) separateEnvironments(members []*member) {
	first := map[identity]*member{}
	repeated := map[identity]bool{}
	var rivals partition
	var original, repeat *member
	for _, m := range members {
		id, known := m.identity()
		if !known || m.Partial || !m.IsService() {
			continue
		}
		earlier := first[id]
		if earlier == nil {
			first[id] = m
		} else if earlier.unit != m.unit {
			rivals.join(earlier.unit, m.unit)
			repeated[id] = true
			if repeat == nil {
				original, repeat = earlier, m
			}
		}
	}
	if repeat == nil {
		return
	}
	message := fmt.Sprintf("the name %q is defined in two places that look like two environments, so they are not compared", repeat.name)
	if len(repeated) > 1 {
		message += fmt.Sprintf("; the same goes for %s", text.Count(len(repeated)-1, "more Service"))
	}
	c.report(models.Finding{
		Rule: "wiring/undeclared-clusters", Severity: models.Warning, Message: message,
		Help: `declare the clusters in svcc.yaml, as in clusters: {prod: {paths: ["envs/prod/**"]}}; ` +
			"if both go to one cluster, remove or rename one Service",
		Related: related(original, models.PathOf("metadata", "name"), "also defined here"),
	}, repeat, models.PathOf("metadata", "name"))

	assignPlaces(members, rivals.sets())
	slices.SortStableFunc(members, func(a, b *member) int { return a.place.compare(b.place) })
}

// assignPlaces names each rival's environment by what sets its path apart. If
// dev/web and prod/web are rivals, dev/api is then kept from prod/db as well.
func assignPlaces(members []*member, rivals [][]string) {
	var families partition
	environmentOf := map[string]string{}
	for _, units := range rivals {
		names := distinguishingParts(units)
		for i, unit := range units {
			environmentOf[unit] = names[i]
			families.join(names[0], names[i])
		}
	}
	places := map[string]place{}
	for family, names := range families.sets() {
		for environment, name := range names {
			places[name] = place{family + 1, environment}
		}
	}
	root := segments(members[0].unit)
	for _, m := range members {
		root = root[:sharedLength(root, segments(m.unit))]
	}
	for _, m := range members {
		if name, found := environmentOf[m.unit]; found {
			m.place = places[name]
			continue
		}
		for _, segment := range segments(m.unit)[len(root):] {
			m.place = cmp.Or(m.place, places[segment])
		}
	}
}

// distinguishingParts strips the leading and trailing directories that all the paths share.
func distinguishingParts(paths []string) []string {
	parts := make([][]string, len(paths))
	for i, path := range paths {
		parts[i] = segments(path)
	}
	// Each round strips one end and turns the paths around.
	for range 2 {
		shared := len(parts[0])
		for _, part := range parts {
			shared = min(shared, sharedLength(parts[0], part))
		}
		for i := range parts {
			parts[i] = parts[i][shared:]
			slices.Reverse(parts[i])
		}
	}
	names := make([]string, len(paths))
	for i, part := range parts {
		names[i] = cmp.Or(strings.Join(part, "/"), "/"+paths[i])
	}
	return names
}

func segments(path string) []string { return strings.Split(filepath.ToSlash(path), "/") }

func sharedLength(a, b []string) int {
	n := 0
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	return n
}

// partition is a union-find over names that remembers their order of arrival.
type partition struct {
	names  []string
	parent map[string]string
}

func (p *partition) join(a, b string) {
	if p.parent == nil {
		p.parent = map[string]string{}
	}
	for _, name := range [...]string{a, b} {
		if _, found := p.parent[name]; !found {
			p.names, p.parent[name] = append(p.names, name), name
		}
	}
	p.parent[p.root(b)] = p.root(a)
}

func (p *partition) root(name string) string {
	for p.parent[name] != name {
		p.parent[name] = p.parent[p.parent[name]]
		name = p.parent[name]
	}
	return name
}

func (p *partition) sets() [][]string {
	var sets [][]string
	position := map[string]int{}
	for _, name := range p.names {
		root := p.root(name)
		if _, found := position[root]; !found {
			position[root], sets = len(sets), append(sets, nil)
		}
		sets[position[root]] = append(sets[position[root]], name)
	}
	return sets
}
