package compiler

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/svcc-dev/svcc/kcl"
	"github.com/svcc-dev/svcc/models"
	"github.com/svcc-dev/svcc/models/fspath"
	"github.com/svcc-dev/svcc/models/text"
)

// toDirectory proves every directory, then writes the files and returns them.
func (job *importJob) toDirectory(ctx context.Context, dir string) ([]string, error) {
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return nil, fmt.Errorf("cannot write to %s, which is not a directory", job.relative(dir))
	}
	packages, err := kcl.NewDrafter(kcl.Request{
		Dir: job.Dir, Scope: job.scope, Options: job.Args, Overrides: job.Overrides, Settings: job.Settings, External: job.External,
	})
	if err != nil {
		return nil, err
	}
	job.nameOutputs(dir)
	byDir := map[string][]*importInput{}
	for _, input := range pending(job.inputs) {
		if _, err := os.Lstat(input.path); err == nil && !job.force {
			input.refuse(job.notWritten(input, fs.ErrExist))
		}
		byDir[filepath.Dir(input.path)] = append(byDir[filepath.Dir(input.path)], input)
	}
	dirs := slices.Sorted(maps.Keys(byDir))
	notes := make([]string, len(dirs))
	var progress sync.Mutex
	done := 0
	err = forEach(ctx, dirs, 2*job.Jobs, func(ctx context.Context, i int, dir string) error {
		d := &directoryDraft{importJob: job, packages: packages, dir: dir}
		err := job.prove(ctx, byDir[dir], func(inputs []*importInput) (*draft, error) { return d.draft(ctx, inputs) })
		if notes[i] = d.remark; job.Progress != nil {
			progress.Lock()
			defer progress.Unlock()
			done++
			job.Progress(done, len(dirs))
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	job.notes = append(job.notes, slices.DeleteFunc(notes, func(note string) bool { return note == "" })...)
	return job.write(ctx, dir)
}

// nameOutputs gives each input a file of its own that a build will read. Inputs
// that would share one keep their extensions, as in web.json.k.
func (job *importJob) nameOutputs(dir string) {
	inputs := slices.DeleteFunc(slices.Clone(job.inputs), func(input *importInput) bool { return len(input.objects) == 0 })
	// Case does not tell files apart on every system.
	claims, taken := map[string]int{}, map[string]bool{}
	for _, input := range inputs {
		stem, _ := job.outputStem(input)
		claims[strings.ToLower(stem)]++
	}
	for _, input := range inputs {
		stem, extension := job.outputStem(input)
		if claims[strings.ToLower(stem)] > 1 {
			stem += extension
		}
		name := stem
		for n := 2; taken[strings.ToLower(name)] || name != stem && claims[strings.ToLower(name)] > 0; n++ {
			name = stem + "-" + strconv.Itoa(n)
		}
		taken[strings.ToLower(name)], input.path = true, filepath.Join(dir, name+".k")
	}
}

// outputStem is the input's path without its extension, and without what would
// make KCL or a build pass over it.
func (job *importJob) outputStem(input *importInput) (stem, extension string) {
	if !filepath.IsAbs(input.source.File) || !fspath.IsFile(input.source.File) || !fspath.Within(job.root, input.source.File) {
		return "main", ""
	}
	names := strings.Split(fspath.Relative(job.root, input.source.File), "/")
	last := len(names) - 1
	for i, name := range names[:last] {
		names[i] = cmp.Or(strings.TrimLeft(name, "."), "hidden")
	}
	extension = filepath.Ext(names[last])
	if strings.HasSuffix(names[last], ".tf.json") {
		extension = ".tf.json"
	}
	stem = cmp.Or(strings.TrimLeft(strings.TrimSuffix(names[last], extension), "._"), "main")
	if base, isTest := strings.CutSuffix(stem, "_test"); isTest {
		stem = base + "-test"
	} else if strings.EqualFold(stem, "svcc") {
		stem += "-services" // or `import svcc` would find this file
	}
	return filepath.Join(append(names[:last], stem)...), extension
}

// directoryDraft prints the inputs that are bound for one directory.
type directoryDraft struct {
	*importJob
	packages *kcl.Drafter
	dir      string
	remark   string
}

func (d *directoryDraft) draft(ctx context.Context, inputs []*importInput) (*draft, error) {
	files := map[string][]byte{}
	for _, input := range inputs {
		files[input.path] = nil
	}
	names := slices.Sorted(maps.Keys(files))
	pkg, err := d.packages.Package(d.dir, names)
	if !d.admits(pkg, err, inputs) {
		return nil, nil
	}
	var others [][]byte
	for _, file := range pkg.Files {
		if _, isNew := files[file]; !isNew && fspath.IsFile(file) {
			source, _ := text.ReadFile(file) // one that cannot be read fails the evaluation below
			others = append(others, source)
		}
	}
	result := &draft{}
	if len(pkg.Files) > len(files) {
		// With the new files empty, the package is what stays of the old one.
		result.before = pkg.WithDrafts(files)
	}
	printer := kcl.NewPrinter(others...)
	for _, input := range inputs {
		code, parameters := printer.File(input.printable())
		input.code, files[input.path], result.parameters = code, code, append(result.parameters, parameters...)
	}
	if result.pkg = pkg.WithDrafts(files); result.before == nil {
		return result, nil
	}
	trial := trials(result.parameters)[0]
	_, failure, err := d.buildDraft(ctx, result.before, result.parameters, trial)
	if err == nil && failure != nil {
		// They may have been written to go with the files that are being replaced.
		_, failure, err = d.buildDraft(ctx, result.pkg, result.parameters, trial)
	}
	if failure != nil {
		d.remark = fmt.Sprintf("the KCL already in %s does not build (%s), so the new files were proved without it", d.relative(d.dir), failure.Message)
		pkg.Files = names
		result.pkg, result.before = pkg.WithDrafts(files), nil
	}
	return result, err
}

// admits refuses the inputs that would not be part of the directory's package.
func (d *directoryDraft) admits(pkg *kcl.Package, err error, inputs []*importInput) bool {
	entries := map[string]bool{}
	if err == nil {
		for _, file := range pkg.Files {
			entries[file] = true
		}
	}
	for _, input := range inputs {
		if err != nil {
			input.refuse(d.notWritten(input, err))
		} else if !entries[input.path] {
			input.refuse(models.Finding{
				Rule:    ruleImportDiffers,
				Message: fmt.Sprintf("a build would not read %s, because the directory's kcl.yaml or kcl.mod lists other entries", d.relative(input.path)),
				Help:    fmt.Sprintf("add %s to that list, or choose another output directory", filepath.Base(input.path)),
			})
		}
	}
	return len(pending(inputs)) == len(inputs)
}

func (job *importJob) write(ctx context.Context, dir string) (written []string, err error) {
	inputs := pending(job.inputs)
	if len(inputs) == 0 {
		return nil, nil
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, job.cannot("create", dir, err)
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, job.cannot("open", dir, err)
	}
	defer root.Close()
	err = forEach(ctx, inputs, 2*job.Jobs, func(_ context.Context, _ int, input *importInput) error {
		if err := writeWhole(root, fspath.Relative(dir, input.path), input.code, job.force); err != nil {
			input.refuse(job.notWritten(input, err))
		}
		return nil
	})
	for _, input := range pending(inputs) {
		written = append(written, job.relative(input.path))
	}
	return written, err
}

// writeWhole makes a file appear complete or not at all.
func writeWhole(root *os.Root, name string, data []byte, replace bool) error {
	if err := root.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		return err
	}
	staged := filepath.Join(filepath.Dir(name), ".svcc-"+rand.Text())
	defer func() { _ = root.Remove(staged) }() // it is gone after a rename
	if err := root.WriteFile(staged, data, 0o666); err != nil {
		return err
	}
	if !replace {
		// Unlike a rename, a link fails if the file has appeared since we looked.
		// Not every file system has links.
		if err := root.Link(staged, name); err == nil || errors.Is(err, fs.ErrExist) {
			return err
		}
	}
	return root.Rename(staged, name)
}

func (job *importJob) notWritten(input *importInput, err error) models.Finding {
	path := job.relative(input.path)
	if _, statErr := os.Lstat(input.path); statErr == nil && errors.Is(err, fs.ErrExist) && !job.force {
		return models.Finding{Rule: ruleImportNotWritten, Message: path + " already exists", Help: "pass --force to replace it, or choose another output directory"}
	}
	return models.Finding{
		Rule: ruleImportNotWritten, Message: fmt.Sprintf("%s cannot be written: %v", path, fspath.Reason(err)),
		Help: "clear the way to it, or choose another output directory; links that lead out of the directory are not followed",
	}
}
