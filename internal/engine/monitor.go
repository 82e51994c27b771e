package engine

import (
	"slices"
	"strconv"

	"miniredisd/internal/spec"
)

// Monitors are the clients that are mailed a line for every call. While there are any, each call
// has a span to itself (timing.go), and is shown as that begins or ends. So a server without
// monitors does not pay even a branch for them.
type monitors struct {
	clients []*Client
	line    []byte

	// The client whose call was last shown. Asking for an address takes a system call.
	lastID      int64
	lastAddress string
}

// StartMonitoring makes the client a monitor, until it is reset.
func (c *Client) StartMonitoring() {
	c.Set(Monitoring, true)
	c.engine.monitors.clients = append(c.engine.monitors.clients, c)
}

func (c *Client) stopMonitoring() {
	if m := &c.engine.monitors; c.Has(Monitoring) {
		m.clients = slices.DeleteFunc(m.clients, func(other *Client) bool { return other == c })
	}
}

// showBefore shows a script, which comes ahead of the commands that it calls.
func (c *Ctx) showBefore(command *Command) {
	if command.Flags&spec.SkipMonitor != 0 {
		c.show(command)
	}
}

// showAfter shows any other command. One that blocks is shown at its first attempt only.
func (c *Ctx) showAfter(command *Command, blocked bool) {
	w := c.Client.waiting
	retried := w != nil && (!blocked || w.spent > 0)
	if command.Flags&(spec.SkipMonitor|spec.Admin) == 0 && !retried {
		c.show(command)
	}
}

// show mails a line such as: 1799072866.090498 [0 127.0.0.1:56776] "get" "a"
func (c *Ctx) show(command *Command) {
	const maxKept = 64 << 10
	e, m := c.Engine, &c.Engine.monitors
	if m.lastID != c.Client.ID {
		m.lastID, m.lastAddress = c.Client.ID, c.Client.address()
	}
	from := m.lastAddress
	if c.InScript() {
		from = "lua"
	}

	now := e.clock.Read().Wall
	line := now.AppendFormat(strconv.AppendInt(append(m.line[:0], '+'), now.Unix(), 10), ".000000 [")
	line = append(strconv.AppendInt(line, int64(c.Client.DB), 10), ' ')
	line = append(append(line, from...), ']')
	for _, arg := range command.Redacted(c.args) {
		line = appendQuoted(append(line, ' '), arg)
	}
	line = append(line, "\r\n"...)

	for _, client := range m.clients {
		if mail := c.mailTo(client); mail != nil {
			mail.Raw(line)
		}
	}
	if cap(line) <= maxKept {
		m.line = line
	}
	e.timing.since = 0 // No call is to pay for this.
}

// appendQuoted writes any bytes in printable ASCII, as redis-cli would read them back.
func appendQuoted(line, text []byte) []byte {
	const hex = "0123456789abcdef"
	line = append(line, '"')
	for _, b := range text {
		switch {
		case b == '"' || b == '\\':
			line = append(line, '\\', b)
		case ' ' <= b && b <= '~':
			line = append(line, b)
		case '\a' <= b && b <= '\n' || b == '\r':
			line = append(line, '\\', "abtn  r"[b-'\a'])
		default:
			line = append(line, '\\', 'x', hex[b>>4], hex[b&15])
		}
	}
	return append(line, '"')
}

func (c *Client) address() string {
	if c.Peer == nil {
		return ""
	}
	return c.Peer.Endpoints().Remote
}
