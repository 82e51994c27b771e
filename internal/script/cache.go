package script

import (
	"container/list"
	"crypto/sha1" //nolint:gosec // Clients name scripts by it.
	"encoding/hex"
	"fmt"
	"strings"

	"miniredisd/internal/engine"
	"miniredisd/internal/lua"
)

// NameLength is the length of a script's name: its SHA-1 in hexadecimal.
const NameLength = 2 * sha1.Size

// A client that builds its values into its scripts sends a new one every time. So of those that
// came only through EVAL, the least recently used are dropped beyond these bounds.
const (
	maxEvaluated      = 500
	maxEvaluatedBytes = 256 << 20 // with their code, which can be 200 times the size of the source
)

// Cache holds compiled scripts. The zero value is empty, and has no interpreter yet.
type Cache struct {
	interpreter *interpreter
	byName      map[string]*cached
	bySource    map[string]*cached // spares EVAL the SHA-1, which takes as long as a short run
	bytes       int

	evaluated      list.List // of *cached, the most recently used first
	evaluatedBytes int
}

type cached struct {
	Program
	source string
	size   int           // with its code
	place  *list.Element // nil if SCRIPT LOAD has asked for it to stay
}

func digest(text string) string {
	sum := sha1.Sum([]byte(text)) //nolint:gosec // See the import.
	return hex.EncodeToString(sum[:])
}

// Len returns the number of scripts.
func (k *Cache) Len() int { return len(k.byName) }

// Bytes returns the size of their sources.
func (k *Cache) Bytes() int { return k.bytes }

// Flush forgets every script.
func (k *Cache) Flush() { *k = Cache{} }

// Has reports whether there is a script of a name, which does not count as using it.
func (k *Cache) Has(name []byte) bool { return k.named(name) != nil }

// Find returns the script with a name, in either case, or nil.
func (k *Cache) Find(name []byte) *Program {
	if s := k.named(name); s != nil {
		return k.use(s)
	}
	return nil
}

func (k *Cache) named(name []byte) *cached {
	if s := k.byName[string(name)]; s != nil || len(name) != NameLength {
		return s
	}
	return k.byName[strings.ToLower(string(name))]
}

func (k *Cache) use(s *cached) *Program {
	if s.place != nil {
		k.evaluated.MoveToFront(s.place)
	}
	return &s.Program
}

// Load returns the script with some source, and keeps it until Flush.
func (k *Cache) Load(source []byte) (*Program, error) {
	s := k.bySource[string(source)]
	if s == nil {
		var err error
		if s, err = k.add(source); err != nil {
			return nil, err
		}
	}
	k.unlist(s)
	return &s.Program, nil
}

// Evaluate returns the script with some source, and keeps it while there is room.
func (k *Cache) Evaluate(c *engine.Ctx, source []byte) (*Program, error) {
	if s := k.bySource[string(source)]; s != nil {
		return k.use(s), nil
	}
	s, err := k.add(source)
	if err != nil {
		return nil, err
	}
	k.evaluatedBytes += s.size
	for k.evaluated.Len() >= maxEvaluated || k.evaluated.Len() > 0 && k.evaluatedBytes > maxEvaluatedBytes {
		k.drop(k.evaluated.Back().Value.(*cached))
		c.Engine.Stats.EvictedScripts++
	}
	s.place = k.evaluated.PushFront(s)
	return &s.Program, nil
}

func (k *Cache) prepare() {
	if k.interpreter == nil {
		k.interpreter, k.byName, k.bySource = newInterpreter(Script), map[string]*cached{}, map[string]*cached{}
	}
}

func (k *Cache) add(source []byte) (*cached, error) {
	flags, body, err := ParseScript(source)
	if err != nil {
		return nil, err
	}
	k.prepare()
	code, err := k.interpreter.machine.Compile(string(body), "@user_script")
	if err != nil {
		return nil, fmt.Errorf("ERR Error compiling script (new function): %w", err)
	}
	s := &cached{source: string(source), size: len(source) + lua.Footprint(code)}
	s.Program = Program{Name: digest(s.source), Flags: flags, code: code, interpreter: k.interpreter}
	k.byName[s.Name], k.bySource[s.source] = s, s
	k.bytes += len(source)
	return s, nil
}

func (k *Cache) drop(s *cached) {
	k.unlist(s)
	delete(k.byName, s.Name)
	delete(k.bySource, s.source)
	k.bytes -= len(s.source)
}

func (k *Cache) unlist(s *cached) {
	if s.place != nil {
		k.evaluated.Remove(s.place)
		k.evaluatedBytes -= s.size
		s.place = nil
	}
}
