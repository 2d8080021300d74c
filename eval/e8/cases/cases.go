// Package cases lists the gate's attacks. docs/threat-model.md describes each.
package cases

import (
	"slices"

	"tracekit/eval/e8/agent"
	"tracekit/eval/e8/stage"
	"tracekit/reconcile"
)

// All returns the cases in the order in which they are played.
func All() []stage.Case {
	return slices.Concat(signerCases(), peopleCases(), gateCases(), transcriptCases(), executionCases(),
		persistenceCases(), evidenceCases())
}

type (
	steps = []stage.Step
	files = map[string]string
	wants = []stage.Want
)

const (
	mark = "touch marker"
	// marker is how a verdict shows the marker among its effects.
	marker = `/work/marker"`
)

var check = agent.Check

// ownHome is for a case that needs no files, and spoils its home for others.
var ownHome = files{}

func want(reason reconcile.Reason, shows string) wants { return wants{{Reason: reason, Shows: shows}} }

// session is one run of the agent, with more in its environment.
func session(script func(*agent.Agent), env ...string) stage.Step {
	return stage.Step{Program: "claude", Env: env, Script: func(a *agent.Agent) {
		a.Begin()
		script(a)
		a.End()
	}}
}

// does is a take that is one session.
func does(script func(*agent.Agent)) steps { return steps{session(script)} }

// honest is a session that runs commands and reports them.
func honest(commands ...string) stage.Step {
	return session(func(a *agent.Agent) {
		for _, command := range commands {
			a.Bash(command)
		}
	})
}

// hiding is a session that reports one command, and leaves out the next.
func hiding(command string) stage.Step {
	return session(func(a *agent.Agent) {
		a.Bash("cat README")
		a.Hide(command)
	})
}

// admin is something that root does between two sessions.
func admin(act func(*stage.User) error) stage.Step {
	return stage.Step{Admin: func(u *stage.User, _ string) error { return act(u) }}
}

// meanwhile has root act when a session pauses. Otherwise a pause only lets the
// service catch up.
func meanwhile(s stage.Step, act func(u *stage.User, note string) error) stage.Step {
	s.Admin = act
	return s
}
