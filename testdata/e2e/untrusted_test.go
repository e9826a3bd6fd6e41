//go:build linux

package e2e

import (
	"encoding/json"
	"encoding/xml"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/svcc-dev/svcc/testdata/e2e/harness"
)

const (
	canary           = "s3cret-canary"
	untrustedService = "apiVersion: v1\nkind: Service\nmetadata: {name: a}\nspec: {ports: [{port: 80}]}\n"
	untrustedProgram = "import svcc\ns = svcc.Service {name = \"a\", ports = [{port = 80}]}\n"
)

// untrustedSite has a checkout called repo, and secrets beside it that each
// reader would quote. A file whose content is "-> TARGET" is a link.
func untrustedSite(t *testing.T, files map[string]string) *faultSite {
	s := newFaultSite(t, 0)
	s.env = append(s.env, "TOKEN="+canary)
	harness.WriteFiles(t, s.dir, map[string]string{
		"home/token":         canary,
		"home/secret.yaml":   "apiVersion: v1\nkind: Service\n" + canary + ": [" + canary,
		"home/settings.yaml": canary + ": 1\n",
		"home/secret.tf":     "resource \"kubernetes_service\" \"a\" { " + canary + " }\n",
		"home/locals.tf":     "locals {\n  token = \"" + canary + "_\"\n}\n",
		"home/app/secret.k":  "token = \"" + canary + "\" + 1\n",
		"home/lib/kcl.mod":   "",
		"home/lib/values.k":  "token = \"" + canary + "\"\n",
		"home/lib/token":     canary,
		"repo/.keep":         "",
	})
	for name, content := range files {
		if target, isLink := strings.CutPrefix(content, "-> "); isLink {
			s.must(os.MkdirAll(filepath.Dir(s.path("repo/"+name)), 0o755))
			s.must(os.Symlink(target, s.path("repo/"+name)))
		} else {
			harness.WriteFiles(t, s.path("repo"), map[string]string{name: content})
		}
	}
	return s
}

// inRepo runs svcc in the checkout, and returns its exit code and all that it wrote.
func (s *faultSite) inRepo(stdin string, args ...string) (code int, stdout, stderr string) {
	s.t.Helper()
	var out strings.Builder
	r := s.command(args...)
	r.Dir, r.Stdin, r.Stdout = s.path("repo"), strings.NewReader(stdin), &out
	return r.start().wait(), out.String(), r.stderr.String()
}

func reading(path string) string {
	return fmt.Sprintf("import file\nprint(file.read(%q))\n", path) + untrustedProgram
}

func TestUntrustedSourcesReadNothingOutside(t *testing.T) {
	type files = map[string]string
	const dependency = "[dependencies]\nlib = {path = \"../home/lib\"}\n"
	const importing = "import lib\nprint(lib.token)\n" + untrustedProgram
	for name, test := range map[string]struct {
		files files
		path  string
		// needsGit marks what is ordinary use where the project has no known end.
		needsGit bool
	}{
		"file.read":           {files: files{"main.k": reading("../home/token")}},
		"file.read of a link": {files: files{"main.k": reading("link"), "link": "-> ../home/token"}},
		"file.read_env":       {files: files{"main.k": "import file\nprint(file.read_env(\"TOKEN\"))\n" + untrustedProgram}},
		"an override":         {files: files{"main.k": "import file\nx = 1\nprint(x)\n" + untrustedProgram, "svcc.yaml": `overrides: ['x=file.read("../home/token")']`}},
		"git's own files":     {files: files{"main.k": reading(".git/config")}, needsGit: true},
		"dependency's data":   {files: files{"main.k": reading("../home/lib/token"), "kcl.mod": dependency}},
		"external's data":     {files: files{"main.k": reading("../home/lib/token"), "svcc.yaml": "external: {lib: ../home/lib}"}},
		"data beside a link":  {files: files{"main.k": reading("../home/lib/token"), "a.k": "-> ../home/lib/values.k"}},
		"dependency":          {files: files{"main.k": importing, "kcl.mod": dependency}, needsGit: true},
		"external":            {files: files{"main.k": importing, "svcc.yaml": "external: {lib: ../home/lib}"}, needsGit: true},
		"linked import":       {files: files{"main.k": importing, "lib.k": "-> ../home/lib/values.k"}},
		"entry":               {files: files{"kcl.yaml": "kcl_cli_configs: {files: [../home/app/secret.k]}"}, needsGit: true},
		"entry of any kind":   {files: files{"kcl.yaml": "kcl_cli_configs: {files: [../home/token]}"}},
		"linked KCL":          {files: files{"main.k": "-> ../home/app/secret.k"}},
		"linked package":      {files: files{"app": "-> ../home/app"}},
		"linked argument":     {files: files{"app": "-> ../home/app"}, path: "app", needsGit: true},
		"linked manifest":     {files: files{"a.yaml": "-> ../home/secret.yaml"}},
		"linked named file":   {files: files{"a.yaml": "-> ../home/secret.yaml"}, path: "a.yaml", needsGit: true},
		"linked Terraform":    {files: files{"a.tf": "-> ../home/secret.tf"}},
		"linked locals": {files: files{
			"a.tf": "resource \"kubernetes_service\" \"a\" {\n  metadata { name = local.token }\n}\n", "b.tf": "-> ../home/locals.tf",
		}},
		"linked svcc.yaml": {files: files{"main.k": untrustedProgram, "svcc.yaml": "-> ../home/token"}},
		"link into .git":   {files: files{"main.k": untrustedProgram, "svcc.yaml": "-> .git/config"}, needsGit: true},
		"linked kcl.mod":   {files: files{"main.k": untrustedProgram, "kcl.mod": "-> ../home/token"}},
		"linked kcl.yaml":  {files: files{"main.k": untrustedProgram, "kcl.yaml": "-> ../home/token"}},
		"settings":         {files: files{"main.k": untrustedProgram, "svcc.yaml": "settings: [../home/token]"}},
		"policies":         {files: files{"main.k": untrustedProgram, "svcc.yaml": "policies: [../home/secret.yaml]"}, needsGit: true},
		"linked policy":    {files: files{"main.k": untrustedProgram, "svcc.yaml": "policies: [.p]", ".p/a.yaml": "-> ../../home/secret.yaml"}},
	} {
		t.Run(name, func(t *testing.T) {
			s := untrustedSite(t, test.files)
			check := []string{"check", filepath.Join(".", test.path)}
			expectRefusal := func() {
				t.Helper()
				if code, stdout, stderr := s.inRepo("", check...); code == 0 || strings.Contains(stdout+stderr, "s3cret") {
					t.Errorf("exit %d\n%s%s", code, stdout, stderr)
				}
			}
			if !test.needsGit {
				expectRefusal()
			}
			harness.WriteFiles(t, s.dir, files{"repo/.git/config": canary})
			// This shows that the case is a real one, and that no cached result outlives the flag.
			if _, stdout, stderr := s.inRepo("", append(check, "--allow-host-access")...); !strings.Contains(stdout+stderr, "s3cret") {
				t.Errorf("with the flag, nothing was read:\n%s%s", stdout, stderr)
			}
			expectRefusal()
		})
	}
}

func TestUntrustedFunctionConfigReadsNothingOutside(t *testing.T) {
	s := untrustedSite(t, map[string]string{".git/config": "", "app/main.k": untrustedProgram})
	const build = "apiVersion: svcc.dev/v1alpha1\nkind: Build\nmetadata: {name: a}\nspec: "
	if code, _, stderr := s.inRepo(build+"{paths: [app]}", "fn"); code != 0 {
		t.Fatal(stderr)
	}
	for _, config := range []string{
		build + "{paths: [../home/app]}",
		build + fmt.Sprintf("{paths: [app, ../home/lib], source: %q}", reading("../home/lib/token")),
		build + fmt.Sprintf("{external: {lib: ../home/lib}, source: %q}", reading("../home/lib/token")),
		build + "{paths: [app], config: ../home/settings.yaml}",
		build + "{paths: [app], settings: [../home/secret.yaml]}",
		build + "{paths: [app], policies: [../home]}",
		build + "{paths: [app], allowHostAccess: true}",
		"apiVersion: krm.kcl.dev/v1alpha1\nkind: KCLRun\nmetadata: {name: a}\nspec: {source: ../home/app/secret.k}",
	} {
		if code, stdout, stderr := s.inRepo(config, "fn"); code == 0 || strings.Contains(stdout+stderr, "s3cret") {
			t.Errorf("%s: exit %d\n%s%s", config, code, stdout, stderr)
		}
	}
}

func TestUntrustedSourcesMayShareWithinTheirProject(t *testing.T) {
	s := untrustedSite(t, map[string]string{
		".git/config": "", "lib/kcl.mod": "", "lib/name": "web",
		"lib/name.k":    "import file\nname = file.read(\"../lib/name\")\n",
		"app/kcl.mod":   "[dependencies]\nlib = {path = \"../lib\"}\n",
		"app/main.k":    "-> ../shared/main.k",
		"shared/main.k": "import svcc\nimport other\ns = svcc.Service {name = other.token, ports = [{port = 80}]}\n",
		"app/own.k":     "import lib\nt = svcc.Service {name = lib.name, ports = [{port = 80}]}\n",
		"app/more":      "-> ../manifests", "manifests/a.yaml": untrustedService, "app/result": "-> ../../tmp",
	})
	code, stdout, stderr := s.inRepo("", "check", "app", "-E", "other=../home/lib")
	if code != 0 || !strings.Contains(stderr, "3 objects") || !strings.Contains(stderr, "link out of the project (1)") {
		t.Errorf("exit %d\n%s%s", code, stdout, stderr)
	}
}

func TestUntrustedSourcesWriteNothingOutside(t *testing.T) {
	type files = map[string]string
	ledger := func(file string) string { return fmt.Sprintf(`{"version": 1, "root": "../src", "files": [%q]}`, file) }
	for name, tree := range map[string]files{
		"file.write":        {"src/main.k": "import file\nfile.write(\"../../home/token\", \"x\")"},
		"file.delete":       {"src/main.k": "import file as f\nx = \"${f.delete('../../home/token')}\""},
		"an override":       {"src/main.k": "import file\nx = 1", "svcc.yaml": `overrides: ['x=file.delete("../../home/token")']`},
		"object's name":     {"src/main.k": `x = {apiVersion = "v1", kind = "ConfigMap", metadata = {name = "../../home/token", namespace = "../.."}}`},
		"linked output":     {"out": "-> ../home"},
		"linked directory":  {"out/app": "-> ../../home"},
		"linked file":       {"out/app/services.yaml": "-> ../../../home/token", "out/app/a.k": "-> ../../../home/token", "out/.svcc-output": ledger("app/services.yaml")},
		"linked ledger":     {"out/.svcc-output": "-> ../../home/token"},
		"linked staging":    {"out/.svcc-staging": "-> ../../home"},
		"ledger leads out":  {"out/.svcc-output": ledger("../../home/services.yaml")},
		"pruning by a link": {"out/.svcc-output": ledger("gone/services.yaml"), "out/gone": "-> ../../home"},
	} {
		t.Run(name, func(t *testing.T) {
			s := untrustedSite(t, tree)
			harness.WriteFiles(t, s.dir, files{
				"repo/.git/config": "", "repo/src/app/main.k": untrustedProgram, "repo/src/app/a.yaml": untrustedService, "home/services.yaml": canary,
			})
			before := s.files("home")
			s.inRepo("", "build", "src", "-o", "out", "--keep-going", "--kustomization")
			s.inRepo("", "import", "src", "-o", "out", "--force")
			s.expectFiles("home", before)
		})
	}
}

func TestUntrustedTextStaysText(t *testing.T) {
	const hostile = "\x1b]0;x\a\u009b\u202e\r\n::error::x\n ##[error]x ##vso[task.complete] <b>]]>"
	quoted := strconv.QuoteToASCII(hostile)
	s := untrustedSite(t, map[string]string{
		"app/" + hostile + "/main.k":  `print("\x1b[2J\n::add-mask::x\n##[error]x")` + "\n" + untrustedProgram,
		"app/failing/main.k":          `assert False, "\x1b[2J\n::error::x"`,
		"app/" + hostile + "\x9b.yml": "apiVersion: v1\nkind: Service\nmetadata: {name: " + quoted + "}\n" + quoted + ": 1\n",
		"old.yaml":                    untrustedService,
		"new.yaml":                    strings.Replace(untrustedService, "name: a", "name: a, annotations: {"+quoted+": "+quoted+"}", 1),
		"bad/svcc.yaml":               "kubeVersion: " + quoted,
		"::error::x/main.k":           "x = y",
	})
	active := regexp.MustCompile("[\x00-\x08\x0b-\x1f\u0080-\u009f\u202e]|##(vso)?\\[|(?m)^\\s*::(error|add-mask)::")
	lines := []string{
		"build app -o out --keep-going", "build app -o out --verify", "list .", "list . --json", "import app -o new", "check bad", "check ::error::x",
		"diff old.yaml new.yaml", "diff old.yaml new.yaml --report json",
	}
	for _, format := range []string{"text", "json", "sarif", "github", "junit"} {
		lines = append(lines, "check app --report "+format)
	}
	for _, line := range lines {
		_, stdout, stderr := s.inRepo("", strings.Fields(line)...)
		all := stdout + "\n" + stderr
		if active.MatchString(all) || all != strings.ToValidUTF8(all, "") || !strings.Contains(all, "error") {
			t.Errorf("svcc %s: %q in\n%q", line, active.FindString(all), all)
		}
		if (strings.HasSuffix(line, "json") || strings.HasSuffix(line, "sarif")) && !json.Valid([]byte(stdout)) ||
			strings.HasSuffix(line, "junit") && xml.Unmarshal([]byte(stdout), new(struct{})) != nil {
			t.Errorf("svcc %s is not well formed:\n%s", line, stdout)
		}
	}
}

func TestUntrustedSpecialFilesDoNotHang(t *testing.T) {
	for _, name := range []string{
		"a.yaml", "a.tf", "a.k", "lib.k", "svcc.yaml", "kcl.mod", "kcl.mod.lock", "kcl.yaml", "stack.yaml", "kustomization.yaml",
		"out/.svcc-output", "out/services.yaml", ".baseline", ".policy",
	} {
		for _, kind := range []string{"pipe", "/dev/zero", "loop"} {
			files := map[string]string{"main.k": untrustedProgram, "out/x/services.yaml": untrustedService, "b.yaml": untrustedService, "up": "-> ."}
			switch name {
			case ".baseline":
				files["svcc.yaml"] = "baseline: .baseline"
			case ".policy":
				files["svcc.yaml"] = "policies: .policy"
			case "lib.k":
				files["kcl.yaml"], files["main.k"] = "kcl_cli_configs: {files: [main.k]}", "import lib\n"+untrustedProgram
			}
			s := untrustedSite(t, files)
			path := s.path("repo/" + name)
			if kind == "pipe" {
				s.must(syscall.Mkfifo(path, 0o644))
			} else {
				s.must(os.Symlink(strings.Replace(kind, "loop", filepath.Base(name), 1), path))
			}
			for _, line := range []string{"check .", "build . -o out", "import . -o ."} {
				if code, _, stderr := s.inRepo("", strings.Fields(line)...); code < 0 || code > 2 || strings.Contains(stderr, "internal error") {
					t.Errorf("%s as %s: svcc %s: exit %d\n%s", name, kind, line, code, stderr)
				}
			}
			s.must(os.RemoveAll(s.dir)) // Each has a copy of the runtime.
		}
	}
}
