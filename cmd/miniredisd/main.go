// Miniredisd is an in-memory server that Redis clients can talk to.
//
// Run it with --help for its settings.
package main

import (
	"cmp"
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
	"miniredisd/internal/inspector"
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
	args, exitWithParent, err := cutExitWithParent(args)
	if err != nil {
		return err
	}
	settings, err := config.ParseFlags(args)
	if err != nil {
		return err
	}

	// Without a spare thread for Go code, busy event loops would keep every other goroutine waiting
	// for milliseconds at a time, even though the system could run them on the same core.
	runtime.GOMAXPROCS(max(settings.IOThreads+1, runtime.GOMAXPROCS(0)))

	// As with Redis, the data outlives the terminal, and whatever was reading the log.
	signal.Ignore(syscall.SIGHUP, syscall.SIGPIPE)
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	ctx := context.Background()
	go process.ReturnIdleHeap(ctx)

	// Whoever asks for a free port reads one line. A log behind it would fill the pipe.
	announce, log := settings.Port == config.AutoPort, os.Stdout
	if announce {
		log = os.Stderr
	}
	logger := slog.New(slog.NewTextHandler(log, &slog.HandlerOptions{Level: slog.LevelDebug}))

	wanted := ctx
	if exitWithParent {
		if wanted, err = untilParentEnds(ctx, logger); err != nil {
			return err
		}
	}
	options := server.Options{Args: args, Logger: logger}
	if settings.Inspector.Port != 0 {
		web, err := inspector.Start(ctx, settings.Inspector, logger)
		if err != nil {
			return err
		}
		defer web.Close()
		options.MoreListeners = append(options.MoreListeners, web.Listener())
		if settings.LogLevel.Level() <= slog.LevelInfo {
			logger.Info("The inspector is listening", "url", "http://"+web.Addr().String())
		}
	}
	starting, started := signal.NotifyContext(wanted, os.Interrupt, syscall.SIGTERM)
	s, err := server.Start(starting, options)
	started()
	if errors.Is(err, context.Canceled) {
		return nil // It was stopped while loading, and has changed nothing.
	} else if err != nil {
		return err
	}
	if announce {
		if _, err := fmt.Println(s.Addr()); err != nil {
			return errors.Join(fmt.Errorf("cannot print the address: %w", err), stopForGood(ctx, s))
		}
	}

	for {
		select {
		case <-signals:
			if err := s.Stop(ctx); err != nil {
				logger.Error("SHUTDOWN NOSAVE stops the server and loses the changes", "error", err)
			}
		case <-wanted.Done():
			return stopForGood(ctx, s)
		case <-s.Done():
			return s.Err()
		}
	}
}

// stopForGood stops a server that nobody is left to stop, even if it cannot save.
func stopForGood(ctx context.Context, s *server.Server) error {
	if s.Stop(ctx) == nil {
		return nil
	}
	return cmp.Or(s.StopWithoutSaving(ctx), errors.New("stopped, although the data could not be saved"))
}
