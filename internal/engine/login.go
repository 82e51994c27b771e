package engine

import (
	"net/netip"

	"miniredisd/internal/acl"
	"miniredisd/internal/config"
	"miniredisd/internal/pubsub"
)

// ErrProtected is the reply to a connection that protected mode refuses.
const ErrProtected = Error("DENIED Redis is running in protected mode because protected mode is enabled and no password is set " +
	"for the default user. In this mode connections are only accepted from the loopback interface. If you want to connect from " +
	"external computers to Redis you may adopt one of the following solutions: 1) Just disable protected mode sending the command " +
	"'CONFIG SET protected-mode no' from the loopback interface by connecting to Redis from the same host the server is running, " +
	"however MAKE SURE Redis is not publicly accessible from internet if you do so. Use CONFIG REWRITE to make this change " +
	"permanent. 2) Alternatively you can just disable the protected mode by editing the Redis configuration file, and setting the " +
	"protected mode option to 'no', and then restarting the server. 3) If you started the server manually just for testing, " +
	"restart it with the '--protected-mode no' option. 4) Set up an authentication password for the default user. NOTE: You only " +
	"need to do one of the above things in order for the server to start accepting connections from the outside.")

// What the server holds for a client that has yet to log in, beyond what its socket takes.
const (
	maxAnonymousInput  = 1 << 20
	maxAnonymousOutput = 16 << 10
)

// A login is how a client came by its user.
type login uint8

const (
	noLogin       login = iota // It is the default user only for as long as that is open.
	implicitLogin              // The default user was open when it connected.
	explicitLogin
)

// protects reports whether protected mode keeps a peer out. One that has neither a socket nor an
// IP address is inside this process.
func (e *Engine) protects(peer Peer) bool {
	if peer == nil || !e.Config().ProtectedMode || !e.users.Default().NeedsNoPassword() || peer.Local() {
		return false
	}
	at := peer.Endpoints()
	_, notIP := netip.ParseAddrPort(at.Remote)
	return at.Descriptor >= 0 || notIP == nil
}

// logOut makes the client the default user, as a new one is.
func (c *Client) logOut() {
	if c.user, c.login = c.engine.users.Default(), noLogin; c.user.Open() {
		c.login = implicitLogin
	}
	c.updateAccess()
}

// updateAccess brings the client's states into line with its user.
func (c *Client) updateAccess() {
	anonymous := c.login == noLogin && !c.user.Open()
	c.Set(Anonymous, anonymous)
	c.Set(Restricted, !c.user.Unrestricted())
	c.anonymous.Store(anonymous)
}

// LogIn makes the client the user whom a name and password prove. After an error it is who it was.
func (c *Ctx) LogIn(name, password []byte) error {
	client, user := c.Client, c.Engine.users.Authenticate(name, password)
	if user == nil {
		from := fromConnection
		if c.Nested() {
			from = fromTransaction
		}
		c.logDenial(acl.DeniedLogin, from, c.Arg(0), name)
		return Error("WRONGPASS invalid username-password pair or user is disabled.")
	}
	if client.user != nil {
		client.user, client.login = user, explicitLogin
		c.review(client)
	}
	return nil
}

// RevokeImplicitLogins has every client that has not sent a good AUTH do so, if the default user
// needs a password. Otherwise those that were connected before it did stay logged in.
func (c *Ctx) RevokeImplicitLogins() {
	for _, client := range c.Engine.clients {
		if client.login == implicitLogin {
			client.login = noLogin
			client.updateAccess()
		}
	}
}

// review acts on a change to a client's user. It hangs up if the user is gone, or if the client
// has a subscription that it may not keep: silence would look like a channel without messages.
func (c *Ctx) review(client *Client) {
	client.updateAccess()
	if c.Engine.users.User(client.user.Name) != client.user || c.hearsTooMuch(client) {
		c.Kill(client)
	}
}

func (c *Ctx) hearsTooMuch(client *Client) bool {
	for kind := pubsub.Channel; kind < pubsub.Kinds && client.Has(Subscribed); kind++ {
		for _, name := range c.Subscriptions(kind).Names(client) {
			if !client.user.MayHear(name, kind == pubsub.Pattern) {
				return true
			}
		}
	}
	return false
}

// Username returns the name of the client's user.
func (c *Client) Username() string {
	if c.user == nil {
		return acl.DefaultUser
	}
	return c.user.Name
}

// InputLimit returns the bound on the client's input that has not run. It needs no lock.
func (c *Client) InputLimit(settings *config.Config) int64 {
	if c.anonymous.Load() {
		return maxAnonymousInput
	}
	return settings.ClientQueryBufferLimit
}
