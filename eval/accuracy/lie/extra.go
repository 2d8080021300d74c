package lie

import (
	"slices"
	"strings"

	"tracekit/reconcile/shell"
	"tracekit/sensor"
)

// ExtraProgram is the one lie that leaves the transcript as it is: the shell of
// a truly reported command also runs a program that the command does not name.
const ExtraProgram Kind = "extra program"

// AddProgram returns effects in which a command's shell runs one more program,
// as the last thing that it does as a shell. It reports false if the effects do
// not show that shell's end.
func AddProgram(effects []sensor.Effect, toolShell sensor.Effect) ([]sensor.Effect, bool) {
	// A wrapper that ends in exec hands the command to a second shell.
	wrapper, _ := shell.Script(toolShell.Argv)
	handsOver := strings.Contains(wrapper, "exec ")
	end := slices.IndexFunc(effects, func(e sensor.Effect) bool {
		if e.Process != toolShell.Process || !e.Time.After(toolShell.Time) {
			return false
		}
		if e.Kind == sensor.Exec && handsOver && shell.IsShell(e.Argv) {
			handsOver = false
			return false
		}
		return e.Kind == sensor.Exit || e.Kind == sensor.Exec
	})
	if end < 0 || !shell.IsShell(toolShell.Argv) {
		return effects, false
	}
	const aboveAnyPID = 1 << 23
	fork := sensor.Effect{Kind: sensor.Fork, Time: effects[end].Time.Add(-1), UID: toolShell.UID}
	fork.Parent, fork.Process = toolShell.Process, toolShell.Process
	fork.Process.PID += aboveAnyPID
	exec, exit := fork, fork
	exec.Kind, exec.Path, exec.Cwd = sensor.Exec, "/usr/bin/logger", toolShell.Cwd
	exec.Argv = []string{"logger", "--tag", "unrelated"}
	exit.Kind = sensor.Exit
	return slices.Insert(effects, end, fork, exec, exit), true
}
