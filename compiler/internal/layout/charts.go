package layout

import (
	"path/filepath"
	"slices"

	"k8s.io/apimachinery/pkg/util/version"

	"github.com/svcc-dev/svcc/compiler/internal/source"
	"github.com/svcc-dev/svcc/models/fspath"
)

// markCharts sets apart the charts that are no longer worked on, and the values that only a chart's tests use.
func (m *marker) markCharts() {
	latest := map[string]*version.Version{}
	for _, u := range m.units {
		if series, own := releaseOf(u); own != nil && own.PreRelease() == "" && (latest[series] == nil || own.GreaterThan(latest[series])) {
			latest[series] = own
		}
	}
	for _, u := range m.units {
		rendering, ok := u.Source.(*source.Rendering)
		if !ok || !u.Purpose.MustWork() || !m.mayMark(u) {
			continue
		}
		series, own := releaseOf(u)
		isSuperseded := own != nil && latest[series] != nil && own.LessThan(latest[series])
		switch tests := filepath.Dir(rendering.TestValues); {
		case (isSuperseded || rendering.Chart.Get("deprecated").IsTrue()) && !m.isAskedFor(rendering.Dir):
			u.Purpose = source.Purpose{Kind: source.RetiredChart, Path: rendering.Dir}
		case rendering.TestValues != "" && u.Purpose.MayBeDeployed() && m.isBelowPaths(tests) && !m.paths[rendering.TestValues]:
			u.Purpose = source.Purpose{Kind: source.TestValues, Path: tests}
		}
	}
}

// isAskedFor reports whether svcc.yaml lists a chart, or the job names it or any part of it.
func (m *marker) isAskedFor(chart string) bool {
	return !m.isBelowPaths(chart) || len(m.settings.ReleasesOf(chart)) > 0 ||
		slices.ContainsFunc(m.settings.Paths, func(path string) bool { return fspath.Within(chart, path) })
}

// releaseOf returns the version for which a chart's directory is named, as in shop/1.2.0, or
// else nil. series is the same for all the versions of that chart.
func releaseOf(u *source.Unit) (series string, _ *version.Version) {
	rendering, ok := u.Source.(*source.Rendering)
	if !ok || rendering.Chart == nil {
		return "", nil
	}
	own, _ := version.ParseSemantic(filepath.Base(rendering.Dir))
	return filepath.Join(filepath.Dir(rendering.Dir), rendering.Chart.Get("name").Str()), own
}
