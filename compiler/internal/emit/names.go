package emit

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"strings"

	"github.com/svcc-dev/svcc/models"
)

// resourceName returns the name under which Terraform and Pulumi track an
// object, such as service_shop_web. Both replace a resource that is renamed, so
// it depends on the object's identity alone and never on its neighbours.
//
// Where the words could stand for another object too (a.b and a_b, or the
// Service of another API group), a hash of the identity follows two underscores.
func resourceName(object *models.Object) string {
	words := []string{strings.ToLower(object.Kind())}
	if namespace := object.Namespace(); namespace != "" || isNamespaced(object) {
		words = append(words, cmp.Or(namespace, "default"))
	}
	words = append(words, cmp.Or(object.Name(), generateName(object)+"*"))

	identity := fmt.Sprintf("%q %q", object.Group(), words)
	exact := isBuiltIn(object)
	for i, word := range words {
		words[i] = strings.Map(func(r rune) rune {
			if r == '-' || r >= 'a' && r <= 'z' || r >= '0' && r <= '9' {
				return r
			}
			exact = false
			return '_'
		}, word)
	}
	name := strings.Join(words, "_")
	if exact {
		return name
	}
	if name[0] < 'a' {
		name = "_" + name
	}
	sum := sha256.Sum256([]byte(identity))
	return fmt.Sprintf("%s__%x", strings.TrimRight(name, "_-"), sum[:4])
}

func generateName(object *models.Object) string {
	return object.Root.Get("metadata", "generateName").Str()
}

// owners holds the object that each resource name stands for.
type owners map[string]*models.Object

// claim reports an object that an earlier one already defines.
func (o owners) claim(name string, object *models.Object, tool string) []models.Finding {
	first, taken := o[name]
	if !taken {
		o[name] = object
		return nil
	}
	path := models.PathOf("metadata", "name")
	duplicate := finding(ruleDuplicate,
		fmt.Sprintf("defined twice, and two %s resources cannot manage one object", tool),
		"remove one, or build with -o DIR so that each package gets a file of its own").At(object, path)
	duplicate.Related = models.RelatedAt(first, path, "first defined here")
	return []models.Finding{duplicate}
}

// unnamed reports an object that a tool could track only by a name that it lacks.
func unnamed(object *models.Object, tool string) models.Finding {
	if generateName(object) == "" {
		return finding(ruleName, fmt.Sprintf("this %s has no name, which %s needs", object.Kind(), tool),
			"give it a name").At(object, models.PathOf("metadata", "name"))
	}
	return finding(ruleName, fmt.Sprintf("%s cannot create this %s from generateName %q", tool, object.Kind(), generateName(object)),
		"set name instead of generateName").At(object, models.PathOf("metadata", "generateName"))
}
