package inspector

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/redcon"

	"miniredisd/internal/pipe"
)

// A session is one HTTP request's connection to the server.
type session struct {
	conn  net.Conn
	close func() // may be called more than once
}

// A refusal is an error reply.
type refusal string

func (r refusal) Error() string { return string(r) }

// refusedWith reports whether an error is a reply that starts with one of the codes.
func refusedWith(err error, codes ...string) bool {
	var reply refusal
	if !errors.As(err, &reply) {
		return false
	}
	code, _, _ := strings.Cut(string(reply), " ")
	return slices.Contains(codes, code)
}

// asClient gives a handler a session that is logged in with the request's credentials, if it has any.
// The handler must send a command before it reveals anything, since that is what checks them. If it
// returns an error, it must have written nothing.
func (i *Inspector) asClient(handle func(http.ResponseWriter, *http.Request, *session) error) http.Handler {
	serve := func(w http.ResponseWriter, r *http.Request) error {
		s, err := i.connect(r)
		if err != nil {
			return err
		}
		defer s.close()
		if user, password, given := r.BasicAuth(); given {
			if _, err := s.do("auth", cmp.Or(user, "default"), password); err != nil {
				return err
			}
		}
		return handle(w, r, s)
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch err := serve(w, r); {
		case err == nil:
		case refusedWith(err, "NOAUTH", "WRONGPASS"):
			w.Header().Set("WWW-Authenticate", `Basic realm="miniredisd", charset="UTF-8"`)
			http.Error(w, err.Error(), http.StatusUnauthorized)
		case refusedWith(err, "NOPERM", "DENIED"):
			http.Error(w, err.Error(), http.StatusForbidden)
		default:
			http.Error(w, err.Error(), http.StatusServiceUnavailable)
		}
	})
}

// connect opens a session, which ends with the request or when patience runs out.
func (i *Inspector) connect(r *http.Request) (*session, error) {
	remote, err := netip.ParseAddrPort(r.RemoteAddr)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(r.Context(), patience)
	select {
	case i.sessions <- struct{}{}:
	case <-ctx.Done():
		cancel()
		return nil, errors.New("too many requests are waiting for the server")
	}

	ours, theirs := pipe.New()
	context.AfterFunc(ctx, func() { _ = ours.Close() }) // It never fails.
	// A server that is stalled accepts nothing. The token is kept until it does, to bound what waits.
	var users sync.WaitGroup
	users.Go(func() { i.server.Hand(forwarded{theirs, i.addr, net.TCPAddrFromAddrPort(remote)}) })
	context.AfterFunc(ctx, func() {
		users.Wait()
		<-i.sessions
	})
	return &session{ours, cancel}, nil
}

// A forwarded connection has the HTTP client's address, which is what protected mode goes by.
type forwarded struct {
	net.Conn
	local, remote net.Addr
}

func (f forwarded) LocalAddr() net.Addr  { return f.local }
func (f forwarded) RemoteAddr() net.Addr { return f.remote }

// do sends a command and returns its reply.
func (s *session) do(words ...string) (redcon.RESP, error) {
	request := redcon.AppendArray(nil, len(words))
	for _, word := range words {
		request = redcon.AppendBulkString(request, word)
	}
	_, _ = s.conn.Write(request) // If the server has hung up, it has said why.

	var input []byte
	for {
		input = slices.Grow(input, max(len(input), 4<<10))
		n, err := s.conn.Read(input[len(input):cap(input)])
		input = input[:len(input)+n]
		switch size, reply := redcon.ReadNextRESP(input); {
		case size > 0 && reply.Type == redcon.Error:
			return redcon.RESP{}, refusal(reply.Data)
		case size > 0:
			return reply, nil
		case err != nil:
			return redcon.RESP{}, fmt.Errorf("the server did not answer: %w", err)
		}
	}
}

// elements returns those of an array.
func elements(array redcon.RESP) []redcon.RESP { return slices.Collect(array.ForEach) }
