package kcl

import (
	"path/filepath"
	"testing"

	"kcl-lang.io/lib/go/api"
	"kcl-lang.io/lib/go/native"
)

func TestOptionValuesAreReadAsKCLDoes(t *testing.T) {
	content := "kcl_options:\n"
	for _, value := range []string{"80", "0x50", "0o17", "+1", "-0x1", ".5", "1.", "010", "1_000", "'0x50'", "yes", "True", "2024-01-02", "[+1, a]"} {
		content += "- key: k\n  value: " + value + "\n"
	}
	root := sourceTree(t, map[string]string{settingsFileName: content})
	path := filepath.Join(root, settingsFileName)
	want, err := native.NewNativeServiceClient().LoadSettingsFiles(&api.LoadSettingsFilesArgs{WorkDir: root, Files: []string{path}})
	got := readSettingsFile(path, nil).options
	if err != nil || len(got) != len(want.KclOptions) {
		t.Fatal(got, want, err)
	}
	for i, option := range want.KclOptions {
		if got[i].Value != option.Value {
			t.Errorf("got %s, want %s", got[i].Value, option.Value)
		}
	}
}
