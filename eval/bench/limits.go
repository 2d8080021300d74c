package main

import (
	"fmt"
	"time"

	"tracekit/internal/record"
	"tracekit/sensor"
)

// flood runs a long file storm, and counts in the ledger what was kept of it.
func (b *bench) flood() error {
	w := workload{"file", int(400_000 * *scale)}
	var took time.Duration
	cost, err := b.under(tracekit(), func() (err error) {
		took, err = w.run(b)
		return err
	})
	if err != nil {
		return err
	}
	var kept, lost uint64
	err = record.Read(b.output("ledger"), func(r *record.Record) error {
		switch e := r.Effect; {
		case e == nil:
		case e.Kind == sensor.Loss:
			lost += e.Count
		case sensor.FileKinds.Has(e.Kind):
			kept += max(e.Count, 1)
		}
		return nil
	})
	made := 3 * w.count
	fmt.Printf("flood: %d file effects in %.1f s, %d in the ledger, %d counted lost; %.3f s of CPU per 100,000; peak RSS %.1f MiB\n",
		made, took.Seconds(), kept, lost, cost.cpu.Seconds()*1e5/float64(made), cost.rssMiB)
	if err == nil && kept+lost != uint64(made) {
		return fmt.Errorf("%d effects are unaccounted for", int64(made)-int64(kept+lost))
	}
	return err
}

func (b *bench) idle() error {
	const span = 10 * time.Second
	cost, err := b.under(tracekit(), func() error {
		time.Sleep(span)
		return nil
	})
	if err == nil {
		fmt.Printf("idle: %.3f%% of a CPU over %v; RSS %.1f MiB; start-up %.2f s\n",
			100*cost.cpu.Seconds()/span.Seconds(), span, cost.rssMiB, cost.startup.Seconds())
	}
	return err
}
