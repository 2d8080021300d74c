package live_test

import (
	"flag"
	"fmt"
	"io"
	"runtime"
	"testing"
	"testing/synctest"
	"time"

	"tracekit/pipeline/live"
	"tracekit/pipeline/livetest"
	"tracekit/reconcile"
	"tracekit/report"
)

var longCalls = flag.Int("calls", 2000, "how many calls the long watch sees")

// maxLiveHeap leaves room, within 64 MiB, for garbage, the kernel's rings and the program.
const maxLiveHeap = 16 << 20

// The watch is that of "tracekit watch", with a ledger and the default policy. A
// day of a busy host is -calls 242000.
func TestALongWatchStaysSmall(t *testing.T) {
	const perSession, perTurn = 1000, 20
	synctest.Test(t, func(t *testing.T) {
		host, out := new(livetest.Host), report.NewOutput(io.Discard, true)
		o := host.Options()
		o.Pipeline.OnVerdict = func(v *reconcile.Verdict) error {
			out.Count(v)
			return out.Show(v)
		}
		if err := o.Pipeline.UsePolicy(""); err != nil {
			t.Fatal(err)
		}
		watch, err := live.Record(o, t.TempDir()+"/ledger", out.Summary.Record)
		if err != nil {
			t.Fatal(err)
		}
		done := make(chan error)
		go func() { done <- watch.Run() }()
		var peak uint64
		for session := range *longCalls / perSession {
			agent := host.StartAgent()
			for call := range perSession {
				agent.Run(fmt.Sprint("make target", session, "_", call))
				if call%perTurn == 0 {
					agent.EndTurn()
				}
			}
			agent.Exit()
			time.Sleep(time.Second)
			host.Forget()
			if session%10 < 2 {
				peak = max(peak, liveHeap())
			}
		}
		watch.Stop()
		err = <-done
		t.Logf("%d calls: at most %.1f MiB live", *longCalls, float64(peak)/(1<<20))
		if confirmed := out.Summary.Count(reconcile.Confirmed); err != nil || confirmed != *longCalls || peak > maxLiveHeap {
			t.Errorf("%d are confirmed: %v", confirmed, err)
		}
	})
}

func liveHeap() uint64 {
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return stats.HeapAlloc
}
