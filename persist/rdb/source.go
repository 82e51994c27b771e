package rdb

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"miniredisd/datatypes"
	"miniredisd/datatypes/listpack"
	"miniredisd/internal/lzf"
)

// An Error says why a file or a payload could not be read, and how far in.
type Error struct {
	Offset int64
	Key    []byte // whose value it was, or nil
	Cause  error
}

func (e *Error) Error() string {
	if e.Key != nil {
		return fmt.Sprintf("offset %d, key %.100q: %v", e.Offset, e.Key, e.Cause)
	}
	return fmt.Sprintf("offset %d: %v", e.Offset, e.Cause)
}

func (e *Error) Unwrap() error { return e.Cause }

// ErrUnsupported is the cause when the data may be sound, but holds what this server cannot keep.
var ErrUnsupported = errors.New("miniredisd cannot hold")

// A source reads lengths and strings. The bytes that it returns are valid until it reads more.
//
// Any read can fail, and nothing can be done about it but to stop. So a failure panics with an
// *Error, which try turns back into a result, as encoding/gob does.
type source struct {
	r      *bufio.Reader // nil if the window is all there is
	window []byte        // what r has buffered, in place
	at     int           // how much of the window has been read
	passed int64         // the bytes before the window
	crc    uint64        // of those

	progress  func(offset int64) error
	maxString int // once expanded

	spilled, expanded []byte // a string that lay across windows, and one that was compressed
	digits            datatypes.Digits
}

func try(read func()) (failure *Error) {
	defer func() {
		r := recover()
		var ours bool
		if failure, ours = r.(*Error); r != nil && !ours {
			panic(r)
		}
	}()
	read()
	return nil
}

func (s *source) offset() int64 { return s.passed + int64(s.at) }

func (s *source) failf(format string, args ...any) {
	panic(&Error{Offset: s.offset(), Cause: fmt.Errorf(format, args...)})
}

// fail is kept out of require so that the compiler can inline that.
//
//go:noinline
func (s *source) fail(fault string) { s.failf("%s", fault) }

func (s *source) require(ok bool, fault string) {
	if !ok {
		s.fail(fault)
	}
}

// refuse fails because of something that is not damage.
func (s *source) refuse(what string) { s.failf("%w %s", ErrUnsupported, what) }

// release gives what has been read of the window back to r.
func (s *source) release() {
	s.crc = checksum(s.crc, s.window[:s.at])
	_, _ = s.r.Discard(s.at) // They are buffered, so it cannot fail.
	s.passed, s.window, s.at = s.offset(), nil, 0
}

// slide replaces a window that has been read. It waits for one byte only, as a socket may have
// nothing after the file.
func (s *source) slide() {
	const progressStep = 1 << 20
	err := io.EOF
	if s.r != nil {
		before := s.passed
		s.release()
		if _, err = s.r.Peek(1); err == nil && s.progress != nil && before/progressStep != s.passed/progressStep {
			err = s.progress(s.passed)
		}
	}
	if errors.Is(err, io.EOF) {
		s.failf("the data is cut short: %w", io.ErrUnexpectedEOF)
	} else if err != nil {
		s.failf("%w", err)
	}
	s.window, _ = s.r.Peek(s.r.Buffered())
}

func (s *source) byte() byte {
	if s.at == len(s.window) {
		s.slide()
	}
	s.at++
	return s.window[s.at-1]
}

func (s *source) bytes(n int) []byte {
	if n > len(s.window)-s.at {
		return s.spill(n)
	}
	s.at += n
	return s.window[s.at-n : s.at]
}

// spill gathers bytes from several windows. Its room grows only as they arrive.
func (s *source) spill(n int) []byte {
	for s.spilled = s.spilled[:0]; len(s.spilled) < n; {
		if s.at == len(s.window) {
			s.slide()
		}
		left := n - len(s.spilled)
		part := s.bytes(min(left, len(s.window)-s.at))
		if len(part) > cap(s.spilled)-len(s.spilled) {
			s.spilled = slices.Grow(s.spilled, min(left, len(part)+7*len(s.spilled)))
		}
		s.spilled = append(s.spilled, part...)
	}
	return s.spilled
}

func (s *source) time() int64     { return int64(binary.LittleEndian.Uint64(s.bytes(8))) }
func (s *source) double() float64 { return math.Float64frombits(uint64(s.time())) }
func (s *source) length() uint64  { return s.lengthFrom(s.byte()) }
func (s *source) count() int      { return s.countFrom(s.byte()) }

func (s *source) lengthFrom(first byte) uint64 {
	switch {
	case first < length14:
		return uint64(first)
	case first < length32:
		return uint64(first-length14)<<8 | uint64(s.byte())
	case first == length32:
		return uint64(binary.BigEndian.Uint32(s.bytes(4)))
	}
	s.require(first == length64, "a length is malformed")
	return binary.BigEndian.Uint64(s.bytes(8))
}

// countFrom reads a length of things that follow, which must be small enough to compute with.
func (s *source) countFrom(first byte) int {
	n := s.lengthFrom(first)
	s.require(n < 1<<48, "a length is absurd")
	return int(n)
}

// raw reads a string, leaving it a number if it is stored as one.
func (s *source) raw() listpack.Element {
	if b := s.window[s.at:]; len(b) > length14 && b[0] < length14 { // Most are short, and need no call.
		s.at += 1 + int(b[0])
		return listpack.Bytes(b[1 : 1+b[0]])
	}
	first := s.byte()
	switch {
	case first < stringInt8 || first > stringCompressed:
		return listpack.Bytes(s.bytes(s.countFrom(first)))
	case first < stringCompressed:
		return listpack.Int(signed(s.bytes(1 << (first - stringInt8))))
	}
	return listpack.Bytes(s.compressed())
}

func (s *source) string() []byte { return s.raw().Text(&s.digits) }

func (s *source) compressed() []byte {
	const bestRatio = 88 // Three bytes of LZF stand for 264 at most.
	size, plainSize := s.count(), s.count()
	s.require(plainSize <= bestRatio*size && plainSize <= s.maxString, "a compressed string is too long")
	packed := s.bytes(size)
	s.expanded = slices.Grow(s.expanded[:0], plainSize)[:plainSize]
	s.require(lzf.Expand(s.expanded, packed) == nil, "a compressed string is damaged")
	return s.expanded
}

// signed returns the little-endian integer in one to eight bytes.
func signed(b []byte) int64 {
	if cap(b) >= 8 { // Reading too much is quicker than a loop.
		excess := (64 - 8*len(b)) & 63
		return int64(binary.LittleEndian.Uint64(b[:8])) << excess >> excess
	}
	n := int64(int8(b[len(b)-1]))
	for i := len(b) - 2; i >= 0; i-- {
		n = n<<8 | int64(b[i])
	}
	return n
}
