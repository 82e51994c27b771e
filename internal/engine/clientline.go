package engine

import (
	"fmt"

	"miniredisd/internal/pubsub"
)

// ClientLine returns a client's line in CLIENT LIST, with Redis's fields in Redis's order.
// Connections share their read and reply buffers here, so those fields count only what is
// held for this one.
func (c *Ctx) ClientLine(client *Client) string {
	d, at, usage := c.Describe(client), client.Peer.Endpoints(), &client.Usage
	input, output := usage.Input.Load(), usage.Output.Load()+d.Mail
	queued, last, protocol, events := -1, "NULL", 2, "r"
	if client.Has(InTransaction) {
		queued = d.Queued
	}
	if d.Last != nil {
		last = d.Last.FullName
	}
	if d.RESP3 {
		protocol = 3
	}
	if output > 0 {
		events = "rw"
	}
	return fmt.Sprintf("id=%d addr=%s laddr=%s fd=%d name=%s age=%d idle=%d flags=%s db=%d sub=%d psub=%d ssub=%d "+
		"multi=%d watch=%d qbuf=%d qbuf-free=0 argv-mem=0 multi-mem=%d rbs=0 rbp=0 obl=0 oll=%d omem=%d tot-mem=%d "+
		"events=%s cmd=%s user=%s redir=%d resp=%d lib-name=%s lib-ver=%s tot-net-in=%d tot-net-out=%d tot-cmds=%d",
		client.ID, at.Remote, at.Local, at.Descriptor, client.Name, int(d.Age.Seconds()), int(d.Idle.Seconds()),
		flagsOf(client, d, at), client.DB, d.Subscriptions[pubsub.Channel], d.Subscriptions[pubsub.Pattern], d.Subscriptions[pubsub.Shard],
		queued, d.Watched, input, d.QueuedBytes, (output+ReplyQuota-1)/ReplyQuota, output, input+output+d.QueuedBytes,
		events, last, client.Username(), client.Redirect(), protocol, client.LibraryName, client.LibraryVersion,
		usage.BytesIn.Load(), usage.BytesOut.Load(), d.Calls)
}

func flagsOf(client *Client, d Description, at Endpoints) string {
	var letters []byte
	for _, flag := range []struct {
		letter byte
		set    bool
	}{
		{'O', client.Has(Monitoring)}, {'P', client.Has(Subscribed)}, {'x', client.Has(InTransaction)}, {'b', d.Blocked},
		{'t', client.Has(Tracking)}, {'R', client.Tracking.RedirectBroken}, {'B', client.Tracking.Broadcast},
		{'d', d.WatchFailed}, {'c', d.Dying}, {'U', at.Unix}, {'e', client.Has(NoEvict)}, {'T', client.Has(NoTouch)},
	} {
		if flag.set {
			letters = append(letters, flag.letter)
		}
	}
	if letters == nil {
		return "N"
	}
	return string(letters)
}

// Redirect returns the ID of the client that gets this one's invalidations: 0 for itself, and -1 if
// it is not tracking.
func (c *Client) Redirect() int64 {
	if !c.Has(Tracking) {
		return -1
	}
	return c.Tracking.Redirect
}
