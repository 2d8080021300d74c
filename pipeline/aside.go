package pipeline

import "tracekit/reconcile"

const (
	// asideBatch is how many jobs are handed over at once.
	asideBatch = 256
	// largeOutput is the size of a result that ends a batch, which bounds the memory of those that wait.
	largeOutput = 16 << 10
)

// An aside does jobs in order, on a goroutine of its own.
type aside struct {
	batch   []func()
	batches chan []func()
	done    chan struct{}
}

// WorkAside moves all that follows the engine to another goroutine: the guard,
// the mask, the ledger and OnVerdict. They keep their order, so the results are
// the same. From now on the caller must not change an input that it has given,
// and may not call [Pipeline.Next].
func (p *Pipeline) WorkAside() {
	p.aside = &aside{batches: make(chan []func(), 8), done: make(chan struct{})}
	go p.aside.run()
}

// later does a job that the engine does not wait for.
func (p *Pipeline) later(job func()) {
	a := p.aside
	if a == nil {
		job()
		return
	}
	a.batch = append(a.batch, job)
	if len(a.batch) == asideBatch {
		a.handOver()
	}
}

func (a *aside) handOver() {
	a.batches <- a.batch
	a.batch = make([]func(), 0, asideBatch)
}

func (a *aside) run() {
	defer close(a.done)
	for batch := range a.batches {
		for _, job := range batch {
			job()
		}
	}
}

// rejoin waits for the jobs so far, and has later ones done at once.
func (p *Pipeline) rejoin() {
	if p.aside == nil {
		return
	}
	p.aside.handOver()
	close(p.aside.batches)
	<-p.aside.done
	p.aside = nil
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
