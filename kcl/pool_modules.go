package kcl

import (
	"os"
	"time"
)

// moduleForm names one of the modules that we serve to programs.
type moduleForm struct {
	kind formKind
	// attributes and withSlice are what a lean form has, and path is what a shim stands for.
	attributes attributeSet
	withSlice  bool
	path       string
}

type formKind int

const (
	formFull formKind = iota
	formLean
	formLoose
	formLeanLoose
	formAnyPort
	formKonfigShim
)

type unpackedModule struct {
	dir string
	// changed is the directory's time, which removing a file moves on.
	changed time.Time
	err     error
}

func (p *Pool) moduleDir(form moduleForm) (string, error) {
	unpacked := p.unpack(form)
	return unpacked.dir, unpacked.err
}

// moduleIsIntact is false if the cache was cleaned under this run, which makes
// sound programs fail.
func (p *Pool) moduleIsIntact(form moduleForm) bool {
	unpacked := p.unpack(form)
	info, err := os.Stat(unpacked.dir)
	return err == nil && info.ModTime().Equal(unpacked.changed)
}

func (p *Pool) unpack(form moduleForm) unpackedModule {
	return p.modules.get(form, func() unpackedModule {
		module := embeddedModule()
		files := module.files
		switch form.kind {
		case formLean:
			files = module.leanForm(form.attributes, form.withSlice)
		case formLoose, formLeanLoose:
			files = module.looseForm(form.kind == formLeanLoose)
		case formAnyPort:
			files = module.anyPortForm()
		case formKonfigShim:
			files = konfigShim(form.path)
		}
		dir, err := p.store.module(files)
		// KCL reports files by their real paths.
		unpacked := unpackedModule{dir: p.scanner.tree.realDir(dir), err: err}
		if info, err := os.Stat(dir); err == nil {
			unpacked.changed = info.ModTime()
		}
		return unpacked
	})
}
