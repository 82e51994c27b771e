package script

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"miniredisd/internal/engine"
	"miniredisd/internal/resp"
	"miniredisd/internal/spec"
)

// Flags are what a program declares about itself. Three are for replicas and clusters, and change
// nothing on a lone server.
type Flags uint8

// The flags, in the order of flagNames.
const (
	noWrites Flags = 1 << iota
	allowOOM
	_
	_
	_
	// undeclared marks a script with no shebang. It is admitted whatever the server's state, and
	// judged command by command until its first write.
	undeclared
)

func flagNames() []string {
	return []string{"no-writes", "allow-oom", "allow-stale", "no-cluster", "allow-cross-slot-keys"}
}

func parseFlag(name string) (Flags, bool) {
	i := slices.Index(flagNames(), name)
	return 1 << max(i, 0), i >= 0
}

// Names returns the names of the flags that are set.
func (f Flags) Names() []string {
	var names []string
	for i, name := range flagNames() {
		if f&(1<<i) != 0 {
			names = append(names, name)
		}
	}
	return names
}

// AsCommand returns the flags by which the engine is to admit a request to run the program.
func (f Flags) AsCommand() spec.Flags {
	switch {
	case f&undeclared != 0:
		return spec.MayReplicate // It might write, so a pause of writes must hold it back.
	case f&noWrites != 0:
		return 0
	case f&allowOOM != 0:
		return spec.Write
	}
	return spec.Write | spec.DenyOOM
}

const shebang = "#!"

// cutShebang splits source that starts with a shebang into the words of that line and the rest.
// The rest keeps the line's end, so that errors give the right line numbers. If the line has no
// end the rest is empty, and if its quotes are unbalanced there are no words.
func cutShebang(source []byte) (words [][]byte, rest []byte) {
	end := bytes.IndexByte(source, '\n')
	if end < 0 {
		return nil, nil
	}
	if words, ok := resp.SplitLine(source[:end]); ok {
		return words, source[end:]
	}
	return nil, source[end:]
}

// ParseScript returns a script's flags, and its Lua.
func ParseScript(source []byte) (flags Flags, body []byte, err error) {
	if !bytes.HasPrefix(source, []byte(shebang)) {
		return undeclared, source, nil
	}
	words, body := cutShebang(source)
	switch {
	case len(body) == 0:
		return 0, nil, engine.Error("ERR Invalid script shebang")
	case len(words) == 0:
		return 0, nil, engine.Error("ERR Invalid engine in script shebang")
	case string(words[0]) != shebang+"lua":
		return 0, nil, fmt.Errorf("ERR Unexpected engine in script shebang: %s", engine.Shown(words[0]))
	}
	for _, word := range words[1:] {
		names, ok := strings.CutPrefix(engine.Shown(word), "flags=")
		if !ok {
			return 0, nil, fmt.Errorf("ERR Unknown lua shebang option: %s", names)
		}
		for name := range strings.SplitSeq(names, ",") {
			if flag, known := parseFlag(name); known {
				flags |= flag
			} else if names != "" {
				return 0, nil, fmt.Errorf("ERR Unexpected flag in script shebang: %s", name)
			}
		}
	}
	return flags, body, nil
}
