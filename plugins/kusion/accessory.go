package kusion

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/svcc-dev/svcc/compiler"
	"github.com/svcc-dev/svcc/models"
	"github.com/svcc-dev/svcc/models/text"
)

const (
	// typeKey is where KCL puts the name of an instance's schema.
	typeKey       = "_type"
	accessoryType = "svcc.Services"
	patchType     = "svcc.ServicePatch"
	servicesKey   = "services"
)

// service is one entry of the accessory.
type service struct {
	path       models.Path
	attributes *models.Value
}

// readAccessory returns the Services of an svcc.Services, in the order of their keys.
func readAccessory(data []byte) ([]service, error) {
	accessory, err := parseBlock("the accessory", data)
	if err != nil {
		return nil, err
	}
	if schema := accessory.Get(typeKey).Str(); schema != "" && schema != accessoryType {
		return nil, fmt.Errorf("the accessory is %s, and the module takes only %s\n"+
			"  help: write %s {services.NAME = svcc.Service {...}}", schema, accessoryType, accessoryType)
	}
	var faults []error
	for _, field := range accessory.Entries() {
		if field.Key != servicesKey && !strings.HasPrefix(field.Key, "_") {
			faults = append(faults, fmt.Errorf("%s has no attribute %q%s", accessoryType, field.Key,
				cmp.Or(text.DidYouMean(field.Key, []string{servicesKey}), "; its Services go in "+servicesKey)))
		}
	}
	entries := accessory.Get(servicesKey)
	if entries.IsSet() && !entries.Is(models.KindMap) {
		faults = append(faults, fmt.Errorf("%s must map names to Services, and is of type %s", servicesKey, entries.Kind))
	}
	slices.SortStableFunc(entries.Entries(), func(a, b models.Field) int { return cmp.Compare(a.Key, b.Key) })

	var services []service
	byName := map[string][]*models.Value{}
	for _, entry := range entries.Entries() {
		if !entry.Value.IsSet() || entry.Key == typeKey && entry.Value.Is(models.KindString) {
			continue
		}
		read, err := readService(entry)
		if err != nil {
			faults = append(faults, err)
			continue
		}
		// Identical copies are one object, as in a build.
		if name := read.attributes.Get("name").Str(); !slices.ContainsFunc(byName[name], read.attributes.Equal) {
			services, byName[name] = append(services, read), append(byName[name], read.attributes)
		}
	}
	return services, errors.Join(faults...)
}

func readService(entry models.Field) (service, error) {
	path := models.PathOf(servicesKey, entry.Key)
	if entry.Value.Get(typeKey).Str() == patchType {
		return service{}, fmt.Errorf("%s is a ServicePatch, and Kusion would own the whole Service and delete it with the app\n"+
			"  help: write the whole Service as an svcc.Service, or make the patch with `svcc build`", path)
	}
	attributes, err := compiler.ReadService(entry.Value, path)
	if err == nil && attributes.Get("name") == nil {
		attributes.Fields = slices.Insert(attributes.Fields, 0, models.Field{Key: "name", Value: models.String(entry.Key)})
	}
	return service{path, attributes}, err
}

// workloadSelector returns the labels that the catalog's modules give the pods
// of an app, or nil if the app has no workload.
func workloadSelector(call request) (*models.Value, error) {
	workload, err := parseBlock("the workload", call.workload)
	if err != nil || workload == nil || workload.Get(typeKey).Str() == accessoryType {
		return nil, err
	}
	return models.Map().
		Set("app.kubernetes.io/name", models.String(call.app)).
		Set("app.kubernetes.io/part-of", models.String(call.project)), nil
}
