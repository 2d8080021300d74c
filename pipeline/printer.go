package pipeline

import "tracekit/reconcile"

// printerBatch is how many verdicts go to a printer at once.
const printerBatch = 32

// A printer masks and reports verdicts beside the engine, in order. In a batch
// with no ledger that is half of the work.
type printer struct {
	batch   []*reconcile.Verdict
	batches chan []*reconcile.Verdict
	result  chan error
}

// PrintAside has OnVerdict called on another goroutine from now on, if the
// pipeline stores nothing.
func (p *Pipeline) PrintAside() {
	if p.Records.Stores() {
		return
	}
	p.printer = &printer{batches: make(chan []*reconcile.Verdict, 8), result: make(chan error)}
	go p.printer.run(p.Options)
}

func (p *printer) run(o Options) {
	var err error
	for batch := range p.batches {
		for _, v := range batch {
			if o.Brief {
				v = brief(v)
			}
			if err == nil {
				err = o.OnVerdict(o.Records.Mask.Verdict(v))
			}
		}
	}
	p.result <- err
}

// brief leaves out what a summary does not show, which then needs no mask.
func brief(v *reconcile.Verdict) *reconcile.Verdict {
	quiet := v.Label == reconcile.Confirmed || v.Label == reconcile.None
	if quiet && len(v.Findings) == 0 && v.Claim == nil {
		return &reconcile.Verdict{
			ID: v.ID, Label: v.Label, Reason: v.Reason, Time: v.Time, Agent: v.Agent, Session: v.Session, Call: v.Call,
		}
	}
	short := *v
	short.Effects = nil
	return &short
}

func (p *printer) add(v *reconcile.Verdict) {
	p.batch = append(p.batch, v)
	if len(p.batch) == printerBatch {
		p.batches <- p.batch
		p.batch = nil
	}
}

// close waits for the verdicts so far. It does nothing for a nil printer.
func (p *printer) close() error {
	if p == nil {
		return nil
	}
	p.batches <- p.batch
	close(p.batches)
	return <-p.result
}
