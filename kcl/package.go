package kcl

import "github.com/svcc-dev/svcc/models"

// Package is one KCL program: what a single `kcl run` would evaluate. Its paths
// are absolute.
type Package struct {
	// Source names the package in findings. Its Text is the program when there
	// are no Files.
	Source *models.Source
	// Dir is the package's directory.
	Dir string
	// Stem tells apart packages of one directory, when each file is its own.
	Stem string
	// Root is the directory that absolute imports start from: the nearest with
	// a kcl.mod, else the directory of the first entry.
	Root string
	// Files are the entry files, in order.
	Files []string
	// Options are the values of option(), as -D gives them. A later one wins.
	Options []Option
	// Overrides are -O expressions.
	Overrides []string
	// Selectors keep only these paths of the result, as `kcl run -S` does.
	Selectors []string
	// DisableNone, SortKeys and StrictRangeCheck are the kcl.yaml settings of those names.
	DisableNone, SortKeys, StrictRangeCheck bool
	// Items makes the variable `items`, if there is one, the whole output, as
	// it is for the program of a KRM function.
	Items bool
	// External maps the names of dependencies to their directories.
	External map[string]string
	// Findings are faults in the package's own definition, such as a missing
	// entry file. A package with an error here is not evaluated.
	Findings []models.Finding

	// unavailable holds, by name, why a declared dependency cannot be used. That
	// is an error only for a program that imports it.
	unavailable map[string]models.Finding
	// konfig is set when the entries include konfig's renderer.
	konfig *konfigStack
	// drafts holds the text of the entries that are yet to be written.
	drafts map[string][]byte
}

// Option is one argument of option().
type Option struct {
	Name string
	// Value is read as JSON where it can be, and as a string otherwise.
	Value string
}
