package copilot

import (
	"regexp"
	"strings"

	"tracekit/internal/field"
)

// leadingCd matches a cd to a folder that is spelled out, before && or ;.
var leadingCd = regexp.MustCompile(`^\s*cd\s+('[^']*'|"[^"$\x60\\]*"|[^\s;&|'"$\x60\\~]+)\s*(&&|;)\s*`)

// withoutCd takes off each leading cd into the working directory, as Copilot
// does before it starts the shell.
func withoutCd(command, cwd string) string {
	for strings.Contains(command, "cd") {
		m := leadingCd.FindStringSubmatch(command)
		if m == nil || field.Abs(cwd, strings.Trim(m[1], `'"`)) != cwd {
			break
		}
		command = command[len(m[0]):]
	}
	return command
}

// scriptOf returns the file that a command runs, if its first word is a path.
// Copilot starts a lone script by its real path.
func scriptOf(command, cwd string) string {
	word, _, _ := strings.Cut(strings.TrimSpace(command), " ")
	if !strings.Contains(word, "/") {
		return ""
	}
	return field.Abs(cwd, strings.Trim(word, `'"`))
}
