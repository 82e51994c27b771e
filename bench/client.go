//go:build linux

package main

import (
	"fmt"
	"net"
	"slices"
	"time"

	"github.com/tidwall/redcon"
)

// patience is how long a server may stay silent before the run fails.
const patience = 30 * time.Second

// encode returns the request for a command.
func encode(args ...string) []byte {
	request := redcon.AppendArray(nil, len(args))
	for _, arg := range args {
		request = redcon.AppendBulkString(request, arg)
	}
	return request
}

// A client sends one request at a time, where the cost of the client does not matter.
type client struct{ conn *net.TCPConn }

func (s *server) dial() (client, error) {
	conn, err := net.DialTCP("tcp4", nil, loopback(s.port))
	return client{conn}, err
}

func (c client) close() { _ = c.conn.Close() }

// ask sends one request on a connection of its own.
func (s *server) ask(request []byte) (redcon.RESP, error) {
	c, err := s.dial()
	if err != nil {
		return redcon.RESP{}, err
	}
	defer c.close()
	return c.do(request)
}

// do returns the reply to a request. An error reply is an error.
func (c client) do(request []byte) (redcon.RESP, error) {
	if err := c.conn.SetDeadline(time.Now().Add(patience)); err != nil {
		return redcon.RESP{}, err
	}
	if _, err := c.conn.Write(request); err != nil {
		return redcon.RESP{}, err
	}
	var received []byte
	replies := counter{allowMisses: true}
	for {
		received = slices.Grow(received, 512)
		free := received[len(received):cap(received)]
		n, err := c.conn.Read(free)
		if err != nil {
			return redcon.RESP{}, fmt.Errorf("reading a reply: %w", err)
		}
		received = received[:len(received)+n]
		if done, err := replies.count(free[:n]); err != nil || done > 0 {
			_, reply := redcon.ReadNextRESP(received)
			return reply, err
		}
	}
}
