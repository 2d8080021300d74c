package stream

import (
	"path"
	"strings"
)

// IsShell reports whether the program is a shell that takes -c SCRIPT.
func IsShell(program string) bool {
	switch strings.TrimPrefix(path.Base(program), "-") {
	case "sh", "bash", "dash", "zsh", "ash", "ksh", "mksh", "fish":
		return true
	}
	return false
}

// ScriptIsNext reports whether argv ends with a shell and options that include
// -c, so that the next argument is a script unless it is one more option.
func ScriptIsNext(argv []string) bool {
	const maxOptions = 16
	command := false
	for i := len(argv) - 1; i >= max(0, len(argv)-maxOptions); i-- {
		word := argv[i]
		switch {
		case IsShell(word):
			return command
		case strings.HasPrefix(word, "--"):
		case strings.HasPrefix(word, "-"):
			command = command || strings.Contains(word, "c")
		case i == 0 || !strings.HasSuffix(strings.ToLower(argv[i-1]), "o"): // not the value of -o or -O
			return false
		}
	}
	return false
}
