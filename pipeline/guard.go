package pipeline

import (
	"time"

	"tracekit/guard/judge"
	"tracekit/reconcile"
	"tracekit/sensor"
	"tracekit/transcript"
)

// A Guard says what is acceptable, which labels do not. It sees the inputs
// unmasked, in order and on one goroutine, and copies what it keeps of an effect.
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

// newGuard returns the policy's guard. It stores records of its own, and publishes
// a verdict again when a finding comes after it.
func (p *Pipeline) newGuard() Guard {
	guard := judge.New(p.Policy, p.Records, p.publish)
	guard.Watch(p.Config.Users)
	return guard
}

type noGuard struct{}

func (noGuard) Effect(*sensor.Effect, reconcile.Place)            {}
func (noGuard) Entry(*transcript.Entry)                           {}
func (noGuard) Findings(v *reconcile.Verdict) []reconcile.Finding { return v.Findings }
func (noGuard) Tick(time.Time)                                    {}
func (noGuard) Waiting() bool                                     { return false }
func (noGuard) Close()                                            {}
