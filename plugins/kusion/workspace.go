package kusion

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/svcc-dev/svcc/models"
	"github.com/svcc-dev/svcc/models/text"
)

// workspace is the module's block in the workspace config: the platform's say.
type workspace struct {
	namespace                      *models.Value
	defaults, loadBalancerDefaults *models.Value
	allowEmpty                     bool
	policies                       []*models.Object
	// settings are the keys that svcc.yaml has too.
	settings *models.Value
	// origins names the key of the block that each default value stands under.
	origins map[*models.Value]string
}

// workspacePath is how messages name a place in the block.
func workspacePath(keys ...string) models.Path { return models.PathOf("workspace").Key(keys...) }

func readWorkspace(data []byte) (*workspace, error) {
	block, err := parseBlock("the workspace's config for svcc", data)
	if err != nil {
		return nil, err
	}
	own := []string{"namespace", "defaults", "loadBalancerDefaults", "policies", "allowEmpty"}
	shared := []string{"kubeVersion", "nodePortRange", "serviceCIDRs", "failOn", "only", "disable", "rules", "allowedAnnotations"}
	// These are Kusion's, which passes them on all the same.
	hosts := []string{"healthPolicy", "importedResources", "projectSelector"}

	w := &workspace{settings: models.Map(), origins: map[*models.Value]string{}}
	var faults []error
	for _, field := range block.Entries() {
		switch {
		case slices.Contains(hosts, field.Key):
		case slices.Contains(shared, field.Key):
			w.settings.Set(field.Key, field.Value)
		case !slices.Contains(own, field.Key):
			faults = append(faults, unknownKey(workspacePath(), field.Key, slices.Concat(own, shared)))
		case field.Value.IsSet():
			faults = append(faults, w.read(field.Key, field.Value))
		}
	}
	for key, value := range map[string]*models.Value{"namespace": w.namespace, "defaults": w.defaults, "loadBalancerDefaults": w.loadBalancerDefaults} {
		walk(value, func(node *models.Value) { w.origins[node] = key })
	}
	return w, errors.Join(faults...)
}

func (w *workspace) read(key string, value *models.Value) (err error) {
	path := workspacePath(key)
	switch key {
	case "namespace":
		if w.namespace = value; value.Str() == "" {
			err = fmt.Errorf("%s must be a name, not %s", path, value.JSON())
		}
	case "allowEmpty":
		if w.allowEmpty = value.IsTrue(); !value.Is(models.KindBool) {
			err = fmt.Errorf("%s must be true or false, not %s", path, value.JSON())
		}
	case "defaults":
		w.defaults, err = readDefaults(value, path)
	case "loadBalancerDefaults":
		if w.loadBalancerDefaults, err = readDefaults(value, path); w.loadBalancerDefaults.Get("type") != nil {
			err = errors.Join(err, fmt.Errorf("%s cannot be set: the type decides whether these defaults apply", path.Key("type")))
		}
	case "policies":
		w.policies, err = readPolicies(value, path)
	}
	return err
}

func unknownKey(path models.Path, key string, known []string) error {
	return fmt.Errorf("%s: unknown key %q%s", path, key,
		cmp.Or(text.DidYouMean(key, known), "; the keys here are "+strings.Join(known, ", ")))
}

// attribute says so if a finding is about a value that the developer never wrote.
func (w *workspace) attribute(finding models.Finding) models.Finding {
	if finding.Site.Object == nil {
		return finding
	}
	for value := finding.Site.Candidates()[0]; value != nil; value = value.Origin {
		if key, found := w.origins[value]; found {
			finding.Related = append(slices.Clip(finding.Related), models.Related{Message: "the value comes from " + workspacePath(key).String()})
			break
		}
	}
	return finding
}
