package diff

import "github.com/svcc-dev/svcc/models"

const (
	serviceRemoved = "update/service-removed"
	removalRemedy  = "move its clients first; if it has none, waive this rule in the Service and remove it in a later change"
)

// Removal returns the findings about removing an object. With no new object,
// there is nothing for a CEL rule to run on.
func Removal(object *models.Object) []models.Finding {
	if !object.IsService() || object.Partial {
		return nil
	}
	message := "the Service is removed, so its DNS name stops resolving"
	if object.Root.Get("spec", "type").Str() == "LoadBalancer" {
		message += " and its load balancer is deleted"
	}
	finding := models.Finding{Rule: serviceRemoved, Severity: models.Warning, Message: message, Help: removalRemedy}
	return []models.Finding{finding.At(object, models.PathOf("metadata", "name"))}
}

// Rules describes the findings of [Removal].
func Rules() []models.Rule {
	service := func(name string) string {
		return "apiVersion: v1\nkind: Service\nmetadata:\n  name: " + name + "\nspec:\n  ports:\n    - port: 80\n"
	}
	before := "# before\n" + service("web") + "---\n# after\n"
	return []models.Rule{{
		ID: serviceRemoved, Severity: models.Warning,
		Summary: "A Service stays while clients use it.",
		Details: "Pruning deletes it, with its DNS name, addresses and load balancer. A new name or namespace is a removal too.",
		Remedy:  "Keep the old Service beside the new one until its clients have moved.",
		Bad:     before + service("shop"),
		Good:    before + service("web") + "---\n" + service("shop"),
	}}
}
