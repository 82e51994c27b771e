package server

import (
	"bytes"
	"sync"

	"miniredisd/internal/engine"
)

// An idle connection holds no buffer. It borrows one only while part of a request has arrived or
// replies are waiting for room in its socket.

// maxReused is the largest buffer that is worth keeping for another use.
const maxReused = 4 << 20

// A pool lends out values of a type whose zero value is ready to use.
type pool[T any] struct{ spare sync.Pool }

func (p *pool[T]) get() *T {
	if v, ok := p.spare.Get().(*T); ok {
		return v
	}
	return new(T)
}

func (p *pool[T]) put(v *T) { p.spare.Put(v) }

type bufferPool struct{ pool[bytes.Buffer] }

func (p *bufferPool) put(b *bytes.Buffer) {
	if b.Cap() <= maxReused {
		b.Reset()
		p.pool.put(b)
	}
}

// A replyQueue is replies waiting to be sent. It is a list of buffers rather than one, so that
// adding to a long queue never copies it.
type replyQueue struct {
	pool    *bufferPool
	buffers []*bytes.Buffer
	size    int
}

// add queues a copy of replies, or replies itself if it is too large to be reused.
func (q *replyQueue) add(replies []byte) {
	q.size += len(replies)
	last := len(q.buffers) - 1
	switch {
	case len(replies) > maxReused:
		q.buffers = append(q.buffers, bytes.NewBuffer(replies))
		return
	case last < 0 || q.buffers[last].Len()+len(replies) > engine.ReplyQuota:
		q.buffers = append(q.buffers, q.pool.get())
		last++
	}
	q.buffers[last].Write(replies)
}

// front returns the next bytes to send, up to a bound. They are valid until the queue changes.
func (q *replyQueue) front() []byte {
	next := q.buffers[0].Bytes()
	return next[:min(len(next), maxWrite)]
}

// advance removes n bytes of those that front returned.
func (q *replyQueue) advance(n int) {
	q.size -= n
	first := q.buffers[0]
	if first.Next(n); first.Len() == 0 {
		q.pool.put(first)
		q.buffers[0] = nil
		q.buffers = q.buffers[1:]
	}
}

func (q *replyQueue) clear() { q.buffers, q.size = nil, 0 }
