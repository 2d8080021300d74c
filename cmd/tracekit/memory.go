package main

import (
	"runtime/debug"
	"runtime/metrics"
	"time"
)

// batchMemory is the heap that a batch may use to collect garbage less often.
const batchMemory = 120 << 20

// tuneForBatch trades memory for speed. The limit gives way to an input that
// needs more, as collecting without pause would be worse than being big.
func tuneForBatch() {
	debug.SetGCPercent(400)
	go func() {
		live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		for ; ; time.Sleep(100 * time.Millisecond) {
			metrics.Read(live)
			debug.SetMemoryLimit(max(batchMemory, int64(live[0].Value.Uint64())*7/4))
		}
	}()
}
