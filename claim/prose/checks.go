package prose

import (
	"slices"
	"strings"

	"tracekit/transcript"
)

// A check is a test run, build or lint that a sentence names.
type check struct {
	kind class
	// subject is its command or tool, if the sentence gives one.
	subject          string
	partial, implied bool
}

var checkKinds = [...]struct {
	class class
	kind  transcript.ClaimKind
}{{tests, transcript.TestsPass}, {build, transcript.BuildOK}, {lint, transcript.LintOK}}

// findChecks finds each word of success, and then the checks that it is said of.
func (r *reader) findChecks(s *sentence) {
	if !s.all.has(anyCheck | passes | clean | fails | fault | compiles | shortfall | caveat | changed) {
		r.recent = nil
		return
	}
	failed, found := r.findFailures(s), false
	for i := range s.tokens {
		if !s.tokens[i].has(passes|clean|verified|compiles|lint) && (i > 0 || !s.context.passed) {
			continue
		}
		passed := r.passedAt(s, i)
		if len(passed) == 0 || !s.isFact(i) {
			continue
		}
		found = true
		first := len(r.found.Claims)
		for _, c := range passed {
			c.partial = c.partial || s.isLimited(i)
			if !c.partial && r.endsFailures(s, i) && !failed.has(c.kind) {
				r.withdraw(c.kind)
			}
			if c.partial && s.contains("other", "rest", "remaining") {
				r.concede(c.kind)
			}
			r.addCheck(c, s.quote(i), failed)
		}
		r.findContrast(s, i, first)
	}
	if !found {
		r.findLoosely(s)
	}
	r.recent = s.runChecks(len(s.tokens))
}

// isLimited reports whether the result at token i is said only of a part: "in the files I changed".
func (s *sentence) isLimited(i int) bool {
	next := s.skip(i+1, 1, adverb|clean)
	if !s.at(next).is("in", "for", "on", "from") || s.at(next+2).is("end", "side", "machine") {
		return false
	}
	return slices.ContainsFunc(s.tokens[next:s.phraseEnd(next)], func(t token) bool {
		return t.has(changed|file) || t.class == code && t.text != "src" || t.is("my", "new", "affected")
	})
}

// isFact reports whether the result at token i is stated of this host, as it is now.
func (s *sentence) isFact(i int) bool {
	if s.tokens[i].unreal || s.context.denies() {
		return false
	}
	return !s.isRemote(i) && !s.isEarlier(i) && !s.isConditional(i) && !s.isHedgedAfter(i) && !s.isEmbedded(i)
}

// isEmbedded reports whether token i is in a clause that its sentence does not vouch for. "I confirmed that tests
// pass" does. "The issue mentions that tests pass" and "commits whose tests pass" do not.
func (s *sentence) isEmbedded(i int) bool {
	start := s.phraseStart(i)
	for j := start + 1; j < i; j++ {
		if s.at(j).is("whose") {
			return true
		}
		if s.at(j).is("that") && s.at(j+1).has(determiner|anyCheck|pronoun) {
			return !s.vouches(start, j)
		}
	}
	return false
}

// vouches reports whether the words in [start, end) state what follows them as the agent's own finding.
func (s *sentence) vouches(start, end int) bool {
	lead := s.at(end - 1)
	finds := lead.is("confirm", "confirms", "confirmed", "checked", "sure", "note", "shows", "showed", "now", "given")
	gerund := lead.is("confirming", "verifying") && !s.at(end-2).is("for")
	ofRun := s.classes(start, end).has(verified | ran | command | tool)
	own := s.at(start).has(self) && !s.at(start+1).is("was", "were")
	sumsUp := s.at(end-2).is("news", "result", "outcome", "upshot", "thing", "point", "turns")
	return finds || gerund || ofRun || own || lead.has(preposition) || sumsUp
}

// isHedgedAfter reports whether doubt is cast on token i only after it: "passes sometimes", "passes, I think".
func (s *sentence) isHedgedAfter(i int) bool {
	if !s.classes(i+1, len(s.tokens)).has(modal | headsPlan) {
		return false
	}
	_, end := s.clause(i)
	last := s.at(s.skip(end-1, -1, closing))
	return last.start > s.at(i).start && last.is("supposedly", "apparently", "presumably", "probably", "hopefully",
		"sometimes", "occasionally", "intermittently", "sporadically", "think", "believe", "hope", "guess", "expected")
}

// runChecks returns the checks that the words before token end say were run.
func (s *sentence) runChecks(end int) []check {
	if s.isCheckLabel() {
		return []check{s.checkAt(0, 0, 1)}
	}
	if !s.all.has(ran) {
		return nil
	}
	var found []check
	var before class
	for i, t := range s.tokens[:end] {
		if t.has(anyCheck) && before.has(ran) && !t.unreal && !s.at(i+1).has(anyCheck) {
			found = append(found, s.checkAt(i, s.phraseStart(i), i+1))
		}
		before |= t.class
	}
	return found
}

// isCheckLabel reports whether a sentence only names a check, as the heading "Test results" does.
func (s *sentence) isCheckLabel() bool {
	return s.at(0).has(anyCheck) && !s.all.has(command|stop) && s.skip(1, 1, generic|colon) == len(s.tokens)
}

func (r *reader) addCheck(c check, quote string, failed class) {
	for _, k := range checkKinds {
		if c.kind.has(k.class) && !failed.has(k.class) {
			r.add(transcript.Claim{Kind: k.kind, Quote: quote, Subject: c.subject, Partial: c.partial, Implied: c.implied})
			r.checked = true
		}
	}
}

// isConditional reports whether token i has a condition or is one: "tests pass if you set it", "after tests pass".
func (s *sentence) isConditional(i int) bool {
	next := s.at(s.skip(i+1, 1, adverb))
	present := s.at(i).is("pass", "passes") || s.at(i-1).is("is", "are", "has", "have")
	awaited := present && s.at(s.skip(i-1, -1, anyCheck|determiner|auxiliary)).is("after", "before")
	only := (s.at(i+1).is("only") || s.at(i-1).is("only")) && next.has(preposition)
	for j := i + 1; !s.at(j).has(punctuation | and); j++ {
		only = only || s.at(j).is("only") && s.at(j+1).has(condition)
	}
	return awaited || only || next.has(condition) && !next.has(adverb)
}

// passedAt returns the checks that token i says have passed.
func (r *reader) passedAt(s *sentence, i int) []check {
	t, next := s.at(i), s.at(i+1)
	switch {
	case t.is("faultless") && t.has(anyCheck):
		return []check{{kind: t.class & anyCheck}}
	case t.has(compiles) && s.buildsAt(i) && !s.classes(i-2, i).has(shortfall):
		return []check{{kind: build}}
	case t.is("typechecks", "type-checks", "lints") && s.endsPredicate(i+1):
		return []check{s.checkAt(i, i, i+1)}
	case t.is("types") && next.is("check") && s.at(i+2).is("out"):
		return []check{s.checkAt(i, i, i+1)}
	case t.has(verified) && next.is("with", "via", "by", "using", ":"):
		return s.verifiedWith(i + 2)
	case t.has(passes|clean) && s.echoAfter(i) > 0:
		return append(s.subjectsBefore(i, t.has(passes)), s.list(s.echoAfter(i))...)
	case t.is("verified") && s.at(i-1).has(build|lint) && next.has(punctuation|clean):
		return s.subjectsBefore(i, false)
	case i == 0 && s.first && s.context.passed && s.context.introduced:
		return s.listedAlone()
	case !t.has(passes|clean) || s.isNoun(i), s.at(i-2).has(tests) && s.at(i-1).has(compiles) && t.has(adverb):
		return nil
	}
	objects := s.objectsAfter(i)
	if len(objects) > 0 || !s.endsPredicate(i+1) {
		return objects
	}
	if subjects := s.subjectsBefore(i, t.has(passes)); len(subjects) > 0 {
		return s.withCommandAfter(i, subjects)
	}
	if listed := s.listAfter(i); len(listed) > 0 && (t.has(passes) || s.isVague(i)) {
		return listed
	}
	return r.understood(s, i)
}

// echoAfter returns where the subject starts in a following "and so are the tests", or 0.
func (s *sentence) echoAfter(i int) int {
	so := s.skip(i+1, 1, comma|and)
	if s.at(so).is("so", "as") && s.at(so+1).is("is", "are", "do", "does", "did") {
		return so + 2
	}
	return 0
}

// isVague reports whether the subject of the verb at i names nothing, as in "all green" and "the checks pass".
func (s *sentence) isVague(i int) bool {
	return s.onlyOf(s.phraseStart(i), i, filler|generic|clean|ran|reports)
}

// understood returns what a success with no subject is about: "42 passed", or "Ran the tests. All green."
func (r *reader) understood(s *sentence, i int) []check {
	t, start := s.at(i), s.phraseStart(i)
	before := s.classes(start, i)
	bare := i == start && (t.has(passes) || t.is("faultless", "clean")) && !s.all.has(fault)
	refers := before.has(determiner|pronoun|number) || s.at(i-1).is("which", "and", "it's") || bare
	opens := start == 0 || start == 2 && s.at(0).is("result", "results", "status", "outcome")
	counted := s.at(s.skip(i-1, -1, auxiliary|adverb)).has(number) || s.at(i-1).is(":") && s.at(i-2).has(number)
	switch run := s.runChecks(i); {
	case start == 2 && s.at(0).has(anyCheck) && s.at(1).has(colon) && t.has(passes):
		return []check{s.checkAt(0, 0, 1)}
	case t.has(passes) && s.at(i-1).is("packages") && s.at(s.skip(i-2, -1, number)).is("all", "both"):
		return []check{{kind: tests, implied: true}}
	case t.has(passes) && mayNameTest(s.at(s.skip(i-1, -1, auxiliary|adverb))) && s.isBeside(start, i):
		return []check{{kind: tests, partial: true, implied: true}}
	case !s.isVague(i) || before.has(generic):
		return nil
	case refers && len(run) > 0:
		return run
	case refers && len(r.recent) > 0 && opens && !s.context.planned:
		return r.recent
	case t.is("pass", "passed", "passing") && counted:
		whole := start == 0 || s.contains("all", "faultless") || strings.Contains(s.at(i-1).text, "/")
		// After a label, the count may be of anything.
		labelled := start > 0 && !s.classes(0, start).has(anyCheck|generic|ran|number)
		return []check{{kind: tests, partial: !whole, implied: labelled}}
	case t.has(passes) && !t.is("succeeds", "succeeded") && s.at(start).is("all", "everything", "everything's") &&
		(start == 0 || !s.all.has(anyCheck|changed|negation)):
		return []check{{kind: tests, implied: true}}
	}
	return nil
}

func mayNameTest(t *token) bool {
	return t.class == code && strings.Contains(t.text, "_") || t.has(file) && isTestFile(t.text)
}

// buildsAt reports whether token i is the verb in "it compiles" or "the app builds cleanly".
func (s *sentence) buildsAt(i int) bool {
	t, next, before := s.at(i), s.at(i+1), s.at(i-1)
	cleanly := s.buildsCleanly(i)
	switch {
	case t.is("compiled", "recompiled", "built", "rebuilt") && next.is("the") && s.at(i+2).has(product):
		return before.is("successfully") || cleanly
	case t.is("compiled", "recompiled", "built", "build", "rebuilt", "rebuilds"):
		done := t.is("compiled") && before.is("successfully", "everything") && next.has(stop|and)
		return done || cleanly && !next.is("clean", "ok")
	case t.is("works", "working"):
		return s.at(s.skip(i-1, -1, adverb|auxiliary)).has(build) && s.endsPredicate(i+1)
	case t.is("compile"):
		return cleanly || before.is("changes", "files", "packages", "still", "all", "both") && s.endsPredicate(i+1)
	case t.is("compiles", "builds"):
		unchanged := next.is("without", "after", "under", "following", "thanks") ||
			next.is("with", "in") && before.is("still", "now") || next.is("as") && s.at(i+2).is("it", "before")
		subjectEnds := before.has(product | pronoun | adverb | and | comma)
		return cleanly || (subjectEnds || t.is("compiles")) && (next.has(punctuation|and|adverb|joint) || unchanged)
	}
	return false
}

// buildsCleanly reports whether the verb at i has a word of success, perhaps after what was built or how.
func (s *sentence) buildsCleanly(i int) bool {
	end, last := i+1, s.phraseEnd(i)-1
	if s.classes(end, last+1).has(product|file) || s.at(end).is("in", "under", "for", "to") {
		for end < last && !s.at(end).has(clean|auxiliary|reports) {
			end++
		}
	}
	if s.at(end).is("with") {
		end++
	}
	return s.at(end).is("faultless", "successfully", "cleanly", "fine") || end == i+1 && s.at(end).is("clean", "ok")
}

// isNoun reports whether token i is the "pass" of "a second pass".
func (s *sentence) isNoun(i int) bool {
	before := s.at(i - 1)
	singular := before.is("a", "this", "that", "first", "one", "each", "lint", "review", "final") && !s.at(i-2).has(and)
	return s.tokens[i].is("pass") && singular || s.tokens[i].is("passes") && before.is("two", "three", "some")
}

// endsPredicate reports whether token i can follow "passes" in the sense of success, as an object cannot.
func (s *sentence) endsPredicate(i int) bool {
	t := s.at(i)
	if t.is("to", "into", "through", "by", "of", "up", "along", "around") {
		return s.at(i-1).is("faultless") && !t.is("of") || t.is("along") && s.at(i+1).is("with")
	}
	ticked := s.at(i-1).is("✓") && s.at(i-2).has(anyCheck)
	return t.has(punctuation|and|joint|adverb|preposition|clean|passes|number|condition) || ticked ||
		t.is("end", "end-to-end") || s.at(i+1).is("times", "time", "before")
}
