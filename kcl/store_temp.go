package kcl

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

const (
	tempPrefix = "svcc-kcl-"
	lockName   = ".lock"
)

// tempDir stands in for the cache during one run. It is locked for that long,
// so a later run can tell that it was left by one that was killed.
type tempDir struct {
	path string
	lock *flock.Flock
}

func newTempDir() (*tempDir, error) {
	removeAbandonedTempDirs()
	path, err := os.MkdirTemp("", tempPrefix)
	if err != nil {
		return nil, err
	}
	dir := &tempDir{path, flock.New(filepath.Join(path, lockName))}
	if err := dir.lock.Lock(); err != nil {
		return nil, errors.Join(err, os.RemoveAll(path))
	}
	return dir, nil
}

func (d *tempDir) remove() {
	_ = d.lock.Close()
	_ = os.RemoveAll(d.path) // A later run tries again.
}

func removeAbandonedTempDirs() {
	entries, _ := os.ReadDir(os.TempDir())
	for _, entry := range entries {
		if !entry.IsDir() || !strings.HasPrefix(entry.Name(), tempPrefix) {
			continue
		}
		path := filepath.Join(os.TempDir(), entry.Name())
		contents, _ := os.ReadDir(path)
		// One that is new and holds nothing may not have been locked yet.
		if info, err := entry.Info(); err != nil || len(contents) < 2 && time.Since(info.ModTime()) < time.Minute {
			continue
		}
		dir := tempDir{path, flock.New(filepath.Join(path, lockName), flock.SetFlag(os.O_RDONLY))}
		if free, err := dir.lock.TryLock(); free || errors.Is(err, os.ErrNotExist) {
			dir.remove()
		}
	}
}
