package claim

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"tracekit/claim/runner"
	"tracekit/reconcile"
	"tracekit/transcript"
)

type sessionKey struct {
	uid       uint32
	agent, id string
}

// A session is what the transcripts have said of one conversation.
type session struct {
	// entry is its latest, without what that carried. It says whose files these are.
	entry transcript.Entry
	// histories are those of the agent processes that are known to have worked for it.
	histories []*history
	// began is the time of its first call, and older is set when its transcript was there before the watch.
	began time.Time
	older bool
	// calls counts its calls.
	calls int
	turn  turn
	// claims are those of its latest message, and spoken is the turn which that ended.
	claims []transcript.Claim
	spoken turn
}

// A turn is the work between two messages to the person.
type turn struct {
	// after is the number of the last call before it.
	after int
	// began is when the turn before it ended, and first is the time of its own first call.
	began, first time.Time
}

// A call is what is remembered of a tool call.
type call struct {
	session *session
	number  int
	tool    string
	// command is the start of a shell command, and paths are the files of a file tool.
	command, cwd string
	paths        []string
	// cut is set when command is not all of it.
	cut bool
	// remote is set for a tool that may act on another host.
	remote bool
	// nested is set for a call of an agent that another agent started.
	nested                 bool
	typed, failed, refused bool
	label                  reconcile.Label
}

type callKey struct {
	session *session
	id      string
}

// A message is a statement that waits for its verdicts.
type message struct {
	transcript.Statement
	session *session
	entry   transcript.Entry
	// time is when it was written, and until how far the effects went by then.
	time, until time.Time
	// stated is the time that its transcript gives, in nanoseconds.
	stated   int64
	lastCall int
	turn     turn
	// due is when it is judged, and deadline when it waits no longer for a run to end.
	due, deadline time.Time
}

func (c *Checker) sessionKey(uid uint32, agent, id string) sessionKey {
	if !c.config.SeveralUsers {
		uid = 0
	}
	return sessionKey{uid, agent, id}
}

func (c *Checker) session(e *transcript.Entry) *session {
	id := e.Session
	if e.Call != nil {
		id = e.Call.Session
	}
	key := c.sessionKey(e.UID, e.Agent, id)
	s, known := c.sessions.Use(key, maxSessions)
	if !known {
		s = &session{}
		c.sessions.Put(key, s, maxSessions)
	}
	s.entry = *e
	s.entry.Session, s.entry.Call, s.entry.Statement = id, nil, nil
	s.older = s.older || e.Backlog
	return s
}

func (c *Checker) called(s *session, said *transcript.Call) {
	key := callKey{s, said.ID}
	known, seen := c.calls.Get(key)
	if !seen {
		s.calls++
		s.began, s.turn.first = cmp.Or(s.began, said.Time), cmp.Or(s.turn.first, said.Time)
		known = &call{session: s, number: s.calls, tool: said.Tool, typed: said.Typed}
		c.calls.Put(key, known, maxCalls)
	}
	known.learn(said)
	if said.Outcome == transcript.Interrupted {
		s.endTurn(said.Ended) // the person broke in
	}
}

func (c *call) learn(said *transcript.Call) {
	command := cmp.Or(said.Command, strings.Join(said.Argv, " "))
	c.command, c.cut = command, len(command) > maxCallBytes
	if c.cut {
		c.command = strings.Clone(command[:maxCallBytes])
	}
	c.cwd = cmp.Or(said.RealCwd, said.Cwd)
	c.remote = said.Kind == transcript.MCP
	c.refused = said.Outcome == transcript.Denied || said.Outcome == transcript.Rejected
	c.failed = said.Outcome == transcript.Failed || said.Outcome == transcript.Exited && said.Exit != 0
	c.paths = c.paths[:0]
	for _, change := range said.Changes[:min(len(said.Changes), maxCallPaths)] {
		c.paths = append(c.paths, change.Path)
	}
}

// hinted reports whether its command may hold the code of a check.
func (c *call) hinted() bool { return c.cut || runner.Hints(c.command) }

func (s *session) endTurn(at time.Time) { s.turn = turn{after: s.calls, began: at} }

func (s *session) addHistory(h *history) {
	if h != nil && !slices.Contains(s.histories, h) {
		s.older = s.older || len(s.histories) >= maxAgents
		s.histories = keepLatest(s.histories, h, maxAgents)
	}
}

// message returns a statement as made now, after all of the session's calls so far.
func (s *session) message(statement *transcript.Statement, at time.Time) *message {
	m := &message{Statement: *statement, session: s, entry: s.entry, time: at, lastCall: s.calls, turn: s.turn}
	m.entry.Time = at
	return m
}
