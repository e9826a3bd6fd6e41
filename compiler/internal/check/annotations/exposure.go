package annotations

import (
	"slices"
	"strings"

	"github.com/svcc-dev/svcc/models"
)

// Reach says who can connect to a Service's load balancer.
type Reach string

// The reaches.
const (
	NotLoadBalancer Reach = "not a load balancer"
	Internal        Reach = "internal"
	Public          Reach = "public"
	// DependsOnController is internal under one controller that could own the
	// Service and public under another.
	DependsOnController Reach = "depends on the controller"
	// Unknown is for variables, patches and other systems' load balancers.
	Unknown Reach = "unknown"
)

// Exposure returns the reach of a Service's load balancer and the field that
// decides it, which may be one that is unset. A load balancer with no cloud's
// settings at all is Public, as that is what GKE, Azure and the legacy AWS
// provider make of it.
func Exposure(object *models.Object) (Reach, models.Path) {
	if !object.IsService() {
		return NotLoadBalancer, nil
	}
	v := newService(object).verdict()
	return v.reach, v.by.path()
}

// switchKeys returns the annotations that make a load balancer internal or public.
func switchKeys() []string {
	return []string{gkeTypeKey, gkeOldTypeKey, azureInternalKey, awsInternalKey, awsSchemeKey}
}

// IsSwitch reports whether an annotation can decide that a load balancer is internal or public.
func IsSwitch(key string) bool { return slices.Contains(switchKeys(), key) }

// verdict is what one cloud makes of a Service.
type verdict struct {
	reach Reach
	// by is the setting that decides. It is not stated where a default does.
	by setting
}

// cloud is a provider with a switch for internal load balancers.
type cloud struct {
	group       string
	classPrefix string
	verdict     func(*service) verdict
	// wishes returns the cloud's own settings that ask for an internal load balancer.
	wishes func(*service) []wish
	// outcome says what comes of a verdict that is not Internal, and how to mend it.
	outcome func(*service, verdict) (outcome, remedy string)
}

func clouds() [3]cloud {
	return [...]cloud{
		{gke, gkePrefix, (*service).gkeVerdict, (*service).gkeWishes, (*service).gkeOutcome},
		{"aws", awsClassPrefix, (*service).awsVerdict, (*service).awsWishes, (*service).awsOutcome},
		{azure, "", (*service).azureVerdict, (*service).azureWishes, (*service).azureOutcome},
	}
}

func (s *service) verdict() verdict {
	switch {
	case s.lacksLoadBalancer() && !s.hasNodePortNLB():
		return verdict{NotLoadBalancer, s.kind}
	case !s.kind.is("LoadBalancer", "NodePort"):
		return verdict{Unknown, s.kind}
	case s.class.is(autoModeClass):
		return s.awsVerdict()
	}
	var decided, defaulted []verdict
	for _, c := range clouds() {
		if s.class.known() && c.classPrefix != "" && strings.HasPrefix(s.class.text, c.classPrefix) {
			return c.verdict(s)
		}
		if !s.uses(c.group) {
			continue
		}
		if v := c.verdict(s); v.by.stated() {
			decided = append(decided, v)
		} else {
			defaulted = append(defaulted, v)
		}
	}
	switch {
	case s.class.stated():
		return verdict{Unknown, s.class}
	case decided != nil:
		return combine(decided)
	case s.missing != absent:
		return verdict{Unknown, s.kind}
	}
	if i := slices.IndexFunc(s.annotations, isForeignSwitch); i >= 0 {
		return verdict{Unknown, s.annotations[i].setting}
	}
	if defaulted != nil {
		return combine(defaulted)
	}
	return verdict{Public, s.kind}
}

// combine joins the verdicts on a manifest that is written for several clouds.
func combine(verdicts []verdict) verdict {
	result := verdicts[0]
	for _, v := range verdicts[1:] {
		switch {
		case v.reach == result.reach || result.reach == Unknown:
		case v.reach == Unknown:
			result = v
		case result.reach == Internal:
			result = verdict{DependsOnController, v.by}
		default:
			result.reach = DependsOnController
		}
	}
	return result
}

// isForeignSwitch reports whether an annotation looks like another cloud's
// way to ask for an internal load balancer.
func isForeignSwitch(a annotation) bool {
	key := strings.ToLower(a.key)
	if a.rows != nil || !containsAny(key, "balanc", "lb") {
		return false
	}
	if group, _ := strayWish(a.setting); group != "" {
		return false
	}
	return containsAny(key, "internal", "private") && wishOf(a.text) != wantsPublic || namesInternal(a.text)
}

// wish is a sign that the author wants an internal load balancer.
type wish struct {
	at setting
	// fault says why the setting does not get one. It is empty where the
	// setting is right in itself and loses to another.
	fault string
	// doubtful marks a sign that may mean something else.
	doubtful bool
	// stray marks a key that no controller reads.
	stray bool
	// alsoUnread marks a key that needs mending even once the switch is set.
	alsoUnread bool
}

// checkExposure reports each wish for an internal load balancer that is not met.
func (s *service) checkExposure() {
	if s.lacksLoadBalancer() && !s.hasNodePortNLB() {
		return
	}
	strays := s.strayWishes()
	if len(s.annotations) == 0 && strays == nil {
		return
	}
	for _, c := range clouds() {
		wishes := append(c.wishes(s), strays[c.group]...)
		if len(wishes) == 0 {
			continue
		}
		v := c.verdict(s)
		for _, w := range wishes {
			s.judge(c, v, w)
		}
	}
}

func (s *service) judge(c cloud, v verdict, w wish) {
	outcome, remedy := c.outcome(s, v)
	if s.object.Targets.Get(c.group).IsSet() && !v.by.stated() {
		remedy = "set " + c.group + ".internal = True"
	}
	switch {
	case v.reach == Public || v.reach == DependsOnController:
	case w.stray && v.reach == Internal && v.by.absent():
		outcome = "only the controller's default scheme, which a flag can change, keeps the load balancer from being public"
	case w.stray && v.by.presence == unstated:
		outcome = "the load balancer is public unless the patched Service is internal already"
	default:
		return
	}
	message := w.at.String() + " " + w.fault + ", so " + outcome
	if w.fault == "" {
		message = w.at.String() + " is overridden by " + v.by.String() + ", so " + outcome
		remedy = "remove " + v.by.name() + " to keep the load balancer internal, or " + w.at.name() + " if it is meant to be public"
	}
	if w.stray {
		remedy += "; then remove this one"
	}
	// A stray key beside an outright request for a public load balancer may be a leftover.
	if v.reach == Public && !w.doubtful && (!w.stray || !v.by.stated()) {
		s.fail(c.group+"/internal-is-public", w.at, message, remedy)
	} else {
		s.warn(c.group+"/internal-may-be-public", w.at, message, remedy)
	}
	if s.settled == nil {
		s.settled = map[string]bool{}
	}
	s.settled[w.at.key] = !w.alsoUnread
}

// switchWish returns the wish in a switch that works only with the exact values.
func switchWish(a setting, exact ...string) []wish {
	switch {
	case !a.known() || wishOf(a.text) == wantsPublic:
		return nil
	case a.is(exact...):
		return []wish{{at: a}}
	}
	return []wish{{at: a, fault: "is not exactly " + quote(exact[0]), doubtful: a.text == ""}}
}

// internalOnlyWishes returns the group's settings that make sense only for an
// internal load balancer, for a Service that lacks the switch.
func (s *service) internalOnlyWishes(group string) []wish {
	var wishes []wish
	for _, a := range s.annotations {
		var r *row
		switch {
		case a.is("") || strings.EqualFold(a.text, "false"):
		case a.rows != nil:
			r = a.rows[len(a.rows)-1]
		case strings.Contains(a.key, "internal") && !slices.Contains(s.allowed, a.key):
			r = misspeltFrom(a.key)
		}
		if r != nil && r.group() == group && (r.appliesTo == "lb-internal" || r.status == "unread") {
			wishes = append(wishes, wish{
				at: a.setting, fault: "is for internal load balancers, but nothing makes this one internal",
				doubtful:   !strings.Contains(a.key, "internal") || r.status == "unread",
				alsoUnread: a.rows == nil || r.status == "unread",
			})
		}
	}
	return wishes
}
