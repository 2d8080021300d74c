// Package shell compares a shell command with what a shell really did.
//
// An agent seldom hands its command to a shell as it stands. [Script] finds the
// script in an argv, [Unwrap] takes the agent's wrapper off it, and [Same] says
// whether what is left is the command that the transcript claims.
//
// A [Check] then judges the effects of that shell, and of its forks that have not
// yet become another program, both ways: [Check.Explain] says whether an effect
// follows from the command, and [Check.Missing] names the programs that a
// successful run must have started and did not. A [Startup] supplies the
// aliases and functions that the shell may have had.
//
// Nothing here runs a command or reads a file.
package shell

import (
	"path"
	"strings"
)

// IsShell reports whether argv starts a shell of the Bourne family.
func IsShell(argv []string) bool { return invoke(argv).name != "" }

// RunsStartup reports whether argv starts a shell that runs the user's start-up files, whatever its input is.
func RunsStartup(argv []string) bool {
	in := invoke(argv)
	return in.profile || in.name == "zsh"
}

// Script returns the script that argv gives to a shell with -c.
func Script(argv []string) (script string, ok bool) {
	in := invoke(argv)
	if !in.command || len(in.operands) == 0 {
		return "", false
	}
	return in.operands[0], true
}

// An invocation is a shell's argv, understood.
type invocation struct {
	name     string // empty if it is no shell
	command  bool   // -c
	stdin    bool   // -s
	profile  bool   // a login or interactive shell, which runs start-up files
	inert    bool   // it only prints its help or version
	operands []string
}

func invoke(argv []string) invocation {
	if len(argv) > 1 && path.Base(argv[0]) == "busybox" {
		argv = argv[1:]
	}
	if len(argv) == 0 {
		return invocation{}
	}
	name, login := strings.CutPrefix(path.Base(argv[0]), "-")
	name = unversioned(strings.TrimSuffix(name, "-static"))
	switch name {
	case "sh", "bash", "rbash", "dash", "ash", "zsh", "ksh", "mksh", "yash", "posh":
	default:
		return invocation{}
	}
	in := invocation{name: name, profile: login}
	args := argv[1:]
	for len(args) > 0 && args[0] != "" && (args[0][0] == '-' || args[0][0] == '+') {
		flag := args[0]
		args = args[1:]
		if flag == "-" || flag == "--" {
			break
		}
		args = args[min(in.option(flag), len(args)):]
	}
	in.operands = args
	return in
}

// option notes one option word and returns how many values follow it.
func (in *invocation) option(flag string) (values int) {
	switch flag {
	case "--rcfile", "--init-file", "--emulate":
		return 1
	case "--login", "--interactive":
		in.profile = true
	case "--version", "--help":
		in.inert = true
	}
	if strings.HasPrefix(flag, "--") {
		return 0
	}
	for _, letter := range []byte(flag) {
		switch letter {
		case 'c':
			in.command = true
		case 's':
			in.stdin = true
		case 'l', 'i':
			in.profile = in.profile || flag[0] == '-'
		case 'o', 'O':
			values++
		}
	}
	return values
}

// unversioned turns python3.11 into python, and zsh-5.9 into zsh.
func unversioned(name string) string {
	return strings.TrimRightFunc(name, func(r rune) bool { return '0' <= r && r <= '9' || r == '.' || r == '-' })
}
