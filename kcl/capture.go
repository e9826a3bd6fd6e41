package kcl

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
)

// KCL merges the value of a bare expression into the result, and lets the last
// call of manifests.yaml_stream replace the result. Either can lose objects
// without a word, and both strip schema names. So we evaluate entry files with
// those statements assigned to private variables, and Read does their work with
// everything in view.
const (
	capturePrefix = "_svcc_at_"
	// streamRecorder stands in for manifests.yaml_stream.
	streamRecorder = `(lambda values: [any], opts: {str:any} = {} -> any { {` + markerKey + ` = "` + streamMarker + `", values = values, opts = opts} })`
	streamMarker   = "yaml_stream"
)

// captureName names the variable for a statement. Names sort in running order.
func captureName(entry, line int) string {
	return fmt.Sprintf("%s%06d_%09d", capturePrefix, entry, line)
}

func parseCaptureName(name string) (entry, line int, ok bool) {
	if !strings.HasPrefix(name, capturePrefix) {
		return 0, 0, false
	}
	_, err := fmt.Sscanf(name, capturePrefix+"%d_%d", &entry, &line)
	return entry, line, err == nil
}

// captureOutput rewrites one entry, keeping its lines, and counts the
// yaml_stream calls that it took.
func captureOutput(source []byte, entry int, imports []importStatement) (rewritten []byte, streams int) {
	copied, line := 0, 1
	for start := range topLevelStatements(source) {
		end := start
		for end < len(source) && (isNameByte(source[end]) || source[end] == '.') {
			end++
		}
		head := string(source[start:end])
		if !startsExpression(head, source[blanksEnd(source, end):]) {
			continue
		}
		line += bytes.Count(source[copied:start], []byte("\n"))
		rewritten = append(append(rewritten, source[copied:start]...), captureName(entry, line)+" = "...)
		copied = start
		if slices.ContainsFunc(imports, func(s importStatement) bool { return s.path == "manifests" && head == s.alias+".yaml_stream" }) {
			rewritten, copied = append(rewritten, streamRecorder...), end
			streams++
		}
	}
	if rewritten == nil {
		return source, 0
	}
	return append(rewritten, source[copied:]...), streams
}

// startsExpression reports whether a statement that begins with the dotted
// name, which may be empty, is a bare expression that can hold an object.
func startsExpression(head string, rest []byte) bool {
	switch head {
	case "":
		return len(rest) > 0 && strings.IndexByte("{[(", rest[0]) >= 0
	case "if", "elif", "else", "assert", "print":
		return false
	}
	return len(rest) == 0 || strings.IndexByte("{(#\r\n", rest[0]) >= 0 || rest[0] == '|' && !bytes.HasPrefix(rest, []byte("|="))
}

func countStreamCalls(source []byte) (count int) {
	if !bytes.Contains(source, []byte(streamMarker)) {
		return 0
	}
	for _, word := range codeWords(source) {
		if string(word) == streamMarker {
			count++
		}
	}
	return count
}
