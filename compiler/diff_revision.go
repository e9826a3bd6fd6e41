package compiler

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/svcc-dev/svcc/compiler/internal/git"
	"github.com/svcc-dev/svcc/models/fspath"
	"github.com/svcc-dev/svcc/models/project"
	"github.com/svcc-dev/svcc/models/tempdir"
	"github.com/svcc-dev/svcc/models/text"
)

// snapshot is a repository at a revision, in a temporary directory.
type snapshot struct {
	revision string
	// top is the work tree, and copy the directory that stands for it.
	top, copy string
	// dir is the working directory as given, and realDir that without links.
	dir, realDir string
}

func diffAgainstRevision(ctx context.Context, options DiffOptions) (*DiffResult, error) {
	if slices.Contains(options.Paths, stdinPath) {
		return nil, errors.New("standard input has no revisions; name files or directories with --base")
	}
	scratch, err := tempdir.New()
	if err != nil {
		return nil, fmt.Errorf("cannot make a temporary directory: %w", err)
	}
	defer scratch.Remove()
	s, notes, err := takeSnapshot(ctx, options.Dir, options.Base, project.Resolve(scratch.Path))
	if err != nil {
		return nil, err
	}
	oldOptions, newOptions, err := s.split(options.Options)
	if err != nil {
		return nil, err
	}
	after, err := loadSide(ctx, newOptions)
	if err != nil {
		return nil, err
	}
	defer after.close()
	before, err := loadSide(ctx, oldOptions)
	if err != nil {
		return nil, fmt.Errorf("at %s: %s", s.revision, strings.ReplaceAll(err.Error(), s.copy, s.top))
	}
	defer before.close()
	// A path that is new, deleted or emptied is no mistake, but one that never held anything is.
	if !after.AllowEmpty && isEmpty(after.units) && isEmpty(before.units) {
		after.Paths = options.Paths
		return nil, after.nothingFound("compare", "Kubernetes objects", after.units)
	}
	config := *after.config
	config.Dir, _ = s.locate(config.Dir)
	before.config, before.notes, before.prefix = &config, append(before.notes, notes...), s.revision+":"
	before.top, after.top = before.Dir, after.Dir
	return compareSides(ctx, before, after)
}

func takeSnapshot(ctx context.Context, dir, revision, scratch string) (s *snapshot, notes []string, err error) {
	if dir, err = filepath.Abs(dir); err != nil {
		return nil, nil, fmt.Errorf("cannot find the working directory: %w", err)
	}
	repository, err := git.Open(ctx, dir)
	if err != nil {
		return nil, nil, err
	}
	commit, err := repository.Resolve(ctx, revision)
	if err != nil {
		return nil, nil, err
	}
	// The same base name, since a package at the top takes its name from it.
	s = &snapshot{revision, repository.Top, filepath.Join(scratch, filepath.Base(repository.Top)), dir, project.Resolve(dir)}
	if notes, err = repository.Export(ctx, commit, s.copy); err != nil {
		return nil, nil, fmt.Errorf("cannot read %s: %w", revision, err)
	}
	return s, notes, nil
}

// locate returns what stands for a path at the revision: its copy, or the path
// itself if it is outside the repository.
func (s *snapshot) locate(path string) (_ string, inside bool) {
	if !filepath.IsAbs(path) {
		path = filepath.Join(s.realDir, path)
	}
	if path = filepath.Clean(path); !fspath.Within(s.top, path) {
		path = project.Resolve(path)
	}
	if !fspath.Within(s.top, path) {
		return path, false
	}
	return filepath.Join(s.copy, fspath.Relative(s.top, path)), true
}

func (s *snapshot) inWorkTree(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(s.dir, path)
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return !errors.Is(err, fs.ErrNotExist)
}

// split returns the options of each side, with the paths that it has.
func (s *snapshot) split(options Options) (before, after Options, err error) {
	before, after = oldOptions(options, nil), options
	before.Readable, before.Settings, before.External, after.Paths = nil, nil, nil, nil
	before.Dir, _ = s.locate(".")
	if err := os.MkdirAll(before.Dir, 0o700); err != nil {
		return before, after, fmt.Errorf("at %s, the working directory is no directory", s.revision)
	}
	for _, path := range options.Paths {
		old, inside := s.locate(path)
		if !inside {
			return before, after, fmt.Errorf("%s is outside the git repository of the working directory", path)
		}
		if exists(old) {
			before.Paths = append(before.Paths, old)
		}
		// What neither side has is left for the new one to report.
		if exists(s.inWorkTree(path)) || !exists(old) {
			after.Paths = append(after.Paths, path)
		}
	}
	for _, path := range options.Readable {
		old, _ := s.locate(path)
		before.Readable = append(before.Readable, old)
	}
	for _, external := range options.External {
		if name, dir, found := strings.Cut(external, "="); found {
			old, _ := s.locate(dir)
			if !exists(old) {
				// An untracked dependency has no other version.
				old = s.inWorkTree(dir)
			}
			before.External = append(before.External, name+"="+old)
		}
	}
	for _, path := range options.Settings {
		before.Settings = append(before.Settings, s.settingsFile(path))
	}
	if options.Config != "" {
		before.Config = s.settingsFile(options.Config)
	}
	return before, after, nil
}

// settingsFile lends the snapshot a file that the revision lacks. Read where it
// is, the file's relative paths would lead to the new sources.
func (s *snapshot) settingsFile(path string) string {
	old, inside := s.locate(path)
	if inside && !exists(old) {
		_ = s.copyIn(s.inWorkTree(path), old) // If this fails, reading the settings reports that they are missing.
	}
	return old
}

// copyIn writes through no link of the revision that leads out of the snapshot.
func (s *snapshot) copyIn(from, to string) error {
	data, err := text.ReadFile(from)
	if err != nil {
		return err
	}
	root, err := os.OpenRoot(s.copy)
	if err != nil {
		return err
	}
	defer root.Close()
	return writeWhole(root, fspath.Relative(s.copy, to), data, false)
}
