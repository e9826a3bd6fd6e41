package layout

import (
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/svcc-dev/svcc/compiler/internal/source"
	"github.com/svcc-dev/svcc/models"
	"github.com/svcc-dev/svcc/models/kube"
)

// leftovers are the words in the name of a copy that was not meant to stay.
var leftovers = []string{"old", "copy", "bak", "backup", "orig"}

// markVariants marks the installers, and the files of which a directory offers a choice.
func markVariants(units []*source.Unit) {
	type service struct{ dir, namespace, name string }
	definedBy := map[service]*source.Unit{}
	counts := map[*source.Unit]int{}
	for _, u := range units {
		info := u.Info()
		if u.Purpose.Kind != source.Deployed || u.Evaluated || info.Rendering != "" || info.Cluster != "" {
			continue
		}
		var shared map[*source.Unit]int
		for _, object := range u.Objects {
			if !object.IsService() {
				continue
			}
			counts[u]++
			key := service{info.Unit, object.Namespace(), object.Name()}
			if first := definedBy[key]; first == nil {
				definedBy[key] = u
			} else if first != u {
				if shared == nil {
					shared = map[*source.Unit]int{}
				}
				shared[first]++
			}
		}
		if (counts[u] > 1 || counts[u] == 1 && slices.ContainsFunc(u.Objects, isSetUp)) && slices.ContainsFunc(u.Objects, isWorkload) {
			u.Purpose.Kind = source.Installer
		}
		for other, count := range shared {
			// Two applications may each bring a Service of the same name, such as redis.
			if 2*count > min(counts[u], counts[other]) && areVariants(u, other) {
				u.Purpose = source.Purpose{Kind: source.Variant, Dir: info.Unit}
				other.Purpose = u.Purpose
			}
		}
	}
}

// areVariants reports whether two files that define the same Services were written as alternatives: as installers,
// as one Service in several types, or as one workload under kindred file names, such as web.yaml and web-gcs.yaml.
func areVariants(a, b *source.Unit) bool {
	wordsA, wordsB := wordsOfName(a), wordsOfName(b)
	switch {
	case slices.ContainsFunc(slices.Concat(wordsA, wordsB), func(word string) bool { return slices.Contains(leftovers, word) }):
		return false
	case a.Purpose.Kind != source.Deployed && b.Purpose.Kind != source.Deployed, isNamedForType(a) && isNamedForType(b):
		return true
	}
	workloads := map[string]bool{}
	for _, object := range a.Objects {
		workloads[object.Name()] = workloads[object.Name()] || isWorkload(object)
	}
	return slices.ContainsFunc(b.Objects, func(object *models.Object) bool { return workloads[object.Name()] && isWorkload(object) }) &&
		slices.ContainsFunc(wordsA, func(word string) bool { return slices.Contains(wordsB, word) })
}

// wordsOfName returns the words of a file's name, in lower case and without its extension.
func wordsOfName(u *source.Unit) []string {
	_, file := u.Home()
	return strings.FieldsFunc(strings.ToLower(strings.TrimSuffix(file, filepath.Ext(file))), func(r rune) bool { return !unicode.IsLetter(r) })
}

func isWorkload(object *models.Object) bool {
	return !object.IsService() && len(kube.PodTemplates(object)) > 0
}

func isSetUp(object *models.Object) bool {
	kind := object.Kind()
	return kind == "Role" || kind == "ClusterRole" || kind == "CustomResourceDefinition"
}

// isNamedForType reports whether a file holds only a Service, and has the Service's type in its name.
func isNamedForType(u *source.Unit) bool {
	if len(u.Objects) != 1 || !u.Objects[0].IsService() {
		return false
	}
	serviceType := u.Objects[0].Root.Get("spec", "type").Str()
	return serviceType != "" && strings.Contains(strings.Join(wordsOfName(u), ""), strings.ToLower(serviceType))
}
