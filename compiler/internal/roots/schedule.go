package roots

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/svcc-dev/svcc/compiler/internal/render"
	"github.com/svcc-dev/svcc/models"
	"github.com/svcc-dev/svcc/models/parallel"
)

// The limits on deployers that give further deployers.
const (
	maxDepth = 20
	// maxRepeats bounds how often one line of a file gives a deployer within one chain.
	maxRepeats  = 4
	maxDeployed = 20_000
)

// task is a deployer that is yet to be followed.
type task struct {
	parent   *root
	deployer *models.Object
	// isOuter marks one outside the view.
	isOuter bool
}

// fileSeeds returns a seed for each source that holds a deployer as it is written.
func (r *run) fileSeeds() (seeds []*root) {
	for i, u := range r.units() {
		if !filepath.IsAbs(u.Info().File) {
			listPipedDeployers(u)
		} else if slices.ContainsFunc(u.Objects, isDeployer) {
			written := &render.Rendering{Objects: u.Objects}
			seeds = append(seeds, &root{
				dir: filepath.Dir(u.Info().File), file: u.Info().File, rendering: written, isOuter: i >= len(r.Units),
				render: func() (*render.Rendering, error) { return written, nil },
			})
		}
	}
	return seeds
}

// grow renders the seeds and all that they lead to, and returns those that it rendered.
// A seed that a deployer may take in waits for that, so that it is seldom rendered in vain.
func (r *run) grow(seeds []*root) (grown []*root, _ error) {
	for _, seed := range seeds {
		seed.seed, seed.seen = seed, map[string]bool{}
	}
	targets := r.targetsOf(seeds)
	for len(seeds) > 0 {
		var wave []*root
		wave, seeds = nextWave(seeds, targets)
		if err := r.follow(wave); err != nil {
			return nil, err
		}
		grown = append(grown, wave...)
		seeds = slices.DeleteFunc(seeds, func(seed *root) bool { return r.consumed[seed.file] })
	}
	return grown, nil
}

// targetsOf returns the directories that the deployers of each file name, as they are written.
func (r *run) targetsOf(seeds []*root) map[*root][]string {
	targets := map[*root][]string{}
	for _, seed := range seeds {
		if seed.info != nil {
			continue
		}
		for _, object := range seed.rendering.Objects {
			for _, child := range r.childrenOf(task{parent: seed, deployer: object}) {
				if child.failure == nil && object.Kind() != "HelmRelease" {
					targets[seed] = append(targets[seed], child.dir)
				}
			}
		}
	}
	return targets
}

// nextWave splits off the seeds that no other of them may take in.
func nextWave(seeds []*root, targets map[*root][]string) (wave, waiting []*root) {
	claimed := map[string][]*root{}
	for _, seed := range seeds {
		for _, dir := range targets[seed] {
			claimed[dir] = append(claimed[dir], seed)
		}
		for _, file := range seed.inputs {
			if file != seed.file {
				claimed[file] = append(claimed[file], seed)
			}
		}
	}
	waits := func(seed *root) bool {
		for path := seed.file; path != filepath.Dir(path); path = filepath.Dir(path) {
			if slices.ContainsFunc(claimed[path], func(other *root) bool { return other != seed && !slices.Contains(seed.inputs, other.file) }) {
				return true
			}
		}
		return false
	}
	for _, seed := range seeds {
		if waits(seed) {
			waiting = append(waiting, seed)
		} else {
			wave = append(wave, seed)
		}
	}
	if len(wave) == 0 {
		return waiting[:1:1], waiting[1:]
	}
	return wave, waiting
}

// follow renders some roots, then those of the deployers in them, and so on.
func (r *run) follow(level []*root) error {
	var tasks []task
	for len(level)+len(tasks) > 0 {
		if err := parallel.ForEach(r.ctx, level, r.Settings.Jobs, func(_ int, root *root) error { return root.execute() }); err != nil {
			return err
		}
		for _, root := range level {
			tasks = append(tasks, r.record(root)...)
		}
		var ready []task
		ready, tasks = r.takeReady(tasks)
		level = nil
		for _, t := range ready {
			children := r.admit(t)
			for _, child := range children {
				child.isOuter = t.isOuter
			}
			t.parent.children, level = append(t.parent.children, children...), append(level, children...)
		}
	}
	return nil
}

// record takes note of what a root rendered to, and returns its deployers.
func (r *run) record(root *root) (tasks []task) {
	isOutside := root.isOuter && !r.view.narrow(root)
	if root.failure != nil || isOutside && r.around == nil {
		return nil
	}
	for _, file := range root.consumed() {
		r.consumed[file] = true
	}
	for _, object := range root.rendering.Objects {
		if root.info != nil {
			r.objects.add(object, root.seed)
		}
		// From outside the view, only a deployer of the project's files can lead into it.
		isOuter := isOutside || root.context[object]
		if isDeployer(object) && root.testValues == "" && (!isOuter || r.around != nil && object.Kind() != "HelmRelease") {
			tasks = append(tasks, task{root, object, isOuter})
		}
	}
	return tasks
}

// takeReady splits off the deployers whose ConfigMaps and sources have been rendered.
// If there are none, the rest do without: first those that may give such objects.
func (r *run) takeReady(tasks []task) (ready, waiting []task) {
	givesObjects := func(t task) bool { return t.deployer.Kind() != "HelmRelease" }
	for _, isReady := range []func(task) bool{r.hasReferences, givesObjects} {
		waiting = nil
		for _, t := range tasks {
			if isReady(t) {
				ready = append(ready, t)
			} else {
				waiting = append(waiting, t)
			}
		}
		if len(ready) > 0 {
			return ready, waiting
		}
	}
	return tasks, nil
}

// admit returns the roots of a deployer, unless following it would repeat work or never end.
func (r *run) admit(t task) []*root {
	ref, at := t.deployer.Ref(), placeOf(t.deployer, t.deployer.Root)
	depth, repeats := 0, 0
	for above := t.parent; above.deployer != nil; above = above.parent {
		if above.deployer.Ref() == ref {
			// It is usual for Flux and Argo CD to manage their own topmost object.
			if above != t.parent {
				r.notes = append(r.notes, fmt.Sprintf("%s and %s deploy each other, in a cycle; each is rendered once", ref, t.parent.deployer.Ref()))
			}
			return nil
		}
		if other := placeOf(above.deployer, above.deployer.Root); other.File == at.File && other.Line == at.Line {
			repeats++
		}
		depth++
	}
	key := ref.String() + t.deployer.Root.Get("spec").JSON()
	if t.parent.seed.seen[key] {
		return nil
	}
	t.parent.seed.seen[key] = true
	var reason string
	switch r.deployed++; {
	case repeats >= maxRepeats:
		reason = "it deploys itself under ever new names, in a cycle"
	case depth >= maxDepth:
		reason = fmt.Sprintf("it is more than %d Flux or Argo CD objects deep, as in a cycle", maxDepth)
	case r.deployed > maxDeployed:
		reason = fmt.Sprintf("the input gives more than %d Flux and Argo CD objects", maxDeployed)
	default:
		return r.childrenOf(t)
	}
	child := r.newChild(t.parent, t.deployer)
	// One line may give many objects, and is listed once.
	child.failure = &models.Unjudged{
		File: at.File, Line: int(at.Line), Reason: "this " + ref.Kind + " is not rendered again: " + reason,
		Help: "let no object deploy the files that define it, or check the tree in parts",
	}
	return []*root{child}
}

// shipped returns the roots to judge. A seed that the deployers of another take in is
// left out, with all that it led to. One that its own take in gives way to those.
func shipped(seeds []*root) (roots []*root) {
	takers := map[string][]*root{}
	for _, seed := range seeds {
		for _, member := range family(seed) {
			for _, file := range member.consumed() {
				if member != seed || seed.info != nil && file != seed.file && !seed.isBare {
					takers[file] = append(takers[file], member)
				}
			}
		}
	}
	isDeployed := map[string]bool{}
	for _, seed := range seeds {
		for _, member := range family(seed) {
			for _, chart := range member.charts {
				isDeployed[chart] = isDeployed[chart] || member.failure == nil && member.info.File != filepath.Join(chart, "Chart.yaml") &&
					(!seed.isBare || seed.dir != chart)
			}
		}
	}
	dropped := map[*root]bool{}
	for _, seed := range seeds {
		dropped[seed] = slices.ContainsFunc(takers[seed.file], func(taker *root) bool {
			return taker.seed != seed && !dropped[taker.seed] && (taker.deployer != nil || seed.info == nil)
		})
	}
	slices.SortStableFunc(seeds, func(a, b *root) int { return strings.Compare(a.dir, b.dir) })
	for _, seed := range seeds {
		members := family(seed)
		if dropped[seed] {
			continue
		}
		if slices.ContainsFunc(takers[seed.file], func(taker *root) bool { return taker.seed == seed }) {
			members = members[1:]
		}
		// The defaults of a chart that ships with other values are judged, and go to no cluster.
		if (seed.isBare || seed.testValues != "") && isDeployed[seed.dir] && seed.info != nil {
			members, seed.info.Cluster, seed.metadata = members[:1], "", nil
		}
		roots = append(roots, members...)
	}
	return roots
}
