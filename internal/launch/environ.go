package launch

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// Environ returns the environment that a command's program gets. It includes
// assignments in the command, as in "env NAME=VALUE PROGRAM".
func Environ(command *exec.Cmd) []string {
	env := command.Environ()
	if filepath.Base(command.Path) != "env" {
		return env
	}
	for _, word := range command.Args[1:] {
		switch {
		case word == "-i" || word == "-":
			env = nil
		case strings.Contains(word, "="):
			env = append(env, word)
		case !strings.HasPrefix(word, "-"):
			return env
		}
	}
	return env
}

// HomeOf returns the home of a command that runs as u: the one that its environment
// names, unless that is only the caller's own, handed on to another user.
func (u User) HomeOf(command *exec.Cmd) string {
	home := Getenv(Environ(command), "HOME")
	handedOn := home == os.Getenv("HOME") && int(u.UID) != os.Getuid()
	if !filepath.IsAbs(home) || handedOn {
		return u.Home
	}
	return filepath.Clean(home)
}

// Getenv returns the value that an environment gives a name, or "".
func Getenv(env []string, name string) string {
	for _, pair := range slices.Backward(env) {
		if value, named := strings.CutPrefix(pair, name+"="); named {
			return value
		}
	}
	return ""
}
