package layout

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/svcc-dev/svcc/compiler/internal/source"
	"github.com/svcc-dev/svcc/models"
	"github.com/svcc-dev/svcc/models/kube"
)

var (
	// leftovers are the words in the name of a copy that was not meant to stay.
	leftovers = []string{"old", "copy", "bak", "backup", "orig"}
	// commonWords may be in the name of any manifest.
	commonWords = []string{"all", "app", "deploy", "deployment", "manifest", "service", "statefulset", "svc"}
)

// manifest is a file that defines Services, and may be one of several variants.
type manifest struct {
	*source.Unit
	// workloads holds the names of its workloads. Both are filled on first use, by inspect.
	workloads   map[string]bool
	isInstaller bool
}

// markVariants marks the files of which a directory offers a choice.
func markVariants(units []*source.Unit) {
	type service struct{ dir, namespace, name string }
	definedBy := map[service]*manifest{}
	for _, u := range units {
		if !isPlainFile(u) {
			continue
		}
		file := &manifest{Unit: u}
		compared := map[*manifest]bool{}
		for _, object := range u.Objects {
			if !object.IsService() {
				continue
			}
			key := service{u.Info().Unit, object.Namespace(), object.Name()}
			first := definedBy[key]
			if first == nil {
				definedBy[key] = file
			}
			if first == nil || first == file || compared[first] {
				continue
			}
			if compared[first] = true; areVariants(file, first) {
				family := source.Purpose{Kind: source.Variant, Path: cmp.Or(file.Purpose.Path, first.Purpose.Path, first.Path())}
				file.Purpose, first.Purpose = family, family
			}
		}
	}
}

func isPlainFile(u *source.Unit) bool {
	return u.Purpose.MayBeDeployed() && !u.Evaluated && u.Info().Rendering == "" && u.Info().Cluster == ""
}

// IsInstaller reports whether a unit is one file with a whole application, roles or CRDs included.
// Such a file is often put together from others, or is one of several editions.
func IsInstaller(u *source.Unit) bool {
	return isPlainFile(u) && slices.ContainsFunc(u.Objects, func(object *models.Object) bool {
		kind := object.Kind()
		return kind == "Role" || kind == "ClusterRole" || kind == "CustomResourceDefinition"
	}) && slices.ContainsFunc(u.Objects, isWorkload)
}

// areVariants reports whether two files that define one Service were written as alternatives: as that Service in several types,
// or with mostly the same workloads, and as installers or under kindred names such as web.yaml and web-gcs.yaml.
func areVariants(a, b *manifest) bool {
	wordsA, wordsB := a.words(), b.words()
	if slices.ContainsFunc(slices.Concat(wordsA, wordsB), func(word string) bool { return slices.Contains(leftovers, word) }) {
		return false
	}
	// One large file may be compared with many small ones.
	if a, b = a.inspect(), b.inspect(); len(a.workloads) > len(b.workloads) {
		a, b = b, a
	}
	shared := 0
	for name := range a.workloads {
		if b.workloads[name] {
			shared++
		}
	}
	areKindred := slices.ContainsFunc(wordsA, func(word string) bool {
		return len(word) > 1 && slices.Contains(wordsB, word) && !slices.Contains(commonWords, word)
	})
	// Two applications may each bring a workload of the same name, such as redis.
	return 2*shared > len(a.workloads) && (areKindred || a.isInstaller && b.isInstaller) || a.isNamedForType() && b.isNamedForType()
}

// words returns those of the file's name, in lower case and without its extension.
func (m *manifest) words() []string {
	_, name := m.Home()
	return strings.FieldsFunc(strings.ToLower(strings.TrimSuffix(name, filepath.Ext(name))), func(r rune) bool { return !unicode.IsLetter(r) })
}

// isNamedForType reports whether the file holds only a Service, and has the Service's type in its name.
func (m *manifest) isNamedForType() bool {
	serviceType := m.Objects[0].Root.Get("spec", "type").Str()
	return len(m.Objects) == 1 && serviceType != "" && strings.Contains(strings.Join(m.words(), ""), strings.ToLower(serviceType))
}

func (m *manifest) inspect() *manifest {
	if m.workloads == nil {
		m.workloads, m.isInstaller = map[string]bool{}, IsInstaller(m.Unit)
		for _, object := range m.Objects {
			if isWorkload(object) {
				m.workloads[object.Name()] = true
			}
		}
	}
	return m
}

func isWorkload(object *models.Object) bool {
	return !object.IsService() && len(kube.PodTemplates(object)) > 0
}
