//go:build unix

package read

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

func TestAPipeIsReadOnlyWhenNamed(t *testing.T) {
	dir := t.TempDir()
	pipe := filepath.Join(dir, "pipe.yaml")
	if err := syscall.Mkfifo(pipe, 0o600); err != nil {
		t.Fatal(err)
	}
	expectText(t, readAll(t, dir, "."), "")
	written := make(chan error)
	go func() { written <- os.WriteFile(pipe, []byte(service), 0o600) }()
	expectText(t, readAll(t, dir, "pipe.yaml"), "pipe.yaml: Service web\n")
	if err := <-written; err != nil {
		t.Fatal(err)
	}
}
