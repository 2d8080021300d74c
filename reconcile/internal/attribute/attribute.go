// Package attribute sorts every effect into one action.
//
// An effect of an agent's own process goes to one of that agent's runs, or to a
// file change. Any other goes to its process's tree, and is judged there by the
// process's licence: see licence.go. It also takes what the transcripts say of
// themselves (entry.go). Of calls and verdicts it knows only what later.go is told,
// and whether an action is settled or a GAP.
package attribute

import (
	"time"

	"tracekit/internal/recent"
	"tracekit/reconcile/internal/action"
	"tracekit/reconcile/internal/clock"
	"tracekit/reconcile/internal/evidence"
	"tracekit/reconcile/internal/procs"
	"tracekit/reconcile/internal/trust"
	"tracekit/reconcile/profile"
	"tracekit/sensor"
)

// Config sets up the stage.
type Config struct {
	Profiles []*profile.Profile
	// Homes and Shared describe the watched users, by uid.
	Homes  map[uint32]string
	Shared map[uint32]bool

	Clock    *clock.Clock
	Evidence *evidence.Evidence
	Schedule *action.Schedule
	Trust    *trust.Host

	// OnAgent gets the exec that makes a process an agent, and whether it is below another.
	// It may give trust that agent's settings before it returns.
	OnAgent func(a *action.Agent, exec *sensor.Effect, nested bool)
	// OnCommand is told that an agent has a new command for a call to claim, and OnEnd that it has ended.
	OnCommand, OnEnd func(*action.Agent)
}

// A Stage attributes one stream of effects.
type Stage struct {
	Config
	users     map[uint32]*user
	processes procs.Table[state]
	reliances reliances
	// executables remembers which may be an agent.
	executables recent.Map[string, bool]
	// loss is the latest action for lost evidence.
	loss *action.Loss
	// rootSeen is set once a watch of one tree has shown the command that it was given.
	rootSeen bool
	// inside is room for an effect under the names of a container.
	inside sensor.Effect
}

// New returns a stage that has seen nothing.
func New(config Config) *Stage {
	return &Stage{Config: config, users: map[uint32]*user{}}
}

// A Place says where an effect belongs: to which action, below which agent, and whether
// it is that agent's own work or a hook's or server's. The zero value is out of scope.
type Place struct {
	Root       string
	Agent      sensor.ProcessID
	Own        bool
	Configured bool
}

// Effect takes the next thing that happened.
func (s *Stage) Effect(fx *sensor.Effect) Place {
	switch {
	case fx.Kind == sensor.Loss:
		return s.lost(fx)
	case fx.Kind == sensor.Start || fx.Kind >= sensor.Stop:
		return Place{}
	}
	p := s.enter(fx)
	if p == nil {
		return Place{}
	}
	outside := fx
	fx = s.asNamedBy(p, fx)
	if sensor.FileKinds.Has(fx.Kind) {
		p.State.user.Files.Observe(fx)
	}
	var place Place
	if p.State.agent != nil {
		place = s.agentEffect(p, fx)
	} else {
		place = s.treeEffect(p, fx)
	}
	if fx != outside && sensor.FileKinds.Has(fx.Kind) {
		s.taintOutside(p, outside, fx, place)
	}
	switch fx.Kind {
	case sensor.Exec, sensor.Running:
		s.processes.Run(p, fx, p.State.agent != nil)
	case sensor.Exit:
		s.exit(p, fx)
	}
	return place
}

// lost files a Loss under its process's tree, if it has one, or on its own.
func (s *Stage) lost(fx *sensor.Effect) Place {
	detail := sensor.LossDetail{Kinds: sensor.AllKinds, Cause: "cause unknown"}
	if fx.Loss != nil {
		detail = *fx.Loss
	}
	if fx.Process != (sensor.ProcessID{}) {
		p := s.enter(fx)
		if p == nil {
			return Place{}
		}
		if t := p.State.tree; p.State.agent == nil {
			t.Add(fx)
			t.Unseen = &evidence.Doubt{Kind: evidence.Lost, Why: "the sensor could not follow this process: " + detail.Cause}
			s.Schedule.Wake(t)
			return placeOf(p)
		}
	}
	if detail.Since.IsZero() {
		detail.Since = fx.Time.Add(-time.Second)
	}
	s.Evidence.Lose(detail.Kinds, clock.Span{From: detail.Since, To: fx.Time}, detail.Cause)
	if s.loss == nil || s.loss.Settled() {
		s.loss = &action.Loss{Cause: detail.Cause}
		s.Schedule.Begin(s.loss, fx.UID, nil, fx.Time, "loss", detail.Cause)
	}
	s.loss.Add(fx)
	s.Schedule.Wake(s.loss)
	return Place{Root: s.loss.Root}
}

// overflow records that one of the engine's own tables dropped evidence of some kinds.
func (s *Stage) overflow(table string, kinds sensor.Kinds, during clock.Span) {
	detail := sensor.LossDetail{Kinds: kinds, Since: during.From, Cause: "too many " + table}
	s.lost(&sensor.Effect{Kind: sensor.Loss, Time: during.To, Loss: &detail})
}
