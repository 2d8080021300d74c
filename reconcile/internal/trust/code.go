package trust

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"tracekit/reconcile/internal/files"
	"tracekit/sensor"
)

var (
	scriptTypes = []string{".sh", ".bash", ".zsh", ".py", ".js", ".mjs", ".cjs", ".ts", ".rb", ".pl", ".php", ".jar"}
	// runners can be given a folder of code to run.
	runners = []string{"npx", "node", "bun", "bunx", "deno", "uv", "uvx", "pipx", "python", "python3"}
	unquote = strings.NewReplacer(`"`, "", "'", "")
)

func isScript(name string) bool { return slices.Contains(scriptTypes, path.Ext(name)) }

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
	case len(fx.Argv) > 1 && isScript(fx.Argv[1]) && isInterpreter(fx.Argv[0]):
		return from(fx.Cwd, fx.Argv[1])
	}
	return ""
}

func isInterpreter(program string) bool {
	name := files.Base(program)
	return slices.Contains(runners, name) || strings.HasSuffix(name, "sh")
}

func from(cwd, name string) string {
	if path.IsAbs(name) {
		return path.Clean(strings.Clone(name))
	}
	return path.Join(cwd, name)
}

// codeIn returns the names of the files that a configured command runs: its
// program, if that is given by path, and any script or folder of code among its words.
func codeIn(words []string) (names []string) {
	for i, word := range words {
		word = strings.Trim(unquote.Replace(word), ";()")
		isPath := strings.Contains(word, "/")
		isFolder := i > 0 && isPath && word[0] != '@' && word[0] != '-' && runsFolder(words[:i])
		if !isFolder && !isScript(word) && (i > 0 || !isPath) {
			continue
		}
		switch first, rest, _ := strings.Cut(word, "/"); {
		case first == "$HOME" || first == "${HOME}":
			word = "~/" + rest
		case strings.ContainsAny(first, "$)"):
			word = rest
		}
		names = append(names, path.Clean(word))
		if isFolder {
			names = append(names, path.Clean(word)+"/")
		}
	}
	return names
}

// runsFolder reports whether the word after these may be a folder of code to run.
func runsFolder(before []string) bool {
	isOperand := func(word string) bool { return word != "run" && !strings.HasPrefix(word, "-") }
	return slices.Contains(runners, files.Base(before[0])) && !slices.ContainsFunc(before[1:], isOperand)
}

// hookVariable finds what agents fill in before they run a hook: a variable
// that is named like a folder, or in its one group the person's arguments.
var hookVariable = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\$\{?(?:[A-Z_]+_(?:DIR|ROOT|DATA|CWD)|[a-z]+Path)\}?|(\$ARGUMENTS|\$\d|\{\{args\}\})`)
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
