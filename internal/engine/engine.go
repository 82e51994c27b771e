// Package engine runs commands, one at a time, against a keyspace. It knows nothing of sockets.
//
// # Glossary
//
//   - A command is a spec and a handler (command.go). The table finds one by name (table.go).
//   - A request is one call of a command: its arguments, as slices of the client's input.
//   - A batch is the requests that one client has waiting, up to a few dozen (batch.go).
//   - The context is what a handler sees: arguments, keys, the time and the reply (ctx.go).
//   - To commit is to carry out everything that follows from a change to a key (key.go).
//   - A snapshot is given each key's old value before it changes (snapshot.go).
//   - The journal is told of every write, in a form that can be run again (journal.go).
//   - To crash is to halt for good, after a panic (crash.go).
//   - A span is the calls that are timed together, usually one (timing.go).
//
// # The path of a request
//
//	Batch.Parse    split the input, look up each command, hash each key      without the lock
//	Engine.Run     take the lock and read the clock                          once a batch
//	                 prefetch the keys                                       once for 64 keys
//	                 call the handler, which opens keys, commits and replies
//
// Work that no client waits for is done in short slices by Maintain (background.go).
package engine

import (
	"crypto/rand"
	"encoding/hex"
	"log/slog"
	mathrand "math/rand/v2"
	"sync"
	"sync/atomic"
	"time"

	"miniredisd/internal/acl"
	"miniredisd/internal/arena"
	"miniredisd/internal/blocking"
	"miniredisd/internal/clock"
	"miniredisd/internal/config"
	"miniredisd/internal/hashtable"
	"miniredisd/internal/keyspace"
	"miniredisd/internal/latency"
	"miniredisd/internal/pubsub"
	"miniredisd/internal/watch"
)

// Options are what an engine is made of.
type Options struct {
	Config   config.Config
	Commands *Table
	Host     Host
	Storage  Storage // may be nil
	Hook     Hook    // may be nil
	Logger   *slog.Logger
	Clock    clock.Clock
	Arena    *arena.Arena // closed with the engine

	// Seed, unless nil, makes random choices and the order of scans repeat from run to run.
	Seed *uint64
}

// A Host is whatever the engine runs in.
type Host interface {
	// Shutdown starts stopping the server. It must not wait for the engine.
	Shutdown()
}

// An Engine is the state that commands share. Its methods are safe for concurrent use. Its
// exported fields are for handlers, which run under its lock.
type Engine struct {
	Keyspace   *keyspace.Keyspace
	Commands   *Table
	Host       Host
	Storage    Storage
	Scripts    Scripts   // nil until the first use of a script or function
	Test       *TestMode // nil unless test-mode is on
	Logger     *slog.Logger
	Random     *mathrand.Rand
	Stats      Stats
	SlowLog    latency.SlowLog
	Events     latency.Events
	Transports Transports
	Started    time.Time
	RunID      string

	config  atomic.Pointer[config.Config] // replaced whole, so that it can be read without the lock
	crashed atomic.Pointer[error]
	hasher  *hashtable.Hasher
	clock   clock.Clock
	hook    Hook

	mu           sync.Mutex
	ctx          Ctx
	clients      map[int64]*Client
	lastClientID int64
	running      *Client // whose batch is running, if any
	users        *acl.Directory
	aclFile      aclFile
	denials      acl.Log
	observers    []Observer
	watches      watch.Table
	hub          pubsub.Hub[*Client]
	subscribers  int
	tracking     trackingState
	notifying    notifying
	waiters      blocking.Queues[*waiter]
	lossWaiters  int // how many of them have OnLoss
	background   background
	snapshot     snapshotting
	gate         gate
	timing       timing
	monitors     monitors
	journaling   journalState
	pause        pause
	busy         busy
	evicting     evicting
	clientMemory clientMemory
	halted       bool

	mailboxes, transactions sync.Pool
}

// New returns an engine with no data.
func New(options Options) *Engine {
	hasher, seed := hashtable.NewHasher(), mathrand.Uint64()
	if options.Seed != nil {
		hasher, seed = hashtable.NewRepeatableHasher(*options.Seed), *options.Seed
	}
	var test *TestMode
	if options.Config.TestMode {
		test, hasher = newTestMode(options)
		options.Clock = test.Clock
	}
	var runID [20]byte
	_, _ = rand.Read(runID[:]) // It never fails.

	e := &Engine{
		Keyspace: keyspace.New(options.Arena, hasher, options.Config.Databases),
		Commands: options.Commands,
		Host:     options.Host,
		Storage:  options.Storage,
		Test:     test,
		Logger:   options.Logger,
		Random:   mathrand.New(mathrand.NewPCG(seed, 0)),
		Events:   latency.Events{},
		Started:  time.Now(),
		RunID:    hex.EncodeToString(runID[:]),
		hasher:   hasher,
		clock:    options.Clock,
		hook:     options.Hook,
		clients:  map[int64]*Client{},
	}
	e.ctx.Engine, e.busy.over.L = e, &e.mu
	e.Stats.start(options.Commands)
	e.SetConfig(options.Config)
	return e
}

// Config returns the current settings, which must not be changed in place.
func (e *Engine) Config() *config.Config { return e.config.Load() }

// SetConfig replaces the settings. Once the engine is in use, the caller holds the lock.
func (e *Engine) SetConfig(c config.Config) {
	old := e.config.Swap(&c)
	e.configureEviction(old)
	e.configureAccess(old)
	e.configureNotifications()
	e.configureClientMemory()
	e.configureTiming()
	e.updateGate()
	e.ctx.followUp = true // The tracking table may have to shrink.
}

// Observe adds an observer of changes.
func (e *Engine) Observe(o Observer) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.observers = append(e.observers, o)
}

// Check verifies the keyspace.
func (e *Engine) Check() error {
	e.lockWhenIdle()
	defer e.mu.Unlock()
	return e.Keyspace.Check()
}

// Close frees the data. No batch runs afterwards.
func (e *Engine) Close() {
	e.mu.Lock()
	defer e.mu.Unlock()
	defer e.Keyspace.Close()
	e.halted, e.Scripts = true, nil
	e.unpause()
	e.ctx.CancelSnapshot()
}
