package roots

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/svcc-dev/svcc/compiler/internal/config"
	"github.com/svcc-dev/svcc/compiler/internal/render"
	"github.com/svcc-dev/svcc/compiler/internal/render/kustomize"
	"github.com/svcc-dev/svcc/compiler/internal/render/remote"
	"github.com/svcc-dev/svcc/compiler/internal/source"
	"github.com/svcc-dev/svcc/models"
	"github.com/svcc-dev/svcc/models/fspath"
	"github.com/svcc-dev/svcc/models/project"
)

// root is one thing to render. A seed is a root that the input holds by itself. The
// roots of its deployers are its children, and so on down.
type root struct {
	// info is nil for a seed that is judged as it is written: a file with deployers, or a library chart.
	info *models.Source
	// dir and variant tell the root from all others, and pair it in a diff.
	dir, variant string
	// render is called once, in parallel with others. It may set inputs and needs.
	render func() (*render.Rendering, error)

	// file is the kustomization or manifest that makes a seed. A deployer that takes it in replaces the seed.
	file string
	// isBare marks a chart with its defaults.
	isBare bool
	// metadata and testValues are the Chart and TestValues of [source.Rendering].
	metadata   *models.Value
	testValues string
	// isOuter marks a root that lies outside the view.
	isOuter bool

	// seed is the root's topmost ancestor, or itself.
	seed, parent *root
	deployer     *models.Object
	children     []*root
	// seen holds the deployers that a seed has led to.
	seen map[string]bool

	// Once the root is rendered, it has either a rendering or a failure.
	rendering *render.Rendering
	failure   *models.Unjudged
	// inputs are files that the root is known to need, and that its failure speaks for.
	inputs []string
	needs  []remote.Need
	// charts are the directories of those that went into the rendering.
	charts []string
	// ignoreFiles are the .sourceignore files that were looked for.
	ignoreFiles []kustomize.Input
	// hidden stand for values that are not known, and were given to a chart as text.
	hidden []*models.Value
	// context holds the objects that lie outside the job's paths.
	context map[*models.Object]bool
	// elsewhere holds the files outside them, if they are only some manifests of a kustomization.
	elsewhere map[string]bool
}

// newSeed returns a seed that findings call name, and that stands at a file of a directory.
func (r *run) newSeed(dir, variant, name, file string) *root {
	info := &models.Source{Name: name, Rendering: name, File: file, Unit: filepath.Join(dir, variant), Cluster: r.Settings.ClusterOf(file)}
	return &root{info: info, dir: dir, variant: variant}
}

// newChild returns a root, with no directory yet, for a deployer that a parent gave.
func (r *run) newChild(parent *root, deployer *models.Object) *root {
	s, tree, ref := r.Settings, parent.seed.dir, deployer.Ref()
	file := placeOf(deployer, deployer.Root).File
	name := ref.String()
	if tree != s.Dir && filepath.IsAbs(tree) {
		name += " of " + s.Relative(tree)
	}
	child := &root{
		info: &models.Source{
			Name: name, Rendering: name, File: file, Cluster: deployer.Source.Cluster,
			Unit: filepath.Join(tree, parent.seed.variant, ref.Kind, ref.Namespace, ref.Name),
		},
		dir: filepath.Dir(file), variant: strings.TrimSpace(ref.String() + " " + filepath.Join(fspath.Relative(s.Root, tree), parent.seed.variant)),
		seed: parent.seed, parent: parent, deployer: deployer,
	}
	spec := deployer.Root.Get("spec")
	if target := cmp.Or(spec.Get("destination", "name").Str(), spec.Get("destination", "server").Str()); spec.Get("kubeConfig") != nil ||
		!slices.Contains([]string{"", "in-cluster", "https://kubernetes.default.svc"}, target) {
		// It deploys to another cluster than its own, which svcc.yaml may know by that name.
		if child.info.Cluster = ""; slices.ContainsFunc(s.Clusters, func(c config.Cluster) bool { return c.Name == target }) {
			child.info.Cluster = target
		}
	}
	return child
}

// setDir says that the root is a directory of the project, whose cluster it takes if it has none yet.
func (r *run) setDir(root *root, dir string) {
	root.dir, root.info.Cluster = dir, cmp.Or(root.info.Cluster, r.Settings.ClusterOf(dir))
	root.inputs = r.reach(project.Resolve(dir), map[string]bool{})
}

// execute renders the root, unless it has already failed.
func (root *root) execute() (err error) {
	if root.failure == nil {
		root.rendering, err = root.render()
	}
	if failure, ok := errors.AsType[*render.Failure](err); ok {
		root.rendering, root.failure, err = nil, &failure.Unjudged, nil
	}
	if err != nil {
		return fmt.Errorf("%s: %w", root.dir, err)
	}
	return nil
}

// passOver says why the root is not rendered, at a value of its deployer.
func (root *root) passOver(at *models.Value, reason, help string) {
	root.failure = new(root.unjudged(at, "is not rendered: "+reason, help))
}

func (root *root) unjudged(at *models.Value, predicate, help string) models.Unjudged {
	place := placeOf(root.deployer, at)
	return models.Unjudged{File: place.File, Line: int(place.Line), Reason: root.deployer.Ref().String() + " " + predicate, Help: help}
}

// placeOf returns a value of an object, or else its root, with a File.
func placeOf(object *models.Object, value *models.Value) *models.Value {
	for _, value := range []*models.Value{value, object.Root} {
		for ; value != nil; value = value.Origin {
			if value.Line > 0 && value.File != "" {
				return value
			}
		}
	}
	return &models.Value{File: object.Source.File, Line: object.Root.Line}
}

func (root *root) consumed() []string {
	if root.rendering == nil {
		return nil
	}
	return root.rendering.Consumed
}

// family returns a root and all below it, parents first.
func family(top *root) []*root {
	all := []*root{top}
	for _, child := range top.children {
		all = append(all, family(child)...)
	}
	return all
}

func (root *root) source() source.Source {
	rendered := &source.Rendering{Source: root.info, Dir: root.dir, Variant: root.variant, Top: root.seed.dir, Chart: root.metadata, TestValues: root.testValues}
	if root.failure != nil {
		rendered.Content.Unjudged = []models.Unjudged{*root.failure}
		return rendered
	}
	rendered.Content = source.Content{
		Objects: root.rendering.Objects, Written: root.rendering.Written, Findings: slices.Clone(root.rendering.Findings),
		Unjudged: root.rendering.Unjudged, Skipped: root.rendering.Skipped, Context: root.context, Elsewhere: root.elsewhere,
	}
	return rendered
}
