// Package fspath holds the handling of file paths that every part of svcc
// shares. It is not part of the stable API.
package fspath

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Absolute returns a path that a user wrote in dir, absolute and clean.
func Absolute(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

// Relative spells a clean path from base, the same way on every system. One that
// cannot be reached from there, such as the label <stdin>, stays as it is.
func Relative(base, path string) string {
	if rest, below := strings.CutPrefix(path, base); below && base != "" && len(rest) > 1 && os.IsPathSeparator(rest[0]) {
		return filepath.ToSlash(rest[1:])
	}
	if relative, err := filepath.Rel(base, path); err == nil {
		path = relative
	}
	return filepath.ToSlash(path)
}

// Within reports whether path is dir or lies below it. Both are clean.
func Within(dir, path string) bool {
	rest, found := strings.CutPrefix(path, dir)
	return found && (rest == "" || os.IsPathSeparator(rest[0]) || strings.HasSuffix(dir, string(filepath.Separator)))
}

// Set is a set of clean paths, each with everything below it.
type Set map[string]bool

// Holds reports whether a clean path is one of the set, or lies below one.
func (s Set) Holds(path string) bool {
	for len(s) > 0 && !s[path] && filepath.Dir(path) != path {
		path = filepath.Dir(path)
	}
	return s[path]
}

// IsDir reports whether path leads to a directory.
func IsDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// IsFile reports whether path leads to a regular file.
func IsFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// Reason returns an error without the path that it names, since messages hold
// no absolute paths.
func Reason(err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return pathError.Err
	}
	return err
}
