package kcl

import (
	"bytes"
	"iter"
	"unicode/utf8"

	"github.com/svcc-dev/svcc/models"
)

// sourceFacts is what the words of a source say about how to evaluate it. A
// word in a comment counts too: that can only make an evaluation more careful.
type sourceFacts struct {
	// attributes are those of Service that the source mentions.
	attributes attributeSet
	// needsFullSchema is set when it names a schema that the lean form lacks, or
	// could tell the two apart.
	needsFullSchema bool
	namesSlice      bool
	// mayWriteTypeKey is set when a _type key in the result could be its own.
	mayWriteTypeKey bool
	declaresSchemas bool
	// namesOtherPort is set when it names a ServicePort that may not be ours.
	namesOtherPort bool
	// declared is a file's own, and is not merged.
	declared declarations
}

func (p *Pool) factsOf(file *InputFile) *sourceFacts {
	return p.facts.get(file, func() *sourceFacts { return factsOf(file.Content) })
}

func factsOf(source []byte) *sourceFacts {
	module := embeddedModule()
	service := module.schemas["Service"]
	facts := &sourceFacts{declared: declarationsOf(source), needsFullSchema: reflectsOnInstances(source)}
	for start, word := range allWords(source, 0) {
		word = bytes.TrimPrefix(word, []byte("$"))
		if i, found := service.index[string(word)]; found {
			facts.attributes |= attributeBit(i)
		}
		isMember := start > 0 && source[start-1] == '.'
		if isMember && module.schemas[string(word)] != nil && !isInLeanForm(string(word)) {
			facts.needsFullSchema = true
		}
		switch string(word) {
		case typeKey:
			facts.mayWriteTypeKey = true
		case "read", "read_env":
			facts.mayWriteTypeKey = facts.mayWriteTypeKey || isMember
		case "ServicePort":
			facts.namesOtherPort = facts.namesOtherPort || isMember && !bytes.HasSuffix(source[:start], []byte(moduleName+"."))
		case "EndpointSlice":
			facts.namesSlice = facts.namesSlice || isMember
		case "schema":
			facts.declaresSchemas = true
		}
	}
	return facts
}

func (f *sourceFacts) merge(other *sourceFacts) {
	f.attributes |= other.attributes
	f.needsFullSchema = f.needsFullSchema || other.needsFullSchema
	f.namesSlice = f.namesSlice || other.namesSlice
	f.mayWriteTypeKey = f.mayWriteTypeKey || other.mayWriteTypeKey
	f.declaresSchemas = f.declaresSchemas || other.declaresSchemas
	f.namesOtherPort = f.namesOtherPort || other.namesOtherPort
}

// allWords yields the names in source from an offset on, each with its own.
func allWords(source []byte, from int) iter.Seq2[int, []byte] {
	return func(yield func(int, []byte) bool) {
		for i := from; i < len(source); i++ {
			if end := nameEnd(source, i); end > i {
				if !yield(i, source[i:end]) {
					return
				}
				i = end
			}
		}
	}
}

// codeWords is allWords without comments and plain strings. A string that
// interpolates counts as code from its first ${ on.
func codeWords(source []byte) iter.Seq2[int, []byte] {
	return func(yield func(int, []byte) bool) {
		for i := 0; i < len(source); {
			from, end := i, i+1
			switch c := source[i]; {
			case c == '#':
				end = lineEnd(source, i)
				from = end
			case c == '"' || c == '\'':
				end = min(stringLiteralEnd(source, i), len(source))
				if from = end; bytes.Contains(source[i:end], []byte("${")) {
					from = i + bytes.Index(source[i:end], []byte("${"))
				}
			case isNameByte(c):
				end = nameEnd(source, i)
			}
			for start, word := range allWords(source[:end], from) {
				if !yield(start, word) {
					return
				}
			}
			i = end
		}
	}
}

func lineEnd(source []byte, i int) int {
	if n := bytes.IndexAny(source[i:], "\r\n"); n >= 0 {
		return i + n
	}
	return len(source)
}

// lineOf returns a line of a source by its number, or "".
func lineOf(source []byte, number int) string {
	for line := range bytes.Lines(source) {
		if number--; number == 0 {
			return string(line)
		}
	}
	return ""
}

// positionAt turns an offset in a file into a position.
func positionAt(file *InputFile, offset int) models.Position {
	before := file.Content[:offset]
	return models.Position{
		File:   file.Path,
		Line:   bytes.Count(before, []byte("\n")) + 1,
		Column: utf8.RuneCount(before[bytes.LastIndexByte(before, '\n')+1:]) + 1,
	}
}

// topLevelStatements yields the offsets of the statements that run at the top
// level of a file, those under a top-level `if` included.
func topLevelStatements(source []byte) iter.Seq[int] {
	return func(yield func(int) bool) {
		depth, underIf := 0, false
		for i := 0; i < len(source); i++ {
			start := blanksEnd(source, i)
			if start < len(source) && lineEnd(source, start) > start && source[start] != '#' {
				if start == i {
					word := string(source[start:nameEnd(source, start)])
					underIf = word == "if" || word == "elif" || word == "else"
				}
				if (start == i || underIf) && !yield(start) {
					return
				}
			}
			for i = start; i < len(source) && (source[i] != '\n' || depth > 0); i++ {
				switch source[i] {
				case '#':
					i = lineEnd(source, i) - 1
				case '"', '\'':
					i = stringLiteralEnd(source, i) - 1
				case '\\':
					i = max(i, blanksEnd(source, i)-1)
				case '(', '[', '{':
					depth++
				case ')', ']', '}':
					depth--
				}
			}
		}
	}
}
