package process

import (
	"fmt"
	"os"
	"runtime/metrics"
)

// SystemMemory returns the bytes of physical memory in the machine, if the system has /proc.
func SystemMemory() (bytes int64, ok bool) {
	meminfo, err := os.ReadFile("/proc/meminfo")
	if err != nil {
		return 0, false
	}
	var kilobytes int64
	_, err = fmt.Sscanf(string(meminfo), "MemTotal: %d kB", &kilobytes)
	return kilobytes << 10, err == nil
}

// Heap returns the bytes of the objects on the Go heap, with those that are yet to be collected.
func Heap() int64 {
	sample := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	metrics.Read(sample)
	return int64(sample[0].Value.Uint64())
}
