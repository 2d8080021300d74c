package action

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"tracekit/internal/recent"
	"tracekit/reconcile/internal/clock"
	"tracekit/reconcile/internal/files"
	"tracekit/reconcile/internal/trust"
	"tracekit/reconcile/profile"
	"tracekit/sensor"
)

// MaxAgents bounds a user's agents that have ended, and the writers of a log.
const MaxAgents = 1 << 8

// An Account is one watched user.
type Account struct {
	UID uint32
	// Shared says that only agents and their descendants are judged.
	Shared bool
	Files  *files.Files
	Trust  *trust.Trust
	// MayHideAgent is set once an [Outsider] of its may be an agent.
	MayHideAgent bool
	// Agents are running, or among the last to end.
	Agents []*Agent
}

// An Agent is one running instance of a coding agent.
type Agent struct {
	Profile *profile.Profile
	Account *Account
	Process sensor.ProcessID
	// Executable is the program that it runs.
	Executable string
	// Project is the folder in which the person, or a call, started it.
	Cwd, Project string
	// Container is set if it has a tree of files of its own.
	Container *sensor.View
	// Outputs are the files that its command line tells it to write.
	Outputs []string
	// Within is the command that started this agent, if another agent ran one.
	Within *Tree
	// Seeded is set when the agent was running before the watch began.
	Seeded bool
	// Unrecorded is set when the person told it to keep no transcript.
	Unrecorded bool
	// Killed is set when a signal ended it.
	Killed bool

	Life    clock.Span
	Session string
	Logs    []*Log

	// Own, Traffic and Excess hold the effects of its own process that no call claims.
	Own, Traffic, Excess *OwnRun
	// Commands and Changes are what no call has claimed, GAPs included.
	Commands []*Tree
	Changes  []*FileChange
	// Changed counts its file changes.
	Changed uint64
	// Servers and Connects are for the calls that name one of their effects.
	Servers  []*Configured
	Connects []sensor.Effect

	OwnWrites OwnWrites
	Inferred  InferredCoverage
	// Edited holds when its file tools first changed each path, if the person can undo that.
	Edited recent.Map[string, time.Time]
	// Filling are the work trees that it has made, and in which no tool has worked yet.
	Filling []string
	// Briefed is the folder of a subagent that keeps no transcript, while that is at work.
	Briefed string

	Said SaidOfAgent
}

// EndedBy returns when the agent has gone, and so has written all that it will.
func (a *Agent) EndedBy(c *clock.Clock) clock.Deadline {
	if a.Life.Open() {
		return clock.Never
	}
	return c.After(a.Life.To)
}

// RecordedBy returns when the agent can no longer write down what it did during a span,
// and the [Call.Window] of each call that it has answered is over.
func (a *Agent) RecordedBy(c *clock.Clock, during clock.Span) clock.Deadline {
	deadline := clock.Never
	if !a.Life.Open() {
		deadline = c.After(a.Life.To.Add(clock.Rounding))
	}
	due := during.From
	if a.Profile.Shell.RecordsAtExit {
		due = during.To
	}
	if turn := a.TurnEnd(); !due.IsZero() && turn.After(due) {
		deadline = min(deadline, c.After(turn.Add(clock.Rounding)))
	}
	if !during.Open() {
		deadline = min(deadline, c.After(during.To.Add(cmp.Or(a.Profile.Wait, clock.RecordWait))))
	}
	return deadline
}

// MayHaveLost reports whether the agent was killed before it need have saved a record made at some time.
// It saves them in order.
// A source that does not see every exit may have missed the kill.
func (a *Agent) MayHaveLost(at time.Time, seesEveryExit bool) bool {
	savedLater := func(t CallTiming) bool { return t.Asked.After(at) }
	killed := a.Killed && a.Life.To.Sub(at) < a.Profile.Buffers
	vanished := !seesEveryExit && a.Life.Open() && (!a.TurnEnd().After(at) || a.resumedAfter(at))
	return a.Profile.Buffers > 0 && (killed || vanished) && !slices.ContainsFunc(a.Said.Confirmed, savedLater)
}

// resumedAfter reports whether an agent that began after some time took over one of this one's transcripts.
func (a *Agent) resumedAfter(at time.Time) bool {
	isLater := func(writer *Agent) bool { return writer.Life.From.After(at) }
	return slices.ContainsFunc(a.Logs, func(l *Log) bool { return slices.ContainsFunc(l.Writers, isLater) })
}

// TurnEnd returns when the agent last finished a turn.
func (a *Agent) TurnEnd() time.Time {
	var end time.Time
	for _, l := range a.Logs {
		if n := len(l.Pauses); n > 0 && l.Pauses[n-1].From.After(end) {
			end = l.Pauses[n-1].From
		}
	}
	return end
}

// Key returns the join key in an exec's environment. A nested agent's children
// inherit the key of the call that started it, which means nothing to them.
func (a *Agent) Key(fx *sensor.Effect) string {
	for _, pair := range fx.Env {
		name, key, _ := strings.Cut(pair, "=")
		if name == a.Profile.Shell.Key && key != a.inheritedKey() {
			return key
		}
	}
	return ""
}

func (a *Agent) inheritedKey() string {
	if a.Within == nil || a.Within.Command() == nil {
		return ""
	}
	return a.Within.Command().Key
}

// Owns reports whether a change is within the agent's own files.
func (a *Agent) Owns(fx *sensor.Effect) bool { return a.Account.Files.IsOwn(a.Profile, a.Project, fx) }
