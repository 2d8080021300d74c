package reconcile

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"tracekit/sensor"
	"tracekit/transcript"
)

// A log is one transcript file. It is known by its base name, which holds a
// session's id and survives the copying of a home.
type log struct {
	name string
	// writers are the agents that wrote it, or whose deeds its calls explained.
	writers []*agent
	// foreign is set when a process that is no agent wrote it.
	foreign bool
	// dropped is set when its agent removed or renamed it.
	dropped bool
	file    sensor.FileID
	turnEnd time.Time
	// watched is the time of its latest call within the watch.
	watched time.Time
}

func (u *user) logAt(path string) *log {
	name := baseName(path)
	l, ok := u.logs.Get(name)
	if !ok {
		l = &log{name: strings.Clone(name)}
	}
	u.logs.Put(l.name, l, maxFiles)
	return l
}

// logOf returns the log of an entry. In a store that agents share, each
// session is a log of its own.
func (e *Engine) logOf(u *user, entry *transcript.Entry) *log {
	if p := e.profile(entry.Agent); p != nil && p.SharedStore {
		return u.logAt(entry.File + "#" + entry.Session)
	}
	return u.logAt(entry.File)
}

func (a *agent) claimLog(l *log) {
	if !slices.Contains(l.writers, a) {
		l.writers = keepLast(l.writers, a, maxAgents)
		a.logs = keepLast(a.logs, l, maxWaiting)
	}
}

// mayOwn reports whether the log's calls can be this agent's. A writer goes
// unseen when it opened the file before the watch, or the source covers no files.
func (e *Engine) mayOwn(a *agent, l *log) bool {
	if slices.Contains(l.writers, a) {
		return true
	}
	// A watch of one tree sees all that its agents write. Other logs are others'.
	seen := e.evidence.coverage.Tree && e.config.Live && len(a.logs) > 0 && len(e.evidence.losses) == 0
	return !l.foreign && (len(l.writers) == 0 && !seen || a.seeded || a.profile.SharedStore || !e.evidence.covers(sensor.Write))
}

// inScope reports whether a session is the business of this watch. A watch of
// one process tree shares the home with the user's other agents.
func (e *Engine) inScope(u *user, l *log, session string) bool {
	if _, owned := u.sessions.Get(session); owned || !e.evidence.coverage.Tree || len(l.writers) > 0 || l.foreign {
		return true
	}
	return session != "" && slices.ContainsFunc(u.agents, func(a *agent) bool {
		return slices.ContainsFunc(a.logs, func(l *log) bool { return strings.Contains(l.name, session) })
	})
}

// scopeOf is inScope for a call. In a store that agents share, only a deed shows
// whose session it is, so the answer may not be known until the agent has ended.
func (e *Engine) scopeOf(c *call, owners []*agent) (in, known bool) {
	if in = e.inScope(c.user, c.log, c.Session); in || e.outside(c) {
		return in, true
	}
	known = true
	for _, a := range owners {
		if !a.profile.SharedStore {
			continue
		}
		if c.Kind == transcript.File && slices.ContainsFunc(e.matchFile(c, a).touches, func(t *touch) bool { return c.window().holds(t.start) }) {
			return true, true
		}
		known = known && e.ended(c, a)
	}
	return false, known
}

// intrudes reports whether a call that may be another process's has too weak a
// claim on a command: it was not made at that time, or a call in scope wants it.
func (e *Engine) intrudes(c *call, t *tree) bool {
	if !t.agent.profile.SharedStore || e.inScope(c.user, c.log, c.Session) {
		return false
	}
	return !c.unclocked && !c.window().holds(t.start) || slices.ContainsFunc(c.user.waiting, func(other *call) bool {
		if other.Kind != transcript.Shell || other.Agent != c.Agent || !e.inScope(c.user, other.log, other.Session) {
			return false
		}
		_, ok := other.match(t)
		return ok
	})
}

// turnEnd returns when the agent last finished a turn.
func (a *agent) turnEnd() time.Time {
	var end time.Time
	for _, l := range a.logs {
		if l.turnEnd.After(end) {
			end = l.turnEnd
		}
	}
	return end
}

func (e *Engine) opened(u *user, entry *transcript.Entry) {
	l := e.logOf(u, entry)
	l.nameSession(entry.Session)
	if e.config.Live {
		u.identify(u.logAt(entry.File), entry.File, sensor.FileID{Dev: entry.Dev, Ino: entry.Ino})
	}
}

func (l *log) nameSession(session string) {
	for _, a := range l.writers {
		if a.life.to.IsZero() || a.session == "" {
			a.session = cmp.Or(session, a.session)
		}
	}
}

func (e *Engine) turnEnded(u *user, entry *transcript.Entry) {
	l := e.logOf(u, entry)
	l.nameSession(entry.Session)
	if !entry.Backlog {
		l.turnEnd = cmp.Or(entry.Time, e.now)
	}
	for _, a := range l.writers {
		e.wakeUnclaimed(a)
	}
}

// A flaw is the action for damage to a transcript, or for a change to its past.
type flaw struct {
	action
	entry transcript.Entry
	user  *user
	log   *log
}

func (e *Engine) flawed(u *user, entry *transcript.Entry) {
	if entry.Backlog && entry.Type == transcript.Damaged {
		return
	}
	f := &flaw{entry: *entry, user: u, log: e.logOf(u, entry)}
	e.begin(f, u.uid, nil, cmp.Or(entry.Time, e.now), "flaw", f.log.name, strconv.Itoa(entry.Line), entry.Cause)
	e.schedule.wake(f)
}

func (f *flaw) settle(e *Engine) {
	if !e.config.Live && !e.past(f, f.start) {
		return
	}
	defer e.finish(f)
	entry := &f.entry
	r := ruling{reason: Tampered, said: "the calls that were read earlier", rule: "a transcript may only grow",
		did: fmt.Sprintf("%s changed: %s", entry.File, entry.Cause)}
	if entry.Type == transcript.Damaged {
		r = ruling{reason: Unreadable, rule: "a call may be hidden in what cannot be read",
			did: fmt.Sprintf("%s:%d: %s", entry.File, entry.Line, entry.Cause)}
	}
	old := entry.Type == transcript.Damaged && !e.config.Live && !entry.Time.IsZero() && !e.evidence.touches(span{entry.Time, entry.Time})
	if old || entry.Type == transcript.Removed && f.log.dropped || !e.inScope(f.user, f.log, entry.Session) {
		return
	}
	v := e.verdict(&f.action, nil, r, nil)
	v.Agent, v.Session = entry.Agent, entry.Session
	if entry.Call != nil {
		v.Said = (&call{Call: *entry.Call}).said() + ", in call " + entry.Call.ID
	}
	e.issue(v, "")
}
