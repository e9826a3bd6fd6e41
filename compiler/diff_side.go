package compiler

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/svcc-dev/svcc/compiler/internal/diff"
	"github.com/svcc-dev/svcc/compiler/internal/read"
	"github.com/svcc-dev/svcc/models"
	"github.com/svcc-dev/svcc/models/fspath"
	"github.com/svcc-dev/svcc/models/text"
)

// side is one of the two versions, loaded.
type side struct {
	*run
	units []*unit
	// top is the directory that the places of objects are relative to.
	top string
	// prefix goes before the names of its files.
	prefix string
}

// oldOptions keeps of the new side's options those that say how to read.
func oldOptions(options Options, paths []string) Options {
	options.Paths, options.Source, options.Objects, options.Manifests = paths, "", nil, nil
	options.Policies, options.Baseline = nil, ""
	return options
}

// loadSide reads and lowers a side. The caller closes it.
func loadSide(ctx context.Context, options Options) (*side, error) {
	r, err := start(options)
	if err != nil {
		return nil, err
	}
	units, err := r.allUnits()
	if err == nil {
		units = slices.Concat(r.givenUnits(), r.textUnits(), units)
		err = r.eachUnit(ctx, units, r.load, r.applyVariables)
	}
	if err != nil {
		r.close()
		return nil, err
	}
	r.background.Wait() // It reads the settings, which a diff goes on to change.
	return &side{run: r, units: units, top: r.root}, nil
}

// applyVariables gives Terraform's variables their -D values or defaults, as
// the options of imported KCL get them. A changed default is then a change.
func (r *run) applyVariables(_ context.Context, u *unit) error {
	for _, object := range u.objects {
		if unknowns := unknownsIn(object.Root, nil); len(unknowns) > 0 {
			object.Root = argumentsFor(unknowns, r.Args).applied(object.Root)
		}
	}
	return nil
}

// isIncomplete reports whether a finding means that objects may be missing.
func isIncomplete(finding models.Finding) bool { return isFixed(finding.Group()) && isError(finding) }

// keepFindings drops the findings of loading that are no business of a diff,
// and reports whether the side is whole.
func (s *side) keepFindings(keep func(models.Finding) bool) (whole bool) {
	whole = true
	for _, u := range s.units {
		whole = whole && !slices.ContainsFunc(u.findings, isIncomplete)
		u.findings = slices.DeleteFunc(u.findings, func(finding models.Finding) bool { return !keep(finding) })
	}
	return whole
}

func (s *side) entries() []*diff.Entry {
	var entries []*diff.Entry
	for _, u := range s.units {
		dir, file := ".", ""
		if u.pkg != nil {
			dir = fspath.Relative(s.top, filepath.Join(u.pkg.Dir, u.pkg.Stem))
		} else if filepath.IsAbs(u.source.File) {
			dir, file = fspath.Relative(s.top, filepath.Dir(u.source.File)), filepath.Base(u.source.File)
		}
		for _, object := range u.objects {
			entry := &diff.Entry{Object: object, Dir: dir, File: file, Label: s.prefix + u.source.Name}
			if declaration := u.declarations[object]; declaration != nil && !object.IsService() {
				entry.LoweredFrom = declaration.Name()
			}
			entries = append(entries, entry)
		}
	}
	return entries
}

// hideSecrets drops each excerpt that may show part of a Secret. In a file that
// does not load, any line may.
func (s *side) hideSecrets(findings []models.Finding) {
	const kind = "Secret"
	files := newExcerpts(s.units)
	mentions := map[string]bool{}
	hide := func(position *models.Position, object *models.Ref) {
		file := position.File
		if _, known := mentions[file]; !known && object == nil {
			files.line(s.absolute(file), 1, s.scope)
			mentions[file] = strings.Contains(strings.Join(slices.Concat(files[file], files[s.absolute(file)]), "\n"), kind)
		}
		if object == nil && mentions[file] || object != nil && object.Kind == kind || strings.Contains(position.Excerpt, kind) {
			position.Excerpt = ""
		}
	}
	for i := range findings {
		hide(&findings[i].Position, findings[i].Object)
		for j := range findings[i].Related {
			hide(&findings[i].Related[j].Position, findings[i].Object)
		}
	}
}

// noteUnseen warns of the files whose objects cannot be known, since any that
// the other side has then look added or removed.
func (s *side) noteUnseen() {
	var names []string
	for _, u := range s.units {
		if read.HidesObjects(u.skipped) {
			names = append(names, s.prefix+u.source.Name)
		}
	}
	if len(names) > 1 {
		names[0] += " and " + text.Count(len(names)-1, "more file")
	}
	if len(names) > 0 {
		s.note("the templates or computed manifests in " + names[0] + " are not compared; what they define may show as added or removed")
	}
}
