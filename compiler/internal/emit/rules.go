package emit

import "github.com/svcc-dev/svcc/models"

const (
	ruleUnwritable       = "input/unwritable-value"
	ruleDuplicate        = "input/resource-defined-twice"
	ruleName             = "input/resource-needs-name"
	ruleStatus           = "input/resource-has-status"
	ruleTerraformPatch   = "input/terraform-patch"
	ruleTerraformUnicode = "input/terraform-unicode"
	rulePulumiFunction   = "input/pulumi-function-key"
	rulePulumiNumber     = "input/pulumi-large-number"
)

func finding(rule, message, help string) models.Finding {
	return models.Finding{Rule: rule, Severity: models.Error, Message: message, Help: help}
}

// Rules describes the findings that [Write] can give.
func Rules() []models.Rule {
	return []models.Rule{{
		ID: ruleUnwritable, Severity: models.Error,
		Summary: "Every value in the output is known, and every string is UTF-8.",
		Details: "No output format can hold an open expression or raw bytes without changing them.",
		Remedy:  "Write the value out, and encode binary data as base64.",
		Bad:     "port = var.port",
		Good:    "port = 80",
	}, {
		ID: ruleDuplicate, Severity: models.Error,
		Summary: "A Terraform file or Pulumi program defines each object once.",
		Details: "Two resources for one object overwrite each other, and destroying either deletes it.",
		Remedy:  "Remove one, or build with -o DIR so that each package gets a file of its own.",
		Bad:     "svcc build --format terraform dev prod",
		Good:    "svcc build --format terraform -o out dev prod",
	}, {
		ID: ruleName, Severity: models.Error,
		Summary: "An object written for Terraform or Pulumi has a name.",
		Details: "kubernetes_manifest, Pulumi's patches and Pulumi's ConfigGroup find their objects by name, so generateName will not do.",
		Remedy:  "Set name instead of generateName.",
		Bad:     `metadata = {generateName = "web-"}`,
		Good:    `metadata = {name = "web"}`,
	}, {
		ID: ruleStatus, Severity: models.Error,
		Summary: "An object written for Terraform or Pulumi has no status.",
		Details: "The cluster writes the status, and both tools refuse it as input.",
		Remedy:  "Remove status.",
		Bad:     `{apiVersion = "v1", kind = "Namespace", metadata.name = "shop", status.phase = "Active"}`,
		Good:    `{apiVersion = "v1", kind = "Namespace", metadata.name = "shop"}`,
	}, {
		ID: ruleTerraformPatch, Severity: models.Error,
		Summary: "Terraform output holds whole objects, not patches.",
		Details: "kubernetes_manifest refuses to create an object that exists, and deletes the whole object on destroy.",
		Remedy:  "Write the whole object, or build the package as yaml or pulumi.",
		Bad:     `svcc.ServicePatch {name = "web", labels.team = "shop"}`,
		Good:    `svcc.Service {name = "web", labels.team = "shop", ports = [{port = 80}]}`,
	}, {
		ID: ruleTerraformUnicode, Severity: models.Error,
		Summary: "Strings written for Terraform are in Unicode form NFC.",
		Details: "Terraform normalises every string and key, so the cluster would get other bytes than the source has.",
		Remedy:  "Use composed characters, or build the package in another format.",
		Bad:     `annotations.note = "cafe\u0301"`,
		Good:    `annotations.note = "caf\u00e9"`,
	}, {
		ID: rulePulumiFunction, Severity: models.Error,
		Summary: "No key in a Pulumi program reads as a function call.",
		Details: "Pulumi YAML reserves keys that start with fn::, and has no way to escape one.",
		Remedy:  "Rename the key, or build the package in another format.",
		Bad:     `spec = {"fn::join" = "a"}`,
		Good:    `spec = {join = "a"}`,
	}, {
		ID: rulePulumiNumber, Severity: models.Error,
		Summary: "Integers in a Pulumi program are at most 2^53.",
		Details: "Pulumi holds every number as a 64-bit float, which rounds larger integers.",
		Remedy:  "Write the number as a string if the field allows, or build the package in another format.",
		Bad:     `spec.id = 9007199254740993`,
		Good:    `spec.id = "9007199254740993"`,
	}}
}
