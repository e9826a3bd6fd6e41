package compiler

import (
	"os"
	"path/filepath"
	"strings"
)

func (r *run) absolute(path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(r.Dir, path)
}

// relative spells a path as findings do. Labels such as <stdin> stay as they are.
func (r *run) relative(path string) string { return slashFrom(r.Dir, path) }

func slashFrom(base, path string) string {
	if relative, err := filepath.Rel(base, path); err == nil {
		path = relative
	}
	return filepath.ToSlash(path)
}

// within reports whether path is dir or lies below it. Both are clean.
func within(dir, path string) bool {
	const separator = string(filepath.Separator)
	rest, found := strings.CutPrefix(path, dir)
	return found && (rest == "" || strings.HasPrefix(rest, separator) || strings.HasSuffix(dir, separator))
}

func commonAncestor(dir, other string) string {
	for !within(dir, other) && filepath.Dir(dir) != dir {
		dir = filepath.Dir(dir)
	}
	return dir
}

func isDirectory(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func isRegular(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}
