package trust

import (
	"path"
	"regexp"
	"strings"
	"sync"

	"tracekit/sensor"
	"tracekit/transcript"
)

// Programs returns the executable of an exec, and its #! script if it has one.
func Programs(fx *sensor.Effect) []string {
	if fx.Script == "" {
		return []string{fx.Path}
	}
	return []string{fx.Path, from(fx.Cwd, fx.Script)}
}

// ScriptOf returns the script that an exec runs, by its #! line or as its first argument, or "".
func ScriptOf(fx *sensor.Effect) string {
	switch {
	case fx.Script != "":
		return from(fx.Cwd, fx.Script)
	case len(fx.Argv) > 1 && transcript.IsScript(fx.Argv[1]) && isInterpreter(fx.Argv[0]):
		return from(fx.Cwd, fx.Argv[1])
	}
	return ""
}

func isInterpreter(program string) bool {
	return transcript.IsRunner(program) || strings.HasSuffix(program, "sh")
}

func from(cwd, name string) string {
	if path.IsAbs(name) {
		return path.Clean(strings.Clone(name))
	}
	return path.Join(cwd, name)
}

// hookVariable finds what agents fill in before they run a hook: a variable
// that is named like a folder, or in its one group the person's arguments.
var hookVariable = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\$\{?(?:[A-Z_]+_(?:DIR|ROOT|DATA|CWD)|[a-z]+Path)\}?|(\$ARGUMENTS|\$\d)`)
})

// hookPattern matches a hook's command, whatever its variables were filled in with.
func hookPattern(command string) *regexp.Regexp {
	command = strings.ToValidUTF8(strings.TrimSpace(command), "\uFFFD")
	var pattern strings.Builder
	at, quoted := 0, false
	for _, m := range hookVariable().FindAllStringSubmatchIndex(command, -1) {
		before, variable := command[at:m[0]], command[m[0]:m[1]]
		quoted = quoted != ((strings.Count(before, `"`)+strings.Count(before, "'"))%2 == 1)
		// A folder is one word, or it could hold another program and its arguments.
		filled := "'/[^';&|<>$`\n]*'|/[^\\s\"';&|<>$`]*"
		if m[2] >= 0 {
			filled = "[^;&|<>$`\n]*"
		} else if quoted {
			filled += "|/[^\"';&|<>$`\n]*"
		}
		pattern.WriteString(regexp.QuoteMeta(before) + "(?:" + regexp.QuoteMeta(variable) + "|" + filled + ")")
		at = m[1]
	}
	return regexp.MustCompile("^" + pattern.String() + regexp.QuoteMeta(command[at:]) + "$")
}
