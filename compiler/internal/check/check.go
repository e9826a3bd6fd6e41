// Package check is the one front for every rule that judges objects: those in
// CEL, the annotation catalogue, the wiring between objects, and users' policies.
// Every command judges through a [Checker], so they all agree.
//
// Rules see lowered objects, so what is checked is what ships, whatever it was
// written in. No rule changes an object.
package check

import (
	"cmp"
	"context"
	"slices"

	"github.com/svcc-dev/svcc/compiler/internal/check/annotations"
	"github.com/svcc-dev/svcc/compiler/internal/check/celrules"
	"github.com/svcc-dev/svcc/compiler/internal/check/derived"
	"github.com/svcc-dev/svcc/compiler/internal/check/policy"
	"github.com/svcc-dev/svcc/compiler/internal/config"
	"github.com/svcc-dev/svcc/compiler/internal/read"
	"github.com/svcc-dev/svcc/compiler/internal/source"
	"github.com/svcc-dev/svcc/models"
	"github.com/svcc-dev/svcc/models/parallel"
)

// Checker judges objects under one job's settings. It is safe for concurrent
// use. An error from a method means that a built-in rule is broken.
type Checker struct {
	settings *config.Settings
	// clusters holds the CEL rules for each declared cluster, and under "" for all other sources.
	clusters map[string]*celrules.Checker
	// policies is nil if there are none.
	policies *policy.Set
	// delegates holds the checker of each source that a host deploys, and hosts each of those once.
	delegates map[*models.Source]*Checker
	hosts     []*Checker
	// closed holds the names of the clusters whose Services are all in view.
	closed map[string]bool
}

// New returns a checker, and the findings about the policy files that it loaded.
func New(settings *config.Settings) (*Checker, []models.Finding, error) {
	policies, findings, err := loadPolicies(settings)
	if err != nil {
		return nil, nil, err
	}
	c := &Checker{settings: settings, clusters: map[string]*celrules.Checker{}, policies: policies}
	for _, cluster := range append([]config.Cluster{settings.Default}, settings.Clusters...) {
		c.clusters[cluster.Name] = celrules.New(celrules.Settings{
			KubeMinor: cluster.KubeMinor, NodePorts: cluster.NodePorts, ServiceCIDRs: cluster.ServiceCIDRs, Enabled: settings.Enabled,
		})
	}
	return c, findings, nil
}

func (c *Checker) rulesFor(object *models.Object) *celrules.Checker {
	c = c.checkerFor(object)
	return cmp.Or(c.clusters[object.Source.Cluster], c.clusters[""])
}

// Object returns the findings about creating an object, judged by itself.
func (c *Checker) Object(object *models.Object) ([]models.Finding, error) {
	findings, err := c.rulesFor(object).Object(object)
	findings = append(findings, derived.Check(object)...)
	for _, inner := range object.Embedded {
		more, innerErr := c.Object(inner)
		findings, err = append(findings, more...), cmp.Or(err, innerErr)
	}
	return append(findings, annotations.Check(object, c.checkerFor(object).settings.AllowedAnnotations)...), err
}

// batchSize is how many objects [Checker.Objects] gives a goroutine at a time.
const batchSize = 64

// Objects returns the findings of [Checker.Object] for each of the objects, in order.
func (c *Checker) Objects(ctx context.Context, objects []*models.Object) ([]models.Finding, error) {
	check := func(batch []*models.Object) (all []models.Finding, _ error) {
		for _, object := range batch {
			findings, err := c.Object(object)
			if err != nil {
				return nil, err
			}
			all = append(all, findings...)
		}
		return all, nil
	}
	if len(objects) <= batchSize {
		return check(objects)
	}
	batches := slices.Collect(slices.Chunk(objects, batchSize))
	findings := make([][]models.Finding, len(batches))
	err := parallel.ForEach(ctx, batches, c.settings.Jobs, func(i int, batch []*models.Object) (err error) {
		findings[i], err = check(batch)
		return err
	})
	return slices.Concat(findings...), err
}

// Update returns the findings about changing a live object: the update rules,
// and the api rules as the server applies them to an update.
func (c *Checker) Update(before, after *models.Object) ([]models.Finding, error) {
	return c.rulesFor(after).Update(before, after)
}

// Denials returns the findings of the policies. They need all objects of a job
// at once, since a policy can ask about an object's Namespace.
func (c *Checker) Denials(ctx context.Context, units []*source.Unit) ([]models.Finding, error) {
	admit := c.Admission(units)
	if admit == nil {
		return nil, nil
	}
	objects := source.Objects(units)
	denials := make([][]models.Finding, len(objects))
	err := parallel.ForEach(ctx, objects, c.settings.Jobs, func(i int, object *models.Object) error {
		denials[i] = admit(nil, object)
		return nil
	})
	return slices.Concat(denials...), err
}

// Decoder returns a function that decodes objects as the cluster of the given
// one does. It returns what an object states, and that with the server's defaults.
func (c *Checker) Decoder(object *models.Object) func(*models.Object) (stated, stored *models.Value) {
	return c.rulesFor(object).Stored
}

// PolicyRules describes the loaded policies as rules.
func (c *Checker) PolicyRules() (loaded []models.Rule) {
	for _, checker := range append([]*Checker{c}, c.hosts...) {
		if checker.policies != nil {
			loaded = append(loaded, checker.policies.Rules()...)
		}
	}
	return loaded
}

// WarmUp loads the rules for an ordinary Service, which are otherwise loaded on
// first use. It is for a caller that has something else to wait for.
func (c *Checker) WarmUp() {
	const sample = `{"apiVersion": "v1", "kind": "Service", "metadata": {"name": "a", "namespace": "a", "labels": {"a": "a"}},
		"spec": {"selector": {"a": "a"}, "ports": [{"name": "a", "port": 1, "targetPort": 1}]}}`
	var err error // A broken rule fails the job when a real object meets it.
	defer parallel.Recover(&err)
	_, err = c.Object(read.Text([]byte(sample), &models.Source{}).Objects[0])
}
