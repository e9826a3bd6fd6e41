package kusion

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/svcc-dev/svcc/models"
)

// readPolicies reads a list whose items are Kubernetes objects, as in a policy
// file, or the short form: an expression that every Service must satisfy.
func readPolicies(list *models.Value, path models.Path) ([]*models.Object, error) {
	if !list.Is(models.KindList) {
		return nil, fmt.Errorf("%s must be a list, and is of type %s", path, list.Kind)
	}
	var objects []*models.Object
	var faults []error
	for i, item := range list.Items {
		at := path.Index(i)
		if item.Get("apiVersion").Str() == "" || item.Get("kind").Str() == "" {
			var err error
			item, err = expandPolicy(item, at, "workspace-"+strconv.Itoa(i+1))
			faults = append(faults, err)
		}
		objects = append(objects, &models.Object{Root: item, Source: &models.Source{Name: at.String(), File: at.String()}})
	}
	return objects, errors.Join(faults...)
}

// expandPolicy turns the short form into a ValidatingAdmissionPolicy.
func expandPolicy(short *models.Value, path models.Path, defaultName string) (*models.Value, error) {
	if !short.Is(models.KindMap) || short.Get("apiVersion") != nil || short.Get("kind") != nil {
		return nil, fmt.Errorf("%s must be a map with an expression, or an object with apiVersion and kind", path)
	}
	known := []string{"name", "expression", "message", "messageExpression"}
	var faults []error
	for _, field := range short.Fields {
		if !slices.Contains(known, field.Key) {
			faults = append(faults, unknownKey(path, field.Key, known))
		} else if !field.Value.Is(models.KindString) {
			faults = append(faults, fmt.Errorf("%s must be a string, not %s", path.Key(field.Key), field.Value.JSON()))
		}
	}
	if len(faults) == 0 && short.Get("expression").Str() == "" {
		faults = append(faults, fmt.Errorf("%s needs an expression, which is true for a good Service", path))
	}

	one := func(s string) *models.Value { return models.List(models.String(s)) }
	services := models.Map().
		Set("apiGroups", one("")).Set("apiVersions", one("v1")).Set("operations", one("CREATE")).Set("resources", one("services"))
	validation := short.Copy()
	validation.Delete("name")
	return models.Map().
		Set("apiVersion", models.String("admissionregistration.k8s.io/v1")).
		Set("kind", models.String("ValidatingAdmissionPolicy")).
		Set("metadata", models.Map().Set("name", models.String(defaultName)).Set("name", short.Get("name"))).
		Set("spec", models.Map().
			Set("matchConstraints", models.Map().Set("resourceRules", models.List(services))).
			Set("validations", models.List(validation)),
		), errors.Join(faults...)
}
