package annotations

import (
	"fmt"
	"strconv"
	"strings"
)

const (
	azureInternalKey = betaPrefix + "azure-load-balancer-internal"
	azureProbePrefix = betaPrefix + "azure-load-balancer-health-probe-"
)

func (s *service) azureVerdict() verdict {
	if s.class.stated() {
		return verdict{Unknown, s.class}
	}
	return switchVerdict(s.get(azureInternalKey), "true")
}

func (s *service) azureWishes() []wish {
	if internal := s.get(azureInternalKey); !internal.absent() {
		return switchWish(internal, "true")
	}
	return s.internalOnlyWishes(azure)
}

func (*service) azureOutcome(verdict) (outcome, remedy string) {
	return "Azure makes the load balancer public", "set the annotation " + azureInternalKey + ` to "true", in lower case`
}

func (s *service) checkAzure() {
	if s.lacksLoadBalancer() || s.class.stated() || !s.uses(azure) {
		return
	}
	if allowed := s.get(betaPrefix + "azure-allowed-ip-ranges"); allowed.known() && allowed.text != "" && s.hasSourceRanges() {
		s.conflict(azure, "Azure", allowed, s.field("loadBalancerSourceRanges"))
	}
	interval, count := s.get(azureProbePrefix+"interval"), s.get(azureProbePrefix+"num-of-probe")
	var ownProbes []string
	seen := map[string]bool{}
	for _, a := range s.annotations {
		timed := strings.HasSuffix(a.key, "_interval") || strings.HasSuffix(a.key, "_num-of-probe")
		if a.port != "" && timed && !seen[a.port] && !s.lacksPort(a.port) {
			seen[a.port] = true
			ownProbes = append(ownProbes, a.port)
		}
	}
	// The Service-wide pair counts only if some port has no setting of its own.
	if len(ownProbes) == 0 || len(ownProbes) < len(s.spec.Get("ports").Elements()) {
		s.checkProbeTime(interval, count)
	}
	for _, port := range ownProbes {
		prefix := betaPrefix + "port_" + port + "_health-probe_"
		s.checkProbeTime(firstStated(s.get(prefix+"interval"), interval), firstStated(s.get(prefix+"num-of-probe"), count))
	}
}

func firstStated(preferred, fallback setting) setting {
	if preferred.absent() {
		return fallback
	}
	return preferred
}

func (s *service) checkProbeTime(interval, count setting) {
	// The defaults are also the least values, so they suit a patch too.
	seconds, probes := numberOr(interval, 5), numberOr(count, 2)
	if seconds*probes < 120 {
		return
	}
	at := interval
	if !at.known() {
		at = count
	}
	s.fail("azure/conflicting-settings", at,
		fmt.Sprintf("%s makes %d probes, %d seconds apart, take %d seconds, and Azure refuses 120 or more", at, probes, seconds, seconds*probes),
		"lower the probe interval or the number of probes")
}

func numberOr(a setting, fallback int64) int64 {
	if n, err := strconv.ParseInt(a.text, 10, 32); err == nil && n > 0 {
		return n
	}
	return fallback
}
