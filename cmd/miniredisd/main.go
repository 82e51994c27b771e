// Miniredisd is an in-memory server that Redis clients can talk to.
//
// Run it with --help for its settings.
package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"runtime"
	"slices"
	"syscall"

	"miniredisd/internal/check"
	"miniredisd/internal/config"
	"miniredisd/internal/process"
	"miniredisd/internal/version"
	"miniredisd/server"
)

func main() {
	args := os.Args[1:]
	switch {
	case slices.Contains(args, "--help") || slices.Equal(args, []string{"-h"}):
		fmt.Print(config.Usage())
	case slices.Contains(args, "--version") || slices.Equal(args, []string{"-v"}):
		fmt.Printf("miniredisd %s (answers as Redis %s; %s %s/%s)\n",
			version.Server, version.Redis, runtime.Version(), runtime.GOOS, runtime.GOARCH)
	case len(args) > 0 && args[0] == "check":
		exitOn(check.Run(args[1:], os.Stdout))
	default:
		exitOn(serve(args))
	}
}

func exitOn(err error) {
	if err != nil {
		fmt.Fprintln(os.Stderr, "miniredisd:", err)
		os.Exit(1)
	}
}

// serve runs a server until a signal or the SHUTDOWN command stops it.
func serve(args []string) error {
	// With one thread for Go code, the busy event loop would keep every other goroutine waiting
	// for milliseconds at a time, even though the system could run them on the same core.
	runtime.GOMAXPROCS(max(2, runtime.GOMAXPROCS(0)))

	// As with Redis, the data outlives the terminal, and whatever was reading the log.
	signal.Ignore(syscall.SIGHUP, syscall.SIGPIPE)
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	ctx := context.Background()
	go process.ReturnIdleHeap(ctx)

	logger := slog.New(slog.NewTextHandler(os.Stdout, &slog.HandlerOptions{Level: slog.LevelDebug}))
	starting, started := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	s, err := server.Start(starting, server.Options{Args: args, Logger: logger})
	started()
	if errors.Is(err, context.Canceled) {
		return nil // It was stopped while loading, and has changed nothing.
	} else if err != nil {
		return err
	}

	for {
		select {
		case <-signals:
			if err := s.Stop(ctx); err != nil {
				logger.Error("SHUTDOWN NOSAVE stops the server and loses the changes", "error", err)
			}
		case <-s.Done():
			return s.Err()
		}
	}
}
