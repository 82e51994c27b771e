package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"miniredisd/internal/config"
	"miniredisd/internal/poll"
)

// listen opens what the settings name, and notes in them the ports that it got. Any listeners that
// are given stand in for the plain port. With an error it returns those that are open.
func listen(settings *config.Config, given []net.Listener) (listeners []net.Listener, err error) {
	listeners = slices.Clone(given)
	if err := settings.LoadTLS(); err != nil {
		return listeners, errors.Unwrap(err) // It is no update.
	}
	if len(given) == 0 {
		if listeners, err = listenOnPort(settings, settings.Port); err != nil {
			return listeners, err
		}
	}
	if len(listeners) > 0 {
		if tcp, ok := listeners[0].Addr().(*net.TCPAddr); ok {
			settings.Port = tcp.Port
		}
	}

	secure, err := listenOnPort(settings, settings.TLS.Port)
	for _, listener := range secure {
		listeners, settings.TLS.Port = append(listeners, tlsListener{listener}), listener.Addr().(*net.TCPAddr).Port
	}
	if err != nil {
		return listeners, err
	}

	if settings.UnixSocket != "" {
		path := settings.InDir(settings.UnixSocket)
		file, err := listenOnSocketFile(path, settings.UnixSocketPerm)
		if err != nil {
			return listeners, fmt.Errorf("cannot listen on %s: %w", path, rootCause(err))
		}
		listeners = append(listeners, file)
		if err := poll.SetBacklog(file, settings.TCPBacklog); err != nil {
			return listeners, err
		}
	}
	if len(listeners) == 0 {
		return nil, errors.New("nothing to listen on: port is 0, and there is no tls-port or unixsocket")
	}
	return listeners, nil
}

func listenOnPort(settings *config.Config, port int) (listeners []net.Listener, err error) {
	switch port {
	case 0:
	case config.AutoPort:
		listeners, err = listenOnFreePort(settings.Bind)
	default:
		listeners, err = listenOn(settings.Bind, port)
	}
	for _, listener := range listeners {
		err = cmp.Or(err, poll.SetBacklog(listener.(*net.TCPListener), settings.TCPBacklog))
	}
	return listeners, err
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
	dialect := net.ListenConfig{KeepAlive: -1} // The transports set the probes.
	dialect.SetMultipathTCP(false)             // Go's default costs time on every packet, and no client uses it.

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

// describeListeners returns a line for INFO about each kind of listener, in Redis's order.
func describeListeners(listeners []net.Listener) (lines []string) {
	for _, kind := range []string{"tcp", "unix", "tls"} {
		var binds, port string
		for _, listener := range listeners {
			address, is := listener.Addr().String(), listener.Addr().Network()
			if _, secure := listener.(tlsListener); secure {
				is = "tls"
			}
			if is != kind {
				continue
			}
			if tcp, ok := listener.Addr().(*net.TCPAddr); ok {
				address, port = tcp.IP.String(), ",port="+strconv.Itoa(tcp.Port)
			}
			binds += ",bind=" + address
		}
		if binds != "" {
			lines = append(lines, "name="+kind+binds+port)
		}
	}
	return lines
}

// fitMaxClients lowers maxclients to what the limit on file descriptors allows, and returns what
// it was.
func fitMaxClients(settings *config.Config) (wanted int, err error) {
	wanted, room := settings.MaxClients, settings.RoomForClients()
	if room < 1 {
		return wanted, fmt.Errorf("too few open files are allowed: raise ulimit -n by at least %d", 1-room)
	}
	settings.MaxClients = min(wanted, room)
	return wanted, nil
}

func addressesOf(listeners []net.Listener) string {
	addresses := make([]string, len(listeners))
	for i, listener := range listeners {
		addresses[i] = listener.Addr().String()
	}
	return strings.Join(addresses, " ")
}
