package check

import (
	"cmp"
	"slices"
	"strings"

	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"

	"github.com/svcc-dev/svcc/models"
)

func celStrings(items []string) ref.Val { return types.NewStringList(types.DefaultTypeAdapter, items) }

// portKeys spells each port of a Service as 80/TCP. It fails if one is unknown.
func portKeys(ports *models.Value) (keys []string, known bool) {
	for _, port := range ports.Elements() {
		number, protocol := port.Get("port"), port.Get("protocol")
		if !number.Is(models.KindInt) || !protocol.Is(models.KindString) {
			return nil, false
		}
		keys = append(keys, number.Text+"/"+protocol.Text)
	}
	return keys, true
}

// missingPorts(before, after) lists the ports that only the first list has.
func missingPorts(args ...ref.Val) ref.Val {
	before, knownBefore := portKeys(unadapt(args[0]))
	after, knownAfter := portKeys(unadapt(args[1]))
	if !knownBefore || !knownAfter {
		return types.WrapErr(errUnknown)
	}
	kept := make(map[string]bool, len(after))
	for _, key := range after {
		kept[key] = true
	}
	return celStrings(slices.DeleteFunc(before, func(key string) bool { return kept[key] }))
}

// changedSharedPorts(before, after) lists the port numbers that are on several
// protocols in either list, and whose ports differ between the two.
func changedSharedPorts(args ...ref.Val) ref.Val {
	var numbers []string
	sides := map[string]*[2][]*models.Value{}
	for side, list := range args {
		if _, known := portKeys(unadapt(list)); !known {
			return types.WrapErr(errUnknown)
		}
		for _, port := range unadapt(list).Elements() {
			number := port.Get("port").Text
			if sides[number] == nil {
				sides[number], numbers = new([2][]*models.Value), append(numbers, number)
			}
			sides[number][side] = append(sides[number][side], port)
		}
	}
	return celStrings(slices.DeleteFunc(numbers, func(number string) bool {
		before, after := sides[number][0], sides[number][1]
		return len(after) == 0 || max(len(before), len(after)) < 2 || slices.EqualFunc(before, after, samePort)
	}))
}

// samePort compares a live port with a new one, blind to what the server fills in.
func samePort(before, after *models.Value) bool {
	target := func(port *models.Value) *models.Value { return cmp.Or(port.Get("targetPort"), port.Get("port")) }
	differs := func(key string) bool { return !before.Get(key).Equal(after.Get(key)) }
	return target(before).Equal(target(after)) && (after.Get("nodePort") == nil || !differs("nodePort")) &&
		!slices.ContainsFunc([]string{"name", "protocol", "appProtocol"}, differs)
}

// replacingChanges(before, after) takes the metadata of a LoadBalancer and
// lists the changed annotations that its cloud cannot apply in place.
func replacingChanges(args ...ref.Val) ref.Val {
	before, after := unadapt(args[0]).Get("annotations"), unadapt(args[1]).Get("annotations")
	if !isKnown(before) || !isKnown(after) {
		return types.WrapErr(errUnknown)
	}
	const aws, azure = "service.beta.kubernetes.io/aws-load-balancer-", "service.beta.kubernetes.io/azure-"
	var changed []string
	// Each setting has its spellings, and the value that equals leaving it out.
	for _, setting := range []struct {
		keys    []string
		neutral string
	}{
		{[]string{"networking.gke.io/load-balancer-type", "cloud.google.com/load-balancer-type"}, "external"},
		{[]string{"cloud.google.com/network-tier"}, "premium"},
		{[]string{"networking.gke.io/internal-load-balancer-subnet"}, ""},
		{[]string{aws + "type"}, ""},
		{[]string{aws + "eip-allocations"}, ""},
		{[]string{aws + "private-ipv4-addresses"}, ""},
		{[]string{aws + "scheme", aws + "internal"}, ""},
		{[]string{azure + "load-balancer-internal"}, "false"},
		{[]string{azure + "load-balancer-internal-subnet"}, ""},
		{[]string{azure + "pip-name"}, ""},
	} {
		oldKey, old := annotationSetting(before, setting.keys, setting.neutral)
		key, current := annotationSetting(after, setting.keys, setting.neutral)
		if oldKey == "" || key == "" {
			// Left out, AWS's scheme is the default of the controller that reads the other side's key.
			assumed := map[string]string{aws + "scheme": "internal", aws + "internal": "internet-facing"}[oldKey+key]
			old, current = cmp.Or(old, assumed), cmp.Or(current, assumed)
		}
		if isKnown(before.Get(oldKey)) && isKnown(after.Get(key)) && old != current {
			changed = append(changed, cmp.Or(key, oldKey))
		}
	}
	return celStrings(changed)
}

// annotationSetting returns the first of the keys that is set, and its value in a form that compares.
func annotationSetting(annotations *models.Value, keys []string, neutral string) (key, value string) {
	for _, key := range keys {
		v := annotations.Get(key)
		switch {
		case v == nil:
		case !strings.HasSuffix(key, "aws-load-balancer-internal"):
			return key, strings.ToLower(v.Text)
		case v.Text == "" || v.Text == "false":
			return key, "internet-facing"
		default:
			return key, "internal"
		}
	}
	return "", neutral
}
