package kcl

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/svcc-dev/svcc/kcl/internal/worker"
	"github.com/svcc-dev/svcc/models"
	"github.com/svcc-dev/svcc/models/fspath"
	"github.com/svcc-dev/svcc/models/project"
)

const (
	hostAccessHelp = "or pass --allow-host-access if you trust this program"
	// maxSharedPaths is how many readable paths go to a program that has no use for them.
	maxSharedPaths = 32
	// maxRefusals is how many refused calls of one program are shown.
	maxRefusals = 100
)

// sandbox is what every program of a pool may read.
type sandbox struct {
	tree  *fileTree
	scope *project.Scope
	// shared are real paths in a fixed order, and roots are the same as a set.
	shared []string
	roots  fspath.Set
}

func (p *Pool) newSandbox() *sandbox {
	s := &sandbox{tree: &p.scanner.tree, scope: p.options.Scope, roots: fspath.Set{}}
	// An argument may itself be a link that the repository has put there.
	paths := slices.DeleteFunc(slices.Clone(p.options.Readable), func(path string) bool { return !s.scope.Holds(s.tree.realPath(path)) })
	if p.store.cacheDir != "" {
		paths = append(paths, filepath.Join(p.store.cacheDir, "modules"))
	}
	// Parents sort first, and make their children's rules needless.
	for i, path := range paths {
		paths[i] = s.tree.realPath(path)
	}
	slices.Sort(paths)
	for _, path := range paths {
		if !s.roots.Holds(path) {
			s.shared, s.roots[path] = append(s.shared, path), true
		}
	}
	return s
}

// homeOf returns a package's own directories. A root with no kcl.mod is only
// where the first entry happens to be, which a kcl.yaml can put anywhere.
func (s *sandbox) homeOf(pkg *Package) []string {
	dir, root := s.tree.realDir(pkg.Dir), s.tree.realDir(pkg.Root)
	if s.tree.moduleRoot(root) == root {
		return []string{root, dir}
	}
	return []string{dir}
}

// grants returns all that one program may read. For most it is the same, which
// lets a worker keep its confined thread.
func (s *sandbox) grants(pkg *Package, inputs *packageInputs, modules []worker.Module) worker.Grants {
	if len(s.shared) > maxSharedPaths && len(inputs.impure) == 0 {
		// It reads only its sources, and a rule for each argument would cost more than it.
		s = &sandbox{tree: s.tree, scope: s.scope}
	}
	var own []string
	add := func(realPath string) {
		if !s.roots.Holds(realPath) && !slices.ContainsFunc(own, func(dir string) bool { return fspath.Within(dir, realPath) }) {
			own = append(own, realPath)
		}
	}
	for _, dir := range s.homeOf(pkg) {
		add(dir)
	}
	for _, module := range modules {
		// A repository must not widen its own sandbox by calling a directory a dependency.
		dir, isOurs := s.tree.realDir(module.Dir), pkg.External[module.Name] != module.Dir
		if !s.roots.Holds(dir) && (isOurs || s.scope.Holds(dir) && fspath.IsFile(filepath.Join(dir, modFileName))) {
			add(dir)
		}
	}
	for _, file := range inputs.Files {
		if root := s.tree.moduleRoot(filepath.Dir(file.realPath)); root != "" && IsSource(file.realPath) && s.scope.Holds(root) {
			add(root)
		} else if IsSource(file.realPath) {
			add(file.realPath)
		}
	}
	granted := worker.Grants{Confined: true, Readable: append(slices.Clip(s.shared), own...)}
	for _, dir := range inputs.Listed {
		if dir = s.tree.realDir(dir); !s.roots.Holds(dir) {
			granted.Listable = append(granted.Listable, dir)
		}
	}
	if slices.ContainsFunc(inputs.systemImports, func(s systemImport) bool { return !s.onlyWrites() }) {
		return withoutPrivate(granted)
	}
	return granted
}

// withoutPrivate leaves out .git, where a CI job's checkout keeps its token. A
// grant has no exceptions, so the top of a repository goes entry by entry.
func withoutPrivate(g worker.Grants) worker.Grants {
	narrowed := worker.Grants{Confined: g.Confined, Listable: g.Listable}
	for _, dir := range g.Readable {
		if !fspath.IsDir(filepath.Join(dir, ".git")) {
			narrowed.Readable = append(narrowed.Readable, dir)
			continue
		}
		narrowed.Listable = append(narrowed.Listable, dir)
		entries, _ := os.ReadDir(dir) // What cannot be listed is not granted.
		for _, entry := range entries {
			if !project.IsPrivate(entry.Name()) && (entry.IsDir() || entry.Type().IsRegular()) {
				narrowed.Readable = append(narrowed.Readable, filepath.Join(dir, entry.Name()))
			}
		}
	}
	return narrowed
}

// admits reports whether a package may take a file as a source. An entry or a
// link can name any file, and errors would quote it.
func (s *sandbox) admits(pkg *Package, file *inputFile) bool {
	return s.scope.Admits(file.Path, file.realPath) && (IsSource(file.realPath) || s.roots.Holds(file.realPath) ||
		slices.ContainsFunc(s.homeOf(pkg), func(dir string) bool { return fspath.Within(dir, file.realPath) }))
}

// refusals returns what the sandbox will not run. It is the whole sandbox where
// the system has none, and elsewhere says at the line what would otherwise fail
// obscurely or, as with an emptied environment, not fail at all.
func (s *sandbox) refusals(pkg *Package, inputs *packageInputs, confined bool) []models.Finding {
	for i, file := range inputs.Files {
		if isInline := len(pkg.Files) == 0 && i == 0; !isInline && file.Err == nil && !s.admits(pkg, file) {
			return []models.Finding{packageError(pkg, ruleHostAccess,
				"takes "+filepath.Base(file.Path)+" as a source, which is a file outside its inputs", project.Help)}
		}
	}
	var findings []models.Finding
	for _, call := range inputs.impure {
		effect, remedy := call.hostEffect(confined)
		if effect == "" || len(findings) == maxRefusals {
			continue
		}
		finding := models.Finding{
			Rule: ruleHostAccess, Severity: models.Error, Position: models.Position{File: pkg.Source.File},
			Message: call.String() + " in an override " + effect, Help: remedy + ", " + hostAccessHelp,
		}
		if call.file != nil {
			finding.Message, finding.Position = call.String()+" "+effect, positionAt(call.file, call.offset)
		}
		findings = append(findings, finding)
	}
	return findings
}
