package policy

import (
	"fmt"
	"slices"
	"strings"

	"github.com/google/cel-go/cel"
	admission "k8s.io/api/admissionregistration/v1"
	"k8s.io/apimachinery/pkg/api/validate/content"
	"sigs.k8s.io/json"

	"github.com/svcc-dev/svcc/compiler/internal/shape"
	"github.com/svcc-dev/svcc/models"
	"github.com/svcc-dev/svcc/models/text"
)

// loader reads one policy or binding.
type loader struct {
	object   *models.Object
	findings *[]models.Finding
	failed   bool
}

func (l *loader) report(rule string, path models.Path, help, message string) {
	l.failed = true
	finding := models.Finding{Rule: rule, Severity: models.Error, Message: message, Help: help}
	*l.findings = append(*l.findings, finding.At(l.object, path))
}

func (l *loader) refuse(path models.Path, help, format string, args ...any) {
	l.report(ruleInvalid, path, help, fmt.Sprintf(format, args...))
}

// require refuses a field that is unset or empty.
func (l *loader) require(path models.Path) {
	if v := l.object.Root.At(path); !v.IsSet() || v.Text == "" && len(v.Items) == 0 && len(v.Fields) == 0 {
		l.refuse(path, "set it; the API server demands it too", "%s is required", path)
	}
}

// oneOf refuses a string, or each string of a list, that is not among the choices.
func (l *loader) oneOf(path models.Path, choices ...string) {
	v := l.object.Root.At(path)
	for i := range v.Elements() {
		l.oneOf(path.Index(i), choices...)
	}
	if v.Is(models.KindString) && !slices.Contains(choices, v.Text) {
		l.refuse(path, "use one of "+strings.Join(choices, ", "), "%s cannot be %q%s", path, v.Text, text.DidYouMean(v.Text, choices))
	}
}

// isOurs reports whether the object is a policy or a binding, and refuses one
// whose kind or apiVersion is misspelt, which would otherwise pass for a param.
func (l *loader) isOurs() bool {
	kinds := []string{policyKind, bindingKind}
	switch kind := l.object.Kind(); {
	case slices.Contains(kinds, kind):
		l.oneOf(models.PathOf("apiVersion"), admission.GroupName+"/v1", admission.GroupName+"/v1beta1")
		return true
	case l.object.Group() == admission.GroupName && !strings.HasPrefix(kind, "Mutating") && kind != "ValidatingWebhookConfiguration":
		l.oneOf(models.PathOf("kind"), kinds...)
	}
	return false
}

// decode fills one of Kubernetes' types from the object, refusing each unknown
// key and each value of the wrong type at its own line.
func decode[T any](l *loader) (decoded T, ok bool) {
	problems := shape.Of[T]().Check(l.object.Root)
	for _, problem := range problems {
		l.report(ruleInvalid, problem.Path, problem.Help, problem.Message)
	}
	if len(problems) > 0 {
		return decoded, false
	}
	err := json.UnmarshalCaseSensitivePreserveInts(l.object.Root.AppendJSON(nil), &decoded)
	if err != nil {
		l.refuse(nil, "correct that value", "the %s cannot be read: %v", l.object.Kind(), err)
	}
	return decoded, err == nil
}

func (l *loader) policy() *policy {
	p := &policy{source: l.object}
	decoded, ok := decode[admission.ValidatingAdmissionPolicy](l)
	if !ok {
		return p
	}
	spec, at := decoded.Spec, models.PathOf("spec")
	l.require(models.PathOf("metadata", "name"))
	if name := decoded.Name; name != "" && len(content.IsDNS1123Subdomain(name)) > 0 {
		l.refuse(models.PathOf("metadata", "name"), "use lower case letters, digits, - and .", "%q is not a valid policy name", name)
	}
	l.require(at.Key("matchConstraints", "resourceRules"))
	l.oneOf(at.Key("failurePolicy"), "Fail", "Ignore")
	if len(spec.AuditAnnotations) == 0 {
		l.require(at.Key("validations"))
	}
	if p.paramKind = spec.ParamKind; p.paramKind != nil {
		l.require(at.Key("paramKind", "apiVersion"))
		l.require(at.Key("paramKind", "kind"))
	}
	p.match = l.matcher(spec.MatchConstraints, at.Key("matchConstraints"))
	p.ignoresErrors = spec.FailurePolicy != nil && *spec.FailurePolicy == admission.Ignore
	l.compileAll(p, spec)
	return p
}

func (l *loader) compileAll(p *policy, spec admission.ValidatingAdmissionPolicySpec) {
	at := models.PathOf("spec")
	c, err := newCompiler(l, p.paramKind != nil)
	if err != nil {
		l.report(ruleExpression, at, "report this as a fault in svcc", "CEL cannot be set up: "+err.Error())
		return
	}
	// Match conditions come first, as they may not use variables.
	for i := range spec.MatchConditions {
		l.require(at.Key("matchConditions").Index(i).Key("name"))
		p.conditions = append(p.conditions, c.compile(at.Key("matchConditions").Index(i).Key("expression"), cel.BoolType))
	}
	for i, v := range spec.Variables {
		path := at.Key("variables").Index(i)
		if len(content.IsCIdentifier(v.Name)) > 0 {
			l.refuse(path.Key("name"), "use letters, digits and _", "%q is not a valid variable name", v.Name)
		}
		compiled := variable{v.Name, c.compile(path.Key("expression"))}
		c.declare(compiled)
		p.variables = append(p.variables, compiled)
	}
	for i, v := range spec.Validations {
		path := at.Key("validations").Index(i)
		l.oneOf(path.Key("reason"), "Unauthorized", "Forbidden", "Invalid", "RequestEntityTooLarge")
		compiled := validation{
			expression: c.compile(path.Key("expression"), cel.BoolType),
			message:    oneLine(v.Message), reason: l.object.Root.At(path).Get("reason").Str(),
		}
		if v.MessageExpression != "" {
			compiled.messageExpression = c.compile(path.Key("messageExpression"), cel.StringType)
		}
		p.validations = append(p.validations, compiled)
	}
	for i := range spec.AuditAnnotations {
		c.compile(at.Key("auditAnnotations").Index(i).Key("valueExpression"), cel.StringType, cel.NullType)
	}
}

func (l *loader) binding() *binding {
	decoded, ok := decode[admission.ValidatingAdmissionPolicyBinding](l)
	if !ok {
		return nil
	}
	spec, at := decoded.Spec, models.PathOf("spec")
	l.require(at.Key("policyName"))
	l.require(at.Key("validationActions"))
	l.oneOf(at.Key("validationActions"), "Deny", "Warn", "Audit")
	b := &binding{
		source: l.object, severity: models.Warning,
		match:    l.matcher(spec.MatchResources, at.Key("matchResources")),
		paramRef: l.paramRef(spec.ParamRef, at.Key("paramRef")),
	}
	if slices.Contains(spec.ValidationActions, admission.Deny) {
		b.severity = models.Error
	}
	return b
}

func oneLine(s string) string { return strings.Join(strings.Fields(s), " ") }
