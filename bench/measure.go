package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// briefRuns multiplies the repeats of commands that take milliseconds.
const briefRuns = 10

// subject is something to time.
type subject struct {
	name string
	// commands run at the same time, in the suite's directory.
	commands [][]string
	stdin    string
	exitCode int
	// cache and output are emptied before every run if fresh is set.
	cache, output string
	fresh, brief  bool
	prepare       func(run int) error
	verify        func(outcome) error

	runs  int
	times []time.Duration
	peak  int64
}

type outcome struct {
	run            int
	stdout, stderr string
	elapsed        time.Duration
}

func (s *subject) median() time.Duration {
	sorted := slices.Sorted(slices.Values(s.times))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

// megabytes is NaN where the system does not tell.
func (s *subject) megabytes() float64 {
	if s.peak == 0 {
		return math.NaN()
	}
	return float64(s.peak) / 1e6
}

// measure runs the subjects in turn, so that a change in the machine's load
// falls on all alike. Memory is sampled in a run of its own, since sampling
// takes processor time.
func (s *suite) measure(ctx context.Context, repeats int) error {
	fmt.Fprintln(os.Stderr, "warming up and sampling memory")
	for _, subject := range s.subjects {
		if !subject.fresh {
			if _, err := s.run(ctx, subject, false); err != nil {
				return err
			}
		}
		if _, err := s.run(ctx, subject, true); err != nil {
			return err
		}
	}
	for round := range repeats {
		fmt.Fprintf(os.Stderr, "timing, round %d of %d\n", round+1, repeats)
		for _, subject := range s.subjects {
			for i := 0; i == 0 || subject.brief && i < briefRuns; i++ {
				elapsed, err := s.run(ctx, subject, false)
				if err != nil {
					return err
				}
				subject.times = append(subject.times, elapsed)
			}
		}
	}
	return nil
}

func (s *suite) run(ctx context.Context, subject *subject, sampleMemory bool) (time.Duration, error) {
	subject.runs++
	var err error
	if subject.fresh {
		err = errors.Join(os.RemoveAll(subject.cache), os.RemoveAll(subject.output))
	}
	if subject.prepare != nil {
		err = errors.Join(err, subject.prepare(subject.runs))
	}
	if err != nil {
		return 0, err
	}
	s.preload(subject)
	result, err := s.execute(ctx, subject, sampleMemory)
	if err == nil {
		err = subject.verify(result)
	}
	if err != nil {
		return 0, fmt.Errorf("%s: %w\n%.1000s\n%.1000s", subject.name, errors.Join(ctx.Err(), err), result.stdout, result.stderr)
	}
	return result.elapsed, nil
}

// preload reads the files that a subject names. Some machines drop files from
// memory within a minute, which would time the disk for whoever waited longest.
func (s *suite) preload(subject *subject) {
	for _, path := range slices.Concat(slices.Concat(subject.commands...), strings.Fields(subject.stdin), []string{subject.cache}) {
		if !filepath.IsAbs(path) {
			path = filepath.Join(s.dir, path)
		}
		// Not every argument is a path.
		_ = filepath.WalkDir(path, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && entry.Type().IsRegular() {
				_, err = os.ReadFile(path)
			}
			return err
		})
	}
}

func (s *suite) execute(ctx context.Context, subject *subject, sampleMemory bool) (outcome, error) {
	// The baselines unpack the KCL library there, in their warm-up run.
	env := append(os.Environ(), "SVCC_CACHE_DIR="+subject.cache, "KCL_LIB_HOME="+filepath.Join(s.dir, "kcl"))
	var started []*exec.Cmd
	var pids []int
	var failure error
	start := time.Now()
	for _, args := range subject.commands {
		command := exec.CommandContext(ctx, args[0], args[1:]...)
		command.Dir, command.Env = s.dir, env
		command.Stdin, command.Stdout, command.Stderr = strings.NewReader(subject.stdin), &strings.Builder{}, &strings.Builder{}
		if failure = command.Start(); failure != nil {
			break
		}
		started, pids = append(started, command), append(pids, command.Process.Pid)
	}
	if sampleMemory {
		peak := watchMemory(pids)
		defer func() { subject.peak = peak() }()
	}
	result := outcome{run: subject.runs}
	for _, command := range started {
		err := command.Wait()
		result.elapsed = time.Since(start)
		if command.ProcessState.ExitCode() != subject.exitCode {
			failure = errors.Join(failure, err, fmt.Errorf("want exit status %d", subject.exitCode))
		}
		result.stdout += fmt.Sprint(command.Stdout)
		result.stderr += fmt.Sprint(command.Stderr)
	}
	return result, failure
}
