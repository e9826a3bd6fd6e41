package kcl

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestDraftsAreMatchedOnlyByModestGlobs(t *testing.T) {
	for entry, want := range map[string]string{"*.k": "", strings.Repeat("{a,a}", 45) + "*.k": "alternatives in braces"} {
		root := sourceTree(t, map[string]string{settingsFileName: "kcl_cli_configs:\n  files: ['" + entry + "']"})
		drafter, err := NewDrafter(Request{Dir: root})
		if err != nil {
			t.Fatal(err)
		}
		pkg, err := drafter.Package(root, []string{filepath.Join(root, strings.Repeat("a", 44)+".k")})
		if err != nil {
			t.Fatal(err)
		}
		got := describe(&Result{Findings: pkg.Findings})
		if !strings.HasSuffix(got, want) || (want == "") != (len(pkg.Files) == 1 && got == "") {
			t.Errorf("%s: got %v and %q", entry, pkg.Files, got)
		}
	}
}
