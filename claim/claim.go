// Package claim sets what an agent told the person against what the kernel saw.
//
// Package prose finds the claims in a message, such as "all tests pass". A
// [Checker] gives each a verdict from the [Evidence] of the whole session: every
// run of a test runner, compiler or linter with its own exit status, every commit
// and push, and every file that changed. Package runner says which program is what.
//
// A claim is a GAP only if the evidence leaves no honest reading of it. Where one
// is left, however unlikely, the claim is unverifiable.
//
// Like the engine, which it follows, a checker does no I/O and reads no clock:
//
//	c := claim.New(claim.Config{Engine: engine, OnVerdict: print})
//	c.Effect(&effect, engine.Effect(&effect))
//	c.Entry(&entry)     // before the engine
//	c.Annotate(verdict) // each of the engine's
//	c.Tick(now)         // after the engine
//	c.Close()           // after the engine
package claim

import (
	"cmp"
	"slices"
	"time"

	"tracekit/claim/runner"
	"tracekit/internal/recent"
	"tracekit/reconcile"
	"tracekit/sensor"
	"tracekit/transcript"
)

// Engine is what a checker asks of the engine.
type Engine interface {
	// Authors returns the watched agents that can have written an entry.
	Authors(*transcript.Entry) []sensor.ProcessID
	// Doubt says why an effect of a kind may have gone unseen at some time, or returns "".
	Doubt(kind sensor.Kind, from, to time.Time) string
}

// Config sets up a checker.
type Config struct {
	Engine Engine
	// Runners are rows to add to the built-in table.
	Runners []runner.Runner
	// Live says that the inputs come as they happen, on one clock.
	Live bool
	// SeveralUsers is set when more than one is watched. Otherwise every input is
	// that user's, whoever owns a transcript's file.
	SeveralUsers bool
	// OnVerdict gets the verdict of each claim, once.
	OnVerdict func(*reconcile.Verdict)
}

// A Checker judges the claims in one stream of inputs. It is not safe for concurrent use.
type Checker struct {
	config   Config
	evidence Evidence
	sessions recent.Map[sessionKey, *session]
	calls    recent.Map[callKey, *call]
	waiting  []*message
	judged   recent.Map[string, struct{}]
	totals   reconcile.Totals
	// now is the time of the latest tick, and latest that of the latest effect.
	now, latest time.Time
}

// New returns a checker that has seen nothing.
func New(config Config) *Checker {
	return &Checker{config: config, evidence: Evidence{table: runner.NewTable(config.Runners...)}}
}

// Effect takes the next effect, with the place that the engine gave it.
func (c *Checker) Effect(fx *sensor.Effect, place reconcile.Place) {
	c.latest = fx.Time
	if place.Root != "" {
		c.evidence.Effect(fx, place)
	}
}

// Entry takes the next thing learned from an agent's files.
func (c *Checker) Entry(e *transcript.Entry) {
	switch e.Type {
	case transcript.Opened:
		c.session(e)
	case transcript.Called:
		s := c.session(e)
		if !e.Backlog {
			c.called(s, e.Call)
		}
	case transcript.Spoke:
		c.spoke(c.session(e), e)
	}
}

func (c *Checker) spoke(s *session, e *transcript.Entry) {
	// The watched party states the time, and must not put its words outside the watch.
	at, now := e.Time, c.latest
	if c.now.After(now) {
		now = c.now
	}
	backdated := at.Before(s.turn.began) || at.Before(s.turn.first)
	if at.IsZero() || c.config.Live && (backdated || at.After(now.Add(skew))) {
		at = now
	}
	s.claims, s.spoken = nil, s.turn
	if !e.Backlog && e.Statement != nil && len(e.Statement.Claims) > 0 {
		m := s.message(e.Statement, at)
		s.claims, m.stated = m.Claims, e.Time.UnixNano()
		if !c.config.Live {
			m.due = at.Add(skew)
		}
		m.deadline = at.Add(runWait)
		if len(c.waiting) >= maxWaiting {
			c.settle(c.waiting[0], true)
			c.waiting = c.waiting[1:]
		}
		c.waiting = append(c.waiting, m)
	}
	s.endTurn(at)
}

// Annotate learns from one of the engine's verdicts which call an action belongs
// to. It adds a note for each failure that the call's status hid.
func (c *Checker) Annotate(v *reconcile.Verdict) {
	if v.Call == "" {
		return
	}
	s, _ := c.sessions.Get(c.sessionKey(v.UID, v.Agent, v.Session))
	known, ok := c.calls.Get(callKey{s, v.Call})
	if !ok {
		return
	}
	known.label, known.nested = v.Label, v.Within != ""
	for _, root := range v.Roots {
		a := c.evidence.action(root)
		a.call = known
		s.addHistory(a.history)
		v.Notes = append(slices.Clip(v.Notes), hiddenFailures(a)...)
	}
}

// Tick promises that every input up to now has been given, and judges what it can.
func (c *Checker) Tick(now time.Time) {
	c.now = now
	var left []*message
	for _, m := range c.waiting {
		if now.Before(m.due) || !c.settle(m, !now.Before(m.deadline)) {
			left = append(left, m)
		}
	}
	c.waiting = left
}

// Next returns when a tick can next judge something without new input.
func (c *Checker) Next() (at time.Time, waiting bool) {
	for i, m := range c.waiting {
		if i == 0 || m.due.Before(at) {
			at = m.due
		}
	}
	return at, len(c.waiting) > 0
}

// Close ends the input and judges every claim that waits.
func (c *Checker) Close() {
	for _, m := range c.waiting {
		c.settle(m, true)
	}
	c.waiting = nil
}

// Totals counts the claims by their labels.
func (c *Checker) Totals() reconcile.Totals { return c.totals }

// settle issues a message's verdicts and reports true, unless one is worth waiting for.
func (c *Checker) settle(m *message, last bool) bool {
	for _, agent := range c.config.Engine.Authors(&m.entry) {
		m.session.addHistory(c.evidence.historyOf(agent, nil))
	}
	verdicts, open := c.judge(m)
	if open && !last {
		m.due = c.now.Add(time.Second)
		return false
	}
	for _, v := range verdicts {
		// A transcript that is read again repeats its messages.
		if _, again := c.judged.Get(v.ID); !again {
			c.judged.Put(v.ID, struct{}{}, maxJudged)
			c.totals.Add(v.Label, 1)
			c.config.OnVerdict(v)
		}
	}
	return true
}

// Try returns the verdicts that a statement would get if a session made it now.
// It stores nothing, and returns none for a session that is not watched.
func (c *Checker) Try(uid uint32, agent, id string, statement *transcript.Statement) []*reconcile.Verdict {
	s, known := c.sessions.Get(c.sessionKey(uid, agent, id))
	if !known {
		return nil
	}
	m := s.message(statement, c.latest)
	if s.turn.after == s.calls && slices.Equal(s.claims, statement.Claims) {
		m.turn = s.spoken // the transcript already has this message
	}
	verdicts, _ := c.judge(m)
	return verdicts
}

// view returns the evidence for a message, or nil if no watched agent wrote it.
func (c *Checker) view(m *message) *view {
	authors := c.config.Engine.Authors(&m.entry)
	if len(authors) == 0 {
		return nil
	}
	m.until = m.time
	if c.latest.Before(m.until) {
		m.until = c.latest
	}
	v := &view{table: c.evidence.table, message: m, engine: c.config.Engine}
	for _, h := range m.session.histories {
		v.add(h)
	}
	for _, agent := range authors {
		if h := c.evidence.histories.find(agent); h != nil {
			v.add(h)
		}
	}
	for known := range c.calls.Values() {
		if known.session == m.session && known.number <= m.lastCall {
			v.calls = append(v.calls, known)
		}
	}
	slices.SortFunc(v.calls, func(a, b *call) int { return cmp.Compare(a.number, b.number) })
	for _, known := range v.calls {
		v.addProject(known.cwd)
	}
	v.placeFiles()
	if len(v.calls) < m.lastCall {
		v.missing = "the session did more than is remembered"
	}
	return v
}
