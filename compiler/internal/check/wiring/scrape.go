package wiring

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/svcc-dev/svcc/compiler/internal/graph"
	"github.com/svcc-dev/svcc/models"
	"github.com/svcc-dev/svcc/models/kube"
	"github.com/svcc-dev/svcc/models/rules"
	"github.com/svcc-dev/svcc/models/text"
)

const scrapeKey, scrapePortKey = "prometheus.io/scrape", "prometheus.io/port"

// checkScrapeAnnotation reports a prometheus.io/port on which the pods do not listen. The usual
// scrape configuration puts that number after each endpoint's address, so it is the pod's port.
func (c *checker) checkScrapeAnnotation(service *graph.Node, ports []portItem, pods []*graph.Pod) {
	written := service.Root.Get("metadata", "annotations", scrapePortKey).Str()
	if written == "" || text.HasPlaceholder(written) || !isScraped(service) {
		return
	}
	report := func(message string, meant int64) {
		help := "give the number of the port on which the pods serve metrics"
		if meant != 0 {
			help = fmt.Sprintf("set it to \"%d\", or declare the port if the pods do serve metrics on it", meant)
		}
		c.report(rules.Finding("wiring/scrape-port", message, help), service, models.PathOf("metadata", "annotations", scrapePortKey))
	}
	number, err := strconv.ParseInt(written, 10, 64)
	if err != nil {
		// The annotation is then ignored, which does no harm if there is one port to scrape.
		if len(ports) > 1 {
			report(fmt.Sprintf("%s %q is no number, so Prometheus ignores it and scrapes every port", scrapePortKey, written), 0)
		}
		return
	}
	if _, pod := declaredPort(pods, kube.Port{Number: number, Protocol: "TCP"}); pod != nil ||
		slices.ContainsFunc(ports, func(port portItem) bool { return port.targetNumber(pods) == number }) || c.mayListenOn(pods, number) {
		return
	}
	if i := slices.IndexFunc(ports, func(port portItem) bool { return port.Number == number }); i >= 0 {
		if target := ports[i].targetNumber(pods); target != 0 {
			report(fmt.Sprintf("%s is the Service's port %d, but Prometheus scrapes the pods directly, and they listen on %d", scrapePortKey, number, target), target)
		}
	} else if meant := metricsPortOf(ports, pods); meant.Number != 0 {
		report(fmt.Sprintf("%s is %d, which is no port of the Service or its pods; %q is at %d", scrapePortKey, number, meant.Name, meant.Number), meant.Number)
	}
}

// metricsPortOf returns the name and the pods' number of a port that is named for metrics, or the zero port.
func metricsPortOf(ports []portItem, pods []*graph.Pod) kube.Port {
	var all []kube.Port
	for _, port := range ports {
		all = append(all, kube.Port{Name: port.Name, Number: port.targetNumber(pods)})
	}
	for _, pod := range pods {
		all = append(all, pod.Ports...)
	}
	for _, port := range all {
		if namesMetrics(port.Name) {
			return port
		}
	}
	return kube.Port{}
}

func namesMetrics(name string) bool {
	return hasWord(name, "metrics", "prometheus", "prom", "exporter")
}

func isScraped(service *graph.Node) bool {
	return service.Root.Get("metadata", "annotations", scrapeKey).Str() == "true"
}
