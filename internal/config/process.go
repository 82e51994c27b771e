package config

import (
	"errors"
	"os"
	"slices"
	"strings"
)

// Process is the settings that the miniredisd program acts on. A server inside another program
// leaves the process alone.
type Process struct {
	LogFile, PIDFile    string // for InDir, unless empty
	Daemonize           bool
	Supervised          Supervisor
	OnSIGINT, OnSIGTERM ShutdownFlags
}

// A Supervisor is what the server reports its readiness to.
type Supervisor string

// The supervisors.
const (
	NoSupervisor  Supervisor = "no"
	AnySupervisor Supervisor = "auto"
	Systemd       Supervisor = "systemd"
)

// UnderSystemd reports whether systemd is to be told of the start and the stop, and is listening.
func (p *Process) UnderSystemd() bool {
	return p.Supervised != NoSupervisor && os.Getenv("NOTIFY_SOCKET") != ""
}

// ShutdownFlags are the options of the SHUTDOWN command.
type ShutdownFlags struct{ Save, NoSave, Now, Force bool }

func (p *Process) settings() table {
	return table{
		{
			Name: "logfile", Access: Immutable,
			Doc:   "The file to append the log to, in place of standard output; it is opened again if it is moved away.",
			value: text(&p.LogFile),
		},
		{
			Name: "pidfile", Access: Immutable,
			Doc:   "The file that holds the process ID from when the server is ready until it stops.",
			value: text(&p.PIDFile),
		},
		{
			Name: "daemonize", Default: "no", Access: Immutable,
			Doc:   "Whether the command returns once the server is ready, and leaves it running in the background; not on Windows.",
			value: boolean(&p.Daemonize),
		},
		{
			Name: "supervised", Default: "no", Access: Immutable,
			Doc:   "Whether to tell systemd when the server is ready and when it stops: no, systemd, or auto (if systemd is listening).",
			value: choice(&p.Supervised, Systemd, AnySupervisor, NoSupervisor),
		},
		{
			Name: "shutdown-on-sigint", Default: "default",
			Doc:   "The options of the SHUTDOWN that SIGINT stands for: default, or some of save, nosave, now and force.",
			value: shutdownFlags(&p.OnSIGINT),
		},
		{
			Name: "shutdown-on-sigterm", Default: "default",
			Doc:   "The options of the SHUTDOWN that SIGTERM stands for: default, or some of save, nosave, now and force.",
			value: shutdownFlags(&p.OnSIGTERM),
		},
	}
}

func shutdownFlags(field *ShutdownFlags) value {
	names, flags := []string{"save", "nosave", "now", "force"}, []*bool{&field.Save, &field.NoSave, &field.Now, &field.Force}
	errUnknownFlag := errors.New("argument(s) must be one of the following: default, save, nosave, now, force")
	return value{
		parseWords: func(words []string) error {
			if *field = (ShutdownFlags{}); len(words) == 0 {
				return errUnknownFlag
			}
			for _, word := range words {
				if i := slices.Index(names, strings.ToLower(word)); i >= 0 {
					*flags[i] = true
				} else if !strings.EqualFold(word, "default") {
					return errUnknownFlag
				}
			}
			if field.Save && field.NoSave {
				return errors.New("shutdown options SAVE and NOSAVE can't be used simultaneously")
			}
			return nil
		},
		format: func() string {
			var given []string
			for i, name := range names {
				if *flags[i] {
					given = append(given, name)
				}
			}
			if len(given) == 0 {
				return "default"
			}
			return strings.Join(given, " ")
		},
	}
}
