//go:build linux

package e2e

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/svcc-dev/svcc/testdata/e2e/harness"
)

// slowProgram runs for minutes in little memory.
const slowProgram = "_n = range(3000)\nx = all a in _n { all b in _n { all c in _n { True } } }\n"

func (s *faultSite) expectFiles(dir string, want map[string]string) {
	s.t.Helper()
	if got := s.files(dir); !maps.Equal(got, want) {
		s.t.Fatalf("%s differs: it has %v, and should have %v", dir, slices.Sorted(maps.Keys(got)), slices.Sorted(maps.Keys(want)))
	}
}

func TestFaultSignalAtAnyMoment(t *testing.T) {
	s := newFaultSite(t, 30)
	// Each build changes, adds and removes files of the other.
	var builds [2][]string
	var want [2]map[string]string
	var took time.Duration
	for i := range builds {
		config := fmt.Sprintf("config%d.yaml", i)
		harness.WriteFiles(t, s.dir, map[string]string{config: fmt.Sprintf("exclude: [src/p%d*]\noptions: {port: 8%[1]d}\n", i+1)})
		builds[i] = []string{"build", "src", "-o", "out", "--kustomization", "--no-cache", "--config", config}
		started := time.Now()
		s.succeed(builds[i]...)
		took, want[i] = time.Since(started), s.files("out")
	}
	random, cutShort := rand.New(rand.NewPCG(1, 2)), 0
	for round := range 24 {
		next := round % 2
		signal := []syscall.Signal{syscall.SIGKILL, syscall.SIGINT, syscall.SIGTERM}[round%3]
		r := s.command(builds[next]...).start()
		// Writing is a small part of a build, so half of the rounds aim at it.
		if round < 12 {
			time.Sleep(time.Duration(random.Int64N(int64(took))))
		} else {
			for limit := time.Now().Add(3 * took); time.Now().Before(limit); {
				if _, err := os.Lstat(s.path("out/.svcc-staging/18")); err == nil {
					break
				}
			}
			time.Sleep(time.Duration(random.IntN(2000)) * time.Microsecond)
		}
		target := r.Process.Pid
		if toGroup := round/6%2 == 1; toGroup {
			target = -target
		}
		s.must(syscall.Kill(target, signal))
		if code := r.wait(); code == 0 {
			s.expectFiles("out", want[next])
		} else if cutShort++; code != -1 && code != 130 {
			t.Errorf("round %d: exit %d after %v\n%s", round, code, signal, &r.stderr)
		}
		for name, content := range s.files("out") {
			isOwn := strings.HasPrefix(name, ".svcc-") && filepath.Ext(filepath.Base(name)[1:]) == ""
			if !isOwn && (content == "" || content != want[0][name] && content != want[1][name]) {
				t.Errorf("round %d: %s is neither old nor new:\n%s", round, name, content)
			}
		}
		s.succeed(builds[next]...)
		s.expectFiles("out", want[next])
	}
	if cutShort == 0 {
		t.Error("no build was cut short")
	}
}

func TestFaultKillWhileUnpacking(t *testing.T) {
	for name, pattern := range map[string]string{"cache": "cache/kcl-*/.lib*.part", "tmp": "tmp/svcc-run-*/files/kcl-*/*lib*"} {
		t.Run(name, func(t *testing.T) {
			s := newFaultSite(t, 1)
			if name == "tmp" {
				s.env = s.env[1:]
			}
			harness.WriteFiles(t, s.dir, map[string]string{"slow/main.k": slowProgram})
			left := func() []string {
				found, _ := filepath.Glob(s.path(pattern))
				return found
			}
			for attempt := 0; len(left()) == 0; attempt++ {
				if attempt == 20 {
					t.Skip("the runtime is unpacked too fast to be caught at it")
				}
				s.must(os.RemoveAll(s.path("cache")))
				r := s.command("build", "slow").start()
				waitUntil(t, "unpacking starts", func() bool { return len(left()) > 0 || len(r.workers()) > 0 })
				s.must(r.Process.Kill())
				r.expect(-1, "")
			}
			s.succeed("build", "src")
			if files := left(); len(files) > 0 {
				t.Errorf("left behind: %v", files)
			}
		})
	}
}

func TestFaultWorkerAndParentDeaths(t *testing.T) {
	s := newFaultSite(t, 1)
	s.succeed("build", "src", "-o", "out")
	old := s.files("out")
	harness.WriteFiles(t, s.dir, map[string]string{"src/p0/main.k": slowProgram})
	build := []string{"build", "src", "-o", "out", "--jobs", "1", "--no-cache"}

	// A package whose worker died has not become empty, so its output stays.
	r := s.command(append(build, "--keep-going")...).start()
	s.must(syscall.Kill(r.busyWorker(), syscall.SIGKILL))
	r.expect(1, "kcl/crash")
	s.expectFiles("out", old)

	for signal, code := range map[syscall.Signal]int{syscall.SIGKILL: -1, syscall.SIGHUP: -1, syscall.SIGINT: 130} {
		r = s.command(build...).start()
		r.busyWorker()
		s.must(r.Process.Signal(signal))
		r.expect(code, "")
		s.expectFiles("out", old)
	}
}

func TestFaultInterruptWhileBlocked(t *testing.T) {
	s := newFaultSite(t, 1)
	s.succeed("build", "src", "-o", "out")
	old := s.files("out")

	for _, args := range [][]string{{"check", "-"}, {"fn"}} {
		r := s.command(args...)
		stdin, err := r.StdinPipe()
		s.must(err)
		r.start()
		// More than a pipe holds, so this returns only once svcc is reading.
		_, err = stdin.Write([]byte(strings.Repeat("# more\n", 1<<15)))
		s.must(err)
		s.must(r.Process.Signal(syscall.SIGINT))
		r.expect(130, "interrupted")
	}

	out, err := os.Open(s.path("out"))
	s.must(err)
	defer out.Close()
	s.must(syscall.Flock(int(out.Fd()), syscall.LOCK_EX))
	r := s.command("build", "src", "-o", "out", "-D", "port=81").start()
	time.Sleep(time.Second)
	s.must(r.Process.Signal(syscall.SIGINT))
	r.expect(130, "interrupted")
	s.expectFiles("out", old)
}

func TestFaultBuildsIntoOneDirectory(t *testing.T) {
	s := newFaultSite(t, 20)
	var runs []*faultRun
	for port := range 4 { // They unpack the runtime into one cache, too.
		runs = append(runs, s.command("build", "src", "-o", "out", "-D", fmt.Sprintf("port=%d", 8080+port)).start())
	}
	for _, r := range runs {
		r.expect(0, "")
	}
	got := s.files("out")
	_, port, _ := strings.Cut(got["p0/services.yaml"], "port: ")
	s.succeed("build", "src", "-o", "alone", "-D", "port="+strings.TrimSpace(port))
	s.expectFiles("alone", got)
}

// mountSmall puts a file system of that size at a directory, for this test's
// thread and the processes that it starts.
func (s *faultSite) mountSmall(dir, size string) {
	runtime.LockOSThread() // for good: the thread and its mounts end with the test
	if err := syscall.Unshare(syscall.CLONE_NEWNS); err != nil {
		s.t.Skip("needs the right to mount:", err)
	}
	s.must(syscall.Mount("", "/", "", syscall.MS_REC|syscall.MS_PRIVATE, ""))
	s.must(os.MkdirAll(s.path(dir), 0o755))
	s.must(syscall.Mount("tmpfs", s.path(dir), "tmpfs", 0, "size="+size))
	s.t.Cleanup(func() { _ = syscall.Unmount(s.path(dir), syscall.MNT_DETACH) })
}

// fill takes all the space in a directory but some pages.
func (s *faultSite) fill(dir string, spare int64) {
	filler := s.path(dir + "/filler")
	if os.WriteFile(filler, make([]byte, 32<<20), 0o644) == nil {
		s.t.Fatal("the disk is not full")
	}
	info, err := os.Stat(filler)
	s.must(err)
	s.must(os.Truncate(filler, info.Size()-spare*int64(os.Getpagesize())))
}

func TestFaultFullOutputDisk(t *testing.T) {
	s := newFaultSite(t, 6)
	s.mountSmall("disk", "4m")
	s.succeed("build", "src", "-o", "disk/out")
	old := s.files("disk/out")
	harness.WriteFiles(t, s.dir, map[string]string{"src/new/main.k": "import svcc\ns = svcc.Service {name = \"new\", ports = [{port = 1}]}\n"})
	build := []string{"build", "src", "-o", "disk/out", "-D", "port=81"}
	for _, spare := range []int64{0, 3, 7} { // With seven, only the ownership file does not fit.
		s.fill("disk", spare)
		s.command(build...).start().expect(2, "no space left")
		s.expectFiles("disk/out", old)
	}
	s.must(os.Remove(s.path("disk/filler")))
	s.succeed(build...)
	s.succeed(append(build, "--verify")...)
}

func TestFaultFullCacheDisk(t *testing.T) {
	s := newFaultSite(t, 3)
	s.mountSmall("cache", "24m")
	s.fill("cache", 100)
	s.succeed("build", "src", "-o", "out")
	s.expectFiles("tmp", map[string]string{".keep": ""})

	s.mountSmall("tmp", "1m")
	s.command("build", "src", "--no-cache").start().expect(2, "set SVCC_CACHE_DIR")
	s.expectFiles("tmp", nil)

	s.must(os.Remove(s.path("cache/filler")))
	s.succeed("build", "src", "-o", "out", "--verify", "--no-cache")
	s.fill("cache", 0)
	s.succeed("build", "src", "-o", "out", "-D", "port=81")
	s.succeed("build", "src", "-o", "out", "-D", "port=81", "--verify")
}

func TestFaultStdoutCannotBeWritten(t *testing.T) {
	s := newFaultSite(t, 1)
	harness.WriteFiles(t, s.dir, map[string]string{"s.yaml": "apiVersion: v1\nkind: Service\nmetadata: {name: a}\nspec: {ports: [{port: 80}]}\n"})
	full, err := os.OpenFile("/dev/full", os.O_WRONLY, 0)
	s.must(err)
	defer full.Close()
	reader, broken, err := os.Pipe()
	s.must(err)
	s.must(reader.Close())
	defer broken.Close()
	for _, line := range []string{
		"build src", "check src --report json", "fn", "list src", "explain", "version", "completion bash", "--help", "build --help",
	} {
		for _, stdout := range []*os.File{full, broken} {
			r := s.command(strings.Fields(line)...)
			r.Stdin, r.Stdout = strings.NewReader(harness.ReadFile(t, s.path("s.yaml"))), stdout
			r.start().expect(2, "cannot write")
		}
	}
}

func TestFaultUnwritableDirectories(t *testing.T) {
	s := newFaultSite(t, 3)
	s.dropRoot()
	s.succeed("build", "src", "-o", "out")
	build := []string{"build", "src", "-o", "out", "-D", "port=81"}
	old := s.files("out")
	for dir, mode := range map[string]os.FileMode{"out": 0o555, "out/p1": 0o555, "src/p1": 0} {
		s.must(os.Chmod(s.path(dir), mode))
		s.command(build...).start().expect(2, "permission denied")
		s.must(os.Chmod(s.path(dir), 0o755))
		for name, content := range s.files("out") {
			if content != old[name] && content != strings.Replace(old[name], "80", "81", 1) {
				t.Errorf("%s is neither old nor new:\n%s", name, content)
			}
		}
		s.succeed("build", "src", "-o", "out")
		s.expectFiles("out", old)
	}
	s.must(os.RemoveAll(s.path("cache")))
	s.must(os.Mkdir(s.path("cache"), 0o555))
	s.succeed(build...)
}

func TestFaultNoHome(t *testing.T) {
	s := newFaultSite(t, 1)
	s.dropRoot()
	for _, home := range [][]string{nil, {"HOME="}, {"HOME=/nonexistent"}, {"HOME=/dev/null"}} {
		s.env = append([]string{"TMPDIR=" + s.path("tmp")}, home...)
		s.succeed("build", "src", "-o", "out")
		s.succeed("build", "src", "-o", "out", "--verify", "--allow-host-access")
		s.expectFiles("tmp", map[string]string{".keep": ""})
	}
}

func TestFaultDamagedCache(t *testing.T) {
	s := newFaultSite(t, 3)
	s.succeed("build", "src", "-o", "out")
	for name, damage := range map[string]func(string) string{
		"halved":  func(content string) string { return content[:len(content)/2] },
		"emptied": func(string) string { return "" },
		"zeroed": func(content string) string {
			return content[:len(content)/8] + strings.Repeat("\x00", len(content)-len(content)/8)
		},
		"edited": func(content string) string { return strings.ReplaceAll(content, "80", "81") },
	} {
		t.Log(name)
		for file, content := range s.files("cache") {
			s.must(os.WriteFile(s.path("cache/"+file), []byte(damage(content)), 0o644))
		}
		s.succeed("build", "src", "-o", "out", "--verify")
	}
}
