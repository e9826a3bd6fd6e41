// Package chart reads a Helm chart into memory, with its dependencies, and packs it
// for helm. So helm opens no file of the project, and follows none of its links.
package chart

import (
	"cmp"
	"fmt"
	"iter"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/svcc-dev/svcc/compiler/internal/read/parse"
	"github.com/svcc-dev/svcc/compiler/internal/render"
	"github.com/svcc-dev/svcc/compiler/internal/render/remote"
	"github.com/svcc-dev/svcc/models"
	"github.com/svcc-dev/svcc/models/text"
)

// The files that have a meaning at the top of a chart.
const (
	MetadataFile = "Chart.yaml"
	ValuesFile   = "values.yaml"
	SchemaFile   = "values.schema.json"
)

// DefaultRelease is the name that Helm gives a release when it is told none.
const DefaultRelease = "release-name"

// Chart is a chart and its subcharts.
type Chart struct {
	// Metadata is Chart.yaml.
	Metadata *models.Value
	// Files are its own, without those of its subcharts.
	Files     []*File
	Subcharts []*Chart
	// Archive is the path of the project's archive that it came from, or "".
	Archive string
	// Missing is set for a stand-in for a dependency that is not at hand. That
	// matters only if the values enable it.
	Missing *models.Unjudged
	// Needs are the dependencies that come from the store, whether or not they are there.
	Needs []remote.Need
}

// File is a file of a chart.
type File struct {
	// Name is its path in the chart, with slashes.
	Name string
	// Path is absolute for a file of the project, and else a label such as <redis-1.2.3>/values.yaml.
	Path string
	Data []byte
}

// IsEditable reports whether the file is the project's own.
func (f *File) IsEditable() bool { return filepath.IsAbs(f.Path) }

// IsTemplate reports whether helm executes the file.
func (f *File) IsTemplate() bool { return strings.HasPrefix(f.Name, "templates/") }

// Decode turns a file of UTF-16 into UTF-8. Text that is neither is left for helm to report.
func (f *File) Decode() {
	if f == nil {
		return
	}
	if decoded, err := text.Decode(f.Data); err == nil {
		f.Data = decoded
	}
}

// Documents parses the file as YAML. It leaves out what is empty or broken, which helm reports.
func (f *File) Documents() (documents []parse.Document) {
	if f == nil {
		return nil
	}
	for document := range parse.YAMLDocuments(f.Data, f.Path) {
		if document.Fault == nil && document.Root.IsSet() {
			documents = append(documents, document)
		}
	}
	return documents
}

func (f *File) root() *models.Value {
	if documents := f.Documents(); len(documents) > 0 {
		return documents[0].Root
	}
	return nil
}

// Name returns the name in Chart.yaml.
func (c *Chart) Name() string { return scalar(c.Metadata.Get("name")) }

// File returns the file of that name, or nil.
func (c *Chart) File(name string) *File {
	if i := slices.IndexFunc(c.Files, func(f *File) bool { return f.Name == name }); i >= 0 {
		return c.Files[i]
	}
	return nil
}

// All yields the chart and all below it.
func (c *Chart) All() iter.Seq[*Chart] {
	return func(yield func(*Chart) bool) {
		for queue := []*Chart{c}; len(queue) > 0 && yield(queue[0]); {
			queue = append(queue[1:], queue[0].Subcharts...)
		}
	}
}

// Use is a chart as a release uses it. One with two aliases has two uses.
type Use struct {
	*Chart
	// Prefix starts the names that helm gives its templates, as in shop/charts/db.
	Prefix string
	// Key is where its values stand in those of its Parent.
	Key    string
	Parent *Use
	// Entry is where the parent lists it as a dependency, or nil.
	Entry *models.Value
}

// Uses returns the chart's own use, and then those of all below it, enabled or not.
func (c *Chart) Uses() []*Use {
	const limit = 10_000 // Aliases of aliases multiply.
	uses := []*Use{{Chart: c, Prefix: c.Name()}}
	for i := 0; i < len(uses) && len(uses) < limit; i++ {
		parent := uses[i]
		dependencies := parent.dependencies()
		for _, sub := range parent.Subcharts {
			before := len(uses)
			add := func(key string, entry *models.Value) {
				uses = append(uses, &Use{sub, path.Join(parent.Prefix, "charts", key), key, parent, entry})
			}
			for _, d := range dependencies {
				if parent.subchartFor(d) == sub {
					add(cmp.Or(d.alias, d.name), d.entry)
				}
			}
			if len(uses) == before {
				add(sub.Name(), nil)
			}
		}
	}
	return uses
}

// Template returns the file that helm calls by a name such as shop/charts/db/templates/service.yaml, or nil.
func Template(uses []*Use, name string) (*Use, *File) {
	for _, use := range uses {
		if rest, found := strings.CutPrefix(name, use.Prefix+"/"); found && use.File(rest) != nil {
			return use, use.File(rest)
		}
	}
	return nil, nil
}

// scalar returns the text of a value that may have been written as a number.
func scalar(v *models.Value) string {
	if v == nil {
		return ""
	}
	return v.Text
}

func fail(file, help, format string, args ...any) error {
	return &render.Failure{Unjudged: models.Unjudged{File: file, Reason: fmt.Sprintf(format, args...), Help: help}}
}
