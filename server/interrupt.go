package server

import (
	"net"
	"sync"
	"time"
)

// An interrupter makes a goroutine that is waiting in Read return. The only way is to move the
// read deadline into the past. Setting one fails only on a closed socket, where Read returns anyway.
type interrupter struct {
	mu      sync.Mutex
	pending bool
	final   bool
}

// once makes reads fail until reset.
func (i *interrupter) once(socket net.Conn) { i.set(socket, false) }

// forever makes reads fail from now on.
func (i *interrupter) forever(socket net.Conn) { i.set(socket, true) }

func (i *interrupter) set(socket net.Conn, final bool) {
	i.mu.Lock()
	defer i.mu.Unlock()
	i.pending, i.final = true, i.final || final
	_ = socket.SetReadDeadline(time.Unix(1, 0))
}

// reset undoes once, and reports whether there was that to undo.
func (i *interrupter) reset(socket net.Conn) bool {
	i.mu.Lock()
	defer i.mu.Unlock()
	if !i.pending || i.final {
		return false
	}
	i.pending = false
	_ = socket.SetReadDeadline(time.Time{})
	return true
}
