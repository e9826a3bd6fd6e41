package layout

import (
	"regexp"
	"slices"

	"github.com/svcc-dev/svcc/compiler/internal/config"
	"github.com/svcc-dev/svcc/compiler/internal/source"
	"github.com/svcc-dev/svcc/models"
	"github.com/svcc-dev/svcc/models/fspath"
)

// blank matches what an example leaves for its reader to fill in.
var blank = regexp.MustCompile(`^<.+>$`)

// Excuses reports whether the purpose of an object's unit makes a wiring finding about it no fault.
func Excuses(purpose source.Purpose, finding models.Finding) bool {
	switch purpose.Kind {
	case source.Deployed, source.Variant:
		return false
	case source.Example:
		return blank.MatchString(finding.Site.Object.Root.At(finding.Site.Path).Str())
	}
	// A test's kustomization may show a fault of the base that it includes, and its values one of the chart.
	return fspath.Within(purpose.Path, source.FileOf(finding.Site))
}

// DropExcused removes what the wiring rules that judge one object found in a unit, if its purpose excuses that.
func DropExcused(settings *config.Settings, u *source.Unit) {
	u.Findings = slices.DeleteFunc(u.Findings, func(f models.Finding) bool {
		isExcused := f.Group() == "wiring" && f.Site.Object != nil && Excuses(u.Purpose, f)
		if isExcused && settings.Level(f, u.Path()) != config.Off {
			u.Unjudged = append(u.Unjudged, Unjudged(u.Purpose))
		}
		return isExcused
	})
}

// Unjudged tells the user that findings were left out because of a purpose.
func Unjudged(purpose source.Purpose) models.Unjudged {
	entry := models.Unjudged{File: purpose.Path, Help: "if it is deployed, list it and the rest of its cluster under `clusters` in svcc.yaml; otherwise exclude it"}
	switch purpose.Kind {
	case source.TestData, source.TestValues:
		entry.Reason = "it looks like test data, so the `wiring` rules are not applied to it"
	case source.Dependency:
		entry.Reason = "it holds a program's dependencies, so the `wiring` rules are not applied to it"
	case source.Archive:
		entry.Reason = "it looks like an archive, so the `wiring` rules are not applied to it"
	case source.RetiredChart:
		entry.Reason = "the chart is deprecated, or a later version lies beside it, so the `wiring` rules are not applied to it"
		entry.Help = "if it is deployed, list it under `charts` in svcc.yaml; otherwise exclude it"
	case source.Scaffold:
		entry.Reason = "it is a part of Kubebuilder's scaffold that no kustomization includes, so the `wiring` rules are not applied to it"
	case source.Example:
		entry.Reason = "it looks like examples, so one is not compared with another, nor with what is deployed"
	default:
		entry.Reason = "files beside it define the same Services and look like its variants, so they are not compared with it"
		entry.Help = "exclude the variants that you do not apply; if you apply them all, list their directory under `clusters` in svcc.yaml"
	}
	return entry
}
