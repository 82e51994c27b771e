// Package server lets a test take over requests, or add commands. It stands in for
// github.com/alicebob/miniredis/v2/server.
//
//	m.Server().SetPreHook(func(p *server.Peer, command string, args ...string) bool {
//		if command != "SET" {
//			return false
//		}
//		p.WriteError("ERR not today")
//		return true
//	})
//
// Hooks and commands may sleep, and may use the accessors of package miniredis. They get what
// connections send, and not what scripts call. What they write is sent when they return.
package server

import (
	"bufio"
	"bytes"
	"crypto/tls"
	"fmt"
	"net"
	"strings"
	"sync"
	"sync/atomic"

	"miniredisd/internal/backend"
	"miniredisd/internal/engine"
	"miniredisd/internal/spec"
)

// A Cmd answers a request. The command's name comes in capitals.
type Cmd func(c *Peer, cmd string, args []string)

// A Hook sees a request before it runs. It returns true if it has dealt with it.
type Hook func(*Peer, string, ...string) bool

// A DisconnectHandler is told of a connection that has closed.
type DisconnectHandler func(c *Peer)

// A CmdOption says more about a command that is being registered.
type CmdOption func(*command)

// ReadOnlyOption has [Server.IsReadOnlyCommand] say yes.
func ReadOnlyOption() CmdOption { return func(c *command) { c.readOnly = true } }

type command struct {
	run      Cmd
	readOnly bool
}

// A Server serves connections. It is safe for concurrent use.
type Server struct {
	backend *backend.Backend
	calls   atomic.Int64 // of added commands, which the engine does not count

	mu       sync.Mutex
	hook     Hook
	commands map[string]command // by name in capitals
	peers    map[int64]*Peer
}

// Over is how package miniredis makes its Server. Tests get that from Miniredis.Server.
func Over(b *backend.Backend) *Server { return &Server{backend: b} }

// NewServerConn returns a server with no commands and no listener.
func NewServerConn() *Server { return Over(backend.New(engine.NewTable(), nil)) }

// NewServer returns a server with no commands, listening on an address.
func NewServer(addr string) (*Server, error) { return NewServerTLS(addr, nil) }

// NewServerTLS is [NewServer] with TLS.
func NewServerTLS(addr string, cfg *tls.Config) (*Server, error) {
	s := NewServerConn()
	if _, err := s.backend.Listen(addr, cfg); err != nil {
		return nil, err
	}
	return s, nil
}

// ServeConn serves a connection in the background.
func (s *Server) ServeConn(conn net.Conn) { s.backend.ServeConn(conn) }

// Addr returns where the server listens, or nil.
func (s *Server) Addr() *net.TCPAddr { return s.backend.Addr() }

// Close closes the listener and the connections, and waits for hooks and commands to return,
// unless one of them calls it.
func (s *Server) Close() { s.backend.Stop() }

// ClientsLen returns the number of open connections.
func (s *Server) ClientsLen() int { return s.backend.Counts().Connected }

// TotalConnections returns the number of connections since the start.
func (s *Server) TotalConnections() int { return s.backend.Counts().Connections }

// TotalCommands returns the number of commands run since the start.
func (s *Server) TotalCommands() int { return s.backend.Counts().Commands + int(s.calls.Load()) }

// SetPreHook has every request go to h first. It replaces any earlier hook, and nil removes it.
func (s *Server) SetPreHook(h Hook) {
	s.mu.Lock()
	s.hook = h
	s.mu.Unlock()
	s.backend.SetInterceptor(interceptor{s})
}

// Register adds a command, or replaces a built-in one. A name can be registered only once.
func (s *Server) Register(cmd string, f Cmd, options ...CmdOption) error {
	name, added := strings.ToUpper(cmd), command{run: f}
	for _, option := range options {
		option(&added)
	}
	s.backend.SetInterceptor(interceptor{s})
	s.mu.Lock()
	defer s.mu.Unlock()
	if _, taken := s.commands[name]; taken {
		return fmt.Errorf("command already registered: %s", name)
	}
	if s.commands == nil {
		s.commands = map[string]command{}
	}
	s.commands[name] = added
	return nil
}

// IsRegisteredCommand reports whether there is such a command, built in or added.
func (s *Server) IsRegisteredCommand(cmd string) bool {
	_, added := s.added(cmd)
	return added || s.builtIn(cmd) != nil
}

// IsReadOnlyCommand reports whether a command reads keys and writes none.
func (s *Server) IsReadOnlyCommand(cmd string) bool {
	if c, added := s.added(cmd); added {
		return c.readOnly
	}
	c := s.builtIn(cmd)
	return c != nil && c.Flags&spec.ReadOnly != 0
}

func (s *Server) builtIn(name string) *engine.Command {
	return s.backend.Engine.Commands.Find([]byte(name))
}

func (s *Server) added(name string) (command, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	c, found := s.commands[strings.ToUpper(name)]
	return c, found
}

// Dispatch runs a request, hook and all, and writes its reply to c. A built-in command runs in c's
// database but apart from its connection: it does not block, select, subscribe or join a MULTI.
func (s *Server) Dispatch(c *Peer, args []string) {
	request := backend.Request{DB: c.db, RESP3: c.Resp3, Name: strings.ToUpper(args[0]), Args: args[1:]}
	if s.offer(c, request) {
		return
	}
	if reply, err := s.backend.Run(request); err != nil {
		c.WriteError(err.Error())
	} else {
		c.WriteRaw(string(reply))
	}
}

// offer gives a request to the hook, and then to any added command.
func (s *Server) offer(p *Peer, r backend.Request) (answered bool) {
	s.mu.Lock()
	hook := s.hook
	s.mu.Unlock()
	if hook != nil && hook(p, r.Name, r.Args...) {
		return true
	}
	c, added := s.added(r.Name)
	if added {
		s.calls.Add(1)
		c.run(p, r.Name, r.Args)
	}
	return added
}

// interceptor is the Server as the backend sees it.
type interceptor struct{ *Server }

func (s interceptor) Wants(name []byte) bool {
	_, added := s.added(string(name))
	s.mu.Lock()
	defer s.mu.Unlock()
	return added || s.hook != nil
}

func (s interceptor) Intercept(r backend.Request) engine.Verdict {
	p := s.peer(r.Client)
	p.Resp3, p.ClientName, p.db = r.RESP3, r.ClientName, r.DB
	answered := s.offer(p, r)
	return engine.Verdict{Reply: p.take(), Answered: answered, HangUp: p.Closed()}
}

func (s *Server) peer(client int64) *Peer {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.peers == nil {
		s.peers = map[int64]*Peer{}
	}
	if s.peers[client] == nil {
		unsent := new(bytes.Buffer)
		s.peers[client] = NewPeer(bufio.NewWriter(unsent))
		s.peers[client].unsent = unsent
	}
	return s.peers[client]
}

func (s interceptor) Disconnected(client int64) {
	s.mu.Lock()
	p := s.peers[client]
	delete(s.peers, client)
	s.mu.Unlock()
	if p != nil {
		p.disconnect()
	}
}
