package engine

import (
	"context"
	"log/slog"
	"time"

	"miniredisd/internal/config"
)

// logs reports whether a level is wanted, for lines that cost something to put together.
func (e *Engine) logs(level config.LogLevel) bool {
	return e.Logger.Enabled(context.Background(), level.Level())
}

func (e *Engine) logConnected(client *Client) {
	if e.logs(config.LogVerbose) {
		e.Logger.Debug("A client has connected", "client", client.ID, "from", client.Peer.Endpoints().Remote)
	}
}

func (e *Engine) logDisconnected(client *Client) {
	if e.logs(config.LogVerbose) {
		e.Logger.Debug("A client has gone", "client", client.ID, "commands", client.calls)
	}
}

// logStatus is called once a second, and logs every fifth time.
func (e *Engine) logStatus(now time.Time) {
	const every = 5
	if int(now.Sub(e.Started).Seconds())%every != 0 || !e.logs(config.LogDebug) {
		return
	}
	keys := 0
	for db := e.Keyspace.NextInUse(0); db != nil; db = e.Keyspace.NextInUse(db.Index() + 1) {
		keys += db.Len()
	}
	e.Logger.LogAttrs(context.Background(), config.LogDebug.Level(), "Status", slog.Int("clients", len(e.clients)),
		slog.Int("keys", keys), slog.Int64("bytes", e.Keyspace.Arena().Used()), slog.Int64("commands", e.Stats.Commands))
}
