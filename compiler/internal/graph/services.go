package graph

import (
	"strings"
	"sync"

	"github.com/svcc-dev/svcc/models"
	"github.com/svcc-dev/svcc/models/text"
)

const (
	// maxCandidates bounds how many Services one name may resolve to.
	maxCandidates = 16
	// maxNameWords bounds the words into which a Service's name is split to guess its former names.
	maxNameWords = 16
)

type serviceIndex struct {
	// names builds its index on first use, so Services that nothing refers to are never filed.
	names func() *serviceNames
	// unnamed holds, under the key "", the Services whose names are unknown or hold a placeholder.
	unnamed Index[*Node]
	// formerNames holds the names that Services may have had before kustomize renamed them.
	formerNames map[string]bool
	// isStale is [Options.StaleReferences].
	isStale bool
	// ports is filled on first use, by portIndexOf.
	ports map[*Node]*portIndex
	// labels is built on first use, by serviceLabels.
	labels *serviceLabels
}

type serviceNames struct {
	byName, byUnit Index[*Node]
	byUnitAndName  map[[2]string][]*Node
}

func indexNames(services []*Node) *serviceNames {
	x := &serviceNames{byName: Index[*Node]{}, byUnit: Index[*Node]{}, byUnitAndName: map[[2]string][]*Node{}}
	for _, service := range services {
		x.byName.Add(service.Name, service)
		x.byUnit.Add(service.Unit, service)
		key := [2]string{service.Unit, service.Name}
		x.byUnitAndName[key] = append(x.byUnitAndName[key], service)
	}
	return x
}

func indexServices(services []*Node, renamed bool) serviceIndex {
	x := serviceIndex{
		names: sync.OnceValue(func() *serviceNames { return indexNames(services) }), unnamed: Index[*Node]{},
		formerNames: map[string]bool{}, isStale: renamed, ports: map[*Node]*portIndex{},
	}
	for _, service := range services {
		if text.HasPlaceholder(service.Name) || service.Name == "" && service.Root.Get("metadata", "name").Is(models.KindUnknown) {
			x.unnamed.Add("", service)
		}
		if renamed {
			x.addFormerNames(service)
		}
	}
	return x
}

// addFormerNames records what the Service may have been called before a namePrefix
// or nameSuffix: the names that kustomize noted, and each run of the name's words.
func (x serviceIndex) addFormerNames(service *Node) {
	noted := service.Root.Get("metadata", "annotations", "internal.config.kubernetes.io/previousNames").Str()
	names := strings.Split(noted, ",")
	words := strings.SplitN(service.Name, "-", maxNameWords)
	for i := range words {
		for j := i + 1; j <= len(words); j++ {
			names = append(names, strings.Join(words[i:j], "-"))
		}
	}
	for _, name := range names {
		if name != service.Name {
			x.formerNames[name] = true
		}
	}
}

// Resolve finds the Service that an object means by a namespace, which may be "",
// and a name. candidates holds every Service that it may mean. service is the first
// of them that it plainly means: one in the same namespace, with unset read as
// default, or one in the object's own unit. If there is none, both are nil.
func (g *Graph) Resolve(from *Node, namespace, name string) (service *Node, candidates []*Node) {
	if name == "" || g.services.formerNames[name] {
		return nil, nil
	}
	candidates = g.services.names().byName.inNamespace(name, namespace, from.Environment).First(maxCandidates + 1)
	if len(candidates) > maxCandidates {
		// Too many namespaces may be meant, so only the object's own unit counts.
		candidates = g.services.names().byUnitAndName[[2]string{from.Unit, name}]
	}
	if len(candidates) > maxCandidates {
		return nil, nil
	}
	for _, candidate := range candidates {
		if candidate.Unit != from.Unit && g.Cluster == "" && candidate.IsOfLoneChart() && from.IsOfOwnRelease(name) {
			continue // Two releases do not have one name.
		}
		if candidate.NamespaceOrDefault() == orDefault(namespace) || candidate.Unit == from.Unit && namespace == from.Namespace {
			return candidate, candidates
		}
	}
	return nil, nil
}

// MayHaveService reports whether the name may mean a Service in the object's own namespace.
func (g *Graph) MayHaveService(from *Node, name string) bool {
	return g.MayHaveServiceIn(from, from.Namespace, name)
}

// MayHaveServiceIn reports whether the name may mean a Service in the namespace, which may be "".
func (g *Graph) MayHaveServiceIn(from *Node, namespace, name string) bool {
	return g.services.names().byName.inNamespace(name, namespace, from.Environment).Any() || g.services.formerNames[name]
}

// ServicesNamed returns the Services of that name in any namespace that the object can see.
func (g *Graph) ServicesNamed(from *Node, name string) Results[*Node] {
	return g.services.names().byName.InAnyNamespace(name, from.Environment)
}

// ServicesDeployedWith returns the Services of the object's unit that may end up in the namespace, which may be "".
func (g *Graph) ServicesDeployedWith(from *Node, namespace string) Results[*Node] {
	return g.services.names().byUnit.inNamespace(from.Unit, namespace, from.Environment)
}

// SlicesOf returns the EndpointSlices and Endpoints objects that may give a Service its endpoints.
func (g *Graph) SlicesOf(service *Node) Results[*Node] {
	if g.slices == nil {
		g.slices = Index[*Node]{}
		for _, node := range g.Nodes {
			if node.IsEndpointSlice() {
				g.slices.Add(node.Label(models.ServiceNameLabel), node)
			} else if node.IsEndpoints() {
				g.slices.Add(node.Name, node)
			}
		}
	}
	return g.slices.beside(service, service.Name)
}
