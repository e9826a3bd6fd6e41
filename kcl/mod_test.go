package kcl

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/svcc-dev/svcc/models/fspath"
)

func TestDependencies(t *testing.T) {
	root := sourceTree(t, map[string]string{
		"checkout/kcl.mod":    "[package]\nname = 'suite'",
		"checkout/app/main.k": "",
		"checkout/app/kcl.mod": `[dependencies]
my-lib = { path = "../lib" }
suite = { path = "../../suite" }
k8s = "1.31.2"
tagged = { git = "https://example.com/repo.git", tag = "v1" }
pinned = { git = "https://example.com/pinned", commit = "abc123" }
inner = { git = "https://example.com/many.git", branch = "main", package = "inner" }
renamed = { oci = "oci://example.com/acme/hello", tag = "0.1.0" }
floating = { oci = "oci://example.com/acme/floating" }
vendored = "1.0.0"
flagged = "1.0.0"
stale = "2.0.0"
`,
		"checkout/app/kcl.mod.lock":                  "[dependencies.deep]\nversion = '1.2.0'\n[dependencies.floating]\noci_tag = '3.0.0'\n[dependencies.stale]\nversion = '1.0.0'",
		"checkout/app/vendor/vendored_1.0.0/kcl.mod": "",
		"checkout/lib/kcl.mod":                       "[dependencies]\nk8s = '1.28'\ndeep = '1.0.0'\napp = { path = '../app' }",
		"mine/kcl.mod":                               "",
		"cache/k8s_1.31.2/kcl.mod":                   "", "cache/k8s_1.28/kcl.mod": "", "cache/repo_v1/kcl.mod": "",
		"cache/pinned_abc123/kcl.mod": "", "cache/many_main/a/b/kcl.mod": "[package]\nname = 'inner'",
		"cache/hello_0.1.0/kcl.mod": "", "cache/floating_3.0.0/kcl.mod": "", "cache/vendored_1.0.0/kcl.mod": "",
		"cache/flagged_1.0.0/kcl.mod": "", "cache/deep_1.0.0/kcl.mod": "", "cache/deep_1.2.0/kcl.mod": "",
		"cache/stale_1.0.0/kcl.mod": "", "cache/stale/kcl.mod": "[package]\nversion = '1.0.0'",
	})
	t.Setenv("KCL_PKG_PATH", filepath.Join(root, "cache"))
	p := discoverIn(t, root, Request{Paths: []string{"checkout/app"}, External: []string{"flagged=mine"}})[0]
	got := map[string]string{}
	for name, dir := range p.External {
		got[name] = fspath.Relative(root, dir)
	}
	want := map[string]string{
		"my_lib": "checkout/lib", "app": "checkout/app", "suite": "checkout", "k8s": "cache/k8s_1.31.2", "tagged": "cache/repo_v1",
		"pinned": "cache/pinned_abc123", "inner": "cache/many_main/a/b", "renamed": "cache/hello_0.1.0", "floating": "cache/floating_3.0.0",
		"vendored": "checkout/app/vendor/vendored_1.0.0", "flagged": "mine", "deep": "cache/deep_1.2.0",
	}
	if !maps.Equal(got, want) {
		t.Errorf("got  %v\nwant %v", got, want)
	}
	if _, missing := p.unavailable["stale"]; !missing || len(p.unavailable) != 1 {
		t.Errorf("unavailable: %v", p.unavailable)
	}
}

func TestMissingDependencyMattersOnlyWhenImported(t *testing.T) {
	t.Setenv("KCL_PKG_PATH", t.TempDir())
	root := sourceTree(t, map[string]string{
		"kcl.mod":  "[dependencies]\n# k8s is large\nsvcc = '0.1.0'\nk8s = '1.31.2'\n",
		"a/main.k": "import svcc\n'''\nimport k8s\n'''",
		"b/main.k": "\nimport k8s.api.core.v1\nimport k8s.api.apps.v1",
	})
	packages := discoverIn(t, root, Request{})
	if findings := slices.Concat(packages[0].Findings, newScanner().scan(packages[0]).Findings); len(findings) > 0 {
		t.Errorf("unused dependency reported: %v", findings)
	}
	findings := newScanner().scan(packages[1]).Findings
	if len(findings) != 1 {
		t.Fatalf("got %v", findings)
	}
	if f := findings[0]; f.Rule != ruleMissingDependency || f.Line != 4 || f.Related[0].Line != 2 || !strings.Contains(f.Help, "-E k8s=DIR") {
		t.Errorf("got %+v", f)
	}
}

func TestDefinitionsAreBounded(t *testing.T) {
	for _, content := range []string{"a = " + strings.Repeat("[", 1<<20), strings.Repeat("a.", 1<<15) + "a = 1", strings.Repeat("#", maxDefinitionSize+1)} {
		path := filepath.Join(sourceTree(t, map[string]string{modFileName: content}), modFileName)
		if findings := readModuleFile(path, nil).findings; len(findings) != 1 || !strings.Contains(findings[0].Message, "the limit of") {
			t.Errorf("%.20s: got %+v", content, findings)
		}
	}
}
