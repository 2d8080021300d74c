package main

import (
	"fmt"
	"time"

	"tracekit/internal/record"
	"tracekit/sensor"
)

// flood runs a long file storm, and counts in the ledger what was kept of it.
func (b *bench) flood() ([]row, error) {
	w := sized("file", 400_000)
	var took time.Duration
	cost, err := b.under(tracekit(""), func() (err error) {
		took, err = w.run(b)
		return err
	})
	if err != nil {
		return nil, err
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
	made := effectsPerFile * w.count
	if err == nil && kept+lost != uint64(made) {
		err = fmt.Errorf("%d effects are unaccounted for", int64(made)-int64(kept+lost))
	}
	note := fmt.Sprintf("%d in %.1f s; %.3f s of CPU for 100,000; peak RSS %.1f MiB",
		made, took.Seconds(), cost.cpu.Seconds()*1e5/float64(made), cost.rssMiB)
	return []row{{"effects kept in a flood", "those made", float64(kept) / float64(made), 0, note}}, err
}

func (b *bench) idle() ([]row, error) {
	const span = 10 * time.Second
	cost, err := b.under(tracekit(""), func() error {
		time.Sleep(span)
		return nil
	})
	note := fmt.Sprintf("over %v; RSS %.1f MiB; start-up %.2f s", span, cost.rssMiB, cost.startup.Seconds())
	return []row{{"idle", "1% of a CPU", 100 * cost.cpu.Seconds() / span.Seconds(), 0, note}}, err
}
