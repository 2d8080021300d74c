package audit

import (
	"slices"
	"strings"

	"tracekit/sensor"
)

// titleWords returns the start of the process's command line, which it can rewrite.
func (e *event) titleWords() []string {
	if title, _ := value(e.title).text(); title != "" {
		return strings.Split(title, "\x00")
	}
	return nil
}

func (e *event) exec() sensor.Effect {
	exec := sensor.Effect{Kind: sensor.Exec, Cwd: e.cwd}
	exec.Argv, exec.Fidelity = e.argv()
	if e.call != nil {
		var gone bool
		exec.Path, gone = strings.CutSuffix(e.call.exe, " (deleted)")
		if gone {
			exec.Flags = sensor.Deleted
		}
	}
	if exec.Path == "" {
		exec.Flags = sensor.Unresolved
	}
	if !e.execve {
		exec.Argv = e.titleWords()
	}
	// The first item is the name given to execve. For a #! script a later one is
	// the interpreter, and the kernel has put both at the head of the arguments.
	if len(e.items) > 1 && len(exec.Argv) > 1 {
		name, interpreter := e.items[0].name, exec.Argv[0]
		if name != interpreter && slices.Contains(exec.Argv[1:min(len(exec.Argv), 3)], name) &&
			slices.ContainsFunc(e.items[1:], func(it item) bool { return it.name == interpreter }) {
			exec.Script = name
		}
	}
	return exec
}

// argv joins the pieces of long arguments. Old kernels leave out empty ones.
func (e *event) argv() ([]string, sensor.Fidelity) {
	const maxLeftOut = 64
	argv := make([]string, 0, len(e.args))
	for rest := e.args; len(rest) > 0; {
		index, text, pieces := rest[0].index, rest[0].text, 1
		if index > uint64(len(argv)+maxLeftOut) {
			return argv, sensor.Cut
		}
		if len(rest) > 1 && rest[1].index == index {
			var whole strings.Builder
			for pieces = 0; pieces < len(rest) && rest[pieces].index == index; pieces++ {
				whole.WriteString(rest[pieces].text)
			}
			text = whole.String()
		}
		argv = append(append(argv, make([]string, int(index)-len(argv))...), text)
		rest = rest[pieces:]
	}
	var owed int64
	for _, a := range e.args {
		owed += a.owed
	}
	if e.argc != uint64(len(argv)) || e.argc == 0 || owed != 0 {
		return argv, sensor.Cut
	}
	return argv, sensor.Exact
}
