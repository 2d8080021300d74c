package query

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"tracekit/internal/catalog"
	"tracekit/internal/record"
	"tracekit/reconcile"
	"tracekit/report"
	"tracekit/sensor"
	"tracekit/signer/ledger"
	"tracekit/signer/session"
)

// A match is the last verdict of an action that an id may stand for.
type match struct {
	source  *source
	verdict *reconcile.Verdict
}

// lookUp finds an action by its id, the start of its id, or its call's id.
func (r *reader) lookUp(id string) (match, error) {
	if id == "" {
		return match{}, errors.New("an action's id cannot be empty")
	}
	var matches []match
	damage := ""
	for _, s := range r.sources {
		verdicts, err := s.lookUp(id, &r.Filter)
		if err != nil {
			return match{}, err
		}
		for _, v := range verdicts {
			v.Host = s.host
			matches = append(matches, match{s, v})
		}
		if len(s.Damage) > 0 {
			damage = fmt.Sprintf(" (the ledger is damaged: %v)", s.Damage[0])
		}
	}
	slices.SortFunc(matches, func(a, b match) int { return strings.Compare(a.verdict.ID, b.verdict.ID) })
	matches = slices.CompactFunc(matches, func(a, b match) bool { return a.verdict.ID == b.verdict.ID })
	switch len(matches) {
	case 0:
		return match{}, fmt.Errorf("no such action in %s: %s%s", r.dir, report.Text(id), report.Text(damage))
	case 1:
		return matches[0], nil
	}
	first, second := report.Text(matches[0].verdict.ID), report.Text(matches[1].verdict.ID)
	return match{}, fmt.Errorf("%s could be %d actions, such as %s and %s", id, len(matches), first, second)
}

func (s *source) lookUp(id string, f *Filter) (verdicts []*reconcile.Verdict, err error) {
	unchecked, _, err := s.unchecked()
	if err != nil {
		return nil, err
	}
	for _, u := range unchecked {
		if strings.HasPrefix(u.ID(), id) && (len(u.Users) == 0 || slices.ContainsFunc(u.Users, f.admitsUser)) {
			verdicts = append(verdicts, u.Verdict())
		}
	}
	last, text := map[string]*reconcile.Verdict{}, plainPart(id)
	for _, segment := range slices.Backward(s.Segments) {
		part, err := s.Find(segment, catalog.IDKeys(id))
		if err != nil {
			return nil, err
		}
		var here []*reconcile.Verdict
		err = part.Read(func(stored ledger.Record) error {
			if !bytes.HasPrefix(stored.Data, []byte(record.VerdictPrefix)) || !bytes.Contains(stored.Data, text) {
				return nil
			}
			if r, err := record.Decode(stored); err == nil && r.Verdict != nil {
				here = append(here, r.Verdict)
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
		for _, v := range slices.Backward(here) {
			named := strings.HasPrefix(v.ID, id) || v.Call == id
			if named && last[v.ID] == nil && f.admitsUser(v.UID) && f.admitsSession(v.Session) {
				last[v.ID] = v
				verdicts = append(verdicts, v)
			}
		}
		if whole := last[id]; whole != nil {
			return []*reconcile.Verdict{whole}, nil
		}
	}
	return verdicts, nil
}

// effectsOf calls fn, in order, for the effects under some roots, whose verdicts lie within times.
func (s *source) effectsOf(roots []string, times catalog.Times, fn effectFunc) error {
	topics := session.Topics{}
	for _, root := range roots {
		topics[session.RootTopic(root)] = true
	}
	parts, err := s.FindTopics(topics, times)
	if err != nil {
		return err
	}
	for _, part := range parts {
		if err := readEffects(part, fn, func(r ledger.Record) bool { return topics[r.Topic] }); err != nil {
			return err
		}
	}
	return nil
}

func (r *reader) explain(w io.Writer) (Result, error) {
	if len(r.IDs) != 1 {
		return Result{}, errors.New("name one action to explain")
	}
	m, err := r.lookUp(r.IDs[0])
	if err != nil {
		return Result{}, err
	}
	v := m.verdict
	x := &report.Explanation{Verdict: *v}
	if ack := r.acks[ackKey{v.Host, asSeen(v)}]; ack != nil {
		x.Seen = &report.Seen{By: ack.By, Time: ack.Time, Why: ack.Why}
	}
	times := at(v.Time)
	if v.Ended.After(v.Time) {
		times = times.With(at(v.Ended))
	}
	err = m.source.effectsOf(v.Roots, times, func(_ string, fx *sensor.Effect) {
		if len(x.All) < report.MaxExplained {
			x.All = append(x.All, *fx)
		}
	})
	if err != nil {
		return Result{}, err
	}
	var result Result
	for _, d := range m.source.Damage {
		result.Notices = append(result.Notices, "The ledger is damaged: "+d.String())
		if d.Before.IsZero() || !d.Before.Before(v.Time) {
			result.Status = report.StatusUnchecked
		}
	}
	if r.Format == JSON {
		return result, json.NewEncoder(w).Encode(x)
	}
	return result, x.Print(w, r.Style)
}

// ack finds what the request's ids stand for: each alarm, with all those of the same cause.
func (r *reader) ack() (result Result, err error) {
	for _, id := range r.IDs {
		m, err := r.lookUp(id)
		if err != nil {
			return result, err
		}
		v := m.verdict
		switch {
		case m.source.isMirror():
			return result, errors.New("a mirror takes no records: acknowledge this on its host")
		case v.Label != reconcile.Gap && v.Label != reconcile.Unevaluable && len(v.Findings) == 0:
			return result, fmt.Errorf("%q is no alarm: it is %q, with no finding", v.ID, v.Label)
		}
		result.Acked = append(result.Acked, asSeen(v))
		if v.Cause == "" {
			continue
		}
		same := Filter{Cause: v.Cause, UID: r.Filter.UID, Labels: reconcile.Labels[:2]}
		if err := r.scan(&same, func(_ *source, a located) { result.Acked = append(result.Acked, a.asSeen()) }); err != nil {
			return result, err
		}
	}
	slices.SortFunc(result.Acked, func(a, b record.Acked) int { return strings.Compare(a.ID, b.ID) })
	result.Acked = slices.Compact(result.Acked)
	return result, nil
}
