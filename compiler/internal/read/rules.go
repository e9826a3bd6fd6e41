package read

import (
	"fmt"
	"strings"

	"github.com/svcc-dev/svcc/compiler/internal/read/terraform"
	"github.com/svcc-dev/svcc/models"
	"github.com/svcc-dev/svcc/models/text"
)

const (
	ruleEncoding          = "input/encoding"
	ruleIgnoredText       = "input/ignored-text"
	ruleLimit             = "input/limit"
	ruleNotManifest       = "input/not-a-manifest"
	ruleObjectType        = "input/object-type"
	ruleRepeatedKey       = "input/repeated-key"
	ruleSyntax            = "input/syntax"
	ruleTemplate          = "input/template"
	ruleTerraformArgument = "input/terraform-argument"
	ruleTerraformComputed = "input/terraform-computed"
	ruleUnreadable        = "input/unreadable"
)

// severityOf gives a warning for what kubectl accepts.
func severityOf(rule string) models.Severity {
	if rule == ruleIgnoredText || rule == ruleRepeatedKey {
		return models.Warning
	}
	return models.Error
}

// Rules describes the findings that reading can give.
func Rules() []models.Rule {
	const good = "apiVersion: v1\nkind: Service\nmetadata:\n  name: web\nspec:\n  ports:\n  - port: 80\n"
	const service = "resource \"kubernetes_service_v1\" \"web\" {\n  metadata {\n    name = \"web\"\n  }\n" +
		"  spec {\n    port {\n      port        = 80\n      target_port = 8080\n    }\n  }\n}\n"
	with := func(old, replacement string) string { return strings.Replace(good, old, replacement, 1) }
	rules := []models.Rule{{
		ID:      ruleEncoding,
		Summary: "A file is UTF-8, or UTF-16 with a byte order mark.",
		Details: "Any other encoding would have to be guessed, and a wrong guess changes values.",
		Remedy:  "Save the file as UTF-8.",
	}, {
		ID:      ruleIgnoredText,
		Summary: "Nothing follows the end of a YAML document before the next line of three dashes.",
		Details: "kubectl reads one document between separators. It drops whatever comes after a line of three dots, or is indented less than the first key.",
		Remedy:  "Put a line of --- between the documents, or correct the indentation.",
		Bad:     good + "...\n" + with("web", "api"), Good: good + "---\n" + with("web", "api"),
	}, {
		ID: ruleLimit,
		Summary: fmt.Sprintf("A file is at most %d MiB (%d MiB for Terraform), nests at most %d levels deep, and does not expand far beyond its own size.",
			text.MaxFileSize>>20, terraform.MaxFileSize>>20, models.MaxDepth),
		Details: "The limits are far above real use. They keep a hostile file from taking all memory or time.",
		Remedy:  "Split or flatten the file.",
	}, {
		ID:      ruleNotManifest,
		Summary: "Objects are documents of their own or the items of a List.",
		Details: "kubectl refuses a bare list of objects, and items that are not objects.",
		Remedy:  "Make each object a document, or put them under items in a v1 List.",
		Bad:     "- apiVersion: v1\n  kind: Service\n  metadata: {name: web}\n  spec: {ports: [{port: 80}]}\n", Good: good,
	}, {
		ID:      ruleObjectType,
		Summary: "An object has a kind and an apiVersion, and those of a Service or an EndpointSlice are spelt correctly.",
		Details: "kubectl refuses the object, and no other rule can tell what it is.",
		Remedy:  "Use kind Service with apiVersion v1, or kind EndpointSlice with apiVersion discovery.k8s.io/v1.",
		Bad:     with("apiVersion", "apiversion"), Good: good,
	}, {
		ID:      ruleRepeatedKey,
		Summary: "A YAML map gives each key one value.",
		Details: "kubectl keeps the last value and drops the others without a word. A missing separator loses a whole object in this way.",
		Remedy:  "Remove one of the entries, or put a line of --- between the objects.",
		Bad:     good + "  ports:\n  - port: 443\n", Good: good,
	}, {
		ID:      ruleSyntax,
		Summary: "A manifest is valid YAML, JSON or Terraform.",
		Details: "The other documents and files are still checked. In a directory, a broken file that is plainly no manifest is passed over.",
		Remedy:  "Correct the syntax at the place shown.",
		Bad:     with("name: web", `name: "web`), Good: good,
	}, {
		ID:      ruleTemplate,
		Summary: "A file given by name is a manifest, not a template for one.",
		Details: "What a template renders to cannot be told from its text. Templates found in a directory are passed over and counted.",
		Remedy:  "Check the rendered output, as in: helm template CHART | svcc check -",
		Bad:     with("web", "{{ .Values.name }}"), Good: good,
	}, {
		ID:      ruleTerraformArgument,
		Summary: "A Terraform Service or EndpointSlice uses only the arguments and blocks that the provider has.",
		Details: "The typed resources spell fields in snake case and lack some, such as trafficDistribution. Terraform refuses any other name.",
		Remedy:  "Correct the name, or write the object as a kubernetes_manifest.",
		Bad:     strings.Replace(service, "target_port", "targetPort ", 1), Good: service,
	}, {
		ID:      ruleTerraformComputed,
		Summary: "A kubernetes_manifest that is imported has a kind and an apiVersion that the configuration settles.",
		Details: "A manifest made by file(), templatefile() or another resource may be a Service. svcc check passes over it and counts it.",
		Remedy:  "Import the YAML that it is made from, or write the manifest as an object.",
	}, {
		ID:      ruleUnreadable,
		Summary: "Every file in view can be opened.",
		Details: "A file that cannot be read may hold Services, so the check would be incomplete.",
		Remedy:  "Correct its permissions or its link, or list it under exclude in svcc.yaml.",
	}}
	for i := range rules {
		rules[i].Severity = severityOf(rules[i].ID)
	}
	return rules
}
