//go:build linux

package main

import (
	"context"
	"slices"
	"strings"
)

const (
	channel     = "news"
	messageSize = 16
	publish     = "PUBLISH " + channel + " <16>"
)

func messagingRows() []row {
	const set, incr = "SET key:{1000000} <16>", "INCR n:{1000000}"
	empty := after()
	return []row{
		pipelined("PUBLISH to nobody", 64, empty, publish),
		{"PUBLISH to 1, pipeline 64", fanOut{empty, 1}},
		{"PUBLISH to 100, pipeline 64", fanOut{empty, 100}},
		pipelined("MULTI, SET, INCR, EXEC", 64, after(set, incr), "MULTI", set, incr, "EXEC"),
	}
}

func messagingTargets() []target {
	return []target{{name: "PUBLISH and MULTI, pipeline 64", figures: namesOf(messagingRows(), ""), must: noneUnder(1.5)}}
}

// fanOut measures messages published a second. A round lasts until every subscriber has them all.
type fanOut struct {
	data        *dataset
	subscribers int
}

func (f fanOut) measure(ctx context.Context, h *harness) ([]*figure, error) {
	load := throughput{data: f.data, requests: []string{publish}, connections: 50, pipeline: 64}
	load.prepare = func(g *generator, s *server) error {
		subscribe := encode("SUBSCRIBE", channel)
		return g.addSubscribers(s.port, f.subscribers, subscribe, len(encode("message", channel, strings.Repeat(filler, messageSize))))
	}
	return load.measure(ctx, h)
}

// addSubscribers opens connections that each get a message of some size for every reply to the load.
func (g *generator) addSubscribers(port, n int, subscribe []byte, size int) error {
	publishers := slices.Clone(g.conns)
	if err := g.connect(port, n, false); err != nil {
		return err
	}
	g.conns, g.subscribers = g.conns[len(publishers):], g.conns[len(publishers):]
	left := n
	_, err := g.drive(func() ([]byte, int) {
		if left--; left < 0 {
			return nil, 0
		}
		return subscribe, 1
	})
	for _, c := range g.subscribers {
		c.subscribed = true
	}
	g.conns, g.bytesPerReply = publishers, n*size
	return err
}
