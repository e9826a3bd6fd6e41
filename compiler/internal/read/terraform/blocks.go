package terraform

import (
	"cmp"
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/svcc-dev/svcc/models"
)

// body evaluates a block's content to a map, in the order written. The nested
// blocks of a type make a list, which is unknown if a dynamic block's range is.
func (e *evaluator) body(body *hclsyntax.Body, names *scope) *models.Value {
	var fields []models.Field
	for _, name := range slices.Sorted(maps.Keys(body.Attributes)) {
		attribute := body.Attributes[name]
		fields = append(fields, models.Field{Key: name, Value: e.placed(e.eval(attribute.Expr, names), attribute.NameRange)})
	}
	places := map[string]int{}
	for _, block := range body.Blocks {
		name, bodies := block.Type, models.List()
		if name == "dynamic" && len(block.Labels) == 1 {
			name, bodies = block.Labels[0], e.dynamic(block, names)
		} else if e.spend(1) {
			bodies.Items = append(bodies.Items, e.placed(e.body(block.Body, names), block.TypeRange))
		}
		i, seen := places[name]
		switch {
		case !seen:
			places[name] = len(fields)
			fields = append(fields, models.Field{Key: name, Value: e.placed(bodies, block.TypeRange)})
		case bodies.Is(models.KindUnknown):
			fields[i].Value = e.placed(bodies, block.TypeRange)
		case fields[i].Value.Is(models.KindList):
			fields[i].Value.Items = append(fields[i].Value.Items, bodies.Items...)
		}
	}
	slices.SortStableFunc(fields, func(a, b models.Field) int {
		return cmp.Or(cmp.Compare(a.Value.Line, b.Value.Line), cmp.Compare(a.Value.Column, b.Value.Column))
	})
	return mapOf(fields)
}

func (e *evaluator) dynamic(block *hclsyntax.Block, names *scope) *models.Value {
	unknown := &models.Value{Kind: models.KindUnknown, Text: `dynamic "` + block.Labels[0] + `"`}
	forEach := block.Body.Attributes["for_each"]
	content := slices.IndexFunc(block.Body.Blocks, func(inner *hclsyntax.Block) bool { return inner.Type == "content" })
	if forEach == nil || content < 0 {
		return unknown
	}
	pairs, known := e.pairs(e.eval(forEach.Expr, names))
	if !known {
		return unknown
	}
	iterator := block.Labels[0]
	if named := block.Body.Attributes["iterator"]; named != nil {
		iterator = hcl.ExprAsKeyword(named.Expr)
	}
	bodies, inner := models.List(), block.Body.Blocks[content]
	for _, pair := range pairs {
		if e.spend(1) {
			bodies.Items = append(bodies.Items, e.placed(e.body(inner.Body, &scope{iterator, pair.asMap(), names}), inner.TypeRange))
		}
	}
	return bodies
}
