package source

import (
	"cmp"
	"context"
	"path/filepath"

	"github.com/svcc-dev/svcc/compiler/internal/read"
	"github.com/svcc-dev/svcc/models"
)

// manifest is a [Source] whose values carry their own positions and comments:
// YAML, JSON or Terraform, in a file or not, or objects that the caller read.
type manifest struct {
	info *models.Source
	read func() read.Result
}

// FromObjects returns a source that holds objects which are already read.
func FromObjects(info *models.Source, objects []*models.Object) Source {
	return manifest{info, func() read.Result { return read.Result{Objects: objects} }}
}

func fromText(info *models.Source) Source {
	return manifest{info, func() read.Result { return read.Text([]byte(info.Text), info) }}
}

func (m manifest) Info() *models.Source { return m.info }

func (m manifest) Path() string { return m.info.File }

func (m manifest) Home() (dir, file string) {
	if !filepath.IsAbs(m.info.File) {
		return "", ""
	}
	return filepath.Dir(m.info.File), filepath.Base(m.info.File)
}

func (m manifest) Load(context.Context) (Content, error) {
	result := m.read()
	return Content{
		Objects: result.Objects, Findings: result.Findings, Skipped: result.Skipped, Unjudged: result.Unjudged,
		Overlays: result.Overlays, UnreadPods: result.UnreadPods, Unresolved: result.Unresolved, Plan: result.Plan,
	}, nil
}

func (manifest) Locate(_ context.Context, sites []models.Site) ([]models.Position, error) {
	positions := make([]models.Position, len(sites))
	for i, site := range sites {
		positions[i] = positionOf(site)
	}
	return positions, nil
}

// FileOf returns the file in which a site of a manifest or a rendering is written.
func FileOf(site models.Site) string { return positionOf(site).File }

// positionOf returns the position of the nearest value that has one. That value
// may stand in another file than the rest of its object.
func positionOf(site models.Site) models.Position {
	for _, value := range site.Candidates() {
		if value != nil && value.Line > 0 {
			return models.Position{File: cmp.Or(value.File, site.Object.Source.File), Line: int(value.Line), Column: int(value.Column)}
		}
	}
	return models.Position{File: site.Object.Source.File}
}

func (manifest) Comments(_ context.Context, object *models.Object) (comments []string, _ error) {
	for _, comment := range object.Comments {
		comments = append(comments, comment.Above, comment.Beside, comment.Below)
	}
	return comments, nil
}
