//go:build linux

package main

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestGoals(t *testing.T) {
	speed := &figure{higherIsBetter: true, rounds: [roleCount][]float64{{8, 16, 1}, {1, 5, 1}, {2, 4, 2}, {10, 20, 10}}}
	size := &figure{rounds: [roleCount][]float64{{50}, {50}, {70}}}
	alone := &figure{rounds: [roleCount][]float64{{3}}}

	for _, test := range []struct {
		goal     goal
		figures  figures
		measured string
		verdict  verdict
	}{
		{ratioOf(1.9), figures{speed, size}, "2.00x", met},
		{ratioOf(1.9).and(noneUnder(1.2)), figures{speed, size}, "2.00x, worst 1.00x", missed},
		{ratioOf(5).or(ofNull(0.75)), figures{speed}, "4.00x, 80% of null", met},
		{ratioOf(5).or(ofNull(0.9)), figures{speed}, "4.00x, 80% of null", missed},
		{atMost(2, "ms"), figures{alone}, "3 ms", missed},
		{atMost(4, "ms").and(ratioOf(1)), figures{alone}, "3 ms, -", unknown},
	} {
		measured, verdict := test.goal.judge(test.figures)
		require.Equal(t, test.measured, measured, test.goal.text)
		require.Equal(t, test.verdict, verdict, test.goal.text)
	}
}
