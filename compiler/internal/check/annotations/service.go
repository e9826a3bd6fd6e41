package annotations

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/svcc-dev/svcc/models"
	"github.com/svcc-dev/svcc/models/text"
)

// presence is how much the source tells about a setting.
type presence uint8

const (
	absent presence = iota
	// unstated is left out of a patch, so the live object may well have it.
	unstated
	// opaque is a variable, a placeholder, or a value of the wrong type.
	opaque
	known
)

// setting is an annotation, a label or a string field of the spec.
type setting struct {
	// in is annotations, labels or spec.
	in, key  string
	text     string
	presence presence
}

func (v setting) known() bool  { return v.presence == known }
func (v setting) absent() bool { return v.presence == absent }

// stated reports whether the source gives the setting, readable or not.
func (v setting) stated() bool { return v.presence >= opaque }

// is reports whether the setting is certainly one of the values.
func (v setting) is(values ...string) bool { return v.known() && slices.Contains(values, v.text) }

// isNot reports whether the setting is certainly none of the values.
func (v setting) isNot(values ...string) bool { return v.absent() || v.known() && !v.is(values...) }

func (v setting) path() models.Path {
	if v.in == "spec" {
		return models.PathOf("spec", v.key)
	}
	return models.PathOf("metadata", v.in, v.key)
}

func (v setting) name() string {
	if v.in == "spec" {
		return "spec." + v.key
	}
	return v.key
}

// String gives the setting as the author wrote it.
func (v setting) String() string {
	if !v.known() {
		return v.name()
	}
	return v.name() + ": " + quote(v.text)
}

func quote(value string) string {
	const longest = 80
	if len(value) > longest {
		return fmt.Sprintf("%.*q...", longest, value)
	}
	return strconv.Quote(value)
}

// annotation is a setting with what the catalogue knows about it.
type annotation struct {
	setting
	rows []*row
	// port is the port number in the key, if it has one.
	port string
}

// service is one Service under examination.
type service struct {
	object      *models.Object
	spec        *models.Value
	kind, class setting
	annotations []annotation
	labels      []models.Field
	positions   map[string]int
	// missing is the presence of an annotation that is not listed.
	missing presence
	// ports holds the ports' names and numbers. It is nil until it is needed.
	ports     map[string]bool
	portsOpen bool

	allowed []string
	// settled holds the annotations whose fault is reported as an exposure.
	settled  map[string]bool
	findings []models.Finding
}

func newService(object *models.Object) *service {
	s := &service{object: object, spec: object.Root.Get("spec")}
	s.kind, s.class = s.field("type"), s.field("loadBalancerClass")
	metadata := object.Root.Get("metadata")
	s.labels = metadata.Get("labels").Entries()
	listed := metadata.Get("annotations")
	s.missing = max(s.presenceIn(metadata), s.presenceIn(listed))
	if len(listed.Entries()) == 0 {
		return s
	}
	s.positions = make(map[string]int, len(listed.Fields))
	for _, field := range listed.Fields {
		a := annotation{setting: s.read("annotations", field.Key, field.Value)}
		if field.Value.Is(models.KindNull) && object.Partial {
			continue // the patch removes it
		}
		a.rows, a.port = catalogue().find(field.Key)
		s.positions[field.Key] = len(s.annotations)
		s.annotations = append(s.annotations, a)
	}
	return s
}

// presenceIn returns the presence of a key that a map does not list.
func (s *service) presenceIn(parent *models.Value) presence {
	switch {
	case parent.IsSet() && !parent.Is(models.KindMap):
		return opaque
	case s.object.Partial:
		return unstated
	}
	return absent
}

func (s *service) read(in, key string, value *models.Value) setting {
	// The API server stores a null in a map of strings as "".
	if value.Is(models.KindString) && !text.HasPlaceholder(value.Text) || value.Is(models.KindNull) {
		return setting{in, key, value.Str(), known}
	}
	return setting{in, key, "", opaque}
}

// field returns a field of the spec. Lists and numbers are opaque.
func (s *service) field(key string) setting {
	value := s.spec.Get(key)
	if !value.IsSet() || value.Is(models.KindString) && value.Text == "" {
		return setting{"spec", key, "", s.presenceIn(s.spec)}
	}
	return s.read("spec", key, value)
}

// get returns an annotation.
func (s *service) get(key string) setting {
	if i, found := s.positions[key]; found {
		return s.annotations[i].setting
	}
	return setting{"annotations", key, "", s.missing}
}

// uses reports whether any annotation configures a load balancer of the group.
func (s *service) uses(group string) bool {
	return slices.ContainsFunc(s.annotations, func(a annotation) bool {
		return a.rows != nil && a.rows[0].group() == group && a.rows[0].configuresLoadBalancer()
	})
}

// lacksLoadBalancer reports whether the type is certainly another valid one.
func (s *service) lacksLoadBalancer() bool {
	return s.kind.absent() || s.kind.is("ClusterIP", "NodePort", "ExternalName")
}

// lacksPort reports whether certainly no port has the name or number.
func (s *service) lacksPort(nameOrNumber string) bool {
	if s.ports == nil {
		s.ports = map[string]bool{}
		listed := s.spec.Get("ports").Elements()
		s.portsOpen = s.object.Partial || len(listed) == 0
		for _, port := range listed {
			name, number := port.Get("name"), port.Get("port")
			if !number.Is(models.KindInt) || name.IsSet() && !name.Is(models.KindString) {
				s.portsOpen = true
				continue
			}
			s.ports[name.Str()], s.ports[number.Text] = true, true
		}
	}
	return !s.portsOpen && !s.ports[nameOrNumber]
}

// lists reports whether a list in the spec holds the string.
func (s *service) lists(key, item string) bool {
	return slices.ContainsFunc(s.spec.Get(key).Elements(), func(v *models.Value) bool { return v.Str() == item })
}

func (s *service) warn(rule string, at setting, message, help string) {
	s.report(models.Warning, rule, at.path(), message, help)
}

func (s *service) fail(rule string, at setting, message, help string) {
	s.report(models.Error, rule, at.path(), message, help)
}

func (s *service) report(severity models.Severity, rule string, path models.Path, message, help string) {
	finding := models.Finding{Rule: rule, Severity: severity, Message: message, Help: help}
	s.findings = append(s.findings, finding.At(s.object, path))
}

// overridden reports a setting that loses to another with a different value.
func (s *service) overridden(group string, loser, winner setting) {
	if loser.known() && winner.known() && loser.text != winner.text && !s.settled[loser.key] {
		s.warn(group+"/overridden-setting", loser, fmt.Sprintf("%s has no effect, because %s overrides it", loser, winner),
			"keep only the one that you mean")
	}
}

// conflict reports two settings that the controller refuses together.
func (s *service) conflict(group, controller string, at, other setting) {
	s.fail(group+"/conflicting-settings", at, fmt.Sprintf("%s refuses %s together with %s", controller, at.name(), other.name()),
		"keep only one of the two")
}
