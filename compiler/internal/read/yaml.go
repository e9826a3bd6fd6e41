package read

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/svcc-dev/svcc/models"
)

// Aliases may add aliasesPerByte values for each byte of their document, and
// aliasReserve more over the whole file.
const (
	aliasesPerByte = 4
	aliasReserve   = 250_000
	// bytesPerValue is the length of text that is charged as one more value.
	bytesPerValue = 64
)

// aliasBudget is what is left of a file's reserve.
type aliasBudget struct{ left int }

func newAliasBudget() *aliasBudget { return &aliasBudget{aliasReserve} }

// repeatedKey is a map entry that a later one replaced.
type repeatedKey struct {
	key         string
	lost, taken *models.Value
}

// parseYAML reads one document, which starts at the line.
func parseYAML(data []byte, line int, budget *aliasBudget) document {
	if parsed, simple := parseSimpleYAML(data, line); simple {
		return parsed
	}
	return parseAnyYAML(data, line, budget)
}

// parseAnyYAML has the syntax parsed by the YAML library, and applies kubectl's
// meaning to the nodes.
func parseAnyYAML(data []byte, line int, budget *aliasBudget) document {
	parsed := document{text: data}
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	if !bytes.HasSuffix(data, []byte("\n")) {
		data = append(slices.Clip(data), '\n') // as kubectl does; it shows in a final block scalar
	}
	source := newYAMLSource(data, line)
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	var node yaml.Node
	switch err := decodeNode(decoder, &node); {
	case errors.Is(err, io.EOF):
	case err != nil:
		parsed.fault = source.syntaxFault(err)
		return parsed
	default:
		c := converter{source: source, allowance: budget.left + aliasesPerByte*len(data)}
		parsed.root = c.value(node.Content[0], 0)
		budget.left = max(0, min(budget.left, c.allowance))
		if parsed.fault = cmp.Or(c.fault, nonFinite(parsed.root)); parsed.fault != nil {
			parsed.root = nil
			return parsed
		}
		parsed.repeats = c.repeats
		if err := decodeNode(decoder, &yaml.Node{}); !errors.Is(err, io.EOF) {
			parsed.ignored = source.ignoredText(&node)
		}
	}
	parsed.comments = source.comments(&node)
	return parsed
}

// nonFinite finds a .inf or .nan that no later key has replaced.
func nonFinite(value *models.Value) *fault {
	if value.Kind == models.KindFloat && value.Text == "" {
		return faultAt(value, ruleSyntax, ".inf and .nan are numbers that JSON cannot hold, so kubectl refuses them",
			"put the value in quotes if it is meant as text")
	}
	var found *fault
	for _, item := range value.Items {
		found = cmp.Or(found, nonFinite(item))
	}
	for _, field := range value.Fields {
		found = cmp.Or(found, nonFinite(field.Value))
	}
	return found
}

// decodeNode turns the panics that the library has for states that it does not
// expect into errors.
func decodeNode(decoder *yaml.Decoder, node *yaml.Node) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
	}()
	return decoder.Decode(node)
}

// converter makes values of nodes. After a fault it makes only nulls.
type converter struct {
	source *yamlSource
	// expanding holds the aliases that are being followed, outermost first.
	expanding []*yaml.Node
	allowance int
	repeats   []repeatedKey
	fault     *fault
}

func (c *converter) fail(node *yaml.Node, rule, message, help string) {
	if c.fault == nil {
		line, column := c.source.position(node)
		c.fault = &fault{rule, line, column, message, help}
	}
}

func (c *converter) place(value *models.Value, node *yaml.Node) *models.Value {
	line, column := c.source.position(node)
	value.Line, value.Column = int32(line), int32(column)
	return value
}

func (c *converter) charge(node *yaml.Node) {
	if len(c.expanding) == 0 {
		return
	}
	if c.allowance -= 1 + len(node.Value)/bytesPerValue; c.allowance < 0 {
		c.fail(c.expanding[0], ruleLimit, fmt.Sprintf("aliases expand to more than %d values", aliasReserve),
			"write the values out, or nest fewer aliases within anchors")
	}
}

func (c *converter) value(node *yaml.Node, depth int) *models.Value {
	c.charge(node)
	if c.fault == nil && depth >= models.MaxDepth && (node.Kind == yaml.MappingNode || node.Kind == yaml.SequenceNode) {
		c.fault = tooDeep(c.source.position(node))
	}
	if c.fault != nil {
		return models.Null()
	}
	switch node.Kind {
	case yaml.AliasNode:
		return c.place(c.alias(node, depth), node)
	case yaml.MappingNode:
		return c.place(c.mapping(node, depth), node)
	case yaml.SequenceNode:
		items := make([]*models.Value, len(node.Content))
		for i, item := range node.Content {
			items[i] = c.value(item, depth+1)
		}
		return c.place(models.List(items...), node)
	}
	resolved := c.scalar(node)
	return c.place(&models.Value{Kind: resolved.kind, Text: resolved.text}, node)
}

func (c *converter) alias(node *yaml.Node, depth int) *models.Value {
	if slices.Contains(c.expanding, node) {
		c.fail(node, ruleSyntax, fmt.Sprintf("the alias *%s is inside its own anchor", node.Value), "write the value out")
	}
	c.expanding = append(c.expanding, node)
	value := c.value(node.Alias, depth)
	c.expanding = c.expanding[:len(c.expanding)-1]
	return value
}

// mapping lets each entry replace earlier ones, merged or not, as kubectl does.
func (c *converter) mapping(node *yaml.Node, depth int) *models.Value {
	entries := fieldSet{fields: make([]models.Field, 0, len(node.Content)/2)}
	var merged map[*models.Value]bool
	for i := 0; i+1 < len(node.Content) && c.fault == nil; i += 2 {
		keyNode, valueNode := node.Content[i], node.Content[i+1]
		if keyNode.Kind == yaml.ScalarNode && keyNode.Value == "<<" && (keyNode.Tag == "!!merge" || c.source.hasBareTag(keyNode)) {
			if merged == nil {
				merged = map[*models.Value]bool{}
			}
			for _, field := range c.merge(valueNode, depth) {
				entries.set(field)
				merged[field.Value] = true
			}
			continue
		}
		field := models.Field{Key: c.key(keyNode), Value: c.place(c.value(valueNode, depth+1), keyNode)}
		if lost := entries.set(field); lost != nil && !merged[lost] && len(c.expanding) == 0 {
			c.repeats = append(c.repeats, repeatedKey{field.Key, lost, field.Value})
		}
	}
	return &models.Value{Kind: models.KindMap, Fields: entries.fields}
}

// merge returns the entries that a merge key brings in, the strongest last.
func (c *converter) merge(node *yaml.Node, depth int) []models.Field {
	sources := []*yaml.Node{node}
	if node.Kind == yaml.SequenceNode {
		sources = node.Content
	}
	var fields []models.Field
	for _, source := range slices.Backward(sources) {
		value := c.value(source, depth+1)
		if !value.Is(models.KindMap) {
			c.fail(source, ruleSyntax, "the merge key << takes a map or a list of maps", "point it at the anchor of a map")
		}
		fields = append(fields, value.Fields...)
	}
	return fields
}

func (c *converter) key(node *yaml.Node) string {
	target := node
	if node.Kind == yaml.AliasNode {
		target = node.Alias
		c.expanding = append(c.expanding, node)
		defer func() { c.expanding = c.expanding[:len(c.expanding)-1] }()
	}
	c.charge(target)
	if target.Kind != yaml.ScalarNode {
		c.fail(node, ruleSyntax, "a map or list is used as a key, which kubectl refuses",
			"put the text in quotes if it starts with a brace or bracket")
		return ""
	}
	key, ok := c.scalar(target).key(target.Value)
	if !ok {
		c.fail(node, ruleSyntax, fmt.Sprintf("the key %q is read as null or as too large a number, which kubectl refuses", target.Value),
			"put the key in quotes")
	}
	return key
}

func (c *converter) scalar(node *yaml.Node) scalar {
	asText := scalar{kind: models.KindString, text: node.Value}
	if node.Style&yaml.TaggedStyle == 0 {
		if node.Style != 0 || c.source.hasBareTag(node) {
			return asText
		}
		return resolvePlain(node.Value)
	}
	resolved, fits := resolvePlain(node.Value), false
	switch node.Tag {
	case "!!null":
		fits = resolved.kind == models.KindNull
	case "!!bool":
		fits = resolved.kind == models.KindBool
	case "!!int":
		fits = resolved.kind == models.KindInt && !resolved.float
	case "!!float":
		if _, small := resolved.key(""); small && resolved.kind == models.KindInt {
			resolved, _ = parseFloat(resolved.text)
		}
		fits = resolved.float
	case "!!timestamp":
		resolved, fits = asText, node.Decode(&time.Time{}) == nil
	case "!!binary":
		decoded, err := base64.StdEncoding.DecodeString(node.Value)
		// Going through runes replaces each byte that is not UTF-8, as JSON does.
		resolved, fits = scalar{kind: models.KindString, text: string(bytes.Runes(decoded))}, err == nil
	default:
		return asText
	}
	if !fits {
		c.fail(node, ruleSyntax, fmt.Sprintf("%q is not a valid %s", node.Value, node.Tag), "correct the value or remove the tag")
	}
	return resolved
}

// fieldSet builds a map in linear time, whatever its size.
type fieldSet struct {
	fields []models.Field
	index  map[string]int
}

// set adds an entry, and returns the value that it replaced, if any.
func (s *fieldSet) set(field models.Field) *models.Value {
	const scanUpTo = 16
	if s.index == nil && len(s.fields) > scanUpTo {
		s.index = make(map[string]int, 2*len(s.fields))
		for i, known := range s.fields {
			s.index[known.Key] = i
		}
	}
	i, found := s.index[field.Key]
	if s.index == nil {
		i = slices.IndexFunc(s.fields, func(known models.Field) bool { return known.Key == field.Key })
		found = i >= 0
	}
	if found {
		lost := s.fields[i].Value
		s.fields[i] = field
		return lost
	}
	if s.index != nil {
		s.index[field.Key] = len(s.fields)
	}
	s.fields = append(s.fields, field)
	return nil
}
