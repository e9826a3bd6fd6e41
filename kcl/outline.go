package kcl

// fileOutline is as much of a file's syntax as placing a value needs. It is plain
// data that depends on nothing but the file's text.
type fileOutline struct {
	// Statements are assignments, schemas, imports and bare expressions, with
	// those under an `if` among them.
	Statements []*syntax
	// Comments are in line order.
	Comments []outlineComment
}

type outlineComment struct {
	Line int32
	Text string
	// Alone is set when no code is on the line.
	Alone bool
}

// syntax is an expression or a statement.
type syntax struct {
	Kind                  syntaxKind
	Line, Column, EndLine int32
	Text                  string
	Names                 []string
	Parts                 []*syntax
}

type syntaxKind uint8

const (
	// syntaxOpaque is an expression that we do not follow.
	syntaxOpaque syntaxKind = iota
	// syntaxLiteral is a scalar, with Text as in [models.Value].
	syntaxLiteral
	// syntaxName is the dotted name Names.
	syntaxName
	// syntaxSelect takes the keys Names, or else the index Text, of Parts[0].
	syntaxSelect
	// syntaxDict has entries as Parts; any other part is spread into it.
	syntaxDict
	// syntaxEntry gives Parts[0] to the dotted key or variable Names. A computed
	// key has no Names, and is Parts[1].
	syntaxEntry
	// syntaxList has its items as Parts.
	syntaxList
	// syntaxSplice puts the items of Parts[0] into a list.
	syntaxSplice
	// syntaxMaybe is list items that a condition may leave out.
	syntaxMaybe
	// syntaxConcat joins the lists Parts.
	syntaxConcat
	// syntaxLayers takes its value from any of Parts, the last first: a union or a choice.
	syntaxLayers
	// syntaxInstance is the schema Names, configured by Parts[0].
	syntaxInstance
	// syntaxListFor and syntaxDictFor repeat Parts[0] for the loops Parts[1:].
	syntaxListFor
	syntaxDictFor
	// syntaxLoop binds Names to the items of Parts[0]. It has Text if it filters them.
	syntaxLoop
	// syntaxCall calls Parts[0] with Parts[1:], of which keywords are entries.
	syntaxCall
	// syntaxLambda has the parameters Names and the statements Parts.
	syntaxLambda
	// syntaxSchema declares the schema Text with base Names. Parts are its defaults.
	syntaxSchema
	// syntaxImport binds the name Text to a module.
	syntaxImport
)

// encode returns nil for no outline.
func (o *fileOutline) encode() []byte {
	if o == nil {
		return nil
	}
	var w wireWriter
	encodeSyntax(&w, o.Statements)
	w.numbers(len(o.Comments))
	for _, comment := range o.Comments {
		w.numbers(int(comment.Line))
		w.strings(comment.Text)
		w.flags(comment.Alone)
	}
	return w
}

func encodeSyntax(w *wireWriter, nodes []*syntax) {
	w.numbers(len(nodes))
	for _, node := range nodes {
		w.numbers(int(node.Kind), int(node.Line), int(node.Column), int(node.EndLine))
		w.strings(node.Text)
		w.list(node.Names)
		encodeSyntax(w, node.Parts)
	}
}

// decodeOutline returns nil for anything but an encoded outline.
func decodeOutline(data []byte) *fileOutline {
	r := &wireReader{rest: string(data)}
	outline := &fileOutline{Statements: decodeSyntax(r)}
	for range r.count() {
		outline.Comments = append(outline.Comments, outlineComment{Line: int32(r.number()), Text: r.string(), Alone: r.flag()})
	}
	if !r.finished() {
		return nil
	}
	return outline
}

func decodeSyntax(r *wireReader) (nodes []*syntax) {
	for range r.count() {
		nodes = append(nodes, &syntax{
			Kind: syntaxKind(r.number()), Line: int32(r.number()), Column: int32(r.number()), EndLine: int32(r.number()),
			Text: r.string(), Names: r.list(), Parts: decodeSyntax(r),
		})
	}
	return nodes
}
