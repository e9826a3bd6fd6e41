package layout

import (
	"regexp"
	"slices"

	"github.com/svcc-dev/svcc/compiler/internal/source"
	"github.com/svcc-dev/svcc/models"
	"github.com/svcc-dev/svcc/models/fspath"
)

// blank matches what an example leaves for its reader to fill in.
var blank = regexp.MustCompile(`^<.+>$`)

// Excuses reports whether the purpose of an object's unit makes a wiring finding about it no fault.
func Excuses(purpose source.Purpose, finding models.Finding) bool {
	if finding.Site.Object == nil || purpose.IsDeployed() {
		return false
	}
	if purpose.MustWork() {
		return blank.MatchString(finding.Site.Object.Root.At(finding.Site.Path).Str())
	}
	// A test's kustomization may be the only one that renders what is deployed.
	return fspath.Within(purpose.Dir, source.FileOf(finding.Site))
}

// DropExcused removes what the wiring rules that judge one object found in a unit, if its purpose excuses that.
func DropExcused(u *source.Unit) {
	count := len(u.Findings)
	u.Findings = slices.DeleteFunc(u.Findings, func(f models.Finding) bool { return f.Group() == "wiring" && Excuses(u.Purpose, f) })
	if len(u.Findings) < count {
		u.Unjudged = append(u.Unjudged, Unjudged(u.Purpose))
	}
}

// Unjudged tells the user that findings were left out because of a purpose.
func Unjudged(purpose source.Purpose) models.Unjudged {
	entry := models.Unjudged{File: purpose.Dir, Help: "if this is all deployed, give it a cluster in svcc.yaml; if none of it is, exclude it"}
	switch purpose.Kind {
	case source.TestData:
		entry.Reason = "it looks like test data, so the `wiring` rules are not applied to it"
	case source.Dependency:
		entry.Reason = "it holds a program's dependencies, so the `wiring` rules are not applied to it"
	case source.Archive:
		entry.Reason = "it looks like an archive, so the `wiring` rules are not applied to it"
	case source.Example:
		entry.Reason = "it looks like examples, so each is compared only with itself"
	default:
		entry.Reason = "files in it look like variants of one application, so they are not compared with each other"
	}
	return entry
}
