package policy

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/interpreter"
	limits "k8s.io/apiserver/pkg/apis/cel"
	"k8s.io/apiserver/pkg/cel/lazy"

	"github.com/svcc-dev/svcc/models"
)

var errOverBudget = errors.New("the policy's expressions together exceed Kubernetes' cost limit")

// judge runs the policy under each of its bindings, with each of their params.
func (p *policy) judge(r *request) []models.Finding {
	var findings []models.Finding
	for _, b := range p.bindings {
		if !b.match.matches(r) {
			continue
		}
		params := p.paramsFor(b, r)
		var found []models.Finding
		if len(params) == 0 && !b.paramRef.optional && !p.ignoresErrors {
			// The API server denies for this whatever the binding's actions are.
			found = append(found, models.Finding{
				Rule: p.id(), Severity: models.Error,
				Message: fmt.Sprintf("the binding %q finds no %s to take params from, so the object is denied", b.source.Name(), p.paramKind.Kind),
				Help:    "give the file with the params to --policy as well, or set parameterNotFoundAction to Allow",
				Related: models.RelatedAt(b.source, models.PathOf("spec", "paramRef"), "the params are named here"),
			}.At(r.object, nil))
		}
		for _, param := range params {
			found = append(found, (&trial{p, b, r, param.value}).run()...)
		}
		for _, finding := range found {
			if !slices.ContainsFunc(findings, func(f models.Finding) bool { return f.Message == finding.Message && f.Field == finding.Field }) {
				findings = append(findings, finding)
			}
		}
	}
	return findings
}

// trial is one policy run on one request, under one binding and with one param.
type trial struct {
	*policy
	binding *binding
	request *request
	param   any
}

func (t *trial) run() []models.Finding {
	if applies, findings := t.meetsConditions(); !applies {
		return findings
	}
	var findings []models.Finding
	s := t.newScope(limits.RuntimeCELCostBudget)
	for _, v := range t.validations {
		result, err := s.evaluate(v.expression)
		switch {
		case errors.Is(err, errOverBudget):
			return t.failure(v.expression, err)
		case err != nil:
			findings = append(findings, t.failure(v.expression, err)...)
		case result == types.False:
			findings = append(findings, t.violation(v, s))
		}
	}
	return findings
}

// meetsConditions lets a false condition outweigh one that cannot be evaluated, as the API server does.
func (t *trial) meetsConditions() (bool, []models.Finding) {
	if len(t.conditions) == 0 {
		return true, nil
	}
	s := t.newScope(limits.RuntimeCELCostBudgetMatchConditions)
	s.matching = true
	applies := true
	var failures []models.Finding
	for _, condition := range t.conditions {
		result, err := s.evaluate(condition)
		if err != nil {
			applies, failures = false, append(failures, t.failure(condition, err)...)
		} else if result != types.True {
			return false, nil
		}
	}
	return applies, failures
}

func (t *trial) violation(v validation, s *scope) models.Finding {
	message := ""
	if v.messageExpression != nil {
		result, _ := s.evaluate(v.messageExpression)
		computed, _ := result.(types.String)
		message = strings.TrimSpace(string(computed))
		if len(message) > limits.MaxEvaluatedMessageExpressionSizeBytes || strings.Contains(message, "\n") {
			message = ""
		}
	}
	note := "the validation that fails"
	if v.reason != "" {
		note += ", with the reason " + v.reason
	}
	finding := models.Finding{
		Rule: t.id(), Severity: t.binding.severity,
		Message: cmp.Or(message, v.message, "failed expression: "+v.text),
		Help:    "change the object so that it meets the policy " + t.source.Name(),
		Related: models.RelatedAt(t.source, v.path, note),
	}
	return finding.At(t.request.object, t.locate(v.expression))
}

// failure reports an expression that could not be evaluated, if the policy fails on those.
func (t *trial) failure(e *expression, err error) []models.Finding {
	object, problem := t.request.object, oneLine(err.Error())
	if t.ignoresErrors || strings.Contains(problem, "no such overload") && t.readsAllocated(e) {
		return nil
	}
	finding := models.Finding{
		Rule: t.id(), Severity: t.binding.severity,
		Message: fmt.Sprintf("the policy cannot be evaluated, which counts as a violation under failurePolicy Fail: %s", problem),
		Help:    "correct the expression, or the value that it trips on",
		Related: models.RelatedAt(t.source, e.path, "the expression that cannot be evaluated"),
	}
	if strings.Contains(problem, "cost limit") {
		finding.Help = "simplify the expression, or the object; the API server has the same limit"
	}
	var path models.Path
	if _, key, missing := strings.Cut(problem, "no such key: "); missing {
		finding.Help = fmt.Sprintf("set %s, or have the policy test for it first with has()", key)
		path = e.reads.ending(key, object.Root)
		if path != nil && path[0].Key != "metadata" && !object.IsService() && !object.IsEndpointSlice() {
			finding.Severity = models.Warning
			finding.Help += fmt.Sprintf("; the cluster may have a default for it, which svcc does not know for the kind %s", object.Kind())
		}
	}
	return []models.Finding{finding.At(object, path)}
}

// readsAllocated reports whether the expression may have met a value that the cluster has yet to pick.
func (t *trial) readsAllocated(e *expression) bool {
	return slices.ContainsFunc(e.reads.all, func(path models.Path) bool {
		return holdsAllocated(t.request.inputs()["object"], path)
	})
}

func holdsAllocated(value any, path models.Path) bool {
	if items, isList := value.([]any); isList {
		return slices.ContainsFunc(items, func(item any) bool { return holdsAllocated(item, path[min(1, len(path)):]) })
	}
	if fields, isMap := value.(map[string]any); isMap {
		return len(path) > 0 && holdsAllocated(fields[path[0].Key], path[1:])
	}
	return value == allocated{}
}

// scope is what expressions see, and the cost that they may still run up.
type scope struct {
	*trial
	budget int64
	// matching is set for match conditions, to which namespaceObject is null.
	matching bool
	computed *lazy.MapValue
}

func (t *trial) newScope(budget int64) *scope {
	s := &scope{trial: t, budget: budget}
	s.computed = lazy.NewMapValue(types.NewObjectType("kubernetes.variables"))
	for _, v := range t.variables {
		s.computed.Append(v.name, func(*lazy.MapValue) ref.Val {
			result, err := s.evaluate(v.expression)
			if err != nil {
				return types.WrapErr(fmt.Errorf("variable %s: %w", v.name, err))
			}
			return result
		})
	}
	return s
}

func (s *scope) evaluate(e *expression) (ref.Val, error) {
	if s.budget < 0 {
		return nil, errOverBudget
	}
	result, details, err := e.program.Eval(s)
	if cost := details.ActualCost(); cost != nil {
		if s.budget -= int64(min(*cost, limits.RuntimeCELCostBudget+1)); s.budget < 0 {
			return nil, errOverBudget
		}
	}
	return result, err
}

// ResolveName implements [interpreter.Activation].
func (s *scope) ResolveName(name string) (any, bool) {
	switch {
	case name == "variables":
		return s.computed, true
	case name == "params":
		return s.param, true
	case name == "namespaceObject" && s.matching:
		return nil, true
	}
	value, found := s.request.inputs()[name]
	return value, found
}

// Parent implements [interpreter.Activation].
func (s *scope) Parent() interpreter.Activation { return nil }
