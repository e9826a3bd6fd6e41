package read

import (
	"bytes"
	"errors"
	"fmt"
	"iter"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/svcc-dev/svcc/models"
)

// document is one document of a stream. It has a root, a fault or, if it is
// empty, neither.
type document struct {
	root *models.Value
	// text is the source of a YAML document, or of a broken JSON one.
	text     []byte
	fault    *fault
	comments []comment
	repeats  []repeatedKey
	// ignored is the start of text that kubectl drops without a word.
	ignored *fault
}

// documents splits a stream as kubectl does: as JSON if it starts with a brace,
// turning to YAML if the first or second value is not JSON.
func documents(data []byte) iter.Seq[document] {
	return func(yield func(document) bool) {
		switch {
		case holdsTooManyValues(data):
			yield(document{text: data[:min(len(data), sniffLength)], fault: &fault{rule: ruleLimit, line: 1, column: 1,
				message: fmt.Sprintf("the file has more than %d million lines, commas and brackets", maxValues/1_000_000), help: "split it into smaller files"}})
		case startsWithBrace(data):
			jsonDocuments(data, yield)
		default:
			yamlDocuments(data, 1, yield)
		}
	}
}

// maxValues bounds memory, since a value takes fifty times the room of the shortest text for one.
const maxValues = 16_000_000

// holdsTooManyValues counts the marks that can start a value, without parsing.
func holdsTooManyValues(data []byte) bool {
	if len(data) <= maxValues {
		return false
	}
	marks := 0
	for _, mark := range []string{"\n", "\r", ",", "[", "{", "- "} {
		marks += bytes.Count(data, []byte(mark))
	}
	return marks > maxValues
}

func startsWithBrace(data []byte) bool {
	return bytes.HasPrefix(bytes.TrimLeft(data, " \t\r\n"), []byte("{"))
}

func jsonDocuments(data []byte, yield func(document) bool) {
	for line := 1; len(data) > 0; {
		roots, err := models.ParseJSON(data)
		for _, root := range roots {
			settleJSON(root, int32(line-1))
			if !yield(document{root: root}) {
				return
			}
		}
		syntax, broken := errors.AsType[*models.SyntaxError](err)
		if !broken {
			return
		}
		end := endOfJSONValues(data, len(roots))
		rest, restLine := data[end:], line+countLines(data[:end])
		if line == 1 && len(roots) < 2 && isYAML(rest) {
			yamlDocuments(rest, restLine, yield)
			return
		}
		// A brace in the first column most likely starts the next document.
		start := max(len(data)-len(bytes.TrimLeft(rest, " \t\r\n")), offsetOfLine(data, syntax.Line)-1)
		next := len(data)
		if i := bytes.Index(data[start:], []byte("\n{")); i >= 0 {
			next = start + i + 1
		}
		if !yield(document{text: data[end:next], fault: jsonFault(syntax, line-1)}) {
			return
		}
		data, line = data[next:], line+countLines(data[:next])
	}
}

// isYAML reports whether text that is not JSON is better read as YAML.
func isYAML(data []byte) bool {
	if bytes.Contains(data, []byte("\n---")) || bytes.HasPrefix(bytes.TrimSpace(data), []byte("{{")) {
		return true
	}
	parsed := parseYAML(data, 1, newAliasBudget())
	return parsed.fault == nil && parsed.ignored == nil
}

func jsonFault(syntax *models.SyntaxError, linesBefore int) *fault {
	line := syntax.Line + linesBefore
	if strings.HasPrefix(syntax.Reason, "nested more than") {
		return tooDeep(line, syntax.Column)
	}
	reason := strings.Replace(syntax.Reason, "unexpected EOF", "the text ends before the value is closed", 1)
	return &fault{ruleSyntax, line, syntax.Column, "invalid JSON: " + reason,
		"look here and just before for a missing or extra comma, quote or bracket"}
}

func tooDeep(line, column int) *fault {
	return &fault{ruleLimit, line, column, fmt.Sprintf("values are nested more than %d levels deep", models.MaxDepth),
		"flatten the document"}
}

// endOfJSONValues returns the offset after the first count values, which are valid.
func endOfJSONValues(data []byte, count int) int {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(data), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	for count > 0 && decoder.SkipValue() == nil {
		count--
	}
	return int(decoder.InputOffset())
}

// settleJSON moves a value down by some lines, and spells its numbers as
// kubectl sends them, for which 80.0 is 80.
func settleJSON(value *models.Value, lines int32) {
	value.Line += lines
	if value.Kind == models.KindFloat {
		if number, ok := parseFloat(value.Text); ok {
			value.Kind, value.Text = number.kind, number.text
		}
	}
	for _, item := range value.Items {
		settleJSON(item, lines)
	}
	for _, field := range value.Fields {
		settleJSON(field.Value, lines)
	}
}

// yamlDocuments cuts at every line that starts with three dashes, as kubectl
// does before it parses. So a broken document leaves the others whole.
func yamlDocuments(data []byte, line int, yield func(document) bool) {
	budget := newAliasBudget()
	for {
		end := 0
		if !bytes.HasPrefix(data, []byte("---")) {
			if end = bytes.Index(data, []byte("\n---")) + 1; end == 0 {
				end = len(data)
			}
		}
		if end > 0 && !yield(parseYAML(data[:end], line, budget)) || end == len(data) {
			return
		}
		line += countLines(data[:end])
		separator, rest, _ := bytes.Cut(data[end:], []byte("\n"))
		if after := bytes.TrimSpace(separator[len("---"):]); len(after) > 0 && !yield(afterSeparator(data[end:], after, line)) {
			return
		}
		data, line = rest, line+1
	}
}

// afterSeparator reads what follows the dashes on their line, which may only be a comment.
func afterSeparator(data, after []byte, line int) document {
	if after[0] == '#' {
		return document{comments: []comment{{line: line, column: 1, text: commentText(string(after[1:]))}}}
	}
	if end := bytes.Index(data, []byte("\n---")); end >= 0 {
		data = data[:end]
	}
	return document{text: data, fault: &fault{ruleSyntax, line, 1,
		"kubectl takes a line that starts with --- for a document separator, and allows only a comment after it",
		"move what follows the three dashes to the next line, or indent the line if it is part of a value"}}
}

func countLines(data []byte) int { return bytes.Count(data, []byte("\n")) }

// offsetOfLine returns where a line starts, counting from 1.
func offsetOfLine(data []byte, line int) int {
	offset := 0
	for text := range bytes.Lines(data) {
		if line--; line <= 0 {
			break
		}
		offset += len(text)
	}
	return offset
}
