package outdir

import (
	"path"
	"path/filepath"
	"testing"
	"testing/fstest"
)

func FuzzLedger(f *testing.F) {
	f.Add(`{"version": 1, "root": "../src", "files": ["b/services.yaml", "services.yaml"]}`)
	f.Add(`{"version": 1, "root": "/", "files": ["../services.yaml"]}`)
	f.Fuzz(func(t *testing.T, content string) {
		ledger, err := ReadLedger(fstest.MapFS{LedgerName: {Data: []byte(content)}}, []string{"services.yaml"})
		if err != nil {
			return
		}
		for _, file := range ledger.Files {
			if !filepath.IsLocal(file) || path.Base(file) != "services.yaml" || !ledger.Owns(file) {
				t.Errorf("the ledger lists %q", file)
			}
		}
	})
}
