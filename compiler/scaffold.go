package compiler

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/svcc-dev/svcc/kcl"
	"github.com/svcc-dev/svcc/models/text"
)

//go:embed starter
var starter embed.FS

// Init writes a small working project into dir, and returns its files. If one
// of them is already there with other content, it writes nothing.
func Init(dir string) ([]string, error) {
	project, err := fs.Sub(starter, "starter")
	if err != nil {
		return nil, err
	}
	return copyTree(dir, project, false)
}

// WriteSchema writes the svcc KCL package into dir, and returns its files. It
// updates an earlier copy, and replaces no other file.
func WriteSchema(dir string) ([]string, error) {
	mod, err := os.ReadFile(filepath.Join(dir, "kcl.mod"))
	return copyTree(dir, kcl.SchemaFiles(), err == nil && bytes.Contains(mod, []byte(`name = "svcc"`)))
}

func copyTree(dir string, tree fs.FS, replace bool) ([]string, error) {
	var files []string
	contents := map[string][]byte{}
	err := fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		file := filepath.Join(dir, name)
		files = append(files, file)
		if contents[file], err = fs.ReadFile(tree, name); err != nil {
			return err
		}
		existing, err := os.ReadFile(file)
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		if err == nil && !replace && !bytes.Equal(existing, contents[file]) {
			return fmt.Errorf("%s already exists, so nothing was written; choose another directory", file)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	for _, file := range files {
		if err := os.MkdirAll(filepath.Dir(file), 0o777); err != nil {
			return nil, err
		}
		if err := text.WriteFile(file, contents[file]); err != nil {
			return nil, err
		}
	}
	return files, nil
}
