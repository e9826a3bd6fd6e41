package kcl

import (
	"fmt"
	"slices"
	"strings"

	"github.com/svcc-dev/svcc/models"
)

const konfigNote = "konfig stacks: only Services are rendered, not workloads or other objects; do not prune those against this output"

// readKonfigStack takes the collector's variable out of the result and renders it.
func (r *reader) readKonfigStack(stack *konfigStack) {
	r.moveOffCollector(stack)
	if len(r.Documents) == 0 {
		return
	}
	root := r.Documents[0]
	collected := root.Get(konfigResult)
	if collected == nil {
		r.Findings = append(r.Findings, packageError(r.pkg, ruleKonfigUnreadable,
			"is a konfig stack whose result a call of manifests.yaml_stream replaces", "remove the call; konfig's renderer overrides it in any case"))
		return
	}
	root.Delete(konfigResult)
	written := r.indexInstances(root)
	authored := func(instance *models.Value) *models.Value {
		instance = written.twinOf(instance)
		r.dropNoneAttributes(instance)
		return instance
	}
	backend := &konfigBackend{
		konfigLayout: stack.konfigLayout, source: r.pkg.Source, isWritten: func(value *models.Value) bool { return written.holds[value] },
		app: collected.Get("app").Str(), env: collected.Get("env").Str(), namespace: collected.Get("namespace").Str(),
	}
	var servers []konfigServer
	for _, item := range collected.Get("servers").Elements() {
		servers = append(servers, konfigServer{authored(item.Get("config")), item.Get("schemaName").Str(), item.Get("selector")})
	}
	var plain []*models.Value
	for _, item := range collected.Get("plain").Elements() {
		plain = append(plain, authored(item))
	}
	r.Objects = backend.render(servers, plain)
	for _, object := range r.Objects {
		r.dropPrivateAttributes(object.Root)
	}
	// Only what the back end makes depends on the library and its options.
	if slices.ContainsFunc(r.Objects, func(object *models.Object) bool { return object.Root.Origin != nil }) {
		r.Findings = append(r.Findings, stack.warnings...)
	}
	r.Findings, r.Notes = append(r.Findings, backend.findings...), append(r.Notes, konfigNote)

	rendered := map[string]bool{"": true}
	for _, object := range r.Objects {
		rendered[object.Name()] = true
	}
	for _, variable := range root.Fields {
		if !isPrivate(variable.Key) || strings.HasPrefix(variable.Key, capturePrefix) {
			r.visitBesideServers(variable.Value, rendered)
		}
	}
}

// moveOffCollector takes findings off the collector's lines, which are not those
// of the renderer that the user can open.
func (r *reader) moveOffCollector(stack *konfigStack) {
	for i := range r.Findings {
		finding := &r.Findings[i]
		finding.Related = slices.DeleteFunc(slices.Clone(finding.Related), func(related models.Related) bool { return related.File == stack.renderer })
		if finding.File == stack.renderer && finding.Line > 0 {
			finding.Position = models.Position{File: r.pkg.Source.File}
			finding.Message = "cannot collect the stack's Servers in place of konfig's renderer: " + finding.Message
			finding.Help = "write = where a Server's selector replaces a built-in label, and check that the library's frontend, metadata and utils are whole"
		}
	}
}

// instanceIndex finds the place in the program's variables of an instance that
// the collector gave, so that findings lead to the author's line.
type instanceIndex struct {
	byText map[string]*models.Value
	holds  map[*models.Value]bool
}

func (r *reader) indexInstances(root *models.Value) *instanceIndex {
	index := &instanceIndex{byText: map[string]*models.Value{}, holds: map[*models.Value]bool{}}
	var add func(value *models.Value)
	add = func(value *models.Value) {
		if _, isInstance := r.types[value]; isInstance {
			index.holds[value] = true
			if r.isKonfigServer(value) || value.Get("kind").Str() == "Service" {
				if text := value.JSON(); index.byText[text] == nil {
					index.byText[text] = value
				}
			}
		}
		for _, item := range value.Items {
			add(item)
		}
		for _, field := range value.Fields {
			add(field.Value)
		}
	}
	add(root)
	return index
}

// twinOf returns the instance itself if no variable holds it.
func (x *instanceIndex) twinOf(instance *models.Value) *models.Value {
	if twin := x.byText[instance.JSON()]; twin != nil {
		return twin
	}
	return instance
}

func (r *reader) dropNoneAttributes(value *models.Value) {
	if _, isInstance := r.types[value]; isInstance {
		value.Fields = slices.DeleteFunc(value.Fields, func(field models.Field) bool { return !field.Value.IsSet() })
	}
	for _, item := range value.Items {
		r.dropNoneAttributes(item)
	}
	for _, field := range value.Fields {
		r.dropNoneAttributes(field.Value)
	}
}

// isKonfigServer goes by attributes, since a derived schema has its own name.
func (r *reader) isKonfigServer(value *models.Value) bool {
	return r.types[value] != "" && value.Get("workloadType") != nil && value.Get("useBuiltInSelector") != nil
}

func (r *reader) isKonfigService(value *models.Value) bool {
	schema := r.types[value]
	return isKonfigServiceSchema(schema) ||
		schema != "" && slices.Contains(r.evaluation.KonfigServices, schema[strings.LastIndexByte(schema, '.')+1:])
}

// isKonfigServiceSchema recognises konfig's Service under any name for the library.
func isKonfigServiceSchema(path string) bool {
	return strings.HasSuffix(path, "models.kube.frontend.service.Service") ||
		strings.HasSuffix(path, "models.kube.frontend.service.service.Service")
}

// visitBesideServers takes svcc's own objects from a stack's variables, and
// warns of other Services there, which konfig does not render.
func (r *reader) visitBesideServers(value *models.Value, rendered map[string]bool) {
	name := ""
	switch {
	case r.isKonfigServer(value) || r.visitMarked(value):
	case r.isKonfigService(value):
		name = value.Get("name").Str()
	case isManifest(value):
		if object := (models.Object{Root: value}); object.IsService() {
			name = object.Name()
		}
	default:
		for _, item := range value.Items {
			r.visitBesideServers(item, rendered)
		}
		for _, field := range value.Fields {
			if !isPrivate(field.Key) {
				r.visitBesideServers(field.Value, rendered)
			}
		}
	}
	if !rendered[name] {
		rendered[name] = true
		r.report(value, ruleKonfigService, models.Warning,
			fmt.Sprintf("konfig leaves out Service %q, because no Server lists it and it is not a corev1.Service", name),
			"add it to a Server's services, make it a corev1.Service or an svcc.Service, or start its variable's name with _")
	}
}

// visitKonfig reads konfig's schemas in a package that is no stack, where
// Services are taken as written. It reports whether the value was one of them.
func (r *reader) visitKonfig(value *models.Value) bool {
	services := []*models.Value{value}
	if r.isKonfigServer(value) {
		if services = value.Get("services").Elements(); len(services) > 0 || value.Get("workloadType").Str() == "StatefulSet" {
			r.report(value, ruleKonfigNoRenderer, models.Warning,
				"this Server's Services are taken as written, without konfig's names, namespaces and selectors, because render.k is not among the package's entries",
				"build the stack's directory, whose kcl.yaml or kcl.mod lists konfig's render.k")
		}
	} else if !r.isKonfigService(value) {
		return false
	}
	attributes := append(konfigSpecFields(), "name", "namespace", "labels", "annotations")
	for _, service := range services {
		if r.visitMarked(service) {
			continue
		}
		r.dropNoneAttributes(service)
		r.dropPrivateAttributes(service)
		flat := service.Copy()
		flat.Fields = slices.DeleteFunc(flat.Fields, func(field models.Field) bool { return !slices.Contains(attributes, field.Key) })
		r.Objects = append(r.Objects, ServiceObject(flat, r.pkg.Source))
	}
	return true
}

// konfigServiceSchemas names the schemas that derive from the Service of a real
// konfig. A result gives only an instance's own schema, and konfig's has no marker.
func (p *program) konfigServiceSchemas() []string {
	aliases := map[string]bool{}
	for _, file := range p.inputs.Files {
		for _, statement := range file.imports {
			if isKonfigServiceSchema(statement.Path + ".Service") {
				aliases[statement.Alias] = true
			}
		}
	}
	if len(aliases) == 0 {
		return nil
	}
	var names []string
	children := map[string][]string{}
	for _, file := range p.inputs.Files {
		for _, schema := range p.pool.factsOf(file).declared.schemas {
			if schema.base == "Service" && aliases[schema.baseModule] {
				names = append(names, schema.name)
			} else {
				children[schema.base] = append(children[schema.base], schema.name)
			}
		}
	}
	for i := 0; i < len(names); i++ {
		parent := names[i]
		names = append(names, children[parent]...)
		delete(children, parent)
	}
	return names
}
