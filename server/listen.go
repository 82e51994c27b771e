package server

import (
	"context"
	"errors"
	"fmt"
	"net"
	"strconv"
	"strings"
	"syscall"

	"miniredisd/internal/config"
)

// listen opens the addresses that the settings name. With an error it returns those it had opened.
func listen(settings config.Config) ([]net.Listener, error) {
	switch settings.Port {
	case 0:
		return nil, errors.New("nothing to listen on: port is 0")
	case config.AutoPort:
		return listenOnFreePort(settings.Bind)
	}
	return listenOn(settings.Bind, settings.Port)
}

// listenOnFreePort tries again if the port that was free on the first address is taken on another.
func listenOnFreePort(addresses []string) ([]net.Listener, error) {
	const tries = 20
	for try := 1; ; try++ {
		listeners, err := listenOn(addresses, 0)
		if try == tries || !errors.Is(err, syscall.EADDRINUSE) {
			return listeners, err
		}
		closeAll(listeners)
	}
}

// listenOn opens one port on each address. If that is 0, the system picks it for the first.
func listenOn(addresses []string, port int) ([]net.Listener, error) {
	var dialect net.ListenConfig
	dialect.SetMultipathTCP(false) // Go's default costs time on every packet, and no client uses it.

	var listeners []net.Listener
	for _, address := range addresses {
		host, optional := strings.CutPrefix(address, "-")
		network := "tcp4"
		if strings.Contains(host, ":") {
			network = "tcp6"
		}
		if host == "*" || host == "::*" {
			host = ""
		}
		hostPort := net.JoinHostPort(host, strconv.Itoa(port))
		listener, err := dialect.Listen(context.Background(), network, hostPort)
		switch {
		case err == nil:
			listeners, port = append(listeners, listener), listener.Addr().(*net.TCPAddr).Port
		// Even on an optional address, another server there would get some of our clients.
		case !optional || errors.Is(err, syscall.EADDRINUSE):
			return listeners, fmt.Errorf("cannot listen on %s: %w", hostPort, rootCause(err))
		}
	}
	if len(listeners) == 0 {
		return nil, errors.New("nothing to listen on: bind names no available address")
	}
	return listeners, nil
}

func rootCause(err error) error {
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return err
}

func closeAll(listeners []net.Listener) {
	for _, listener := range listeners {
		_ = listener.Close() // It may be closed already.
	}
}

func addressesOf(listeners []net.Listener) string {
	addresses := make([]string, len(listeners))
	for i, listener := range listeners {
		addresses[i] = listener.Addr().String()
	}
	return strings.Join(addresses, " ")
}
