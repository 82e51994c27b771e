package snapshot

import (
	"io"
	"sync"
	"sync/atomic"

	"miniredisd/internal/process"
	"miniredisd/persist/rdb"
)

// maxBacklog is how far the walk may get ahead of the disk. Old values that commands give up
// cannot wait, so they alone may add more.
const maxBacklog = 1 << 20

// A writer passes chunks to a destination on another goroutine.
type writer struct {
	mu      sync.Mutex
	changed sync.Cond
	chunks  [][]byte
	spare   [][]byte
	backlog int

	ended, over bool
	err         error

	awaited atomic.Bool // No command runs until it is over, so there is nobody to give way to.
}

func startWriter(to Destination, commands bool) *writer {
	w := new(writer)
	w.changed.L = &w.mu
	go func() {
		var err error
		if commands {
			err = w.writeTo(to)
		} else {
			err = w.writeRDB(to)
		}
		if err == nil {
			err = to.Commit()
		} else {
			to.Abort()
		}
		w.update(func() { w.over, w.err, w.chunks, w.backlog = true, err, nil, 0 })
	}()
	return w
}

func (w *writer) writeRDB(to Destination) error {
	file := rdb.NewFileWriter(to)
	if err := w.writeTo(file); err != nil {
		return err
	}
	return file.Close()
}

func (w *writer) writeTo(file io.Writer) error {
	for {
		chunk, err := w.receive()
		if err != nil || chunk == nil {
			return err
		}
		if _, err := file.Write(chunk); err != nil {
			return err
		}
		if !w.awaited.Load() {
			process.Yield()
		}
		w.update(func() {
			if w.backlog -= len(chunk); cap(chunk) <= 4*chunkSize {
				w.spare = append(w.spare, chunk[:0])
			}
		})
	}
}

// receive waits for a chunk. It returns nil after the last.
func (w *writer) receive() (chunk []byte, err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for len(w.chunks) == 0 && !w.ended && w.err == nil {
		w.changed.Wait()
	}
	if len(w.chunks) > 0 {
		chunk, w.chunks[0], w.chunks = w.chunks[0], nil, w.chunks[1:]
	}
	return chunk, w.err
}

// send takes over a chunk, and returns an empty buffer for the next.
func (w *writer) send(chunk []byte) (buffer []byte) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if len(chunk) == 0 || w.err != nil {
		return chunk[:0]
	}
	w.chunks, w.backlog = append(w.chunks, chunk), w.backlog+len(chunk)
	if w.backlog >= maxBacklog/2 { // Waking it for each chunk would add a tenth to a save.
		w.changed.Broadcast()
	}
	last := len(w.spare) - 1
	if last < 0 {
		return make([]byte, 0, chunkSize+chunkSize/4)
	}
	buffer, w.spare = w.spare[last], w.spare[:last]
	return buffer
}

// end commits the file once the chunks have been written.
func (w *writer) end() { w.update(func() { w.ended = true }) }

// abort drops the file, unless that is too late.
func (w *writer) abort() {
	w.update(func() {
		if !w.over {
			w.err = ErrCancelled
		}
	})
}

func (w *writer) update(change func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	change()
	w.changed.Broadcast()
}

func (w *writer) unwritten() int {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.backlog
}

func (w *writer) isBehind() bool { return w.unwritten() > maxBacklog }

func (w *writer) result() (over bool, err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.over, w.err
}

func (w *writer) failed() bool {
	_, err := w.result()
	return err != nil
}

// await waits until the writer is over, or has caught up and can be given more.
func (w *writer) await() {
	w.mu.Lock()
	defer w.mu.Unlock()
	for !w.over && (w.ended || w.backlog > maxBacklog/2) {
		w.changed.Wait()
	}
}
