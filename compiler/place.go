package compiler

import (
	"context"
	"path/filepath"
	"strings"

	"github.com/svcc-dev/svcc/models"
	"github.com/svcc-dev/svcc/models/fspath"
	"github.com/svcc-dev/svcc/models/project"
	"github.com/svcc-dev/svcc/models/text"
)

// placement is a position that is yet to be worked out.
type placement struct {
	site     models.Site
	position *models.Position
}

// place gives every finding about an object its file, line and column. KCL is
// parsed for this only where there is something to report.
func (r *run) place(ctx context.Context, units []*unit) error {
	bySource := unitsBySource(units)
	pending := map[*unit][]placement{}
	var packages []*unit
	add := func(site models.Site, position *models.Position) {
		if site.Object == nil {
			return
		}
		u := bySource[site.Object.Source]
		if u == nil || u.evaluated == nil {
			*position = positionInFile(site)
			return
		}
		if pending[u] == nil {
			packages = append(packages, u)
		}
		pending[u] = append(pending[u], placement{site, position})
	}
	for _, u := range units {
		for i := range u.findings {
			finding := &u.findings[i]
			add(finding.Site, &finding.Position)
			for j := range finding.Related {
				add(finding.Related[j].Site, &finding.Related[j].Position)
			}
		}
	}
	return forEach(ctx, packages, 2*r.Jobs, func(ctx context.Context, _ int, u *unit) error {
		sites := make([]models.Site, len(pending[u]))
		for i, placement := range pending[u] {
			sites[i] = placement.site
		}
		positions, err := r.pool.Locate(ctx, u.evaluated, sites)
		for i, position := range positions {
			*pending[u][i].position = position
		}
		return err
	})
}

func positionInFile(site models.Site) models.Position {
	position := models.Position{File: site.Object.Source.File}
	for _, value := range site.Candidates() {
		if value != nil && value.Line > 0 {
			position.Line, position.Column = int(value.Line), int(value.Column)
			break
		}
	}
	return position
}

// excerpts supplies the source lines that findings show.
type excerpts map[string][]string

func newExcerpts(units []*unit) excerpts {
	lines := excerpts{}
	for _, u := range units {
		if len(u.findings) > 0 && u.source != nil && u.source.Text != "" {
			lines[u.source.File] = strings.Split(u.source.Text, "\n")
		}
	}
	return lines
}

func (e excerpts) line(file string, number int, within *project.Scope) string {
	lines, known := e[file]
	if !known && number > 0 && filepath.IsAbs(file) && fspath.IsFile(file) && within.Check(file) == nil {
		// The finding stands without its excerpt if the file has gone.
		data, _ := text.ReadFile(file)
		lines = strings.Split(string(data), "\n")
		e[file] = lines
	}
	if number < 1 || number > len(lines) {
		return ""
	}
	return strings.TrimSuffix(lines[number-1], "\r")
}

// present makes a position what the user sees.
func (r *run) present(position *models.Position, lines excerpts) {
	if position.Excerpt == "" {
		position.Excerpt = lines.line(position.File, position.Line, r.scope)
	}
	position.File = r.relative(position.File)
}
