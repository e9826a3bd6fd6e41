package kustomize

import (
	"fmt"

	"sigs.k8s.io/kustomize/kyaml/kio"

	"github.com/svcc-dev/svcc/compiler"
	"github.com/svcc-dev/svcc/models"
)

// vet refuses what kyaml cannot be given. It has no limits on nesting and
// aliases, and panics on a list where it expects a map.
func vet(data []byte) error {
	documents, err := compiler.ParseYAML(data)
	if err != nil {
		return err
	}
	for _, document := range documents {
		if err := vetObject(document, "a document"); err != nil {
			return err
		}
	}
	return nil
}

func vetObject(value *models.Value, name string) error {
	if value.IsSet() && !value.Is(models.KindMap) {
		return fmt.Errorf("line %d: %s is not a map", value.Line, name)
	}
	kind := value.Get("kind").Str()
	isWrapper := name == "a document" && (kind == kio.ResourceListKind || kind == "List")
	for _, field := range value.Entries() {
		var parts []*models.Value
		switch {
		case field.Key == "metadata" && name != "annotations", name == "metadata" && field.Key == "annotations",
			isWrapper && field.Key == "functionConfig":
			parts = []*models.Value{field.Value}
		case isWrapper && field.Key == "items":
			if field.Value.IsSet() && !field.Value.Is(models.KindList) {
				return fmt.Errorf("line %d: items is not a list", field.Value.Line)
			}
			field.Key, parts = "an item", field.Value.Items
		}
		for _, part := range parts {
			if err := vetObject(part, field.Key); err != nil {
				return err
			}
		}
	}
	return nil
}
