package kcl

import (
	"bytes"
	"slices"
	"strings"

	"github.com/svcc-dev/svcc/kcl/internal/lex"
)

// isSystemModule reports whether KCL itself serves the import path.
func isSystemModule(path string) bool {
	switch path {
	case "base32", "base64", "collection", "crypto", "datetime", "file", "json", "manifests",
		"math", "net", "regex", "runtime", "template", "units", "yaml":
		return true
	}
	return strings.HasPrefix(path, "kcl_plugin.")
}

// reachesHost reports whether a system module has functions that are impure.
func reachesHost(module string) bool {
	return slices.Contains([]string{"crypto", "datetime", "file", "json", "net", "yaml"}, module)
}

// systemImport is a system module under the name that a program knows it by.
type systemImport struct{ module, alias string }

// onlyWrites reports whether the module's one way to the host is to dump a file.
func (s systemImport) onlyWrites() bool { return s.module == "json" || s.module == "yaml" }

// systemCall is a place that names an impure function of a system module.
type systemCall struct {
	module, function string
	// file is nil for an override.
	file   *inputFile
	offset int
}

func (c systemCall) String() string { return c.module + "." + c.function }

// isImpure reports whether the call depends on more than its arguments, or does
// more than give a result.
func (c systemCall) isImpure() bool {
	switch c.module {
	case "crypto":
		return c.function == "uuid" || strings.HasPrefix(c.function, "file")
	case "datetime":
		return c.function != "validate"
	case "json", "yaml":
		return strings.HasPrefix(c.function, "dump_")
	case "net":
		return c.function == "fqdn"
	default:
		return true
	}
}

// hostEffect says why the call is refused, or returns "".
func (c systemCall) hostEffect(confined bool) (effect, remedy string) {
	switch c.String() {
	case "file.write", "file.append", "file.delete", "file.mkdir", "file.cp", "file.mv",
		"json.dump_to_file", "yaml.dump_to_file", "yaml.dump_all_to_file":
		return "changes files, which a program may not do", "remove the call"
	case "file.read_env":
		return "reads the environment, which a program may not do", `read the value with option("name") and give it with -D name=value`
	case "net.fqdn":
		return "asks the network about this host, which a program may not do", "write the name out"
	case "file.read", "file.glob", "file.exists", "file.size", "file.abs", "crypto.filesha256", "crypto.filesha512", "crypto.fileblake3":
		if !confined {
			return "reads files, and this system cannot keep a program to its own inputs", "move the data into a KCL file"
		}
	}
	return "", ""
}

// findImpureCalls searches every file for every import, since an import in one
// file serves the others of its package, and the overrides too.
func (s *packageScan) findImpureCalls() {
	for _, imported := range s.systemImports {
		for _, file := range s.Files {
			calls := s.calls.get(importUse{file, imported}, func() []systemCall { return impureCalls(file.code, file, imported) })
			s.impure = append(s.impure, calls...)
		}
		for _, override := range s.pkg.Overrides {
			s.impure = append(s.impure, impureCalls(lex.WithPlainBlanks([]byte(override)), nil, imported)...)
		}
	}
}

// impureCalls finds each alias.function in a source. A module is not a value in
// KCL, so there is no other way to reach one.
func impureCalls(source []byte, file *inputFile, imported systemImport) (calls []systemCall) {
	needed := imported.alias
	if imported.onlyWrites() {
		needed = "dump_" // These two are named all over libraries that write no file.
	}
	if !bytes.Contains(source, []byte(needed)) {
		return nil
	}
	for start, word := range lex.CodeWords(source) {
		if string(bytes.TrimPrefix(word, []byte("$"))) != imported.alias {
			continue
		}
		rest, dotted := bytes.CutPrefix(lex.SkipFiller(source[start+len(word):]), []byte("."))
		rest = bytes.TrimPrefix(lex.SkipFiller(rest), []byte("$"))
		if call := (systemCall{imported.module, string(rest[:lex.NameEnd(rest, 0)]), file, start}); dotted && call.isImpure() {
			calls = append(calls, call)
		}
	}
	return calls
}
