//go:build linux

package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"regexp"
	"runtime"
	"slices"
	"syscall"
	"time"
)

func main() {
	// Pinning is by thread, and a child's death signal is sent when the thread that started it
	// ends. So everything happens on this one.
	runtime.LockOSThread()

	var err error
	if len(os.Args) == 3 && os.Args[1] == nullArgument {
		err = runNullServer(os.Args[2] == "true")
	} else {
		err = run()
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run() error {
	var h harness
	flag.StringVar(&h.paths[miniredisd], "miniredisd", "", "`path` of miniredisd")
	flag.StringVar(&h.paths[redis], "redis", "", "`path` of redis-server")
	flag.StringVar(&h.paths[valkey], "valkey", "", "`path` of valkey-server")
	flag.StringVar(&h.benchmark, "redis-benchmark", "", "`path` of redis-benchmark")
	flag.IntVar(&h.rounds, "rounds", 5, "rounds for each server and row")
	flag.DurationVar(&h.round, "round", 200*time.Millisecond, "length of a round")
	flag.DurationVar(&h.profile, "profile", 0, "run each chosen throughput row against miniredisd alone for this `long`")
	pattern := flag.String("run", "", "run only the rows whose name matches this `regexp`")
	list := flag.Bool("list", false, "print the names of the chosen rows and exit")
	chart := flag.String("chart", "", "draw the eviction policies' hit ratios in this SVG `file` and exit")
	flag.Parse()

	chosen, err := chooseRows(*pattern, h.profile > 0)
	switch {
	case err != nil:
		return err
	case flag.NArg() > 0:
		return fmt.Errorf("unexpected argument %q", flag.Arg(0))
	case *chart != "":
		return drawHitRatios(*chart)
	case *list:
		for _, r := range chosen {
			fmt.Println(r.name)
		}
		return nil
	case h.rounds < 1 || h.round <= 0:
		return errors.New("-rounds and -round must be positive")
	case h.profile > 0 && h.paths[miniredisd] == "":
		return errors.New("-profile needs -miniredisd")
	case h.profile > 0:
		h.paths[redis], h.paths[valkey] = "", ""
		h.rounds, h.round = 1, h.profile
	case len(h.roles()) == 0:
		return errors.New("give at least one of -miniredisd, -redis and -valkey")
	}

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	err = h.run(ctx, chosen)
	if ctx.Err() != nil {
		return errors.New("interrupted")
	}
	return err
}

func chooseRows(pattern string, onlyThroughput bool) ([]row, error) {
	matcher, err := regexp.Compile(pattern)
	if err != nil {
		return nil, fmt.Errorf("-run: %w", err)
	}
	chosen := slices.DeleteFunc(rows(), func(r row) bool {
		_, isThroughput := r.experiment.(throughput)
		return !matcher.MatchString(r.name) || onlyThroughput && !isThroughput
	})
	if len(chosen) == 0 {
		return nil, fmt.Errorf("no row matches %q; -list prints them", pattern)
	}
	return chosen, nil
}
