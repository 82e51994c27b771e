//go:build linux

package main

import (
	"math"
	"slices"
	"time"
)

// A figure is one quantity, measured once a round on each server. What cannot be worked out
// because a server was left out is NaN.
type figure struct {
	part           string // follows the row's name, if the row has several figures
	unit           string
	higherIsBetter bool
	rounds         [roleCount][]float64
	busy           [roleCount][]float64 // the share of each round that the generator worked
}

func (f *figure) add(r role, value float64) { f.rounds[r] = append(f.rounds[r], value) }

// value returns miniredisd's median.
func (f *figure) value() float64 { return median(f.rounds[miniredisd]) }

// ratio returns how many times better miniredisd is than the better peer. The peer is chosen
// once: taking the better of each round would count the luck of two servers against one.
func (f *figure) ratio() float64 {
	peer := redis
	if len(f.rounds[redis]) == 0 || f.advantage(median(f.rounds[valkey]), median(f.rounds[redis])) > 1 {
		peer = valkey
	}
	return f.against(peer)
}

// shareOfNull returns the part of the null server's figure that miniredisd reaches.
func (f *figure) shareOfNull() float64 { return f.against(null) }

func (f *figure) against(other role) float64 {
	ratios := make([]float64, min(len(f.rounds[miniredisd]), len(f.rounds[other])))
	for i := range ratios {
		ratios[i] = f.advantage(f.rounds[miniredisd][i], f.rounds[other][i])
	}
	return median(ratios)
}

func (f *figure) advantage(ours, theirs float64) float64 {
	if f.higherIsBetter {
		return ours / theirs
	}
	return theirs / ours
}

func median(values []float64) float64 {
	if len(values) == 0 {
		return math.NaN()
	}
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

func milliseconds(d time.Duration) float64 { return 1000 * d.Seconds() }

// figures are the ones that a target is about.
type figures []*figure

// mean returns the geometric mean of a property of the figures.
func (fs figures) mean(property func(*figure) float64) float64 {
	logs := 0.0
	for _, f := range fs {
		logs += math.Log(property(f))
	}
	return math.Exp(logs / float64(len(fs)))
}

// worstRatio returns the lowest of the figures' ratios.
func (fs figures) worstRatio() float64 {
	worst := math.Inf(1)
	for _, f := range fs {
		worst = min(worst, f.ratio())
	}
	return worst
}
