package read

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	kubeyaml "k8s.io/apimachinery/pkg/util/yaml"

	"github.com/svcc-dev/svcc/models"
)

// decodeAsKubectl runs kubectl's own decoder, which is built on sigs.k8s.io/yaml.
func decodeAsKubectl(t *testing.T, input string) ([]any, error) {
	decoder := kubeyaml.NewYAMLOrJSONDecoder(strings.NewReader(input), 4096)
	var documents []any
	for {
		var raw json.RawMessage
		if err := decoder.Decode(&raw); errors.Is(err, io.EOF) {
			return documents, nil
		} else if err != nil {
			return nil, err
		}
		if len(raw) > 0 && string(raw) != "null" {
			documents = append(documents, generic(t, raw))
		}
	}
}

func generic(t *testing.T, raw []byte) any {
	decoder := json.NewDecoder(bytes.NewReader(raw))
	decoder.UseNumber()
	var value any
	if err := decoder.Decode(&value); err != nil {
		t.Fatalf("%s: %v", raw, err)
	}
	return value
}

// expectAsKubectl reports whether the input is valid.
func expectAsKubectl(t *testing.T, input string) bool {
	t.Helper()
	want, wantErr := decodeAsKubectl(t, input)
	values, err := YAML([]byte(input))
	if (err == nil) != (wantErr == nil) {
		t.Fatalf("%q\ngot error %v\nkubectl's: %v", input, err, wantErr)
	}
	var got []any
	for _, value := range values {
		got = append(got, generic(t, value.AppendJSON(nil)))
	}
	if err == nil && !reflect.DeepEqual(got, want) {
		t.Fatalf("%q\ngot       %#v\nkubectl's %#v", input, got, want)
	}
	return err == nil
}

var trickyScalars = strings.Split(`web|a b|y|N|yes|No|ON|off|oN|true|False|~|null|NULL|nULL|0|-0|+1|80|0123|08|0o17|0x1F|0b101|-0b11|0b-1|1_000|_1|1e3|1E+3|1e21|1e-7|1e999|`+
	`80.0|80.|.5|-.5|-0.0|1.10|1.2.3|10.0.0.1|fd00::1|1:30|9223372036854775807|9223372036854775808|18446744073709551616|.inf|-.INF|.nan|+.nan|0x1p4|+inf|`+
	`2001-12-14|2001-12-14T21:59:43Z|=|<<|a#b|a:b|http://x/?q=1|-x|--|"yes"|'0123'|"a # b"|'it''s #'|"\x23\t\u00e9"|""|é日本|`+
	`!!str 1|!!str|!!int "12"|!!int x|!!int 1.0|!!float 1|!!float 18446744073709551615|!!bool yes|!!null ~|!!null x|!!binary aGk=|!!binary /w==|!!binary @|!!timestamp 2001-12-14|!!timestamp x|!custom 1|! 12|&z ! on`, "|")

func TestScalarsAndKeysAreReadAsKubectlDoes(t *testing.T) {
	for _, scalar := range trickyScalars {
		for _, form := range []string{"key: %s\n", "%s: value\n", "- %s", "key: [%s, x]\n", "key: {%s: 1}\n", "a: &a %s\n*a : 1\n"} {
			expectAsKubectl(t, fmt.Sprintf(form, scalar))
		}
	}
}

var trickyStreams = []string{
	"", "---\n", "# only\n---\n---\na: 1\n--- # next\nb: 2\n---", "a: 1\n--- b: 2\n", "a: |\n  x\n----\n", "a: 1\n...\nb: 2\n", "  a: 1\nb: 2\n",
	"%YAML 1.1\n---\na: 1\n", "a: |\n  no newline", "a: >-\r\n  x\r\n  y\r\nb: 1\r\n", "a: 1\na: 2\n", "a: 1\n---\n\ufeffb: 2\n",
	"b: &b {x: 1, y: 2}\nc: {x: 0, <<: *b, y: 3}\n", "a: &a {x: 1}\nb: &b {x: 2, z: 3}\nc:\n  <<: [*a, *b]\n", "a: {<<: 1}\n", "a: &l [{x: 1}]\nb: {<<: *l}\n",
	"a: {\"<<\": {x: 1}}\n", "a: {!!merge <<: {x: 1}}\n", "a: &a [*a]\n", "a: &a 1\n---\nb: *a\n", "name: {{ .Values.x }}\n", "? [a]\n: b\n", "a:\n\tb: 1\n", "a:\t1\n",
	`{"a": 1} {"b": [2]}{"c": null}`, "{\"a\": 1}\n---\n{\"b\": 2}\n", "{\"a\": 1}\n---\nb: yes\n", `{"a": [1,],}`, "{a: yes}", "{\"a\": 1}\n{\"b\": ", `{"a":1}{"b":2} c: 3`, `{"a": 1}}`,
}

func TestStreamsAreReadAsKubectlDoes(t *testing.T) {
	for _, stream := range trickyStreams {
		expectAsKubectl(t, stream)
	}
}

// yamlGenerator writes random documents, numbering their comments.
type yamlGenerator struct {
	*rand.Rand
	out               strings.Builder
	anchors, comments int
	plain             bool
}

func (g *yamlGenerator) scalar() string {
	if g.plain || g.IntN(3) > 0 {
		return trickyScalars[g.IntN(25)]
	}
	return trickyScalars[g.IntN(len(trickyScalars))]
}

func (g *yamlGenerator) endLine() {
	if g.IntN(5) == 0 {
		g.comments++
		fmt.Fprintf(&g.out, "%s # note %d", []string{"", "\n", "\n\n   "}[g.IntN(3)], g.comments)
	}
	g.out.WriteString("\n")
}

func (g *yamlGenerator) value(indent string) {
	choice := g.IntN(10)
	if len(indent) > 6 || g.plain && choice > 5 && choice < 9 {
		choice = 9
	}
	switch choice {
	case 0, 1, 2:
		anchored := !g.plain && g.IntN(3) == 0
		if anchored {
			g.out.WriteString(" &map")
		}
		g.endLine()
		g.mapping(indent + "  ")
		if anchored {
			g.anchors++
		}
		return
	case 3, 4:
		g.endLine()
		indent += strings.Repeat(" ", 2*g.IntN(2))
		for range 1 + g.IntN(3) {
			g.out.WriteString(indent + "- k:")
			g.value(indent + "  ")
		}
		return
	case 5:
		fmt.Fprintf(&g.out, " [%s, {a: %s}]", g.scalar(), g.scalar())
	case 6:
		g.comments++
		fmt.Fprintf(&g.out, " %s # note %d\n%s      one # not a comment\n%[3]s      # nor this\n", []string{"|", ">", "|-", ">+"}[g.IntN(4)], g.comments, indent)
		return
	case 7:
		if g.anchors > 0 {
			g.out.WriteString(" *map")
		}
	case 8:
		fmt.Fprintf(&g.out, " \"two\n%s  # lines\"", indent)
	default:
		g.out.WriteString(" " + g.scalar())
	}
	g.endLine()
}

func (g *yamlGenerator) mapping(indent string) {
	for range 1 + g.IntN(4) {
		if g.anchors > 0 && g.IntN(5) == 0 {
			g.out.WriteString(indent + "<<: *map\n")
		}
		fmt.Fprintf(&g.out, "%sk%d:", indent, g.IntN(20))
		g.value(indent)
	}
}

func generateYAML(seed uint64) (string, int) {
	g := yamlGenerator{Rand: rand.New(rand.NewPCG(seed, 0)), plain: seed%2 == 0}
	for range 1 + g.IntN(2) {
		g.anchors = 0
		g.out.WriteString("---")
		g.endLine()
		g.out.WriteString("apiVersion: v1\nkind: Thing\n")
		g.mapping("")
	}
	return g.out.String(), g.comments
}

func TestGeneratedYAMLIsReadAsKubectlDoesAndKeepsEveryComment(t *testing.T) {
	const cases = 1500
	valid := 0
	for seed := range uint64(cases) {
		input, comments := generateYAML(seed)
		if !expectAsKubectl(t, input) {
			continue
		}
		valid++
		var got, want []string
		for i := range comments {
			want = append(want, fmt.Sprint("note ", i+1))
		}
		for _, object := range Text([]byte(input), &models.Source{}).Objects {
			for _, c := range object.Comments {
				got = append(got, strings.FieldsFunc(c.Above+"\n"+c.Beside+"\n"+c.Below, func(r rune) bool { return r == '\n' })...)
			}
		}
		if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
			t.Fatalf("%s\ngot comments %q, want %d", input, got, comments)
		}
	}
	if valid < cases/2 {
		t.Errorf("only %d of %d generated streams are valid", valid, cases)
	}
}

func layout(value *models.Value) string {
	if value == nil {
		return ""
	}
	out := fmt.Sprintf("%d:%d %s %q(", value.Line, value.Column, value.Kind, value.Text)
	for _, item := range value.Items {
		out += layout(item)
	}
	for _, field := range value.Fields {
		out += field.Key + "=" + layout(field.Value)
	}
	return out + ")"
}

// expectSameFromBothParsers reports whether the input is simple.
func expectSameFromBothParsers(t *testing.T, input string) bool {
	t.Helper()
	got, simple := parseSimpleYAML([]byte(input), 3)
	if !simple {
		return false
	}
	want := parseAnyYAML([]byte(input), 3, newAliasBudget())
	if want.fault != nil || want.ignored != nil || layout(got.root) != layout(want.root) || !slices.Equal(got.comments, want.comments) {
		t.Fatalf("%q\nsimple  %s %v\nlibrary %s %v %v %v", input, layout(got.root), got.comments, layout(want.root), want.comments, want.fault, want.ignored)
	}
	return true
}

func TestSimpleParserAgreesWithTheLibrary(t *testing.T) {
	const cases, damage = 6000, " \n-:#'\"[]{},?a"
	random, simple := rand.New(rand.NewPCG(1, 1)), 0
	for seed := range uint64(cases) {
		input, _ := generateYAML(2 * seed)
		input, _, _ = strings.Cut(input[len("---"):], "---")
		for range seed % 3 {
			i := random.IntN(len(input))
			input = input[:i] + string(damage[random.IntN(len(damage))]) + input[i+random.IntN(2):]
		}
		if expectSameFromBothParsers(t, input) {
			simple++
		}
	}
	if simple < cases/4 {
		t.Errorf("only %d of %d documents were simple", simple, cases)
	}
}

func TestPublicManifestsAreReadAsKubectlDoes(t *testing.T) {
	paths, _ := filepath.Glob("../../../../shared/corpus/files/*")
	if len(paths) == 0 {
		t.Skip("../shared/corpus/files is absent")
	}
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		expectAsKubectl(t, string(data))
		if result := (File{Path: path, Explicit: true}).Read(&models.Source{File: path}); len(result.Findings) > 0 {
			t.Errorf("%s: %+v", path, result.Findings)
		}
	}
}

func FuzzSimpleYAML(f *testing.F) {
	f.Add(service)
	f.Add("a: {b: [1, 'x'], \"c\": d} # e\r\nf:\n- - g\n  - h: i\n    j:\n")
	f.Fuzz(func(t *testing.T, input string) { expectSameFromBothParsers(t, input) })
}

func FuzzManifests(f *testing.F) {
	for _, stream := range trickyStreams {
		f.Add(service + stream)
		f.Add(stream)
	}
	f.Add(`{"apiVersion": "v1", "kind": "ServiceList", "items": [{"metadata": {"name": "a"}}, 1.0]}`)
	f.Fuzz(func(t *testing.T, input string) { expectSoundResult(t, input, Text([]byte(input), &models.Source{})) })
}

func expectSoundResult(t *testing.T, input string, result Result) {
	if len(result.Objects)+len(result.Findings)+len(result.Skipped) == 0 {
		t.Fatal("the input vanished without a trace")
	}
	for _, finding := range result.Findings {
		if finding.Line < 1 || finding.Line > strings.Count(input, "\n")+2 || finding.Message == "" {
			t.Fatalf("badly placed: %+v", finding)
		}
	}
	for _, object := range result.Objects {
		if !json.Valid(object.Root.AppendJSON(nil)) {
			t.Fatalf("not JSON: %s", object.Root.JSON())
		}
	}
}

func BenchmarkService(b *testing.B) {
	data := []byte(service)
	b.ReportAllocs()
	for b.Loop() {
		Text(data, &models.Source{})
	}
}
