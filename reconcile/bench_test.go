package reconcile

import (
	"fmt"
	"runtime"
	"testing"
	"time"

	"tracekit/sensor"
	"tracekit/transcript"
)

// build scripts one honest call: a make that starts programs, each of which
// changes files. It stores no verdicts, and returns the number of effects.
func (w *world) build(programs, files int) int {
	w.Engine.verdicts.onVerdict = func(v *Verdict) {
		if v.Label == Gap || v.Label == Unevaluable {
			w.Fatalf("%s: %s: %s", v.Label, v.Summary, v.Rule)
		}
	}
	clear(w.roots)
	done := w.sayShell("make")
	sh := w.shell("make")
	top := sh.fork().exec("make")
	fx := sensor.Effect{Parent: top.id, Time: w.now, Argv: []string{"cc", "-c", "x.c"}}
	for range programs {
		w.pids++
		fx.Process, fx.Path = sensor.ProcessID{PID: w.pids}, "/usr/bin/cc"
		for _, fx.Kind = range []sensor.Kind{sensor.Fork, sensor.Exec} {
			w.Effect(&fx)
		}
		for i := range files {
			fx.Kind, fx.Path, fx.File.Ino = sensor.Write, objects[i%len(objects)], uint64(i)
			w.Effect(&fx)
		}
		fx.Kind = sensor.Exit
		w.Effect(&fx)
	}
	top.exit(0)
	sh.exit(0)
	done(transcript.Succeeded, 0)
	w.wait(time.Second)
	return 6 + programs*(3+files)
}

var objects = []string{project + "/build/obj/parser.o", "/tmp/ccX81k2a.s", home + "/.cache/go-build/3f/3f09a1c2-d"}

func BenchmarkEngine(b *testing.B) {
	for _, mix := range []struct{ programs, files int }{{1, 10000}, {100, 10}, {1000, 0}, {1, 1}} {
		b.Run(fmt.Sprintf("programs=%d/files=%d", mix.programs, mix.files), func(b *testing.B) {
			w, effects := newWorld(b, Config{Live: true}).withClaude(), 0
			for b.Loop() {
				effects += w.build(mix.programs, mix.files)
			}
			b.ReportMetric(float64(effects)/b.Elapsed().Seconds(), "effects/s")
		})
	}
}

func TestMemoryIsFlatOverTenTimesTheInput(t *testing.T) {
	heap := func() uint64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return stats.HeapAlloc
	}
	eachMode(t, func(w *world) {
		var sizes []uint64
		for _, calls := range []int{1000, 9000} {
			for range calls {
				w.build(5, 5)
			}
			sizes = append(sizes, heap())
		}
		// The ids of settled calls, which are capped, take the difference.
		if sizes[1] > sizes[0]+1<<20 {
			w.Errorf("the heap grew from %d to %d bytes", sizes[0], sizes[1])
		}
		w.Close()
	})
}
