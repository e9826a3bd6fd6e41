package syntax

import (
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// astNode is a node of KCL's syntax tree, with its wrapper merged into it.
type astNode struct {
	// role is the field of the parent that holds it.
	role                  string
	typ, text             string
	line, column, endLine int32
	children              []*astNode
}

// FromAST converts the runtime's JSON syntax tree, and returns nil if there is none.
func FromAST(tree, source string) *Outline {
	reader := astReader{decoder: jsontext.NewDecoder(strings.NewReader(tree), jsontext.AllowDuplicateNames(true)), roles: map[string]string{}}
	if reader.decoder.PeekKind() != '{' {
		return nil
	}
	module := &astNode{}
	reader.readInto(module)
	result := &Outline{Statements: statementsOf(module.all("body"))}
	lines := strings.Split(source, "\n")
	for _, comment := range module.all("comments") {
		if comment.line < 1 || int(comment.line) > len(lines) {
			continue
		}
		result.Comments = append(result.Comments, Comment{
			Line:  comment.line,
			Text:  strings.TrimSpace(strings.TrimPrefix(comment.child("text").text, "#")),
			Alone: strings.HasPrefix(strings.TrimSpace(lines[comment.line-1]), "#"),
		})
	}
	return result
}

// astReader streams the tree, which is fifty times the size of its source.
type astReader struct {
	decoder *jsontext.Decoder
	roles   map[string]string
}

// more reports whether the open object or array goes on, and closes it if not.
func (r *astReader) more() bool {
	if kind := r.decoder.PeekKind(); kind != '}' && kind != ']' && kind != 0 {
		return true
	}
	r.token()
	return false
}

// token returns the zero token after an error, which then ends every loop.
func (r *astReader) token() jsontext.Token {
	token, _ := r.decoder.ReadToken()
	return token
}

func (r *astReader) number() int32 {
	raw, _ := r.decoder.ReadValue()
	var n int32
	for _, digit := range raw {
		n = n*10 + int32(digit-'0')
	}
	return n
}

func (r *astReader) key() string {
	raw, _ := r.decoder.ReadValue()
	key, known := r.roles[string(raw)]
	if !known {
		key = strings.Trim(string(raw), `"`)
		r.roles[string(raw)] = key
	}
	return key
}

func (r *astReader) readInto(node *astNode) {
	kind := r.decoder.PeekKind()
	if token := r.token(); token.Kind() == 0 {
		// Too deep to read. Nothing more will be.
		r.decoder.Reset(strings.NewReader(""))
		return
	} else if kind != '{' {
		node.text = token.String()
		return
	}
	for r.more() {
		switch key := r.key(); key {
		case "node":
			r.readInto(node)
		case "type":
			node.typ = r.token().String()
		case "line":
			node.line = r.number()
		case "column":
			node.column = r.number() + 1
		case "end_line":
			node.endLine = r.number()
		case "filename", "id", "end_column", "ctx", "pkgpath", "raw_value", "is_long_string", "operation", "doc", "ty":
			_ = r.decoder.SkipValue()
		default:
			r.readChildren(node, key)
		}
	}
}

func (r *astReader) readChildren(parent *astNode, role string) {
	switch r.decoder.PeekKind() {
	case 'n':
		r.token()
	case '[':
		for r.token(); r.more(); {
			r.readChildren(parent, role)
		}
	default:
		child := &astNode{role: role}
		r.readInto(child)
		parent.children = append(parent.children, child)
	}
}

// child returns an empty node if there is none, so that lookups chain.
func (n *astNode) child(role string) *astNode {
	for _, child := range n.children {
		if child.role == role {
			return child
		}
	}
	return &astNode{}
}

func (n *astNode) all(role string) []*astNode {
	var children []*astNode
	for _, child := range n.children {
		if child.role == role {
			children = append(children, child)
		}
	}
	return children
}

func (n *astNode) exists() bool { return n.role != "" }

func (n *astNode) names() []string {
	var names []string
	for _, name := range n.all("names") {
		names = append(names, strings.TrimPrefix(name.text, "$"))
	}
	return names
}

func (n *astNode) as(kind Kind, names []string, parts ...*Node) *Node {
	return &Node{Kind: kind, Line: n.line, Column: n.column, EndLine: n.endLine, Names: names, Parts: parts}
}

func (n *astNode) withText(kind Kind, text string, parts ...*Node) *Node {
	s := n.as(kind, nil, parts...)
	s.Text = text
	return s
}

func statementsOf(nodes []*astNode) []*Node {
	var statements []*Node
	for _, n := range nodes {
		value := n.child("value")
		switch n.typ {
		case "Assign", "AugAssign":
			for _, target := range append(n.all("targets"), n.all("target")...) {
				names := []string{strings.TrimPrefix(target.child("name").text, "$")}
				for _, member := range target.all("paths") {
					names = append(names, member.child("value").text)
				}
				statements = append(statements, n.as(Entry, names, expressionOf(value)))
			}
		case "Unification":
			statements = append(statements, n.as(Entry, n.child("target").names(), instanceOf(value)))
		case "SchemaAttr":
			if value.exists() {
				statements = append(statements, n.as(Entry, []string{strings.TrimPrefix(n.child("name").text, "$")}, expressionOf(value)))
			}
		case "If":
			statements = append(statements, statementsOf(append(n.all("body"), n.all("orelse")...))...)
		case "Expr":
			statements = append(statements, expressionsOf(n.all("exprs"))...)
		case "Schema":
			schema := n.withText(Schema, n.child("name").text, statementsOf(n.all("body"))...)
			schema.Names = n.child("parent_name").names()
			statements = append(statements, schema)
		case "Import":
			statements = append(statements, n.withText(Import, n.child("name").text))
		}
	}
	return statements
}

func expressionsOf(nodes []*astNode) []*Node {
	expressions := make([]*Node, len(nodes))
	for i, n := range nodes {
		expressions[i] = expressionOf(n)
	}
	return expressions
}

func instanceOf(n *astNode) *Node {
	return n.as(Instance, n.child("name").names(), expressionOf(n.child("config")))
}

func expressionOf(n *astNode) *Node {
	value := n.child("value")
	switch n.typ {
	case "StringLit":
		return n.withText(Literal, value.text)
	case "NumberLit":
		return n.withText(Literal, value.child("value").text)
	case "NameConstantLit":
		if value.text == "True" || value.text == "False" {
			return n.withText(Literal, strings.ToLower(value.text))
		}
	case "Identifier":
		return n.as(Name, n.names())
	case "Paren":
		return expressionOf(n.child("expr"))
	case "Selector":
		return n.as(Select, n.child("attr").names(), expressionOf(value))
	case "Subscript":
		if index := n.child("index"); index.typ == "StringLit" {
			return n.as(Select, []string{index.child("value").text}, expressionOf(value))
		} else if index.typ == "NumberLit" {
			return n.withText(Select, expressionOf(index).Text, expressionOf(value))
		}
	case "Schema":
		return instanceOf(n)
	case "Config", "ConfigIfEntry":
		dict := n.as(Dict, nil)
		for _, item := range n.all("items") {
			dict.Parts = append(dict.Parts, entryOf(item, false))
		}
		dict.Parts = append(dict.Parts, expressionsOf(n.all("orelse"))...)
		return dict
	case "List":
		return n.as(List, nil, expressionsOf(n.all("elts"))...)
	case "Starred":
		return n.as(Splice, nil, expressionOf(value))
	case "ListIfItem":
		maybe := n.as(Maybe, nil, expressionsOf(n.all("exprs"))...)
		if other := n.child("orelse"); other.typ == "List" {
			maybe.Parts = append(maybe.Parts, other.as(Splice, nil, expressionOf(other)))
		} else if other.exists() {
			maybe.Parts = append(maybe.Parts, expressionOf(other))
		}
		return maybe
	case "If":
		return n.as(Layers, nil, expressionOf(n.child("orelse")), expressionOf(n.child("body")))
	case "Binary":
		left, right := expressionOf(n.child("left")), expressionOf(n.child("right"))
		switch n.child("op").text {
		case "Add":
			return n.as(Concat, nil, left, right)
		case "BitOr":
			return n.as(Layers, nil, left, right)
		case "Or":
			return n.as(Layers, nil, right, left)
		case "As":
			return left
		}
	case "ListComp":
		return n.as(ListFor, nil, append([]*Node{expressionOf(n.child("elt"))}, loopsOf(n)...)...)
	case "DictComp":
		return n.as(DictFor, nil, append([]*Node{entryOf(n.child("entry"), true)}, loopsOf(n)...)...)
	case "Call":
		call := n.as(Call, nil, expressionsOf(append(n.all("func"), n.all("args")...))...)
		for _, keyword := range n.all("keywords") {
			call.Parts = append(call.Parts, keyword.as(Entry, keyword.child("arg").names(), expressionOf(keyword.child("value"))))
		}
		return call
	case "Lambda":
		lambda := n.as(Lambda, nil, statementsOf(n.all("body"))...)
		for _, parameter := range n.child("args").all("args") {
			lambda.Names = append(lambda.Names, parameter.names()...)
		}
		return lambda
	}
	return n.as(Opaque, nil)
}

// entryOf reads one item of a dict. In a comprehension, a name as key is a variable.
func entryOf(item *astNode, inComprehension bool) *Node {
	key, value := item.child("key"), expressionOf(item.child("value"))
	if !key.exists() {
		return value
	}
	entry := key.as(Entry, nil, value)
	entry.EndLine = max(entry.EndLine, value.EndLine)
	switch {
	case key.typ == "Identifier" && !inComprehension:
		entry.Names = key.names()
	case key.typ == "StringLit":
		entry.Names = []string{key.child("value").text}
	default:
		entry.Parts = append(entry.Parts, expressionOf(key))
	}
	return entry
}

func loopsOf(comprehension *astNode) []*Node {
	var loops []*Node
	for _, generator := range comprehension.all("generators") {
		loop := generator.as(Loop, nil, expressionOf(generator.child("iter")))
		for _, target := range generator.all("targets") {
			loop.Names = append(loop.Names, target.names()...)
		}
		if generator.child("ifs").exists() {
			loop.Text = "if"
		}
		loops = append(loops, loop)
	}
	return loops
}
