package shape_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	strictjson "sigs.k8s.io/json"

	"github.com/svcc-dev/svcc/compiler/internal/shape"
	"github.com/svcc-dev/svcc/models"
)

func parse(t *testing.T, text string) *models.Value {
	t.Helper()
	documents, err := models.ParseJSON([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return documents[0]
}

func TestEveryProblemIsReportedAtItsPath(t *testing.T) {
	_, problems := shape.Of[corev1.Service]().Decode(parse(t, `{
		"metadata": {"labels": {"a/b": true, "v": 1, "v": "1"}, "creationTimestamp": "today"},
		"selector": {},
		"spec": {"externalIPs": "1.2.3.4", "flavour": 1, "ports": [{"port": "80", "targetport": 1, "nodePort": 2147483648, "name": "a", "name": "a"}]}}`))
	want := []string{
		"metadata.labels[a/b]: labels[a/b] must be a string, not the boolean true: put the value in quotes",
		"metadata.labels.v: labels[v] must be a string, not the integer 1: put the value in quotes",
		`metadata.labels.v: "v" is given more than once`,
		`metadata.creationTimestamp: creationTimestamp must be a time such as 2024-01-31T12:00:00Z, not the string "today"`,
		`selector: unknown field "selector" here; it belongs under spec: put selector under spec`,
		`spec.externalIPs: externalIPs must be a list, not the string "1.2.3.4": make it a list`,
		`spec.flavour: unknown field "flavour": remove it`,
		`spec.ports[0].port: port must be an integer, not the string "80": write 80 without quotes`,
		`spec.ports[0].targetport: unknown field "targetport"; did you mean "targetPort"?`,
		"spec.ports[0].nodePort: nodePort 2147483648 is out of range for a 32-bit integer",
		`spec.ports[0].name: "name" is given more than once`,
	}
	if len(problems) != len(want) {
		t.Fatalf("got %v", problems)
	}
	for i, problem := range problems {
		if got := problem.Path.String() + ": " + problem.Message + ": " + problem.Help; !strings.HasPrefix(got, want[i]) {
			t.Errorf("got  %s\nwant %s", got, want[i])
		}
	}
}

func TestDecodeHoldsWhatTheGoTypeWould(t *testing.T) {
	const text = `{"type":"","clusterIP":null,"ipFamilyPolicy":"","externalIPs":[null],"ipFamilies":[],"selector":{"a":null},"ports":[null,{"port":0,"targetPort":""}]}`
	written := parse(t, text)
	decoded, problems := shape.Of[corev1.ServiceSpec]().Decode(written)
	if want := `{"ipFamilyPolicy":"","externalIPs":[""],"selector":{"a":""},"ports":[{},{}]}`; decoded.JSON() != want || problems != nil {
		t.Errorf("got %s, %v", decoded.JSON(), problems)
	}
	if written.JSON() != text {
		t.Errorf("the input became %s", written.JSON())
	}
}

func TestUnknownValuesFitAndLeftOutFieldsDoNot(t *testing.T) {
	spec := models.Map().Set("ports", &models.Value{Kind: models.KindUnknown}).Set("type", models.String("NodePort"))
	_, problems := shape.Of[corev1.ServiceSpec]("ServiceSpec.type").Decode(spec)
	if len(problems) != 1 || problems[0].Path.String() != "type" || problems[0].Fault != shape.UnknownField {
		t.Errorf("got %v", problems)
	}
}

func TestPatchLeavesTheRestUnknown(t *testing.T) {
	decoded, problems := shape.Of[corev1.ServiceSpec]().DecodePatch(parse(t, `{"$setElementOrder/ports": [], "type": null, "ports": [{"$patch": "merge", "port": 80}]}`))
	port := decoded.Get("ports").Items[0]
	if problems != nil || !decoded.Get("type").Is(models.KindUnknown) || !port.Get("name").Is(models.KindUnknown) || port.Get("port").Text != "80" {
		t.Errorf("got %s, %v", decoded.JSON(), problems)
	}
}

func TestVerdictIsTheStrictDecoders(t *testing.T) {
	places := map[string]string{
		"root": `@`, "ports": `{"spec": {"ports": @}}`, "port": `{"spec": {"ports": [{"port": @}]}}`,
		"targetPort": `{"spec": {"ports": [{"targetPort": @}]}}`, "boolean": `{"spec": {"publishNotReadyAddresses": @}}`,
		"labels": `{"metadata": {"labels": @}}`, "time": `{"metadata": {"creationTimestamp": @}}`, "int64": `{"metadata": {"generation": @}}`,
		"fieldsV1": `{"metadata": {"managedFields": [{"fieldsV1": @}]}}`, "strings": `{"spec": {"externalIPs": @}}`, "kind": `{"kind": @}`,
	}
	values := []string{
		"null", "true", "0", "-0", "80", "80.0", "1e2", "2147483647", "2147483648", "-2147483649", "9223372036854775808", `""`, `"80"`,
		`"2024-01-31T12:00:00Z"`, `"2024-02-30T12:00:00Z"`, `"2024-01-31t12:00:00z"`, "[]", "[null]", `["a"]`, "[1]", "[{}]", "[[]]",
		"{}", `{"a": null}`, `{"a": 1}`, `{"a": "b", "a": "b"}`, `{"kind": null, "kind": null}`, `{"Kind": "a"}`, `{"Spec": null}`,
	}
	service := shape.Of[corev1.Service]()
	for _, place := range slices.Sorted(maps.Keys(places)) {
		for _, value := range values {
			text := strings.Replace(places[place], "@", value, 1)
			strict, err := strictjson.UnmarshalStrict([]byte(text), &corev1.Service{})
			if _, problems := service.Decode(parse(t, text)); (len(problems) == 0) != (err == nil && len(strict) == 0) {
				t.Errorf("%s: the decoder says %v %v, shape %v", text, err, strict, problems)
			}
		}
	}
}
