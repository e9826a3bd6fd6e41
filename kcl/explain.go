package kcl

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"github.com/svcc-dev/svcc/kcl/internal/worker"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/svcc-dev/svcc/models"
	"github.com/svcc-dev/svcc/models/fspath"
	"github.com/svcc-dev/svcc/models/text"
)

// maxMessageLength cuts short the messages in which KCL prints whole values.
const maxMessageLength = 600

// explain turns a failed evaluation into findings, of which there is at least one.
func (p *program) explain(ctx context.Context, reply *worker.Response) ([]models.Finding, error) {
	switch {
	case reply.CompileError != "":
		return p.compileFindings(reply.CompileError), nil
	case reply.RuntimeError != "":
		return p.runtimeFindings(ctx, reply.RuntimeError)
	default:
		finding, err := p.explainSilence(ctx)
		return []models.Finding{finding}, err
	}
}

// sourceAt returns the input that KCL means by a path, or nil if it is one of ours.
func (p *program) sourceAt(path string) *InputFile {
	path = strings.TrimPrefix(path, `\\?\`)
	for _, file := range p.inputs.Files {
		if path == p.runtimePath(file) || path == file.Path {
			return file
		}
	}
	return nil
}

// userPosition reports whether the position is in the user's own code, and
// spells its file as the package does.
func (p *program) userPosition(position models.Position) (models.Position, bool) {
	file := p.sourceAt(position.File)
	if file == nil || p.ownCopy != "" && fspath.Within(p.ownCopy, file.Path) && !p.isEntry(file.Path) {
		return models.Position{}, false
	}
	position.File = file.Path
	return position, position.Line > 0
}

// findingOf places an error at the first of its labels that is in the user's code.
func (p *program) findingOf(rule string, labels []label, help string) models.Finding {
	finding := packageError(p.pkg, rule, "cannot be evaluated: "+p.tidy(labels[0].message), help)
	for _, l := range labels {
		position, ok := p.userPosition(l.Position)
		switch {
		case !ok:
		case finding.Line == 0:
			finding.Position, finding.Message = position, p.tidy(labels[0].message)
		case position != finding.Position:
			finding.Related = append(finding.Related, models.Related{Message: p.tidy(l.message), Position: position})
		}
	}
	return finding
}

func (p *program) compileFindings(rendered string) []models.Finding {
	diagnostics := parseDiagnostics(rendered)
	// What follows from a syntax error or a missing import is only noise.
	for _, isCause := range []func(diagnostic) bool{diagnostic.isSyntax, func(d diagnostic) bool { return d.kind == "CannotFindModule" }} {
		if slices.ContainsFunc(diagnostics, isCause) {
			diagnostics = slices.DeleteFunc(diagnostics, func(d diagnostic) bool { return !isCause(d) })
		}
	}
	var findings []models.Finding
	seen := map[models.Position]bool{}
	for _, d := range diagnostics {
		if len(d.labels) == 0 {
			d.labels = []label{{message: d.kind}}
		}
		rule, help := p.classify(&d)
		finding := p.findingOf(rule, d.labels, help)
		p.improve(&finding)
		place := finding.Position
		if d.isSyntax() {
			// After its first error in a file, the parser is guessing.
			place = models.Position{File: place.File}
		}
		if !seen[place] && (len(findings) == 0 || !repeatsForContainer(finding, findings[len(findings)-1])) {
			seen[place], findings = true, append(findings, finding)
		}
	}
	for i, finding := range findings {
		if key := p.keyAt(finding.Position); key != "" && finding.Rule == ruleType && strings.HasPrefix(finding.Message, "expected") {
			findings[i].Message = key + ": " + finding.Message
		}
	}
	if len(findings) == 0 {
		message := diagnosticSyntax().colour.ReplaceAllString(rendered, "")
		findings = append(findings, p.findingOf(ruleCompile, []label{{message: message}}, "check the package's files, its imports and any -O expressions"))
	}
	return findings
}

// improve rewords the compile errors whose cause KCL does not point at.
func (p *program) improve(finding *models.Finding) {
	if finding.Line == 0 {
		for _, override := range p.pkg.Overrides {
			if path, value, _ := strings.Cut(override, "="); strings.Contains(finding.Message, "name '"+value+"' is not defined") {
				finding.Message = fmt.Sprintf("the override %s reads %s as a name, which is not defined", override, value)
				finding.Help = fmt.Sprintf(`put a string in quotes, as in -O '%s="%s"'`, path, value)
			}
		}
		return
	}
	// In annotations = {example.com/team = "a"}, KCL sees a path and a division.
	key := p.keyAt(finding.Position)
	isUndefined := strings.HasPrefix(finding.Message, "name '") && strings.Contains(key, "/")
	if isUndefined || strings.HasPrefix(finding.Message, "expected str, got {") && strings.Contains(key, ".") && !strings.ContainsAny(key, `"'`) {
		finding.Help = "put a key that has dots, slashes or hyphens in quotes, as in " + strconv.Quote(key)
	}
}

// repeatsForContainer recognises the second error that KCL gives for a wrong
// type, at the list or dict around it.
func repeatsForContainer(next, previous models.Finding) bool {
	encloses := next.File == previous.File && cmp.Or(next.Line-previous.Line, next.Column-previous.Column) < 0
	return next.Rule == ruleType && previous.Rule == ruleType && encloses &&
		(strings.HasPrefix(previous.Message, next.Message) || strings.Contains(next.Message, ", got {") || strings.Contains(next.Message, ", got ["))
}

// keyAt returns the key or variable that is assigned at a position, or "".
func (p *program) keyAt(position models.Position) string {
	file := p.sourceAt(position.File)
	if file == nil {
		return ""
	}
	line := []rune(lineOf(file.Content, position.Line))
	if position.Column < 1 || position.Column > len(line) {
		return ""
	}
	rest := string(line[position.Column-1:])
	end := strings.IndexAny(rest, "=:")
	if key := strings.Trim(rest[:max(end, 0)], ` +"'$`); !strings.ContainsAny(key, " ([{,") {
		return key
	}
	return ""
}

// classify gives a compile error its rule and remedy, and rewords the commonest.
func (p *program) classify(d *diagnostic) (rule, help string) {
	message := &d.labels[0].message
	quoted := strings.Split(*message, "'")
	switch {
	case d.isSyntax() && strings.HasPrefix(*message, `expected one of ["identifier"] got`):
		return ruleSyntax, "a name belongs here; one that is a keyword, such as all, any, filter or map, needs a $ in front, or quotes if it is a key"
	case d.isSyntax() && (strings.Contains(*message, "dedent") || strings.Contains(*message, "indent")):
		return ruleSyntax, "indent the lines of a block alike, with spaces or tabs but not both; where brackets span lines, start their items on a new line"
	case d.isSyntax():
		return ruleSyntax, "correct the syntax here or just before; look for a bracket or string that is not closed"
	case d.kind == "CannotFindModule":
		return ruleImport, p.importHelp(&d.labels[0])
	case strings.HasPrefix(*message, "Cannot add member") && len(quoted) > 3:
		*message, help = unknownAttribute(quoted[1], quoted[3], suggested(*message))
		return ruleUnknownAttribute, help
	case strings.HasPrefix(*message, "attribute '") && strings.Contains(*message, "module '"+p.module+"'"):
		*message = fmt.Sprintf("svcc has no schema %q%s", quoted[1], text.DidYouMean(quoted[1], embeddedModule().names))
		return ruleCompile, "use one of its schemas, such as svcc.Service; `svcc schema -o DIR` writes them all out"
	case strings.HasPrefix(*message, "name '") && len(quoted) > 2:
		if quoted[1] == moduleName || isSystemModule(quoted[1]) {
			return ruleCompile, "add `import " + quoted[1] + "` at the top of this file"
		}
		if embeddedModule().schemas[quoted[1]] != nil {
			return ruleCompile, "add `import svcc` at the top of this file, and write svcc." + quoted[1]
		}
		return ruleCompile, "define the name or correct its spelling; a string needs quotes, and KCL writes True, False and None"
	case d.kind == "TypeError":
		return ruleType, cmp.Or(d.note, typeHelp(*message))
	default:
		return ruleCompile, cmp.Or(d.note, "correct the statement here")
	}
}

func typeHelp(message string) string {
	switch {
	case strings.HasPrefix(message, "expected int, got str"):
		return "write the number without quotes, or convert it with int()"
	case strings.HasPrefix(message, "expected ServicePort, got"), strings.HasPrefix(message, "expected [ServicePort], got"):
		return "write ports as a list of dicts, as in ports = [{port = 80}]"
	case strings.HasPrefix(message, "expected int, got float"):
		return "write a whole number; divide with //, or convert it with int()"
	case strings.HasPrefix(message, "expected int, got number_multiplier"):
		return "write the number without a unit, or convert it with int()"
	case strings.HasPrefix(message, "expected str, got"):
		return "put the value in quotes, or convert it with str()"
	case strings.HasPrefix(message, "expected bool, got"):
		return "write True or False, without quotes"
	case strings.HasPrefix(message, "expected [") && !strings.Contains(message, ", got ["):
		return "write a list, in square brackets, even for one item"
	case strings.HasPrefix(message, "expected"):
		return "give a value of the expected type"
	default:
		return "correct the expression here"
	}
}

func (p *program) importHelp(l *label) string {
	position, _ := p.userPosition(l.Position)
	for _, found := range p.inputs.Imports {
		switch {
		case found.File != position.File || found.Line != position.Line:
		case found.Resolved:
			return "rename or remove whichever of the file, directory and dependency of that name is not meant"
		case strings.HasPrefix(found.Path, "."):
			l.message = fmt.Sprintf("cannot find the module %q", found.Path)
			return "correct the path; it cannot lead above the nearest kcl.mod, or with none, out of the package's directory"
		default:
			l.message = fmt.Sprintf("cannot find the module %q%s", found.Path, text.DidYouMean(found.Path, []string{moduleName}))
			return "correct the path, which starts at the nearest kcl.mod; or add the dependency to kcl.mod, or pass -E name=DIR"
		}
	}
	return "correct the import; svcc serves no KCL plugins"
}

// suggested returns the names in KCL's own "did you mean".
func suggested(message string) []string {
	var names []string
	_, list, _ := strings.Cut(message, "did you mean '")
	_ = json.Unmarshal([]byte(strings.TrimSuffix(list, "'?")), &names) // No list, no names.
	return names
}

func unknownAttribute(attribute, schema string, candidates []string) (message, help string) {
	if known := embeddedModule().schemas[schema]; known != nil {
		candidates = append(candidates, known.attributeNames()...)
	} else {
		candidates = append(candidates, embeddedModule().schemas["Service"].attributeNames()...)
	}
	// The schema may be a namesake of ours that lacks the attribute.
	candidates = slices.DeleteFunc(candidates, func(name string) bool { return name == attribute })
	message = fmt.Sprintf("%s has no attribute %q", schema, attribute)
	if schema == "Service" && slices.Contains([]string{"apiVersion", "kind", "metadata", "spec"}, attribute) {
		return message, "leave out apiVersion and kind, and write the fields of metadata and spec directly in the Service"
	}
	if nearest := text.Nearest(attribute, candidates); nearest != "" {
		return message + text.DidYouMean(attribute, candidates), "rename it to " + nearest
	}
	return message, "remove it, or correct its name"
}

// runtimeError is the form of KCL's run-time errors under KCL_DEBUG_ERROR.
type runtimeError struct {
	Message string `json:"message"`
	File    string `json:"kcl_file"`
	Line    int    `json:"kcl_line"`
	// The instance, for a failed check.
	InstanceFile   string `json:"kcl_config_meta_file"`
	InstanceLine   int    `json:"kcl_config_meta_line"`
	InstanceColumn int    `json:"kcl_config_meta_col"`
	Code           int    `json:"err_type_code"`
}

// KCL's codes for run-time errors.
const (
	codeAssertion = 7
	codeCheck     = 10
)

func (p *program) runtimeFindings(ctx context.Context, encoded string) ([]models.Finding, error) {
	var failure runtimeError
	if json.Unmarshal([]byte(encoded), &failure) != nil {
		return p.compileFindings(encoded), nil
	}
	culprit := label{models.Position{File: failure.File, Line: failure.Line}, failure.Message}
	if file := p.sourceAt(failure.File); file != nil {
		// Run-time errors have no column, so point at where the line's code starts.
		line := lineOf(file.Content, failure.Line)
		culprit.Column = len(line) - len(strings.TrimLeft(line, " \t")) + 1
	}
	rule, help, labels := ruleRuntime, "correct the expression here, or the values that reach it", []label{culprit}
	switch message := failure.Message; {
	case failure.Code == codeCheck:
		rule, help = ruleAssertion, "change the instance so that its schema's check holds"
		instance := models.Position{File: failure.InstanceFile, Line: failure.InstanceLine, Column: failure.InstanceColumn + 1}
		labels = []label{{instance, strings.TrimSuffix("check failed: "+message, ": ")}, {culprit.Position, "the check is here"}}
	case strings.Contains(message, `Error("recursion limit exceeded"`):
		help, labels[0].message = "flatten the data", "the result is nested more than 127 levels deep"
	case failure.Code == codeAssertion:
		rule, help = ruleAssertion, "change the values so that the assertion holds"
		labels[0].message = strings.TrimSuffix("assertion failed: "+message, ": ")
	case strings.Contains(message, "Permission denied") && !p.pool.options.AllowHostAccess:
		rule, help = ruleHostAccess, "a program may read only its own inputs: move the file into the package, "+hostAccessHelp
	case strings.HasPrefix(message, "expect ") || strings.HasPrefix(message, "No attribute named"):
		if findings, err := p.findMismatches(ctx, message); err != nil || len(findings) > 0 {
			return findings, err
		}
		rule, help = ruleType, "look for a computed value, such as an option(), that has the wrong type or an unknown key"
		if name := p.attributeAt(failure.File, failure.Line); name != "" && strings.HasPrefix(message, "expect ") {
			labels[0].message = name + ": expected " + strings.TrimPrefix(message, "expect ")
		}
	case strings.HasPrefix(message, "conflicting values on"):
		labels[0].message, _, _ = strings.Cut(strings.Replace(message, "between :", "between", 1), "with union path")
		help = "write = in place of : to override the earlier value"
	case strings.HasPrefix(message, "failed to access"):
		help = "correct the path; a relative one starts at the package's directory"
	case strings.HasPrefix(message, "option("):
		help = "give the option with -D name=value or in kcl.yaml, or give it a default"
	}
	finding := p.findingOf(rule, labels, help)
	if finding.Line > 0 && finding.File != p.pkg.Source.File {
		// Shared code may fail for one package alone.
		finding.Related = append(finding.Related, models.Related{
			Message: "while evaluating this package", Position: models.Position{File: p.pkg.Source.File},
		})
	}
	return []models.Finding{finding}, nil
}

// tidy fits one of KCL's messages to ours: one line, with no paths of this machine.
func (p *program) tidy(message string) string {
	root := p.pool.scanner.tree.realDir(p.pkg.Root)
	if filepath.Dir(root) != root {
		message = strings.NewReplacer(root+string(filepath.Separator), "", root, ".").Replace(message)
	}
	if dir, err := p.pool.moduleDir(moduleForm{}); err == nil {
		message = strings.ReplaceAll(message, dir, moduleName)
	}
	message = strings.ReplaceAll(message, spareModuleName, moduleName)
	message = strings.TrimSuffix(strings.Join(strings.Fields(message), " "), ".")
	if len(message) > maxMessageLength {
		message = strings.ToValidUTF8(message[:maxMessageLength], "") + "…"
	}
	first, size := utf8.DecodeRuneInString(message)
	if second, _ := utf8.DecodeRuneInString(message[size:]); unicode.IsLower(second) && !strings.Contains(message, ` has no attribute "`) {
		message = string(unicode.ToLower(first)) + message[size:]
	}
	return message
}
