//go:build linux

package main

import (
	"fmt"
	"math"

	"miniredisd/internal/glob"
)

// A target is what some figures must reach and, optionally, what they aim for.
type target struct {
	name      string
	figures   []string // patterns for their names in the report
	must, aim goal
}

// find returns the target's figures, and whether all of them were measured.
func (t target) find(measured map[string]*figure) (fs figures, complete bool) {
	for _, pattern := range t.figures {
		before := len(fs)
		for name, f := range measured {
			if glob.Match([]byte(pattern), []byte(name)) && !math.IsNaN(f.value()) {
				fs = append(fs, f)
			}
		}
		if len(fs) == before {
			return nil, false
		}
	}
	return fs, true
}

// A goal is a condition on figures, which it judges by their geometric mean.
type goal struct {
	text  string
	judge func(figures) (measured string, v verdict)
}

type verdict string

const (
	missed  verdict = "MISSED"
	met     verdict = "met"
	aimMet  verdict = "aim met"
	unknown verdict = "unknown" // a server was left out
)

func atLeast(value, bound float64) verdict {
	switch {
	case math.IsNaN(value):
		return unknown
	case value >= bound:
		return met
	default:
		return missed
	}
}

// ratioOf asks for a mean ratio to the better peer.
func ratioOf(bound float64) goal {
	return goal{fmt.Sprintf("%gx", bound), func(fs figures) (string, verdict) {
		ratio := fs.mean((*figure).ratio)
		return times(ratio), atLeast(ratio, bound)
	}}
}

// noneUnder asks for a ratio from every figure.
func noneUnder(bound float64) goal {
	return goal{fmt.Sprintf("none under %gx", bound), func(fs figures) (string, verdict) {
		return "worst " + times(fs.worstRatio()), atLeast(fs.worstRatio(), bound)
	}}
}

// ofNull asks for a mean share of the null server.
func ofNull(bound float64) goal {
	return goal{percent(bound) + " of null", func(fs figures) (string, verdict) {
		share := fs.mean((*figure).shareOfNull)
		return percent(share) + " of null", atLeast(share, bound)
	}}
}

// atMost bounds miniredisd's own value of every figure.
func atMost(bound float64, unit string) goal {
	return goal{fmt.Sprintf("at most %g %s", bound, unit), func(fs figures) (string, verdict) {
		worst := math.Inf(-1)
		for _, f := range fs {
			worst = max(worst, f.value())
		}
		return number(worst) + " " + unit, atLeast(-worst, -bound)
	}}
}

func (g goal) and(other goal) goal { return g.join("and", other, missed) }
func (g goal) or(other goal) goal  { return g.join("or", other, met) }

// join combines two goals, either of which settles the matter by being decisive.
func (g goal) join(word string, other goal, decisive verdict) goal {
	return goal{g.text + " " + word + " " + other.text, func(fs figures) (string, verdict) {
		first, v := g.judge(fs)
		second, w := other.judge(fs)
		if w == decisive || w == unknown && v != decisive {
			v = w
		}
		return first + ", " + second, v
	}}
}
