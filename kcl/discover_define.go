package kcl

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/svcc-dev/svcc/models"
	"github.com/svcc-dev/svcc/models/fspath"
	"github.com/svcc-dev/svcc/models/text"
)

// configuration is all the settings that hold in a directory.
type configuration struct {
	settings
	// root is the module that the directory is in, or "".
	root string
	// unreadable is set when a faulty file in the directory may have listed entries.
	unreadable bool
}

// configure layers kcl.mod's profile, kcl.yaml and the flags, each over the one before.
func (d *discovery) configure(dir *directory) configuration {
	var local settings
	if dir.hasSettings {
		local = readSettingsFile(filepath.Join(dir.path, settingsFileName), d.request.Scope)
	}
	return d.configureWith(dir, local)
}

// configureFiles is configure for file arguments, which replace any listed
// entries. Without a kcl.yaml beside them, the working directory's applies, as
// for `kcl run`.
func (d *discovery) configureFiles(dir *directory) configuration {
	var local settings
	for _, path := range []string{dir.path, d.request.Dir} {
		if path = filepath.Join(path, settingsFileName); fspath.IsFile(path) {
			local = readSettingsFile(path, d.request.Scope)
			break
		}
	}
	return d.configureWith(dir, local)
}

func (d *discovery) configureWith(dir *directory, local settings) configuration {
	config := configuration{root: dir.realPath, unreadable: hasError(local.findings)}
	if !dir.hasMod {
		config.root = d.tree.moduleRoot(filepath.Dir(dir.realPath))
	}
	if config.root != "" {
		module := d.module(config.root)
		config.settings, config.findings = module.profile, module.findings
		if dir.hasMod {
			config.unreadable = config.unreadable || len(module.findings) > 0
		} else {
			config.entries = nil
		}
	}
	config.settings = config.with(local).with(d.flags)
	return config
}

// define makes the package of a directory from the files, or if there are none,
// from the entries that its configuration lists.
func (d *discovery) define(dir *directory, config configuration, files []string) *Package {
	name := fspath.Relative(d.request.Dir, dir.path)
	p := &Package{Source: &models.Source{Name: name, Unit: name}, Dir: dir.path, Files: files}
	d.setDependencies(p, config.root, config.settings)
	if files == nil {
		seen := map[string]bool{}
		for _, entry := range config.entries {
			for _, file := range d.expand(p, entry, config.root) {
				if !seen[file] {
					seen[file], p.Files = true, append(p.Files, file)
				}
			}
		}
	}
	p.Findings = append(p.Findings, d.rootlessEntries(p.Files)...)
	if dir.hasStack {
		var findings []models.Finding
		p.Source.Cluster, _, findings = declaredName(filepath.Join(dir.path, stackFileName), d.request.Scope)
		// Other tools have a stack.yaml too, whose faults are not ours to report.
		if len(findings) > 0 && fspath.IsFile(filepath.Join(filepath.Dir(dir.path), projectFileName)) {
			p.Findings = append(p.Findings, findings...)
		}
	}
	p.apply(d.adoptKonfig(p, config.settings))
	p.Root = cmp.Or(config.root, dir.path)
	if len(p.Files) > 0 {
		p.Root, p.Source.File = cmp.Or(config.root, filepath.Dir(p.Files[0])), lastAuthoredFile(p.Files)
	} else if len(p.Findings) > 0 {
		p.Source.File = p.Findings[0].File
	}
	return p
}

// rootlessEntries reports the entries that KCL would skip without a word. Among
// several, it keeps only those that are in a module or end in a lower-case .k.
func (d *discovery) rootlessEntries(files []string) (findings []models.Finding) {
	if len(files) < 2 {
		return nil
	}
	for _, file := range files {
		if path := d.tree.realPath(file); !strings.HasSuffix(path, ".k") && d.tree.moduleRoot(filepath.Dir(path)) == "" {
			findings = append(findings, definitionError(ruleUnreadable, models.Position{File: file},
				fmt.Sprintf("KCL would skip %s, because its name does not end in a lower-case .k", filepath.Base(path)),
				"rename it, or add a kcl.mod (an empty one will do) beside or above it"))
		}
	}
	return findings
}

func (d *discovery) setDependencies(p *Package, root string, config settings) {
	// Only package_maps makes two packages of one module differ.
	key := root
	if len(config.external) > 0 {
		key += fmt.Sprintf("\x00%q", config.external)
	}
	set := d.dependencySets.get(key, func() dependencySet { return d.dependencies(root, config.external) })
	p.External, p.unavailable = set.dirs, set.unavailable
}

func (p *Package) apply(config settings) {
	p.Options, p.Overrides, p.Selectors = config.options, config.overrides, config.selectors
	p.DisableNone, p.SortKeys, p.StrictRangeCheck = config.disableNone, config.sortKeys, config.strictRangeCheck
	p.Findings = slices.Concat(config.findings, p.Findings)
}

// expand returns the files that an entry stands for. When there are none, it
// adds a finding to the package, since KCL would pass over the entry in silence.
func (d *discovery) expand(p *Package, entry listedEntry, root string) []string {
	missing := func(reason, help string) []string {
		p.Findings = append(p.Findings, definitionError(ruleMissingEntry, entry.position, fmt.Sprintf("entry %q %s", entry.text, reason), help))
		return nil
	}
	base, rest := entry.dir, entry.text
	if variable, after, closed := strings.Cut(rest, "}"); closed && strings.HasPrefix(variable, "${") {
		rest = "." + after
		switch name, isModule := strings.CutSuffix(variable[len("${"):], ":KCL_MOD"); {
		case isModule:
			if finding, unavailable := p.unavailable[importName(name)]; unavailable {
				finding.Related = []models.Related{{Message: "an entry needs it here", Position: entry.position}}
				p.Findings = append(p.Findings, finding)
				return nil
			}
			if base = p.External[importName(name)]; base == "" && root != "" && importName(d.module(root).name) == importName(name) {
				base = root
			}
			if base == "" {
				return missing(fmt.Sprintf("names %q, which is not a dependency", name),
					fmt.Sprintf("add it to [dependencies] in kcl.mod, or pass -E %s=DIR", importName(name)))
			}
		case name == "KCL_MOD":
			base = cmp.Or(root, entry.dir)
		case name != "PWD":
			return missing("uses an unknown variable", "write ${KCL_MOD} or ${NAME:KCL_MOD}")
		}
	}
	path := fspath.Absolute(base, rest)
	// The system takes ".." from where a link points, not from where it stands.
	if resolved := d.tree.realDir(base); resolved != base && strings.Contains(rest, "..") {
		path = fspath.Absolute(resolved, rest)
	}
	info, err := os.Stat(path)
	switch {
	case err == nil && !info.IsDir():
		return []string{path}
	case err == nil:
		files, err := programFiles(path)
		if err != nil {
			return missing("cannot be read: "+fspath.Reason(err).Error(), "make the directory readable")
		}
		if len(files) == 0 {
			return missing("is a directory with no KCL files", "add a .k file to it, or remove the entry")
		}
		return files
	case !os.IsNotExist(err):
		return missing("cannot be read: "+fspath.Reason(err).Error(), "make it readable, or remove the entry")
	}
	if !text.IsModestGlob(rest) {
		return missing(fmt.Sprintf("has more than the limit of %d alternatives in braces", text.MaxGlobAlternatives), "split it into several entries")
	}
	if files := matchingFiles(base, rest); len(files) > 0 {
		return files
	}
	help := "create it, or correct the path, which starts from the directory of this file"
	siblings, _ := programFiles(filepath.Dir(path))
	for i, sibling := range siblings {
		siblings[i] = filepath.Base(sibling)
	}
	return missing("does not exist"+text.DidYouMean(filepath.Base(path), siblings), help)
}

func programFiles(path string) ([]string, error) {
	dir, err := listDirectory(path, path)
	for i, name := range dir.sources {
		dir.sources[i] = filepath.Join(path, name)
	}
	return dir.sources, err
}

// matchingFiles expands an entry that is a pattern. Characters in base are never special.
func matchingFiles(base, pattern string) []string {
	if !strings.ContainsAny(pattern, "*?[") {
		return nil
	}
	prefix, pattern := doublestar.SplitPattern(filepath.ToSlash(filepath.Clean(pattern)))
	base = fspath.Absolute(base, prefix)
	// A bad pattern matches nothing, which the caller reports.
	matches, _ := doublestar.Glob(os.DirFS(base), pattern, doublestar.WithFilesOnly(), doublestar.WithNoFollow())
	var files []string
	for _, match := range matches {
		if isProgramFile(filepath.Base(match)) {
			files = append(files, filepath.Join(base, match))
		}
	}
	slices.Sort(files)
	return files
}
