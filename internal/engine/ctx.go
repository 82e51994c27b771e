package engine

import (
	"miniredisd/internal/arena"
	"miniredisd/internal/clock"
	"miniredisd/internal/hashtable"
	"miniredisd/internal/keyspace"
	"miniredisd/internal/resp"
	"miniredisd/object"
)

// A Ctx is what a handler works with. Arguments and open keys are valid only until it returns.
type Ctx struct {
	Engine  *Engine
	Client  *Client
	Command *Command
	Reply   *resp.Writer
	// Now is when the batch began. Time stands still during a command, so that no key expires
	// halfway through one.
	Now clock.Reading
	// Horizon is what deadlines are compared with to see if they have passed. It is Now.Expiry,
	// except in a replay, where it is zero.
	Horizon int64

	args       [][]byte
	replyStart int // where the running call's reply begins

	keys         []*Key   // reused from command to command
	open         int      // how many of them are in use
	drafts       []*Draft // likewise
	drafted      int
	needsCleanUp bool // a draft or a provisional key was made

	journal         Journal // nil if there is none
	wrote           bool    // the call has committed something, other than an expiry
	forms, ownForms Forms   // the handler's and the engine's
	group           group
	replaying       bool

	depth               int   // of BeginNested
	changesBeforeNested int64 // Stats.Changes as the outermost began
	noTouch             bool  // the request's reads are no uses of their keys
	followUp            bool  // afterRequest has something to do

	// Scratch space, kept so that using it allocates nothing.
	refs   []arena.Ref
	peeked object.Object
	name   []byte

	// Positions in the batch's keys: the next that this request should open, the end of this
	// request's, and the bounds of those that were last prefetched.
	batch                      *Batch
	nextKey, keysEnd           int
	prefetchStart, prefetchEnd int
	guesses                    keyspace.Guesses
}

// Arg returns an argument. Argument 0 is the command's name.
func (c *Ctx) Arg(i int) []byte { return c.args[i] }

// Args returns the arguments from the ith on.
func (c *Ctx) Args(i int) [][]byte { return c.args[i:] }

// Argc returns the number of arguments, counting the name.
func (c *Ctx) Argc() int { return len(c.args) }

// DB returns the client's database.
func (c *Ctx) DB() *keyspace.DB { return c.Engine.Keyspace.DB(c.Client.DB) }

// Read opens a key in order to return something of its value, which counts as a use of the key
// and as a hit or a miss. It returns nil if there is no such key.
func (c *Ctx) Read(name []byte) *object.Object {
	o := c.Inspect(name)
	if o != nil {
		c.touch(o)
	}
	return o
}

// Inspect is Read for commands such as TTL and TYPE, which do not count as using the key.
func (c *Ctx) Inspect(name []byte) *object.Object {
	k := c.find(c.DB(), name)
	if !k.CountRead() {
		return nil
	}
	return &k.Object
}

// InspectQuietly is Inspect for OBJECT, which announces no miss.
func (c *Ctx) InspectQuietly(name []byte) *object.Object {
	o := c.Peek(c.DB(), name)
	if o == nil {
		c.Engine.Stats.Misses++
	} else {
		c.Engine.Stats.Hits++
	}
	return o
}

// Peek is Inspect for a key in any database that counts as neither a hit nor a miss.
func (c *Ctx) Peek(db *keyspace.DB, name []byte) *object.Object {
	if k := c.find(db, name); k.Exists() {
		return &k.Object
	}
	return nil
}

// ReadString is Read for a key that must hold a string.
func (c *Ctx) ReadString(name []byte) (text []byte, found bool, err error) {
	o := c.Read(name)
	if o == nil {
		return nil, false, nil
	}
	if o.Type() != object.TypeString {
		return nil, false, ErrWrongType
	}
	return o.Text(), true, nil
}

// Write opens a key for changing, whether or not it exists. It is the only way to change one.
// A key that is changed must not be open twice.
func (c *Ctx) Write(name []byte) *Key { return c.WriteIn(c.DB(), name) }

// WriteIn is Write for a key in any database.
func (c *Ctx) WriteIn(db *keyspace.DB, name []byte) *Key {
	k := c.find(db, name)
	if k.Exists() {
		k.preserve()
		c.touch(&k.Object)
	} else if c.Engine.keepsExpired() {
		k.removeHidden()
	}
	k.noteState()
	return k
}

// CloseKeys ends the use of every open key. It happens by itself after each command. A handler
// that goes through any number of keys calls it after each, to keep its memory constant.
func (c *Ctx) CloseKeys() {
	if c.needsCleanUp {
		c.cleanUp()
	}
	c.open = 0
}

// letGo drops the references to a client's input, which would keep a large buffer alive.
func (c *Ctx) letGo() {
	const keysKept = 64
	if len(c.keys) > keysKept {
		c.keys = nil
	}
	for _, k := range c.keys {
		k.Forget()
	}
	c.args, c.batch = nil, nil
}

// IdleSeconds returns how long ago an entry was last used.
func (c *Ctx) IdleSeconds(o *object.Object) int { return int(c.Engine.Meter().Idle(o)) }

// ReadClock brings Now up to date. A handler that takes long on purpose calls it as it ends.
func (c *Ctx) ReadClock() {
	c.Now = c.Engine.clock.Read()
	c.Engine.Meter().SetTime(c.Now.Expiry)
	if !c.replaying && c.Engine.busy.reply == nil {
		c.Horizon = c.Now.Expiry
	}
}

// lookup opens a key, deleting it first if it has expired.
func (c *Ctx) lookup(db *keyspace.DB, hash uint64, name []byte, guess arena.Ref) *Key {
	if c.open == len(c.keys) {
		c.keys = append(c.keys, &Key{ctx: c})
	}
	k := c.keys[c.open]
	c.open++
	db.Open(&k.Key, hash, name, guess)
	if k.Exists() && k.MayExpire() {
		k.expireIfDue()
	}
	return k
}

// openEntry is lookup for an entry that no client has named. closeEntry must follow.
func (c *Ctx) openEntry(db *keyspace.DB, ref arena.Ref, hash uint64) *Key {
	c.name = append(c.name[:0], db.Name(ref)...) // Observers need it after the entry is gone.
	return c.lookup(db, hash, c.name, ref)
}

// closeEntry closes all keys.
func (c *Ctx) closeEntry() {
	if c.CloseKeys(); len(c.name) > maxScratch {
		c.name = nil
	}
}

// find is lookup for a key that a handler asks for. When handlers open their keys in the order
// of the spec, which nearly all do, the batch has the hash already, and this is the moment to
// prefetch the keys ahead.
func (c *Ctx) find(db *keyspace.DB, name []byte) *Key {
	b, i := c.batch, c.nextKey
	if i == c.keysEnd || !sameSlice(name, b.args[b.keys[i].at]) {
		return c.lookup(db, c.Engine.hasher.Sum(name), name, 0)
	}
	c.nextKey++
	if i >= c.prefetchEnd {
		c.prefetchFrom(db, i)
	}
	return c.lookup(db, b.hashes[i], name, c.guesses.For(db, i-c.prefetchStart))
}

// PrefetchKeys is for a request that opens its keys through other commands, as a script does. It
// starts loading them and the batch's next ones, unless that has been done.
func (c *Ctx) PrefetchKeys() {
	if c.nextKey < c.keysEnd && c.keysEnd > c.prefetchEnd {
		c.prefetchFrom(c.DB(), c.nextKey)
	}
}

func (c *Ctx) prefetchFrom(db *keyspace.DB, i int) {
	b := c.batch
	c.prefetchStart, c.prefetchEnd = i, min(i+hashtable.PrefetchSize, len(b.hashes))
	c.guesses.Prefetch(db, b.hashes[i:c.prefetchEnd], func(n int) []byte { return b.member(i + n) })
}

func sameSlice(a, b []byte) bool { return len(a) == len(b) && (len(a) == 0 || &a[0] == &b[0]) }
