//go:build linux

package main

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"os"
	"strconv"
	"sync"

	"miniredisd/internal/poll"
	"miniredisd/internal/testcert"
)

// Over TLS, the generator pays for the cipher as the servers do. Handshakes are not timed, and
// there is no null server. All use TLS 1.3 with AES-128-GCM, the first choice of Go's client.
func transportRows() []row {
	const key = "key:{1000000}"
	const get, set = "GET " + key, "SET " + key + " <16>"
	data := &dataset{setup: []string{set}, tls: true}
	overTLS := func(name string, pipeline int, request string) row {
		return row{
			fmt.Sprintf("TLS %s, pipeline %d", name, pipeline),
			throughput{data: data, requests: []string{request}, pipeline: pipeline, prepare: connectWithTLS},
		}
	}
	return []row{overTLS("GET", 1, get), overTLS("SET", 1, set), overTLS("GET", 64, get), overTLS("SET", 64, set)}
}

func transportTargets() []target {
	rows := transportRows()
	return []target{
		{name: "TLS, no pipeline", figures: namesOf(rows[:2], ""), must: noneUnder(0.95)},
		{name: "TLS, pipeline 64", figures: namesOf(rows[2:], ""), must: noneUnder(0.95), aim: ratioOf(2)},
	}
}

// A tlsPort is where and how a server takes TLS connections.
type tlsPort struct {
	port   int
	client *tls.Config
}

// startTLSServer is startServer with a TLS port too, and a certificate made for it.
func startTLSServer(ctx context.Context, r role, path string, flags []string, c cores) (*server, error) {
	listener, spare, err := newServer(r) // for its port and its folder
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(spare.dir) }() // The server has read the files by then.
	id, err := testcert.New(spare.dir)
	if err = errors.Join(err, listener.Close()); err != nil {
		return nil, err
	}
	s, err := startServer(ctx, r, path, append(append(id.ServerFlags(), "--tls-port", strconv.Itoa(spare.port)), flags...), c)
	if err == nil {
		s.tls = tlsPort{spare.port, id.ClientConfig()}
	}
	return s, err
}

func connectWithTLS(g *generator, s *server) error {
	const connections = 50
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	buffers := new(sync.Pool)
	for range connections {
		conn, err := net.DialTCP("tcp4", nil, loopback(s.tls.port))
		if err != nil {
			return err
		}
		secure, err := poll.Handshake(ctx, conn, func(c net.Conn) *tls.Conn { return tls.Client(c, s.tls.client) }, buffers)
		if err != nil {
			return err
		}
		if err := g.add(&loadConn{socket: socket(secure.Socket()), tls: secure}); err != nil {
			return err
		}
	}
	return nil
}

func (c *loadConn) send(data []byte) (int, error) {
	if c.tls != nil {
		return c.tls.Write(data)
	}
	return c.socket.send(data)
}

// receive needs a buffer with room for all that is on its way, or TLS would keep some unseen.
func (c *loadConn) receive(buffer []byte) (int, error) {
	if c.tls != nil {
		return c.tls.Read(buffer)
	}
	return c.socket.receive(buffer)
}
