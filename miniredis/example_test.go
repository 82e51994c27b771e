package miniredis_test

import (
	"bufio"
	"fmt"
	"net"
	"time"

	"miniredisd/miniredis"
	"miniredisd/miniredis/server"
)

// ask stands for the code under test, which would use a client library.
func ask(m *miniredis.Miniredis, command string) any {
	conn, _ := m.Dial()
	defer func() { _ = conn.Close() }()
	_, _ = fmt.Fprintf(conn, "%s\r\n", command)
	reply, err := server.ParseReply(bufio.NewReader(conn))
	if err != nil {
		return err
	}
	return reply
}

func Example() {
	m, err := miniredis.Run() // In a test, use miniredis.RunT(t).
	if err != nil {
		panic(err)
	}
	defer m.Close()

	conn, err := net.Dial("tcp", m.Addr())
	if err != nil {
		panic(err)
	}
	defer func() { _ = conn.Close() }()
	_, _ = fmt.Fprint(conn, "SET greeting hello\r\n")
	fmt.Println(server.ParseReply(bufio.NewReader(conn)))
	fmt.Println(m.Get("greeting"))
	// Output:
	// OK <nil>
	// hello <nil>
}

func ExampleMiniredis_FastForward() {
	m := miniredis.NewMiniRedis()
	defer m.Close()

	ask(m, "SET session abc EX 60")
	m.FastForward(59 * time.Second)
	fmt.Println(m.TTL("session"))
	m.FastForward(time.Second)
	fmt.Println(m.Exists("session"))
	// Output:
	// 1s
	// false
}

func ExampleMiniredis_AddFault() {
	m := miniredis.NewMiniRedis()
	defer m.Close()

	// The reply is lost, so a client that retries counts twice.
	_ = m.AddFault(miniredis.Fault{Drop: true, Command: "incr", Times: 1})
	fmt.Println(ask(m, "INCR orders"))
	fmt.Println(ask(m, "INCR orders"))
	// Output:
	// EOF
	// 2
}

func ExampleMiniredis_Checkpoint() {
	m := miniredis.NewMiniRedis()
	defer m.Close()

	_, _ = m.Push("jobs", "a", "b")
	_ = m.Checkpoint("fixture")
	ask(m, "LPOP jobs")
	_ = m.Rollback("fixture")
	fmt.Println(m.List("jobs"))
	// Output: [a b] <nil>
}

func ExampleMiniredis_Record() {
	m := miniredis.NewMiniRedis()
	defer m.Close()

	record := m.Record()
	ask(m, "GET page")
	ask(m, "SET page cached EX 60")
	fmt.Println(record.Commands("SET"))
	// Output: [SET page cached EX 60]
}

func ExampleMiniredis_Server() {
	m := miniredis.NewMiniRedis()
	defer m.Close()

	_ = m.Server().Register("JSON.GET", func(p *server.Peer, _ string, args []string) {
		p.WriteBulk(`{"key":"` + args[0] + `"}`)
	})
	fmt.Println(ask(m, "JSON.GET user"))
	// Output: {"key":"user"}
}
