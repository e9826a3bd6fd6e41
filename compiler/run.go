package compiler

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/svcc-dev/svcc/compiler/internal/cache"
	"github.com/svcc-dev/svcc/compiler/internal/check"
	"github.com/svcc-dev/svcc/compiler/internal/check/policy"
	"github.com/svcc-dev/svcc/compiler/internal/config"
	"github.com/svcc-dev/svcc/compiler/internal/read"
	"github.com/svcc-dev/svcc/kcl"
	"github.com/svcc-dev/svcc/models"
	"github.com/svcc-dev/svcc/models/project"
	"github.com/svcc-dev/svcc/models/text"
)

const stdinPath = "-"

// run is the state of one job.
type run struct {
	// Options are the caller's, completed from svcc.yaml, with absolute paths.
	Options
	readsStdin bool
	// root is the directory that holds all of Paths.
	root     string
	config   *config.Config
	checkers map[string]*check.Checker
	policies *policy.Set
	pool     *kcl.Pool
	cache    *cache.Cache
	// scope bounds what the sources can have read. given are the files of
	// settings that the caller named, which may be pipes.
	scope *project.Scope
	given []string
	// setup holds the findings that belong to no source, and so fail them all.
	setup unit
	// advisory makes warnings of all findings that can be switched off.
	advisory bool
	notes    []string

	warmed     sync.Once
	background sync.WaitGroup
}

// start checks the options and reads the settings. The caller closes the run.
func start(options Options) (*run, error) {
	r := &run{Options: options}
	for _, step := range []func() error{r.resolvePaths, r.setScope, r.readConfig, r.mergeConfig, r.prepareCheckers, r.loadPolicies} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	pool := kcl.PoolOptions{
		Workers: r.Jobs, Timeout: r.Timeout, MemoryLimit: r.MemoryLimit, CacheDir: CacheDir(),
		AllowHostAccess: r.AllowHostAccess, Readable: r.absolutes(r.Readable), Scope: r.scope,
	}
	if !r.NoCache && pool.CacheDir != "" {
		r.cache = cache.Open(pool.CacheDir)
		pool.Cache = r.cache
	}
	r.pool = kcl.NewPool(pool)
	return r, nil
}

func (r *run) close() {
	r.pool.Close()
	r.background.Wait()
	if r.cache != nil {
		r.cache.Close()
	}
}

func (r *run) resolvePaths() (err error) {
	if r.Dir, err = filepath.Abs(r.Dir); err != nil {
		return fmt.Errorf("cannot find the working directory: %w", err)
	}
	var paths []string
	for _, given := range r.Paths {
		if given == stdinPath {
			r.readsStdin = true
			continue
		}
		if given == "" {
			return errors.New("a path is empty")
		}
		path := r.absolute(given)
		info, err := os.Stat(path)
		if err != nil {
			return r.cannot("read", path, err)
		}
		paths = append(paths, path)
		if !info.IsDir() {
			path = filepath.Dir(path)
		}
		r.root = commonAncestor(cmp.Or(r.root, path), path)
	}
	r.Paths, r.root = paths, cmp.Or(r.root, r.Dir)
	return nil
}

func (r *run) readConfig() (err error) {
	if r.host != nil {
		r.config, err = r.host.config(r.Dir)
		return err
	}
	path := r.absolute(r.Config)
	if r.Config == "" {
		if path = cmp.Or(config.Find(r.root), config.Find(r.Dir)); path == "" {
			r.config = &config.Config{Dir: r.Dir}
			return nil
		}
	}
	if err := r.checkSettingsFile(path); err != nil {
		return r.cannot("read", path, err)
	}
	data, err := text.ReadFile(path)
	if err != nil {
		return r.cannot("read", path, err)
	}
	documents, err := read.YAML(data)
	if err != nil {
		return r.cannot("read", path, err)
	}
	documents = slices.DeleteFunc(documents, func(document *models.Value) bool { return !document.IsSet() })
	if len(documents) > 1 {
		return fmt.Errorf("%s holds several YAML documents; merge them into one", r.relative(path))
	}
	r.config, err = config.Decode(append(documents, nil)[0], r.relative(path), filepath.Dir(path),
		config.Vocabulary{Known: knownRule, Switchable: switchableRule, OldestMinor: check.OldestMinor})
	return err
}

func (r *run) mergeConfig() error {
	if r.Jobs < 0 || r.Timeout < 0 || r.MemoryLimit < 0 {
		return errors.New("the number of jobs, the timeout and the memory limit cannot be negative")
	}
	if err := errors.Join(eachName("--only", r.Only, knownRule), eachName("--disable", r.Disable, switchableRule)); err != nil {
		return err
	}
	c := r.config
	r.Args, r.Overrides = slices.Concat(c.Args, r.Args), slices.Concat(c.Overrides, r.Overrides)
	r.Settings, r.External = slices.Concat(c.Settings, r.Settings), slices.Concat(c.External, r.External)
	r.Policies, r.Disable = slices.Concat(c.Policies, r.Policies), slices.Concat(c.Disable, r.Disable)
	if len(r.Only) == 0 {
		r.Only = c.Only
	}
	r.PerFile, r.AllowEmpty, r.NoCache = r.PerFile || c.PerFile, r.AllowEmpty || c.AllowEmpty, r.NoCache || c.NoCache
	r.Jobs = cmp.Or(r.Jobs, min(c.Jobs, runtime.GOMAXPROCS(0)), runtime.GOMAXPROCS(0))
	r.Timeout, r.Baseline = cmp.Or(r.Timeout, c.Timeout), cmp.Or(r.Baseline, c.Baseline)
	r.FailOn = cmp.Or(r.FailOn, c.FailOn, models.Error)
	if _, err := config.ParseFailOn(string(r.FailOn)); err != nil {
		return fmt.Errorf("--fail-on: %w", err)
	}
	return nil
}

func eachName(flag string, names []string, check func(string) error) error {
	for _, name := range names {
		if err := check(name); err != nil {
			return fmt.Errorf("%s: %w", flag, err)
		}
	}
	return nil
}

func (r *run) prepareCheckers() (err error) {
	asked := 0
	if r.KubeVersion != "" {
		if asked, err = config.ParseKubeVersion(r.KubeVersion, check.OldestMinor); err != nil {
			return fmt.Errorf("--kube-version: %w", err)
		}
	}
	fallback := r.config.Default
	r.checkers = map[string]*check.Checker{}
	for _, cluster := range append([]config.Cluster{fallback}, r.config.Clusters...) {
		settings := check.Settings{
			KubeMinor:    cmp.Or(asked, cluster.KubeMinor, fallback.KubeMinor),
			NodePorts:    cmp.Or(cluster.NodePorts, fallback.NodePorts),
			ServiceCIDRs: cluster.ServiceCIDRs,
			Enabled:      r.enabled,
		}
		if settings.ServiceCIDRs == nil {
			settings.ServiceCIDRs = fallback.ServiceCIDRs
		}
		if settings.KubeMinor > check.NewestMinor {
			r.note(fmt.Sprintf("Kubernetes 1.%d is newer than this svcc knows, so it is checked as 1.%d",
				settings.KubeMinor, check.NewestMinor))
			settings.KubeMinor = check.NewestMinor
		}
		r.checkers[cluster.Name] = check.New(settings)
	}
	return nil
}

func (r *run) checkerFor(source *models.Source) *check.Checker {
	return cmp.Or(r.checkers[source.Cluster], r.checkers[""])
}

func (r *run) loadPolicies() error {
	var objects []*models.Object
	if r.host != nil {
		objects = r.host.Policies
	}
	if len(r.Policies)+len(objects) == 0 {
		return nil
	}
	for _, given := range r.Policies {
		path := r.absolute(given)
		if !isDirectory(path) {
			if err := r.checkSettingsFile(path); err != nil {
				return r.cannot("read policies from", path, err)
			}
		}
		files, err := read.Files([]string{path}, nil, r.scope)
		if err != nil {
			return r.cannot("read policies from", path, err)
		}
		for _, file := range files {
			result := file.Read(r.fileSource(file.Path))
			objects = append(objects, result.Objects...)
			r.setup.findings = append(r.setup.findings, result.Findings...)
		}
	}
	policies, findings := policy.Load(objects)
	r.policies, r.setup.findings = policies, append(r.setup.findings, findings...)
	if len(r.setup.findings) == 0 && len(policies.Rules()) == 0 {
		return fmt.Errorf("no ValidatingAdmissionPolicy in %s", cmp.Or(r.relativeList(r.Policies), "the policies"))
	}
	return nil
}

func (r *run) note(note string) {
	if !slices.Contains(r.notes, note) {
		r.notes = append(r.notes, note)
	}
}

// cannot words an I/O error with the path as the user knows it.
func (r *run) cannot(action, path string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok && pathErr.Path == path {
		err = pathErr.Err
	}
	return fmt.Errorf("cannot %s %s: %w", action, r.relative(path), err)
}

func (r *run) relativeList(paths []string) string {
	names := make([]string, len(paths))
	for i, path := range paths {
		names[i] = r.relative(path)
	}
	return strings.Join(names, ", ")
}
