// Package syntax cuts KCL's syntax tree down to what tracing a value to its source needs.
package syntax

import "github.com/svcc-dev/svcc/kcl/internal/wire"

// Outline is as much of a file's syntax as placing a value needs. It is plain
// data that depends on nothing but the file's text.
type Outline struct {
	// Statements are assignments, schemas, imports and bare expressions, with
	// those under an `if` among them.
	Statements []*Node
	// Comments are in line order.
	Comments []Comment
}

// Comment is one comment, without its marker.
type Comment struct {
	Line int32
	Text string
	// Alone is set when no code is on the line.
	Alone bool
}

// Node is an expression or a statement.
type Node struct {
	Kind                  Kind
	Line, Column, EndLine int32
	Text                  string
	Names                 []string
	Parts                 []*Node
}

// Kind says what a [Node] is, and so what its fields hold.
type Kind uint8

// The kinds of node.
const (
	// Opaque is an expression that we do not follow.
	Opaque Kind = iota
	// Literal is a scalar, whose Text is a string's content or else as in JSON.
	Literal
	// Name is the dotted name Names.
	Name
	// Select takes the keys Names, or else the index Text, of Parts[0].
	Select
	// Dict has entries as Parts; any other part is spread into it.
	Dict
	// Entry gives Parts[0] to the dotted key or variable Names. A computed
	// key has no Names, and is Parts[1].
	Entry
	// List has its items as Parts.
	List
	// Splice puts the items of Parts[0] into a list.
	Splice
	// Maybe is list items that a condition may leave out.
	Maybe
	// Concat joins the lists Parts.
	Concat
	// Layers takes its value from any of Parts, the last first: a union or a choice.
	Layers
	// Instance is the schema Names, configured by Parts[0].
	Instance
	// ListFor and DictFor repeat Parts[0] for the loops Parts[1:].
	ListFor
	DictFor
	// Loop binds Names to the items of Parts[0]. It has Text if it filters them.
	Loop
	// Call calls Parts[0] with Parts[1:], of which keywords are entries.
	Call
	// Lambda has the parameters Names and the statements Parts.
	Lambda
	// Schema declares the schema Text with base Names. Parts are its defaults.
	Schema
	// Import binds the name Text to a module.
	Import
)

// Encode returns nil for no outline.
func (o *Outline) Encode() []byte {
	if o == nil {
		return nil
	}
	var w wire.Writer
	encodeNodes(&w, o.Statements)
	w.Numbers(len(o.Comments))
	for _, comment := range o.Comments {
		w.Numbers(int(comment.Line))
		w.Texts(comment.Text)
		w.Flags(comment.Alone)
	}
	return w
}

func encodeNodes(w *wire.Writer, nodes []*Node) {
	w.Numbers(len(nodes))
	for _, node := range nodes {
		w.Numbers(int(node.Kind), int(node.Line), int(node.Column), int(node.EndLine))
		w.Texts(node.Text)
		w.List(node.Names)
		encodeNodes(w, node.Parts)
	}
}

// Decode returns nil for anything but an encoded outline.
func Decode(data []byte) *Outline {
	r := wire.NewReader(data)
	outline := &Outline{Statements: decodeNodes(r)}
	for range r.Count() {
		outline.Comments = append(outline.Comments, Comment{Line: int32(r.Number()), Text: r.Text(), Alone: r.Flag()})
	}
	if !r.Finished() {
		return nil
	}
	return outline
}

func decodeNodes(r *wire.Reader) (nodes []*Node) {
	for range r.Count() {
		nodes = append(nodes, &Node{
			Kind: Kind(r.Number()), Line: int32(r.Number()), Column: int32(r.Number()), EndLine: int32(r.Number()),
			Text: r.Text(), Names: r.List(), Parts: decodeNodes(r),
		})
	}
	return nodes
}
