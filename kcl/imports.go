package kcl

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/svcc-dev/svcc/kcl/internal/lex"
	"github.com/svcc-dev/svcc/models"
	"github.com/svcc-dev/svcc/models/fspath"
	"github.com/svcc-dev/svcc/models/text"
)

// packageInputs is everything on disk that a package's evaluation depends on.
type packageInputs struct {
	// Files are the entries, in order, and then every file that they import,
	// directly or not. A package with no entry files has its text here.
	Files []*inputFile
	// Imports are the import statements of all Files.
	Imports []resolvedImport
	// Listed are the directories whose contents make up an imported package.
	Listed []string
	// Findings are imports of declared dependencies that are not there.
	Findings []models.Finding

	pkg *Package
	// impure are the calls, such as file.read, that reach the clock, files, the
	// environment or random values. With none, the same inputs give the same result.
	impure []systemCall
	// systemImports are those of modules that can reach the host.
	systemImports []systemImport
	// located pairs each use of a file with a name that holds in any checkout.
	located []locatedFile
}

// inputFile is one KCL source. Scanners share it between packages.
type inputFile struct {
	// Path is absolute, as the package or the import spells it.
	Path string
	// Content is UTF-8 with no byte order mark. It is nil if Err is set.
	Content []byte
	// Recoded is set when the file on disk is UTF-16, which KCL cannot read.
	Recoded bool
	// Err is why the file cannot be read or decoded.
	Err error

	realPath string
	sum      [sha256.Size]byte
	imports  []lex.Import
	// code is Content as our own scans take it, with the same offsets.
	code []byte
}

// resolvedImport is one import statement and what it leads to.
type resolvedImport struct {
	// Path is as written, with any leading dots.
	Path         string
	File         string
	Line, Column int
	// Resolved is set for a system module, for a path under the importer's
	// root, and for any path into an external package.
	Resolved bool
	// Target is the directory or file that is loaded. It is "" for a system
	// module, and for a part that an external package does not have.
	Target string

	// matches counts the places that have the path. KCL refuses more than one.
	matches int
}

// scanner finds the inputs of packages without running KCL. It reads each file
// once, so it serves one run. It is safe for concurrent use.
type scanner struct {
	tree     fileTree
	files    memo[string, *inputFile]
	targets  memo[string, *importTarget]
	standIns memo[[2]string, *inputFile]
	calls    memo[importUse, []systemCall]
}

type importUse struct {
	file     *inputFile
	imported systemImport
}

// newScanner returns a scanner that has read nothing yet.
func newScanner() *scanner { return &scanner{} }

// importRoot is a directory that absolute imports start from.
type importRoot struct {
	dir string
	// label stands for dir in digests.
	label string
}

type locatedFile struct {
	file *inputFile
	root importRoot
}

// importTarget is what KCL finds at the place that an import names.
type importTarget struct {
	path  string
	isDir bool
	files []*inputFile
}

// scan returns the inputs of a package.
func (s *scanner) scan(p *Package) *packageInputs {
	scan := packageScan{scanner: s, packageInputs: &packageInputs{pkg: p}, seen: map[locatedFile]bool{}, seenFiles: map[*inputFile]bool{}}
	if len(p.Files) == 0 && p.Source != nil {
		file := newInputFile(p.Source.File, []byte(p.Source.Text))
		file.realPath = filepath.Join(p.Root, "main.k")
		scan.add(file, importRoot{dir: p.Root})
	}
	for _, path := range p.Files {
		file := s.entry(p, path)
		// Each entry has its own root, which need not be the package's.
		dir := filepath.Dir(file.realPath)
		root := cmp.Or(s.tree.moduleRoot(dir), dir)
		scan.add(file, importRoot{root, scan.entryLabel(root)})
	}
	for i := 0; i < len(scan.located); i++ {
		scan.follow(scan.located[i])
	}
	scan.findImpureCalls()
	slices.Sort(scan.Listed)
	scan.Listed = slices.Compact(scan.Listed)
	return scan.packageInputs
}

func (s *scanner) file(path string) *inputFile {
	return s.files.get(path, func() *inputFile {
		realPath, info, err := s.tree.stat(path)
		var data []byte
		if err == nil {
			data, err = readRegularFile(path, info)
		}
		if err != nil {
			return &inputFile{Path: path, realPath: realPath, Err: err}
		}
		file := newInputFile(path, data)
		file.realPath = realPath
		return file
	})
}

func readSourceFile(path string) ([]byte, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	return readRegularFile(path, info)
}

// readRegularFile refuses what would block or exhaust memory: pipes, devices and huge files.
func readRegularFile(path string, info fs.FileInfo) ([]byte, error) {
	switch {
	case !info.Mode().IsRegular():
		return nil, errors.New("not a regular file")
	case info.Size() > text.MaxFileSize:
		return nil, text.ErrTooLarge
	}
	return os.ReadFile(path)
}

func newInputFile(path string, data []byte) *inputFile {
	file := &inputFile{Path: path, sum: sha256.Sum256(data)}
	file.Content, file.Err = text.Decode(data)
	if line := text.BareReturn(file.Content); line > 0 {
		file.Content, file.Err = nil, fmt.Errorf("line %d ends in a bare carriage return; save the file with LF or CRLF line endings", line)
	}
	file.Recoded = file.Err == nil && len(data) > 0 && data[0] >= 0xfe
	file.code = lex.WithPlainBlanks(file.Content)
	file.imports = lex.Imports(file.code)
	return file
}

// entry returns one of a package's entry files, or what svcc runs in its place.
func (s *scanner) entry(p *Package, path string) *inputFile {
	source, drafted := p.drafts[path]
	if p.konfig != nil && path == p.konfig.renderer {
		source = []byte(p.konfig.collector())
	} else if !drafted {
		return s.file(path)
	}
	return s.standIns.get([2]string{path, string(source)}, func() *inputFile {
		file := newInputFile(path, source)
		file.realPath = s.tree.realPath(path)
		return file
	})
}

// target looks for a directory at path, and then for path.k.
func (s *scanner) target(path string) *importTarget {
	return s.targets.get(path, func() *importTarget {
		if _, err := os.Stat(path); err != nil {
			if _, err := os.Stat(path + ".k"); err != nil {
				return &importTarget{}
			}
			return &importTarget{path: path + ".k", files: []*inputFile{s.file(path + ".k")}}
		}
		target := &importTarget{path: path, isDir: true}
		entries, err := os.ReadDir(path)
		if err != nil {
			target.files = []*inputFile{{Path: path, realPath: path, Err: err}}
		}
		for _, entry := range entries {
			name := entry.Name()
			if strings.HasSuffix(name, ".k") && !strings.HasSuffix(name, "_test.k") && !strings.HasPrefix(name, "_") {
				target.files = append(target.files, s.file(filepath.Join(path, name)))
			}
		}
		return target
	})
}

type packageScan struct {
	*scanner
	*packageInputs
	seen      map[locatedFile]bool
	seenFiles map[*inputFile]bool
}

func (s *packageScan) entryLabel(root string) string {
	own := s.tree.realDir(s.pkg.Root)
	if root == own {
		return ""
	}
	label := ""
	for name, dir := range s.pkg.External {
		if s.tree.realDir(dir) == root {
			label = max(label, name+":")
		}
	}
	return cmp.Or(label, fspath.Relative(own, root))
}

func (s *packageScan) add(file *inputFile, root importRoot) {
	located := locatedFile{file, root}
	if s.seen[located] {
		return
	}
	s.seen[located], s.located = true, append(s.located, located)
	if !s.seenFiles[file] {
		s.seenFiles[file], s.Files = true, append(s.Files, file)
	}
}

func (s *packageScan) follow(from locatedFile) {
	for _, statement := range from.file.imports {
		found := resolvedImport{Path: statement.Path, File: from.file.Path, Line: statement.Line, Column: statement.Column}
		path := absoluteImportPath(from.root.dir, from.file.realPath, statement.Path)
		if found.Resolved = isSystemModule(path); !found.Resolved && path != "" {
			s.resolve(&found, path, from.root)
		}
		// By the path from the root, since `import .file` there is the system module too.
		if imported := (systemImport{path, statement.Alias}); reachesHost(path) && !slices.Contains(s.systemImports, imported) {
			s.systemImports = append(s.systemImports, imported)
		}
		s.Imports = append(s.Imports, found)
	}
}

// resolve looks under the importer's root and in the external packages. KCL
// refuses a path that both have, so both count as inputs.
func (s *packageScan) resolve(found *resolvedImport, path string, root importRoot) {
	if s.load(found, root, path); found.Resolved {
		found.matches++
	}
	name, rest, _ := strings.Cut(path, ".")
	if dir, declared := s.pkg.External[name]; declared {
		if dir = s.tree.realDir(dir); s.tree.moduleRoot(dir) == dir {
			found.Resolved = true
			found.matches++
			s.load(found, importRoot{dir, name + ":"}, rest)
		}
	}
	finding, unavailable := s.pkg.unavailable[name]
	// konfig's own files import all that the collector does, and are the ones to show.
	isCollector := s.pkg.konfig != nil && found.File == s.pkg.konfig.renderer
	if unavailable && !found.Resolved && !servedBySvcc(path) && !isCollector &&
		!slices.ContainsFunc(s.Findings, func(f models.Finding) bool { return f.Message == finding.Message }) {
		finding.Related = []models.Related{{
			Message:  "imported here",
			Position: models.Position{File: found.File, Line: found.Line, Column: found.Column},
		}}
		s.Findings = append(s.Findings, finding)
	}
}

// servedBySvcc reports whether the import works with nothing installed.
func servedBySvcc(path string) bool {
	return path == "svcc" || isKonfigServicePath(path)
}

func (s *packageScan) load(found *resolvedImport, root importRoot, path string) {
	target := s.target(filepath.Join(root.dir, strings.ReplaceAll(path, ".", string(filepath.Separator))))
	if target.path == "" {
		return
	}
	found.Resolved, found.Target = true, cmp.Or(found.Target, target.path)
	if target.isDir {
		s.Listed = append(s.Listed, target.path)
	}
	for _, file := range target.files {
		s.add(file, root)
	}
}

// absoluteImportPath rewrites a relative import as a path from the root, or ""
// if it leaves the root. Like KCL, it takes a dot in a directory's name for a
// separator.
func absoluteImportPath(root, file, path string) string {
	rest := strings.TrimLeft(path, ".")
	if rest == path {
		return path
	}
	var parents []string
	if dir := strings.TrimRight(strings.ReplaceAll(fspath.Relative(root, filepath.Dir(file)), "/", "."), "."); dir != "" {
		parents = strings.Split(dir, ".")
	}
	up := len(path) - len(rest) - 1
	if up > len(parents) {
		return ""
	}
	return strings.Join(append(parents[:len(parents)-up], rest), ".")
}
