package config

import (
	"crypto/tls"
	"encoding/binary"
	"time"
)

// limitSessions lets a client resume a session only for a time after its ticket was issued. Go has
// no setting for that, and allows a week, so the ticket carries its own deadline.
func limitSessions(c *tls.Config, lifetime time.Duration, now func() time.Time) {
	c.WrapSession = func(conn tls.ConnectionState, session *tls.SessionState) ([]byte, error) {
		session.Extra = [][]byte{binary.BigEndian.AppendUint64(nil, uint64(now().Add(lifetime).UnixMilli()))}
		return c.EncryptTicket(conn, session)
	}
	c.UnwrapSession = func(ticket []byte, conn tls.ConnectionState) (*tls.SessionState, error) {
		session, err := c.DecryptTicket(ticket, conn)
		if session != nil && now().UnixMilli() >= int64(binary.BigEndian.Uint64(session.Extra[0])) {
			session = nil // The client gets a full handshake.
		}
		return session, err
	}
}
