package lower

import (
	"slices"
	"testing"

	"github.com/svcc-dev/svcc/models"
)

// manifests returns what a reader would make of the lowered Service.
func manifests(t *testing.T, object *models.Object) []*models.Object {
	t.Helper()
	var read []*models.Object
	for _, object := range lowered(t, object) {
		read = append(read, &models.Object{Root: object.Root})
	}
	return read
}

func TestRaiseUndoesBlocks(t *testing.T) {
	for _, test := range blockCases {
		object := service(t, balancer, spelledOut(test.targets))
		read := manifests(t, object)
		before := read[0].Root.JSON()
		raised := Raise(read)[0]
		expect(t, raised.Root, object.Root.JSON())
		expect(t, raised.Targets, object.Targets.JSON())
		expect(t, read[0].Root, before)
	}
}

func TestRaiseLeavesWhatWouldChange(t *testing.T) {
	for _, annotations := range []string{
		`networking.gke.io/load-balancer-type: internal`,
		`networking.gke.io/internal-load-balancer-allow-global-access: "True"`,
		`cloud.google.com/neg: '{"ingress": true}'`,
		`cloud.google.com/neg: '{"ingres":true}'`,
		`AWS-scheme: internal`,
		`AWS-nlb-target-type: ip`,
		`AWS-subnets: "a, b"`,
		`AZURE-tcp-idle-timeout: "010"`,
		`AZURE-tcp-idle-timeout: 10`,
		`external-dns.kubernetes.io/ttl: "060"`,
		`external-dns.kubernetes.io/ttl: "1", external-dns.alpha.kubernetes.io/ttl: "2"`,
	} {
		object := service(t, balancer+`, metadata: {annotations: {`+spelledOut(annotations)+`}}`, "")
		if raised := Raise([]*models.Object{object})[0]; raised != object {
			t.Errorf("%s became %s", annotations, raised.Targets.JSON())
		}
	}
}

func TestRaiseCarriesVariablesAndComments(t *testing.T) {
	object := service(t, balancer+`, metadata: {annotations: {`+gkeTypeKey+`: Internal}}`, "")
	annotations := object.Root.Get("metadata", "annotations")
	variable := &models.Value{Kind: models.KindUnknown, Text: "var.subnet"}
	annotations.Set(gkePrefix+"internal-load-balancer-subnet", variable)
	object.Comments = map[*models.Value]models.Comment{
		object.Root: {Above: "root"}, annotations: {Above: "all"}, annotations.Get(gkeTypeKey): {Beside: "type"}, variable: {Above: "subnet"},
	}
	raised := Raise([]*models.Object{object})[0]
	gke := raised.Targets.Get("gke")
	if gke.Get("subnet") != variable {
		t.Errorf("got %s", gke.JSON())
	}
	got := []models.Comment{raised.Comments[raised.Root], raised.Comments[gke], raised.Comments[gke.Get("internal")], raised.Comments[variable]}
	if want := []models.Comment{{Above: "root"}, {Above: "all"}, {Beside: "type"}, {Above: "subnet"}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestRaiseUndoesSlices(t *testing.T) {
	object := service(t, `spec: {trafficDistribution: PreferClose, ports: [{port: 80}]}`, `endpoints: [{addresses: [10.0.0.1], zone: a},
 {addresses: [10.0.0.2], zone: a, hints: {forZones: [{name: b}]}}, {addresses: ["fd00::1"], conditions: {ready: false}}]`)
	read := manifests(t, object)
	raised := Raise(read)
	if len(raised) != 1 {
		t.Fatalf("%d objects are left", len(raised))
	}
	expect(t, raised[0].Targets, object.Targets.JSON())

	read[2].Root.Set("ports", parse(t, `[{port: 81, protocol: TCP}]`))
	if raised := Raise(read); !slices.Equal(raised, read) {
		t.Errorf("an edited slice was folded")
	}

	object.Targets.Set("endpoints", models.List(manyEndpoints(500)...))
	if raised := Raise(manifests(t, object)); len(raised) != 1 || len(raised[0].Targets.Get("endpoints").Items) != 500 {
		t.Errorf("%d objects are left of a Service with many slices", len(raised))
	}
}
