package backend

import (
	"strings"
	"sync"
	"sync/atomic"

	"miniredisd/internal/engine"
)

// A Request is a copy of one that a connection has sent.
type Request struct {
	Client     int64
	ClientName string
	DB         int
	RESP3      bool
	Name       string // in capitals
	Args       []string
}

// An Interceptor is a test's own code, which may take over requests.
type Interceptor interface {
	// Wants reports whether Intercept should get a request. It runs under the engine's lock.
	Wants(name []byte) bool
	// Intercept runs on a goroutine of its own and without the engine's lock, so it may sleep or
	// use the data. Only the request's connection waits.
	Intercept(Request) engine.Verdict
	// Disconnected runs likewise.
	Disconnected(client int64)
}

// hook is the backend as an engine.Hook. Its fields are under the engine's lock.
type hook struct {
	backend     *Backend
	freeze      *sync.Mutex
	interceptor Interceptor
	observers   []func(Request)
	held        atomic.Int64 // requests that are waiting for the test's code
}

// SetInterceptor has requests go through i, or with nil no longer.
func (b *Backend) SetInterceptor(i Interceptor) {
	b.Engine.Locked(func(*engine.Ctx) { b.hook.interceptor = i })
}

// Observe has f called with each request from now on, under the engine's lock.
func (b *Backend) Observe(f func(Request)) {
	b.Engine.Locked(func(*engine.Ctx) { b.hook.observers = append(b.hook.observers, f) })
}

// Hold implements engine.Hook.
func (h *hook) Hold(c *engine.Ctx) bool {
	r := h.backend.run.Load()
	h.backend.catchUp(c)
	r.janitor.rouse()
	for _, observe := range h.observers {
		observe(copyRequest(c))
	}
	wanted := h.interceptor != nil && h.interceptor.Wants(c.Arg(0))
	if !wanted && !h.frozen() {
		return false
	}

	client, request, interceptor := c.Client, copyRequest(c), h.interceptor
	h.held.Add(1)
	r.callers.start(func() {
		var verdict engine.Verdict
		defer func() { // The test's code may call t.Fatal, which ends the goroutine.
			h.backend.Engine.Release(client, verdict)
			h.held.Add(-1)
		}()
		if wanted {
			verdict = interceptor.Intercept(request)
		}
		if h.freeze != nil && !verdict.Answered {
			h.freeze.Lock()
			defer h.freeze.Unlock()
		}
	})
	return true
}

func (h *hook) frozen() bool {
	if h.freeze == nil {
		return false
	}
	if !h.freeze.TryLock() {
		return true
	}
	h.freeze.Unlock()
	return false
}

// Disconnected implements engine.Hook.
func (h *hook) Disconnected(client *engine.Client) {
	if interceptor, id := h.interceptor, client.ID; interceptor != nil {
		h.backend.run.Load().callers.start(func() { interceptor.Disconnected(id) })
	}
}

func copyRequest(c *engine.Ctx) Request {
	args := make([]string, c.Argc()-1)
	for i := range args {
		args[i] = string(c.Arg(i + 1))
	}
	return Request{
		Client: c.Client.ID, ClientName: c.Client.Name, DB: c.Client.DB, RESP3: c.Reply.RESP3,
		Name: strings.ToUpper(string(c.Arg(0))), Args: args,
	}
}
