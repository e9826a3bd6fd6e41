package kcl

import (
	"bufio"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"time"
)

// startTimeout is how long a worker may take to load the runtime.
const startTimeout = time.Minute

// process is a worker, as its parent sees it. It serves one call at a time.
type process struct {
	command  *exec.Cmd
	requests *gob.Encoder
	replies  *gob.Decoder
	stderr   headBuffer
	used     bool
}

// headBuffer keeps the start of what is written to it, where a dying process
// gives its reason.
type headBuffer struct{ data []byte }

func (b *headBuffer) Write(data []byte) (int, error) {
	b.data = append(b.data, data[:min(len(data), 4096-len(b.data))]...)
	return len(data), nil
}

// death is a worker's end in the middle of a call.
type death struct {
	timedOut, outOfMemory bool
	// stackOverflow is what an endless recursion looks like from outside.
	stackOverflow bool
	// status is how the system describes the end.
	status string
}

func (d *death) Error() string { return "the KCL worker ended: " + d.status }

func startProcess(ctx context.Context, options *PoolOptions, libraryDir string) (*process, error) {
	if _, isWorker := os.LookupEnv(workerVariable); isWorker {
		return nil, errors.New("this program must call RunWorker at the top of main")
	}
	executable, err := os.Executable()
	if err != nil {
		return nil, err
	}
	p := &process{command: exec.Command(executable)}
	p.command.Env, p.command.Stderr = workerEnvironment(options, libraryDir), &p.stderr
	stdin, err := p.command.StdinPipe()
	if err != nil {
		return nil, err
	}
	stdout, err := p.command.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := p.command.Start(); err != nil {
		return nil, err
	}
	reader := bufio.NewReaderSize(stdout, 32<<10)
	p.requests, p.replies = gob.NewEncoder(stdin), gob.NewDecoder(reader)

	err = p.within(ctx, startTimeout, func() error {
		heard := make([]byte, len(greeting))
		if _, err := io.ReadFull(reader, heard); err != nil || string(heard) == greeting {
			return err
		}
		return errors.New("not a worker")
	})
	if err != nil {
		reason, _, _ := strings.Cut(strings.TrimPrefix(string(p.stderr.data), "panic: "), "\n")
		return nil, fmt.Errorf("%w: %s", err, reason)
	}
	return p, nil
}

func workerEnvironment(options *PoolOptions, libraryDir string) []string {
	var environment []string
	if options.AllowHostAccess {
		environment = os.Environ()
	} else if runtime.GOOS == "windows" {
		environment = []string{"SYSTEMROOT=" + os.Getenv("SYSTEMROOT"), "APPDATA=" + libraryDir, "TEMP=" + libraryDir}
	}
	if !options.AllowHostAccess || os.Getenv("HOME") == "" {
		environment = append(environment, "HOME="+libraryDir)
	}
	return append(environment,
		workerVariable+"="+strconv.FormatInt(options.MemoryLimit, 10),
		"KCL_LIB_HOME="+libraryDir,
		// Dependencies are passed by name; none may come from KCL's own search.
		"KCL_PKG_PATH="+filepath.Join(libraryDir, "no-packages"),
		// Run-time errors as JSON, which also places the instance that failed a check.
		"KCL_DEBUG_ERROR=1",
		// One for the runtime, and one to watch the parent and the memory.
		"GOMAXPROCS=2",
		// Few collections, and none while the process starts.
		"GOGC=400",
		// glibc would hand its heap back after each package, and fault it in again.
		"MALLOC_TRIM_THRESHOLD_=33554432", "MALLOC_TOP_PAD_=4194304",
	)
}

// call sends one request. After an error, the process is gone.
func (p *process) call(ctx context.Context, timeout time.Duration, r *request) (*response, error) {
	reply := &response{}
	return reply, p.within(ctx, timeout, func() error {
		if err := p.requests.Encode(r); err != nil {
			return err
		}
		return p.replies.Decode(reply)
	})
}

// within runs an exchange with the worker. If that fails or outlasts its time,
// it stops the worker and returns the context's error or a *death.
func (p *process) within(ctx context.Context, timeout time.Duration, exchange func() error) error {
	kill := func() { _ = p.command.Process.Kill() }
	timer, stopWatching := time.AfterFunc(timeout, kill), context.AfterFunc(ctx, kill)
	err := exchange()
	inTime, wanted := timer.Stop(), stopWatching()
	if err == nil && inTime && wanted {
		return nil
	}
	p.stop()
	if ctx.Err() != nil {
		return ctx.Err()
	}
	stderr, state := string(p.stderr.data), p.command.ProcessState
	return &death{
		timedOut: !inTime,
		outOfMemory: state.ExitCode() == exitOutOfMemory ||
			strings.Contains(stderr, "memory allocation of") || strings.Contains(stderr, "out of memory"),
		stackOverflow: strings.Contains(stderr, "SIGSEGV") || strings.Contains(stderr, "overflow") ||
			strings.Contains(stderr, "0xc00000fd") || strings.Contains(state.String(), "segmentation"),
		status: state.String(),
	}
}

func (p *process) stop() {
	_ = p.command.Process.Kill()
	_ = p.command.Wait() // Being killed is the expected end.
}
