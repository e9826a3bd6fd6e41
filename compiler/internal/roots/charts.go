package roots

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/svcc-dev/svcc/compiler/internal/config"
	"github.com/svcc-dev/svcc/compiler/internal/read"
	"github.com/svcc-dev/svcc/compiler/internal/render"
	"github.com/svcc-dev/svcc/compiler/internal/render/helm"
	"github.com/svcc-dev/svcc/compiler/internal/render/helm/chart"
	"github.com/svcc-dev/svcc/models"
	"github.com/svcc-dev/svcc/models/fspath"
)

func isChart(dir string) bool { return fspath.IsFile(filepath.Join(dir, chart.MetadataFile)) }

// chartSeeds returns a seed for each way to render each chart in or just above the view.
func (r *run) chartSeeds() (seeds []*root, _ error) {
	given, err := r.givenValues()
	if err != nil {
		return nil, err
	}
	dirs := r.above(isChart)
	for _, file := range r.view.files {
		if dir := filepath.Dir(file); filepath.Base(file) == chart.MetadataFile && !r.isPartOfChart(dir) {
			dirs = append(dirs, dir)
		}
	}
	slices.Sort(dirs)
	for _, dir := range slices.Compact(dirs) {
		seeds = append(seeds, r.seedsOfChart(dir, given)...)
	}
	if len(given) > 0 && len(seeds) == 0 && !r.Settings.BorrowsRules {
		r.notes = append(r.notes, "--helm-set and --helm-values have no effect, since there is no chart among the paths")
	}
	return seeds, nil
}

// isPartOfChart reports whether a directory is a subchart of a chart in view, or lies among its templates.
func (r *run) isPartOfChart(dir string) bool {
	charts := filepath.Dir(dir)
	parent := filepath.Dir(charts)
	return filepath.Base(charts) == "charts" && r.view.paths.Holds(parent) && isChart(parent) || read.IsChartTemplate(filepath.Join(dir, chart.MetadataFile))
}

// givenValues returns the values of the flags. A file that the settings name must be there.
func (r *run) givenValues() (given []helm.Values, _ error) {
	s := r.Settings
	var named []string
	for _, file := range s.HelmValues {
		given, named = append(given, helm.Values{File: s.Absolute(file)}), append(named, s.Absolute(file))
	}
	for _, assignment := range s.HelmSet {
		given = append(given, helm.Values{Set: assignment})
	}
	for _, release := range s.Charts {
		named = append(named, release.ValuesFiles...)
	}
	for _, file := range named {
		if err := s.CheckSettingsFile(file); err != nil && !s.BorrowsRules {
			return nil, s.FileError("read", file, err)
		}
	}
	return given, nil
}

// seedsOfChart renders a chart as svcc.yaml says, or else with its defaults, and then
// with each of its files for chart-testing. The given values apply on top of each.
func (r *run) seedsOfChart(dir string, given []helm.Values) (seeds []*root) {
	s := r.Settings
	add := func(variant string, release helm.Release) *root {
		name := s.Relative(dir)
		if variant != "" {
			name += " with " + variant
		}
		seed := r.newSeed(dir, variant, name, filepath.Join(dir, chart.MetadataFile))
		release.Chart, release.Values = dir, append(release.Values, given...)
		seed.isOuter, seed.render = !r.view.paths.Holds(seed.info.File), func() (*render.Rendering, error) { return r.chart(r.ctx, seed, release) }
		seeds = append(seeds, seed)
		return seed
	}
	releases := s.ReleasesOf(dir)
	if len(releases) == 0 {
		add("", helm.Release{}).isBare = true
	}
	for i, release := range releases {
		variant := r.variantOf(dir, release)
		if slices.ContainsFunc(seeds, func(seed *root) bool { return seed.variant == variant }) {
			variant = strings.TrimSpace(fmt.Sprintf("%s (entry %d)", variant, i+1))
		}
		namespace := &models.Value{Kind: models.KindString, Text: release.Namespace, File: s.ConfigFile, Line: int32(release.Line), Column: 1}
		add(variant, r.declaredRelease(release)).then(func(rendering *render.Rendering) { setNamespace(rendering, namespace) })
	}
	tests, _ := r.reader.List(filepath.Join(dir, "ci")) // Most charts have none.
	for _, entry := range tests {
		if file := filepath.Join(dir, "ci", entry.Name()); strings.HasSuffix(file, "-values.yaml") && !s.Excludes(file) {
			add("ci/"+entry.Name(), helm.Release{Values: []helm.Values{{File: file}}}).testValues = file
		}
	}
	return seeds
}

// variantOf names an entry of `charts` by what it gives.
func (r *run) variantOf(dir string, release config.Release) string {
	var parts []string
	for _, file := range release.ValuesFiles {
		parts = append(parts, fspath.Relative(dir, file))
	}
	if release.Name != "" {
		parts = append(parts, "the name "+release.Name)
	}
	if release.Namespace != "" {
		parts = append(parts, "the namespace "+release.Namespace)
	}
	return strings.Join(parts, ", ")
}

func (r *run) declaredRelease(declared config.Release) helm.Release {
	at := &models.Value{File: r.Settings.ConfigFile, Line: int32(declared.Line)}
	release := helm.Release{Name: declared.Name, Namespace: declared.Namespace}
	for _, file := range declared.ValuesFiles {
		release.Values = append(release.Values, helm.Values{File: file, At: at})
	}
	if declared.Values != nil {
		release.Values = append(release.Values, helm.Values{Inline: inFile(declared.Values, at.File), At: at})
	}
	return release
}

// chart renders a release for a root.
func (r *run) chart(ctx context.Context, root *root, release helm.Release) (*render.Rendering, error) {
	release.Source = root.info
	if minor := r.kubeMinor(root.info.Cluster); release.KubeVersion == "" && minor != 0 {
		release.KubeVersion = fmt.Sprintf("1.%d.0", minor)
	}
	job, err := r.helm.Load(release)
	if err != nil {
		return nil, err
	}
	root.inputs, root.needs = append(root.inputs, job.Inputs()...), append(root.needs, job.Needs()...)
	if job.IsLibrary() && release.At == nil {
		root.info = nil
		return &render.Rendering{Consumed: slices.DeleteFunc(job.Inputs(), func(file string) bool { return !read.IsChartTemplate(file) })}, nil
	}
	if release.At == nil && root.parent == nil && release.Chart == root.dir {
		root.metadata = job.Metadata()
	}
	root.charts = append(root.charts, release.Chart)
	return job.Render(ctx)
}

// kubeMinor returns the version that the settings give a cluster, or 0.
func (r *run) kubeMinor(name string) int {
	for _, cluster := range r.Settings.Clusters {
		if cluster.Name == name {
			return cluster.KubeMinor
		}
	}
	return r.Settings.Default.KubeMinor
}
