//go:build !linux

package poll

import "net"

// PeerClosed is false, since only Linux can tell without reading.
func PeerClosed(net.Conn) bool { return false }
