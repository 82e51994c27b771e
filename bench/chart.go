//go:build linux

package main

import (
	"errors"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/redcon"

	"miniredisd/internal/arena"
	"miniredisd/internal/clock"
	"miniredisd/internal/commands"
	"miniredisd/internal/config"
	"miniredisd/internal/engine"
)

// hitRatio replays a trace on an engine in this process. Its clock is moved by hand, a second to
// 10,000 reads, so that LFU's counters have the time to decay and every run gives the same result.
func hitRatio(keyOf trace, policy config.Policy) (float64, error) {
	settings, seed := config.Default(), uint64(1)
	settings.MaxMemory, settings.MaxMemoryPolicy, settings.EvictionTenacity = traceLimit<<20, policy, 100
	now := clock.NewManual(time.Unix(1e9, 0))
	e := engine.New(engine.Options{
		Config: settings, Commands: commands.Table(), Logger: slog.New(slog.DiscardHandler),
		Clock: now, Arena: arena.New(), Seed: &seed,
	})
	defer e.Close()
	client, err := e.Connect(nil)
	if err != nil {
		return 0, err
	}
	var requests engine.Batch
	timed := func(i int, random *rand.Rand) int {
		now.Advance(time.Second / 10_000)
		return keyOf(i, random)
	}
	return replay(timed, func(request []byte) (redcon.RESP, error) {
		requests.Parse(client, request)
		_, reply := redcon.ReadNextRESP(e.Run(client, &requests, nil).Output)
		if reply.Type == redcon.Error {
			return reply, errors.New(reply.String())
		}
		return reply, nil
	})
}

// drawHitRatios writes a chart with a panel for each trace and a bar for each policy. It has no
// background, and only colours that show on both white and black.
func drawHitRatios(path string) error {
	const (
		left, top, panelWidth, rowHeight = 130, 74, 220, 26
		fullBar                          = 190
		ink, bar, bestBar                = "#768390", "#9aa4af", "#2f81f7"
	)
	policies := []config.Policy{"allkeys-lfu", "allkeys-lru", "allkeys-lrm", "allkeys-fifo", "allkeys-random"}
	panels := []struct {
		title string
		keyOf trace
	}{{"Skewed", skewed}, {"Scanning", scanning}, {"Shifting", shifting}}

	var svg strings.Builder
	fmt.Fprintf(&svg, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d" font-family="sans-serif" font-size="14" fill="%s">`+"\n",
		left+len(panels)*panelWidth, top+len(policies)*rowHeight, ink)
	svg.WriteString(`<text x="4" y="20" font-size="16" font-weight="bold">Reads that hit, by eviction policy (the best in blue)</text>` + "\n")
	for row, policy := range policies {
		fmt.Fprintf(&svg, `<text x="4" y="%d">%s</text>`+"\n", top+row*rowHeight+14, policy)
	}
	for column, panel := range panels {
		x, shares := left+column*panelWidth, make([]float64, len(policies))
		fmt.Fprintf(&svg, `<text x="%d" y="%d" font-weight="bold">%s</text>`+"\n", x, top-12, panel.title)
		for row, policy := range policies {
			var err error
			if shares[row], err = hitRatio(panel.keyOf, policy); err != nil {
				return err
			}
		}
		for row, share := range shares {
			y, width, colour := top+row*rowHeight, int(share*fullBar), bar
			if share == slices.Max(shares) {
				colour = bestBar
			}
			fmt.Fprintf(&svg, `<rect x="%d" y="%d" width="%d" height="18" fill="%s"/><text x="%d" y="%d">%.0f%%</text>`+"\n",
				x, y, width, colour, x+width+5, y+14, 100*share)
		}
	}
	svg.WriteString("</svg>\n")
	return os.WriteFile(path, []byte(svg.String()), 0o644) //nolint:gosec // It is for the manual.
}
