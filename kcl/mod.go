package kcl

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/BurntSushi/toml"

	"github.com/svcc-dev/svcc/kcl/internal/lex"
	"github.com/svcc-dev/svcc/models"
	"github.com/svcc-dev/svcc/models/fspath"
	"github.com/svcc-dev/svcc/models/project"
	"github.com/svcc-dev/svcc/models/text"
)

const (
	// maxDefinitionSize bounds a kcl.mod or a settings file.
	maxDefinitionSize = 4 << 20
	// maxModuleMarks bounds the keys of a kcl.mod and their depth, whose product
	// is what the TOML parser costs. It has no limit of its own.
	maxModuleMarks = 10_000
)

// moduleFile is a kcl.mod.
type moduleFile struct {
	dir, name, version string
	dependencies       []dependency
	profile            settings
	findings           []models.Finding
}

// dependency is one entry of [dependencies], in kcl.mod or kcl.mod.lock.
type dependency struct {
	name, version, path string
	// source is the address of a Git repository or an OCI artifact, and ref its
	// tag, commit or branch.
	source, ref string
	// inner names a module inside the source, when it holds several.
	inner string
	// fullName is the directory that a lock file records.
	fullName string
	position models.Position
}

// importName is the name under which programs import a module.
func importName(name string) string { return strings.ReplaceAll(name, "-", "_") }

// moduleDocument is the TOML of kcl.mod and kcl.mod.lock.
type moduleDocument struct {
	Package      struct{ Name, Version string }
	Dependencies map[string]any
	Profile      struct {
		Entries, Options, Overrides, Selectors []string
		DisableNone                            bool `toml:"disable_none"`
		SortKeys                               bool `toml:"sort_keys"`
	}
}

func (d *discovery) module(dir string) *moduleFile {
	return d.modules.get(dir, func() *moduleFile { return readModuleFile(filepath.Join(dir, modFileName), d.request.Scope) })
}

func readModuleFile(path string, within *project.Scope) *moduleFile {
	module := &moduleFile{dir: filepath.Dir(path)}
	invalid := func(position models.Position, message, help string) {
		module.findings = append(module.findings, definitionError(ruleInvalidMod, position, message, help))
	}
	name := filepath.Base(path)
	data, position, err := readDefinition(path, within)
	if err != nil {
		invalid(position, fmt.Sprintf("cannot read %s: %v", name, err), definitionHelp(err))
		return module
	}
	if marks := countAny(data, "[{.="); marks > maxModuleMarks {
		invalid(position, fmt.Sprintf("%s has more than the limit of %d brackets, dots and equals signs", name, maxModuleMarks),
			"list entries by directory or by pattern, and remove what is not needed")
		return module
	}
	var document moduleDocument
	if _, err := toml.Decode(string(data), &document); err != nil {
		reason := strings.TrimPrefix(err.Error(), "toml: ")
		if syntax, ok := errors.AsType[toml.ParseError](err); ok {
			position.Line, position.Column, reason = syntax.Position.Line, syntax.Position.Col, syntax.Message
		} else {
			position.Line, reason = splitLineNumber(reason)
		}
		invalid(position, name+" is not valid: "+reason, "correct the TOML on this line")
		return module
	}
	module.name, module.version = document.Package.Name, document.Package.Version
	for _, name := range slices.Sorted(maps.Keys(document.Dependencies)) {
		position := tomlPosition(path, data, "[dependencies", name)
		if found, ok := readDependency(name, document.Dependencies[name]); ok {
			found.position = position
			module.dependencies = append(module.dependencies, found)
		} else {
			invalid(position, fmt.Sprintf("dependency %q is neither a version nor a table of strings", name),
				fmt.Sprintf(`write %s = "1.2.3" or %[1]s = { path = "../%[1]s" }`, name))
		}
	}
	profile := document.Profile
	module.profile = settings{
		overrides: profile.Overrides, selectors: profile.Selectors,
		disableNone: profile.DisableNone, sortKeys: profile.SortKeys,
	}
	for _, entry := range profile.Entries {
		module.profile.entries = append(module.profile.entries,
			listedEntry{entry, module.dir, tomlPosition(path, data, "entries", entry)})
	}
	for _, argument := range profile.Options {
		if option, ok := parseOption(argument); ok {
			module.profile.options = append(module.profile.options, option)
		} else {
			invalid(tomlPosition(path, data, "options", argument),
				fmt.Sprintf("option %q has no value", argument), `write it as "name=value"`)
		}
	}
	return module
}

func countAny(data []byte, marks string) (count int) {
	for _, mark := range []byte(marks) {
		count += bytes.Count(data, []byte{mark})
	}
	return count
}

func readDependency(name string, value any) (found dependency, ok bool) {
	found.name = name
	if found.version, ok = value.(string); ok {
		return found, true
	}
	table, ok := value.(map[string]any)
	first := func(keys ...string) string {
		for _, key := range keys {
			if value, present := table[key]; present {
				s, isString := value.(string)
				if ok = ok && isString; s != "" {
					return s
				}
			}
		}
		return ""
	}
	found.version, found.path, found.inner, found.fullName = first("version"), first("path"), first("package"), first("full_name")
	found.source, found.ref = first("git", "oci", "url", "repo"), first("tag", "git_tag", "oci_tag", "commit", "branch")
	return found, ok
}

// tomlPosition finds word, outside comments, from the first line that holds
// after. The TOML library keeps no positions.
func tomlPosition(path string, data []byte, after, word string) models.Position {
	position, number := models.Position{File: path}, 0
	for line := range bytes.Lines(data) {
		number++
		if bytes.HasPrefix(bytes.TrimSpace(line), []byte("#")) {
			continue
		}
		if position.Line == 0 && bytes.Contains(line, []byte(after)) {
			position.Line, position.Column = number, 1
		}
		if position.Line == 0 {
			continue
		}
		i := bytes.Index(line, []byte(word))
		if i >= 0 && (i == 0 || strings.IndexByte(" \t\"'.", line[i-1]) >= 0) && lex.NameEnd(line, i+len(word)) == i+len(word) {
			position.Line, position.Column = number, utf8.RuneCount(line[:i])+1
			break
		}
	}
	return position
}

// readDefinition reads a file that defines a package. Its error holds no path.
func readDefinition(path string, within *project.Scope) ([]byte, models.Position, error) {
	position := models.Position{File: path}
	if err := within.Check(path); err != nil {
		return nil, position, err
	}
	data, err := readSourceFile(path)
	if len(data) > maxDefinitionSize {
		return nil, position, fmt.Errorf("larger than the limit of %d MiB", maxDefinitionSize>>20)
	}
	if err == nil {
		data, err = text.Decode(data)
	}
	if encoding, ok := errors.AsType[*text.EncodingError](err); ok {
		position.Line = encoding.Line
	}
	return data, position, fspath.Reason(err)
}

func definitionHelp(err error) string {
	if errors.Is(err, project.ErrOutside) {
		return project.Help
	}
	return "make it a readable UTF-8 file"
}

// splitLineNumber takes the leading "line 3: " off a parser's message.
func splitLineNumber(message string) (line int, rest string) {
	if _, err := fmt.Sscanf(message, "line %d", &line); err != nil {
		return 0, message
	}
	return line, strings.TrimLeft(strings.TrimPrefix(message, "line "), "0123456789: ")
}
