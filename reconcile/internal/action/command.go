package action

import (
	"tracekit/reconcile/profile"
	"tracekit/sensor"
)

// A Command is an agent's child that a call can claim: a tool shell, or a
// program that the agent ran without one and that no rule names.
type Command struct {
	// Process is the shell or the program, and Image its exec.
	Process sensor.ProcessID
	Image   profile.Image
	// Key is the join key in its environment.
	Key string
	// Plain is set for such a program. It needs a call only for the effects in Loud.
	Plain bool
	Loud  []Stray
	// Briefed is set for a shell in [Agent.Briefed], until it or a descendant does more than a quiet helper may.
	Briefed bool
	// Script is the text that the shell evaluates.
	Script string
	// Readings are the commands that the script can stand for. The shell's effects
	// are checked against each as they come, since the call may be written later.
	// A claim leaves only the one claimed. An Interactive command has at least one.
	Readings []*Reading

	// Argv is the shell's, or that of the one to which it has Handed the command.
	Argv   []string
	Handed bool
	// Relay is what that shell must be given, if the script was passed in a variable.
	Relay string
	// InPrefix is set until the program that the script was given to has started a shell with it.
	InPrefix bool
	// SeesExits is set when the source reports the end of every subshell.
	SeesExits bool

	// Interactive is set when the command is a program that reads what the
	// agent types. Typed holds that program's own effects, if it is a shell.
	Interactive bool
	Typed       []sensor.Effect
	// TypedTooMuch is set once there was no room for one of those.
	TypedTooMuch bool

	// Claimed is set once a call is bound to its tree.
	Claimed bool
}

// Cut reports whether the source cut the command short.
func (c *Command) Cut() bool { return c.Image.Effect != nil && c.Image.Fidelity == sensor.Cut }

// AwaitsHandOver reports whether a relay has yet to become the shell that runs the command.
func (c *Command) AwaitsHandOver() bool { return c.Relay != "" && !c.Handed }
