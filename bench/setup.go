//go:build linux

package main

import "fmt"

// setupPipeline is small enough that a set-up leaves no large buffers behind in a server, and
// that a batch is far quicker than any hold-up worth reporting.
const setupPipeline = 100

// fill runs set-up templates, one after the other.
func fill(s *server, templates []string) error {
	for _, template := range templates {
		// Two connections, so that the server has a batch to work on while the other is answered.
		err := sendCombinations(s, template, 2, func(g *generator, next source) error {
			_, err := g.drive(next)
			return err
		})
		if err != nil {
			return fmt.Errorf("set-up %q: %w", template, err)
		}
	}
	return nil
}

// sendCombinations calls send with a generator and a source of each combination of a template.
func sendCombinations(s *server, template string, connections int, send func(*generator, source) error) error {
	b, err := newBatch([]string{template}, setupPipeline)
	if err != nil {
		return err
	}
	g, err := newGenerator(s.port, connections, false)
	if err != nil {
		return err
	}
	defer g.close()

	sent, total := 0, b.combinations()
	return send(g, func() ([]byte, int) {
		if sent == total {
			return nil, 0
		}
		data, requests := b.enumerate(sent)
		sent += requests
		return data, requests
	})
}
