// Package judge applies a policy to what an agent did and said.
//
// A [Judge] turns calls and effects into steps, runs the policy's monitors,
// stores the steps that matter, and attaches findings to verdicts. A [Replay]
// checks those records again, and [Try] runs another policy over a ledger.
package judge

import (
	"crypto/rand"
	"strings"
	"time"

	"tracekit/guard/content"
	"tracekit/guard/monitor"
	"tracekit/guard/policy"
	"tracekit/internal/recent"
	"tracekit/internal/record"
	"tracekit/reconcile"
	"tracekit/sensor"
	"tracekit/signer/session"
	"tracekit/transcript"
)

// maxCalls is how many calls are remembered, so that each is one step however
// often a transcript repeats it.
const maxCalls = 1 << 16

// A Judge follows one stream. It is for one goroutine. It reports no failure to
// store: its writer keeps that.
type Judge struct {
	policy   *policy.Policy
	matcher  *policy.Matcher
	monitors *monitor.Set
	records  *record.Writer
	run      string
	stored   int64
	now      time.Time
	several  bool // users are watched
	// check gives the receipt for a call whose result is flagged, or else nil.
	check func(*transcript.Call) *content.Receipt

	calls recent.Marks[action, monitor.Kind] // the last step of each
	step  monitor.Step
	*board
}

// New returns a judge that has seen nothing. It calls reissue with a verdict
// that has gained findings since it was last given to [Judge.Findings].
func New(p *policy.Policy, records *record.Writer, reissue func(*reconcile.Verdict)) *Judge {
	monitors, err := monitor.New(p.Events, p.Monitors())
	if err != nil {
		panic(err) // loading the policy has checked its rules
	}
	j := &Judge{policy: p, matcher: p.Matcher(), monitors: monitors, records: records, run: rand.Text()[:12]}
	j.board = newBoard(p, records.Mask, reissue)
	j.check = p.Injection
	return j
}

// Watch says who is watched. With fewer than two users every input is taken to
// be one user's, as the engine does, whoever owns a transcript's file.
func (j *Judge) Watch(users []record.User) {
	for _, u := range users {
		j.matcher.AddHome(u.Home)
	}
	j.several = len(users) > 1
}

func (j *Judge) user(uid uint32) uint32 {
	if j.several {
		return uid
	}
	return 0
}

// Effect takes the next effect, with its place among the actions.
func (j *Judge) Effect(e *sensor.Effect, place reconcile.Place) {
	if place.Root == "" || e.Kind > sensor.Running {
		return
	}
	events := j.matcher.Effect(e, place)
	if !j.monitors.Wants(monitor.Kind(e.Kind), events) {
		return
	}
	j.step = monitor.Step{Kind: monitor.Kind(e.Kind), Time: e.Time, Events: events, User: j.user(e.UID)}
	j.step.Root, j.step.What = place.Root, j.describe(e)
	if place.Agent != (sensor.ProcessID{}) {
		j.step.Session = place.Agent.String()
	}
	j.take(nil)
}

func (j *Judge) describe(e *sensor.Effect) string {
	if e.Kind == sensor.Exec {
		masked := *e // a secret is known by the option before it
		masked.Argv = j.records.Mask.Argv(e.Argv)
		return j.brief(reconcile.Describe(&masked))
	}
	return j.brief(strings.TrimPrefix(j.matcher.Program()+" "+reconcile.Describe(e), " "))
}

// brief masks text, and only then cuts it, since half a secret is not recognised.
func (j *Judge) brief(text string) string {
	const maxBytes = 300
	text = j.records.Mask.String(text)
	if len(text) > maxBytes {
		text = strings.ToValidUTF8(text[:maxBytes], "") + "…"
	}
	return text
}

// Entry takes the next thing learned from a transcript.
func (j *Judge) Entry(e *transcript.Entry) {
	j.matcher.AddHome(e.Home)
	c := e.Call
	if e.Type != transcript.Called || e.Backlog || c.Tentative {
		return
	}
	key := j.callAction(c.Session, c.ID)
	last, _ := j.calls.Get(key)
	if last == 0 {
		last = monitor.Call
		j.callStep(e, key, last, c.Time, j.matcher.Call(c), nil)
	}
	if last == monitor.Call && (c.Final() || j.cannotWait(c)) {
		last = monitor.Result
		var receipt *content.Receipt
		events := j.matcher.Result(c, func() bool {
			if receipt == nil {
				receipt = j.check(c)
			}
			return receipt != nil
		})
		j.callStep(e, key, last, c.Ended, events, receipt)
	}
	j.calls.Put(key, last, maxCalls)
}

// cannotWait reports whether a command that is left running, and may never end, already has something to report.
func (j *Judge) cannotWait(c *transcript.Call) bool {
	return c.Outcome == transcript.Background && (c.Gate != "" || j.policy.ReadsOutput() && j.check(c) != nil)
}

func (j *Judge) callStep(
	e *transcript.Entry, key action, kind monitor.Kind, at time.Time, events monitor.Events, receipt *content.Receipt,
) {
	if !j.monitors.Wants(kind, events) {
		return
	}
	// A transcript's times are claims. One from the future would end every window.
	if at.IsZero() || !j.now.IsZero() && (at.After(j.now.Add(time.Minute)) || at.Before(j.now.Add(-time.Hour))) {
		at = j.now
	}
	j.step = monitor.Step{Kind: kind, Time: at, Events: events, User: j.user(e.UID)}
	j.step.Session, j.step.Call = key.session, key.call
	words := append([]string{j.records.Mask.Call(e.Call).Summary()}, j.records.Mask.Argv(e.Call.Args)...)
	j.step.What = j.brief(strings.Join(words, " "))
	if receipt != nil {
		_ = j.records.Other(typeReceipt, session.Topic(key.session), receiptRecord{key.session, key.call, receipt})
	}
	j.take(receipt)
}

// take runs the monitors on j.step. It stores the step if it changed them or
// gave a finding, which is all that a replay needs.
func (j *Judge) take(receipt *content.Receipt) {
	if !j.step.Time.IsZero() { // any claimed year must survive JSON
		j.step.Time = time.Unix(0, j.step.Time.UnixNano()).UTC()
	}
	violations, changed := j.monitors.Step(&j.step)
	if j.monitors.Obliged() {
		j.hold(actionOf(j.step.Subject))
	}
	for _, v := range violations {
		changed = j.post(v, receipt) || changed
	}
	if changed || j.step.Kind == monitor.End && j.stored > 0 {
		j.store(violations, receipt != nil)
	}
}

// Tick promises that every input up to now has been given.
func (j *Judge) Tick(now time.Time) {
	j.now = now
	if due, waiting := j.monitors.Due(); waiting && now.After(due) {
		j.step = monitor.Step{Kind: monitor.Tick, Time: now}
		j.take(nil)
	}
	j.flush()
}

// Waiting reports whether a tick could give a finding with no further input.
func (j *Judge) Waiting() bool {
	_, waiting := j.monitors.Due()
	return waiting || len(j.stale) > 0
}

// Close ends the stream, and reports the obligations that are still open.
func (j *Judge) Close() {
	j.step = monitor.Step{Kind: monitor.End, Time: j.now}
	j.take(nil)
	j.flush()
}
