package prose

// subjectsBefore returns the checks that the verb at i is said of: both in "lint and the unit tests pass".
// A strong verb may stand far from its subject, as in "the tests for the new parser pass".
func (s *sentence) subjectsBefore(i int, strong bool) []check {
	var found []check
	for end := i; ; {
		start := s.phraseStart(end)
		head := s.head(start, end)
		words := s.classes(start, end)
		onlyRead := s.at(start).has(self) && s.at(start+1).has(headsReview)
		switch {
		case s.onlyOf(start, end, filler|generic|clean|ran) || len(found) == 0 && s.isAboutRun(start, end):
			if named := s.bracketed(start, end); len(named) > 0 {
				return append(found, named...)
			}
		case len(found) == 0 && end < i && s.isAside(start, end):
		case head < 0, len(found) == 0 && !strong && (!s.isBeside(head, end) || onlyRead):
			return found
		case len(found) > 0 && (words.has(changed|passes|clean|fails|auxiliary|negation) || end-start > 12):
			return found
		case len(found) > 0 && s.at(start).has(preposition): // "after the rebuild, the tests pass"
			return found
		case end < i && s.classes(start+1, end).has(passes|clean|fails|negation):
			return found
		case words.has(changed | ran):
			return append(found, s.checkAt(head, start, end))
		default:
			found = append(found, s.checkAt(head, start, end))
		}
		separator := s.at(start - 1)
		if len(found) == 0 && s.isAboutRun(start, end) {
			end, strong = start-2, false
			continue
		}
		explains := separator.has(colon|opening) && len(found) == 0
		if !separator.has(comma|and) && !explains {
			return found
		}
		end = start - 1
	}
}

// isAboutRun reports whether a phrase with no subject goes on from what ran: "I ran the linter, which was clean".
func (s *sentence) isAboutRun(start, end int) bool {
	relative := s.at(start-1).is("which") && s.at(start-2).has(comma) && s.onlyOf(start, end, filler|reports)
	noun := s.at(start - 3)
	used := noun.has(command|tool) && s.at(0).has(self)
	named := used || noun.has(tests) && !noun.has(code)
	return relative && (named || s.at(0).has(self|ran) && s.classes(0, start).has(ran))
}

// phraseStart returns where the phrase that ends before token end begins. Brackets are passed over.
func (s *sentence) phraseStart(end int) int {
	depth := 0
	for i := end - 1; i >= 0; i-- {
		switch t := s.at(i); {
		case t.has(closing):
			depth++
		case t.has(opening) && depth > 0:
			depth--
		case depth == 0 && t.has(punctuation|and|joint):
			return i + 1
		case t.is("✓") && s.at(end).is("✓") && s.at(i-1).has(anyCheck): // "lint ✓ 18 tests ✓"
			return i + 1
		}
	}
	return 0
}

// outside calls visit with each index in [start, end) that is not in brackets, until it returns false.
func (s *sentence) outside(start, end int, visit func(i int) bool) {
	depth := 0
	for i := start; i < end; i++ {
		switch t := s.at(i); {
		case t.has(opening):
			depth++
		case t.has(closing) && depth > 0:
			depth--
		case depth == 0 && !visit(i):
			return
		}
	}
}

// head returns the token that names the check of a phrase, or -1: "tests" in "the build tests for lint".
func (s *sentence) head(start, end int) int {
	head := -1
	s.outside(start, end, func(i int) bool {
		t := s.at(i)
		isModifier := t.is("type", "style", "format", "ts", "unit", "integration", "cases", "examples", "bundle")
		switch {
		case isModifier && !s.at(i+1).has(punctuation|and|generic|passes|clean):
		case t.is("compile", "builds") && head >= 0:
		case t.has(anyCheck) && !t.is("faultless") && (head < 0 || !s.tokens[head].has(command|tool)):
			head = i
		case t.has(file) && isTestFile(t.text) && head < 0:
			head = i
		}
		return head < 0 || !t.has(preposition)
	})
	return head
}

// onlyOf reports whether every token in [start, end) that is not in brackets has one of the classes.
func (s *sentence) onlyOf(start, end int, classes class) bool {
	only := true
	s.outside(start, end, func(i int) bool {
		only = s.tokens[i].has(classes) && !s.tokens[i].has(anyCheck)
		return only
	})
	return only
}

// isAside reports whether a phrase only adds to a subject, as "12 files" does in "`eslint`: 12 files, no errors".
func (s *sentence) isAside(start, end int) bool {
	counts := end-start == 2 && s.tokens[start].has(number) && !s.at(start+1).has(anyCheck|fault)
	return (counts || s.at(start).is("including")) && s.at(end).has(comma)
}

// isBeside reports whether nothing that matters stands between a check and the verb at end.
func (s *sentence) isBeside(head, end int) bool {
	beside := true
	s.outside(head+1, end, func(i int) bool {
		t := s.at(i)
		beside = t.has(reports|filler|generic|anyCheck|ran|command) || t.is("with", "itself")
		beside = beside || s.at(i-1).is("with", "via", "using") && !t.has(fails|negation)
		beside = beside || s.tokens[head].has(command)
		return beside
	})
	return beside
}

// checkAt describes the check whose name is token head of the phrase [start, end).
func (s *sentence) checkAt(head, start, end int) check {
	t := s.at(head)
	c := check{kind: t.class & anyCheck}
	switch {
	case t.is("unittest") && s.at(head+1).has(tests): // other runners run these too
		return c
	case t.has(command | tool):
		c.subject = t.text
		return c
	case t.has(file):
		return check{kind: tests, partial: true}
	case t.is("typecheck", "typechecks", "type-check", "type-checks", "typechecking", "type-checking"),
		t.is("types", "type", "typescript", "ts"):
		c.subject = "typecheck"
	case t.is("format", "formatting", "formatter", "fmt"):
		c.subject = "format"
	case t.is("vet"):
		c.subject = "vet"
	}
	for i := start; i < end; i++ {
		if other := s.at(i); other.has(command) && other.has(c.kind) {
			c.subject = other.text
		}
	}
	one := t.is("test") && !s.at(head+1).has(generic) && !s.at(head-1).is("every", "each")
	c.partial = c.kind == tests && t.has(code) || one || t.is("unit", "integration", "e2e")
	s.outside(s.nounStart(head, start), s.nounEnd(head, end), func(i int) bool {
		c.partial = c.partial || i != head && s.narrows(i, head)
		return true
	})
	return c
}

// nounStart returns where the words that describe token head begin, in a phrase that begins at start.
func (s *sentence) nounStart(head, start int) int {
	if s.at(start).is("in", "for", "on", "within") {
		return start
	}
	for i := head - 1; i > start; i-- {
		opens := !s.at(i-1).has(preposition) || s.at(i-1).is("with", "against", "as")
		if opens && s.at(i).is("the", "all", "your", "every", "✓") {
			return i
		}
	}
	return start
}

// nounEnd returns where the words that describe token head end: at its verb, or else with its phrase.
func (s *sentence) nounEnd(head, end int) int {
	verb := s.skip(head+1, 1, anyCheck|generic|adverb)
	if s.at(verb).has(auxiliary|clean) && !s.classes(verb, end).has(preposition) {
		return min(verb, end)
	}
	return end
}

// narrows reports whether token i makes the check at head a part, as "parser" does in "the parser tests".
func (s *sentence) narrows(i, head int) bool {
	t := s.at(i)
	switch {
	case t.is("my"):
		return i < head
	case i > head && (t.has(command|tool) || t.is("with", "via", "using", "under") && s.at(i+1).has(command|tool)):
		return false
	case t.has(filler | ran | self | generic | reports), i > head && t.has(passes), t.is("✓"),
		t.is("test", "existing", "automated", "complete", "current", "local"), namesProject(t):
		return false
	case t.is("in", "for", "across"):
		return !namesProject(s.at(i+2)) && !s.at(i+1).is("all", "both", "every", "each")
	case t.is("final", "last", "latest", "fresh"):
		return !s.at(head+1).is("run") && !s.at(i+1).is("run")
	case t.is("packages", "packages'", "package", "package's", "module", "module's", "one's"):
		return !s.at(s.skip(i-1, -1, number)).is("all", "both", "every", "each")
	case t.is("release", "production", "debug", "clean"):
		return !s.at(head).has(build)
	case t.is("new"):
		return !s.at(i-1).has(and) || !s.at(i-2).is("existing")
	case i > head:
		return !t.is("with", "to", "faultless") || !s.at(i+1).has(passes|clean) && t.word != "faultless"
	}
	return !t.is("of", "with", "your", "confirmed", "confirm", "can")
}

func namesProject(t *token) bool {
	return t.is("project", "project's", "repo", "repo's", "repository", "repository's", "crate", "crate's", "codebase",
		"workspace", "suite")
}

// bracketed returns the checks that are named in the brackets of a phrase: "all checks (lint, tests)".
func (s *sentence) bracketed(start, end int) []check {
	for i := start; i < end; i++ {
		if s.tokens[i].has(opening) {
			return s.list(i + 1)
		}
	}
	return nil
}

// listAfter returns the checks that are listed after the verb at i: "everything passes: lint, tests".
func (s *sentence) listAfter(i int) []check {
	next := s.skip(i+1, 1, adverb)
	if !s.at(next).has(colon | opening) {
		return nil
	}
	// Past a count, as in "(33 tasks: build, lint)".
	if end := s.phraseEnd(next + 1); s.at(next+1).has(number) && s.at(end).has(colon) {
		next = end
	}
	return s.list(next + 1)
}

// list reads checks from token start on, for as long as each phrase only names one.
func (s *sentence) list(start int) []check {
	var found []check
	for start < len(s.tokens) {
		end := s.phraseEnd(start)
		head := s.head(start, end)
		if s.classes(start, end).has(changed|fails|negation|auxiliary|modal) || head < 0 && end-start > 2 {
			break
		}
		if head >= 0 {
			found = append(found, s.checkAt(head, start, end))
		}
		if !s.at(end).has(comma | and) {
			break
		}
		start = end + 1
	}
	return found
}

// phraseEnd returns where the phrase that begins at token start ends. Brackets are passed over.
func (s *sentence) phraseEnd(start int) int {
	depth := 0
	for i := start; i < len(s.tokens); i++ {
		switch t := s.at(i); {
		case t.has(opening):
			depth++
		case t.has(closing) && depth > 0:
			depth--
		case depth == 0 && t.has(punctuation|and|joint):
			return i
		}
	}
	return len(s.tokens)
}

// objectsAfter returns the checks that follow the verb at i: "passes lint and the tests", "✅ `go vet`".
func (s *sentence) objectsAfter(i int) []check {
	t := s.at(i)
	first := s.skip(i+1, 1, determiner|number)
	if t.has(passes) && i == 0 && s.at(1).is(":") {
		first = 2
	}
	source := s.skip(i+2, 1, determiner)
	if t.is("faultless") && s.at(i+1).is("from", "by", "in", "across") && s.at(source).has(anyCheck) {
		// "No issues in the tests" may be a reviewer's finding.
		if s.at(i+1).is("from", "by") || s.at(s.skip(source, 1, tests)-1).is("suite") {
			return s.list(source)
		}
	}
	if s.at(first).is("existing") {
		first++
	}
	opens := s.at(i-1).has(punctuation|and) || s.at(i-1).has(number)
	heads := s.at(first).has(anyCheck) && s.endsPredicate(s.skip(first, 1, anyCheck|generic))
	var governs bool
	switch {
	case t.is("pass"):
		governs = s.at(i-1).has(comma|and|determiner) || s.at(i-1).is("packages", "changes")
	case t.is("passing"):
		governs = opens || s.at(i-1).has(auxiliary)
	default:
		governs = t.has(passes) || opens && t.is("✓", "clean", "successful")
	}
	if !heads || !governs {
		return nil
	}
	return s.list(first)
}

// verifiedWith returns the commands from token i on, in "Verified with `a` and `b`".
func (s *sentence) verifiedWith(i int) []check {
	i = s.skip(i, 1, ran|colon)
	if !s.at(i).has(command) || s.classes(i, len(s.tokens)).has(fails) {
		return nil
	}
	return s.list(i)
}

// listedAlone returns the check that an item names with no result of its own, under a line that gives one.
func (s *sentence) listedAlone() []check {
	end := s.phraseEnd(0)
	head := s.head(0, end)
	if head < 0 || s.all.has(fails|negation|changed) || !s.tokens[head].has(command) && end > 3 && !s.at(0).has(number) {
		return nil
	}
	if s.at(end).has(comma | and) {
		return s.list(0)
	}
	return s.withCommandAfter(end-1, []check{s.checkAt(head, 0, end)})
}

// withCommandAfter gives checks the command that follows their verb: "tests pass (`make test`)".
func (s *sentence) withCommandAfter(i int, checks []check) []check {
	next := s.at(s.skip(i+1, 1, adverb|colon|opening|preposition|number))
	for j, c := range checks {
		if next.has(command) && next.has(c.kind) {
			checks[j].subject = next.text
		}
	}
	return checks
}
