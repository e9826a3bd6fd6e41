package harness

import (
	"fmt"
	"net/http"
	"testing"
)

func TestMain(m *testing.M) { Main(m) }

func service(t *testing.T, spec string) Object {
	return Objects(t, "{apiVersion: v1, kind: Service, metadata: {name: web, namespace: harness}, spec: "+spec+"}")[0]
}

// Other tests trust these verdicts, so each must be able to go both ways.
func TestServerVerdicts(t *testing.T) {
	server := SharedServer(t)
	valid := service(t, "{ports: [{port: 80}]}")
	server.Create(t, valid, DryRun).Accepted(t)
	if got := server.Get(t, valid); got.Code != http.StatusNotFound {
		t.Errorf("a dry run stored the object: %+v", got)
	}
	if got := server.Create(t, service(t, "{ports: [{port: 80, targetport: 1}]}"), DryRun); got.OK() {
		t.Error("an unknown field was accepted")
	}
	if got := server.Create(t, service(t, "{ports: [{port: 80, protocol: X}]}"), DryRun); len(got.Causes) != 1 || got.Causes[0].Field != "spec.ports[0].protocol" {
		t.Errorf("causes: %+v", got)
	}
	if got := server.Create(t, service(t, "{ports: [{port: 80}], externalName: a.example}"), DryRun); len(got.Warnings) != 1 {
		t.Errorf("warnings: %+v", got)
	}

	server.Apply(t, valid, Persist).Accepted(t)
	server.Update(t, service(t, "{ports: [{port: 81}]}"), DryRun).Accepted(t)
	if got := server.Update(t, service(t, "{ports: [{port: 80}], clusterIP: None}"), DryRun); got.OK() {
		t.Error("an immutable field was changed")
	}
	server.Delete(t, valid).Accepted(t)
}

func TestTargetCRDsAreServed(t *testing.T) {
	server := SharedServer(t)
	server.InstallTargetCRDs(t)
	server.InstallTargetCRDs(t)
	got := server.Collection(t, Object{"apiVersion": "servicediscovery.aws.crossplane.io/v1alpha1", "kind": "Service"})
	if want := "/apis/servicediscovery.aws.crossplane.io/v1alpha1/services"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestOlderServerHasItsVersion(t *testing.T) {
	version := StartServer(t, OldestMinor).Do(t, http.MethodGet, "/version", "", "").Accepted(t)
	if version["minor"] != fmt.Sprint(OldestMinor) {
		t.Errorf("got %v", version)
	}
}
