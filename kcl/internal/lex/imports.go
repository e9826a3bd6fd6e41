package lex

import (
	"bytes"
	"strings"
)

// Import is an import as written.
type Import struct {
	// Path has any leading dots, and Alias is the name that the file uses.
	Path, Alias  string
	Line, Column int
}

// Imports finds the imports of a file. It knows only KCL's comments
// and strings, which is enough because `import` is a reserved word.
func Imports(source []byte) []Import {
	var statements []Import
	line, counted, lineStart := 1, 0, 0
	last := bytes.LastIndex(source, []byte("import"))
	for i := 0; i <= last; {
		switch c := source[i]; {
		case c == '#':
			for i < len(source) && source[i] != '\n' && source[i] != '\r' {
				i++
			}
		case c == '"' || c == '\'':
			i = StringEnd(source, i)
		case IsNameByte(c):
			start := i
			if i = NameEnd(source, i); string(source[start:i]) != "import" {
				continue
			}
			var statement Import
			if statement, i = readImport(source, i); statement.Path != "" {
				if last := bytes.LastIndexByte(source[counted:start], '\n'); last >= 0 {
					lineStart = counted + last + 1
				}
				line, counted = line+bytes.Count(source[counted:start], []byte("\n")), start
				statement.Line, statement.Column = line, start-lineStart+1
				statements = append(statements, statement)
			}
		default:
			i++
		}
	}
	return statements
}

// readImport reads what follows the keyword, and returns where it ends.
func readImport(source []byte, i int) (Import, int) {
	var statement Import
	for afterName := false; ; {
		if i = BlanksEnd(source, i); i == len(source) {
			return statement, i
		}
		end := NameEnd(source, i)
		switch word := string(source[i:end]); {
		case source[i] == '.':
			statement.Path, afterName, i = statement.Path+".", false, i+1
		case word != "" && !afterName:
			statement.Alias = strings.TrimPrefix(word, "$")
			statement.Path, afterName, i = statement.Path+word, true, end
		case word == "as":
			i = BlanksEnd(source, end)
			end = NameEnd(source, i)
			statement.Alias = strings.TrimPrefix(string(source[i:end]), "$")
			return statement, end
		default:
			return statement, i
		}
	}
}
