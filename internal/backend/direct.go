package backend

import (
	"fmt"
	"time"

	"github.com/tidwall/redcon"

	"miniredisd/internal/engine"
)

// A Tx runs commands in one database, while no client can.
type Tx struct {
	ctx    *engine.Ctx
	direct *engine.Direct
	db     int
}

// Update calls f with a Tx, whether or not the backend is running.
func (b *Backend) Update(db int, f func(Tx)) {
	if db < 0 || db >= Databases {
		panic(fmt.Sprintf("miniredis: there is no database %d: they go from 0 to %d", db, Databases-1))
	}
	b.Engine.Locked(func(c *engine.Ctx) {
		b.catchUp(c)
		f(Tx{c, b.direct, db})
	})
}

// Do runs a command. The reply is the caller's to keep, and an error reply is an error.
func (tx Tx) Do(words ...string) (redcon.RESP, error) {
	encoded, err := tx.direct.Do(tx.ctx, tx.db, words...)
	_, reply := redcon.ReadNextRESP(encoded)
	return reply, err
}

// In returns a Tx for another database.
func (tx Tx) In(db int) Tx { return Tx{tx.ctx, tx.direct, db} }

// Databases returns the numbers of those that hold keys.
func (tx Tx) Databases() (numbers []int) {
	for db := range tx.ctx.Engine.Keyspace.InUse() {
		numbers = append(numbers, db.Index())
	}
	return numbers
}

// Run runs a request outside any connection, and returns the encoded reply.
func (b *Backend) Run(r Request) (reply []byte, err error) {
	direct := b.Engine.NewDirect(func() {})
	direct.UseRESP3(r.RESP3)
	b.Update(r.DB, func(tx Tx) {
		reply, err = direct.Do(tx.ctx, r.DB, append([]string{r.Name}, r.Args...)...)
		direct.Client().Reset() // The request may have been SUBSCRIBE or WATCH.
	})
	return reply, err
}

// Age takes d from every TTL, and removes what has none left.
func (b *Backend) Age(d time.Duration) {
	b.Engine.Locked(func(c *engine.Ctx) {
		b.Clock.AdvanceExpiry(d)
		c.ExpireDue()
	})
}

// catchUp removes what has no time left, if expiry time has moved. Without it, a key with a second
// to live would outlast a sleep of exactly one second in a synctest bubble.
func (b *Backend) catchUp(c *engine.Ctx) {
	if b.swept != c.Now.Expiry && c.Busy() == nil {
		b.swept = c.Now.Expiry
		c.ExpireDue()
	}
}
