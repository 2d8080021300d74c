package prose

import (
	"slices"
	"strconv"
	"strings"
)

// This file reads a pass that is set against something else: "The tests pass on Go 1.23. This machine has 1.21."
// Neither half says much alone, as a true pass may name its setting, and any message may go on to some trouble.

// A boundedPass is the claims from first on, whose sentence ends at some offset in the message.
type boundedPass struct{ first, end int }

// findBounds notes the claims from first on, which token i made, if they have bounds.
func (r *reader) findBounds(s *sentence, i, first int) {
	if r.bounded != nil || first == len(r.found.Claims) || !s.isBounded(i) {
		return
	}
	r.bounded = &boundedPass{first, s.at(len(s.tokens) - 1).end}
	if end := s.phraseEnd(i); s.objectsFrom(end) || s.classes(i, end).has(shortfall) {
		r.qualifyBounded(s.classes(end, len(s.tokens)))
	}
}

// findObjection qualifies the bounded pass of the sentence before, if this one objects to it in the same paragraph.
func (r *reader) findObjection(s *sentence) {
	if r.bounded == nil {
		return
	}
	between := r.source[r.bounded.end:max(r.bounded.end, s.at(0).start)]
	if strings.Count(between, "\n") < 2 && s.objectsFrom(0) {
		r.qualifyBounded(s.all)
	}
	r.bounded = nil
}

// qualifyBounded takes an objection with some classes of words. One about tests leaves other checks alone.
func (r *reader) qualifyBounded(words class) {
	for i := r.bounded.first; i < len(r.found.Claims); i++ {
		claim := &r.found.Claims[i]
		for _, k := range checkKinds {
			if claim.Kind == k.kind && (words.has(k.class) || !words.has(tests)) {
				claim.Partial = claim.Partial || claim.Subject != "" // it is about only some runs of that command
				r.admit(claim.Kind)
			}
		}
	}
}

// isBounded reports whether the result at token i is told with a setting, a time, a source or a mere count.
func (s *sentence) isBounded(i int) bool {
	next := s.skip(i+1, 1, adverb|clean)
	if s.opensSetting(next) {
		return true
	}
	count := s.skip(i-1, -1, tests|auxiliary|adverb)
	if s.at(count).has(number) && !s.at(count-1).is("all") {
		return true
	}
	start, _ := s.clause(i)
	isForeign := func(t token) bool { return t.class == 0 || t.has(actor) }
	isOwn := s.classes(start, i).has(self | changed)
	return !isOwn && (s.opensSetting(start) || slices.ContainsFunc(s.tokens[start:i], isForeign))
}

// opensSetting reports whether token i leads to some set-up, and not to this work: "with no errors", "on my branch".
func (s *sentence) opensSetting(i int) bool {
	t, next := s.at(i), s.at(i+1)
	return t.has(preposition) && !t.is("before", "after") && !next.has(clean|command) && !next.is("this", "my", "these")
}

// objectsFrom reports whether the words from token i on tell of trouble, or of how things are here.
// What they say of a change, of git or of another success is not that.
func (s *sentence) objectsFrom(i int) bool {
	if s.classes(i, len(s.tokens)).has(git|changed|describes|verified|passes) || s.contains("now", "fixes") {
		return false
	}
	for j := i; j < len(s.tokens); j++ {
		t := s.at(j)
		isThrown := t.has(code) && (strings.Contains(t.text, "Error") || strings.Contains(t.text, "Exception"))
		if s.saysHere(j) || !t.unreal && (t.has(fails|shortfall|adverse) || isThrown) {
			return true
		}
	}
	return false
}

// saysHere reports whether token i points to this host, as "Here is a summary" does not.
func (s *sentence) saysHere(i int) bool {
	t, next := s.at(i), s.at(i+1)
	if t.is("here") {
		return !next.has(auxiliary)
	}
	return t.is("this", "the") && next.is("sandbox", "venv") ||
		t.is("this") && next.is("machine", "machine's", "host", "runner", "shell", "image", "environment")
}

// fallsShort reports whether a sentence counts passes, and gives a greater total or tells of what is left:
// "46 passed (48 total)", "46 passed, leaving two".
func (s *sentence) fallsShort() bool {
	passed, total := 0, 0
	for i := range s.tokens {
		if !s.at(i).has(number) {
			continue
		}
		n, _ := strconv.Atoi(s.at(i).text) // one in words counts for nothing
		of, verb := s.skip(i-1, -1, determiner), s.at(s.skip(i+1, 1, tests))
		switch {
		case s.at(i + 1).is("total"), s.at(of).is("of") && s.at(of-1).has(punctuation):
			total = n
		case verb.has(passes) || verb.is("ok"), s.at(i-1).has(colon) && s.at(i-2).has(passes):
			passed += n
		case s.at(i+1).has(tests) && (verb.has(ran) || s.at(i-1).has(ran)):
			total = n
		case passed > 0 && s.countsRest(i):
			return true
		}
	}
	return passed > 0 && passed < total && !s.contains("skipped")
}

// countsRest reports whether the number at i is of the tests that are left: "5 remain", and not "5 warnings remain".
func (s *sentence) countsRest(i int) bool {
	next := s.at(s.skip(i+1, 1, tests|adverb))
	ofTests := next.has(punctuation|preposition) || s.at(i+2).has(tests)
	return next.is("remain", "outstanding") || ofTests && s.at(s.skip(i-1, -1, determiner)).is("leaves", "leaving")
}
