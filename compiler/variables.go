package compiler

import (
	"slices"
	"strings"

	"github.com/svcc-dev/svcc/models"
)

// arguments are values for Terraform variables, by name.
type arguments map[string]*models.Value

func unknownsIn(value *models.Value, found []*models.Value) []*models.Value {
	if value.Is(models.KindUnknown) {
		return append(found, value)
	}
	for _, item := range value.Elements() {
		found = unknownsIn(item, found)
	}
	for _, field := range value.Entries() {
		found = unknownsIn(field.Value, found)
	}
	return found
}

// argumentsFor reads the -D options as values of the variables that the
// unknowns refer to. A sensitive variable stays unknown, since a report would show it.
func argumentsFor(unknowns []*models.Value, options []string) arguments {
	a := arguments{}
	for _, unknown := range unknowns {
		if unknown.Open == nil {
			continue
		}
		for _, part := range append([]*models.Value{unknown}, unknown.Open.Parts...) {
			if part.Open == nil || part.Open.Variable == nil {
				continue
			}
			variable := part.Open.Variable
			for _, option := range options {
				if spelling, found := strings.CutPrefix(option, variable.Name+"="); found {
					a[variable.Name] = parseArgument(spelling)
				}
			}
			if variable.Sensitive {
				a[variable.Name] = part
			}
		}
	}
	return a
}

// parseArgument reads a value as KCL does: as JSON if it is that, and else as text.
func parseArgument(spelling string) *models.Value {
	if documents, err := models.ParseJSON([]byte(spelling)); err == nil && len(documents) == 1 {
		return documents[0]
	}
	return models.String(spelling)
}

// applied returns what Terraform makes of a value, given the arguments and the
// defaults. It is nil for a variable that is null, and what they leave open stays unknown.
func (a arguments) applied(value *models.Value) *models.Value {
	if open := value.Open; open != nil {
		result := a.evaluate(open)
		switch {
		case result == nil || result.Is(models.KindUnknown):
			return value
		case !result.IsSet():
			return nil
		case open.Conversion == models.AsBool && result.Is(models.KindString):
			result = models.Bool(result.Text == "true") // a placeholder is neither word
		}
		return placedAt(value, result.Converted(open.Conversion))
	}
	if len(value.Items)+len(value.Fields) == 0 {
		return value
	}
	result := value.Copy()
	for i, item := range result.Items {
		result.Items[i] = a.applied(item)
	}
	for i, field := range result.Fields {
		result.Fields[i].Value = a.applied(field.Value)
	}
	result.Items = slices.DeleteFunc(result.Items, func(item *models.Value) bool { return item == nil })
	result.Fields = slices.DeleteFunc(result.Fields, func(field models.Field) bool { return field.Value == nil })
	return result
}

// evaluate returns nil if a variable has no value.
func (a arguments) evaluate(open *models.Open) *models.Value {
	if variable := open.Variable; variable != nil {
		given := a[variable.Name]
		if given == nil {
			return variable.Default
		}
		if variable.Type == "string" {
			return given.Converted(models.AsString)
		}
		return given
	}
	var joined strings.Builder
	for _, part := range open.Parts {
		if part = a.applied(part).Converted(models.AsString); !part.Is(models.KindString) {
			return nil
		}
		joined.WriteString(part.Text)
	}
	return models.String(joined.String())
}

// placedAt copies a variable's value to where it is used, since its own lines may be those of another file.
func placedAt(use, value *models.Value) *models.Value {
	placed := &models.Value{Kind: value.Kind, Text: value.Text, Line: use.Line, Column: use.Column}
	for _, item := range value.Items {
		placed.Items = append(placed.Items, placedAt(use, item))
	}
	for _, field := range value.Fields {
		placed.Fields = append(placed.Fields, models.Field{Key: field.Key, Value: placedAt(use, field.Value)})
	}
	return placed
}
