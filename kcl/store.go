package kcl

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"time"

	"kcl-lang.io/lib/go/install"
	"kcl-lang.io/lib/go/lib"
)

// Version is the release of KCL that evaluates programs.
const Version = install.KCL_VERSION

// store unpacks what the KCL runtime can only read from disk: its own library,
// and our modules. Every file is replaced atomically and checked before use, so
// parallel runs can share a directory and damage heals itself.
type store struct {
	cacheDir string

	mu      sync.Mutex
	tempDir string
}

// place fills a directory of the cache, or else a temporary one, and returns it.
func (s *store) place(name string, fill func(dir string) error) (string, error) {
	var cacheErr error
	if s.cacheDir != "" {
		dir := filepath.Join(s.cacheDir, name)
		markUsed(dir)
		if cacheErr = fill(dir); cacheErr == nil {
			return dir, nil
		}
	}
	dir, err := s.temporary()
	if err == nil {
		dir = filepath.Join(dir, name)
		err = fill(dir)
	}
	if err != nil {
		return "", fmt.Errorf("cannot unpack the KCL runtime; set SVCC_CACHE_DIR to a writable directory with 20 MB free: %w", errors.Join(cacheErr, err))
	}
	return dir, nil
}

// markUsed keeps a directory from being trimmed as old.
func markUsed(dir string) {
	if info, err := os.Stat(dir); err == nil && time.Since(info.ModTime()) > 24*time.Hour {
		_ = os.Chtimes(dir, time.Time{}, time.Now()) // At worst, it is unpacked again.
	}
}

func (s *store) temporary() (dir string, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.tempDir == "" {
		s.tempDir, err = os.MkdirTemp("", "svcc-kcl-")
	}
	return s.tempDir, err
}

func (s *store) close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.tempDir != "" {
		_ = os.RemoveAll(s.tempDir) // The system clears what is left.
	}
}

// module unpacks a KCL module into a directory named for its content.
func (s *store) module(files map[string]string) (string, error) {
	hash := sha256.New()
	for _, name := range slices.Sorted(maps.Keys(files)) {
		hash.Write([]byte(name + "\x00" + files[name] + "\x00"))
	}
	return s.place(filepath.Join("modules", fmt.Sprintf("%x", hash.Sum(nil)[:12])), func(dir string) error {
		for name, content := range files {
			if err := ensureFile(filepath.Join(dir, name), []byte(content)); err != nil {
				return err
			}
		}
		// KCL would load a stray source as part of the module.
		entries, err := os.ReadDir(dir)
		for _, entry := range entries {
			if _, ours := files[entry.Name()]; !ours && IsSource(entry.Name()) {
				err = errors.Join(err, os.Remove(filepath.Join(dir, entry.Name())))
			}
		}
		return err
	})
}

// library unpacks the native library in the layout that kcl-go takes for a
// finished installation, and returns its directory. Comparing 16 MB costs more
// than an evaluation, so unless thorough is set, size and time stand for content.
func (s *store) library(thorough bool) (string, error) {
	version := Version + "-" + runtime.GOOS + "-" + runtime.GOARCH
	stamp := time.Date(2001, time.January, 1, 0, 0, 0, 0, time.UTC)
	return s.place("kcl-"+version, func(dir string) error {
		path := filepath.Join(dir, libraryName())
		if info, err := os.Stat(path); thorough || err != nil || info.Size() != int64(len(lib.CliLib)) || !info.ModTime().Equal(stamp) {
			if err := ensureFile(path, lib.CliLib); err != nil {
				return err
			}
			_ = os.Chtimes(path, stamp, stamp) // Without it, the next run compares again.
		}
		return errors.Join(
			ensureFile(filepath.Join(dir, "install.lock"), nil),
			ensureFile(filepath.Join(dir, "kcl.version"), []byte(version)),
		)
	})
}

func libraryName() string {
	switch runtime.GOOS {
	case "windows":
		return "kcl.dll"
	case "darwin":
		return "libkcl.dylib"
	default:
		return "libkcl.so"
	}
}

// ensureFile gives a file the content, unless it has it already.
func ensureFile(path string, content []byte) error {
	if present, err := os.ReadFile(path); err == nil && bytes.Equal(present, content) {
		return nil
	}
	dir, prefix := filepath.Dir(path), "."+filepath.Base(path)+".part"
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	removeAbandoned(dir, prefix)
	file, err := os.CreateTemp(dir, prefix)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	if err = errors.Join(err, file.Chmod(0o644), file.Close()); err == nil {
		err = os.Rename(file.Name(), path)
	}
	if err != nil {
		_ = os.Remove(file.Name())
	}
	return err
}

// removeAbandoned clears the half-written files of runs that were killed.
func removeAbandoned(dir, prefix string) {
	names, _ := fs.Glob(os.DirFS(dir), prefix+"*")
	for _, name := range names {
		path := filepath.Join(dir, name)
		if info, err := os.Stat(path); err == nil && time.Since(info.ModTime()) > time.Minute {
			_ = os.Remove(path)
		}
	}
}
