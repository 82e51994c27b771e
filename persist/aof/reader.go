package aof

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"miniredisd/internal/resp"
)

const readSize = 256 << 10

var (
	errTorn     = errors.New("the file ends in the middle of a command")
	errUnclosed = errors.New("the file ends inside a MULTI")
	errOverrun  = errors.New("a length in this command reaches over later commands, past the end of the file")
)

// A reader reads one file through a window, which grows to hold the largest command or transaction.
type reader struct {
	source  *bufio.Reader
	counted *io.LimitedReader // Beneath source.
	path    string
	size    int64
	visitor Visitor
	comment func(line []byte) error

	window []byte
	offset int64 // Where the window starts in the file.
	sound  int   // The window has been handed out up to here,
	next   int   // and parsed up to here, which is further only in a transaction.
	parser resp.Parser
	args   [][]byte
}

func newReader(file io.Reader, path string, size int64, v Visitor) *reader {
	counted := &io.LimitedReader{R: file, N: size}
	source := bufio.NewReaderSize(counted, int(min(size, readSize)))
	return &reader{source: source, counted: counted, path: path, size: size, visitor: v}
}

// unread returns how much of the file lies beyond the window.
func (r *reader) unread() int64 { return r.counted.N + int64(r.source.Buffered()) }

// snapshot hands out the RDB at the start of the file, if there is one.
func (r *reader) snapshot() error {
	magic, _ := r.source.Peek(len("VALKEY")) // An error comes up again at the next read.
	if !bytes.HasPrefix(magic, []byte("REDIS")) && string(magic) != "VALKEY" {
		return nil
	}
	if err := r.visitor.Snapshot(r.source); err != nil {
		return &Damage{Path: r.path, Cause: err, Sound: -1}
	}
	r.offset = r.size - r.unread()
	return nil
}

// commands hands out the rest of the file.
func (r *reader) commands() error {
	for {
		size, err := r.parse(&r.parser, r.window[r.next:])
		switch {
		case err != nil:
			return r.malformed(err)
		case size > 0:
			err = r.take(size)
		case r.unread() > 0:
			err = r.fill()
		default:
			return r.end()
		}
		if err != nil {
			return err
		}
	}
}

// parse reads the command at the start of input into args, or a comment, which leaves them empty.
// Its size is zero if it is incomplete.
func (r *reader) parse(parser *resp.Parser, input []byte) (size int, err error) {
	r.args = r.args[:0]
	switch {
	case len(input) == 0:
		return 0, nil
	case input[0] == '#':
		return bytes.IndexByte(input, '\n') + 1, nil
	case input[0] != '*':
		return 0, fmt.Errorf("expected a command, found %q", input[:min(len(input), 16)])
	}
	if r.args, size, err = parser.Next(r.args, input, math.MaxInt64); err != nil {
		if line, _, found := bytes.Cut(input, []byte("\n")); found && !bytes.HasSuffix(line, []byte("\r")) {
			return 0, errors.New("lines end in LF, not CRLF, as if the file had been converted as text")
		}
		return 0, errors.New(strings.TrimPrefix(err.Error(), "ERR Protocol error: "))
	}
	if size > 0 && len(r.args) == 0 {
		return 0, errors.New("an empty command")
	}
	return size, nil
}

// take deals with what has just been parsed.
func (r *reader) take(size int) (err error) {
	inTransaction, end := r.sound < r.next, r.next+size
	switch {
	case len(r.args) == 0:
		err = r.comment(r.window[r.next:end])
	case r.is("MULTI") && inTransaction:
		err = errors.New("MULTI inside a MULTI")
	case r.is("MULTI"):
		inTransaction = true
	case r.is("EXEC") && !inTransaction:
		err = errors.New("EXEC without MULTI")
	case r.is("EXEC"):
		inTransaction, err = false, r.transaction()
	case !inTransaction:
		err = r.visitor.Command(r.offset+int64(r.next), r.args)
	}
	if err != nil {
		return r.damage(err, false)
	}
	if r.next = end; !inTransaction {
		r.sound = end
	}
	return nil
}

func (r *reader) is(name string) bool {
	return len(r.args) == 1 && bytes.EqualFold(r.args[0], []byte(name))
}

// transaction goes back to the MULTI, now that its EXEC has come, and hands out the commands.
func (r *reader) transaction() error {
	end := r.next
	for r.next = r.sound; r.next < end; {
		size, err := r.parse(&r.parser, r.window[r.next:])
		if len(r.args) > 0 && !r.is("MULTI") {
			err = r.visitor.Command(r.offset+int64(r.next), r.args)
		}
		if err != nil {
			return err
		}
		r.next += size
	}
	return nil
}

// fill slides the window past what has been handed out, and reads more into it.
func (r *reader) fill() error {
	kept := copy(r.window, r.window[r.sound:])
	r.offset, r.next, r.sound = r.offset+int64(r.sound), r.next-r.sound, 0
	more := int(min(int64(max(readSize, kept)), r.unread()))
	r.window = slices.Grow(r.window[:kept], more)[:kept+more]
	if _, err := io.ReadFull(r.source, r.window[kept:]); err != nil {
		return fmt.Errorf("%s: %w", r.path, err)
	}
	return nil
}

// end judges what is left when the file has no more.
func (r *reader) end() error {
	rest := r.window[r.next:]
	switch {
	case r.endsInCommand(rest):
		return r.damage(errOverrun, false)
	case len(rest) > 0:
		return r.damage(errTorn, true)
	case r.sound < r.next:
		r.next = r.sound
		return r.damage(errUnclosed, true)
	}
	return nil
}

// endsInCommand tells a damaged length from a torn command. Both seem to go on past the end of the
// file, but cutting the first would throw away all that was written after it.
func (r *reader) endsInCommand(rest []byte) bool {
	const tries = 16 // An argument may start with a star too.
	before := len(rest)
	for range tries {
		if before = bytes.LastIndex(rest[:before], []byte("\r\n*")); before < 0 {
			break
		}
		last := rest[before+len("\r\n"):]
		if size, _ := r.parse(new(resp.Parser), last); size == len(last) {
			return true
		}
	}
	return false
}

// malformed judges input that cannot be parsed. It is torn if it merely turns to zeros, which is
// how some file systems show an append that a power cut has interrupted.
func (r *reader) malformed(cause error) error {
	written := bytes.TrimRight(r.window[r.next:], "\x00")
	if _, err := r.parse(new(resp.Parser), written); err != nil || r.endsInCommand(written) {
		return r.damage(cause, false)
	}
	for {
		if c, err := r.source.ReadByte(); errors.Is(err, io.EOF) {
			return r.damage(errTorn, true)
		} else if err != nil || c != 0 {
			return r.damage(cause, false)
		}
	}
}

func (r *reader) damage(cause error, torn bool) error {
	return &Damage{Path: r.path, Offset: r.offset + int64(r.next), Cause: cause, Sound: r.offset + int64(r.sound), Torn: torn}
}
