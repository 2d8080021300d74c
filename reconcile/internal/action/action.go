// Package action defines what the engine's stages pass to each other: a type for
// each kind of action, and the agents and transcripts that they belong to.
//
// An action is whatever gets one verdict:
//
//   - a [Call] that no process has been bound to;
//   - a [Tree] of processes, which is an [Outsider], a [Helper], a [Command] or
//     something [Configured];
//   - a [FileChange] or an [OwnRun] of an agent's own process;
//   - a [Loss] of evidence, or a [Flaw] in a transcript.
//
// Each field has one stage that writes it:
//
//   - binding writes a [Call], its Root included, a [Binding] and a log's LastWatched;
//   - the publisher of verdicts writes [Said] and [SaidOfAgent];
//   - the [Schedule] begins an action, settles it, and then takes back its Sample;
//   - attribution writes all else.
//
// Of the stages after it, attribution reads only [Base.IsGap] and Settled.
package action

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strconv"
	"strings"
	"time"

	"tracekit/reconcile/internal/clock"
	"tracekit/sensor"
	"tracekit/transcript"
)

// The size of the lists that actions hold.
const (
	// MaxSample is the number of effects that an action keeps for its verdict.
	MaxSample = 32
	// MaxWaiting bounds an agent's commands and its file changes that wait for a call, and a user's calls.
	MaxWaiting = 1 << 12
	// MaxRecent bounds the effects that are kept for a later call to claim.
	MaxRecent = 1 << 7
	// MaxStrays bounds the effects that are shown as not allowed.
	MaxStrays = 8
)

// An Action is one of this package's kinds of action.
type Action interface{ Common() *Base }

// Base is what all actions have.
type Base struct {
	// Root tags the action's effects. It is also its verdict's id.
	Root string
	UID  uint32
	// Agent is the agent that the action belongs to, if any.
	Agent      *Agent
	Start, End time.Time

	Counts [sensor.Stop + 1]uint64
	Total  uint64
	Sample []sensor.Effect

	Bound Binding
	Said  Said

	scheduled
}

// A Binding is what the binder has found of an action. No other stage writes it.
type Binding struct {
	// Call has claimed the tree, as this Reading if it names a command. Settling frees the Reading.
	Call    *Call
	Reading *Reading
	// Ambiguous is set when a call fitted both this action and another.
	Ambiguous bool
}

// Common returns b.
func (b *Base) Common() *Base { return b }

// IsGap reports whether the action has been called a GAP, which is final.
func (b *Base) IsGap() bool { return b.Said.Gap != nil }

// Span returns the time from its first effect to its latest.
func (b *Base) Span() clock.Span { return clock.Span{From: b.Start, To: b.End} }

// Add makes an effect part of the action.
func (b *Base) Add(fx *sensor.Effect) {
	n := max(fx.Count, 1)
	b.Counts[fx.Kind] += n
	b.Total += n
	b.End = fx.Time
	if len(b.Sample) < MaxSample && fx.Kind != sensor.Fork && !b.settled {
		b.Sample = append(b.Sample, Clone(fx))
	}
}

// NewID returns an id that is the same for the same name and time.
func NewID(start time.Time, name ...string) string {
	text := make([]byte, 0, 192)
	for i, part := range name {
		if i > 0 {
			text = append(text, 0)
		}
		text = append(text, part...)
	}
	sum := sha256.Sum256(strconv.AppendInt(text, start.UnixNano(), 36))
	return hex.EncodeToString(sum[:6])
}

// Clone copies an effect, so that it holds on to none of its source's buffers.
func Clone(fx *sensor.Effect) sensor.Effect {
	c := *fx
	c.Path, c.To, c.Script = strings.Clone(c.Path), strings.Clone(c.To), strings.Clone(c.Script)
	c.Cwd, c.Addr = strings.Clone(c.Cwd), strings.Clone(c.Addr)
	c.Argv, c.Env = cloneAll(c.Argv), cloneAll(c.Env)
	return c
}

// cloneAll copies strings into one new buffer.
func cloneAll(list []string) []string {
	list = slices.Clone(list)
	joined := strings.Join(list, "")
	if len(list) == 1 {
		joined = strings.Clone(joined)
	}
	for i, s := range list {
		list[i], joined = joined[:len(s)], joined[len(s):]
	}
	return list
}

// A Loss is a run of losses that follow one another closely.
type Loss struct {
	Base
	Cause string
}

// A Flaw is damage to a transcript, or a change to its past.
type Flaw struct {
	Base
	Entry   transcript.Entry
	Account *Account
	Log     *Log
}
