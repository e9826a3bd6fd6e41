package kustomize

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/svcc-dev/svcc/compiler"
	"github.com/svcc-dev/svcc/models"
)

const (
	group     = "svcc.dev"
	version   = "v1alpha1"
	buildKind = "Build"
	checkKind = "Check"
)

// spec is a Build, a Check, or a ConfigMap that stands for one.
type spec struct {
	compiler.Options
	name              string
	builds, validator bool
}

func isFunctionConfig(item *yaml.RNode) bool {
	itsGroup := identityOf(item).group
	return itsGroup == group || itsGroup == kclRunGroup && item.GetKind() == kclRunKind
}

// newOptions lets programs read the directory that the host runs us in. The
// config's own paths add nothing: they are the repository's to choose.
func newOptions() compiler.Options {
	return compiler.Options{Readable: []string{"."}, FromRepository: true}
}

func readSpec(config *yaml.RNode) (spec, error) {
	s := spec{Options: newOptions()}
	if config == nil {
		return s, nil
	}
	s.name = cmp.Or(config.GetName(), "services")
	document, err := configOf(config)
	if err == nil {
		err = s.read(document)
	}
	if err != nil {
		return s, configError(config, err)
	}
	return s, nil
}

func configError(config *yaml.RNode, err error) error {
	return fmt.Errorf("%s: %w", cmp.Or(identityOf(config).String(), "functionConfig"), err)
}

func (s *spec) read(document *models.Value) error {
	top := fields{"apiVersion": ignored, "kind": ignored, "metadata": ignored}
	switch apiVersion, kind := document.Get("apiVersion").Str(), document.Get("kind").Str(); apiVersion + " " + kind {
	case group + "/" + version + " " + buildKind:
		s.builds, top["spec"] = true, s.buildFields().read
	case group + "/" + version + " " + checkKind:
		top["spec"] = s.checkFields().read
	case "v1 ConfigMap":
		top["data"] = s.readData
	default:
		return fmt.Errorf("svcc runs the kinds %s and %s of %s/%s, %s and ConfigMap, not %q of %q",
			buildKind, checkKind, group, version, kclRunKind, kind, apiVersion)
	}
	if err := top.read("", document); err != nil {
		return err
	}
	if s.builds && len(s.Paths) == 0 && s.Source == "" {
		return errors.New("there is nothing to build; set paths or source")
	}
	return nil
}

func (s *spec) ruleFields() fields {
	return fields{
		"config": word(&s.Config), "kubeVersion": word(&s.KubeVersion), "policies": words(&s.Policies),
		"only": words(&s.Only), "disable": words(&s.Disable), "failOn": word((*string)(&s.FailOn)),
		"allowEmpty": flag(&s.AllowEmpty),
	}
}

func (s *spec) checkFields() fields {
	keys := s.ruleFields()
	keys["validator"] = flag(&s.validator)
	return keys
}

func (s *spec) buildFields() fields {
	keys := s.ruleFields()
	maps.Copy(keys, fields{
		"paths": words(&s.Paths), "source": word(&s.Source), "perFile": flag(&s.PerFile),
		"overrides": words(&s.Overrides), "settings": words(&s.Settings),
		"params": entries(func(key, _ string, value *models.Value) error {
			s.Args = append(s.Args, key+"="+value.JSON())
			return nil
		}),
		"external": entries(func(key, _ string, value *models.Value) error {
			s.External = append(s.External, key+"="+value.Str())
			return nil
		}),
		"timeout": parsed(func(duration string) (err error) {
			s.Timeout, err = time.ParseDuration(duration)
			return err
		}),
	})
	return keys
}

// readData reads a ConfigMap, where lists have commas and maps have dotted keys.
// It builds if it has any key that only Build has.
func (s *spec) readData(path string, data *models.Value) error {
	keys, checkKeys := s.buildFields(), s.checkFields()
	maps.Copy(keys, checkKeys)
	return entries(func(key, _ string, value *models.Value) error {
		parent, name, dotted := strings.Cut(key, ".")
		switch {
		case dotted && parent == "params":
			// As with -D, so that a number can be given at all.
			s.Args, value = append(s.Args, name+"="+value.Text), models.Null()
		case dotted:
			value = models.Map().Set(name, value)
		case slices.Contains([]string{"paths", "settings", "policies", "only", "disable"}, key) && value.Is(models.KindString):
			list := models.List()
			for item := range strings.SplitSeq(value.Text, ",") {
				list.Items = append(list.Items, models.String(strings.TrimSpace(item)))
			}
			value = list
		}
		s.builds = s.builds || checkKeys[parent] == nil
		return keys.read(path, models.Map().Set(parent, value))
	})(path, data)
}

// inConfigTerms rewords the compiler's errors, which name flags.
func inConfigTerms(err error) error {
	return errors.New(strings.NewReplacer(
		"pass --allow-empty", "set allowEmpty in the function's config", "--kube-version:", "kubeVersion:",
		"--fail-on:", "failOn:", "--only:", "only:", "--disable:", "disable:",
	).Replace(err.Error()))
}
