package query

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"tracekit/fleet/mirror"
	"tracekit/internal/catalog"
	"tracekit/internal/record"
	"tracekit/reconcile"
	"tracekit/report"
	"tracekit/sensor"
	"tracekit/signer/ledger"
	"tracekit/signer/session"
)

// unchecked returns all that a ledger lacks, at any time, and whether a watch is still recording in it.
func (s *source) unchecked() (all []report.Unchecked, recording bool, err error) {
	runs := report.Runs{Shared: slices.ContainsFunc(s.Segments, func(s *catalog.Segment) bool { return s.Served })}
	s.States(runs.Record)
	all = append(runs.Unchecked(), s.unread()...)
	for _, run := range runs.Open() {
		alive := s.alive(run)
		u := run.Unchecked(alive)
		if alive && run.Endless() {
			why := s.stalled(run)
			if why == "" {
				recording = true
				continue
			}
			u.What = "tracekit " + run.Mode + " is not storing what happens: " + why
		}
		all = append(all, u)
	}
	if s.Pruned {
		all = append(all, report.Unchecked{Kind: report.Pruned, To: s.SignedBefore(0), What: "older records were pruned"})
	}
	for _, d := range s.Damage {
		all = append(all, report.Unchecked{Kind: report.Damaged, To: d.Before, What: d.String()})
	}
	alarms, err := mirror.Alarms(s.Dir)
	for _, alarm := range alarms {
		u := report.Unchecked{Kind: report.Lost, What: fmt.Sprintf("%s: %s: %s", alarm.Host, alarm.Kind, alarm.Message)}
		if alarm.Kind.Tampering() {
			u.Kind = report.Rewritten
		}
		all = append(all, u)
	}
	for i := range all {
		all[i].Host = s.host
	}
	return all, recording, err
}

// alive reports whether a run that has no stop is still at work.
func (s *source) alive(run *report.Run) bool {
	switch {
	case run.Over():
		return false
	case s.isMirror():
		return true // its collector raises an alarm once the host falls silent
	case run.Process == "":
		return ledger.Writing(s.Dir)
	}
	return run.Alive()
}

// hasSession reports whether the ledger has records of a session that the filter admits.
func (s *source) hasSession(f *Filter) bool {
	return slices.ContainsFunc(s.Segments, func(segment *catalog.Segment) bool {
		return slices.ContainsFunc(segment.Sessions, func(part catalog.Session) bool { return f.admitsSession(part.ID) })
	})
}

// lostPartOfSession reports whether records of a session that is asked about were pruned from a ledger.
// It may have been resumed long after.
func (r *reader) lostPartOfSession(s *source, f *Filter) bool {
	lost := func(known knownSession) bool { return known.id != "" && s.LostRecordsOf(session.Topic(known.id)) }
	return f.hasSession() && slices.ContainsFunc(r.known(f), lost)
}

// startsWithImport reports whether what is left of the ledger begins with a whole
// run over a log. Its sessions are older than the pruned records, and yet not among them.
func (s *source) startsWithImport() bool {
	states := s.Segments[0].States
	return len(states) > 0 && states[0].Start != nil && states[0].Start.Mode == "reconcile"
}

// cover tells a summary what a ledger lacks of the times that a filter asks about.
func (r *reader) cover(summary *report.Summary, s *source, f *Filter, times catalog.Times) error {
	all, recording, err := s.unchecked()
	if err != nil {
		return err
	}
	elsewhere := f.hasSession() && !s.hasSession(f)
	recent := f.Until.IsZero() || time.Since(f.Until) < time.Minute
	summary.Recording = summary.Recording || recording && !elsewhere && recent
	for _, u := range all {
		from := u.From
		if f.hasSession() {
			from = cmp.Or(u.RunBegan, from)
		}
		ofLedger := u.Kind == report.Damaged || u.Kind == report.Rewritten
		ofOthers := len(u.Users) > 0 && !slices.ContainsFunc(u.Users, f.admitsUser)
		mayBeLast := f.latest && !u.UnderWay && (u.Kind == report.Elsewhere || u.From.UnixMicro() > times.From)
		switch {
		case u.Kind == report.Pruned && r.lostPartOfSession(s, f) && catalog.Between(from, u.To).Overlaps(f.times()):
			r.miss(summary, f, u)
		case ofOthers || elsewhere && !ofLedger && !mayBeLast:
		case u.Kind == report.Elsewhere && f.namesSession():
		case u.Kind == report.Pruned && f.hasSession() && !elsewhere && s.startsWithImport():
		case catalog.Between(from, u.To).Overlaps(times):
			r.miss(summary, f, u)
		case ofLedger:
			summary.Note("The ledger is damaged, though not in the time asked about: " + u.What)
		}
	}
	var source *sensor.Coverage // the last to start before the times
	var mode string             // of the latest run
	s.States(func(state *record.Record) {
		switch {
		case state.Start != nil:
			mode = state.Start.Mode
		case state.Stop != nil && !f.narrows() && f.UID == nil && at(state.Stop.Time).Overlaps(times):
			summary.Unwatched(mode, state.Stop.Totals.Outside)
		case state.Effect == nil || state.Effect.Coverage == nil || elsewhere:
		case at(state.Effect.Time).Overlaps(times):
			summary.Source(*state.Effect.Coverage)
		case state.Effect.Time.UnixMicro() < times.From:
			source = state.Effect.Coverage
		}
	})
	if source != nil {
		summary.Source(*source)
	}
	return nil
}

func at(t time.Time) catalog.Times { return catalog.Times{From: t.UnixMicro(), To: t.UnixMicro()} }

func asSeen(v *reconcile.Verdict) record.Acked {
	return record.Acked{ID: v.ID, Reason: v.Reason, Findings: len(v.Findings)}
}

func (r *reader) miss(summary *report.Summary, f *Filter, u report.Unchecked) {
	ack := r.acks[ackKey{u.Host, asSeen(u.Verdict())}]
	// What concerns several people is not settled for all when one has seen it.
	settled := ack != nil && (!ack.Personal || f.UID != nil || slices.Equal(u.Users, []uint32{ack.UID}))
	if f.New && settled {
		summary.Acknowledged++
	} else {
		summary.Miss(u)
	}
}

// bystander tells a summary what an action that the filter left out means for the answer.
// Lost evidence could have been anyone's, and an alarm in no session could be any session's.
func (r *reader) bystander(summary *report.Summary, s *source, f *Filter, a located) {
	if a.Session != "" || len(f.Labels) > 0 || f.Cause != "" {
		return
	}
	u := report.Unchecked{From: time.UnixMicro(a.Times.From), To: time.UnixMicro(a.Times.To), Host: s.host}
	if f.admitsUser(a.UID) {
		u.Action = a.ID
	}
	switch {
	case a.Reason == reconcile.EventsLost && a.Agent == "":
		u.Kind, u.What = report.Lost, "evidence was lost: see action "+a.ID
	case a.isDoubtful() && f.hasSession() && f.admitsUser(a.UID) && !f.needsEffects():
		u.Kind, u.What = report.Unplaced, fmt.Sprintf("an action in no session is %s: see action %s", a.Reason.Label(), a.ID)
	}
	switch {
	case u.Kind == "" || f.namesSession() && !s.hasSession(f):
	case f.New && r.acks[ackKey{s.host, a.asSeen()}] != nil:
		summary.Acknowledged++
	default:
		summary.Miss(u)
	}
}

// lacking returns the result of a command that lists, and gives no verdict of its own.
func (r *reader) lacking() (result Result, err error) {
	var coverage report.Summary
	for _, s := range r.sources {
		if err := r.cover(&coverage, s, &r.Filter, r.span(&r.Filter)); err != nil {
			return result, err
		}
	}
	result.Status = listed(len(coverage.Unchecked()))
	for _, u := range coverage.Unchecked() {
		result.Notices = append(result.Notices, u.String())
	}
	return result, nil
}
