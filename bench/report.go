//go:build linux

package main

import (
	"fmt"
	"math"
	"strings"
)

// A table is the widths of a Markdown table's columns, negative for those aligned left. They are
// fixed so that each line can be printed as soon as it is measured.
type table []int

func (t table) printHeader(titles ...string) {
	t.printLine(titles...)
	rules := make([]string, len(t))
	for i, width := range t {
		if width < 0 {
			rules[i] = strings.Repeat("-", -width)
		} else {
			rules[i] = strings.Repeat("-", width-1) + ":"
		}
	}
	t.printLine(rules...)
}

func (t table) printLine(cells ...string) {
	for i, cell := range cells {
		fmt.Printf("| %*s ", t[i], cell)
	}
	fmt.Println("|")
}

func figureTable() table { return table{-44, -5, 10, 7, 7, 11, 6, 7, 21} }

func printFigureHeader() {
	figureTable().printHeader("Figure", "Unit", miniredisd.String(), redis.String(), valkey.String(),
		null.String(), "Ratio", "Of null", "Load busy: ours, null")
}

func printFigure(name string, f *figure) {
	cells := []string{name, f.unit}
	for _, rounds := range f.rounds {
		cells = append(cells, number(median(rounds)))
	}
	share, busy := "", ""
	if f.busy[miniredisd] != nil || f.busy[null] != nil {
		share = percent(f.shareOfNull())
		busy = percent(median(f.busy[miniredisd])) + ", " + percent(median(f.busy[null]))
	}
	figureTable().printLine(append(cells, times(f.ratio()), share, busy)...)
}

// printTargets judges the targets for which everything was measured.
func printTargets(all []target, measured map[string]*figure) {
	layout, started := table{-32, -34, -22, -24, -7}, false
	for _, t := range all {
		fs, complete := t.find(measured)
		if !complete {
			continue
		}
		if !started {
			started = true
			fmt.Println()
			layout.printHeader("Target", "Must reach", "Aim", "Measured", "Verdict")
		}
		got, verdict := t.must.judge(fs)
		aim := ""
		if t.aim.judge != nil {
			aim = t.aim.text
			aimGot, aimVerdict := t.aim.judge(fs)
			if !strings.Contains(got, aimGot) {
				got += ", " + aimGot
			}
			if verdict == met && aimVerdict == met {
				verdict = aimMet
			}
		}
		layout.printLine(t.name, t.must.text, aim, got, string(verdict))
	}
}

// number keeps at least three significant digits of most values.
func number(v float64) string {
	switch {
	case v >= 100 || v == math.Trunc(v):
		return finite("%.0f", v)
	case v >= 10:
		return finite("%.1f", v)
	default:
		return finite("%.2f", v)
	}
}

func times(ratio float64) string   { return finite("%.2fx", ratio) }
func percent(share float64) string { return finite("%.0f%%", 100*share) }

func finite(format string, v float64) string {
	if math.IsNaN(v) || math.IsInf(v, 0) {
		return "-"
	}
	return fmt.Sprintf(format, v)
}
