package layout

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/svcc-dev/svcc/compiler/internal/source"
	"github.com/svcc-dev/svcc/models"
	"github.com/svcc-dev/svcc/models/kube"
)

// leftover matches the name of a copy that was not meant to stay.
var leftover = regexp.MustCompile(`(?i)[^a-z](old|copy|bak|backup|orig)[^a-z]`)

// markVariants marks the files of which a directory offers a choice: installers of one application, such as
// install.yaml and install-ha.yaml, or one Service in several types, such as nodeport.yaml and loadbalancer.yaml.
func markVariants(units []*source.Unit) {
	type service struct{ dir, namespace, name string }
	definedBy := map[service]*source.Unit{}
	counts := map[*source.Unit]int{}
	for _, u := range units {
		info := u.Info()
		if u.Purpose.Kind != source.Deployed || u.Evaluated || info.Rendering != "" || info.Cluster != "" || leftover.MatchString(filepath.Base(info.File)) {
			continue
		}
		if isInstaller(u.Objects) {
			u.Purpose.Kind = source.Installer
		} else if !isNamedForType(u) {
			continue
		}
		shared := map[*source.Unit]int{}
		for _, object := range u.Objects {
			if !object.IsService() {
				continue
			}
			counts[u]++
			key := service{info.Unit, object.Namespace(), object.Name()}
			if first := definedBy[key]; first == nil {
				definedBy[key] = u
			} else if first != u {
				shared[first]++
			}
		}
		for other, count := range shared {
			// Two applications may each bring a Service of the same name, such as redis.
			if 2*count > min(counts[u], counts[other]) {
				u.Purpose = source.Purpose{Kind: source.Variant, Dir: info.Unit}
				other.Purpose = u.Purpose
			}
		}
	}
}

// isInstaller reports whether a file has a workload, and either several Services or one with roles or CRDs.
func isInstaller(objects []*models.Object) bool {
	services, hasSetUp := 0, false
	for _, object := range objects {
		switch kind := object.Kind(); {
		case object.IsService():
			services++
		case kind == "Role" || kind == "ClusterRole" || kind == "CustomResourceDefinition":
			hasSetUp = true
		}
	}
	return (services > 1 || services == 1 && hasSetUp) &&
		slices.ContainsFunc(objects, func(object *models.Object) bool { return len(kube.PodTemplates(object)) > 0 })
}

// isNamedForType reports whether a file holds only a Service, and has the Service's type in its name.
func isNamedForType(u *source.Unit) bool {
	if len(u.Objects) != 1 || !u.Objects[0].IsService() {
		return false
	}
	_, file := u.Home()
	serviceType := u.Objects[0].Root.Get("spec", "type").Str()
	return serviceType != "" && strings.Contains(strings.ToLower(strings.ReplaceAll(file, "-", "")), strings.ToLower(serviceType))
}
