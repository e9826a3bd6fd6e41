// Package pipeline takes a job's sources through the stages that every command
// shares: load, lower, check, and report. A command opens a [Pipeline], finds its
// sources, runs the steps that it needs, and finishes.
package pipeline

import (
	"slices"
	"sync"

	"github.com/svcc-dev/svcc/compiler/internal/cache"
	"github.com/svcc-dev/svcc/compiler/internal/check"
	"github.com/svcc-dev/svcc/compiler/internal/config"
	"github.com/svcc-dev/svcc/compiler/internal/render/helm"
	"github.com/svcc-dev/svcc/compiler/internal/source"
	"github.com/svcc-dev/svcc/kcl"
	"github.com/svcc-dev/svcc/models"
)

// Request is all that a caller says about a job.
type Request struct {
	config.Request
	Input source.Input
	// CacheDir is where disposable data goes, or "".
	CacheDir string
	// Shared, if set, holds KCL results for the other pipelines of the job.
	Shared *cache.Memory
	// Progress, if set, is called after each source, one call at a time.
	Progress func(done, total int)
}

// Pipeline holds a job's settings and the resources that its stages share.
type Pipeline struct {
	Settings *config.Settings
	Finder   source.Finder
	Checker  *check.Checker
	Pool     *kcl.Pool

	request  config.Request
	progress func(done, total int)
	cache    *cache.Cache
	cacheDir string
	// results is the cache that stages use, or nil.
	results helm.Cache
	// policyFiles holds the findings about the policies, which belong to no source.
	policyFiles *source.Unit
	// general holds the other findings that belong to no source.
	general    *source.Unit
	notes      []string
	search     search
	background sync.WaitGroup
}

// Open resolves the settings and loads the policies. The caller closes the pipeline.
func Open(request Request) (*Pipeline, error) {
	s, err := config.Resolve(request.Request)
	if err != nil {
		return nil, err
	}
	checker, findings, err := check.New(s)
	if err != nil {
		return nil, err
	}
	p := &Pipeline{Settings: s, Checker: checker, request: request.Request, progress: request.Progress}
	p.policyFiles = &source.Unit{Source: source.FromObjects(source.Label("<policies>"), nil), Content: source.Content{Findings: findings}}
	p.general = &source.Unit{Source: source.FromObjects(source.Label("<settings>"), nil)}
	p.Note(s.Notes...)
	pool := kcl.PoolOptions{
		Workers: s.Jobs, Timeout: s.Timeout, MemoryLimit: s.MemoryLimit, CacheDir: request.CacheDir,
		AllowHostAccess: s.AllowHostAccess, AsWritten: s.AsWritten, Readable: s.Readable, Scope: s.Scope,
	}
	if !s.NoCache && request.CacheDir != "" {
		p.cache = cache.Open(request.CacheDir)
		pool.Cache = p.cache
	}
	if request.Shared != nil {
		pool.Cache = request.Shared.Over(p.cache)
	}
	p.Pool, p.results, p.cacheDir = kcl.NewPool(pool), pool.Cache, request.CacheDir
	p.Finder = source.Finder{
		Settings: s, Input: request.Input, Pool: p.Pool,
		Note: func(note string) { p.Note(note) }, Report: p.Report, Exclude: p.excludes,
		FoundKustomizations: func(files []string) { p.search.kustomizations = files },
	}
	return p, nil
}

// Close stops the KCL workers and saves the cache.
func (p *Pipeline) Close() {
	p.Pool.Close()
	p.background.Wait()
	if p.cache != nil {
		p.cache.Close()
	}
}

// Note adds remarks for the user to the result, each once. It is not safe for concurrent use.
func (p *Pipeline) Note(notes ...string) {
	for _, note := range notes {
		if !slices.Contains(p.notes, note) {
			p.notes = append(p.notes, note)
		}
	}
}

// Report adds a finding that belongs to no source. It is not safe for concurrent use.
func (p *Pipeline) Report(finding models.Finding) {
	s := p.Settings
	// The old side of a diff is not the user's to correct, and the file that --config names is read whatever its name.
	if !s.BorrowsRules && (s.Config == "" || finding.Rule != "settings/misnamed-file" || finding.File != s.Absolute(s.Config)) {
		p.general.Findings = append(p.general.Findings, finding)
	}
}

// ListUnjudged adds what was passed over, and belongs to no one source. It is not safe for concurrent use.
func (p *Pipeline) ListUnjudged(entries []models.Unjudged) {
	p.general.Unjudged = append(p.general.Unjudged, entries...)
}

// HasErrorAt reports whether [Pipeline.Report] was given an error about the file.
func (p *Pipeline) HasErrorAt(file string) bool {
	return slices.ContainsFunc(p.general.Findings, func(f models.Finding) bool { return f.File == file && f.Severity == models.Error })
}

// Notes returns the remarks so far.
func (p *Pipeline) Notes() []string { return slices.Clone(p.notes) }

// Packages finds the KCL packages of a job that will evaluate and check them.
func (p *Pipeline) Packages() ([]*source.Package, error) {
	packages, err := p.Finder.Packages()
	if err == nil {
		err = p.applyKusionWorkspace(packages)
	}
	p.search.isDone, p.search.packages = true, slices.Clone(packages)
	p.warmUp(packages)
	return packages, err
}

// allUnits finds the sources of a job that takes both KCL and manifests.
func (p *Pipeline) allUnits() ([]*source.Unit, error) {
	sources, packages, err := p.Finder.All()
	if err == nil {
		err = p.applyKusionWorkspace(packages)
	}
	if err != nil {
		return nil, err
	}
	p.search.isDone, p.search.packages = true, packages
	p.warmUp(packages)
	return source.Units(sources), nil
}

// warmUp loads the rules in the background while the first KCL worker starts.
func (p *Pipeline) warmUp(packages []*source.Package) {
	if len(packages) > 0 {
		p.background.Go(p.Checker.WarmUp)
	}
}
