package transcript

import (
	"path"
	"slices"
	"strings"
)

var (
	scriptTypes = []string{".sh", ".bash", ".zsh", ".py", ".js", ".mjs", ".cjs", ".ts", ".rb", ".pl", ".php", ".jar"}
	// runners can be given a folder of code to run.
	runners = []string{"npx", "node", "bun", "bunx", "deno", "uv", "uvx", "pipx", "python", "python3"}
	unquote = strings.NewReplacer(`"`, "", "'", "")
)

// IsScript reports whether a file is named as code is.
func IsScript(name string) bool { return slices.Contains(scriptTypes, path.Ext(name)) }

// IsRunner reports whether a program runs the code that its arguments name.
func IsRunner(program string) bool { return slices.Contains(runners, path.Base(program)) }

// Code returns the names of all the files that its hooks, helpers and servers run, as [CodeIn] gives them.
func (s *Setup) Code() (names []string) {
	for _, command := range s.Hooks {
		names = append(names, CodeIn(strings.Fields(command))...)
	}
	for _, argv := range s.Helpers {
		names = append(names, CodeIn(argv)...)
	}
	names = append(names, CodeIn(s.Wrapper)...)
	for _, server := range s.Servers {
		names = append(names, CodeIn(server.Argv)...)
	}
	return names
}

// CodeIn returns the names of the files that a configured command runs: its
// program, if that is given by path, and any script or folder of code among its words.
// A name is absolute, starts with ~/ or is the end of a path. A folder has a final slash.
func CodeIn(words []string) (names []string) {
	for i, word := range words {
		word = strings.Trim(unquote.Replace(word), ";()")
		isPath := strings.Contains(word, "/")
		isFolder := i > 0 && isPath && word[0] != '@' && word[0] != '-' && runsFolder(words[:i])
		if !isFolder && !IsScript(word) && (i > 0 || !isPath) {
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
	return IsRunner(before[0]) && !slices.ContainsFunc(before[1:], isOperand)
}
