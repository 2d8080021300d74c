package falco

import (
	"strings"
	"unicode/utf8"

	"tracekit/sensor"
	"tracekit/sensor/internal/stream"
)

// maxArguments is where Falco's driver cuts a command line without saying so, less the terminators.
const maxArguments = 4096 - 2

// argv splits the command line, whose arguments Falco joins with bare spaces.
func (f fields) argv() ([]string, sensor.Fidelity) {
	line, first := f.text("proc.exeline"), f.text("proc.exe")
	whole := line != ""
	if !whole {
		line, first = f.text("proc.cmdline"), f.text("proc.name")
	}
	if line == "" {
		return nil, sensor.Cut
	}
	line, shortened := strings.CutSuffix(line, "[...]") // falcosidekick's mark
	if first == "" || !strings.HasPrefix(line+" ", first+" ") {
		first, _, _ = strings.Cut(line, " ")
	}
	rest := strings.TrimPrefix(line[len(first):], " ")
	argv, exact := splitAtDots(first, rest, f.text("evt.arg.args"))
	if !exact {
		argv = splitAtSpaces(first, rest)
		count, counted := stream.Number(f.Value, "proc.cmdnargs")
		exact = counted && int(count) == len(argv)-1
	}
	switch {
	case shortened, len(line) >= maxArguments, stream.ScriptIsNext(argv):
		return argv, sensor.Cut
	case whole && exact && !strings.ContainsRune(line, utf8.RuneError):
		return argv, sensor.Exact
	}
	return argv, sensor.Joined
}

// splitAtDots finds the true boundaries. The exec's own argument is the same
// bytes as joined, with a dot for each NUL and each other that is not printable.
func splitAtDots(first, joined, dotted string) (argv []string, ok bool) {
	if len(dotted) != len(joined)+1 {
		return nil, false
	}
	argv = []string{first}
	start := 0
	for i := range len(joined) {
		switch {
		case joined[i] == dotted[i]:
		case dotted[i] != '.':
			return nil, false
		case joined[i] == ' ':
			argv, start = append(argv, joined[start:i]), i+1
		}
	}
	return append(argv, joined[start:]), true
}

// splitAtSpaces guesses. A shell's script is taken to be the last argument.
func splitAtSpaces(first, joined string) []string {
	argv := []string{first}
	for more := joined != ""; more; {
		if stream.ScriptIsNext(argv) && !strings.HasPrefix(joined, "-") {
			return append(argv, joined)
		}
		var arg string
		arg, joined, more = strings.Cut(joined, " ")
		argv = append(argv, arg)
	}
	return argv
}
