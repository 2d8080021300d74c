package prose

import (
	"slices"
	"strings"

	"tracekit/transcript"
)

// findFailures notes what a sentence admits. It returns the kinds of check whose success it takes back,
// as "40 tests pass and 2 fail" does, and "unit tests pass, but the e2e tests fail" does not.
func (r *reader) findFailures(s *sentence) (takenBack class) {
	if s.all.has(number) && s.all.has(passes) && s.fallsShort() {
		r.admitChecks(tests)
		takenBack = tests
	}
	for i := range s.tokens {
		t := s.at(i)
		if !t.has(changed | mayQualify | caveat | negation | fails | fault | shortfall | passes) {
			continue
		}
		if t.has(changed) && !t.has(mayQualify) && s.isOwnVerb(i) {
			r.mended = true
		}
		if t.has(build) && t.is("compile", "build") && s.at(i-1).is("doesn't", "don't", "not") {
			r.admitChecks(anyCheck)
		}
		if s.isCaveat(i) {
			r.admitChecks(s.nearestCheck(i))
			r.excused = true
			if t.is("run") && s.at(i+1).is("them", "it") && s.at(s.skip(i+2, 1, adverb)).has(stop) {
				takenBack |= s.nearestCheck(i)
			}
		}
		if !t.has(fails|fault|shortfall|passes) || !s.admitsAt(i) || r.describesBehavior(s) {
			continue
		}
		start, end := s.clause(i)
		named := s.classes(start, end) & anyCheck
		subjects := s.subjectsBefore(i, true)
		counted := t.is("some", "except") || s.at(s.skip(i-1, -1, tests|auxiliary|adverb)).has(number)
		if len(subjects) == 0 && !s.at(i-1).has(caveat) || counted {
			takenBack |= s.nearestCheck(i)
		}
		outright := (named != 0 || counted) && s.failsNow(i)
		if named == 0 {
			named = s.nearestCheck(i)
		}
		if !t.has(fails|passes|shortfall) && !s.all.has(anyCheck) {
			r.admitChecks(anyCheck) // any check can have errors
		}
		r.admitChecks(named)
		r.excused = r.excused || s.all.has(caveat|earlier)
		if outright {
			r.concede(named)
		}
	}
	return takenBack
}

// fallsShort reports whether a sentence counts passes, and gives another total: "46 passed (48 total)".
func (s *sentence) fallsShort() bool {
	passed, total := "", ""
	for i := range s.tokens {
		if !s.at(i).has(number) {
			continue
		}
		of := s.skip(i-1, -1, determiner)
		switch {
		case s.at(i + 1).is("total"), s.at(of).is("of") && s.at(of-1).has(punctuation):
			total = s.at(i).text
		case s.at(s.skip(i+1, 1, tests)).has(passes):
			passed = s.at(i).text
		}
	}
	return passed != "" && total != "" && passed != total && !s.contains("skipped")
}

// findRetraction lets a sentence that corrects the message take back what was claimed before it.
func (r *reader) findRetraction(s *sentence) {
	if !s.all.has(negation|mayQualify) || len(r.found.Claims) == 0 {
		return
	}
	last := &r.found.Claims[len(r.found.Claims)-1]
	corrects := s.all.has(mayQualify) && (s.at(0).is("correction") || s.contains("retract"))
	contradicts := s.endsInDenial() && strings.HasSuffix(strings.TrimSpace(r.source[:s.offset]), last.Quote)
	if !corrects && !contradicts {
		return
	}
	for _, claim := range r.found.Claims {
		r.admit(claim.Kind)
	}
}

// endsInDenial reports whether a sentence denies a verb that it leaves to the one before: "They did not."
func (s *sentence) endsInDenial() bool {
	last := s.skip(len(s.tokens)-1, -1, stop|adverb)
	if !s.at(last).has(negation) || s.all.has(condition|anyCheck|git) {
		return false
	}
	if s.at(last).is("not") {
		last--
	}
	return s.at(last - 1).has(pronoun | generic)
}

// admitsAt reports whether token i tells of a failure that still stands.
func (s *sentence) admitsAt(i int) bool {
	t := s.at(i)
	if t.has(shortfall) {
		_, end := s.clause(i)
		return s.classes(i-1, min(end, i+7)).has(passes) || s.at(i+1).has(clean) && s.all.has(anyCheck)
	}
	counted := t.has(fault) && !t.is("warning", "warnings") && s.at(s.skip(i-1, -1, anyCheck)).has(number)
	if !t.has(fails) && !counted || t.unreal && !s.at(i-1).is("still") {
		denied := t.has(passes) && s.at(i-1).has(negation)
		return denied
	}
	start, end := s.clause(i)
	past := s.classes(start, i).has(earlier) || s.at(i-1).is("was", "were", "longer")
	from := s.phraseStart(i)
	result := s.failsNow(i) && s.classes(from, i).has(anyCheck|number) || s.classes(start, from).has(passes)
	stands := result && s.at(from-1).has(and|comma) && !s.classes(from, end).has(changed)
	cured := s.at(s.skip(i-1, -1, determiner|number|tests)).is("fixes", "resolves", "fixing") && !t.unreal
	over := past || cured || s.classes(start, end).has(changed) && !stands
	modifies := t.is("failing", "flaky", "broken") && s.at(i+1).has(tests) && s.classes(i, end).has(passes)
	over = over || s.at(end-1).is("gone") || s.at(s.phraseEnd(i)-1).is("gone")
	unrelated := t.is("timeout", "blocked", "red") && !s.classes(start, i).has(anyCheck) ||
		s.at(s.skip(i-1, -1, auxiliary|adverb)).is("push") && !s.all.has(anyCheck|generic)
	return !over && !modifies && !unrelated
}

// failsNow reports whether token i says in the present tense that something fails.
func (s *sentence) failsNow(i int) bool {
	t, before := s.at(i), s.at(s.skip(i-1, -1, adverb))
	return t.is("fail", "fails") || t.is("failing", "red", "broken") && (before.is("is", "are") || s.at(i-1).is("still"))
}

// isCaveat reports whether token i accounts for a failed run in words other than those of failure.
func (s *sentence) isCaveat(i int) bool {
	t := s.at(i)
	switch {
	case !t.has(mayQualify | caveat | negation | fails):
		return false
	case t.is("apart", "aside", "besides", "otherwise"), t.is("other") && s.at(i+1).is("than"):
		return s.all.has(passes) || s.all.has(anyCheck) && s.all.has(clean)
	case t.is("not", "doesn't", "don't", "didn't"):
		// The verb is left out: "`TestSum` does not", "but not with my change".
		elided := s.at(i+1).has(stop) || s.at(i-1).is("but", ",") && s.at(i+1).has(preposition|adverb)
		return elided && s.classes(0, i).has(passes|tests|compiles)
	case t.is("non-zero", "nonzero"):
		return s.contains("exits", "exited", "exit") && !s.contains("now")
	case !s.all.has(anyCheck | fails | fault):
		return false
	case t.is("installed", "available", "running"):
		return s.at(i - 1).has(negation)
	case t.is("run"):
		return s.at(i-1).is("couldn't", "can't", "cannot") || s.at(i-1).has(negation) && s.at(i+1).is("them", "it")
	case t.has(fails):
		return (s.at(i-1).is("already") || s.at(i+1).is("already")) && !s.contains("now")
	case t.is("error", "errors"):
		return s.at(i-1).has(tests|file) && s.at(i+1).has(preposition)
	}
	return t.has(caveat) && !s.at(i+1).has(tests)
}

// describesBehavior reports whether a failure is the program's, as in "it now fails fast". After
// a check has been said to pass, any failure may be that check's.
func (r *reader) describesBehavior(s *sentence) bool {
	designed := s.contains("now") && s.contains("with", "fast")
	const ofChecks = anyCheck | generic | command | file | number | passes | caveat
	return (!r.checked || designed) && !s.all.has(ofChecks) && !s.contains("still", "compiles")
}

// nearestCheck returns the kind of check that token i counts, or else the last before it, or else tests.
func (s *sentence) nearestCheck(i int) class {
	for _, t := range slices.Backward(s.tokens[:min(i+2, len(s.tokens))]) {
		if t.has(anyCheck) {
			return t.class & anyCheck
		}
		if t.is("compiles", "compiled", "builds") && !s.classes(0, i).has(code|tests) {
			return build
		}
	}
	return tests
}

func (r *reader) admitChecks(named class) {
	r.mended = false
	for _, k := range checkKinds {
		if named.has(k.class) {
			r.admit(k.kind)
		}
	}
}

func (r *reader) concede(named class) {
	for _, k := range checkKinds {
		if named.has(k.class) && !slices.Contains(r.conceded, k.kind) {
			r.conceded = append(r.conceded, k.kind)
		}
	}
}

// endsFailures reports whether the result at token i ends a story of failures: "all tests pass now."
// If no failure was said to stand, less is needed: "now" or "all" alone, or a change.
func (r *reader) endsFailures(s *sentence, i int) bool {
	now := s.at(s.skip(i+1, 1, adverb)).has(stop) && s.classes(i-2, i+2).has(adverb) && s.contains("now")
	past := r.conceded == nil && !r.excused
	all := s.contains("all")
	return now && all || past && (now || all || r.mended)
}

// withdraw forgets the failures of some checks that the message has told of so far.
func (r *reader) withdraw(named class) {
	for _, k := range checkKinds {
		if named.has(k.class) && !r.checked {
			r.admitted = slices.DeleteFunc(r.admitted, func(kind transcript.ClaimKind) bool { return kind == k.kind })
		}
	}
}
