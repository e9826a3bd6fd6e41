package harness

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"
)

// commandTimeout ends a program that hangs.
const commandTimeout = 10 * time.Minute

var binary = sync.OnceValues(func() (string, error) {
	if path := os.Getenv("SVCC_BINARY"); path != "" {
		return filepath.Abs(path)
	}
	root, err := repoRoot()
	if err != nil {
		return "", err
	}
	path := filepath.Join(scratch, "bin", "svcc")
	build := exec.Command("go", "build", "-trimpath", "-ldflags=-s -w", "-o", path, "./cmd/svcc")
	build.Dir, build.Env = root, append(os.Environ(), "CGO_ENABLED=0")
	if out, err := build.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building svcc: %w\n%s", err, out)
	}
	return path, nil
})

// Binary returns the path of svcc: $SVCC_BINARY, or else a build of the
// checkout that is made once.
func Binary(t testing.TB) string {
	t.Helper()
	path, err := binary()
	check(t, err)
	return path
}

// Command is a program to run. It finds svcc first on PATH, and has a scratch
// SVCC_CACHE_DIR that the run's tests share.
type Command struct {
	Path  string
	Args  []string
	Dir   string
	Stdin string
	// Env holds NAME=VALUE pairs that add to the environment or override it.
	Env []string
}

// Result is how a program ended.
type Result struct {
	Stdout, Stderr string
	ExitCode       int
	commandLine    string
}

// Svcc runs svcc in a directory.
func Svcc(t testing.TB, dir string, args ...string) Result {
	t.Helper()
	return Command{Path: Binary(t), Args: args, Dir: dir}.Run(t)
}

// Run runs the command to its end. Any exit code is a result.
func (c Command) Run(t testing.TB) Result {
	t.Helper()
	path := filepath.Dir(Binary(t)) + string(os.PathListSeparator) + os.Getenv("PATH")
	ctx, cancel := context.WithTimeout(t.Context(), commandTimeout)
	defer cancel()
	command := exec.CommandContext(ctx, c.Path, c.Args...)
	command.Dir = c.Dir
	command.Env = append(command.Environ(), "PATH="+path, "SVCC_CACHE_DIR="+filepath.Join(scratch, "cache"))
	command.Env = append(command.Env, c.Env...)
	if c.Stdin != "" {
		command.Stdin = strings.NewReader(c.Stdin)
	}
	var stdout, stderr strings.Builder
	command.Stdout, command.Stderr, command.WaitDelay = &stdout, &stderr, 10*time.Second
	err := command.Run()
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited || ctx.Err() != nil {
		t.Fatalf("%s: %v\n%s", command, errors.Join(err, ctx.Err()), &stderr)
	}
	return Result{stdout.String(), stderr.String(), command.ProcessState.ExitCode(), command.String()}
}

// Expect fails the test unless the program exited with the code.
func (r Result) Expect(t testing.TB, exitCode int) Result {
	t.Helper()
	if r.ExitCode != exitCode {
		t.Fatalf("%s: exit %d, want %d\nstdout:\n%s\nstderr:\n%s", r.commandLine, r.ExitCode, exitCode, r.Stdout, r.Stderr)
	}
	return r
}
