package kcl

import (
	"crypto/sha256"
	"encoding/binary"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/svcc-dev/svcc/models/fspath"
)

// digest identifies the evaluation: packages with equal digests give equal
// results on one version of svcc, unless they are impure. It does not depend on
// where the checkout or its dependencies are, so whatever is stored under it
// must hold no absolute path.
func (in *packageInputs) digest() [sha256.Size]byte {
	p := in.pkg
	key := make(digestText, 0, 512)
	key.add(strconv.FormatBool(p.DisableNone), strconv.FormatBool(p.SortKeys), strconv.FormatBool(p.StrictRangeCheck))
	key.add(p.Overrides...)
	key.add(p.Selectors...)
	for _, option := range p.Options {
		key.add("option", option.Name, option.Value)
	}
	// The entries are the first of the files below.
	key.add("entries", strconv.Itoa(len(p.Files)))
	key.add("dir", fspath.Relative(p.Root, p.Dir))
	for _, located := range in.located {
		file := located.file
		key.add("file", located.root.label, fspath.Relative(located.root.dir, file.realPath), filepath.Base(file.Path),
			string(file.sum[:]), strconv.FormatBool(file.Err == nil))
	}
	// An empty directory satisfies an import without adding a file, and makes
	// an external package of the same name ambiguous.
	for _, found := range in.Imports {
		key.add("import", strconv.FormatBool(found.Resolved), strconv.Itoa(found.matches))
	}
	for _, finding := range slices.Concat(p.Findings, in.Findings) {
		key.add("finding", finding.Rule, finding.Message, fspath.Relative(p.Root, finding.File), strconv.Itoa(finding.Line), strconv.Itoa(finding.Column))
	}
	return sha256.Sum256(key)
}

// digestText is a sequence of lists of strings, encoded so that no two sequences look alike.
type digestText []byte

func (d *digestText) add(parts ...string) {
	*d = binary.AppendUvarint(*d, uint64(len(parts)))
	for _, part := range parts {
		*d = append(binary.AppendUvarint(*d, uint64(len(part))), part...)
	}
}
