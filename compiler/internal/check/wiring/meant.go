package wiring

import (
	"slices"
	"strings"

	"github.com/svcc-dev/svcc/compiler/internal/graph"
	"github.com/svcc-dev/svcc/compiler/internal/render/helm/chart"
	"github.com/svcc-dev/svcc/compiler/internal/source"
)

// likeness says how plainly a Service is the one that a reference to another name means.
type likeness int

const (
	unlike likeness = iota
	// sameRelease is a Service of a chart that has the port and that nothing else leads to, for a name that only that chart would make.
	sameRelease
	// relatedName has the port, a name like the reference's, and nothing else that leads to that port.
	relatedName
	// sameWorkload selects the workload whose name the reference gives.
	sameWorkload
)

// plainlyMeantService returns the Service, of those deployed with the object, that its reference to a missing one means.
func (c *checker) plainlyMeantService(from *graph.Node, reference graph.Reference) (meant *graph.Node) {
	if !c.isWhollyInView(from) || c.graph.MayBeMoved(from) {
		return nil
	}
	if service := c.scaffoldedService(from, reference); service != nil {
		return service
	}
	best := 0
	for _, service := range c.graph.ServicesDeployedWith(from, reference.Namespace).First(2 * maxItems) {
		likeness := c.likenessOf(from, reference, service)
		if likeness == unlike {
			continue
		}
		// Among equals, one that has the port comes first, and then the one with most words in common.
		score := int(likeness)<<16 + sharedWords(service.Name, reference.Service)
		if c.mayServe(service, reference) {
			score += 1 << 8
		}
		if score > best {
			best, meant = score, service
		}
	}
	return meant
}

// scaffoldedService returns the Service that a webhook means which still has the name and namespace of
// Kubebuilder's scaffold, because kustomize gave the Service a prefix and a namespace and missed the reference.
func (c *checker) scaffoldedService(from *graph.Node, reference graph.Reference) *graph.Node {
	if reference.Role != graph.RoleWebhook || reference.Namespace != source.ScaffoldNamespace {
		return nil
	}
	for _, service := range c.graph.ServicesDeployedWith(from, "").First(2 * maxItems) {
		if strings.HasSuffix(service.Name, "-"+reference.Service) {
			return service
		}
	}
	return nil
}

func (c *checker) likenessOf(from *graph.Node, reference graph.Reference, service *graph.Node) likeness {
	port, match := c.graph.PortOf(service, reference)
	isClient := reference.Role == graph.RoleClient
	// Flagger makes a primary and a canary Service beside the one that it is given.
	if isClient && match == graph.PortMissing || reference.Service == service.Name+"-primary" || reference.Service == service.Name+"-canary" {
		return unlike
	}
	if c.selectsWorkloadNamed(service, reference.Service) {
		return sameWorkload
	}
	// A client's own Service is named like those that it calls: shop calls shop-db.
	if isClient && (match != graph.PortFound && !isPlainlyHostOf(from, reference.Service, service) || c.selectsWorkloadNamed(service, from.Name)) {
		return unlike
	}
	// A proxy or an exporter is named after the server that it calls, which may be anywhere.
	if isClient && hasWord(service.Name, "proxy", "exporter") && !hasWord(reference.Service, "proxy", "exporter") {
		return unlike
	}
	shared := sharedWords(service.Name, reference.Service)
	isRelated := shared > 0 && shared == min(len(tellingWords(service.Name)), len(tellingWords(reference.Service)))
	// A rendering is one application, where a directory may hold many.
	if from.IsRendered() && !isClient && reference.HasPort() {
		isRelated = isRelated || shared > 0 || service.Name == from.Name
	}
	isRelated = isRelated || match == graph.PortFound && isTellingPortName(reference.Port.Name)
	if isRelated && match != graph.PortMissing && (isClient || !c.isReached(reach{service, reference.Role, port.Number})) {
		return relatedName
	}
	if !isClient && from.IsOfOwnRelease(reference.Service) && match != graph.PortMissing && !c.isReached(reach{service, reference.Role, 0}) {
		return sameRelease
	}
	return unlike
}

// isPlainlyHostOf reports whether a host with no port to go by is meant for the Service. In a
// chart, the last word of a name that is made from the release's says what is called, as in RELEASE-redis.
func isPlainlyHostOf(from *graph.Node, host string, service *graph.Node) bool {
	return strings.HasSuffix(service.Name, "-"+host) || bareName(host) == bareName(service.Name) ||
		from.IsOfOwnRelease(host) && !strings.HasSuffix(host, chart.DefaultRelease) && hasWord(service.Name, host[strings.LastIndex(host, "-")+1:])
}

// selectsWorkloadNamed reports whether the Service selects the pods of a workload of its own unit that has the name.
func (c *checker) selectsWorkloadNamed(service *graph.Node, name string) bool {
	return slices.ContainsFunc(c.graph.Workloads().Named(service, name).First(maxItems), func(pod *graph.Pod) bool {
		selector, _ := c.graph.Workloads().SelectorOf(service)
		return len(selector) > 0 && pod.Unit == service.Unit && pod.Labels.HasAll(selector)
	})
}

// tellingWords returns the words of a name, without those that any Service's may have.
func tellingWords(name string) []string {
	words := slices.DeleteFunc(wordsOf(name), func(word string) bool { return word == "svc" || word == "service" || word == "srv" })
	slices.Sort(words)
	return slices.Compact(words)
}

// isTellingPortName reports whether a port is named after its application, and not after a protocol or a common use.
func isTellingPortName(name string) bool {
	common := []string{"http", "https", "grpc", "tcp", "udp", "tls", "h2c", "web", "websecure", "ui", "api", "app", "main", "default",
		"port", "server", "service", "public", "admin", "metrics", "proxy", "frontend", "backend", "dashboard", "console"}
	return slices.ContainsFunc(wordsOf(name), func(word string) bool {
		word = strings.TrimRight(word, "0123456789")
		return word != "" && !slices.Contains(common, word)
	})
}

func sharedWords(a, b string) int {
	wordsA := tellingWords(a)
	// Most pairs have none, which shows without splitting the other name.
	if b := strings.ToLower(b); !slices.ContainsFunc(wordsA, func(word string) bool { return strings.Contains(b, word) }) {
		return 0
	}
	wordsB := tellingWords(b)
	return len(slices.DeleteFunc(wordsA, func(word string) bool { return !slices.Contains(wordsB, word) }))
}
