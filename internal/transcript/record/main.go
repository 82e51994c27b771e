// Record rewrites the replies in transcripts with those of a real Redis.
//
//	go run ./internal/transcript/record PATH-TO-redis-server FILE...
package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"strings"

	"miniredisd/internal/transcript"
)

func main() {
	if len(os.Args) < 3 {
		fmt.Fprintln(os.Stderr, "usage: record PATH-TO-redis-server FILE...")
		os.Exit(2)
	}
	var failures error
	for _, path := range os.Args[2:] {
		failures = errors.Join(failures, recordFile(os.Args[1], path))
	}
	if failures != nil {
		fmt.Fprintln(os.Stderr, failures)
		os.Exit(1)
	}
}

// recordFile saves what it has recorded even after a failure, which is then easier to understand.
func recordFile(program, path string) error {
	t, err := transcript.Load(path)
	if err != nil || t.ByHand {
		return err
	}
	for _, protocol := range t.Protocols {
		err = errors.Join(err, withRedis(program, t.Flags, func(addr string) error {
			return t.Record(addr, protocol)
		}))
	}
	return errors.Join(err, os.WriteFile(path, []byte(t.String()), 0o600))
}

// withRedis calls use with the address of a fresh Redis.
func withRedis(program string, flags []string, use func(addr string) error) (err error) {
	dir, err := os.MkdirTemp("", "transcript")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	port, err := freePort()
	if err != nil {
		return err
	}

	ctx, kill := context.WithCancel(context.Background())
	defer kill()
	args := append([]string{"--bind", "127.0.0.1", "--port", port, "--dir", dir, "--save", ""}, flags...)
	redis := exec.CommandContext(ctx, program, args...)
	log, err := redis.StdoutPipe()
	if err != nil {
		return err
	}
	redis.Stderr = redis.Stdout
	if err := redis.Start(); err != nil {
		return err
	}
	defer func() {
		kill()
		_ = redis.Wait() // It reports the kill.
	}()

	// Only its log can tell that this Redis, and no other program, has the port.
	var said []string
	for lines := bufio.NewScanner(log); lines.Scan(); said = append(said, lines.Text()) {
		if strings.Contains(lines.Text(), "Ready to accept connections") {
			go func() { _, _ = io.Copy(io.Discard, log) }()
			return use(net.JoinHostPort("127.0.0.1", port))
		}
	}
	return fmt.Errorf("%s did not start:\n%s", program, strings.Join(said, "\n"))
}

func freePort() (string, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	_, port, err := net.SplitHostPort(listener.Addr().String())
	return port, errors.Join(err, listener.Close())
}
