package compiler

import (
	"slices"

	"github.com/svcc-dev/svcc/models"
)

// authoredField is a value of a declaration, or a field that the value lacks.
type authoredField struct {
	declaration *models.Object
	value       *models.Value
	missing     string
}

// dropEchoes removes the findings about objects made from a Service that only
// repeat the API server's refusal of a value in the Service itself.
func (u *unit) dropEchoes() {
	if u.declarations == nil {
		return
	}
	refused := map[authoredField]models.Severity{}
	for _, finding := range u.findings {
		if field, lowered := u.fieldOf(finding.Site); lowered && finding.Site.Object.IsService() && finding.Group() == "api" && refused[field] != models.Error {
			refused[field] = finding.Severity
		}
	}
	u.findings = slices.DeleteFunc(u.findings, func(finding models.Finding) bool {
		field, lowered := u.fieldOf(finding.Site)
		if !lowered || finding.Site.Object.IsService() {
			return false
		}
		for ; field.value != nil; field.value = field.value.Origin {
			if severity := refused[field]; severity == models.Error || severity == finding.Severity {
				return true
			}
		}
		return false
	})
}

// fieldOf returns false for a site that is not in the manifest of a lowered object.
func (u *unit) fieldOf(site models.Site) (authoredField, bool) {
	declaration := u.declarations[site.Object]
	if declaration == nil || site.InTargets {
		return authoredField{}, false
	}
	trail := site.Object.Root.Trail(site.Path)
	depth := len(trail) - 1
	return authoredField{declaration, trail[depth], site.Path[depth:].String()}, true
}
