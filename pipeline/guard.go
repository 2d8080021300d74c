package pipeline

import (
	"time"

	"tracekit/internal/record"
	"tracekit/reconcile"
	"tracekit/sensor"
	"tracekit/transcript"
)

// A Policy says what is acceptable, which labels do not.
type Policy interface {
	// Sensitive returns the paths, as absolute globs, whose reads the sensor
	// must report for a user with this home.
	Sensitive(home string) []string
	// ReadsOutput reports whether the guard wants the results of calls.
	ReadsOutput() bool
	// Guard returns the guard of one pipeline. It may store records of its own.
	// It calls reissue, with all of an action's findings, when one comes after
	// that action's verdict.
	Guard(records *record.Writer, users []record.User, reissue func(*reconcile.Verdict)) Guard
}

// A Guard sees the inputs unmasked, on the pipeline's goroutine. It copies
// what it keeps of an effect.
type Guard interface {
	// Effect gets each effect that is in scope, after the engine has placed it.
	Effect(*sensor.Effect, reconcile.Place)
	// Entry gets each transcript entry, before the engine does.
	Entry(*transcript.Entry)
	// Findings returns the findings of a verdict that is about to be stored.
	// One with Fails set makes the command's exit status 1.
	Findings(*reconcile.Verdict) []reconcile.Finding
	// Tick and Close follow the engine's. Waiting asks for more ticks.
	Tick(now time.Time)
	Waiting() bool
	Close()
}

type noGuard struct{}

func (noGuard) Effect(*sensor.Effect, reconcile.Place)            {}
func (noGuard) Entry(*transcript.Entry)                           {}
func (noGuard) Findings(v *reconcile.Verdict) []reconcile.Finding { return v.Findings }
func (noGuard) Tick(time.Time)                                    {}
func (noGuard) Waiting() bool                                     { return false }
func (noGuard) Close()                                            {}
