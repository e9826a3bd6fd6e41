package compiler

import (
	"context"

	"github.com/svcc-dev/svcc/models"
)

// Package is a KCL package that a build would evaluate. Its paths are relative
// to the working directory.
type Package struct {
	Name string `json:"name"`
	// Files are its entry files, in order.
	Files   []string `json:"files"`
	Cluster string   `json:"cluster,omitempty"`
}

// ListResult is the outcome of [List]. Its findings are faults in the
// definitions of packages, such as a missing entry file.
type ListResult struct {
	Result
	Packages []Package
}

// List returns the packages that [Build] would evaluate, and evaluates none.
func List(ctx context.Context, options Options, shard Shard) (_ *ListResult, err error) {
	defer recoverInto(&err)
	if err := shard.validate(); err != nil {
		return nil, err
	}
	r, err := start(options)
	if err != nil {
		return nil, err
	}
	defer r.close()
	units, err := r.kclUnits()
	if err != nil {
		return nil, err
	}
	if len(units) == 0 && !r.AllowEmpty {
		return nil, r.nothingFound("list", "KCL packages", nil)
	}
	units = r.inShard(units, shard)
	packages := []Package{}
	for _, u := range units {
		u.findings = append([]models.Finding(nil), u.pkg.Findings...)
		listed := Package{Name: u.source.Name, Cluster: u.source.Cluster, Files: []string{}}
		for _, file := range u.pkg.Files {
			listed.Files = append(listed.Files, r.relative(file))
		}
		packages = append(packages, listed)
	}
	result, err := r.settle(ctx, units)
	if err != nil {
		return nil, err
	}
	return &ListResult{*result, packages}, nil
}
