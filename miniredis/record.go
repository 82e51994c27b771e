package miniredis

import (
	"slices"
	"strconv"
	"strings"
	"sync"

	"miniredisd/internal/backend"
)

// A Command is a request that a connection sent, whether or not it ran.
type Command struct {
	Client int64 // as CLIENT ID gives it
	DB     int
	Name   string // in capitals
	Args   []string
}

// String returns the name and arguments, quoted where they need it.
func (c Command) String() string {
	words := []string{plain(c.Name)}
	for _, arg := range c.Args {
		words = append(words, plain(arg))
	}
	return strings.Join(words, " ")
}

// plain quotes text unless it is one printable word.
func plain(text string) string {
	if quoted := strconv.Quote(text); text == "" || len(quoted) > len(text)+2 || strings.Contains(text, " ") {
		return quoted
	}
	return text
}

// A Recorder keeps the commands that a server receives.
type Recorder struct {
	mu       sync.Mutex
	commands []Command
}

// Record returns a record of the commands that connections send from now on.
func (m *Miniredis) Record() *Recorder {
	r := new(Recorder)
	m.backend.Observe(func(request backend.Request) {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.commands = append(r.commands, Command{request.Client, request.DB, request.Name, request.Args})
	})
	return r
}

// Commands returns the commands in order of arrival: those with any of some names, or else all.
func (r *Recorder) Commands(names ...string) (found []Command) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, c := range r.commands {
		if len(names) == 0 || slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, c.Name) }) {
			c.Args = slices.Clone(c.Args)
			found = append(found, c)
		}
	}
	return found
}

// Reset forgets the commands so far.
func (r *Recorder) Reset() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.commands = nil
}
