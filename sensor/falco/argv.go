package falco

import (
	"encoding/base64"
	"strings"

	"tracekit/sensor"
	"tracekit/sensor/internal/stream"
)

// maxArguments is where Falco's driver cuts a command line without saying so, less the terminators.
const maxArguments = 4096 - 2

// replaced is what Falco writes, from 0.44, for a control character such as a
// newline, and for bytes that are not UTF-8.
const replaced = "\uFFFD"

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
	if args, ok := decodeArguments(f.text("evt.arg.args")); ok && whole {
		argv := append([]string{first}, strings.Split(args, "\x00")...)
		if len(first)+1+len(args) >= maxArguments {
			return argv, sensor.Cut
		}
		return argv, sensor.Exact
	}
	rest, dotted := strings.TrimPrefix(line[len(first):], " "), f.text("evt.arg.args")
	if strings.Contains(rest, replaced) {
		rest, shortened = knownPart(first, rest), true
		dotted = dotted[:min(len(dotted), len(rest)+1)]
	}
	argv, exact := splitAtDots(first, rest, dotted)
	if !exact {
		argv = splitAtSpaces(first, rest)
		count, counted := stream.Number(f.Value, "proc.cmdnargs")
		exact = counted && int(count) == len(argv)-1
	}
	switch {
	case shortened, len(line) >= maxArguments, stream.ScriptIsNext(argv):
		return argv, sensor.Cut
	case whole && exact:
		return argv, sensor.Exact
	}
	return argv, sensor.Joined
}

// knownPart returns the arguments up to the first character that Falco has replaced.
// Those that open a shell's script are taken for blank lines: an empty script would begin any command.
func knownPart(first, joined string) string {
	known, _, _ := strings.Cut(joined, replaced)
	if !stream.ScriptIsNext(append([]string{first}, strings.Fields(known)...)) {
		return known
	}
	script := strings.TrimLeft(joined[len(known):], " "+replaced)
	blanks := joined[len(known) : len(joined)-len(script)]
	line, _, _ := strings.Cut(script, replaced)
	return known + strings.ReplaceAll(blanks, replaced, "\n") + line
}

// decodeArguments returns the exec's own bytes, which Falco prints with buffer_format_base64, less the last NUL.
func decodeArguments(text string) (args string, ok bool) {
	decoded, err := base64.StdEncoding.DecodeString(text)
	args, ended := strings.CutSuffix(string(decoded), "\x00")
	return args, ended && err == nil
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
