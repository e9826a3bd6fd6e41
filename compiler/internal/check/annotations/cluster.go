package annotations

import (
	"fmt"
	"slices"
	"strings"
)

const sourceRangesKey = betaPrefix + "load-balancer-source-ranges"

// checkDNS reports a setting under one external-dns prefix for a name under
// the other. Each version reads one prefix, so none sees both.
func (s *service) checkDNS() {
	names := func(prefix string) bool {
		return !s.get(prefix+"hostname").absent() || !s.get(prefix+"internal-hostname").absent()
	}
	for _, a := range s.annotations {
		prefix, name := splitKey(a.key)
		if a.rows == nil || a.rows[0].appliesTo == "none" || prefix != dnsPrefix && prefix != dnsOldPrefix {
			continue
		}
		other := dnsPrefix
		if prefix == dnsPrefix {
			other = dnsOldPrefix
		}
		if !names(prefix) && names(other) && s.get(other+name).absent() {
			s.warn("dns/mixed-prefixes", a.setting,
				fmt.Sprintf("%s is not read together with the hostname under %s, because external-dns reads one prefix only", a.key, other),
				"rename it to "+other+name+", or write every key under both prefixes")
		}
	}
}

func (s *service) checkMetalLB() {
	const prefix, oldPrefix = "metallb.io/", "metallb.universe.tf/"
	if s.lacksLoadBalancer() || !s.uses(metalLB) {
		return
	}
	for _, name := range []string{"address-pool", "loadBalancerIPs", "allow-shared-ip"} {
		s.overridden(metalLB, s.get(oldPrefix+name), s.get(prefix+name))
	}
	addresses := firstStated(s.get(prefix+"loadBalancerIPs"), s.get(oldPrefix+"loadBalancerIPs"))
	if field := s.field("loadBalancerIP"); addresses.known() && addresses.text != "" && field.known() {
		s.conflict(metalLB, "MetalLB", addresses, field)
	}
}

func (s *service) checkKubernetes() {
	if ranges := s.get(sourceRangesKey); ranges.known() && s.hasSourceRanges() && !s.lacksLoadBalancer() && !s.sourceRangesAre(splitList(ranges.text)) {
		s.warn("wiring/overridden-setting", ranges, ranges.key+" has no effect, because spec.loadBalancerSourceRanges overrides it",
			"list every range in spec.loadBalancerSourceRanges, and remove the annotation")
	}
	mode := s.get("service.kubernetes.io/topology-aware-hints")
	if !mode.stated() {
		mode = s.get("service.kubernetes.io/topology-mode")
	}
	if turnsOnTopology(mode.text) {
		s.overridden("wiring", s.field("trafficDistribution"), mode)
	}
}

func turnsOnTopology(value string) bool { return value == "Auto" || value == "auto" }

func (s *service) hasSourceRanges() bool {
	return len(s.spec.Get("loadBalancerSourceRanges").Elements()) > 0
}

func (s *service) sourceRangesAre(ranges []string) bool {
	var listed []string
	for _, item := range s.spec.Get("loadBalancerSourceRanges").Elements() {
		listed = append(listed, strings.TrimSpace(item.Str()))
	}
	slices.Sort(listed)
	slices.Sort(ranges)
	return slices.Equal(listed, ranges)
}
