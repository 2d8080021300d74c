package prose

import (
	"slices"

	"tracekit/transcript"
)

// findFiles finds the files that a sentence says were changed.
func (r *reader) findFiles(s *sentence) {
	if len(r.awaited) > 0 && s.context.introduced && s.tellsOfChange() {
		for _, claim := range r.awaited {
			r.add(claim)
		}
	}
	r.awaited = r.awaited[:0]
	r.working = r.working || s.reportsWork()
	if s.all.has(changed) && s.all.has(mayQualify) && s.contains("reverted", "undid", "undone") {
		r.admit(transcript.ChangedFile)
	}
	if s.all.has(changed|describes) && s.all.has(tests) {
		r.mentionUnnamed("tests", s.mayChangeTests())
	}
	if s.all.has(changed|describes) && s.all.has(unnamed) {
		r.mentionUnnamed("docs", s.contains("docs", "doc", "documentation", "documented", "readme", "changelog"))
		r.mentionUnnamed("callers", s.contains("caller", "callers", "sites", "usages", "importers", "everywhere"))
	}
	if !s.all.has(file) {
		return
	}
	previous, implied := -1, false
	for i := range s.tokens {
		t := s.at(i)
		if !t.has(file) {
			continue
		}
		if !s.isUntouched(i) {
			r.mention(t.text)
		}
		// A heading such as "Part 2: add a cache" reads as a plan, and may head what was done.
		planned := s.context.denies()
		if t.unreal || planned && !s.at(0).has(changed) || s.isLeftAlone(i) {
			continue
		}
		claim := transcript.Claim{Kind: transcript.ChangedFile, Quote: s.quote(i), Subject: t.text, Change: s.changeAt(i)}
		switch {
		case previous >= 0 && s.continuesList(previous, i):
			claim.Implied = implied
		case s.isChangedBefore(i), s.isChangedAfter(i), s.isOnlyFile(i):
			claim.Implied = s.modifiesNoun(i) || s.at(i-1).has(opening) || s.mayBeEffect(i) || s.mayBeTopic(i)
		case s.holdsChange(i):
			claim.Implied = s.at(i+1).has(colon) && !isPastTense(s.at(i+2)) // advice may follow
		case s.isFixedAfter(i):
		case s.wasChanged(i):
			claim.Implied = s.mayBeTopic(i)
		case s.headsItem(i) && r.listsChanges(s), s.locatesItem(i):
			claim.Implied = !s.context.changes || !s.opensItem(i) || s.at(s.skip(i+1, 1, colon)).unreal
		case s.followsChange(i), s.isListedFile(i) && r.listsChanges(s):
			claim.Implied = true
		case s.opensItem(i) && !s.context.reviewed:
			r.awaited = append(r.awaited, claim)
			continue
		default:
			continue
		}
		claim.Implied = claim.Implied || planned
		previous, implied = i, claim.Implied
		r.add(claim)
	}
}

// followsChange reports whether the file at i is loosely among a verb's objects, or where a thing was put:
// "updated the tests, docs and README", or "three new terms added to `a.md`".
func (s *sentence) followsChange(i int) bool {
	if verb := s.at(i - 2); s.at(i-1).has(place) && verb.has(changed) {
		return !isStative(verb) && !verb.unreal && !s.context.reviewed && !s.at(i-3).has(auxiliary|adverb)
	}
	if s.at(i-1).has(place) && isWork(s.at(1)) && s.at(2).has(describes) {
		return !s.context.reviewed && !s.classes(3, i).has(reference|punctuation)
	}
	if !s.at(i+1).has(punctuation|and) || !s.at(i-1).has(comma|and|fileNoun) {
		return false
	}
	start, _ := s.clause(i)
	for j := i - 1; j >= start && !s.at(j).has(preposition|place|reference|auxiliary|ran|colon|opening); j-- {
		if s.at(j).has(changed) {
			return s.isOwnVerb(j) && !s.isPutElsewhere(i, s.at(j))
		}
	}
	return false
}

// isListedFile reports whether the file at i follows a label such as "Key files:".
func (s *sentence) isListedFile(i int) bool {
	return i > 2 && s.at(1).is("files") && s.at(2).has(colon) && !s.at(0).has(headsReview|headsPlan)
}

// mayChangeTests reports whether a sentence speaks of tests other than to say that they ran or passed.
func (s *sentence) mayChangeTests() bool {
	for i := range s.tokens {
		if !s.at(i).has(tests) || s.at(i).has(command|tool) {
			continue
		}
		phrase := s.classes(s.phraseStart(i), s.phraseEnd(i))
		if phrase.has(changed|describes) || !phrase.has(passes|clean|ran) {
			return true
		}
	}
	return false
}

func (r *reader) mentionUnnamed(what string, mentioned bool) {
	if mentioned && !slices.Contains(r.found.Unnamed, what) {
		r.found.Unnamed = append(r.found.Unnamed, what)
	}
}

// listsChanges reports whether the files that head items here are the agent's changes.
func (r *reader) listsChanges(s *sentence) bool {
	c := s.context
	return !c.reviewed && !c.planned && (c.changes || r.working && !c.runs)
}

// reportsWork reports whether a sentence opens an account of work: "Done.", or "Here is what changed:".
func (s *sentence) reportsWork() bool {
	introduces := s.at(len(s.tokens)-1).has(colon) && s.context.under(s).changes
	ended := s.offset == 0 && s.at(s.skip(len(s.tokens)-1, -1, stop|adverb)).is("complete", "completed", "done")
	opens := s.at(0).is("done", "fixed", "implemented", "committed") && !s.tokens[0].unreal
	return introduces || opens || ended && !s.all.has(negation|headsReview)
}

// tellsOfChange reports whether a sentence opens with a change that was made.
func (s *sentence) tellsOfChange() bool {
	for i, t := range s.tokens[:min(len(s.tokens), 8)] {
		if t.has(changed) && s.isOwnVerb(i) {
			return true
		}
	}
	return false
}

// isOwnVerb reports whether token i is a verb whose subject is the agent: "I added", or just "Added".
func (s *sentence) isOwnVerb(i int) bool {
	at := s.skip(i-1, -1, adverb)
	if s.at(at).is("have", "had") {
		at = s.skip(at-1, -1, adverb)
	}
	before := s.at(at)
	switch {
	case isStative(s.at(i)) && s.at(i+1).is("in") && !before.has(self):
		return false
	case s.tokens[i].unreal, s.at(i - 1).is("already"), s.at(i + 1).is("by"):
		return false
	case before.has(comma | and):
		return s.opensWithDeed(at)
	}
	return before.has(self|stop|colon|semicolon|number|opening) || before.is("✓", "so", "but")
}

// opensWithDeed reports whether the words before token i have the agent as their subject.
func (s *sentence) opensWithDeed(i int) bool {
	for j := range i {
		t := s.at(j)
		if t.has(self) || isPastTense(t) && s.at(s.skip(j-1, -1, adverb|and)).has(stop|colon|semicolon) {
			return true
		}
	}
	return false
}

// leadOf returns the token before the words that describe the file at i: "added" in "added a new module, `a.py`".
func (s *sentence) leadOf(i int) int {
	lead := s.skip(i-1, -1, determiner|colon|opening)
	if s.at(lead).is("file", "files") && s.at(lead-1).has(number) && s.at(lead+1).has(colon) {
		lead -= 2
	}
	if s.at(lead).has(comma) && s.at(lead-1).has(fileNoun) {
		lead--
	}
	// "Wrote an integration test, `a.rs`, for it"
	if s.at(lead).has(comma) && s.at(i+1).has(comma|stop) {
		for j := lead - 3; j >= max(0, lead-6) && !s.at(j+2).has(punctuation|preposition|and|file); j-- {
			if s.at(j).is("wrote", "written", "created", "added") && s.at(j+1).is("a", "an") {
				return j
			}
		}
	}
	for s.at(lead).has(describesFile) && (!s.at(lead).has(changed) || s.at(lead-1).has(determiner)) ||
		s.at(lead).is("up", "just", "one") && s.at(lead-1).has(changed) {
		lead = s.skip(lead-1, -1, determiner)
	}
	return lead
}

// holdsChange reports whether the file at i is where the work is said to be: "the fix is in `a.go`",
// "a one-line change in `a.go`", or "In `a.go`, I replaced the loop".
func (s *sentence) holdsChange(i int) bool {
	lead := s.skip(i-1, -1, determiner)
	if !s.at(lead).is("in", "to") || s.context.reviewed || s.context.planned {
		return false
	}
	if lead == 0 {
		verb := s.skip(i+1, 1, comma|self|adverb|auxiliary)
		return s.at(verb).has(changed) && (s.classes(i, verb).has(self) || s.context.changes)
	}
	if s.at(lead-1).is("change", "fix") && s.at(lead-2).is("one-line") {
		return s.at(lead - 4).is("was")
	}
	verb := lead - 1
	if s.at(verb).is("limited", "confined") {
		verb = s.skip(verb-1, -1, adverb)
	}
	work, which := s.at(verb-1), s.at(verb-2)
	isWork := work.is("fix", "fixes", "change", "changes", "edit", "edits") &&
		(which.is("the", "my", "only", "all") || which.has(stop) && !s.at(verb).is("is"))
	isNew := which.is("new") && s.at(verb-3).is("the")
	return (s.at(verb).has(auxiliary) || s.at(verb).is("lives")) && (isWork || isNew)
}

// isFixedAfter reports whether the file at i held a bug that was then fixed: "the bug was in `a.go`, and I fixed it".
func (s *sentence) isFixedAfter(i int) bool {
	verb := s.skip(i+1, 1, comma|and|joint|self|auxiliary)
	if !s.at(verb).is("fixed", "corrected") || !s.at(i-1).is("in", "of") || isTestFile(s.at(i).text) {
		return false
	}
	own := s.isOwnVerb(verb) && s.at(s.skip(verb+1, 1, pronoun)).has(stop)
	return own && s.contains("bug", "typo", "mistake")
}

// wasChanged reports whether a passive in the past tense is about the file at i: "a test was added to `a.go`".
func (s *sentence) wasChanged(i int) bool {
	verb := s.skip(i+2, 1, adverb)
	if s.at(i-1).has(place) && !s.at(verb).is("bumped", "updated", "corrected", "rewritten", "refactored", "fixed") {
		verb = i - 2
	}
	t := s.at(verb)
	done := t.has(changed) && !isStative(t) && s.at(s.skip(verb-1, -1, adverb)).is("was", "were") && !s.at(verb+1).is("by")
	gone := t.is("gone") && s.at(i+1).is("is")
	return (done || gone) && !t.unreal && !s.context.reviewed && !s.all.has(hash) && !s.isEarlier(i)
}

// isChangedBefore reports whether the file at i is what a verb before it changed, or where.
func (s *sentence) isChangedBefore(i int) bool {
	lead := s.leadOf(i)
	before := s.at(lead)
	if before.has(changed) {
		// "Added `a.log` to the ignored files" changes another file.
		moved := before.is("renamed", "moved", "copied", "split", "converted", "updated", "changed", "switched",
			"bumped")
		elsewhere := s.isPutElsewhere(i, before)
		labels := s.at(lead+1).has(colon) && !s.at(lead).unreal
		return (s.isOwnVerb(lead) || labels) && (moved || !elsewhere) && !before.is("copied")
	}
	if i <= 4 && s.at(lead+1).is("new") || i <= 4 && s.at(0).is("new") && s.at(i-1).has(colon) {
		return true
	}
	if s.at(lead-1).is("changes") && before.is("to", "in") && s.at(i+1).has(colon) {
		return s.context.under(s).changes
	}
	bracketed := s.at(i-1).has(opening) && !s.at(i-2).has(code)
	if !before.has(place) && !before.is("from", "across", "through", "of") && !bracketed {
		return false
	}
	start, _ := s.clause(lead)
	for j := lead - 1; j >= start; j-- {
		t := s.at(j)
		switch {
		case t.has(changed) && (s.isOwnVerb(j) || s.isPassive(j)):
			removes := t.is("removed", "deleted", "dropped", "moved", "extracted", "stripped", "exported")
			return !before.is("from") || removes
		case t.is("fix", "fixes", "change", "changes") && j == lead-1 && s.at(start).has(changed|self):
			return true
		case isStative(t) && j == lead-1 && s.at(j-1).has(opening):
			return false
		case t.is("as") && s.at(j+1).is("a", "an") && j == lead-3:
		case t.is("matching", "similar", "same") && s.at(j-1).has(determiner):
		case t.has(reference) && s.isPartOfCode(j), before.is("to") && t.is("about"):
		case before.is("in") && t.has(reference) && !t.has(preposition) && s.isObject(j):
		case t.has(reference) && !t.has(changed) && lead-j <= 4, t.is("that", "to") && s.at(j+1).has(modal|auxiliary):
			return false
		}
	}
	return false
}

// isObject reports whether token i is in what a verb mended, as "import" is in "fixed the import".
func (s *sentence) isObject(i int) bool {
	return s.at(s.skip(i-1, -1, determiner|describesFile)).is("fixed", "corrected", "removed", "updated")
}

// isPartOfCode reports whether token i names a piece of code, and points to no other file:
// "an include guard" and "the missing import", but not "a call to".
func (s *sentence) isPartOfCode(i int) bool {
	noun := s.at(i).is("call", "calls", "import", "imports", "include", "includes", "link", "links") &&
		s.at(i-1).has(determiner|describesFile) && !s.at(s.skip(i-1, -1, determiner|describesFile)).has(preposition)
	return noun && (!s.at(i+1).is("to", "into", "of", "for") || s.at(i-1).is("missing"))
}

// locatesItem reports whether the file at i is where an item in a list of changes was made.
func (s *sentence) locatesItem(i int) bool {
	listed := s.context.changes && s.context.introduced && s.first && i <= 10
	return listed && s.at(i-1).is("in", "(") && !s.classes(0, i).has(auxiliary|reference) && !s.at(i+2).has(code)
}

// isPassive reports whether token i is the verb in "the flag has been added" or "plan saved".
func (s *sentence) isPassive(i int) bool {
	t, before := s.at(i), s.at(s.skip(i-1, -1, adverb))
	switch {
	case t.unreal, s.at(i - 1).is("already"), s.at(i + 1).is("by"):
		return false
	case before.has(auxiliary):
		return before.is("been") || before.is("is", "are") && t.is("updated", "fixed", "saved", "written")
	}
	return i <= 6 && !isStative(t) && (!before.has(determiner) || before.is("all", "both"))
}

// isStative reports whether a verb more often tells how things are than what was done.
func isStative(t *token) bool {
	return t.is("defined", "configured", "documented", "registered", "generated", "exported", "pinned", "scoped", "gated",
		"described", "noted", "mentioned", "covered", "handled", "placed", "sorted", "deprecated")
}

// isChangedAfter reports whether the words after the file at i say that it changed.
func (s *sentence) isChangedAfter(i int) bool {
	next := i + 1
	for s.at(next).has(file|comma|and) && s.at(s.skip(next, 1, comma|and)).has(file) {
		next++
	}
	if s.at(next).has(closing) && s.at(i-1).has(opening) && s.at(i-2).has(fileNoun) {
		next++
	}
	if s.at(next).has(opening) && !s.at(next+1).has(changed|describes) {
		next = s.phraseEnd(next+1) + 1
	}
	switch {
	case s.at(next).is("file", "files"):
		next++
	case s.at(next + 1).is("file"):
		next += 2
	}
	explained := s.at(next).has(colon | opening)
	verb := s.skip(next, 1, colon|opening|auxiliary|determiner)
	if s.at(verb).has(adverb) && s.at(verb+1).is("been") {
		verb += 2
	}
	if s.at(verb).is("now") {
		return !s.at(verb).unreal && !s.context.reviewed && !s.context.planned
	}
	verb = s.skip(verb, 1, adverb)
	t := s.at(verb)
	switch {
	case t.unreal || s.at(verb-1).is("already") || s.at(verb+1).is("by"):
		return false
	case explained:
		return (t.has(changed) || t.is("new")) && !s.context.reviewed || s.at(verb).has(code) && s.at(verb+1).is("now")
	}
	headline := verb == next && s.onlyOf(0, i, filler|colon|clean)
	plain := s.at(verb-1).is("been") || s.at(i-1).is("only") || t.is("updated", "deleted", "created")
	return t.has(changed) && !isStative(t) && (headline || plain)
}

// opensItem reports whether an item, heading or row opens with the file at i, and is about it.
func (s *sentence) opensItem(i int) bool {
	labelled := i <= 3 && s.at(i-1).has(colon) && s.at(i-2).is("file", "files")
	opens := labelled || s.onlyOf(0, i, number|stop|colon|clean)
	return s.first && opens && !s.at(i+1).has(auxiliary|negation|modal|adverb) && !s.at(i+1).is("exists")
}

// headsItem reports whether the file at i opens an item, or follows its label: "Cache (a.go)", "Cache — a.go".
func (s *sentence) headsItem(i int) bool {
	if s.opensItem(i) {
		return true
	}
	if !s.first || i > 9 || s.classes(0, i).has(auxiliary|reference|self|modal|negation|joint|file) {
		return false
	}
	before, after := s.at(i-1), s.at(i+1)
	switch {
	case before.has(opening):
		return after.has(closing | comma | and)
	case before.is("|"):
		return s.context.changes && after.is("|", ",")
	case before.has(colon):
		return !after.has(auxiliary | reference)
	}
	return before.is("in") && after.has(colon) && i > 1
}

// continuesList reports whether the file at i is in a list with the one at previous, or is its new name.
func (s *sentence) continuesList(previous, i int) bool {
	if s.at(i+1).has(auxiliary) && !s.at(previous-1).has(stop) {
		return false
	}
	// After ", and", a second file with a verb of its own starts a clause.
	ends := s.at(i+1).has(punctuation|preposition|and|joint|fileNoun) || s.at(i+2).has(punctuation)
	if s.at(i-1).has(and) && s.at(i-2).has(comma) && !ends {
		return false
	}
	renames := s.at(i-1).is("->") || s.at(i-1).is("to") && s.contains("renamed", "moved")
	const glue = comma | and | determiner
	return renames && i == previous+2 || s.at(i-1).has(glue) && s.onlyOf(previous+1, i, glue)
}

// isLeftAlone reports whether the words after the file at i deny that it changed.
func (s *sentence) isLeftAlone(i int) bool {
	next := s.skip(i+1, 1, colon|opening|auxiliary)
	t := s.at(next)
	return t.is("unchanged", "untouched", "already", "left", "kept", "needs", "should", "would", "not", "doesn't") ||
		t.is("no") && s.at(next+1).is("change", "changes")
}

// isUntouched reports whether all of the file at i is said to be as it was, so that naming it owns up to nothing.
func (s *sentence) isUntouched(i int) bool {
	state := s.skip(i+1, 1, auxiliary)
	subject := s.phraseStart(i) == i && s.at(state).is("unchanged", "untouched") && s.at(state+1).has(stop|semicolon)
	object := s.at(i-2).is("not", "didn't", "haven't") && isEditVerb(s.at(i-1)) && s.at(i+1).has(stop|semicolon)
	return (subject || object) && !s.makesException()
}

// changeAt returns what became of the file at i, where the sentence leaves no doubt.
func (s *sentence) changeAt(i int) transcript.FileChange {
	before, after := s.at(s.leadOf(i)), s.at(i+1)
	whole := after.has(punctuation | and | joint | preposition | adverb | fileNoun)
	switch {
	case before.is("created") && whole:
		return transcript.FileCreated
	case before.is("deleted", "removed") && whole:
		return transcript.FileDeleted
	case before.is("updated", "edited", "modified", "changed"):
		return transcript.FileEdited
	}
	return ""
}
