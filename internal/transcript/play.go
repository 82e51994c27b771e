package transcript

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"net"
	"strings"
	"time"

	"github.com/tidwall/redcon"
)

const (
	patience     = 20 * time.Second // for one step; only a failing test waits this long
	pollInterval = 2 * time.Millisecond
	closed       = "(closed)"
	observer     = "@await" // a connection name that no transcript can use
)

// Run plays the transcript against our server at addr and returns every reply that was wrong.
func (t *Transcript) Run(addr string, protocol Protocol) error {
	return t.play(addr, protocol, func(s *step, got string, v variables) error {
		if s.difference != "" {
			return v.check(s.ours.in(protocol), got)
		}
		return v.check(s.redis.in(protocol), got)
	})
}

// Record plays the transcript against a real Redis at addr and takes its replies as the expected
// ones. Those with holes are checked instead. Record the protocols in the order of t.Protocols.
func (t *Transcript) Record(addr string, protocol Protocol) error {
	return t.play(addr, protocol, func(s *step, got string, v variables) error {
		switch want := s.redis.in(protocol); {
		case hole.MatchString(want):
			return v.check(want, got)
		case protocol == t.Protocols[0]:
			s.redis.resp2 = got
		case got == expectation{resp2: s.redis.resp2}.in(RESP3):
			s.redis.resp3 = ""
		default:
			s.redis.resp3 = got
		}
		return nil
	})
}

// play takes each step in turn and hands the replies to judge. It goes on after a wrong reply, but
// not after a step that could not be taken.
func (t *Transcript) play(addr string, protocol Protocol, judge func(*step, string, variables) error) error {
	p := player{addr: addr, protocol: protocol, conns: map[string]*conn{}, variables: variables{}}
	defer func() {
		for name := range p.conns {
			p.hangUp(name)
		}
	}()
	var failures []error
	for _, s := range t.steps {
		got, err := p.take(s)
		stuck := err != nil
		if !stuck && s.reads {
			err = judge(s, got, p.variables)
		}
		if err != nil {
			failures = append(failures, fmt.Errorf("%s:%d: in %s: %s\n%w", t.name, s.line, protocol, s.source, err))
		}
		if stuck {
			break
		}
	}
	return errors.Join(failures...)
}

type player struct {
	addr      string
	protocol  Protocol
	conns     map[string]*conn
	variables variables
}

func (p *player) take(s *step) (got string, err error) {
	switch s.action {
	case converse:
		return p.converse(s)
	case await:
		return "", p.await(s.text)
	case sleep:
		time.Sleep(s.duration)
	case hangUp:
		p.hangUp(s.conn)
	case nothing:
	}
	return "", nil
}

func (p *player) converse(s *step) (string, error) {
	line, err := p.variables.expand(s.text)
	if err != nil {
		return "", err
	}
	words, err := splitWords(line)
	if err != nil {
		return "", err
	}
	c, err := p.connect(s.conn)
	if err != nil {
		return "", err
	}
	if s.raw {
		err = c.write([]byte(strings.Join(words, "")))
	} else if len(words) > 0 {
		err = c.write(encode(words...))
	}
	if err != nil || !s.reads {
		return "", err
	}
	r, err := c.read()
	// A server that closes with input unread causes a reset, which each system names differently.
	var netErr net.Error
	if errors.Is(err, io.EOF) || errors.As(err, &netErr) && !netErr.Timeout() {
		p.hangUp(s.conn)
		return closed, nil
	}
	return r.sorted(s.order).String(), err
}

func (p *player) await(line string) error {
	c, err := p.connect(observer)
	if err != nil {
		return err
	}
	for deadline := time.Now().Add(patience); ; time.Sleep(pollInterval) {
		info, err := c.call("INFO")
		if err != nil || strings.Contains(info.scalar, `\n`+line+`\r`) {
			return err
		}
		if time.Now().After(deadline) {
			return fmt.Errorf("INFO still says %s", info)
		}
	}
}

func (p *player) connect(name string) (*conn, error) {
	if c, ok := p.conns[name]; ok {
		return c, nil
	}
	socket, err := net.DialTimeout("tcp", p.addr, patience)
	if err != nil {
		return nil, err
	}
	c := &conn{socket: socket, reader: bufio.NewReader(socket)}
	p.conns[name] = c
	if p.protocol == RESP3 {
		hello, err := c.call("HELLO", "3")
		if err != nil {
			return nil, fmt.Errorf("HELLO 3: %w", err)
		}
		if hello.kind.name != "map" {
			return nil, fmt.Errorf("HELLO 3: %s", hello)
		}
	}
	return c, nil
}

func (p *player) hangUp(name string) {
	if c, ok := p.conns[name]; ok {
		_ = c.socket.Close() // The server may have closed it first.
		delete(p.conns, name)
	}
}

type conn struct {
	socket net.Conn
	reader *bufio.Reader
}

func (c *conn) write(request []byte) error {
	if err := c.socket.SetWriteDeadline(time.Now().Add(patience)); err != nil {
		return err
	}
	_, err := c.socket.Write(request)
	return err
}

func (c *conn) read() (reply, error) {
	if err := c.socket.SetReadDeadline(time.Now().Add(patience)); err != nil {
		return reply{}, err
	}
	return readReply(c.reader)
}

func (c *conn) call(words ...string) (reply, error) {
	if err := c.write(encode(words...)); err != nil {
		return reply{}, err
	}
	return c.read()
}

func encode(words ...string) []byte {
	request := redcon.AppendArray(nil, len(words))
	for _, word := range words {
		request = redcon.AppendBulkString(request, word)
	}
	return request
}
