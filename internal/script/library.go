package script

import (
	"bytes"
	"fmt"
	"log/slog"
	"maps"
	"runtime/debug"
	"slices"
	"strings"

	"miniredisd/internal/engine"
	"miniredisd/internal/lua"
)

// A Library is source, and the functions that it registered. It never changes.
type Library struct {
	Name, Source string
	Functions    []*Registered // in the order of registering
}

// Registered is a function with what FUNCTION LIST says of it.
type Registered struct {
	Program
	Description *string // nil if it has none
}

// Libraries is a set of libraries in which no two functions have one name, in any case. The zero
// value is empty. One that no engine has yet can be filled without a lock, as while a file loads.
type Libraries struct {
	interpreter *interpreter
	byName      map[string]*Library
	functions   map[string]*Registered // by name in lower case
}

// All returns the libraries in order of name.
func (l *Libraries) All() []*Library {
	return slices.SortedFunc(maps.Values(l.byName), func(a, b *Library) int { return strings.Compare(a.Name, b.Name) })
}

// Len returns the number of libraries, and of their functions.
func (l *Libraries) Len() (libraries, functions int) { return len(l.byName), len(l.functions) }

// Bytes returns the size of the libraries' sources.
func (l *Libraries) Bytes() (n int) {
	for _, library := range l.byName {
		n += len(library.Source)
	}
	return n
}

// Find returns the function with a name, in any case, or nil.
func (l *Libraries) Find(name []byte) *Program {
	var room [64]byte
	lower := append(room[:0], name...)
	for i, b := range lower {
		if 'A' <= b && b <= 'Z' {
			lower[i] += 'a' - 'A'
		}
	}
	if f := l.functions[string(lower)]; f != nil {
		return &f.Program
	}
	return nil
}

// Delete removes a library, and reports whether there was one.
func (l *Libraries) Delete(name string) bool {
	library := l.byName[name]
	if library == nil {
		return false
	}
	delete(l.byName, name)
	for _, f := range library.Functions {
		delete(l.functions, strings.ToLower(f.Name))
	}
	return true
}

func (l *Libraries) insert(library *Library) {
	l.byName[library.Name] = library
	for _, f := range library.Functions {
		l.functions[strings.ToLower(f.Name)] = f
	}
}

func (l *Libraries) prepare() {
	if l.interpreter == nil {
		l.interpreter, l.byName, l.functions = newInterpreter(Function), map[string]*Library{}, map[string]*Registered{}
	}
}

// Load runs a library's source, adds it, and returns its name. An error changes nothing.
func (l *Libraries) Load(source []byte, options LoadOptions) (name string, err error) {
	name, body, err := parseLibrary(source)
	if err != nil {
		return "", err
	}
	if l.byName[name] != nil && !options.Replace {
		return "", fmt.Errorf("ERR Library '%s' already exists", name)
	}
	l.prepare()
	library := &Library{Name: name, Source: string(source)}
	if library.Functions, err = l.interpreter.load(string(body), options); err != nil {
		return "", err
	}
	return name, l.add(library)
}

// LoadStored returns a function that loads the libraries of a file, for rdb.LoadOptions.
func (l *Libraries) LoadStored(logger *slog.Logger) func(source []byte) error {
	return func(source []byte) error {
		if _, err := l.Load(source, LoadOptions{Logger: logger, Stored: true}); err != nil {
			return fmt.Errorf("a library of functions: %s", strings.TrimPrefix(err.Error(), "ERR "))
		}
		return nil
	}
}

// restartSwollen loads again each library whose local variables have come to hold more than a
// limit. A library must be able to do without them, since a restart of the server empties them too.
func (l *Libraries) restartSwollen(limit int, logger *slog.Logger) {
	for _, library := range l.All() {
		var functions []*lua.Function
		for _, f := range library.Functions {
			functions = append(functions, f.code)
		}
		if held := lua.Footprint(functions...); held > limit {
			_, err := l.Load([]byte(library.Source), LoadOptions{Logger: logger, Replace: true, Stored: true})
			logger.Warn("A library kept too much between calls, so it was loaded again", "name", library.Name, "bytes", held, "error", err)
			defer debug.FreeOSMemory()
		}
	}
}

// LoadAll is Load for several libraries, of which it adds all or none.
func (l *Libraries) LoadAll(sources [][]byte, options LoadOptions) error {
	l.prepare()
	staged := Libraries{l.interpreter, map[string]*Library{}, map[string]*Registered{}}
	replace := options.Replace
	options.Replace = false
	for _, source := range sources {
		if _, err := staged.Load(source, options); err != nil {
			return err
		}
	}
	for _, library := range staged.All() {
		if l.byName[library.Name] != nil && !replace {
			return fmt.Errorf("ERR Library %s already exists", library.Name)
		}
	}
	return l.add(staged.All()...)
}

// add puts libraries in the place of any with their names, unless a function's name would clash.
func (l *Libraries) add(libraries ...*Library) error {
	var replaced []*Library
	for _, library := range libraries {
		if old := l.byName[library.Name]; l.Delete(library.Name) {
			replaced = append(replaced, old)
		}
	}
	err := l.findClash(libraries)
	if err != nil {
		libraries = replaced
	}
	for _, library := range libraries {
		l.insert(library)
	}
	return err
}

func (l *Libraries) findClash(libraries []*Library) error {
	for _, library := range libraries {
		for _, f := range library.Functions {
			if l.functions[strings.ToLower(f.Name)] != nil {
				return fmt.Errorf("ERR Function %s already exists", f.Name)
			}
		}
	}
	return nil
}

// parseLibrary returns the name in a library's shebang, and its Lua.
func parseLibrary(source []byte) (name string, body []byte, err error) {
	if !bytes.HasPrefix(source, []byte(shebang)) {
		return "", nil, engine.Error("ERR Missing library metadata")
	}
	words, body := cutShebang(source)
	if len(words) == 0 {
		return "", nil, engine.Error("ERR Invalid library metadata")
	}
	named := false
	for _, word := range words[1:] {
		key, value, ok := bytes.Cut(word, []byte("="))
		switch {
		case !ok || !engine.Is(key, "name"):
			return "", nil, fmt.Errorf("ERR Invalid metadata value given: %s", engine.Shown(word))
		case named:
			return "", nil, engine.Error("ERR Invalid metadata value, name argument was given multiple times")
		}
		name, named = string(value), true
	}
	switch language := words[0][len(shebang):]; {
	case !named:
		return "", nil, engine.Error("ERR Library name was not given")
	case !isName(name):
		return "", nil, engine.Error("ERR " + badName)
	case !engine.Is(language, "lua"):
		return "", nil, fmt.Errorf("ERR Engine '%s' not found", engine.Shown(language))
	}
	return name, body, nil
}

// badName is Redis's message for the names of functions too.
const badName = "Library names can only contain letters, numbers, or underscores(_) and must be at least one character long"

func isName(s string) bool {
	return s != "" && strings.Trim(s, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") == ""
}
