//go:build !unix

package main

import (
	"errors"
	"syscall"
)

func detached() (*syscall.SysProcAttr, error) {
	return nil, errors.New("daemonize yes needs Linux or macOS")
}
