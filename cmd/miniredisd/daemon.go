package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
)

// Go cannot fork. So to daemonize, the program runs itself again, detached, and waits for that
// daemon to report on a pipe. The command thus fails if the server does, and otherwise returns
// only once clients can connect.

// daemonMark is in the environment of the daemon, whose first extra file is the pipe.
const daemonMark = "MINIREDISD_DAEMON"

// A startReport has one field set.
type startReport struct{ Address, Failure string }

// startDaemon returns the address that the daemon is serving.
func startDaemon() (address string, err error) {
	program, err := os.Executable()
	if err != nil {
		return "", err
	}
	cmd := exec.Command(program, os.Args[1:]...)
	if cmd.SysProcAttr, err = detached(); err != nil {
		return "", err
	}
	reports, pipe, err := os.Pipe()
	if err != nil {
		return "", err
	}
	cmd.Env, cmd.ExtraFiles = append(os.Environ(), daemonMark+"=1"), []*os.File{pipe}
	if err := errors.Join(cmd.Start(), pipe.Close()); err != nil {
		return "", err
	}

	var report startReport
	if json.NewDecoder(reports).Decode(&report) == nil && report.Failure == "" {
		return report.Address, nil
	}
	_ = cmd.Wait() // So that its ports and files are free. ProcessState says how it ended.
	return "", errors.New(cmp.Or(report.Failure, fmt.Sprintf("the server ended before it was ready (%v)", cmd.ProcessState)))
}

// A launcher is the process that waits in startDaemon. It is nil unless this one is its daemon.
type launcher struct{ pipe *os.File }

func findLauncher() *launcher {
	const firstExtraFile = 3
	if os.Getenv(daemonMark) == "" {
		return nil
	}
	return &launcher{os.NewFile(firstExtraFile, "launcher")}
}

// tell lets the launcher return. It hears only the first report.
func (l *launcher) tell(report startReport) {
	if l != nil {
		_, _ = json.NewEncoder(l.pipe).Encode(report), l.pipe.Close() // It may have gone.
	}
}
