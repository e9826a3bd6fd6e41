package compiler

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/svcc-dev/svcc/kcl"
	"github.com/svcc-dev/svcc/models/project"
)

// setScope runs before svcc.yaml is merged in, so that only the caller's paths count.
func (r *run) setScope() error {
	if r.AllowHostAccess {
		return nil
	}
	inputs, others := r.Readable, []string{kcl.PackageCacheDir(r.Dir), r.output}
	if !r.FromRepository {
		inputs = slices.Concat(inputs, r.Paths)
		others = slices.Concat(others, r.Settings, r.Policies, []string{r.Config, r.Baseline})
		r.given = r.absolutes(others)
		for _, external := range r.External {
			_, dir, _ := strings.Cut(external, "=")
			others = append(others, dir)
		}
	}
	r.scope = project.NewScope(r.Dir, r.absolutes(inputs), r.absolutes(others))
	if output := r.absolute(r.output); r.output != "" && !r.scope.Holds(project.Resolve(output)) {
		return r.cannot("write to", output, fmt.Errorf("%w; name its real path", project.ErrOutside))
	}
	return nil
}

func (r *run) absolutes(paths []string) (absolute []string) {
	for _, path := range paths {
		if path != "" {
			absolute = append(absolute, r.absolute(path))
		}
	}
	return absolute
}

// checkSettingsFile refuses a file of settings that the repository has no
// business naming: one outside it, or one that would never end.
func (r *run) checkSettingsFile(path string) error {
	if err := r.scope.Check(path); err != nil {
		return fmt.Errorf("%w; %s", err, project.Help)
	}
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() && !slices.Contains(r.given, path) {
		return errors.New("not a regular file")
	}
	return nil
}
