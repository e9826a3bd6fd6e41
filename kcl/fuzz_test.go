package kcl

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
)

// FuzzSourceScans covers all that reads KCL without the runtime's parser.
func FuzzSourceScans(f *testing.F) {
	f.Add("import manifests as m\nimport file\nif a:\n  m.yaml_stream([x])\nsvcc.Service {name = \"${file.read('a')}\"} # c\n")
	f.Add("schema A(svcc.Service):\n  a: str = '''x'''\ntype B = A\ns = A {} | {\\\n}\n[k for k in s]")
	f.Fuzz(func(t *testing.T, text string) {
		file := newInputFile("main.k", []byte(text))
		factsOf(file.Content)
		for _, use := range impureCalls(file.code, file, systemImport{"file", "file"}) {
			positionAt(file, use.offset)
		}
		captured, streams := captureOutput(file.Content, 0, file.imports)
		if bytes.Count(captured, []byte("\n")) != bytes.Count(file.Content, []byte("\n")) || streams > countStreamCalls(file.Content) {
			t.Errorf("capturing moved lines or made up a stream: %q", captured)
		}
	})
}

func fuzzDefinition(f *testing.F, name string, read func(path string) settings) {
	path := filepath.Join(f.TempDir(), name)
	f.Fuzz(func(t *testing.T, content string) {
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		for _, finding := range read(path).findings {
			if finding.File != path || finding.Message == "" || finding.Line < 0 {
				t.Errorf("a finding lacks its message or its place: %+v", finding)
			}
		}
	})
}

func FuzzModuleFile(f *testing.F) {
	f.Add("[package]\nname = \"a\"\n[dependencies]\nk8s = \"1.2\"\nb = {path = \"../b\"}\n[profile]\nentries = [\"a.k\"]\noptions = [\"a=1\", \"b\"]\n")
	fuzzDefinition(f, modFileName, func(path string) settings { return settings{findings: readModuleFile(path, nil).findings} })
}

func FuzzSettingsFile(f *testing.F) {
	f.Add("kcl_cli_configs:\n  files: [a.k]\n  package_maps: {a: b}\n  sort_keys: true\nkcl_options:\n- &a {key: a, value: {b: [1, !!int x]}}\n- {<<: [*a], key: b}\n")
	fuzzDefinition(f, settingsFileName, func(path string) settings { return readSettingsFile(path, nil) })
}
