package fspath

import (
	"path/filepath"
	"testing"
)

func TestPathsAreComparedByWholeNames(t *testing.T) {
	for _, test := range []struct {
		dir, path, relative string
		within              bool
	}{
		{"/a", "/a", ".", true},
		{"/a", "/a/b/c", "b/c", true},
		{"/", "/a", "a", true},
		{"/a", "/ab", "../ab", false},
		{"/a/b", "/a", "..", false},
		{"/a", "<stdin>", "<stdin>", false},
	} {
		dir, path := filepath.FromSlash(test.dir), filepath.FromSlash(test.path)
		if got := Relative(dir, path); got != test.relative {
			t.Errorf("%+v: Relative gave %q", test, got)
		}
		if within, held := Within(dir, path), (Set{dir: true}).Holds(path); within != test.within || held != test.within {
			t.Errorf("%+v: Within gave %t, and Holds %t", test, within, held)
		}
	}
}
