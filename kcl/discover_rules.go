package kcl

import "github.com/svcc-dev/svcc/models"

const (
	ruleMissingEntry      = "kcl/missing-entry"
	ruleMissingDependency = "kcl/missing-dependency"
	ruleInvalidMod        = "kcl/invalid-mod"
	ruleInvalidSettings   = "kcl/invalid-settings"
	ruleUnknownSetting    = "kcl/unknown-setting"
)

func definitionError(rule string, position models.Position, message, help string) models.Finding {
	return models.Finding{Rule: rule, Severity: models.Error, Message: message, Help: help, Position: position}
}

// packageRules describes the findings about how a package is defined.
func packageRules() []models.Rule {
	return append([]models.Rule{{
		ID: ruleMissingEntry, Severity: models.Error,
		Summary: "Every entry of a package must exist.",
		Details: "KCL passes over an entry that it cannot find, so the Services in it would vanish from the output.",
		Remedy:  "Correct the path in kcl.yaml or kcl.mod, or remove the entry.",
		Bad:     "kcl_cli_configs:\n  files: [main.k, mian.k]\n",
		Good:    "kcl_cli_configs:\n  files: [main.k]\n",
	}, {
		ID: ruleMissingDependency, Severity: models.Error,
		Summary: "A dependency that the program uses must be on this machine.",
		Details: "svcc downloads nothing. It looks at a dependency's path, in vendor/ and in the KCL package cache.",
		Remedy:  "Run `kcl mod update`, correct the path, or pass -E NAME=DIR.",
		Bad:     "[dependencies]\nshared = { path = \"../nowhere\" }\n",
		Good:    "[dependencies]\nshared = { path = \"../shared\" }\n",
	}, {
		ID: ruleInvalidMod, Severity: models.Error,
		Summary: "kcl.mod must be readable TOML with values of the right types.",
		Details: "It can hold a package's entries, options and dependencies, so the program is unknown without it.",
		Remedy:  "Correct the line that the finding shows.",
		Bad:     "[profile]\nentries = \"main.k\"\n",
		Good:    "[profile]\nentries = [\"main.k\"]\n",
	}, {
		ID: ruleInvalidSettings, Severity: models.Error,
		Summary: "kcl.yaml, other settings files and stack.yaml must be readable YAML with values of the right types.",
		Details: "They can hold a package's entries, options and cluster, so the result is unknown without them.",
		Remedy:  "Correct the line that the finding shows.",
		Bad:     "kcl_options:\n  env: prod\n",
		Good:    "kcl_options:\n  - {key: env, value: prod}\n",
	}, {
		ID: ruleUnknownSetting, Severity: models.Warning,
		Summary: "A key in a settings file should not be a misspelling of one that KCL knows.",
		Details: "KCL ignores keys that it does not know, so the files or options under one have no effect.",
		Remedy:  "Correct the spelling.",
		Bad:     "kcl_option:\n  - {key: env, value: prod}\n",
		Good:    "kcl_options:\n  - {key: env, value: prod}\n",
	}}, konfigRules()...)
}
