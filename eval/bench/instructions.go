package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"time"

	"tracekit/sensor/kernel"
)

func init() {
	measurements = append(measurements, measurement{name: "instructions", take: (*bench).instructions, optional: true})
}

// A tally holds the instructions for one operation of a storm.
type tally struct {
	storm string
	plain float64 // of the storm's own thread, untraced
	hooks float64 // added to that thread
	own   float64 // of the tracer's processes
}

// instructions runs in a guest whose clock counts them.
func (b *bench) instructions() (rows []row, err error) {
	if _, err := os.Stat(guestMark); err != nil {
		return nil, errors.New("it needs -guest, as some tracers affect the whole system")
	}
	tracers := []tracer{
		tracekit(kernel.Fentry), emptyPrograms(kernel.Fentry), tracekit(kernel.Tracepoint), emptyPrograms(kernel.Tracepoint),
	}
	if *tetragon != "" {
		tracers = append(tracers, tetragonTracer())
	}
	if *auditd { // last, as auditing slows every later process a little, even with no rules
		tracers = append(tracers, auditdTracer())
	}
	// The storm with effects comes last, so that no work on them is put down to another.
	storms := []workload{sized("unwatched", 2000), sized("read", 10_000), sized("file", 4000)}
	plain := make([]time.Duration, len(storms))
	for i := range storms {
		storms[i].ownCPU = true
		if plain[i], err = storms[i].run(b); err != nil {
			return nil, err
		}
	}
	tallies := map[string][]tally{}
	for _, t := range tracers {
		_, err := b.under(t, func() error {
			for i, w := range storms {
				counted, err := b.tally(w, plain[i])
				if err != nil {
					return err
				}
				tallies[t.name] = append(tallies[t.name], counted)
				rows = append(rows, counted.row(t.name))
			}
			return nil
		})
		if err == nil && t.name == tetragonName {
			var kept row
			kept, err = b.keptByTetragon(storms[len(storms)-1])
			rows = append(rows, kept)
		}
		if err != nil {
			return rows, fmt.Errorf("under %s: %w", t.name, err)
		}
	}
	rows = append(rows, besideTetragon(tallies, kernel.Fentry, 1.0/6)...)
	return append(rows, besideTetragon(tallies, kernel.Tracepoint, 0)...), nil
}

// tally runs a storm under the tracer that is running.
func (b *bench) tally(w workload, plain time.Duration) (tally, error) {
	before := cpuTime(b.tracing)
	traced, err := w.run(b)
	if w.name == "file" {
		time.Sleep(10 * time.Second) // for work that a tracer puts off; the guest skips idle time
	}
	each := func(d time.Duration) float64 { return float64(d) / float64(w.count) }
	return tally{w.name, each(plain), each(traced - plain), each(settle(b.tracing) - before)}, err
}

func (t tally) row(tracer string) row {
	note := fmt.Sprintf("%.0f instructions, %.0f more in hooks, %.0f in the tracer", t.plain, t.hooks, t.own)
	return row{t.storm + ", " + tracer, "untraced", 1 + t.hooks/t.plain, 0, note}
}

// keptByTetragon counts a file storm's effects in the export, which tells of no drops.
// A dropped event costs less than a kept one, so any drop spoils the comparison.
func (b *bench) keptByTetragon(storm workload) (row, error) {
	export, err := os.ReadFile(b.output("log"))
	kept, made := 0, effectsPerFile*storm.count
	for line := range bytes.Lines(export) {
		if bytes.Contains(line, []byte(stormFilePrefix)) {
			kept++
		}
	}
	note := fmt.Sprintf("%d of %d", kept, made)
	if err == nil && kept != made {
		err = fmt.Errorf("it exported %s effects: try a smaller -scale", note)
	}
	return row{"  effects exported", "those made", float64(kept) / float64(made), 0, note}, err
}

// besideTetragon sets what a hook set adds against what Tetragon does, if that was measured.
func besideTetragon(tallies map[string][]tally, hooks string, target float64) (rows []row) {
	for i, theirs := range tallies[tetragonName] {
		ours := tallies[hooks][i]
		work := "added to " + ours.storm + " by " + hooks
		rows = append(rows, row{work, "Tetragon's", ours.hooks / theirs.hooks, target, ""})
		if ours.storm == "file" {
			whole := (ours.hooks + ours.own) / (theirs.hooks + theirs.own)
			rows = append(rows, row{"  with the tracer's own", "Tetragon's", whole, target, ""})
		}
	}
	return rows
}
