package miniredis_test

import (
	"bufio"
	"io"
	"net"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"miniredisd/miniredis"
	"miniredisd/miniredis/server"
)

func TestSetError(t *testing.T) {
	m := offline(t)
	c := connect(t, m)
	m.SetError("LOADING wait")
	assert.Equal(t, "error: LOADING wait", c.do("SET k client"))
	assert.Equal(t, "error: LOADING wait", c.do("NOSUCH"))
	require.NoError(t, m.Set("k", "direct"))
	assert.Zero(t, m.CommandCount())
	m.SetError("")
	assert.Equal(t, "direct", c.do("GET k"))

	m.SetError("ERR until closed")
	m.Close()
	assert.Equal(t, "PONG", connect(t, m).do("PING"))
}

func TestHookHoldsUpOnlyItsConnection(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m := offline(t)
		m.Server().SetPreHook(func(p *server.Peer, command string, args ...string) bool {
			switch command {
			case "INCR":
				time.Sleep(time.Second)
			case "GET":
				value, _ := m.Get(args[0])
				p.WriteStrings([]string{"hooked", value})
			}
			return command == "GET"
		})
		slow, other, start := connect(t, m), connect(t, m), time.Now()
		slow.send("ping", "incr n", "get n", "ping")
		assert.Equal(t, "PONG", slow.read())
		assert.Equal(t, "0", other.do("EXISTS n"))
		assert.Zero(t, time.Since(start))
		assert.Equal(t, []string{"1", "[hooked 1]", "PONG"}, []string{slow.read(), slow.read(), slow.read()})

		// A client that gives up has still sent its requests.
		slow.send("INCR n", "INCR n")
		require.NoError(t, slow.Close())
		time.Sleep(time.Minute)
		m.CheckGet(t, "n", "3")
	})
}

func TestHookHangsUp(t *testing.T) {
	m, gone := offline(t), make(chan any, 1)
	m.Server().SetPreHook(func(p *server.Peer, command string, _ ...string) bool {
		if command == "SELECT" {
			p.Ctx = "mine"
			p.OnDisconnect(func() { gone <- p.Ctx })
			return false
		}
		if p.Ctx == "mine" { // Run it, and lose the reply.
			m.Server().Dispatch(server.NewPeer(bufio.NewWriter(io.Discard)), []string{"incr", "n"})
			p.Close()
		}
		return p.Closed()
	})
	c := connect(t, m)
	c.do("SELECT 0")
	assert.Equal(t, "error: EOF", c.do("INCR n"))
	assert.Equal(t, "mine", <-gone)
	m.CheckGet(t, "n", "1")
}

func TestHookTakesTheServerDown(t *testing.T) {
	m, restarted := miniredis.RunT(t), make(chan error)
	m.Server().SetPreHook(func(*server.Peer, string, ...string) bool {
		m.Close()
		restarted <- m.Restart()
		return false
	})
	assert.Equal(t, "error: EOF", connect(t, m).do("SET k v"))
	require.NoError(t, <-restarted)
	assert.Equal(t, "0", connect(t, m).do("EXISTS k"))
}

func TestCloseWaitsForAHookThatUsesTheServer(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m := offline(t)
		m.Server().SetPreHook(func(*server.Peer, string, ...string) bool {
			time.Sleep(time.Second)
			assert.NoError(t, m.Set("k", "late"))
			_, err := m.Dial()
			assert.NoError(t, err)
			return true
		})
		connect(t, m).send("PING")
		synctest.Wait()
		m.Close()
		m.CheckGet(t, "k", "late")
	})
}

// remote is a connection that says it comes from a container.
type remote struct{ net.Conn }

func (remote) RemoteAddr() net.Addr { return &net.TCPAddr{IP: net.IPv4(192, 0, 2, 1), Port: 1} }

func TestOtherMachinesNeedNoPassword(t *testing.T) {
	ours, theirs := net.Pipe()
	offline(t).Server().ServeConn(remote{theirs})
	require.NoError(t, ours.SetWriteDeadline(time.Now().Add(time.Minute)))
	assert.Equal(t, "PONG", newClient(ours).do("PING"))
}

func TestRegister(t *testing.T) {
	m := offline(t)
	s, c := m.Server(), connect(t, m)
	everything := func(p *server.Peer, command string, args []string) {
		p.Block(func(w *server.Writer) {
			w.WriteMapLen(3)
			w.WriteBulk(command)
			w.WriteInt(len(args))
			w.WriteOK()
			w.WriteNull()
			w.WriteFloat(1.5)
		})
		s.Dispatch(p, args)
	}
	require.NoError(t, s.Register("config", everything, server.ReadOnlyOption()))
	assert.EqualError(t, s.Register("CONFIG", everything), "command already registered: CONFIG")
	require.NoError(t, m.DB(99).Set("k", "v"))
	c.do("SELECT 99")
	assert.Equal(t, "[CONFIG 2 OK <nil> 1.5 v]", c.do("Config get k"))
	assert.Equal(t, "[CONFIG 3 OK <nil> 1.5 <nil>]", c.do("CONFIG blpop none 0"))
	assert.Equal(t, 3, m.CommandCount())

	for name, readOnly := range map[string]bool{"config": true, "GET": true, "set": false, "ping": false} {
		assert.True(t, s.IsRegisteredCommand(name))
		assert.Equal(t, readOnly, m.IsReadOnlyCommand(name), name)
	}
	assert.False(t, s.IsRegisteredCommand("nosuch"))
}

func TestServerWithNoCommands(t *testing.T) {
	s, err := server.NewServer("127.0.0.1:0")
	require.NoError(t, err)
	defer s.Close()
	require.NoError(t, s.Register("SENTINEL", func(p *server.Peer, _ string, _ []string) { p.WriteOK() }))
	conn, err := net.Dial("tcp", s.Addr().String())
	require.NoError(t, err)
	c := newClient(conn)
	assert.Equal(t, "OK", c.do("sentinel masters"))
	assert.Contains(t, c.do("PING"), "unknown command")
	require.NoError(t, c.Close())
}

func TestLockHoldsRequests(t *testing.T) {
	m := offline(t)
	c, record := connect(t, m), m.Record()
	m.Lock()
	c.send("SET k v")
	require.Eventually(t, func() bool { return record.Commands() != nil }, time.Minute, time.Millisecond)
	assert.False(t, m.Exists("k"))
	m.Unlock()
	assert.Equal(t, "OK", c.read())
}

func TestRecord(t *testing.T) {
	m := offline(t)
	c := connect(t, m)
	c.do("SELECT 2")
	record := m.Record()
	c.do(`set k "a b"`)
	m.Del("k")
	m.SetError("ERR no")
	c.do("nosuch")
	set := miniredis.Command{Client: 1, DB: 2, Name: "SET", Args: []string{"k", "a b"}}
	assert.Equal(t, []miniredis.Command{set, {Client: 1, DB: 2, Name: "NOSUCH", Args: []string{}}}, record.Commands())
	record.Commands()[0].Args[0] = "changed"
	assert.Equal(t, []miniredis.Command{set}, record.Commands("get", "set"))
	assert.Equal(t, `SET k "a b"`, set.String())
	record.Reset()
	assert.Empty(t, record.Commands())
}

func TestSubscriber(t *testing.T) {
	m := offline(t)
	s, bystander := m.NewSubscriber(), m.NewSubscriber()
	assert.Equal(t, []int{1, 2, 3, 2}, []int{s.Subscribe("b"), s.Subscribe("a"), s.Psubscribe("a*"), s.Unsubscribe("b")})
	assert.Equal(t, [][]string{{"a"}, {"a*"}, {"a"}, nil}, [][]string{s.Channels(), s.Patterns(), m.PubSubChannels(""), m.PubSubChannels("z")})
	assert.Equal(t, map[string]int{"a": 1, "b": 0}, m.PubSubNumSub("a", "b"))
	bystander.Psubscribe("a*")
	assert.Equal(t, 2, m.PubSubNumPat())
	bystander.Punsubscribe("a*")

	assert.Equal(t, "2", connect(t, m).do("PUBLISH a one"))
	bystander.Subscribe("a")
	assert.Equal(t, 2, s.Publish("a", "two"))
	assert.Equal(t, 1, s.Punsubscribe("a*"))
	assert.Equal(t, 2, m.Publish("a", "three"))
	s.Close()
	assert.Equal(t, miniredis.PubsubPmessage{Pattern: "a*", Channel: "a", Message: "one"}, <-s.Pmessages())
	var got []string
	for message := range s.Messages() {
		got = append(got, message.Message)
	}
	assert.Equal(t, []string{"one", "two", "three"}, got)
	assert.Equal(t, "three", (<-bystander.Messages()).Message)

	for range 3000 { // Nobody reads these, and still Close leaves no goroutine.
		require.Equal(t, 1, m.Publish("a", "unread"))
	}
}
