package kcl

import (
	"maps"
	"slices"
	"strings"
)

// attributeSet is a set of Service's attributes, by position.
type attributeSet uint64

// attributeBit gives the last bit to all the attributes that have none of their own.
func attributeBit(position int) attributeSet { return 1 << min(position, 63) }

// isInLeanForm reports whether programs may name the schema and still get the lean form.
func isInLeanForm(schema string) bool {
	return schema == "Service" || schema == "ServicePort" || schema == "EndpointSlice"
}

// leanForm returns the module cut down to what one program uses. KCL parses the
// schema for every package and evaluates every attribute for every instance, so
// what is left out here is most of an evaluation's cost. Target blocks are open
// dicts, since lowering decodes them strictly.
func (m *schemaModule) leanForm(used attributeSet, withSlice bool) map[string]string {
	service := *m.schemas["Service"]
	all := service.attributes
	service.attributes = nil
	needed := []string{"ServicePort"}
	if withSlice {
		needed = m.reachable("EndpointSlice", needed)
	}
	for i, attribute := range all {
		if used&attributeBit(i) == 0 && attribute.name != "name" {
			continue
		}
		switch {
		case !isTargetAttribute(attribute.name):
			needed = m.reachable(attribute.typ, needed)
		case strings.HasPrefix(attribute.typ, "["):
			attribute.typ = "[{str:}]"
		default:
			attribute.typ = "{str:}"
		}
		service.attributes = append(service.attributes, attribute)
	}
	var out strings.Builder
	service.write(&out)
	for _, name := range needed {
		m.schemas[name].write(&out)
	}
	return map[string]string{modFileName: "", "lean.k": out.String()}
}

// reachable adds the schemas that a type leads to.
func (m *schemaModule) reachable(typ string, names []string) []string {
	for word := range strings.FieldsFuncSeq(typ, func(r rune) bool { return strings.ContainsRune("[]{}:| ", r) }) {
		if schema := m.schemas[word]; schema != nil && !slices.Contains(names, word) {
			names = append(names, word)
			for _, attribute := range schema.attributes {
				names = m.reachable(attribute.typ, names)
			}
		}
	}
	return names
}

// anyPortForm returns the whole module with a Service that also takes the k8s
// module's ServicePort, as konfig's does. The api rules then judge the ports' shape.
func (m *schemaModule) anyPortForm() map[string]string {
	files := maps.Clone(m.files)
	files["service.k"] = strings.Replace(files["service.k"], "ports?: [ServicePort]", "ports?: [any]", 1)
	return files
}

// looseForm returns the module with no types to break. It lets a program that
// KCL stopped at a wrong type run to its end, so that the value can be found.
// If lean is set, it has only the schemas that the lean form lets a program name.
func (m *schemaModule) looseForm(lean bool) map[string]string {
	var out strings.Builder
	for _, name := range m.names {
		if lean && !isInLeanForm(name) {
			continue
		}
		schema := *m.schemas[name]
		schema.attributes = slices.Clone(schema.attributes)
		for i := range schema.attributes {
			schema.attributes[i].typ = "any"
		}
		schema.write(&out)
		out.WriteString("    [str]: any\n")
	}
	return map[string]string{modFileName: "", "loose.k": out.String()}
}

func (s *schemaDef) write(out *strings.Builder) {
	out.WriteString("schema " + s.name + ":\n")
	if s.marker != "" {
		out.WriteString("    " + markerKey + `: str = "` + s.marker + "\"\n")
	}
	for _, attribute := range s.attributes {
		out.WriteString("    " + attribute.spelling + ": " + attribute.typ + "\n")
	}
}

// isKonfigServicePath reports whether an import path is that of konfig's
// Service, in its old or its new layout.
func isKonfigServicePath(path string) bool {
	return path == "base.pkg.kusion_models.kube.frontend.service" || path == "konfig.models.kube.frontend.service"
}

// konfigShim returns a module in which the import path leads to our Service. It
// is a subclass, because KCL drops the base of a schema that inherits an alias.
func konfigShim(path string) map[string]string {
	_, inside, _ := strings.Cut(path, ".")
	return map[string]string{
		modFileName: "",
		strings.ReplaceAll(inside, ".", "/") + ".k": "import svcc\n\nschema Service(svcc.Service):\n    \"\"\"Service is svcc's, in place of konfig's.\"\"\"\n",
	}
}
