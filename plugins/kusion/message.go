package kusion

import (
	"fmt"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/svcc-dev/svcc/compiler"
	"github.com/svcc-dev/svcc/models"
)

// request is what svcc needs of a GeneratorRequest. The last three are YAML.
type request struct {
	project, app                   string
	workload, accessory, workspace []byte
}

// The field numbers of GeneratorRequest, and of GeneratorResponse.
const (
	projectField   protowire.Number = 1
	appField       protowire.Number = 3
	workloadField  protowire.Number = 4
	accessoryField protowire.Number = 5
	workspaceField protowire.Number = 6

	resourcesField protowire.Number = 1
)

func decodeRequest(wire []byte) (call request, err error) {
	for len(wire) > 0 {
		number, wireType, length := protowire.ConsumeField(wire)
		if length < 0 {
			return call, fmt.Errorf("cannot read Kusion's request: %w", protowire.ParseError(length))
		}
		field := wire[:length]
		if wire = wire[length:]; wireType != protowire.BytesType {
			continue
		}
		_, _, tagLength := protowire.ConsumeTag(field)
		value, _ := protowire.ConsumeBytes(field[tagLength:])
		switch number {
		case projectField:
			call.project = string(value)
		case appField:
			call.app = string(value)
		case workloadField:
			call.workload = value
		case accessoryField:
			call.accessory = value
		case workspaceField:
			call.workspace = value
		}
	}
	return call, nil
}

func encodeResponse(resources [][]byte) (wire []byte) {
	for _, resource := range resources {
		wire = protowire.AppendBytes(protowire.AppendTag(wire, resourcesField, protowire.BytesType), resource)
	}
	return wire
}

// parseBlock reads one of a request's YAML maps, and gives nil if it is absent.
// Kusion wrote the text, so its positions would mislead, and are dropped.
func parseBlock(name string, data []byte) (*models.Value, error) {
	documents, err := compiler.ParseYAML(data)
	switch {
	case err != nil:
		return nil, fmt.Errorf("cannot read %s: %w", name, err)
	case len(documents) == 0 || len(documents) == 1 && !documents[0].IsSet():
		return nil, nil
	case len(documents) > 1 || !documents[0].Is(models.KindMap):
		return nil, fmt.Errorf("%s must be one map", name)
	}
	walk(documents[0], func(value *models.Value) { value.Line, value.Column = 0, 0 })
	return documents[0], nil
}

// walk visits a value and all below it.
func walk(value *models.Value, visit func(*models.Value)) {
	if value == nil {
		return
	}
	visit(value)
	for _, item := range value.Items {
		walk(item, visit)
	}
	for _, field := range value.Fields {
		walk(field.Value, visit)
	}
}
