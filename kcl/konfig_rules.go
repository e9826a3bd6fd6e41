package kcl

import "github.com/svcc-dev/svcc/models"

const (
	ruleKonfigDefault    = "kcl/konfig-default-app"
	ruleKonfigField      = "kcl/konfig-dropped-field"
	ruleKonfigService    = "kcl/konfig-dropped-service"
	ruleKonfigNamespace  = "kcl/konfig-namespace"
	ruleKonfigSelector   = "kcl/konfig-selector"
	ruleKonfigKubeVela   = "kcl/konfig-kubevela"
	ruleKonfigLibrary    = "kcl/konfig-library"
	ruleKonfigNoRenderer = "kcl/konfig-no-renderer"
	ruleKonfigUnreadable = "kcl/konfig-result"
)

func konfigRules() []models.Rule {
	const kept = " svcc gives the same result as konfig, since a change could cut traffic."
	return []models.Rule{{
		ID: ruleKonfigDefault, Severity: models.Warning,
		Summary: "A stack of a named konfig project should set the option app.",
		Details: "konfig takes names, namespaces and selectors from that option and not from project.yaml." + kept,
		Remedy:  "Pass -D app=NAME, or set it in the stack's kcl.yaml.",
		Bad:     "kcl_options: []\n",
		Good:    "kcl_options:\n  - {key: app, value: shop}\n",
	}, {
		ID: ruleKonfigField, Severity: models.Warning,
		Summary: "A konfig Service should set only fields that konfig keeps.",
		Details: "konfig drops a field that does not fit the Service's type, traffic policy or session affinity." + kept,
		Remedy:  "Set what the field needs, or remove it.",
		Bad:     `service.Service {loadBalancerIP = "203.0.113.7"}`,
		Good:    `service.Service {type = "LoadBalancer", loadBalancerIP = "203.0.113.7"}`,
	}, {
		ID: ruleKonfigService, Severity: models.Warning,
		Summary: "Every Service in a konfig stack should be one that konfig renders.",
		Details: "konfig drops the first of two Services with one name, a StatefulSet's headless Service when the Server lists others, " +
			"the Services of a schema derived from Server, and Services outside a Server that are not corev1.Service values." + kept,
		Remedy: "Give each Service its own name and list it in the services of a frontend.Server.",
		Bad:    `services = [{name = "web"}, {name = "web"}]`,
		Good:   `services = [{name = "web"}, {name = "admin"}]`,
	}, {
		ID: ruleKonfigNamespace, Severity: models.Warning,
		Summary: "A konfig Service should end up in the namespace that its author expects.",
		Details: "The old layout ignores a Service's namespace. The new one moves a Server's Services out of its namespace once there are two." + kept,
		Remedy:  "In the new layout, set namespace on each Service. In the old one, remove it.",
		Bad:     `frontend.Server {namespace = "shop", services = [{name = "web"}, {name = "admin"}]}`,
		Good:    `frontend.Server {namespace = "shop", services = [{name = "web", namespace = "shop"}, {name = "admin", namespace = "shop"}]}`,
	}, {
		ID: ruleKonfigSelector, Severity: models.Warning,
		Summary: "A konfig Service that should select no Pods should not be listed in a Server.",
		Details: "konfig gives the workload's selector to every Service without one, also for ExternalName and for an empty selector." + kept,
		Remedy:  "Write the Service as a corev1.Service or an svcc.Service outside the Server.",
		Bad:     `frontend.Server {services = [{type = "ExternalName", externalName = "db.example.com"}]}`,
		Good:    `db = svcc.Service {name = "db", type = "ExternalName", externalName = "db.example.com"}`,
	}, {
		ID: ruleKonfigKubeVela, Severity: models.Warning,
		Summary: "Services that KubeVela manages should not be applied directly too.",
		Details: "For this renderType konfig puts every object inside one KubeVela Application. svcc writes the same Services without it.",
		Remedy:  "Use the output for checks only, or remove renderType.",
		Bad:     `frontend.Server {renderType = "KubeVelaApplication"}`,
		Good:    `frontend.Server {renderType = "Server"}`,
	}, {
		ID: ruleKonfigLibrary, Severity: models.Warning,
		Summary: "The konfig library should name and select as the versions that svcc knows do.",
		Details: "svcc stands in for konfig's back end, so it does not follow edits to it or versions that behave otherwise.",
		Remedy:  "Compare names, namespaces and selectors with the live Services before applying.",
		Bad:     `workloadName: str = config.name or "edited"`,
		Good:    `workloadName: str = config.name or "{}-{}".format(app, env).lower()`,
	}, {
		ID: ruleKonfigNoRenderer, Severity: models.Warning,
		Summary: "A package with a konfig Server should list konfig's render.k as an entry.",
		Details: "Without it svcc takes the Server's Services as written, with no generated name, namespace or selector, and adds no headless Service.",
		Remedy:  "Build the stack's directory, or add render.k to the entries.",
		Bad:     `entries = ["main.k"]`,
		Good:    `entries = ["main.k", "${konfig:KCL_MOD}/models/kube/render/render.k"]`,
	}, {
		ID: ruleKonfigUnreadable, Severity: models.Error,
		Summary: "A konfig stack must leave its output to the renderer.",
		Details: "A call of manifests.yaml_stream replaces the result from which svcc takes the stack's Servers.",
		Remedy:  "Remove the call. konfig's renderer overrides it in any case.",
		Bad:     "manifests.yaml_stream([app])",
		Good:    "app = frontend.Server {}",
	}}
}
