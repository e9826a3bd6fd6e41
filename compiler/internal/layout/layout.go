// Package layout tells, from where a repository keeps a file, whether it is deployed
// with the others. Test data and examples are not, and of several variants in one
// directory only one is. Comparing those with the rest would raise false alarms.
package layout

import (
	"cmp"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/svcc-dev/svcc/compiler/internal/config"
	"github.com/svcc-dev/svcc/compiler/internal/render/helm/chart"
	"github.com/svcc-dev/svcc/compiler/internal/source"
	"github.com/svcc-dev/svcc/models"
	"github.com/svcc-dev/svcc/models/files"
	"github.com/svcc-dev/svcc/models/fspath"
)

var (
	// testProgram matches the files that the usual test runners look for.
	testProgram = regexp.MustCompile(`^(.+[_.](test|spec)\.(go|py|rb|js|ts|rego)|(test_.+|conftest)\.py|.+Test\.java|.+\.bats|(.*assert|(kuttl|kyverno|chainsaw)-test)\.ya?ml)$`)
	// page matches the pages of a manual, and not the README or CHANGELOG that any directory may have.
	page   = regexp.MustCompile(`[a-z].*\.(md|mdx|rst|adoc)$`)
	readme = regexp.MustCompile(`(?i)^readme\.`)

	environments = []string{"base", "dev", "development", "staging", "prod", "production"}
)

// Mark sets the Purpose of each of the loaded units. Only directories below the job's
// paths count, so naming one has it checked in full. KCL packages and the sources of a
// declared cluster are deployed wherever they lie.
func Mark(settings *config.Settings, units []*source.Unit) {
	m := marker{settings: settings, units: units, paths: fspath.Set{}, purposes: map[string]source.Purpose{}}
	for _, path := range settings.Paths {
		m.paths[path] = true
	}
	for _, u := range units {
		if dir := homeOf(u); dir != "" && m.mayMark(u) {
			u.Purpose = m.purposeOf(dir)
		}
	}
	m.keepSoleRenderings()
	m.markCharts()
	m.markScaffolds()
	markVariants(units)
}

func (m *marker) mayMark(u *source.Unit) bool {
	return len(u.Objects) > 0 && !u.Evaluated && u.Info().Cluster == "" && !m.paths[u.Path()]
}

func (m *marker) isBelowPaths(dir string) bool { return m.paths.Holds(dir) && !m.paths[dir] }

// homeOf returns the directory by which a unit's purpose is told. For what Flux or Argo CD deploys, that is the deployer's.
func homeOf(u *source.Unit) string {
	dir, _ := u.Home()
	if rendering, ok := u.Source.(*source.Rendering); ok {
		return cmp.Or(rendering.Top, dir)
	}
	return dir
}

type marker struct {
	settings *config.Settings
	units    []*source.Unit
	paths    fspath.Set
	// purposes holds the answers of purposeOf.
	purposes map[string]source.Purpose
	// applications is filled on first use, by isApplication.
	applications fspath.Set
}

// purposeOf goes by the highest directory that tells, except that examples may have tests of their own.
func (m *marker) purposeOf(dir string) source.Purpose {
	purpose, isKnown := m.purposes[dir]
	if isKnown || !m.isBelowPaths(dir) {
		return purpose
	}
	if purpose = m.purposeOf(filepath.Dir(dir)); purpose.MustWork() {
		if kind := m.kindOf(dir); kind != source.Deployed && kind != purpose.Kind {
			purpose = source.Purpose{Kind: kind, Path: dir}
		}
	}
	m.purposes[dir] = purpose
	return purpose
}

// kindOf returns what a directory's own name says. A name that an environment or
// an application may have too counts only with the files that go with it.
func (m *marker) kindOf(dir string) source.PurposeKind {
	switch filepath.Base(dir) {
	case "testdata", "test-data", "test_data", "testfiles", "fixtures", "__fixtures__", "__snapshot__", "__snapshots__", "__tests__", "tests", "invalid-examples":
		return source.TestData
	case "test", "testing", "integration", "conformance":
		if strings.HasSuffix(filepath.ToSlash(dir), "/test/integration") && !isBesideEnvironment(filepath.Dir(dir)) || m.holds(dir, testProgram.MatchString) {
			return source.TestData
		}
	case "e2e", "fake", "mocks":
		if !isBesideEnvironment(dir) {
			return source.TestData
		}
	case "node_modules":
		return source.Dependency
	case "vendor":
		if fspath.IsFile(filepath.Join(dir, "modules.txt")) || fspath.IsFile(filepath.Join(dir, "..", "jsonnetfile.json")) {
			return source.Dependency
		}
	case "archive", "archived", "attic", "deprecated", "obsolete", "old-versions", "history-versions":
		if !m.isApplication(dir) {
			return source.Archive
		}
	case "examples", "example", "samples", "tutorials":
		return source.Example
	case "docs", "doc", "site", "website":
		if !m.isApplication(dir) && m.holds(dir, func(name string) bool { return page.MatchString(name) && !readme.MatchString(name) }) {
			return source.Example
		}
	default:
		if name := filepath.Base(dir); (strings.HasSuffix(name, "examples") || strings.HasSuffix(name, "samples")) && !m.isApplication(dir) {
			return source.Example
		}
	}
	return source.Deployed
}

// isBesideEnvironment reports whether a directory is likely one more of several environments.
func isBesideEnvironment(dir string) bool {
	return slices.ContainsFunc(environments, func(name string) bool { return fspath.IsDir(filepath.Join(dir, "..", name)) })
}

// holds reports whether a file at any depth below the directory has such a name.
func (m *marker) holds(dir string, matches func(name string) bool) bool {
	return slices.ContainsFunc(files.Walk([]string{dir}, files.WalkOptions{Scope: m.settings.Scope}), func(found files.Dir) bool {
		return slices.ContainsFunc(found.Files, func(file fs.DirEntry) bool { return matches(file.Name()) })
	})
}

// isApplication reports whether a Service below the directory is named after it.
func (m *marker) isApplication(dir string) bool {
	if m.applications == nil {
		m.applications = fspath.Set{}
		for _, u := range m.units {
			for _, object := range u.Objects {
				if !object.IsService() {
					continue
				}
				name := "-" + object.Name() + "-"
				for above := homeOf(u); above != filepath.Dir(above); above = filepath.Dir(above) {
					m.applications[above] = m.applications[above] || strings.Contains(name, "-"+filepath.Base(above)+"-")
				}
			}
		}
	}
	return m.applications[dir]
}

// keepSoleRenderings counts a rendering as deployed if it is the only one to give a file that is. A base
// is rendered only through what includes it, even if that is just a test's or an example's kustomization.
// A chart has a rendering of its own.
func (m *marker) keepSoleRenderings() {
	apart := slices.DeleteFunc(slices.Clone(m.units), func(u *source.Unit) bool { return u.Info().Rendering == "" || u.Purpose.MayBeDeployed() })
	if len(apart) == 0 {
		return
	}
	given := map[string]bool{}
	keep := func(u *source.Unit) {
		u.Purpose = source.Purpose{}
		for _, object := range u.Objects {
			given[definitionFile(u, object)] = true
		}
	}
	for _, u := range m.units {
		if u.Info().Rendering != "" && u.Purpose.MayBeDeployed() {
			keep(u)
		}
	}
	for _, u := range apart {
		if slices.ContainsFunc(u.Objects, func(object *models.Object) bool {
			file := definitionFile(u, object)
			isOfChart := source.IsTemplate(file) || filepath.Base(file) == chart.MetadataFile
			return !given[file] && !isOfChart && m.paths.Holds(file) && m.purposeOf(filepath.Dir(file)).MayBeDeployed()
		}) {
			keep(u)
		}
	}
}

func definitionFile(u *source.Unit, object *models.Object) string {
	return source.FileOf(models.Site{Object: u.Definition(object)})
}
