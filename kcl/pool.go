package kcl

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/svcc-dev/svcc/kcl/internal/worker"
	"github.com/svcc-dev/svcc/models/project"
)

// The limits on one package, where PoolOptions sets none.
const (
	DefaultTimeout     = time.Minute
	DefaultMemoryLimit = 2 << 30
)

// PoolOptions configures a [Pool]. Zero values are the defaults.
type PoolOptions struct {
	// Workers is the most processes to run. The default is one for each CPU.
	Workers int
	// Timeout limits one evaluation, and MemoryLimit one worker, in bytes.
	Timeout     time.Duration
	MemoryLimit int64
	// CacheDir is where the KCL library and the schemas are unpacked. If it is
	// "" or cannot be written, a temporary directory is used.
	CacheDir string
	// AllowHostAccess lifts the sandbox: programs may then write and delete
	// files, read any file, and see the environment.
	AllowHostAccess bool
	// Readable are the absolute directories and files that programs may read,
	// besides their own package, its root and its dependencies.
	Readable []string
	// Scope bounds the files that a package may take as sources, and the
	// dependencies whose other files it may read. It may be nil.
	Scope *project.Scope
	// Cache, if set, serves evaluations and outlines that earlier runs made.
	Cache Cache
}

// Pool evaluates KCL in worker processes. It reads each source once, so it
// serves one run. It is safe for concurrent use.
type Pool struct {
	options PoolOptions
	store   store
	scanner *scanner
	salt    digestText
	// deaths counts the workers that ended in the middle of a call.
	deaths atomic.Int64
	// turns holds a token for each call in progress.
	turns chan struct{}

	libraryDir func() (string, error)
	sandbox    func() *sandbox
	modules    memo[moduleForm, unpackedModule]
	facts      memo[*inputFile, *sourceFacts]
	outlines   memo[*inputFile, *outlineSlot]

	mu   sync.Mutex
	idle []*worker.Process
}

// RunWorker serves a [Pool] and then exits, if this process was started as one's
// worker. Otherwise it returns at once. Call it first in main and in TestMain.
func RunWorker() { worker.Run() }

// NewPool returns a pool. Workers start when they are first needed.
func NewPool(options PoolOptions) *Pool {
	if options.Workers <= 0 {
		options.Workers = runtime.GOMAXPROCS(0)
	}
	options.Timeout = cmp.Or(max(options.Timeout, 0), DefaultTimeout)
	options.MemoryLimit = cmp.Or(max(options.MemoryLimit, 0), DefaultMemoryLimit)
	p := &Pool{options: options, scanner: newScanner(), salt: options.cacheSalt(), turns: make(chan struct{}, options.Workers)}
	if options.CacheDir != "" {
		p.store.cacheDir, _ = filepath.Abs(options.CacheDir) // On failure, a temporary directory serves.
	}
	p.libraryDir = sync.OnceValues(func() (string, error) { return p.store.library(false) })
	p.sandbox = sync.OnceValue(p.newSandbox)
	return p
}

// Close stops the workers and removes temporary files. Calls must have returned.
func (p *Pool) Close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, process := range p.idle {
		process.Kill() // All at once, so that the waits overlap.
	}
	for _, process := range p.idle {
		process.Stop()
	}
	p.idle = nil
	p.store.close()
}

// call has a worker answer the request. The error is a *worker.Death if the request
// is to blame.
func (p *Pool) call(ctx context.Context, r *worker.Request) (*worker.Response, error) {
	select {
	case p.turns <- struct{}{}:
		defer func() { <-p.turns }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	process := p.takeIdle()
	for {
		isUsed := process != nil
		if !isUsed {
			var err error
			if process, err = p.start(ctx); err != nil {
				return nil, err
			}
		}
		reply, err := process.Call(ctx, p.options.Timeout, r)
		if end, died := errors.AsType[*worker.Death](err); died && isUsed && !end.TimedOut && !end.OutOfMemory {
			// It may have been killed while idle, or harmed by an earlier program.
			process = nil
			continue
		}
		if err != nil {
			p.deaths.Add(1)
			return nil, err
		}
		p.release(process, reply.Bloated)
		if reply.Fault != "" {
			return nil, errors.New(reply.Fault)
		}
		return reply, nil
	}
}

func (p *Pool) takeIdle() *worker.Process {
	p.mu.Lock()
	defer p.mu.Unlock()
	last := len(p.idle) - 1
	if last < 0 {
		return nil
	}
	process := p.idle[last]
	p.idle = p.idle[:last]
	return process
}

func (p *Pool) release(process *worker.Process, retire bool) {
	if retire {
		process.Stop()
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.idle = append(p.idle, process)
}

func (p *Pool) workerConfig(libraryDir string) worker.Config {
	return worker.Config{LibraryDir: libraryDir, MemoryLimit: p.options.MemoryLimit, AllowHostAccess: p.options.AllowHostAccess}
}

func (p *Pool) start(ctx context.Context) (*worker.Process, error) {
	dir, err := p.libraryDir()
	if err != nil {
		return nil, err
	}
	process, err := worker.Start(ctx, p.workerConfig(dir))
	if _, died := errors.AsType[*worker.Death](err); died {
		// The library may be damaged in a way that its size and time do not show.
		if dir, err = p.store.library(true); err != nil {
			return nil, err
		}
		process, err = worker.Start(ctx, p.workerConfig(dir))
	}
	if err != nil && ctx.Err() == nil {
		// Not wrapped: this death is no package's fault.
		return nil, fmt.Errorf("cannot start the KCL runtime from %s (if it forbids execution, set SVCC_CACHE_DIR): %s", dir, err.Error())
	}
	return process, err
}
