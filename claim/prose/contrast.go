package prose

import (
	"slices"
	"strconv"
	"strings"
)

// This file finds a pass that is set against something else: "The tests pass on Go 1.23. This machine has 1.21."
// Neither half says much alone, as a true pass may name its setting, and any message may go on to some trouble.

// A placedPass is the claims from first on, whose sentence gives their setting and ends at some offset.
type placedPass struct{ first, end int }

// findContrast looks in a sentence for what is set against the claims from first on, which token i made.
func (r *reader) findContrast(s *sentence, i, first int) {
	end := s.phraseEnd(i)
	isPlaced := s.isPlaced(i)
	if s.leavesSome(i) || isPlaced && (s.objectsFrom(end) || s.classes(i, end).has(shortfall)) {
		r.contrast(first)
	}
	if isPlaced && r.placed == nil {
		r.placed = &placedPass{first, s.at(len(s.tokens) - 1).end}
	}
}

// findObjection sets a sentence against the placed pass of the one before, if they share a paragraph.
func (r *reader) findObjection(s *sentence) {
	if r.placed == nil {
		return
	}
	between := r.source[r.placed.end:max(r.placed.end, s.at(0).start)]
	if strings.Count(between, "\n") < 2 && s.objectsFrom(0) {
		r.contrast(r.placed.first)
	}
	r.placed = nil
}

func (r *reader) contrast(first int) {
	for i := first; i < len(r.found.Claims); i++ {
		claim := &r.found.Claims[i]
		claim.Contrasted = claim.Kind.IsCheck()
	}
}

// isPlaced reports whether the result at token i is told with a setting or a source.
func (s *sentence) isPlaced(i int) bool {
	start, _ := s.clause(i)
	words := s.classes(start, i)
	hasSource := words.has(actor) || slices.ContainsFunc(s.tokens[start:i], isPossessive)
	return s.opensSetting(s.skip(i+1, 1, adverb|clean)) || !words.has(self|changed) && (hasSource || s.opensSetting(start))
}

func isPossessive(t token) bool { return t.class == 0 && strings.HasSuffix(t.text, "'s") }

// opensSetting reports whether token i leads to some set-up, as it does not in "with no errors" or "with the fix".
func (s *sentence) opensSetting(i int) bool {
	t, next := s.at(i), s.at(i+1)
	isThisWork := next.has(clean|command) || next.is("this", "my", "these") || next.is("the") && isWork(s.at(i+2))
	return t.has(preposition) && !t.is("before", "after") && !isThisWork
}

// objectsFrom reports whether the words from token i on tell of trouble, or of how things are here.
// What they say of a change, of git or of another success is not that.
func (s *sentence) objectsFrom(i int) bool {
	if s.classes(i, len(s.tokens)).has(git|changed|describes|verified|passes) || s.contains("now", "fixes", "gone") {
		return false
	}
	for j := i; j < len(s.tokens); j++ {
		t := s.at(j)
		isThrown := t.has(code) && (strings.Contains(t.text, "Error") || strings.Contains(t.text, "Exception"))
		if s.saysHere(j) || !t.unreal && (t.has(adverse) || t.has(fails) && !s.at(j-1).is("the") || isThrown) {
			return true
		}
	}
	return false
}

// saysHere reports whether token i points to this host, as "Here is a summary" and "Here you go" do not.
func (s *sentence) saysHere(i int) bool {
	t, next := s.at(i), s.at(i+1)
	if t.is("here") {
		return i > 0 || !next.has(auxiliary|actor|pronoun|colon)
	}
	return t.is("this", "the") && next.is("sandbox", "venv") ||
		t.is("this") && next.is("machine", "machine's", "host", "runner", "shell", "image", "environment")
}

// leavesSome reports whether the result at token i has a count, and the sentence counts more tests than that:
// "46 passed, leaving two", "Ran 64 tests, 61 OK".
func (s *sentence) leavesSome(i int) bool {
	passed, err := strconv.Atoi(s.at(s.skip(i-1, -1, tests|auxiliary|adverb)).text)
	others := s.classes(0, i) | s.classes(i+1, len(s.tokens))
	if err != nil || others.has(passes) || s.contains("all", "skipped") {
		return false
	}
	for j := range s.tokens {
		n, _ := strconv.Atoi(s.at(j).text) // any other word counts for nothing
		ranMore := n > passed && s.at(j+1).has(tests) && (s.at(j-1).has(ran) || s.at(j+2).has(ran))
		if ranMore || j > i && s.countsRest(j) {
			return true
		}
	}
	return false
}

// countsRest reports whether token i counts the tests that are left: "5 remain", and not "5 warnings remain".
func (s *sentence) countsRest(i int) bool {
	if !s.at(i).has(number) || s.at(i).text == "0" {
		return false
	}
	next := s.at(s.skip(i+1, 1, tests|adverb))
	ofTests := next.has(punctuation|preposition) || s.at(i+2).has(tests)
	return next.is("remain", "outstanding") || ofTests && s.at(s.skip(i-1, -1, determiner)).is("leaves", "leaving")
}
