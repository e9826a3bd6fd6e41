package kcl

import "github.com/svcc-dev/svcc/models"

const (
	ruleSyntax           = "kcl/syntax"
	ruleImport           = "kcl/import"
	ruleType             = "kcl/type"
	ruleUnknownAttribute = "kcl/unknown-attribute"
	ruleCompile          = "kcl/compile"
	ruleRuntime          = "kcl/runtime"
	ruleAssertion        = "kcl/assertion"
	ruleUnreadable       = "kcl/unreadable-source"
	ruleCrash            = "kcl/crash"
	ruleTimeout          = "kcl/timeout"
	ruleMemory           = "kcl/out-of-memory"
	ruleHostAccess       = "kcl/host-access"
	ruleLostOutput       = "kcl/lost-output"
	ruleNotAnObject      = "kcl/not-an-object"
	ruleHeldObject       = "kcl/held-object"
	ruleNone             = "kcl/misplaced-none"
)

const heldService = "import svcc\n\nschema Pair(svcc.Service):\n" +
	"    twin: svcc.Service = svcc.Service {name = \"web-headless\", clusterIP = \"None\"}\n\n" +
	"web = Pair {name = \"web\", ports = [{port = 80}]}\n"

// Rules describes the findings that this package can give.
func Rules() []models.Rule { return append(evaluationRules(), packageRules()...) }

func evaluationRules() []models.Rule {
	const (
		header = "import svcc\n\n"
		web    = header + "web = svcc.Service {name = \"web\", ports = [{port = 80}]}\n"
	)
	return []models.Rule{{
		ID: ruleSyntax, Severity: models.Error,
		Summary: "A source must be valid KCL.",
		Details: "Only the first syntax error of a file is shown, since later ones mostly follow from it.",
		Remedy:  "Correct the syntax at the position or just before it.",
		Bad:     header + "web = svcc.Service {name = \"web\", ports = [{port = 80}}\n", Good: web,
	}, {
		ID: ruleImport, Severity: models.Error,
		Summary: "Every import must lead to exactly one module.",
		Details: "Import paths start at the nearest kcl.mod, or at the name of a dependency. svcc downloads nothing.",
		Remedy:  "Correct the path, add the dependency to kcl.mod, or pass -E name=DIR.",
		Bad:     "import svc\n\nweb = svc.Service {name = \"web\", ports = [{port = 80}]}\n", Good: web,
	}, {
		ID: ruleType, Severity: models.Error,
		Summary: "A value must have the type that its attribute declares.",
		Details: "KCL converts nothing by itself, and -D reads a value such as 80 or 1.10 as a number.",
		Remedy:  "Write a value of the right type, or convert it with str() or int().",
		Bad:     header + "web = svcc.Service {name = \"web\", ports = [{port = \"80\"}]}\n", Good: web,
	}, {
		ID: ruleUnknownAttribute, Severity: models.Error,
		Summary: "An instance may set only the attributes of its schema.",
		Remedy:  "Correct the name, or remove the attribute.",
		Bad:     header + "web = svcc.Service {name = \"web\", prots = [{port = 80}]}\n", Good: web,
	}, {
		ID: ruleCompile, Severity: models.Error,
		Summary: "A package must compile: names are defined, and public variables are assigned once.",
		Remedy:  "Correct the statement as the message says.",
		Bad:     header + "web = svcc.Service {name = app, ports = [{port = 80}]}\n", Good: web,
	}, {
		ID: ruleRuntime, Severity: models.Error,
		Summary: "A package must evaluate to its end.",
		Details: "KCL stops at the first error that it meets while running, so there may be more.",
		Remedy:  "Correct the expression, or the values and options that reach it.",
		Bad:     header + "web = svcc.Service {name = option(\"app\", required = True), ports = [{port = 80}]}\n",
		Good:    header + "web = svcc.Service {name = option(\"app\", default = \"web\"), ports = [{port = 80}]}\n",
	}, {
		ID: ruleAssertion, Severity: models.Error,
		Summary: "The program's own assert statements and check blocks must hold.",
		Remedy:  "Change the values so that the condition holds.",
		Bad:     web + "assert web.namespace, \"every Service needs a namespace\"\n",
		Good:    web + "assert web.name, \"every Service needs a name\"\n",
	}, {
		ID: ruleUnreadable, Severity: models.Error,
		Summary: "Every source of a package must be a readable text file.",
		Details: "Entry files may be UTF-8 or UTF-16. KCL reads imported files itself, and only as UTF-8.",
		Remedy:  "Restore the file, correct its permissions, or save it as UTF-8.",
		Bad:     "# main.k, saved as Latin-1\n" + web, Good: "# main.k, saved as UTF-8\n" + web,
	}, {
		ID: ruleCrash, Severity: models.Error,
		Summary: "A package must not bring down the KCL runtime.",
		Details: "The usual cause is recursion without an end. Other packages are not affected.",
		Remedy:  "Give the recursion a case in which it stops.",
		Bad:     "_count = lambda n: int -> int { _count(n + 1) }\ntotal = _count(0)\n",
		Good:    "_count = lambda n: int -> int { n if n > 9 else _count(n + 1) }\ntotal = _count(0)\n",
	}, {
		ID: ruleTimeout, Severity: models.Error,
		Summary: "A package must evaluate within the time limit, which is one minute unless --timeout sets it.",
		Remedy:  "Make the loop smaller, split the package, or raise --timeout.",
		Bad:     "pairs = [a for a in range(100000) for b in range(100000) if b < 0]\n",
		Good:    "pairs = [a for a in range(10) for b in range(10) if b < 0]\n",
	}, {
		ID: ruleMemory, Severity: models.Error,
		Summary: "A package must evaluate within 2 GiB of memory.",
		Details: "That holds about 15,000 Services.",
		Remedy:  "Make the data smaller, or split the package.",
		Bad:     "numbers = range(10000000000)\n", Good: "numbers = range(10)\n",
	}, {
		ID: ruleHostAccess, Severity: models.Error,
		Summary: "A program may not change files, read files outside its inputs, or see the environment.",
		Details: "This makes it safe to build other people's changes. No setting in a repository can lift it.",
		Remedy:  "Pass values in with -D, or pass --allow-host-access for a program that you trust.",
		Bad:     "import file\n\nstage = file.read_env(\"STAGE\")\n", Good: "stage = option(\"stage\")\n",
	}, {
		ID: ruleLostOutput, Severity: models.Error,
		Summary: "An object that a program defines must not be displaced from its output.",
		Details: "KCL merges unnamed top-level values into one, and drops a schema's base if that is a type alias; both are errors here. " +
			"The last manifests.yaml_stream call replaces all variables and earlier calls; a Service that is left out that way is a warning.",
		Remedy: "Assign each object to a variable, pass them all to one yaml_stream call, and inherit from schemas by their own names.",
		Bad:    header + "svcc.Service {name = \"web\", ports = [{port = 80}]}\nsvcc.Service {name = \"api\", ports = [{port = 80}]}\n",
		Good:   web + "api = svcc.Service {name = \"api\", ports = [{port = 80}]}\n",
	}, {
		ID: ruleNone, Severity: models.Warning,
		Summary: "None must stand only where it means that an attribute is unset.",
		Details: "As a value in selector, labels or annotations it is written as null, which tools treat differently. " +
			"As an item of a list it is an error. A headless Service has the string \"None\" as its clusterIP.",
		Remedy: "Give a value, put None in quotes, or write Undefined to leave something out.",
		Bad:    header + "web = svcc.Service {name = \"web\", clusterIP = None, ports = [{port = 80}]}\n",
		Good:   header + "web = svcc.Service {name = \"web\", clusterIP = \"None\", ports = [{port = 80}]}\n",
	}, {
		ID: ruleHeldObject, Severity: models.Warning,
		Summary: "An object is not output from inside another one.",
		Details: "The attributes that a subclass adds are its parameters, and are left out with all that they hold. Inside another Kubernetes object, a Service is only data.",
		Remedy:  "Also assign the object to a variable of its own, or start the attribute's name with _ if it is only a part.",
		Bad:     heldService,
		Good:    heldService + "headless = web.twin\n",
	}, {
		ID: ruleNotAnObject, Severity: models.Error,
		Summary: "A dict that is meant as a Kubernetes object must have apiVersion and kind.",
		Details: "Without them it is only data, and would be missing from the output. With neither, this is a warning.",
		Remedy:  "Add what is missing, or start the variable's name with _ if it is only a part.",
		Bad:     "web = {apiVersion = \"v1\", metadata.name = \"web\", spec.ports = [{port = 80}]}\n",
		Good:    "web = {apiVersion = \"v1\", kind = \"Service\", metadata.name = \"web\", spec.ports = [{port = 80}]}\n",
	}}
}
