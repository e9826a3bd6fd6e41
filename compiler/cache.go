package compiler

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/svcc-dev/svcc/compiler/internal/cache"
)

// CacheDir returns where svcc keeps disposable data: SVCC_CACHE_DIR, else a
// folder in the user's cache directory. It is "" if there is neither.
func CacheDir() string {
	if dir, err := filepath.Abs(os.Getenv("SVCC_CACHE_DIR")); err == nil && os.Getenv("SVCC_CACHE_DIR") != "" {
		return dir
	}
	if dir, err := os.UserCacheDir(); err == nil {
		return filepath.Join(dir, "svcc")
	}
	return ""
}

// ErrNoCacheDir is the error of asking about the cache where [CacheDir] is "".
var ErrNoCacheDir = errors.New("this user has no cache directory; set SVCC_CACHE_DIR")

// CacheUsage describes the cache.
type CacheUsage struct {
	Dir string
	// Entries counts the stored results, and Size is the bytes of all that
	// svcc keeps in Dir, the unpacked KCL runtime included.
	Entries int
	Size    int64
}

// InspectCache measures the cache.
func InspectCache() (CacheUsage, error) {
	usage := CacheUsage{Dir: CacheDir()}
	if usage.Dir == "" {
		return usage, ErrNoCacheDir
	}
	usage.Entries, usage.Size = cache.Usage(usage.Dir)
	return usage, nil
}

// CleanCache removes what svcc keeps in [CacheDir], and no other file there.
func CleanCache() error {
	dir := CacheDir()
	if dir == "" {
		return ErrNoCacheDir
	}
	if err := cache.Clean(dir); err != nil {
		return fmt.Errorf("cannot clean the cache: %w", err)
	}
	return nil
}
