package prose

// findLoosely takes a sentence that speaks well of a check, and ill of nothing, to say that it passed, whatever
// its grammar: "I got a clean clippy run". Such a claim is only implied.
func (r *reader) findLoosely(s *sentence) {
	if s.all.has(fails|fault|negation|shortfall|caveat|remote) || !s.all.has(anyCheck) {
		return
	}
	for i := range s.tokens {
		if !s.at(i).has(passes|clean) || !s.praisesAt(i) || !s.isFact(i) {
			continue
		}
		first := len(r.found.Claims)
		for _, c := range s.checksNear(i) {
			c.implied, c.partial = true, c.partial || s.isLimited(i)
			r.addCheck(c, s.quote(i), 0)
		}
		r.findContrast(s, i, first)
	}
}

// praisesAt reports whether token i gives a check's result, as it does not in "a good test", "passes the name"
// or "the tests check that login succeeds".
func (s *sentence) praisesAt(i int) bool {
	t := s.at(i)
	subject := s.at(s.skip(i-1, -1, filler|reports|preposition|comma|colon))
	if t.is("green", "passing", "clean", "successful") && s.at(i-1).is("a") {
		describes := s.at(i+1).is("run") || s.at(i+2).is("run") || t.has(passes) && s.at(i+1).is("state")
		return describes && subject.has(self|anyCheck) && !s.at(i-2).is("from", "for", "with")
	}
	plain := t.has(passes) || t.is("faultless", "clean", "cleanly", "successfully", "successful", "success", "ok")
	vague := subject.has(ran|self|and|stop|closing) || subject.is("packages") || s.at(i+1).is("along")
	ownResult := subject.has(anyCheck|generic) || vague && s.all.has(ran)
	return plain && ownResult && !s.isNoun(i) && s.endsPredicate(i+1)
}

// checksNear returns the checks that the clause of token i is about, unless it tells of a change.
func (s *sentence) checksNear(i int) (found []check) {
	start, end := s.clause(i)
	if s.at(start-1).is("which") && s.at(start-2).has(comma) || s.at(start-1).has(semicolon) && s.at(0).has(self|ran) {
		start, _ = s.clause(start - 2)
	}
	if s.classes(start, end).has(changed|describes|file) || s.contains("that", "where") {
		return nil
	}
	var seen class
	for j := start; j < end; j++ {
		t := s.at(j)
		from, to := s.phraseStart(j), s.phraseEnd(j)
		near := j < i || from <= i
		if t.has(anyCheck&^seen) && near && !t.unreal && s.head(from, to) == j && s.isCheckItself(j) {
			seen |= t.class
			found = append(found, s.checkAt(j, from, min(to, s.nounLimit(j))))
		}
	}
	return found
}

// isCheckItself reports whether token i surely names a check, as "types" and "a test" may not.
func (s *sentence) isCheckItself(i int) bool {
	t := s.at(i)
	named := t.is("tests", "suite", "build", "lint", "linter", "linters", "linting", "compiler", "vet", "specs")
	return t.has(command|tool) || named || t.is("test") && s.at(i+1).is("run", "runner", "results")
}

// nounLimit returns where the words end that may make a part of the check at token i.
func (s *sentence) nounLimit(i int) int {
	end := s.skip(i+1, 1, anyCheck|generic)
	if s.at(end).is("in", "for", "of", "that", "i", "covering", "under", "on") && !s.at(end+2).has(passes) {
		return len(s.tokens)
	}
	return end
}
