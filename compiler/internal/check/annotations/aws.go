package annotations

import (
	"fmt"
	"strconv"
	"strings"
)

const (
	awsPrefix        = betaPrefix + "aws-load-balancer-"
	awsTypeKey       = awsPrefix + "type"
	awsTargetTypeKey = awsPrefix + "nlb-target-type"
	awsSchemeKey     = awsPrefix + "scheme"
	awsInternalKey   = awsPrefix + "internal"
	awsElasticIPsKey = awsPrefix + "eip-allocations"
	awsPrivateIPsKey = awsPrefix + "private-ipv4-addresses"

	awsClassPrefix = "service.k8s.aws/"
	lbcClass       = awsClassPrefix + "nlb"
	autoModeClass  = "eks.amazonaws.com/nlb"

	legacyName = "the legacy AWS provider"
	lbcName    = "the AWS Load Balancer Controller"
	handToLBC  = "set " + awsTypeKey + ` to "external" and ` + awsTargetTypeKey + ` to "ip" or "instance"`
)

// awsOwner is the controller that will build a Service's load balancer.
type awsOwner uint8

const (
	// ownerUnknown is for patches, variables and classes of the user's own.
	ownerUnknown awsOwner = iota
	// ownerLegacy is never certain: the Load Balancer Controller's webhook,
	// where it is installed, gives new Services its class.
	ownerLegacy
	ownerLBC
	ownerAutoMode
)

func (s *service) awsOwner() awsOwner {
	kind := s.get(awsTypeKey)
	switch {
	case s.class.is(lbcClass):
		return ownerLBC
	case s.class.is(autoModeClass):
		return ownerAutoMode
	case s.class.stated():
		return ownerUnknown
	case kind.is("external", "nlb-ip"):
		return ownerLBC
	case s.class.absent() && kind.isNot("external", "nlb-ip"):
		return ownerLegacy
	}
	return ownerUnknown
}

// hasNodePortNLB reports whether the Load Balancer Controller serves a
// NodePort Service, as it does when the annotations select it.
func (s *service) hasNodePortNLB() bool { return s.kind.is("NodePort") && s.awsOwner() == ownerLBC }

// lbcVerdict follows the Load Balancer Controller's order: the scheme, the old
// switch, and internal by default. A value that it refuses gives Unknown.
func (s *service) lbcVerdict() verdict {
	scheme, old := s.get(awsSchemeKey), s.get(awsInternalKey)
	switch {
	case scheme.is("internet-facing"):
		return verdict{Public, scheme}
	case scheme.is("internal"), scheme.absent() && old.absent():
		return verdict{Internal, scheme}
	case !scheme.absent():
		return verdict{Unknown, scheme}
	}
	switch internal, err := strconv.ParseBool(old.text); {
	case err != nil:
		return verdict{Unknown, old}
	case internal:
		return verdict{Internal, old}
	}
	return verdict{Public, old}
}

func (s *service) awsVerdict() verdict {
	lbc, old := s.lbcVerdict(), s.get(awsInternalKey)
	legacyInternal := old.known() && !old.is("", "false")
	switch owner := s.awsOwner(); {
	case owner == ownerLBC || owner == ownerAutoMode:
		return lbc
	case s.class.known():
		return verdict{Unknown, s.class}
	case legacyInternal && lbc.reach == Public:
		return verdict{DependsOnController, lbc.by}
	case legacyInternal && (lbc.by.absent() || lbc.by.known()):
		return verdict{Internal, old}
	case owner == ownerUnknown || !old.absent() && !old.known() || lbc.by.presence == opaque:
		return verdict{Unknown, lbc.by}
	case lbc.reach == Public:
		return lbc
	}
	return verdict{DependsOnController, lbc.by}
}

func (s *service) awsWishes() []wish {
	var wishes []wish
	scheme, old, kind := s.get(awsSchemeKey), s.get(awsInternalKey), s.get(awsTypeKey)
	if wishOf(scheme.text) == wantsInternal {
		wishes = append(wishes, wish{at: scheme, fault: "is ignored by " + legacyName})
	}
	switch {
	case old.is("") && scheme.absent():
		wishes = append(wishes, wish{at: old, fault: "counts as false", doubtful: true})
	case old.known() && old.text != "" && wishOf(old.text) != wantsPublic:
		wishes = append(wishes, wish{at: old})
	}
	if namesInternal(kind.text) {
		wishes = append(wishes, wish{at: kind, fault: "chooses a controller, not a scheme", stray: true})
	}
	if scheme.absent() && old.absent() {
		wishes = append(wishes, s.internalOnlyWishes("aws")...)
	}
	return wishes
}

func (s *service) awsOutcome(v verdict) (outcome, remedy string) {
	switch {
	case s.awsOwner() == ownerLBC || s.awsOwner() == ownerAutoMode:
		return "AWS makes the load balancer public", "set the annotation " + awsSchemeKey + ` to "internal"`
	case v.reach == Public:
		return "AWS makes the load balancer public", "set the annotation " + awsInternalKey + ` to "true", and any scheme annotation to "internal"`
	case v.by.is("internet-facing"):
		return "the load balancer is public if " + lbcName + " takes the Service", "set " + awsSchemeKey + ` to "internal"`
	}
	because := "no type annotation or class"
	if kind := s.get(awsTypeKey); kind.known() {
		because = "type " + quote(kind.text)
	}
	return "the load balancer may be public: with " + because + ", the legacy provider owns the Service unless the webhook of " + lbcName + " claims it",
		"set the annotation " + awsInternalKey + ` to "true", which both controllers read; or, with scheme "internal", ` + handToLBC
}

// awsRow picks the row of the controller that will own the Service, and says
// whether its judgement is certain. It returns nil if there is nothing to judge.
func (s *service) awsRow(a annotation) (r *row, certain bool) {
	first, last := a.rows[0], a.rows[len(a.rows)-1]
	switch owner := s.awsOwner(); {
	case owner == ownerAutoMode:
		return nil, false
	case s.lacksLoadBalancer() && !s.hasNodePortNLB():
		return last, false
	case owner == ownerLBC && last.provider != awsLBC:
		s.warn("aws/other-controller", a.setting, fmt.Sprintf("only %s reads %s, and %s owns this Service", legacyName, a.key, lbcName),
			"remove it; `svcc explain aws` lists what each controller reads")
		return nil, false
	case owner == ownerLBC:
		// The old switch is not even parsed when there is a scheme.
		return last, a.key != awsInternalKey || s.get(awsSchemeKey).absent()
	case owner == ownerUnknown && a.known() && !first.form.accepts(a.text):
		return last, false
	case owner == ownerLegacy && first.provider != awsLegacy && !s.matchesLegacy(a.setting):
		s.warn("aws/other-controller", a.setting,
			fmt.Sprintf("only %s reads %s, and %s owns this Service unless that controller's webhook claims it", lbcName, a.key, legacyName),
			handToLBC+", or set spec.loadBalancerClass to "+lbcClass)
	}
	return first, first != last && first.strict && last.strict && first.status == last.status
}

// matchesLegacy reports whether the legacy provider does what a setting asks
// although it does not read it.
func (s *service) matchesLegacy(a setting) bool {
	switch a.key {
	case awsSchemeKey:
		return true // an unmet scheme is reported as an exposure
	case awsTargetTypeKey:
		return a.is("instance")
	}
	return a.key == awsPrefix+"ip-address-type" && a.is("ipv4")
}

func (s *service) outOfAWSScope(r *row) (reason, remedy string) {
	kind, owner := s.get(awsTypeKey), s.awsOwner()
	switch {
	case owner == ownerLegacy && r.appliesTo == "lb-classic" && kind.is("nlb"):
		return `with type "nlb" this is a Network Load Balancer`, "use the matching setting of " + lbcName
	case owner == ownerLegacy && r.appliesTo == "lb-nlb" && kind.isNot("nlb"):
		return legacyName + " builds a Classic one for this Service", "set " + awsTypeKey + ` to "nlb"`
	case r.appliesTo == "lb-dualstack" && s.get(awsPrefix+"ip-address-type").isNot("dualstack"):
		return "this one has only IPv4", "set " + awsPrefix + `ip-address-type to "dualstack"`
	case owner == ownerLBC && r.key == awsElasticIPsKey && s.lbcVerdict().by.absent():
		return "this one is internal by default", "set " + awsSchemeKey + ` to "internet-facing"`
	}
	return "", ""
}

func (s *service) checkAWS() {
	if s.lacksLoadBalancer() && !s.hasNodePortNLB() {
		return
	}
	if s.class.known() && s.class.text != lbcClass && (strings.HasPrefix(s.class.text, awsClassPrefix) || within(2, s.class.text, lbcClass)) {
		s.warn("aws/unknown-class", s.class, s.class.String()+" is not the class of "+lbcName+", so by default nothing makes a load balancer",
			"write "+lbcClass)
	}
	kind, owner := s.get(awsTypeKey), s.awsOwner()
	if kind.is("external") && s.class.absent() && s.get(awsTargetTypeKey).absent() {
		s.warn("aws/no-target-type", kind,
			kind.String()+" has no "+awsTargetTypeKey+" beside it, so no controller makes a load balancer unless the webhook of "+lbcName+" claims the Service",
			"set "+awsTargetTypeKey+` to "ip" or "instance"`)
	}
	if owner == ownerLBC || owner == ownerLegacy && kind.is("nlb") {
		s.checkOnePerSubnet(awsElasticIPsKey)
		s.checkOnePerSubnet(awsPrivateIPsKey)
	}
	if owner != ownerLBC {
		return
	}
	s.checkOnePerSubnet(awsPrefix + "ipv6-addresses")
	v := s.lbcVerdict()
	unsuited := s.get(awsElasticIPsKey)
	if v.reach == Public {
		unsuited = s.get(awsPrivateIPsKey)
	}
	if unsuited.known() && v.by.known() && v.reach != Unknown {
		s.fail("aws/conflicting-settings", unsuited, fmt.Sprintf("%s refuses %s on a load balancer that %s makes %s", lbcName, unsuited.key, v.by, v.reach),
			"use Elastic IPs for a public load balancer, and private addresses for an internal one")
	}
}

func (s *service) checkOnePerSubnet(key string) {
	addresses, subnets := s.get(key), s.get(awsPrefix+"subnets")
	have, want := len(splitList(addresses.text)), len(splitList(subnets.text))
	if have > 0 && want > 0 && have != want {
		s.fail("aws/conflicting-settings", addresses, fmt.Sprintf("%s lists %d and %s lists %d, but AWS needs one address for each subnet", key, have, subnets.key, want),
			"make the two lists the same length")
	}
}
