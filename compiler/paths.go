package compiler

import (
	"path/filepath"

	"github.com/svcc-dev/svcc/models/fspath"
)

func (r *run) absolute(path string) string { return fspath.Absolute(r.Dir, path) }

// relative spells a path as findings do. Labels such as <stdin> stay as they are.
func (r *run) relative(path string) string { return fspath.Relative(r.Dir, path) }

func commonAncestor(dir, other string) string {
	for !fspath.Within(dir, other) && filepath.Dir(dir) != dir {
		dir = filepath.Dir(dir)
	}
	return dir
}
