package main

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// tuneForBatch trades memory for speed: up to a point, it collects garbage less often.
func tuneForBatch() {
	debug.SetGCPercent(400)
	limitMemory(120 << 20)
}

// tuneForWatch keeps a process that lives for weeks small.
func tuneForWatch() { limitMemory(28 << 20) }

// tuneForReader collects sooner, which is cheap: little of a reader's memory holds pointers.
func tuneForReader() { debug.SetGCPercent(20) }

// limitMemory has garbage collected in time to stay within a limit. That gives way to
// a job that needs more, as collecting without pause would be worse than being big.
func limitMemory(limit int64) {
	const runtimeOwn = 8 << 20
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetMemoryLimit(max(limit, int64(live[0].Value.Uint64())*3/2+runtimeOwn))
	runtime.AddCleanup(new([32]byte), limitMemory, limit) // again after the next collection
}
