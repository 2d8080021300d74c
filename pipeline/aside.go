package pipeline

import "tracekit/reconcile"

// An aside masks and reports verdicts beside the engine, in order. In a batch
// with no ledger that is half of the work.
type aside struct {
	batch   []*reconcile.Verdict
	batches chan []*reconcile.Verdict
	result  chan error
}

func startAside(o Options) *aside {
	a := &aside{batches: make(chan []*reconcile.Verdict, 8), result: make(chan error)}
	go func() {
		var err error
		for batch := range a.batches {
			for _, v := range batch {
				if o.Brief {
					v = brief(v)
				}
				if err == nil {
					err = o.OnVerdict(o.Records.Mask.Verdict(v))
				}
			}
		}
		a.result <- err
	}()
	return a
}

// brief leaves out what a summary does not show, which then needs no mask.
func brief(v *reconcile.Verdict) *reconcile.Verdict {
	if (v.Label == reconcile.Confirmed || v.Label == reconcile.None) && len(v.Findings) == 0 {
		return &reconcile.Verdict{ID: v.ID, Label: v.Label, Reason: v.Reason, Time: v.Time, Agent: v.Agent, Session: v.Session, Call: v.Call}
	}
	short := *v
	short.Effects = nil
	return &short
}

func (a *aside) add(v *reconcile.Verdict) {
	if a.batch = append(a.batch, v); len(a.batch) == 32 {
		a.batches <- a.batch
		a.batch = nil
	}
}

// close waits for the verdicts so far. It does nothing for a nil aside.
func (a *aside) close() error {
	if a == nil {
		return nil
	}
	a.batches <- a.batch
	close(a.batches)
	return <-a.result
}
