package emit

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	ctyjson "github.com/zclconf/go-cty/cty/json"
	yamlv3 "go.yaml.in/yaml/v3"
	kubeyaml "k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/yaml"

	"github.com/svcc-dev/svcc/models"
)

// awkward holds strings that some reader takes for something else, and pieces of such strings.
var awkward = append(strings.Fields(`y Y n yes No ON off true False null NULL ~ 1e3 1E+3 0123 089 0o17 0x1F 0b11 1_000
	12:30 1:2:3.5 2001-12-14 2001-12-14T21:59:43.10Z 2001-12-14t21:59:43-05:00 .inf -.INF .nan .5 1. 10.0.0.1 +1 -1 0 1 e _ . <<
	= - ? : , [ ] { } # & * ! !!str | > ' " % @ --- ... \ \n a a/b for if $ $$ ${ $${ %{ %%{ ${a} ~} é 日本 😀 `+"`"),
	"", " ", "  ", "\n", "\n", "\n\n", "\r", "\r\n", "\t", ": ", " #", "- ", "\x00", "\x07", "\x1b", "\x7f", "\u0085", "\u00a0",
	"\u2028", "\u2029", "\ufeff", "\ufffd", "\uffff", "\U000e0001", "\n---\n", "2001-12-14 21:59:43.10 -5",
	strings.Repeat("k", maxSimpleKey), strings.Repeat("long ", 300))

type generator struct{ *rand.Rand }

func (g generator) text() string {
	var text string
	for range 1 + g.IntN(4) {
		text += awkward[g.IntN(len(awkward))]
	}
	return text
}

func (g generator) value(depth int) *models.Value {
	switch kind := g.IntN(8); {
	case kind == 0:
		scalars, _ := models.ParseJSON([]byte(`null true false 0 -7 0.5 -1e3 2.5E-3 1e+21`))
		return scalars[g.IntN(len(scalars))]
	case kind > 4 || depth == 0:
		return models.String(g.text())
	case kind > 2:
		list := models.List()
		for range g.IntN(4) {
			list.Items = append(list.Items, g.value(depth-1))
		}
		return list
	default:
		fields := models.Map()
		for range g.IntN(4) {
			fields.Set(g.text(), g.value(depth-1))
		}
		return fields
	}
}

// forAwkwardObjects gives each awkward string as a key and as the last value of
// a document, and then random trees of them.
func forAwkwardObjects(t *testing.T, test func(object *models.Object)) {
	with := func(spec *models.Value) *models.Object {
		object := parse(t, `{"apiVersion": "example.com/v1", "kind": "Thing", "metadata": {"name": "a"}}`)[0]
		object.Root.Set("spec", spec)
		return object
	}
	for _, text := range awkward {
		test(with(models.Map().Set(text, models.String(text))))
	}
	g := generator{rand.New(rand.NewPCG(1, 2))}
	for range 2000 {
		test(with(g.value(4)))
	}
}

func assertSameData(t *testing.T, reader string, got []byte, want *models.Value, written []byte) {
	t.Helper()
	var gotData, wantData any
	err := errors.Join(json.Unmarshal(got, &gotData), json.Unmarshal(want.AppendJSON(nil), &wantData))
	if err != nil || !reflect.DeepEqual(gotData, wantData) {
		t.Fatalf("%s read %s (%v)\nwant %s\nfrom\n%s", reader, got, err, want.JSON(), written)
	}
}

func assertYAMLReadersAgree(t *testing.T, document []byte, want *models.Value) {
	t.Helper()
	got, err := yaml.YAMLToJSONStrict(document)
	if err != nil {
		t.Fatalf("%v in\n%s", err, document)
	}
	assertSameData(t, "kubectl", got, want, document)

	var data any
	if err = yamlv3.Unmarshal(document, &data); err == nil {
		got, err = json.Marshal(data)
	}
	if err != nil {
		t.Fatalf("%v in\n%s", err, document)
	}
	assertSameData(t, "yaml.v3", got, want, document)
}

func TestJoinedYAMLReadsBack(t *testing.T) {
	forAwkwardObjects(t, func(object *models.Object) {
		text := write(t, "yaml", object)
		stream := kubeyaml.NewYAMLReader(bufio.NewReader(strings.NewReader(text + "---\n" + text)))
		for range 2 {
			document, err := stream.Read()
			if err != nil {
				t.Fatalf("%v in\n%s", err, text)
			}
			assertYAMLReadersAgree(t, document, object.Root)
		}
		if _, err := stream.Read(); !errors.Is(err, io.EOF) {
			t.Fatalf("more than two documents in\n%s", text)
		}
	})
}

func TestJSONReadsBack(t *testing.T) {
	forAwkwardObjects(t, func(object *models.Object) {
		text := []byte(write(t, "json", object))
		want := parse(t, `{"apiVersion": "v1", "kind": "List"}`)[0].Root.Set("items", models.List(object.Root))
		assertSameData(t, "encoding/json", text, want, text)
		if len(text) < maxSimpleKey { // JSON has no way to mark a long key for YAML readers.
			assertYAMLReadersAgree(t, text, want)
		}
	})
}

func TestTerraformReadsBack(t *testing.T) {
	forAwkwardObjects(t, func(object *models.Object) {
		text := []byte(write(t, "terraform", object))
		file, diagnostics := hclsyntax.ParseConfig(text, "services.tf", hcl.InitialPos)
		if diagnostics.HasErrors() {
			t.Fatalf("%v in\n%s", diagnostics, text)
		}
		value, diagnostics := file.Body.(*hclsyntax.Body).Blocks[0].Body.Attributes["manifest"].Expr.Value(nil)
		got, err := ctyjson.SimpleJSONValue{Value: value}.MarshalJSON()
		if diagnostics.HasErrors() || err != nil {
			t.Fatalf("%v %v in\n%s", diagnostics, err, text)
		}
		assertSameData(t, "HCL", got, object.Root, text)
		if formatted := hclwrite.Format(text); !bytes.Equal(formatted, text) {
			t.Fatalf("formatting changes\n%s\nto\n%s", text, formatted)
		}
	})
}
