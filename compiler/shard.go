package compiler

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Shard is one of Count shares of a build's packages, with Index from 0. A
// package's share depends on its path alone. The zero value is the whole build.
type Shard struct {
	Index, Count int
}

// ParseShard reads the form I/N.
func ParseShard(spelling string) (Shard, error) {
	index, count, _ := strings.Cut(spelling, "/")
	i, indexErr := strconv.Atoi(index)
	n, countErr := strconv.Atoi(count)
	if indexErr != nil || countErr != nil || n < 1 {
		return Shard{}, fmt.Errorf("--shard: %q is not of the form I/N, such as 0/4", spelling)
	}
	return Shard{i, n}, Shard{i, n}.validate()
}

func (s Shard) validate() error {
	if s != (Shard{}) && (s.Index < 0 || s.Index >= s.Count) {
		return fmt.Errorf("--shard: there is no shard %d of %d; shards count from 0", s.Index, s.Count)
	}
	return nil
}

func (s Shard) holds(outputDir string) bool {
	if s.Count <= 1 {
		return true
	}
	sum := sha256.Sum256([]byte(outputDir))
	return binary.BigEndian.Uint64(sum[:])%uint64(s.Count) == uint64(s.Index)
}

func (r *run) inShard(units []*unit, shard Shard) []*unit {
	if shard.Count <= 1 {
		return units
	}
	return slices.DeleteFunc(slices.Clone(units), func(u *unit) bool { return !shard.holds(r.outputDirOf(u)) })
}
