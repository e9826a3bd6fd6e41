package helm

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/svcc-dev/svcc/compiler/internal/render/helm/chart"
	"github.com/svcc-dev/svcc/models/tempdir"
)

// The limits on one run of helm.
const (
	defaultTimeout     = time.Minute
	defaultMemoryLimit = 2 << 30
	maxOutput          = 64 << 20
	maxErrorOutput     = 1 << 20
)

// program is the helm on PATH.
type program struct {
	path, version string
	// unusable says why it cannot be used, or is "".
	unusable string
}

func (r *Renderer) helm(ctx context.Context) program {
	r.finding.Do(func() {
		p := &r.program
		var err error
		if p.path, err = exec.LookPath("helm"); err != nil {
			p.unusable = "helm is not on PATH"
			return
		}
		home, err := tempdir.New()
		if err != nil {
			p.unusable = "there is no temporary directory for helm: " + err.Error()
			return
		}
		defer home.Remove()
		// A version manager's shim is the same file for every version, so helm has to be asked.
		output, err := r.execute(ctx, home.Path, "version", "--short")
		if p.version = strings.TrimSpace(string(output)); err != nil {
			p.unusable = "`helm version` fails: " + err.Error()
		} else if !strings.HasPrefix(p.version, "v3.") && !strings.HasPrefix(p.version, "v4.") {
			p.unusable = fmt.Sprintf("helm has the version %.40q", p.version)
		}
	})
	return r.program
}

// refusal is helm's failure to render.
type refusal struct {
	said string
	// help is set if helm was stopped at a limit.
	help string
}

func (r *refusal) Error() string { return r.said }

// arguments returns those of `helm template`, with the files in dir.
func (j *Job) arguments(dir string, edits chart.Edits) []string {
	r := j.release
	args := []string{"template", "--namespace=" + cmp.Or(r.Namespace, "default")}
	add := func(wanted bool, flag string) {
		if wanted {
			args = append(args, flag)
		}
	}
	add(r.KubeVersion != "", "--kube-version="+r.KubeVersion)
	add(len(r.APIVersions) > 0, "--api-versions="+strings.Join(r.APIVersions, ","))
	add(r.IncludeCRDs, "--include-crds")
	add(r.SkipTests, "--skip-tests")
	add(r.NoHooks, "--no-hooks")
	for i, values := range r.Values {
		set := string(edits.Of(j.files[i]))
		// The flag is a line of CSV, and the temporary directory may have a comma in its name.
		add(values.Set == "", `--values="`+strings.ReplaceAll(valuesPath(dir, i), `"`, `""`)+`"`)
		add(values.Set != "" && !values.AsString, "--set="+set)
		add(values.Set != "" && values.AsString, "--set-string="+set)
	}
	return append(args, "--", cmp.Or(r.Name, chart.DefaultRelease), filepath.Join(dir, "chart.tgz"))
}

func valuesPath(dir string, i int) string {
	return filepath.Join(dir, fmt.Sprintf("values-%d.yaml", i))
}

func (j *Job) digest(ctx context.Context, edits chart.Edits) (sum [sha256.Size]byte) {
	hash := sha256.New()
	fmt.Fprintf(hash, "helm %q %q %t\n", j.renderer.helm(ctx).version, j.arguments("", edits), j.release.SkipSchema)
	add := func(files []*chart.File) {
		for _, file := range files {
			fmt.Fprintf(hash, "%q %d\n", file.Name, len(edits.Of(file)))
			hash.Write(edits.Of(file))
		}
	}
	add(j.files)
	for c := range j.chart.All() {
		fmt.Fprintf(hash, "chart %d %d\n", len(c.Files), len(c.Subcharts))
		add(c.Files)
	}
	return [sha256.Size]byte(hash.Sum(nil))
}

// run returns what helm prints for the chart with some files edited. keep, if set,
// cuts that down before it is cached.
func (j *Job) run(ctx context.Context, edits chart.Edits, keep func([]byte) []byte) ([]byte, error) {
	if helm := j.renderer.helm(ctx); helm.unusable != "" {
		return nil, cmp.Or(ctx.Err(), j.failAt(j.home(), "the chart is not rendered: "+helm.unusable, "install Helm 3 or 4"))
	}
	const printed, refused = '+', '-'
	cache := j.renderer.Cache
	var key [sha256.Size]byte
	if cache != nil {
		key = j.digest(ctx, edits)
		if entry, _ := cache.Get(key); len(entry) > 0 && entry[0] == printed {
			return entry[1:], nil
		} else if len(entry) > 0 {
			return nil, &refusal{said: string(entry[1:])}
		}
	}
	output, err := j.template(ctx, edits)
	if err == nil && keep != nil {
		output = keep(output)
	}
	if r, ok := errors.AsType[*refusal](err); ok && cache != nil && r.help == "" {
		cache.Put(key, append([]byte{refused}, r.said...))
	} else if err == nil && cache != nil {
		cache.Put(key, append([]byte{printed}, output...))
	}
	return output, err
}

func (j *Job) template(ctx context.Context, edits chart.Edits) ([]byte, error) {
	dir, err := tempdir.New()
	if err != nil {
		return nil, err
	}
	defer dir.Remove()
	archive, err := os.Create(filepath.Join(dir.Path, "chart.tgz"))
	if err != nil {
		return nil, err
	}
	buffered := bufio.NewWriterSize(archive, 1<<16)
	err = errors.Join(j.chart.Pack(buffered, edits, j.release.SkipSchema), buffered.Flush(), archive.Close())
	for i, file := range j.files {
		err = errors.Join(err, os.WriteFile(valuesPath(dir.Path, i), edits.Of(file), 0o600))
	}
	if err != nil {
		return nil, err
	}
	output, err := j.renderer.execute(ctx, dir.Path, j.arguments(dir.Path, edits)...)
	if r, ok := errors.AsType[*refusal](err); ok {
		r.said = strings.ReplaceAll(r.said, dir.Path+string(filepath.Separator), "")
	}
	return output, err
}

// execute runs helm within the limits, with home in place of all the user's settings.
func (r *Renderer) execute(ctx context.Context, home string, args ...string) ([]byte, error) {
	timeout, memory := cmp.Or(r.Timeout, defaultTimeout), cmp.Or(r.MemoryLimit, defaultMemoryLimit)
	limited, stop := context.WithTimeout(ctx, timeout)
	defer stop()
	command := exec.CommandContext(limited, r.program.path, args...)
	command.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool {
		return strings.HasPrefix(variable, "HELM_") || strings.HasPrefix(variable, "KUBE")
	})
	for _, name := range []string{"HELM_CACHE_HOME", "HELM_CONFIG_HOME", "HELM_DATA_HOME", "KUBECONFIG"} {
		command.Env = append(command.Env, name+"="+filepath.Join(home, "none"))
	}
	command.Env = append(command.Env, "HELM_NO_PLUGINS=1")
	stdout, stderr := &capped{room: maxOutput, full: stop}, &capped{room: maxErrorOutput, full: func() {}}
	command.Stdout, command.Stderr, command.WaitDelay = stdout, stderr, time.Second
	err := start(command, memory)
	if err == nil {
		err = command.Wait()
	}
	said := stderr.text.String()
	const endless = "look for a loop or an include that does not end"
	_, message, isReported := strings.Cut("\n"+said, "\nError: ")
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case stdout.room < 0:
		return nil, &refusal{fmt.Sprintf("it prints more than the limit of %d MiB", maxOutput>>20), endless}
	case err == nil:
		return stdout.text.Bytes(), nil
	case limited.Err() != nil:
		return nil, &refusal{fmt.Sprintf("it does not finish within %v", timeout), endless + ", or raise --timeout"}
	case isReported:
		return nil, &refusal{said: message}
	case strings.Contains(said, "out of memory"), strings.Contains(said, "cannot allocate memory"), strings.Contains(said, "stack overflow"):
		return nil, &refusal{fmt.Sprintf("it runs out of memory, of which it may have %d MiB", memory>>20), endless + ", or raise --memory-limit"}
	}
	first, _, _ := strings.Cut(strings.TrimSpace(said), "\n")
	return nil, &refusal{cmp.Or(first, err.Error()), "see whether `helm template` works on this machine"}
}

// capped is a buffer that drops what it has no room for.
type capped struct {
	text bytes.Buffer
	room int
	full func()
}

func (c *capped) Write(p []byte) (int, error) {
	c.text.Write(p[:min(len(p), max(c.room, 0))])
	if c.room -= len(p); c.room < 0 {
		c.full()
	}
	return len(p), nil
}
