//go:build unix

package main

import "syscall"

// detached gives a process a session of its own, and so no terminal.
func detached() (*syscall.SysProcAttr, error) { return &syscall.SysProcAttr{Setsid: true}, nil }
