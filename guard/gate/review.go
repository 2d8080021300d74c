package gate

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"tracekit/agent"
	"tracekit/guard/gate/decision"
	"tracekit/guard/gate/hook"
	"tracekit/guard/gate/managed"
	"tracekit/internal/recent"
	"tracekit/transcript"
)

// maxAnswers is how many of a user's latest answers of each sort are kept.
const maxAnswers = 1 << 12

// answers are what a user's agents were told, until their transcripts have the
// calls. Each is kept by the call's id, if it has one, and by its subject.
type answers struct {
	// Allowed calls are apart, so that a flood of them cannot push the others out.
	allowed, stopped recent.Map[digest, *answer]
	// forgotten is when answers were last pushed out.
	forgotten time.Time
}

type answer struct {
	session digest
	time    time.Time
	hasID   bool
	gating  transcript.Gating // GateUnasked, until the agent says that it is asking
	subject digest
	act     decision.Act // what a yes allows from then on
}

func idKey(c *transcript.Call) digest { return sha256.Sum256([]byte("id " + c.ID)) }

// subjectKey is the same for a call as its hook and its transcript give it.
func subjectKey(c *transcript.Call) digest {
	subject := strings.TrimSpace(c.Command) + strings.Join(c.Argv, " ")
	switch {
	case len(c.Changes) > 0:
		subject = c.Changes[0].Path
	case subject == "":
		subject = c.Tool + " " + strings.Join(c.Args, " ")
	}
	return sha256.Sum256([]byte("subject " + subject))
}

func (as *answers) noteAnswer(c *transcript.Call, d *decision.Decision) {
	a := &answer{session: sha256.Sum256([]byte(c.Session)), time: d.Time, hasID: c.ID != "", subject: subjectKey(c)}
	// Anyone can send an event. Of two with one id, one is not the agent's.
	if _, repeated := as.stopped.Get(idKey(c)); d.Lasts && !repeated {
		a.act = d.Act
	}
	table := &as.stopped
	switch {
	case d.Answer == decision.Allow:
		table = &as.allowed
	case d.Answer == decision.Deny:
		a.gating = transcript.GateDenied
	case d.Blocks():
		a.gating = transcript.GateCouldNotAsk
	default:
		a.gating = transcript.GateUnasked
	}
	keys := []digest{a.subject}
	as.stopped.Remove(keys[0]) // with no id to tell two calls apart, a later answer replaces the earlier
	if a.hasID {
		keys = append(keys, idKey(c))
	}
	for _, key := range keys {
		for _, old := range table.Put(key, a, maxAnswers) {
			if old.time.After(as.forgotten) {
				as.forgotten = old.time
			}
		}
	}
}

func (as *answers) noteAsking(c *transcript.Call) {
	if a, ok := as.stopped.Get(subjectKey(c)); ok && a.gating == transcript.GateUnasked {
		a.gating = ""
	}
}

// find returns what became of a call, and whether the gate decided it or one like it.
func (as *answers) find(c *transcript.Call) (gating transcript.Gating, decided bool) {
	session := sha256.Sum256([]byte(c.Session))
	if a, ok := as.stopped.Get(idKey(c)); ok && a.session == session {
		return a.gating, true
	}
	subject := subjectKey(c)
	a, stopped := as.stopped.Get(subject)
	// The same command may have been allowed earlier in the session.
	if stopped && !a.hasID && a.session == session && (c.Ended.IsZero() || c.Ended.After(a.time)) {
		return a.gating, true
	}
	_, byID := as.allowed.Get(idKey(c))
	_, bySubject := as.allowed.Get(subject)
	return "", stopped || byID || bySubject
}

// approved returns the act that the person allowed, if they were asked about a call and it ran.
func (as *answers) approved(c *transcript.Call) decision.Act {
	a, asked := as.stopped.Get(idKey(c))
	_, allowed := as.allowed.Get(idKey(c))
	if !asked || allowed || a.gating != "" || !Ran(c) {
		return ""
	}
	if a.subject != subjectKey(c) || a.session != sha256.Sum256([]byte(c.Session)) {
		return ""
	}
	return a.act
}

// noteApproval tells a session's history what the person has allowed.
func (c *caller) noteApproval(call *transcript.Call) {
	if history, ok := c.sessions.Get(sha256.Sum256([]byte(call.Session))); ok {
		history.Approve(c.approved(call))
	}
}

// Review says what the gate made of a call in a user's transcript, where that is
// worth telling. It is also how the gate learns that the person said yes.
func (s *Server) Review(uid uint32, c *transcript.Call) transcript.Gating {
	if c.Typed {
		return ""
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	past := new(answers)
	if known, ok := s.callers.Get(uid); ok {
		past = &known.answers
		known.noteApproval(c)
	}
	gating, decided := past.find(c)
	if gating.Blocks() {
		return gating
	}
	if !Ran(c) || decided && gating == "" {
		return ""
	}
	state := s.inspect(c.Agent)
	switch {
	case decided && state.Complete:
		return gating
	case decided, state.Since.IsZero(), !needsDecision(c):
		return ""
	case c.Time.Before(s.started), c.Time.Before(state.Since), c.Time.Before(past.forgotten):
		return ""
	}
	s.skipped[c.Agent] = time.Now()
	return transcript.GateSkipped
}

// Ran reports whether the transcript says that a call has at least started.
func Ran(c *transcript.Call) bool {
	switch c.Outcome {
	case transcript.Exited, transcript.Succeeded, transcript.Ran, transcript.Background:
		return !c.Tentative
	}
	return false
}

// needsDecision reports whether a call can have an effect. One key, such as Ctrl-C, is no command.
func needsDecision(c *transcript.Call) bool {
	if c.Kind == transcript.Stdin {
		return c.Target != "" && len(c.Command) > 1
	}
	return c.Kind != transcript.Passive
}

// An installation is the state of an agent's managed file when it was last read.
type installation struct {
	managed.State
	read time.Time
}

func (s *Server) inspect(name string) managed.State {
	a := agent.Named(name)
	if a == nil || a.Hooks == nil {
		return managed.State{}
	}
	if time.Since(s.installed[name].read) > time.Second {
		s.installed[name] = installation{managed.Inspect(s.root, a), time.Now()}
	}
	return s.installed[name].State
}

// Warnings returns a sentence for each agent that has run a call without asking the gate.
func (s *Server) Warnings() (warnings []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, name := range slices.Sorted(maps.Keys(s.skipped)) {
		warnings = append(warnings, fmt.Sprintf("%s ran calls that the gate never saw, last at %s. %s.",
			name, s.skipped[name].Format(time.DateTime), agent.Named(name).Hooks.Skips))
	}
	return warnings
}

// warningsRequest is what root sends to a server for its warnings.
const warningsRequest = "warnings"

// AskWarnings returns the [Server.Warnings] of the server at socket. It needs root.
func AskWarnings(socket string) ([]string, error) {
	reply, err := hook.Exchange(socket, warningsRequest)
	return strings.FieldsFunc(string(reply), func(r rune) bool { return r == '\n' }), err
}
