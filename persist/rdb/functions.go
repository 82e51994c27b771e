package rdb

import (
	"bytes"
	"errors"

	"miniredisd/internal/config"
)

// ErrNotLibrary means that a payload is sound, but is not from FUNCTION DUMP.
var ErrNotLibrary = errors.New("the payload holds something other than libraries of functions")

// Libraries writes the sources of libraries of functions.
func (e *Encoder) Libraries(sources []string) {
	for _, source := range sources {
		if e.Commands {
			e.command([][]byte{[]byte("FUNCTION"), []byte("LOAD"), []byte(source)})
		} else {
			e.byte(opFunction)
			e.string([]byte(source))
		}
	}
}

// LibrariesPayload writes them as FUNCTION DUMP gives them. Pause must be nil.
func (e *Encoder) LibrariesPayload(sources []string) {
	start := len(e.Buffer)
	e.Libraries(sources)
	e.footer(start, versionFor(false))
}

// RestoreLibraries returns the sources in a payload from FUNCTION DUMP.
func RestoreLibraries(payload []byte, settings *config.Config) (sources [][]byte, err error) {
	s, _, err := openPayload(payload, settings)
	if err != nil {
		return nil, err
	}
	if failure := try(func() {
		for s.at < len(s.window) {
			if s.byte() != opFunction {
				err = ErrNotLibrary
				return
			}
			sources = append(sources, bytes.Clone(s.string()))
		}
	}); failure != nil {
		return nil, failure
	}
	return sources, err
}
