package compiler_test

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/svcc-dev/svcc/compiler"
)

// checkout is a repository that a test edits, and builds with a cache of its own.
type checkout struct {
	*testing.T
	options compiler.Options
}

func newCheckout(t *testing.T, files map[string]string) *checkout {
	t.Setenv("SVCC_CACHE_DIR", t.TempDir())
	c := &checkout{t, compiler.Options{Dir: t.TempDir(), Paths: []string{"."}, AllowEmpty: true}}
	for name, content := range files {
		c.write(name, content)
	}
	return c
}

func (c *checkout) must(err error) {
	if c.Helper(); err != nil {
		c.Fatal(err)
	}
}

func (c *checkout) path(name string) string { return filepath.Join(c.options.Dir, name) }

// write gives every file the same time, so that only content can tell an edit.
func (c *checkout) write(name, content string) {
	path, stamp := c.path(name), time.Unix(1e9, 0)
	c.must(errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(content), 0o666), os.Chtimes(path, stamp, stamp)))
}

// build returns all that a user would see.
func (c *checkout) build(noCache bool) string {
	options := compiler.BuildOptions{Options: c.options, KeepGoing: true}
	options.NoCache = noCache
	built, err := compiler.Build(c.Context(), options)
	c.must(err)
	seen := fmt.Sprintf("%s%s%+v\n", built.Output, built.Printed, built.Summary)
	for _, f := range built.Findings {
		seen += fmt.Sprintln(f.Position, f.Rule, f.Severity, f.Message, f.Help, f.Field)
		for _, related := range f.Related {
			seen += fmt.Sprintln(related.Position, related.Message)
		}
	}
	return seen
}

// restore is CI's fresh checkout: other paths, new times, and of the cache only its results.
func (c *checkout) restore() {
	dir, cache := c.TempDir(), c.TempDir()
	c.must(os.CopyFS(dir, os.DirFS(c.options.Dir)))
	c.must(os.CopyFS(filepath.Join(cache, "results"), os.DirFS(filepath.Join(compiler.CacheDir(), "results"))))
	c.must(os.RemoveAll(c.options.Dir))
	c.options.Dir = dir
	c.Setenv("SVCC_CACHE_DIR", cache)
}

// ranKCL reports whether a build since restore has started a worker, which unpacks the runtime.
func (c *checkout) ranKCL() bool {
	runtimes, err := filepath.Glob(filepath.Join(compiler.CacheDir(), "kcl-*"))
	c.must(err)
	return len(runtimes) > 0
}

func (c *checkout) entries() int {
	usage, err := compiler.InspectCache()
	c.must(err)
	return usage.Entries
}

// randomProgram draws from few texts, so that packages are often identical.
func randomProgram(random *rand.Rand) string {
	n := random.IntN(4)
	service := func(attributes string) string {
		return fmt.Sprintf("web = svcc.Service {\n    name = \"web-%d\"\n    selector = {app = \"web\"}\n    %s\n}\n", n, attributes)
	}
	bodies := []string{
		service(fmt.Sprintf("ports = [{port = 80%d}]", random.IntN(10))),
		"import lib\n" + service("ports = [{port = lib.port}]"),
		"import lib\n" + service("ports = [{port = lib.checked(80)}]"),
		"import extra\n" + service("ports = [{port = extra.port}]"),
		`print("for", option("env"))` + "\n" + service(`ports = [{port = 80}], namespace = option("env") or "dev"`),
		service("ports = [{port = 99999}]"),
		service("ports = [{port = 99999}]  # svcc:ignore api"),
		service(`ports = [{port = option("env") or "none"}]`),
		service("prots = []"),
		service("ports = [{port = 80}"),
	}
	return "import svcc\n" + bodies[random.IntN(len(bodies))]
}

func randomLibrary(random *rand.Rand) string {
	return fmt.Sprintf("port = 700%d\nchecked = lambda p: int {\n    assert p < %d0, \"too high\"\n    p\n}\n", random.IntN(10), 7+random.IntN(3))
}

func TestCachedBuildsEqualUncachedOnes(t *testing.T) {
	for seed := range uint64(2) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			random := rand.New(rand.NewPCG(seed, 7))
			c := newCheckout(t, map[string]string{"lib/lib.k": randomLibrary(random)})
			somewhere := func() string { return fmt.Sprint("app", random.IntN(8)) }
			for i := range 8 {
				c.write(fmt.Sprintf("app%d/main.k", i), randomProgram(random))
			}
			c.write("kcl.mod", "[package]\nname = \"shop\"\n")
			toggle := func(name, content string) {
				if os.Remove(c.path(name)) != nil {
					c.write(name, content)
				}
			}
			edits := map[string]func(){
				"write":  func() { c.write(somewhere()+"/main.k", randomProgram(random)) },
				"delete": func() { c.must(os.RemoveAll(c.path(somewhere()))) },
				"rename": func() { _ = os.Rename(c.path(somewhere()), c.path(somewhere()+"b")) },
				"entry":  func() { toggle(somewhere()+"/more.k", "print(\"more\")\n") },
				"same size and time": func() {
					name := somewhere() + "/main.k"
					content, _ := os.ReadFile(c.path(name))
					c.write(name, strings.Replace(string(content), `"web"`, `"api"`, 1))
				},
				"shared import":  func() { c.write("lib/lib.k", randomLibrary(random)) },
				"listing":        func() { toggle("lib/second.k", "print(\"second\")\n") },
				"missing import": func() { toggle("extra.k", "port = 443\n") },
				"option":         func() { c.options.Args = []string{fmt.Sprint("env=e", random.IntN(3))} },
				"override":       func() { c.options.Overrides = []string{fmt.Sprintf("web.namespace=\"n%d\"", random.IntN(3))} },
				"kcl.yaml": func() {
					c.options.Args = nil
					c.write(somewhere()+"/kcl.yaml", fmt.Sprintf("kcl_options:\n- {key: env, value: y%d}\n", random.IntN(3)))
				},
				"rules": func() { toggle("svcc.yaml", "disable: [api]\n") },
				"move":  c.restore,
			}
			c.build(false)
			names := slices.Repeat(slices.Sorted(maps.Keys(edits)), 2)
			random.Shuffle(len(names), func(i, j int) { names[i], names[j] = names[j], names[i] })
			for step, name := range names {
				edits[name]()
				want := c.build(true)
				if got := c.build(false); got != want {
					t.Fatalf("step %d, %s: cached:\n%s\nuncached:\n%s", step, name, got, want)
				}
				if step%3 > 0 {
					continue
				}
				c.restore()
				if got := c.build(false); got != want || c.ranKCL() {
					t.Fatalf("step %d, %s: ran KCL: %t; restored:\n%s\nuncached:\n%s", step, name, c.ranKCL(), got, want)
				}
			}
		})
	}
}

func TestIdenticalPackagesKeepTheirOwnNames(t *testing.T) {
	c := newCheckout(t, map[string]string{"first/main.k": "x = 1\n"})
	c.options.Overrides = []string{"not an override"}
	c.build(false)
	c.must(os.Rename(c.path("first"), c.path("second")))
	c.restore()
	if seen := c.build(false); !strings.Contains(seen, `package "second"`) || strings.Contains(seen, "first") || c.ranKCL() {
		t.Errorf("ran KCL: %t; saw:\n%s", c.ranKCL(), seen)
	}
}

func TestOneEditEvaluatesOnePackage(t *testing.T) {
	c := newCheckout(t, map[string]string{"a/main.k": "x = 1\n", "b/main.k": "x = 2\n"})
	if c.build(true); c.entries() != 0 {
		t.Error("NoCache stored a result")
	}
	c.build(false)
	c.write("b/main.k", "x = 3\n")
	if c.build(false); c.entries() != 3 {
		t.Errorf("%d entries, want 3", c.entries())
	}
	c.restore()
	if c.build(true); !c.ranKCL() {
		t.Error("NoCache used a result")
	}
}

func TestWhatIsNotCached(t *testing.T) {
	for name, program := range map[string]string{
		"clock":   "import datetime\nx = datetime.now()\n",
		"random":  "import crypto\nx = crypto.uuid()\n",
		"file":    "import file\nx = file.read(\"main.k\")\n",
		"timeout": "x = [0 for a in range(9999) for b in range(9999) if False]\n",
	} {
		c := newCheckout(t, map[string]string{"main.k": program})
		if name == "timeout" {
			c.options.Timeout = 50 * time.Millisecond
		}
		if c.build(false); c.entries() != 0 {
			t.Errorf("%s: cached", name)
		}
	}
}

func TestCacheDoesNotBypassTheSandbox(t *testing.T) {
	outside := filepath.Join(t.TempDir(), "outside.txt")
	c := newCheckout(t, map[string]string{"kcl.yaml": fmt.Sprintf("kcl_cli_configs:\n  files: [%q]\n", outside)})
	c.must(os.WriteFile(outside, []byte("print(\"outside text\")\n"), 0o666))
	c.options.Readable = []string{outside}
	if seen := c.build(false); !strings.Contains(seen, "outside text") || c.entries() != 1 {
		t.Fatalf("%d entries after:\n%s", c.entries(), seen)
	}
	c.options.Readable = nil
	if seen := c.build(false); !strings.Contains(seen, "kcl/host-access") || strings.Contains(seen, "outside text") {
		t.Errorf("not refused:\n%s", seen)
	}
}
