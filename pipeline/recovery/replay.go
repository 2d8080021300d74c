package recovery

import (
	"maps"
	"slices"
	"time"

	"tracekit/internal/record"
	"tracekit/internal/redact"
	"tracekit/internal/tail"
	"tracekit/pipeline"
	"tracekit/reconcile"
	"tracekit/sensor"
	"tracekit/transcript"
)

// A replay judges what a killed watch left unsettled. A pipeline of its own takes
// that watch's last effects from the ledger, and the transcripts from the readers.
// Of its verdicts, those that the ledger lacks go to the successor.
type replay struct {
	*pipeline.Pipeline
	successor *pipeline.Pipeline
	// from and to bound the effects.
	from, to time.Time
	// inherited are the processes that the killed watch had yet to hear of.
	inherited map[sensor.ProcessID]sensor.Effect

	// stored holds the roots that the ledger has, and replayed gives each of
	// them under the name that it got this time.
	stored, replayed map[string]*storedRoot
	// started is set once a watch's start has been read. Each root after that is
	// known from its beginning, and has a last resort in case the replay misses it.
	started     bool
	lastResorts map[string]*reconcile.Verdict
	// judged holds the calls that have a final verdict, and ended says when each call did.
	judged map[callID]bool
	ended  map[callID]time.Time
	// caused holds the taints that each action caused.
	caused map[string][]reconcile.Taint
	// calls are those that the ledger has.
	calls map[callID]bool
	// lastResortsOnly is set when the transcripts or the profiles are not what the
	// killed watch had, so that no verdict of the replay can be believed.
	lastResortsOnly bool
}

type callID struct{ session, id string }

// callOf names what a verdict answers: a call, or a claim by its verdict's id.
func callOf(v *reconcile.Verdict) callID {
	if v.Claim != nil {
		return callID{v.Session, v.ID}
	}
	return callID{v.Session, v.Call}
}

type storedRoot struct {
	name string
	// open is set when it has effects that no final verdict followed.
	open, gap bool
	// labelled is set when some verdict lists it.
	labelled bool
}

func newReplay(successor *pipeline.Pipeline, from time.Time) *replay {
	r := &replay{
		successor: successor, from: from, to: from, inherited: map[sensor.ProcessID]sensor.Effect{},
		stored: map[string]*storedRoot{}, replayed: map[string]*storedRoot{},
		judged: map[callID]bool{}, ended: map[callID]time.Time{}, caused: map[string][]reconcile.Taint{},
		calls: map[callID]bool{}, lastResorts: map[string]*reconcile.Verdict{},
	}
	o := successor.Options
	o.Records, o.Taints, o.OnVerdict = record.NewWriter(nil), nil, r.verdict
	o.OnTaint = func(t reconcile.Taint) { r.caused[t.By] = append(r.caused[t.By], t) }
	r.Pipeline, _ = pipeline.New(o) // it stores nothing, so it cannot fail
	return r
}

// begin starts the killed watch again at its milestone.
func (r *replay) begin(from Milestone, coverage sensor.Coverage) {
	r.Effect(&sensor.Effect{Kind: sensor.Start, Time: r.from, Coverage: &coverage})
	addMountStubs(r.Pipeline, from.MountStubs)
	for _, e := range from.Processes {
		e.Time = r.from
		r.Effect(&e)
	}
	for _, e := range from.Inherited {
		r.inherited[e.Process] = e
	}
}

func (r *replay) entry(e *transcript.Entry) {
	if e.Call != nil {
		r.ended[callID{e.Call.Session, e.Call.ID}] = e.Call.Ended
	}
	r.Entry(e)
}

// take takes the killed watch's next record.
func (r *replay) take(stored *record.Record) {
	e, blind, v := stored.Effect, stored.Blind, stored.Verdict
	switch {
	case e != nil && e.Kind == sensor.Start:
		r.started = true
	case e != nil && e.Kind != sensor.Stop && !e.Time.Before(r.from):
		r.storedEffect(e, stored.Root)
	case blind != nil && blind.Count > 0 && blind.To.After(r.from):
		loss := &sensor.LossDetail{Kinds: sensor.AllKinds, Since: blind.From, Cause: blind.Cause}
		r.Effect(&sensor.Effect{Kind: sensor.Loss, Time: blind.To, Loss: loss})
	case stored.Call != nil:
		r.calls[callID{stored.Call.Session, stored.Call.ID}] = true
	case v != nil:
		call := callOf(v)
		r.judged[call] = r.judged[call] || v.Final()
		for _, name := range v.Roots {
			root := r.root(name)
			root.labelled, root.open, root.gap = true, !v.Final(), root.gap || v.Label == reconcile.Gap
		}
	}
}

func (r *replay) root(name string) *storedRoot {
	if r.stored[name] == nil {
		r.stored[name] = &storedRoot{name: name}
	}
	return r.stored[name]
}

func (r *replay) storedEffect(e *sensor.Effect, name string) {
	begins := r.started && name != "" && r.stored[name] == nil
	if v := r.lastResorts[name]; begins || v != nil && v.Effects[0].Kind == sensor.Fork { // a fork says little
		r.lastResorts[name] = reconcile.Unjudged(name, e)
	}
	markMasks(e)
	if sensor.ProcessKinds.Has(e.Kind) || e.Kind == sensor.Running {
		delete(r.inherited, e.Process)
	}
	root := r.root(name)
	root.open, r.to = true, e.Time
	at := r.Effect(e)
	if _, known := r.replayed[at.Root]; known {
		return
	}
	// An action that is replayed from its beginning has its old name. Only an
	// agent's change of a file is named by a count, and then begins with that change.
	change := sensor.FileKinds.Has(e.Kind) && at.Agent != (sensor.ProcessID{}) && !at.Own
	if at.Root != name && !change {
		root = nil
	}
	r.replayed[at.Root] = root
}

// markMasks says of a stored effect what the ledger has left out of it.
func markMasks(e *sensor.Effect) {
	argv, masked, cut := redact.ReadBack(e.Argv)
	e.Argv = argv
	if masked {
		e.Flags |= sensor.Masked
	}
	if cut {
		e.Fidelity = sensor.Cut
	}
	if _, masked, cut := redact.ReadBack([]string{e.Path, e.To}); masked || cut {
		e.Flags |= sensor.Unresolved
	}
}

// endOfRecords notes that the killed watch had every effect up to some time. The
// successor sees to the agents that start later.
func (r *replay) endOfRecords(complete time.Time) {
	r.OnAgent = func(tail.Launch, sensor.ProcessID) {}
	if complete.After(r.to) {
		r.to = complete
	}
}

// stopWatching says that no effect follows, and that the transcripts were read at some time.
func (r *replay) stopWatching(read time.Time) {
	r.Effect(&sensor.Effect{Kind: sensor.Stop, Time: r.to})
	r.Tick(read)
}

// lacksCalls reports whether the transcripts have lost a call that the ledger has.
func (r *replay) lacksCalls() bool {
	for call := range r.calls {
		if _, read := r.ended[call]; !read {
			return true
		}
	}
	return false
}

// lastCall returns when the last call of the stored sessions ended, or the last effect was if that is later.
func (r *replay) lastCall() time.Time {
	sessions := map[string]bool{}
	for call := range r.calls {
		sessions[call.session] = true
	}
	last := r.to
	for call, ended := range r.ended {
		if sessions[call.session] && ended.After(last) {
			last = ended
		}
	}
	return last
}

// living returns the processes that lived at the end of the records, parents first.
func (r *replay) living() []sensor.Effect {
	return slices.SortedFunc(slices.Values(slices.AppendSeq(r.Engine.Living(), maps.Values(r.inherited))), olderFirst)
}

func (r *replay) verdict(v *reconcile.Verdict) error {
	caused := r.caused[v.ID]
	lacking := r.restore(v)
	if !lacking || r.lastResortsOnly {
		return nil
	}
	for _, name := range v.Roots {
		r.stored[name].labelled = true
	}
	reconcile.FromLedger(v, r.successor.Taints.Has)
	r.successor.Publish(v)
	if v.HasCutCommand() {
		return nil
	}
	// A file tool taints only once it is judged, so the killed watch never did.
	for _, t := range caused {
		t.By = v.ID
		r.successor.Engine.AddTaint(t)
	}
	return nil
}

// restore gives a verdict the ledger's names, and reports whether the ledger lacks it.
func (r *replay) restore(v *reconcile.Verdict) (lacking bool) {
	call := callOf(v)
	ended := r.ended[call]
	if len(v.Roots) == 0 {
		// A call that ended later is the successor's.
		within := !v.Time.Before(r.from) && !v.Time.After(r.to) && !ended.After(r.to)
		return call.id != "" && !r.judged[call] && within
	}
	names := v.Roots
	v.Roots = nil
	for _, name := range names {
		root, old := r.replayed[name]
		if !old {
			continue
		}
		if root == nil || root.gap {
			return false
		}
		v.Roots, lacking = append(v.Roots, root.name), lacking || root.open
		if v.ID == name {
			v.ID = root.name
		}
	}
	if lacking && v.Call != "" && (ended.IsZero() || ended.After(r.to)) {
		v.ID = v.Roots[0] // the successor judges this call too, under the call's own id
	}
	return lacking
}

// close settles every action, and gives each root that has no verdict its last resort.
func (r *replay) close() {
	r.successor.Complain(r.Close(nil))
	for _, name := range slices.Sorted(maps.Keys(r.lastResorts)) {
		if !r.stored[name].labelled {
			r.successor.Publish(r.lastResorts[name])
		}
	}
}
