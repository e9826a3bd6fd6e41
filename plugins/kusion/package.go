package kusion

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"

	"github.com/svcc-dev/svcc/compiler"
	"github.com/svcc-dev/svcc/models/text"
)

// Package is the module on disk.
type Package struct {
	Dir string
	// Dependency is the line of a stack's kcl.mod that selects it.
	Dependency string
}

// WritePackage writes the schemas and the running executable into a KCL package
// cache, as the module of the given version of svcc. It updates an earlier copy.
func WritePackage(cache, svccVersion string) (Package, error) {
	version := moduleVersion(svccVersion)
	name := "svcc_" + version
	dir := filepath.Join(cache, name)
	executable, err := os.Executable()
	if err != nil {
		return Package{}, err
	}
	binary, err := os.ReadFile(executable)
	if err != nil {
		return Package{}, err
	}
	if _, err := compiler.WriteSchema(dir); err != nil {
		return Package{}, err
	}
	if err := setVersion(filepath.Join(dir, "kcl.mod"), version); err != nil {
		return Package{}, err
	}
	file := filepath.Join(dir, "kusion-module-"+name)
	if runtime.GOOS == "windows" {
		file += ".exe"
	}
	if err := errors.Join(text.WriteFile(file, binary), os.Chmod(file, 0o755)); err != nil {
		return Package{}, err
	}
	// Kusion runs only modules that have a registry, and never asks it for one that
	// is in the cache. With localhost, a missing one is not fetched from a stranger.
	return Package{dir, fmt.Sprintf(`svcc = { oci = "oci://localhost/svcc-dev/svcc", tag = %q }`, version)}, nil
}

func setVersion(modFile, version string) error {
	mod, err := os.ReadFile(modFile)
	if err != nil {
		return err
	}
	return text.WriteFile(modFile, regexp.MustCompile(`(?m)^version = .*$`).ReplaceAllLiteral(mod, fmt.Appendf(nil, "version = %q", version)))
}

// moduleVersion returns a version that is both semantic, as kcl.mod demands, and
// an OCI tag. A build that is no release becomes a pre-release of 0.0.0.
func moduleVersion(version string) string {
	const number = `(0|[1-9]\d*)`
	version = regexp.MustCompile(`[^0-9A-Za-z.-]`).ReplaceAllString(version, "-")
	if release := regexp.MustCompile(`^v?(` + number + `\.` + number + `\.` + number + `(-[0-9A-Za-z.-]+)?)$`).FindStringSubmatch(version); release != nil {
		return release[1]
	}
	if version == "dev" {
		return "0.0.0-dev"
	}
	return "0.0.0-dev-" + strings.ReplaceAll(version, ".", "-")
}
