package emit

import "github.com/svcc-dev/svcc/models"

const ruleUnwritable = "input/unwritable-value"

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
	}}
}
