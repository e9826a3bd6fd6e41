package main

import (
	"fmt"
	"math"
)

// row is one piece of work, with the comparisons that judge it.
type row struct {
	name           string
	needsReference bool
	compare        func(*suite) []comparison
}

// comparison is a figure, known once its subjects are measured, and its target.
type comparison struct {
	name   string
	figure func() float64
	target target
}

type target struct {
	relation string
	bound    float64
}

func (t target) verdict(figure float64) string {
	switch {
	case math.IsNaN(figure):
		return "not measured"
	case t.relation == "<" && figure < t.bound, t.relation == "<=" && figure <= t.bound, t.relation == ">=" && figure >= t.bound:
		return "met"
	default:
		return "MISSED"
	}
}

// linear is the growth allowed for ten times the input, with a fifth for noise.
var linear = target{"<=", 12}

var rows = []row{
	{"cold", true, func(s *suite) []comparison {
		small, large := s.size(1000), s.size(10_000)
		return []comparison{
			timeRatio(s.cold(small), s.floor(small), target{"<=", 1.5}),
			timeRatio(s.cold(large), s.floor(large), target{"<=", 1.5}),
			timeRatio(s.cold(large), s.cold(small), linear),
		}
	}},
	{"xargs", true, func(s *suite) []comparison {
		n := s.size(1000)
		return []comparison{timeRatio(s.processEach(n), s.cold(n), target{">=", 3})}
	}},
	{"warm", false, func(s *suite) []comparison {
		n := s.size(10_000)
		return []comparison{
			timeRatio(s.cold(n), s.unchanged(n), target{">=", 6}),
			timeRatio(s.cold(n), s.oneEdited(n), target{">=", 6}),
		}
	}},
	{"one", true, func(s *suite) []comparison {
		return []comparison{
			timeRatio(s.buildOne(), s.bareOne(), target{"<=", 5}),
			timeRatio(s.functionOne(), s.bareOne(), target{"<=", 5}),
		}
	}},
	{"check", true, func(s *suite) []comparison {
		n := s.size(10_000)
		return []comparison{timeRatio(s.checkFiles(n), s.kubeconform(n), target{"<", 1})}
	}},
	{"findings", false, func(s *suite) []comparison {
		n := s.size(10_000)
		return []comparison{timeRatio(s.faulty(n), s.cold(n), target{"<=", 1.3})}
	}},
	{"memory", false, func(s *suite) []comparison {
		cold := s.cold(s.size(10_000))
		return []comparison{{"MB: " + cold.name, cold.megabytes, target{"<", 400}}}
	}},
	{"endpoints", false, func(s *suite) []comparison {
		small, large := s.size(5000), s.size(50_000)
		return append(
			growth(s.endpoints(small, "computed", s.largeService), s.endpoints(large, "computed", s.largeService)),
			growth(s.endpoints(small, "listed", s.listedService), s.endpoints(large, "listed", s.listedService))...)
	}},
	{"services", false, func(s *suite) []comparison {
		return growth(s.checkStream(s.size(10_000)), s.checkStream(s.size(100_000)))
	}},
}

func timeRatio(a, b *subject, t target) comparison {
	return comparison{fmt.Sprintf("time: %s / %s", a.name, b.name), func() float64 { return a.median().Seconds() / b.median().Seconds() }, t}
}

func growth(small, large *subject) []comparison {
	return []comparison{
		timeRatio(large, small, linear),
		{fmt.Sprintf("memory: %s / %s", large.name, small.name), func() float64 { return large.megabytes() / small.megabytes() }, linear},
	}
}
