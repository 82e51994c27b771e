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
	"syscall"

	"miniredisd/internal/config"
	"miniredisd/internal/inspector"
	"miniredisd/internal/process"
	"miniredisd/server"
)

// A service is this process's server, with what the process does around it.
type service struct {
	args           []string
	settings       config.Config // as they were at the start
	exitWithParent bool
	launcher       *launcher

	// The server follows CONFIG SET loglevel by itself, so its logger lets everything through.
	logger, serverLogger *slog.Logger
}

// serve runs a server until a signal or the SHUTDOWN command stops it, or leaves that to a daemon.
func serve(args []string) (err error) {
	v := service{launcher: findLauncher()}
	defer func() {
		if err != nil {
			v.launcher.tell(startReport{Failure: err.Error()})
		}
	}()
	if v.args, v.exitWithParent, err = cutExitWithParent(args); err != nil {
		return err
	}
	if v.settings, err = config.ParseFlags(v.args); err != nil {
		return err
	}
	if v.settings.Daemonize && v.launcher == nil && !v.settings.UnderSystemd() {
		return v.daemonize()
	}

	log, err := logOutput(&v.settings)
	if err != nil {
		return fmt.Errorf("cannot use the logfile: %w", err)
	}
	v.logger, v.serverLogger = newLogger(log, v.settings.LogLevel), newLogger(log, config.LogDebug)
	if err = v.run(context.Background()); err != nil && v.settings.LogFile != "" {
		v.logger.Error("Exiting", "error", err)
	}
	return err
}

func (v *service) daemonize() error {
	if v.exitWithParent {
		return errors.New("--exit-with-parent needs --daemonize no, as a daemon's parent ends at once")
	}
	address, err := startDaemon()
	if err != nil {
		return err
	}
	return v.announce(address)
}

// announce tells whoever asked for a free port which one it is.
func (v *service) announce(address string) error {
	if v.settings.Port != config.AutoPort {
		return nil
	}
	if _, err := fmt.Println(address); err != nil {
		return fmt.Errorf("cannot print the address: %w", err)
	}
	return nil
}

func (v *service) run(ctx context.Context) (err error) {
	// Without a spare thread for Go code, busy event loops would keep every other goroutine waiting
	// for milliseconds at a time, even though the system could run them on the same core.
	runtime.GOMAXPROCS(max(v.settings.IOThreads+1, runtime.GOMAXPROCS(0)))

	// As with Redis, the data outlives the terminal, and whatever was reading the log.
	signal.Ignore(syscall.SIGHUP, syscall.SIGPIPE)
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	go process.ReturnIdleHeap(ctx)

	wanted := ctx
	if v.exitWithParent {
		if wanted, err = untilParentEnds(ctx, v.logger); err != nil {
			return err
		}
	}
	options := server.Options{Args: v.args, Logger: v.serverLogger}
	if v.settings.Inspector.Port != 0 {
		web, err := inspector.Start(ctx, v.settings.Inspector, v.logger)
		if err != nil {
			return err
		}
		defer web.Close()
		options.MoreListeners = append(options.MoreListeners, web.Listener())
		v.logger.Info("The inspector is listening", "url", "http://"+web.Addr().String())
	}
	notify := supervisor(&v.settings, v.logger)
	notify(noticeLoading)
	starting, started := signal.NotifyContext(wanted, os.Interrupt, syscall.SIGTERM)
	s, err := server.Start(starting, options)
	started()
	if errors.Is(err, context.Canceled) {
		return nil // It was stopped while loading, and has changed nothing.
	} else if err != nil {
		return err
	}

	// A server that fails to start must leave the pidfile to the one that is in its way.
	if v.settings.PIDFile != "" {
		if remove, err := writePIDFile(v.settings.InDir(v.settings.PIDFile)); err != nil {
			v.logger.Warn("Going on without a pidfile", "error", err)
		} else {
			defer remove()
		}
	}
	if err := v.announce(s.Addr()); err != nil {
		return errors.Join(err, stopForGood(ctx, s))
	}
	v.launcher.tell(startReport{Address: s.Addr()})
	notify(noticeReady)
	defer notify(noticeStopping)

	for {
		select {
		case received := <-signals:
			notify(noticeSaving)
			if err := s.StopFor(ctx, received); err != nil && s.Err() == nil {
				v.logger.Error("SHUTDOWN NOSAVE stops the server and loses the changes", "error", err)
				notify(noticeUnsaved)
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
