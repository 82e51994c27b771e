// Package blocking keeps the queues of clients that are waiting for keys to change.
//
// Each key has a queue in order of arrival, and a waiter stands in the queue of every key that it
// names. A change only marks the key as ready. Its waiters are served once the command that
// changed it is over, so they never see that command half done.
package blocking

import (
	"container/list"
	"iter"
)

// Queues hold waiters of type W. The zero Queues are empty.
type Queues[W comparable] struct {
	byDB   map[int]map[string]*queue
	places map[W][]place
	ready  []*queue
}

type queue struct {
	db      int
	key     string
	waiters list.List
	ready   bool
}

type place struct {
	queue   *queue
	element *list.Element
}

// Waiters returns the number of waiters.
func (q *Queues[W]) Waiters() int { return len(q.places) }

// Keys returns the number of keys that are waited for by at least one waiter that passes a test.
func (q *Queues[W]) Keys(passes func(W) bool) int {
	keys := map[*queue]struct{}{}
	for waiter, places := range q.places {
		for _, p := range places {
			if passes(waiter) {
				keys[p.queue] = struct{}{}
			}
		}
	}
	return len(keys)
}

// Add puts a waiter at the back of the queue of each key.
func (q *Queues[W]) Add(waiter W, db int, keys [][]byte) {
	if q.places == nil {
		q.byDB, q.places = map[int]map[string]*queue{}, map[W][]place{}
	}
	if q.byDB[db] == nil {
		q.byDB[db] = map[string]*queue{}
	}
	places := make([]place, 0, len(keys))
	for _, key := range keys {
		line := q.byDB[db][string(key)]
		if line == nil {
			line = &queue{db: db, key: string(key)}
			q.byDB[db][line.key] = line
		} else if line.waiters.Back().Value == waiter {
			continue // It named the key twice.
		}
		places = append(places, place{line, line.waiters.PushBack(waiter)})
	}
	q.places[waiter] = places
}

// Remove takes a waiter out of all its queues.
func (q *Queues[W]) Remove(waiter W) {
	for _, p := range q.places[waiter] {
		if p.queue.waiters.Remove(p.element); p.queue.waiters.Len() == 0 {
			delete(q.byDB[p.queue.db], p.queue.key)
		}
	}
	delete(q.places, waiter)
}

// KeyChanged marks a key as ready, if anyone is waiting for it.
func (q *Queues[W]) KeyChanged(db int, key []byte) {
	if line := q.byDB[db][string(key)]; line != nil {
		q.markReady(line)
	}
}

// DBChanged marks every key of a database as ready.
func (q *Queues[W]) DBChanged(db int) {
	for _, line := range q.byDB[db] {
		q.markReady(line)
	}
}

func (q *Queues[W]) markReady(line *queue) {
	if !line.ready {
		line.ready = true
		q.ready = append(q.ready, line)
	}
}

// AnyReady reports whether NextReady has a key to give.
func (q *Queues[W]) AnyReady() bool { return len(q.ready) > 0 }

// NextReady takes the key that has been ready longest, and returns its waiters in order. The
// caller may remove the waiter that it has just been given, and no other.
func (q *Queues[W]) NextReady() (db int, key string, waiters iter.Seq[W]) {
	line := q.ready[0]
	q.ready[0], q.ready, line.ready = nil, q.ready[1:], false
	return line.db, line.key, func(yield func(W) bool) {
		for element := line.waiters.Front(); element != nil; {
			waiter := element.Value.(W)
			if element = element.Next(); !yield(waiter) {
				return
			}
		}
	}
}
