// Package baseline records the findings that a repository already has, so that
// only new ones fail a run.
package baseline

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/svcc-dev/svcc/models"
	"github.com/svcc-dev/svcc/models/text"
)

const version = 1

type document struct {
	Version  int     `json:"version"`
	Findings []entry `json:"findings"`
}

type entry struct {
	key
	Count int `json:"count"`
}

// key leaves out lines and wording, which change while the fault stays.
type key struct {
	// File is relative to the baseline.
	File   string     `json:"file"`
	Object models.Ref `json:"object"`
	Rule   string     `json:"rule"`
	Field  string     `json:"field"`
}

// Baseline is a set of known findings. Their files are absolute paths.
type Baseline struct {
	path   string
	counts map[key]int
}

// New returns an empty baseline that is kept at an absolute path.
func New(path string) *Baseline { return &Baseline{path, map[key]int{}} }

// Read loads the baseline at an absolute path.
func Read(path string) (*Baseline, error) {
	data, err := text.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var stored document
	if err := json.Unmarshal(data, &stored); err != nil || stored.Version < 1 {
		return nil, errors.New("not a baseline; make one with `svcc check --write-baseline FILE`")
	}
	if stored.Version > version {
		return nil, fmt.Errorf("format version %d needs a newer svcc", stored.Version)
	}
	baseline := New(path)
	for _, entry := range stored.Findings {
		baseline.counts[entry.key] += entry.Count
	}
	return baseline, nil
}

func (b *Baseline) keyOf(finding models.Finding) key {
	k := key{File: finding.File, Rule: finding.Rule, Field: finding.Field}
	if relative, err := filepath.Rel(filepath.Dir(b.path), finding.File); err == nil {
		k.File = filepath.ToSlash(relative)
	}
	if finding.Object != nil {
		k.Object = *finding.Object
	}
	return k
}

// Add records a finding.
func (b *Baseline) Add(finding models.Finding) { b.counts[b.keyOf(finding)]++ }

// Take reports whether the finding is known. Each record answers for one finding.
func (b *Baseline) Take(finding models.Finding) bool {
	k := b.keyOf(finding)
	if b.counts[k] <= 0 {
		return false
	}
	b.counts[k]--
	return true
}

// Write replaces the baseline's file atomically. It refuses to replace a file
// that is not a baseline.
func (b *Baseline) Write() error {
	if info, err := os.Lstat(b.path); err == nil && info.Size() > 0 {
		if _, err := Read(b.path); err != nil {
			return fmt.Errorf("it exists and is left as it is: %w", err)
		}
	}
	stored := document{Version: version, Findings: []entry{}}
	for _, k := range slices.SortedFunc(maps.Keys(b.counts), compareKeys) {
		stored.Findings = append(stored.Findings, entry{k, b.counts[k]})
	}
	data, err := json.MarshalIndent(stored, "", "  ")
	if err != nil {
		return err
	}
	return text.WriteFile(b.path, append(data, '\n'))
}

func compareKeys(a, b key) int {
	return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Object.String(), b.Object.String()),
		cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Field, b.Field))
}
