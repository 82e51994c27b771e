package main

import (
	"io"
	"log/slog"
	"os"
	"runtime/debug"
	"sync"

	"miniredisd/internal/config"
)

// logOutput returns where the settings send the log.
func logOutput(settings *config.Config) (io.Writer, error) {
	switch {
	case settings.LogFile != "":
		log := &logFile{path: settings.InDir(settings.LogFile)}
		return log, log.open()
	case settings.Port == config.AutoPort:
		return os.Stderr, nil // Whoever asks for a free port reads one line. A log behind it would fill the pipe.
	}
	return os.Stdout, nil
}

// newLogger writes one line a record: slog quotes any text that has a line break or control code.
func newLogger(to io.Writer, least config.LogLevel) *slog.Logger {
	return slog.New(slog.NewTextHandler(to, &slog.HandlerOptions{Level: least, ReplaceAttr: nameLevel}))
}

// nameLevel calls levels what the loglevel setting calls them.
func nameLevel(_ []string, attr slog.Attr) slog.Attr {
	level, ok := attr.Value.Any().(slog.Level)
	if !ok {
		return attr
	}
	for _, name := range []config.LogLevel{config.LogDebug, config.LogVerbose, config.LogNotice, config.LogWarning} {
		if level <= name.Level() {
			return slog.String(attr.Key, string(name))
		}
	}
	return slog.String(attr.Key, "error")
}

// A logFile appends to whichever file has its path, so that rotating the log needs no signal.
// Opening it for each line would be simpler, but would lose the lines about having run out of
// descriptors.
type logFile struct {
	path string

	mu     sync.Mutex
	file   *os.File
	opened os.FileInfo
}

func (l *logFile) open() error {
	file, err := os.OpenFile(l.path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	if l.file != nil {
		_ = l.file.Close() // Nothing is buffered.
	}
	// A daemon has no standard error for what the runtime says as it dies.
	_ = debug.SetCrashOutput(file, debug.CrashOptions{}) // It needs a descriptor, and the log is of use without.
	l.file = file
	l.opened, err = file.Stat()
	return err
}

func (l *logFile) Write(line []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if current, err := os.Stat(l.path); err != nil || !os.SameFile(current, l.opened) {
		_ = l.open() // The line then goes to the old file.
	}
	return l.file.Write(line)
}
