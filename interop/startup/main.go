// Startup measures package miniredis beside alicebob/miniredis, for "make bench". It is in this
// module so that the other stays out of a user's build.
//
//	startup time      the median microseconds to start, SET over TCP and stop: ours, then theirs
//	startup ours      resident KB for each of 1,000 servers, each with a connection and a key
//	startup theirs    the same for alicebob/miniredis
package main

import (
	"fmt"
	"io"
	"log"
	"net"
	"os"
	"slices"
	"time"

	theirs "github.com/alicebob/miniredis/v2"

	ours "miniredisd/miniredis"
)

type server interface {
	Addr() string
	Close()
}

type starter func() (server, error)

func startOurs() (server, error)   { return ours.Run() }
func startTheirs() (server, error) { return theirs.Run() }

func main() {
	switch fmt.Sprint(os.Args[1:]) {
	case "[time]":
		var times [2][]float64
		for range 500 {
			times[0], times[1] = append(times[0], life(startOurs)), append(times[1], life(startTheirs))
		}
		fmt.Println(median(times[0]), median(times[1]))
	case "[ours]":
		fmt.Println(footprint(startOurs))
	case "[theirs]":
		fmt.Println(footprint(startTheirs))
	default:
		log.Fatal("usage: startup time | ours | theirs")
	}
}

func life(start starter) (microseconds float64) {
	began := time.Now()
	s, conn := use(start)
	check(conn.Close())
	s.Close()
	return 1e6 * time.Since(began).Seconds()
}

func footprint(start starter) (kilobytes float64) {
	const count = 1000
	life(start) // What all servers share is not the cost of one.
	before := resident()
	for range count {
		s, conn := use(start)
		defer s.Close()
		defer func() { check(conn.Close()) }()
	}
	return (resident() - before) / count / 1000
}

// use starts a server and stores a key.
func use(start starter) (server, net.Conn) {
	s, err := start()
	check(err)
	conn, err := net.Dial("tcp", s.Addr())
	check(err)
	_, err = io.WriteString(conn, "*3\r\n$3\r\nSET\r\n$1\r\nk\r\n$1\r\nv\r\n")
	check(err)
	var reply [5]byte
	if _, err = io.ReadFull(conn, reply[:]); err != nil || string(reply[:]) != "+OK\r\n" {
		log.Fatalf("SET: got %q, %v", reply, err)
	}
	return s, conn
}

func resident() (bytes float64) {
	statm, err := os.ReadFile("/proc/self/statm")
	check(err)
	var size, pages float64
	_, err = fmt.Sscan(string(statm), &size, &pages)
	check(err)
	return pages * float64(os.Getpagesize())
}

func median(values []float64) float64 {
	slices.Sort(values)
	return values[len(values)/2]
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
