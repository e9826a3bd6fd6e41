package compiler

import "github.com/svcc-dev/svcc/models"

const (
	ruleImportExpression = "input/import-expression"
	ruleImportDiffers    = "input/import-differs"
	ruleImportNotWritten = "input/import-not-written"

	differsHelp = "correct the value if it is a mistake; if the output directory has KCL or settings of its own, try an empty one"
)

func importRules() []models.Rule {
	resource := func(name string) string {
		return "resource \"kubernetes_service_v1\" \"web\" {\n  metadata {\n    name = " + name +
			"\n  }\n  spec {\n    port {\n      port = 80\n    }\n  }\n}\n"
	}
	return []models.Rule{{
		ID: ruleImportExpression, Severity: models.Error,
		Summary: "A Terraform value that is imported must be known, a variable, or a template of those.",
		Details: "Any other expression has its value only when Terraform runs, so the KCL could not be shown to mean the same.",
		Remedy:  "Replace the expression with a literal or a variable, import the file, and write the logic in KCL.",
		Bad:     resource("random_pet.web.id"), Good: resource("var.name"),
	}, {
		ID: ruleImportDiffers, Severity: models.Error,
		Summary: "Imported KCL must build to the objects that it was made from.",
		Details: "Import compiles each package before it writes it. An input that comes back changed, or not at all, is left out.",
		Remedy:  "Correct the value that the finding names, or import into a directory with no KCL or settings of its own.",
		Bad:     `{"apiVersion": "v1", "kind": "Service", "metadata": {"name": "web", "name": "api"}}` + "\n",
		Good:    `{"apiVersion": "v1", "kind": "Service", "metadata": {"name": "web"}}` + "\n",
	}, {
		ID: ruleImportNotWritten, Severity: models.Error,
		Summary: "An imported file must be new, and writable within the output directory.",
		Details: "A file that is already there may have been edited since it was imported.",
		Remedy:  "Pass --force to replace the file, or choose another output directory.",
		Bad:     "svcc import web.yaml -o kcl\nsvcc import web.yaml -o kcl\n",
		Good:    "svcc import web.yaml -o kcl\nsvcc import web.yaml -o kcl --force\n",
	}}
}
