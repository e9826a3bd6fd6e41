// Package config reads svcc.yaml.
package config

import (
	"errors"
	"fmt"
	"io/fs"
	"net/netip"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"time"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/svcc-dev/svcc/models"
	"github.com/svcc-dev/svcc/models/project"
)

// FileName is the settings file of a repository.
const FileName = project.ConfigName

// Off is the level of a rule that is switched off. The others are severities.
const Off models.Severity = "off"

// Config is a svcc.yaml. Its paths are absolute, and its globs relative to Dir.
type Config struct {
	Dir string
	// Args, Overrides, Settings and External are spelt as -D, -O, -Y and -E are.
	Args, Overrides, Settings, External []string
	PerFile, AllowEmpty, NoCache        bool
	Jobs                                int
	Timeout                             time.Duration
	FailOn                              models.Severity
	Only, Disable, Policies             []string
	Baseline                            string
	AllowedAnnotations                  []string
	// Default describes every cluster, where the cluster's own entry is silent.
	Default  Cluster
	Clusters []Cluster

	exclude []string
	levels  []pathLevels
}

// Cluster is where a group of sources is deployed. Zero values are defaults.
type Cluster struct {
	Name         string
	KubeMinor    int
	NodePorts    [2]int
	ServiceCIDRs []netip.Prefix

	paths []string
}

// pathLevels sets the levels of rules or groups, everywhere if paths is nil.
type pathLevels struct {
	paths  []string
	levels map[string]models.Severity
}

// Find returns the svcc.yaml in dir or the nearest directory above it within
// the same repository, or "" if there is none.
func Find(dir string) string {
	for {
		candidate := filepath.Join(dir, FileName)
		if _, err := os.Lstat(candidate); !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, fs.ErrPermission) {
			return candidate
		}
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil || filepath.Dir(dir) == dir {
			return ""
		}
		dir = filepath.Dir(dir)
	}
}

// Excludes reports whether `exclude` covers an absolute path.
func (c *Config) Excludes(file string) bool { return c.matches(c.exclude, file) }

// ClusterOf returns the first cluster whose paths cover an absolute path, or "".
func (c *Config) ClusterOf(file string) string {
	for _, cluster := range c.Clusters {
		if c.matches(cluster.paths, file) {
			return cluster.Name
		}
	}
	return ""
}

// Level returns the severity of a finding in the source at an absolute path,
// or [Off]. Later entries beat earlier ones, and a rule beats its group.
func (c *Config) Level(finding models.Finding, file string) models.Severity {
	for _, entry := range slices.Backward(c.levels) {
		for _, name := range []string{finding.Rule, finding.Group()} {
			if level, found := entry.levels[name]; found && (entry.paths == nil || c.matches(entry.paths, file)) {
				return level
			}
		}
	}
	return finding.Severity
}

// matches reports whether a glob matches the file or a directory above it.
func (c *Config) matches(globs []string, file string) bool {
	if len(globs) == 0 {
		return false
	}
	relative, err := filepath.Rel(c.Dir, file)
	if err != nil || !filepath.IsLocal(relative) {
		return false
	}
	for name := filepath.ToSlash(relative); ; name = path.Dir(name) {
		for _, glob := range globs {
			if glob == name || name != "." && doublestar.MatchUnvalidated(glob, name) {
				return true
			}
		}
		if name == "." {
			return false
		}
	}
}

// ParseKubeVersion returns the minor number of a version such as 1.33,
// v1.33.4 or 1.33.4-gke.100.
func ParseKubeVersion(version string, oldest int) (int, error) {
	match := regexp.MustCompile(`^v?1\.(\d{1,4})(\.\d+)?([-+].*)?$`).FindStringSubmatch(version)
	if match == nil {
		return 0, fmt.Errorf("%q is not a Kubernetes version such as \"1.%d\"", version, oldest)
	}
	minor, err := strconv.Atoi(match[1])
	if err == nil && minor < oldest {
		err = fmt.Errorf("the oldest Kubernetes that svcc knows is 1.%d, not %s", oldest, version)
	}
	return minor, err
}

// ParseFailOn reads the threshold at which findings fail a run.
func ParseFailOn(level string) (models.Severity, error) {
	if severity := models.Severity(level); severity == models.Error || severity == models.Warning {
		return severity, nil
	}
	return "", fmt.Errorf("%q is neither error nor warning", level)
}
