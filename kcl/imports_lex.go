package kcl

import (
	"bytes"
	"strings"
)

// importStatement is an import as written.
type importStatement struct {
	path, alias  string
	line, column int
}

// importStatements finds the imports of a file. It knows only KCL's comments
// and strings, which is enough because `import` is a reserved word.
func importStatements(source []byte) []importStatement {
	var statements []importStatement
	line, counted, lineStart := 1, 0, 0
	last := bytes.LastIndex(source, []byte("import"))
	for i := 0; i <= last; {
		switch c := source[i]; {
		case c == '#':
			for i < len(source) && source[i] != '\n' && source[i] != '\r' {
				i++
			}
		case c == '"' || c == '\'':
			i = stringLiteralEnd(source, i)
		case isNameByte(c):
			start := i
			if i = nameEnd(source, i); string(source[start:i]) != "import" {
				continue
			}
			var statement importStatement
			if statement, i = readImport(source, i); statement.path != "" {
				if last := bytes.LastIndexByte(source[counted:start], '\n'); last >= 0 {
					lineStart = counted + last + 1
				}
				line, counted = line+bytes.Count(source[counted:start], []byte("\n")), start
				statement.line, statement.column = line, start-lineStart+1
				statements = append(statements, statement)
			}
		default:
			i++
		}
	}
	return statements
}

// withPlainBlanks puts spaces for the rarer characters that KCL skips as blanks.
func withPlainBlanks(source []byte) []byte {
	for _, blank := range []string{"\v", "\f", "\u0085", "\u200e", "\u200f", "\u2028", "\u2029"} {
		if bytes.Contains(source, []byte(blank)) {
			source = bytes.ReplaceAll(source, []byte(blank), bytes.Repeat([]byte(" "), len(blank)))
		}
	}
	return source
}

// readImport reads what follows the keyword, and returns where it ends.
func readImport(source []byte, i int) (importStatement, int) {
	var statement importStatement
	for afterName := false; ; {
		if i = blanksEnd(source, i); i == len(source) {
			return statement, i
		}
		end := nameEnd(source, i)
		switch word := string(source[i:end]); {
		case source[i] == '.':
			statement.path, afterName, i = statement.path+".", false, i+1
		case word != "" && !afterName:
			statement.alias = strings.TrimPrefix(word, "$")
			statement.path, afterName, i = statement.path+word, true, end
		case word == "as":
			i = blanksEnd(source, end)
			end = nameEnd(source, i)
			statement.alias = strings.TrimPrefix(string(source[i:end]), "$")
			return statement, end
		default:
			return statement, i
		}
	}
}

func isNameByte(c byte) bool {
	return c == '_' || c == '$' || c >= 0x80 || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}

func nameEnd(source []byte, i int) int {
	for i < len(source) && isNameByte(source[i]) {
		i++
	}
	return i
}

// blanksEnd skips spaces and continued lines.
func blanksEnd(source []byte, i int) int {
	for i < len(source) {
		switch rest := source[i:]; {
		case rest[0] == ' ' || rest[0] == '\t':
			i++
		case bytes.HasPrefix(rest, []byte("\\\n")):
			i += 2
		case bytes.HasPrefix(rest, []byte("\\\r\n")):
			i += 3
		default:
			return i
		}
	}
	return i
}

// stringLiteralEnd returns the end of the string that opens at i. A backslash
// protects a quote in raw strings too.
func stringLiteralEnd(source []byte, i int) int {
	quote := source[i : i+1]
	if i+2 < len(source) && source[i+1] == source[i] && source[i+2] == source[i] {
		quote = source[i : i+3]
	}
	for i += len(quote); i < len(source); i++ {
		switch {
		case bytes.HasPrefix(source[i:], []byte("\\\r\n")):
			i += 2
		case source[i] == '\\':
			i++
		case source[i] == '\n' && len(quote) == 1:
			return i
		case bytes.HasPrefix(source[i:], quote):
			return i + len(quote)
		}
	}
	return len(source)
}
