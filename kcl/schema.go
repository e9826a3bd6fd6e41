package kcl

import (
	"embed"
	"io/fs"
	"slices"
	"strings"
	"sync"
)

//go:embed schema
var schemaFolder embed.FS

const (
	// moduleName is what programs import.
	moduleName = "svcc"
	// markerKey is the hidden attribute whose value names one of our schemas.
	// Unlike KCL's own type path, it survives subclassing and yaml_stream.
	markerKey = "_svcc"
	// typeKey is where KCL puts the name of an instance's schema.
	typeKey = "_type"
)

// SchemaFiles returns the svcc KCL module, as editors and the kcl tool read it.
func SchemaFiles() fs.FS {
	files, _ := fs.Sub(schemaFolder, "schema") // Fails only for an invalid name.
	return files
}

// schemaDef is the outline of one schema of the module.
type schemaDef struct {
	name, base, marker string
	// attributes includes the inherited ones, first.
	attributes []attributeDef
	index      map[string]int
}

type attributeDef struct {
	// name is the key in results, and spelling is how the schema writes it.
	name, spelling, typ string
}

func (s *schemaDef) add(attribute attributeDef) {
	if i, redeclared := s.index[attribute.name]; redeclared {
		s.attributes[i] = attribute
		return
	}
	s.index[attribute.name] = len(s.attributes)
	s.attributes = append(s.attributes, attribute)
}

func (s *schemaDef) has(attribute string) bool {
	_, found := s.index[attribute]
	return found
}

func (s *schemaDef) attributeNames() []string {
	names := make([]string, len(s.attributes))
	for i, attribute := range s.attributes {
		names[i] = attribute.name
	}
	return names
}

// schemaModule is the embedded module, as files and as an outline.
type schemaModule struct {
	files   map[string]string
	schemas map[string]*schemaDef
	names   []string
}

var embeddedModule = sync.OnceValue(func() *schemaModule {
	module := &schemaModule{files: map[string]string{}, schemas: map[string]*schemaDef{}}
	files := SchemaFiles()
	entries, _ := fs.ReadDir(files, ".") // Embedded files cannot fail to be read.
	for _, entry := range entries {
		if content, err := fs.ReadFile(files, entry.Name()); err == nil && (IsSource(entry.Name()) || entry.Name() == modFileName) {
			module.files[entry.Name()] = string(content)
			module.outline(string(content))
		}
	}
	for _, name := range module.names {
		module.inherit(module.schemas[name])
	}
	return module
})

// outline reads schema declarations by line, which is enough for our own
// files: they have one attribute to a line.
func (m *schemaModule) outline(source string) {
	var current *schemaDef
	for i, code := range strings.Split(source, `"""`) {
		if inDocstring := i%2 == 1; inDocstring {
			continue
		}
		for line := range strings.Lines(code) {
			line, _, _ = strings.Cut(line, "#")
			if header, found := strings.CutPrefix(line, "schema "); found {
				name, base, _ := strings.Cut(strings.TrimRight(header, "):\r\n "), "(")
				current = &schemaDef{name: name, base: base, index: map[string]int{}}
				m.schemas[name], m.names = current, append(m.names, name)
				continue
			}
			line = strings.TrimSpace(line)
			spelling, typ, _ := strings.Cut(line, ":")
			switch {
			case current == nil:
			case strings.HasPrefix(line, markerKey):
				_, value, _ := strings.Cut(line, "=")
				current.marker = strings.Trim(value, `" `)
			case typ != "":
				name := strings.Trim(spelling, "$?")
				current.add(attributeDef{name, spelling, strings.TrimSpace(typ)})
			}
		}
	}
}

func (m *schemaModule) inherit(schema *schemaDef) {
	base := m.schemas[schema.base]
	if base == nil {
		return
	}
	m.inherit(base)
	own := schema.attributes
	schema.base, schema.attributes, schema.index = "", nil, map[string]int{}
	for _, attribute := range slices.Concat(base.attributes, own) {
		schema.add(attribute)
	}
	if schema.marker == "" {
		schema.marker = base.marker
	}
}

// isTargetAttribute reports whether a Service's attribute is lowered by svcc
// rather than known to Kubernetes.
func isTargetAttribute(name string) bool {
	switch name {
	case "endpoints", "gke", "aws", "azure", "dns", "cloudMap", "bcs":
		return true
	}
	return false
}
