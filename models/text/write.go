package text

import (
	"errors"
	"os"
	"path/filepath"
)

// WriteFile replaces a file atomically, so that it is wholly old or wholly new
// however the process ends. A symbolic link at path is replaced, not followed.
func WriteFile(path string, data []byte) error {
	temporary, err := os.CreateTemp(filepath.Dir(path), ".svcc-*")
	if err != nil {
		return err
	}
	_, err = temporary.Write(data)
	if err = errors.Join(err, temporary.Chmod(0o644), temporary.Close()); err == nil {
		err = os.Rename(temporary.Name(), path)
	}
	if err != nil {
		_ = os.Remove(temporary.Name()) // the first error is the one to report
	}
	return err
}
