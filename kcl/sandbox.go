package kcl

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"

	"github.com/svcc-dev/svcc/models"
)

const (
	hostAccessHelp = "or pass --allow-host-access if you trust this program"
	// maxSharedPaths is how many readable paths go to a program that has no use for them.
	maxSharedPaths = 32
)

// grants is what one request may touch. When Confined, that is no writes, and no
// reads outside Readable but for the names in Listable.
type grants struct {
	Confined           bool
	Readable, Listable []string
}

func (g grants) equal(other grants) bool {
	return g.Confined == other.Confined && slices.Equal(g.Readable, other.Readable) && slices.Equal(g.Listable, other.Listable)
}

// sandbox is what every program of a pool may read.
type sandbox struct {
	tree *fileTree
	// shared are real paths, in a fixed order and as a set.
	shared []string
	isRoot map[string]bool
}

func (p *Pool) newSandbox() *sandbox {
	s := &sandbox{tree: &p.scanner.tree, isRoot: map[string]bool{}}
	paths := slices.Clone(p.options.Readable)
	if p.store.cacheDir != "" {
		paths = append(paths, filepath.Join(p.store.cacheDir, "modules"))
	}
	// Parents sort first, and make their children's rules needless.
	for i, path := range paths {
		paths[i] = s.tree.realPath(path)
	}
	slices.Sort(paths)
	for _, path := range paths {
		if !s.allows(path) {
			s.shared, s.isRoot[path] = append(s.shared, path), true
		}
	}
	return s
}

func (s *sandbox) allows(realPath string) bool {
	for !s.isRoot[realPath] {
		parent := filepath.Dir(realPath)
		if parent == realPath {
			return false
		}
		realPath = parent
	}
	return true
}

// homeOf returns a package's own directories. A root with no kcl.mod is only
// where the first entry happens to be, which a kcl.yaml can put anywhere.
func (s *sandbox) homeOf(pkg *Package) []string {
	dir, root := s.tree.realDir(pkg.Dir), s.tree.realDir(pkg.Root)
	if s.tree.moduleRoot(root) == root {
		return []string{root, dir}
	}
	return []string{dir}
}

// grants returns all that one program may read. For most it is the same, which
// lets a worker keep its confined thread.
func (s *sandbox) grants(pkg *Package, inputs *Inputs, modules []externalModule) grants {
	if len(s.shared) > maxSharedPaths && inputs.Impure == "" {
		// It reads only its sources, and a rule for each argument would cost more than it.
		s = &sandbox{tree: s.tree}
	}
	var own []string
	add := func(realPath string) {
		if !s.allows(realPath) && !slices.ContainsFunc(own, func(dir string) bool { return isWithin(dir, realPath) }) {
			own = append(own, realPath)
		}
	}
	for _, dir := range s.homeOf(pkg) {
		add(dir)
	}
	for _, module := range modules {
		// A repository must not widen its own sandbox by calling / a dependency.
		if dir := s.tree.realDir(module.Dir); !s.allows(dir) && isRegularFile(filepath.Join(dir, modFileName)) {
			add(dir)
		}
	}
	for _, file := range inputs.Files {
		if root := s.tree.moduleRoot(filepath.Dir(file.realPath)); root != "" && IsSource(file.realPath) {
			add(root)
		} else if IsSource(file.realPath) {
			add(file.realPath)
		}
	}
	granted := grants{Confined: true, Readable: append(slices.Clip(s.shared), own...)}
	for _, dir := range inputs.Listed {
		if dir = s.tree.realDir(dir); !s.allows(dir) {
			granted.Listable = append(granted.Listable, dir)
		}
	}
	return granted
}

// refusals returns what the sandbox will not run. It is the whole sandbox where
// the system has none, and elsewhere says at the line what would otherwise fail
// obscurely or, as with an emptied environment, not fail at all.
func (s *sandbox) refusals(pkg *Package, inputs *Inputs, confined bool) []models.Finding {
	var findings []models.Finding
	modules := map[string][]string{}
	for _, file := range inputs.Files {
		// An entry or a link can name any file, and errors would quote it.
		if !IsSource(file.realPath) && file.Err == nil && !s.allows(file.realPath) &&
			!slices.ContainsFunc(s.homeOf(pkg), func(dir string) bool { return isWithin(dir, file.realPath) }) {
			findings = append(findings, packageError(pkg, ruleHostAccess,
				"takes "+filepath.Base(file.Path)+" as a source, which is a file outside its inputs",
				"move the file into the package, "+hostAccessHelp))
		}
		for _, statement := range file.imports {
			if (statement.path == "file" || statement.path == "crypto" || statement.path == "net") &&
				!slices.Contains(modules[statement.alias], statement.path) {
				modules[statement.alias] = append(modules[statement.alias], statement.path)
			}
		}
	}
	if len(findings) > 0 || len(modules) == 0 {
		return findings
	}
	for _, file := range inputs.Files {
		for use := range memberUses(file.Content, modules) {
			for _, module := range modules[use.alias] {
				if effect, remedy := hostEffect(module, use.member, confined); effect != "" {
					findings = append(findings, models.Finding{
						Rule: ruleHostAccess, Severity: models.Error,
						Message:  module + "." + use.member + " " + effect,
						Help:     remedy + ", " + hostAccessHelp,
						Position: positionAt(file, use.offset),
					})
				}
			}
		}
	}
	return findings
}

// hostEffect says why a function of a system module is refused, or returns "".
func hostEffect(module, function string, confined bool) (effect, remedy string) {
	switch module + "." + function {
	case "file.write", "file.append", "file.delete", "file.mkdir", "file.cp", "file.mv":
		return "changes files, which a program may not do", "remove the call"
	case "file.read_env":
		return "reads the environment, which a program may not do", `read the value with option("name") and give it with -D name=value`
	case "net.fqdn":
		return "asks the network about this host, which a program may not do", "write the name out"
	case "file.read", "file.glob", "file.exists", "file.size", "file.abs", "crypto.filesha256", "crypto.filesha512", "crypto.fileblake3":
		if !confined {
			return "reads files, and this system cannot keep a program to its own inputs", "move the data into a KCL file"
		}
	}
	return "", ""
}

// memberUse is an alias.member in a source.
type memberUse struct {
	alias, member string
	offset        int
}

// memberUses finds the members that a source takes from imported modules. A
// module is not a value in KCL, so there is no other way to reach one.
func memberUses(source []byte, aliases map[string][]string) func(yield func(memberUse) bool) {
	return func(yield func(memberUse) bool) {
		for start, word := range codeWords(source) {
			alias := strings.TrimPrefix(string(word), "$")
			if aliases[alias] == nil {
				continue
			}
			rest, dotted := bytes.CutPrefix(skipFiller(source[start+len(word):]), []byte("."))
			rest = bytes.TrimPrefix(skipFiller(rest), []byte("$"))
			if dotted && !yield(memberUse{alias, string(rest[:nameEnd(rest, 0)]), start}) {
				return
			}
		}
	}
}

// skipFiller passes what can stand on either side of the dot in a.b.
func skipFiller(source []byte) []byte {
	for {
		source = bytes.TrimLeft(source, " \t\r\n\f\\?)")
		if !bytes.HasPrefix(source, []byte("#")) {
			return source
		}
		source = source[lineEnd(source, 0):]
	}
}
