package profile

import (
	"slices"
	"strings"

	"tracekit/internal/glob"
)

// A Sieve holds many lists of path patterns, and tries only those that can end
// as a path does. Every file effect is held against all agents' patterns.
type Sieve struct {
	byLastByte [256][]sieved
	// open are the patterns that end in a wildcard.
	open []sieved
}

type sieved struct {
	choice *glob.Choice
	inHome bool
	// list decides, as a later pattern of it may except the path.
	list Paths
}

// Add adds a list.
func (s *Sieve) Add(list Paths) {
	for _, p := range list {
		for i, choice := range p.glob.Choices {
			if p.except || choice.Text == "" {
				continue
			}
			bucket := &s.open
			if last := choice.Text[len(choice.Text)-1]; strings.IndexByte(glob.Special+"/", last) < 0 {
				bucket = &s.byLastByte[last]
			}
			*bucket = append(*bucket, sieved{&p.glob.Choices[i], p.glob.InHome, list})
		}
	}
}

// Match reports whether a file matches any of the lists, as by [Paths.Match].
func (s *Sieve) Match(abs, home string) bool {
	return abs != "" && (anyMatch(s.byLastByte[abs[len(abs)-1]], abs, home) || anyMatch(s.open, abs, home))
}

func anyMatch(patterns []sieved, abs, home string) bool {
	for i := range patterns {
		p, name := &patterns[i], abs
		if p.inHome {
			name = home
		}
		if name != "" && p.choice.Match(name) && p.list.Match(abs, home) {
			return true
		}
	}
	return false
}

// MayBeAgent reports whether some arguments would make an executable an agent.
func MayBeAgent(profiles []*Profile, exe string) bool {
	return slices.ContainsFunc(profiles, func(p *Profile) bool {
		return slices.ContainsFunc(p.Process, func(m Process) bool { return m.Exe.MatchProgram(exe) })
	})
}
