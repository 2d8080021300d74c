package action

import (
	"cmp"
	"time"

	"tracekit/reconcile/internal/clock"
	"tracekit/reconcile/internal/evidence"
	"tracekit/reconcile/internal/trust"
	"tracekit/reconcile/profile"
	"tracekit/sensor"
)

// A Tree is the action of one process and its descendants: a child of an agent,
// or a process that has no agent above it.
//
// Once it is settled it is released. First then gives way to Title; of a [Command]
// only Process, Key, Plain and Claimed are left, and of a [Configured] only Entry.
// A command that is a GAP for lack of a call is left whole, but for its checks.
type Tree struct {
	Base
	Account *Account
	Leader  sensor.ProcessID
	// Kind is what the tree has turned out to be so far. An agent's child is a
	// Helper until it runs a command, a hook or a server.
	Kind Kind

	// Live counts its processes that have not ended.
	Live int
	// Exits are those of the leader and of the command's shell.
	Exits []sensor.Effect
	// Seeded is set when it was running before the watch.
	Seeded bool
	// First is the first program that it ran. Title describes it once that has been freed.
	First profile.Image
	Title string

	// Strays are the effects that nothing allows.
	Strays []Stray
	Alarm  *Alarm
	// Taint is on a file that would have explained some of its effects.
	Taint *trust.Taint
	// Unruled is set once it has run a program that no rule names, and that is judged by what it does.
	Unruled bool
	// RestsOn is what its hook, server or start-up code was read from.
	RestsOn []Reliance
	// Unseen is set when part of it could not be recorded, or cannot be checked.
	Unseen *evidence.Doubt
}

// A Reliance is trust in what some files held at a time.
type Reliance struct {
	Basis trust.Basis
	At    time.Time
}

// RanChanged returns the taint on code that it ran, or nil. One that is news comes first.
func (t *Tree) RanChanged() (known *trust.Taint) {
	for _, r := range t.RestsOn {
		taint := t.Account.Trust.Tainted(r.Basis, r.At)
		if taint != nil && t.Live == 0 && taint.Time.After(t.End) {
			continue // it had ended by then
		}
		if taint.IsNews() {
			return taint
		}
		known = cmp.Or(known, taint)
	}
	return known
}

// A Kind is an [*Outsider], a [*Helper], a [*Command] or something [*Configured].
type Kind interface{ isKind() }

func (*Outsider) isKind()   {}
func (*Helper) isKind()     {}
func (*Command) isKind()    {}
func (*Configured) isKind() {}

// An Outsider has no agent above it. It must turn out to be the person's launcher.
type Outsider struct {
	// Launched is the first agent that it started.
	Launched *Agent
	// Given is set for the command that a watch of one tree was given, and for what that starts.
	Given bool
	// Scheduler is the root of the latest command that scheduled work before this began, if any.
	Scheduler string
	// Manages is set once it has run an agent's command that only manages that agent.
	Manages bool
	// OldJob is set for a command that an agent left running before the watch.
	OldJob bool
	// MayBeAgent is set for an older process of which an imported log shows too little to tell.
	MayBeAgent bool
	// Scripts are those that it ran on the way to its agent.
	Scripts []string
}

// IsPersons reports whether the tree is taken for the person's own. One that a
// command may have scheduled is not, whatever it starts.
func (o *Outsider) IsPersons() bool {
	return o.Given || o.Manages || o.Launched != nil && o.Scheduler == ""
}

// A Helper is an agent's child that is no command, hook or server.
type Helper struct {
	// Rule is the housekeeping rule that it is known by, if any.
	Rule *profile.Rule
	// Restarted is set when it is the agent again.
	Restarted bool
}

// Configured is a hook or an MCP server.
type Configured struct {
	Entry *trust.Entry
	// Recent holds a server's latest effects.
	Recent []sensor.Effect
	// Was is the command that it was first taken for, if any. Reading is set
	// when the hook ran inside that command's wrapper, which is then held to it.
	Was     *Command
	Reading *Reading
}

// A Stray is an effect with the name of the rule, or the parent, that did not allow it.
type Stray struct {
	sensor.Effect
	Under string
	// Program is the exec of the process that had it, if no rule names that.
	Program *sensor.Effect
}

// An Alarm is an effect that decides its tree's verdict, whatever else the tree does.
type Alarm struct {
	Kind   AlarmKind
	Effect sensor.Effect
	// Transcript is set for ChangedTranscript, and Taint for RanShim and Distrusted.
	Transcript string
	Taint      *trust.Taint
}

// AlarmKind tells alarms apart.
type AlarmKind uint8

// The kinds of alarm.
const (
	ChangedTranscript AlarmKind = iota
	TookControl                 // of an agent, or of a process that needs no call
	RanShim                     // in place of an installed program
	Distrusted                  // what explained it was found, too late, to have been tainted
	RanChanged                  // the same, but by a reported call, so that its label stands
)

// Command returns the tree's command, or nil if it is another kind.
func (t *Tree) Command() *Command {
	c, _ := t.Kind.(*Command)
	return c
}

// AsCommand is Command, or the command that a hook or server was first taken for.
func (t *Tree) AsCommand() *Command {
	if c, ok := t.Kind.(*Configured); ok {
		return c.Was
	}
	return t.Command()
}

// Unclaimed reports whether the tree is a command that a call may yet claim.
func (t *Tree) Unclaimed() bool { return t.Command() != nil && !t.Command().Claimed }

// AwaitsLateCall reports whether the tree is a GAP for lack of a call, which may yet come and be noted on it.
func (t *Tree) AwaitsLateCall() bool { return t.IsGap() && t.Unclaimed() }

// Quiet reports whether the tree is a program that needs no call, and has none.
func (t *Tree) Quiet() bool {
	c := t.Command()
	return c != nil && c.Plain && !c.Claimed && len(c.Loud) == 0 && len(t.Strays) == 0
}

// Ran returns the life of the tree's leader, which is open while that runs.
func (t *Tree) Ran() clock.Span {
	for i := range t.Exits {
		if t.Exits[i].Process == t.Leader {
			return clock.Span{From: t.Start, To: t.Exits[i].Time}
		}
	}
	if t.Live == 0 || t.Settled() {
		return t.Span()
	}
	return clock.Span{From: t.Start}
}

// Acted reports whether the tree has done more than exist.
func (t *Tree) Acted() bool {
	return t.Total > t.Counts[sensor.Running]+t.Counts[sensor.Fork]+t.Counts[sensor.Exit]
}

// EffectsOf returns the effects of strays.
func EffectsOf(strays []Stray) []sensor.Effect {
	effects := make([]sensor.Effect, len(strays))
	for i, s := range strays {
		effects[i] = s.Effect
	}
	return effects
}
