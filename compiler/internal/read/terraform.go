package read

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/svcc-dev/svcc/compiler/internal/read/terraform"
	"github.com/svcc-dev/svcc/models"
)

// terraformBlock matches the start of a top-level block, which is never a manifest's line.
var terraformBlock = lazyRegexp(`(?m)^(resource[ \t]+"?\w+"?[ \t]+"?[\w-]+"?|(variable|provider|module|output)[ \t]+"[\w-]+"|locals|terraform)[ \t]*\{`)

func resemblesTerraform(data []byte) bool {
	return slices.ContainsFunc([]string{"resource", "variable", "provider", "module", "output", "locals", "terraform"}, func(word string) bool {
		return bytes.HasPrefix(data, []byte(word)) || bytes.Contains(data, []byte("\n"+word))
	}) && terraformBlock().Match(data)
}

// mentionsKubernetes spares most Terraform files a parse, and tells which broken ones matter.
func mentionsKubernetes(data []byte) bool { return bytes.Contains(data, []byte("kubernetes_")) }

func (r *reader) terraform(module *terraform.Module, path string, data []byte) {
	if r.named || mentionsKubernetes(data) {
		file := module.Read(path, data, decodeEmbeddedYAML)
		rules := [...]string{terraform.Syntax: ruleSyntax, terraform.Limit: ruleLimit, terraform.Argument: ruleTerraformArgument}
		for _, problem := range file.Problems {
			r.report(&fault{rules[problem.Cause], problem.Line, problem.Column, problem.Message, problem.Help})
		}
		for _, resource := range file.Resources {
			r.resource(resource)
		}
	}
	r.skipIfEmpty(skippedTerraform)
}

func (r *reader) resource(resource terraform.Resource) {
	comments := make([]comment, len(resource.Comments))
	for i, c := range resource.Comments {
		comments[i] = comment{c.Line, c.Column, c.Text, c.Trailing}
	}
	slices.SortStableFunc(comments, func(a, b comment) int { return a.line - b.line })
	comments = slices.Compact(comments) // a heredoc's come once for each instance
	for _, manifest := range resource.Manifests {
		if open := openType(manifest); open != nil {
			r.skip(skippedComputed)
			r.Unresolved = append(r.Unresolved, r.finding(faultAt(open, ruleTerraformComputed,
				fmt.Sprintf("what %s makes cannot be told without running Terraform", resource.Address),
				"write the manifest as an object with a literal kind and apiVersion, or give svcc the YAML that it is made from")))
			continue
		}
		before := len(r.Objects)
		r.object(manifest, false, true)
		for _, object := range r.Objects[before:] {
			object.Repeat = resource.Repeat
			object.Partial, object.Outline = resource.Override || resource.Outline, resource.Outline && !resource.Override
			if resource.Provider != "" {
				// Another provider configuration is most likely another cluster.
				source := *r.source
				source.Unit += " (" + resource.Provider + ")"
				object.Source = &source
			}
		}
		attachComments(r.Objects[before:], comments)
	}
}

// openType returns the unknown value that hides what kind of object a manifest is, if any.
func openType(manifest *models.Value) *models.Value {
	for _, value := range []*models.Value{manifest, manifest.Get("kind"), manifest.Get("apiVersion")} {
		if value.Is(models.KindUnknown) {
			return value
		}
	}
	return nil
}

func decodeEmbeddedYAML(text string) (*models.Value, []terraform.Comment) {
	var root *models.Value
	var comments []terraform.Comment
	single := true
	yamlDocuments([]byte(text), 1, func(d document) bool {
		single = d.fault == nil && d.ignored == nil && (root == nil || d.root == nil)
		if d.root != nil {
			root = d.root
		}
		for _, c := range d.comments {
			comments = append(comments, terraform.Comment{Line: c.line, Column: c.column, Text: c.text, Trailing: c.trailing})
		}
		return single
	})
	if !single {
		return nil, nil
	}
	return root, comments
}
