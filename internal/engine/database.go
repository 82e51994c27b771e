package engine

import (
	"iter"

	"miniredisd/internal/keyspace"
	"miniredisd/object"
)

// Scan calls visit for the few keys at a cursor, deleting any that have expired, and returns
// the next cursor and how many keys it met. See hashtable.Table.Scan for what a whole scan
// promises. visit must not change the keyspace.
func (c *Ctx) Scan(cursor uint64, visit func(*object.Object)) (next uint64, met int) {
	db := c.DB()
	next, c.refs = db.Scan(cursor, c.refs[:0])
	for _, ref := range c.refs {
		if db.Peek(&c.peeked, ref); !c.isDue(&c.peeked) {
			visit(&c.peeked)
		} else {
			c.expire(db, ref)
		}
	}
	return next, len(c.refs)
}

// All yields every key of a database that has not expired. The keyspace must not change meanwhile.
func (c *Ctx) All(db *keyspace.DB) iter.Seq[*object.Object] {
	return func(yield func(*object.Object) bool) {
		for ref := range db.All() {
			if db.Peek(&c.peeked, ref); !c.isDue(&c.peeked) && !yield(&c.peeked) {
				return
			}
		}
	}
}

// Stored opens a key as it is in memory, without expiring it. It returns nil if there is none.
func (c *Ctx) Stored(name []byte) *object.Object {
	var k keyspace.Key
	if c.DB().Open(&k, c.Engine.hasher.Sum(name), name, 0); !k.Exists() {
		return nil
	}
	return &k.Object
}

// RandomKey returns the name of a key picked at random, in place.
func (c *Ctx) RandomKey() (name []byte, found bool) {
	db := c.DB()
	const patience = 100 // Keys that are due but kept could be all that there is.
	for tries := 0; db.Len() > 0; tries++ {
		ref := db.Random(c.Engine.Random)
		if db.Peek(&c.peeked, ref); !c.isDue(&c.peeked) || tries > patience && c.Engine.keepsExpired() {
			return db.Name(ref), true
		}
		c.expire(db, ref)
	}
	return nil, false
}

// Flush empties a database. Its memory is freed in the background.
func (c *Ctx) Flush(db *keyspace.DB) {
	c.changed(db.Len())
	c.touchWatches(db.Index(), db.Index())
	c.Engine.Keyspace.Flush(db)
	c.dbChanged(db.Index())
}

// Swap exchanges the contents of two databases.
func (c *Ctx) Swap(i, j int) {
	c.changed(1)
	if i == j {
		return
	}
	c.touchWatches(i, i, j)
	c.touchWatches(j, i, j)
	c.Engine.Keyspace.Swap(i, j)
	c.dbChanged(i)
	c.dbChanged(j)
}

func (c *Ctx) dbChanged(db int) {
	c.Engine.waiters.DBChanged(db)
	c.invalidateAll()
	c.followUp = true
}
