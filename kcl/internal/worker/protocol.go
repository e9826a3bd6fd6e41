// Package worker runs the KCL runtime in processes of its own, since it can
// crash, cannot be interrupted and has no sandbox. [Start] is the parent's side,
// and [Run] the worker's.
package worker

import "slices"

// Request asks a worker for one evaluation or one parse.
type Request struct {
	Grants Grants
	Exec   *Exec
	// Source is the text to parse, when there is no Exec.
	Source string
}

// Exec is a program to evaluate. Sources are the texts of Files.
type Exec struct {
	Dir                                                string
	Files, Sources, Overrides, Selectors               []string
	Options                                            []Option
	External                                           []Module
	DisableNone, SortKeys, StrictRangeCheck, TypePaths bool
}

// Module is a dependency under the name that imports use.
type Module struct{ Name, Dir string }

// Option is one argument of option().
type Option struct{ Name, Value string }

// Grants is what one request may touch. When Confined, that is no writes, and no
// reads outside Readable but for the names in Listable.
type Grants struct {
	Confined           bool
	Readable, Listable []string
}

func (g Grants) equal(other Grants) bool {
	return g.Confined == other.Confined && slices.Equal(g.Readable, other.Readable) && slices.Equal(g.Listable, other.Listable)
}

// Response is a worker's answer. When all of it is empty, the runtime panicked.
type Response struct {
	Output, Printed            string
	CompileError, RuntimeError string
	// Outline is an encoded syntax.Outline.
	Outline []byte
	// Fault is a failure of the worker's own, not of the program.
	Fault string
	// Bloated asks for a fresh worker: the runtime keeps what it has allocated.
	Bloated bool
}

// Succeeded never takes an empty result for one: that is how a panic looks.
func (r *Response) Succeeded() bool {
	return r.Output != "" && r.CompileError == "" && r.RuntimeError == ""
}

// ParseRequest asks for the outline of a source, which needs no file.
func ParseRequest(source []byte) *Request {
	return &Request{Source: string(source), Grants: Grants{Confined: true}}
}
