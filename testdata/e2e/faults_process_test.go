//go:build linux

package e2e

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/svcc-dev/svcc/testdata/e2e/harness"
)

// faultPatience is how long to wait for what should happen at once.
const faultPatience = 30 * time.Second

// strangerID is a user with no rights and no passwd entry.
const strangerID = 54321

// faultSite is a directory with sources, and a cache and temporary files of its own.
type faultSite struct {
	t   *testing.T
	dir string
	env []string
	// user, if set, is who runs svcc.
	user   *syscall.Credential
	binary string
}

func newFaultSite(t *testing.T, packages int) *faultSite {
	files := map[string]string{"tmp/.keep": ""}
	for i := range packages {
		files[fmt.Sprintf("src/p%d/main.k", i)] = fmt.Sprintf(
			"import svcc\ns = svcc.Service {name = \"p%d\", ports = [{port = option(\"port\") or 80}]}\n", i)
	}
	dir := harness.Tree(t, files)
	return &faultSite{t: t, dir: dir, binary: harness.Binary(t), env: []string{"SVCC_CACHE_DIR=" + dir + "/cache", "TMPDIR=" + dir + "/tmp"}}
}

func (s *faultSite) path(name string) string { return filepath.Join(s.dir, name) }

func (s *faultSite) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

// dropRoot makes file permissions count, by giving the site to a stranger.
func (s *faultSite) dropRoot() {
	if os.Getuid() != 0 {
		return
	}
	s.must(os.WriteFile(s.path("svcc"), []byte(harness.ReadFile(s.t, s.binary)), 0o755))
	s.must(os.Chmod(filepath.Dir(s.dir), 0o755))
	s.must(filepath.WalkDir(s.dir, func(path string, _ fs.DirEntry, _ error) error { return os.Chown(path, strangerID, strangerID) }))
	s.binary, s.user = s.path("svcc"), &syscall.Credential{Uid: strangerID, Gid: strangerID}
}

// files returns the files below a directory of the site, with their content.
func (s *faultSite) files(dir string) map[string]string {
	files := map[string]string{}
	tree := os.DirFS(s.path(dir))
	s.must(fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[name] = harness.ReadFile(s.t, s.path(dir+"/"+name))
		}
		return err
	}))
	return files
}

// faultRun is svcc in a process group of its own, which its workers share.
type faultRun struct {
	*exec.Cmd
	site   *faultSite
	stderr strings.Builder
}

func (s *faultSite) command(args ...string) *faultRun {
	r := &faultRun{Cmd: exec.Command(s.binary, args...), site: s}
	r.Dir, r.Env, r.Stderr = s.dir, s.env, &r.stderr
	r.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Credential: s.user}
	return r
}

func (r *faultRun) start() *faultRun {
	r.site.t.Helper()
	r.site.must(r.Start())
	return r
}

func (s *faultSite) succeed(args ...string) {
	s.t.Helper()
	s.command(args...).start().expect(0, "")
}

// wait returns the exit code, or -1 after a fatal signal. However svcc ends, it
// must show no stack trace and leave no worker.
func (r *faultRun) wait() int {
	t := r.site.t
	t.Helper()
	watchdog := time.AfterFunc(faultPatience, func() { _ = r.Process.Kill() })
	_ = r.Wait() // The exit code says what there is to say.
	if !watchdog.Stop() {
		t.Fatalf("%s did not end\n%s", r, &r.stderr)
	}
	if regexp.MustCompile(`goroutine \d|panic|RUST_BACKTRACE|\.(go|rs):\d`).MatchString(r.stderr.String()) {
		t.Errorf("%s shows a stack trace:\n%s", r, &r.stderr)
	}
	waitUntil(t, "the workers end", func() bool { return len(r.workers()) == 0 })
	return r.ProcessState.ExitCode()
}

func (r *faultRun) expect(code int, message string) {
	r.site.t.Helper()
	if got := r.wait(); got != code || !strings.Contains(r.stderr.String(), message) {
		r.site.t.Fatalf("%s: exit %d, want %d and %q in:\n%s", r, got, code, message, &r.stderr)
	}
}

// workers returns the processor time, in ticks, of each other live member of the group.
func (r *faultRun) workers() map[int]int {
	workers := map[int]int{}
	stats, _ := filepath.Glob("/proc/[0-9]*/stat")
	for _, path := range stats {
		stat, _ := os.ReadFile(path)
		pid, _ := strconv.Atoi(filepath.Base(filepath.Dir(path)))
		fields := strings.Fields(string(stat)[strings.LastIndexByte(string(stat), ')')+1:])
		if len(fields) > 11 && fields[0] != "Z" && fields[2] == strconv.Itoa(r.Process.Pid) && pid != r.Process.Pid {
			workers[pid], _ = strconv.Atoi(fields[11])
		}
	}
	return workers
}

// busyWorker waits for a worker that is well into an evaluation.
func (r *faultRun) busyWorker() (busy int) {
	waitUntil(r.site.t, "a worker is busy", func() bool {
		for pid, ticks := range r.workers() {
			if ticks > 25 {
				busy = pid
			}
		}
		return busy != 0
	})
	return busy
}

func waitUntil(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(faultPatience); !done(); time.Sleep(200 * time.Microsecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}
