package lex

import (
	"bytes"
	"iter"
	"strings"
)

// TopLevelStatements yields the offsets of the statements that run at the top
// level of a file, those under a top-level `if` included.
func TopLevelStatements(source []byte) iter.Seq[int] {
	return func(yield func(int) bool) {
		depth, underIf := 0, false
		for i := 0; i < len(source); i++ {
			start := BlanksEnd(source, i)
			if start < len(source) && LineEnd(source, start) > start && source[start] != '#' {
				if start == i {
					word := string(source[start:NameEnd(source, start)])
					underIf = word == "if" || word == "elif" || word == "else"
				}
				if (start == i || underIf) && !yield(start) {
					return
				}
			}
			for i = start; i < len(source) && (source[i] != '\n' || depth > 0); i++ {
				switch source[i] {
				case '#':
					i = LineEnd(source, i) - 1
				case '"', '\'':
					i = StringEnd(source, i) - 1
				case '\\':
					i = max(i, BlanksEnd(source, i)-1)
				case '(', '[', '{':
					depth++
				case ')', ']', '}':
					depth--
				}
			}
		}
	}
}

// PastCondition returns where the statement of a one-line `if c: statement`
// starts. Any other statement starts where it does.
func PastCondition(source []byte, start int) int {
	switch string(source[start:NameEnd(source, start)]) {
	case "if", "elif", "else":
		if colon := OperatorOf(source, start); colon >= 0 {
			return BlanksEnd(source, colon+1)
		}
	}
	return start
}

// OperatorOf returns the offset of a statement's first = or : outside brackets, or -1.
func OperatorOf(source []byte, start int) int {
	for i, depth := start, 0; i < len(source) && (source[i] != '\n' || depth > 0); i++ {
		switch c := source[i]; {
		case c == '#':
			i = LineEnd(source, i) - 1
		case c == '"' || c == '\'':
			i = StringEnd(source, i) - 1
		case c == '\\':
			i = LineEnd(source, i)
			if bytes.HasPrefix(source[i:], []byte("\r\n")) {
				i++
			}
		case c == '(' || c == '[' || c == '{':
			depth++
		case c == ')' || c == ']' || c == '}':
			depth--
		case depth > 0:
		case bytes.HasPrefix(source[i:], []byte("<<")) || bytes.HasPrefix(source[i:], []byte(">>")),
			strings.IndexByte("=!<>", c) >= 0 && bytes.HasPrefix(source[i+1:], []byte("=")):
			i++
		case c == '=' || c == ':':
			return i
		}
	}
	return -1
}
