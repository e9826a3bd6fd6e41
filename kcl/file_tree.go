package kcl

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/svcc-dev/svcc/models/fspath"
)

const modFileName = "kcl.mod"

// fileTree answers the questions about directories that many packages share.
type fileTree struct {
	realDirs, moduleRoots memo[string, string]
}

// realPath follows symbolic links, as KCL does before it looks for anything.
func (t *fileTree) realPath(path string) string {
	realPath, _, _ := t.stat(path)
	return realPath
}

// stat is realPath and os.Stat, for the most part in one system call.
func (t *fileTree) stat(path string) (realPath string, info fs.FileInfo, err error) {
	if info, err = os.Lstat(path); err == nil && info.Mode()&(fs.ModeSymlink|fs.ModeIrregular) != 0 {
		info, err = os.Stat(path)
		if target, linkErr := filepath.EvalSymlinks(path); linkErr == nil {
			return target, info, err
		}
	}
	if parent := filepath.Dir(path); parent != path {
		path = filepath.Join(t.realDir(parent), filepath.Base(path))
	}
	return path, info, err
}

func (t *fileTree) realDir(dir string) string {
	return t.realDirs.get(dir, func() string { return t.realPath(dir) })
}

// moduleRoot returns the nearest directory at or above dir that has a kcl.mod, or "".
func (t *fileTree) moduleRoot(dir string) string {
	return t.moduleRoots.get(dir, func() string {
		if fspath.IsFile(filepath.Join(dir, modFileName)) {
			return dir
		}
		if parent := filepath.Dir(dir); parent != dir {
			return t.moduleRoot(parent)
		}
		return ""
	})
}

// IsSource reports whether path is named like a KCL file.
func IsSource(path string) bool { return strings.EqualFold(filepath.Ext(path), ".k") }
