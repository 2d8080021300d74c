package pipeline

import (
	"slices"
	"time"

	"tracekit/internal/record"
	"tracekit/internal/redact"
	"tracekit/reconcile"
	"tracekit/sensor"
	"tracekit/signer/ledger"
	"tracekit/signer/session"
	"tracekit/transcript"
)

// salvageTime is longer than an agent may take to write down what it did.
const salvageTime = 75 * time.Second

// A salvage judges what a killed watch left unsettled. A pipeline of its own
// takes that watch's last effects from the ledger, and then for a while the same
// inputs as the new watch. Of its verdicts only those that the ledger lacks are kept.
type salvage struct {
	*Pipeline
	census *census
	// from and to bound the effects.
	from, to time.Time
	// stored holds the roots that the ledger has, and replayed gives each of
	// them under the name that it got this time.
	stored, replayed map[string]*storedRoot
	// started is set once a watch's start has been read. Each root after that is
	// known from its beginning, and has a last resort in case the replay misses it.
	started     bool
	lastResorts []*reconcile.Verdict
	// judged holds the calls that have a final verdict, and ended says when each call did.
	judged map[callID]bool
	ended  map[callID]time.Time
	// tainted reports whether the watch holds a file to be tainted.
	tainted func(path string) bool
}

type callID struct{ session, id string }

type storedRoot struct {
	name string
	// open is set when it has effects that no final verdict followed.
	open, gap bool
	// labelled is set when some verdict lists it.
	labelled bool
}

// prepareSalvage readies one for the entries, as configuration must precede all effects.
func (l *Live) prepareSalvage() {
	from := l.Predecessor.Milestone
	s := &salvage{
		census: newCensus(l.Profiles), from: from.Time, to: from.Time, tainted: l.Taints.has,
		stored: map[string]*storedRoot{}, replayed: map[string]*storedRoot{}, judged: map[callID]bool{}, ended: map[callID]time.Time{},
	}
	o := l.Options
	o.Records, o.Taints = record.NewWriter(nil), nil
	taints := map[string][]reconcile.Taint{} // by the action that caused them
	o.OnVerdict = func(v *reconcile.Verdict) error {
		caused := taints[v.ID]
		if !s.restore(v) {
			return nil
		}
		for _, name := range v.Roots {
			s.stored[name].labelled = true
		}
		l.publish(v)
		// A file tool taints only once it is judged, so the killed watch never did.
		for _, t := range caused {
			if t.By = v.ID; !hasCutCommand(v) {
				l.engine.AddTaint(t)
			}
		}
		return nil
	}
	s.Pipeline, _ = newWithTaints(o, l.config.Taints) // it stores nothing, so it cannot fail
	s.onTaint = func(t reconcile.Taint) { taints[t.By] = append(taints[t.By], t) }
	s.launches.found, l.salvage = l.launched, s
	// The readers will send again the calls that are stored. Salvage meets any error too.
	_ = l.Predecessor.Records(func(stored ledger.Record) error {
		if !session.IsTopic(stored.Topic) {
			return nil
		}
		r, err := record.Decode(stored)
		if err == nil && r.Call != nil {
			l.told.news(r.Call)
		}
		return err
	})
}

// begin starts the killed watch again at its milestone.
func (s *salvage) begin(from Milestone, coverage sensor.Coverage) {
	s.Effect(&sensor.Effect{Kind: sensor.Start, Time: s.from, Coverage: &coverage})
	s.addPlaceholders(from.Placeholders)
	for _, e := range from.Processes {
		e.Time = s.from
		s.census.note(&e, s.Effect(&e))
	}
	for _, e := range from.Inherited {
		s.census.note(&e, reconcile.Place{Root: "inherited"})
	}
}

func (s *salvage) entry(e *transcript.Entry) {
	if s == nil {
		return
	}
	if e.Call != nil {
		s.ended[callID{e.Call.Session, e.Call.ID}] = e.Call.Ended
	}
	s.Entry(e)
}

// take takes the killed watch's next record.
func (s *salvage) take(r *record.Record) {
	switch {
	case r.Effect != nil && r.Effect.Kind == sensor.Start:
		s.started = true
	case r.Effect != nil && r.Effect.Kind != sensor.Stop && !r.Effect.Time.Before(s.from):
		s.replay(r.Effect, r.Root)
	case r.Blind != nil && r.Blind.Count > 0 && r.Blind.To.After(s.from):
		s.Effect(&sensor.Effect{Kind: sensor.Loss, Time: r.Blind.To, Loss: &sensor.LossDetail{Kinds: sensor.AllKinds, Since: r.Blind.From, Cause: r.Blind.Cause}})
	case r.Verdict != nil:
		v, call := r.Verdict, callID{r.Verdict.Session, r.Verdict.Call}
		s.judged[call] = s.judged[call] || v.Final()
		for _, name := range v.Roots {
			root := s.root(name)
			root.labelled, root.open, root.gap = true, !v.Final(), root.gap || v.Label == reconcile.Gap
		}
	}
}

func (s *salvage) root(name string) *storedRoot {
	if s.stored[name] == nil {
		s.stored[name] = &storedRoot{name: name}
	}
	return s.stored[name]
}

func (s *salvage) replay(e *sensor.Effect, name string) {
	if s.started && name != "" && s.stored[name] == nil {
		did := reconcile.Describe(e)
		s.lastResorts = append(s.lastResorts, &reconcile.Verdict{
			ID: name, Label: reconcile.Unevaluable, Reason: reconcile.NotWatching, Time: e.Time, UID: e.UID, Summary: did, Did: did,
			Rule: "the service was killed before it had judged this", Roots: []string{name}, Effects: []sensor.Effect{*e},
		})
	}
	root := s.root(name)
	var masked, cut bool
	if e.Argv, masked, cut = redact.ReadBack(e.Argv); masked {
		e.Flags |= sensor.Masked
	}
	if cut {
		e.Fidelity = sensor.Cut
	}
	if _, masked, cut := redact.ReadBack([]string{e.Path, e.To}); masked || cut {
		e.Flags |= sensor.Unresolved
	}
	root.open, s.to = true, e.Time
	at := s.Effect(e)
	s.census.note(e, at)
	if _, seen := s.replayed[at.Root]; !seen {
		// An action that is replayed from its beginning has its old name. Only an
		// agent's change of a file is named by a count, and then begins with that change.
		if change := sensor.FileKinds.Has(e.Kind) && at.Agent != (sensor.ProcessID{}) && !at.Own; at.Root != name && !change {
			root = nil
		}
		s.replayed[at.Root] = root
	}
}

// effect takes one of the new watch's.
func (s *salvage) effect(e *sensor.Effect) {
	if s != nil && e.Kind != sensor.Start && e.Kind != sensor.Running {
		s.Effect(e)
	}
}

// restore gives a verdict the ledger's names, and reports whether the ledger lacks it.
func (s *salvage) restore(v *reconcile.Verdict) (lacking bool) {
	v.Notes = append(slices.Clip(v.Notes), "the service was killed meanwhile, and judged this from the ledger")
	call := callID{v.Session, v.Call}
	if len(v.Roots) == 0 {
		// A call that ended later is the new watch's.
		return v.Call != "" && !s.judged[call] && !v.Time.Before(s.from) && !v.Time.After(s.to) && !s.ended[call].After(s.to)
	}
	names := v.Roots
	v.Roots = nil
	for _, name := range names {
		root, old := s.replayed[name]
		if old && (root == nil || root.gap) {
			return false
		}
		if !old {
			continue
		}
		if v.Roots, lacking = append(v.Roots, root.name), lacking || root.open; v.ID == name {
			v.ID = root.name
		}
	}
	if ended := s.ended[call]; lacking && v.Call != "" && (ended.IsZero() || ended.After(s.to)) {
		v.ID = v.Roots[0] // the new watch judges this call too, under the call's own id
	}
	if hasCutCommand(v) && v.Reason == reconcile.Mismatch || v.Label == reconcile.Gap && v.Tainted != "" && !s.tainted(v.Tainted) {
		v.Label, v.Reason, v.Rule = reconcile.Unevaluable, reconcile.Truncated, "the ledger has only the start of a command line"
		v.Suggest, v.Tainted = "", ""
	}
	return lacking
}

// hasCutCommand reports that the ledger kept only the start of a command line. With
// that a call can bind to the wrong one, and honest work can seem to taint a file.
func hasCutCommand(v *reconcile.Verdict) bool {
	return slices.ContainsFunc(v.Effects, func(e sensor.Effect) bool { return e.Kind == sensor.Exec && e.Fidelity == sensor.Cut })
}

// Salvage sees to the actions that a killed predecessor left unsettled. Call it
// once, after [Live.Ready]. It reports whether this watch goes on seamlessly
// from that one's last stored effect. After an error it can go on all the same.
func (l *Live) Salvage() (seamless bool, err error) {
	s := l.salvage
	if s == nil {
		return false, nil
	}
	before, freed := l.Predecessor, l.Predecessor.Freed
	if l.began.Sub(before.FreedBefore).Abs() < l.began.Sub(freed).Abs() {
		freed = before.FreedBefore
	}
	seamless = l.Sensor.Resumed() && l.began.Sub(freed).Abs() < clockError // else the clock has stepped
	s.begin(before.Milestone, l.Sensor.Coverage())
	var again overlap
	if err := before.Records(record.Decoding(func(r *record.Record) error {
		if r.Effect != nil && seamless && r.Effect.Time.After(freed) {
			again.add(r.Effect)
		}
		s.take(r)
		return nil
	})); err != nil {
		l.salvage = nil
		return false, err
	}
	if s.launches.found = func(agentLaunch) {}; before.Freed.After(s.to) {
		s.to = before.Freed
	}
	if l.Sensor.Resumed() {
		l.inherited = s.census.list(l.Records.Mask, true)
		l.addPlaceholders(s.engine.Placeholders())
	}
	if seamless {
		l.overlap, l.began = again, s.to
		return true, nil
	}
	read := time.Now()
	l.Ready() // for the settings that the agents were started with
	s.Effect(&sensor.Effect{Kind: sensor.Stop, Time: s.to})
	s.Tick(read)
	l.endSalvage()
	return false, nil
}

// tickSalvage follows the watch's own tick.
func (l *Live) tickSalvage(now time.Time) {
	if l.salvage == nil {
		return
	}
	if l.salvage.Tick(now); now.Sub(l.salvage.to) > salvageTime {
		l.endSalvage()
	}
}

func (l *Live) endSalvage() {
	s := l.salvage
	if l.salvage = nil; s == nil {
		return
	}
	l.warn(s.Close(nil))
	for _, v := range s.lastResorts {
		if !s.stored[v.ID].labelled {
			l.publish(v)
		}
	}
}
