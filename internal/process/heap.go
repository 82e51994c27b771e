package process

import (
	"context"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

// ReturnIdleHeap gives the buffers of huge requests and replies back to the system soon after
// their use, until the context ends. Go collects when the program allocates, which this one
// seldom does, so they would otherwise stay resident for minutes.
func ReturnIdleHeap(ctx context.Context) {
	const (
		worthwhile = 32 << 20
		quiet      = 1 << 20 // bytes allocated in a second
		maxPause   = 16      // seconds between collections while the heap is really in use
	)
	var allocatedBefore uint64
	ticks := time.Tick(time.Second)
	for pause, waited := 1, 0; ; {
		select {
		case <-ticks:
		case <-ctx.Done():
			return
		}
		held, allocated := heapSizes()
		busy := allocated-allocatedBefore > quiet
		allocatedBefore = allocated
		if busy || held < worthwhile {
			pause, waited = 1, 0
		} else if waited++; waited >= pause {
			debug.FreeOSMemory()
			pause, waited = min(2*pause, maxPause), 0
		}
	}
}

// heapSizes returns the bytes that the Go heap holds, garbage included, and has ever allocated.
func heapSizes() (held, allocated uint64) {
	samples := []metrics.Sample{
		{Name: "/memory/classes/heap/objects:bytes"},
		{Name: "/memory/classes/heap/free:bytes"},
		{Name: "/gc/heap/allocs:bytes"},
	}
	metrics.Read(samples)
	return samples[0].Value.Uint64() + samples[1].Value.Uint64(), samples[2].Value.Uint64()
}
