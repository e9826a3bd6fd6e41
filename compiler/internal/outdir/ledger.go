// Package outdir keeps an output directory in step with a build. It changes
// only files that its ownership file lists, and each of them atomically.
package outdir

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"

	"github.com/svcc-dev/svcc/models/text"
)

// LedgerName is the ownership file. It has no extension, so that
// `kubectl apply -R` does not take it for a manifest.
const LedgerName = ".svcc-output"

const ledgerVersion = 1

// Ledger records what svcc wrote into a directory, and from where.
type Ledger struct {
	Version int `json:"version"`
	// Root is the source root, relative to the output directory.
	Root string `json:"root"`
	// Files are sorted, slash-separated and relative to the output directory.
	Files []string `json:"files"`
}

// ReadLedger returns the ownership file of a directory, or nil if it has none.
// Only files with one of the given base names can be owned: an edited ledger
// must not be able to make svcc remove anything else.
func ReadLedger(dir fs.FS, names []string) (*Ledger, error) {
	switch info, err := fs.Lstat(dir, LedgerName); {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular() || info.Size() > text.MaxFileSize:
		return nil, damaged("it is a link, a pipe or far too large")
	}
	data, err := fs.ReadFile(dir, LedgerName)
	if err == nil {
		data, err = text.Decode(data)
	}
	if _, ok := errors.AsType[*text.EncodingError](err); ok {
		return nil, damaged("it is not text")
	}
	if err != nil {
		return nil, err
	}
	var ledger Ledger
	if err := json.Unmarshal(data, &ledger); err != nil {
		return nil, damaged(err.Error())
	}
	if ledger.Version > ledgerVersion {
		return nil, fmt.Errorf("%s has format version %d, which needs a newer svcc", LedgerName, ledger.Version)
	}
	if ledger.Version < 1 || ledger.Root == "" {
		return nil, damaged("it lacks a version or a root")
	}
	for _, file := range ledger.Files {
		if !fs.ValidPath(file) || !filepath.IsLocal(file) || !slices.Contains(names, path.Base(file)) {
			return nil, damaged(fmt.Sprintf("it lists %q, which svcc never writes", file))
		}
	}
	ledger.Files = sortedSet(ledger.Files)
	return &ledger, nil
}

func damaged(reason string) error {
	return fmt.Errorf("%s is damaged (%s); restore it, or remove the directory and build again", LedgerName, reason)
}

// Owns reports whether the ledger lists the file.
func (l *Ledger) Owns(file string) bool {
	_, found := slices.BinarySearch(l.Files, file)
	return found
}

// SourceRoot returns the absolute source root of the ledger found in dir.
func (l *Ledger) SourceRoot(dir string) string {
	root := filepath.FromSlash(l.Root)
	if filepath.IsAbs(root) {
		return root
	}
	return filepath.Join(dir, root)
}

func encodeLedger(root string, files []string) ([]byte, error) {
	data, err := json.MarshalIndent(Ledger{ledgerVersion, root, files}, "", "  ")
	return append(data, '\n'), err
}

func sortedSet(lists ...[]string) []string {
	all := append([]string{}, slices.Concat(lists...)...)
	slices.Sort(all)
	return slices.Compact(all)
}
