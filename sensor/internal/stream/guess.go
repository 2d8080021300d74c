package stream

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"tracekit/sensor"
)

// remember keeps p, with its argv, among the processes that Guess chooses from.
func (s *Stream) remember(p *Process, argv []string) {
	const size = uint64(len(s.recent))
	p.argv = argv
	if argv == nil || p.turn != 0 && s.turn-p.turn < size/2 {
		return
	}
	s.turn++
	if old := s.recent[s.turn%size]; old != nil && old != p && old.turn+size == s.turn {
		old.argv = nil
	}
	s.recent[s.turn%size], p.turn = p, s.turn
}

// Unseen returns a process for a parent that has no record of its own, such as
// a subshell. Its child ran argv as uid.
func (s *Stream) Unseen(pid, uid uint32, argv []string) *Process {
	if forker := s.Guess(pid, uid, argv, false); forker != nil {
		return s.Fork(pid, uid, forker, sensor.Inferred|sensor.Guessed)
	}
	return s.Unknown(pid)
}

// Guess returns the likeliest forker of pid, which led to argv being run as
// uid, or nil. A candidate has the same user and a slightly lower pid. The one
// whose own arguments spell out most of argv wins; failing that, the one that
// was active a moment ago or, for an orphan, has just exited.
func (s *Stream) Guess(pid, uid uint32, argv []string, orphan bool) *Process {
	if s.coverage.Kinds.Has(sensor.Fork) {
		return nil // a watched forker would have said so
	}
	const size = uint64(len(s.recent))
	var best *Process
	bestScore := 0
	for age := range min(s.turn, size) {
		p := s.recent[(s.turn-age)%size]
		if p.host != s.host || p.uid != uid || !isJustBefore(p.ID.PID, pid) {
			continue
		}
		quiet := s.now - p.seen
		if quiet > 600*second || quiet > 5*second && (orphan || p.Exited != 0) {
			continue
		}
		score := 2 * mentions(p.argv, argv)
		switch {
		case score > 0 && IsShell(p.Program):
			score++
		case score == 0 && orphan && p.ppid == 1: // likelier the service before it
		case score == 0 && quiet < 2*second && orphan == (p.Exited != 0):
			score = 1
		}
		if score > bestScore {
			best, bestScore = p, score
		}
	}
	return best
}

// mentions counts the first words of command that appear in the arguments of
// argv. It is zero unless the program does, or argv is the command itself.
func mentions(argv, command []string) int {
	const words = 8
	if len(argv) == 0 || len(command) == 0 {
		return 0
	}
	if slices.Equal(argv, command) {
		return words + 1
	}
	n := 0
	for i, word := range command[:min(len(command), words)] {
		if i == 0 {
			word = path.Base(word)
		}
		if slices.ContainsFunc(argv[1:], func(arg string) bool { return hasWord(arg, word) }) {
			n++
		} else if i == 0 {
			break
		}
	}
	return n
}

// hasWord reports whether word stands in text other than inside a longer name.
func hasWord(text, word string) bool {
	const tries = 64
	inName := func(i int) bool {
		if i < 0 || i >= len(text) {
			return false
		}
		return text[i] == '_' || unicode.IsLetter(rune(text[i])) || unicode.IsDigit(rune(text[i]))
	}
	for from, try := 0, 0; word != "" && try < tries; try++ {
		i := strings.Index(text[from:], word)
		if i < 0 {
			break
		}
		from += i + len(word)
		if !inName(from-len(word)-1) && !inName(from) {
			return true
		}
	}
	return false
}
