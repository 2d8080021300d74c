package profile

import (
	"slices"
	"strings"
)

// An Embedding is how an agent gives a command to a program that is no POSIX
// shell: within the last argument, between texts of its own.
type Embedding struct {
	Run Argvs `yaml:"run"`
	// The command lies between the first After and the last Before.
	After  string `yaml:"after"`
	Before string `yaml:"before"`
}

// Embedded returns the command that a program's arguments hold, if they do.
func (s *Shell) Embedded(argv []string) (command string, ok bool) {
	i := slices.IndexFunc(s.Embeds, func(e Embedding) bool { return e.Run.Match(argv) })
	if i < 0 {
		return "", false
	}
	_, rest, found := strings.Cut(argv[len(argv)-1], s.Embeds[i].After)
	end := strings.LastIndex(rest, s.Embeds[i].Before)
	if !found || end < 0 {
		return "", false
	}
	return rest[:end], true
}
