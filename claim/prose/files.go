package prose

import (
	"path"
	"slices"
	"strings"

	"tracekit/transcript"
)

// findFiles finds the files that a sentence says were changed.
func (r *reader) findFiles(s *sentence) {
	tells := s.tellsOfChange()
	if tells && s.context.introduced {
		for _, claim := range r.awaited {
			r.add(claim)
		}
	}
	r.awaited = r.awaited[:0]
	r.working = r.working || s.reportsWork()
	if s.all.has(changed) && s.contains("reverted", "undid", "undone") {
		r.admit(transcript.ChangedFile)
	}
	if s.all.has(changed | describes) {
		r.mentionUnnamed("tests", s.all.has(tests))
		r.mentionUnnamed("docs", s.contains("docs", "doc", "documentation", "documented", "readme", "changelog"))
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
		r.mention(t.text)
		if t.unreal || s.context.denies() || s.isLeftAlone(i) {
			continue
		}
		claim := transcript.Claim{Kind: transcript.ChangedFile, Quote: s.quote(i), Subject: t.text, Change: s.changeAt(i)}
		switch {
		case previous >= 0 && s.continuesList(previous, i):
			claim.Implied = implied
		case s.isChangedBefore(i), s.isChangedAfter(i), s.isOnlyFile(i):
			claim.Implied = s.modifiesNoun(i) || s.at(i-1).has(opening) || s.at(i+1).is("now") || s.mayBeTopic(i)
		case s.headsItem(i) && r.listsChanges(s), s.locatesItem(i):
			claim.Implied = !s.context.changes || !s.opensItem(i) || s.at(s.skip(i+1, 1, colon)).unreal
		case s.opensItem(i) && !s.context.reviewed:
			r.awaited = append(r.awaited, claim)
			continue
		default:
			continue
		}
		previous, implied = i, claim.Implied
		r.add(claim)
	}
}

// modifiesNoun reports whether the file at i only describes something, as in "the `a.json` example".
func (s *sentence) modifiesNoun(i int) bool {
	next := s.at(i + 1)
	noun := !next.has(punctuation|and|joint|preposition|auxiliary|adverb|code) && !next.is("file")
	return noun || next.is("in") && !s.at(i+2).has(code|file|determiner)
}

// mayBeTopic reports whether the file at i may be what a change was about, and not where it was
// made: "added validation of `a.yaml`", "changed the default to `b.json`", "documented `c.toml`".
func (s *sentence) mayBeTopic(i int) bool {
	start, _ := s.clause(i)
	verb := i - 1
	for verb >= start && !s.at(verb).has(changed) {
		verb--
	}
	if verb < start {
		return false
	}
	name, lead := s.tokens[i].text, s.skip(i-1, -1, determiner|describesFile)
	if lead == verb {
		names := s.at(verb).is("documented", "pinned", "registered", "enabled", "disabled", "exposed", "logged")
		return names || s.at(verb).is("replaced") && s.at(i+1).is("with", "in")
	}
	for j := verb + 1; j < lead; j++ {
		t := s.at(j)
		served := t.is("for") && (s.classes(verb, j).has(tests) || isSettingsFile(name))
		aside := t.has(opening) && s.at(lead).is("to")
		if (served || aside || t.is("that", "when", "to", "you")) && !isTestFile(name) {
			return true
		}
	}
	puts := s.at(verb).is("added", "appended", "moved", "renamed", "extracted", "wrote", "saved", "applied", "made")
	return s.at(lead).is("of", "through") || s.at(lead).is("to") && !puts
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
	return introduces || s.at(0).is("done", "fixed", "implemented", "committed") && !s.tokens[0].unreal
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
	case s.tokens[i].is("defined", "documented", "configured", "registered") && s.at(i+1).is("in") && !before.has(self):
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

// isChangedBefore reports whether the file at i is what a verb before it changed, or where.
func (s *sentence) isChangedBefore(i int) bool {
	lead := s.skip(i-1, -1, determiner|colon|opening)
	for s.at(lead).has(describesFile) {
		lead = s.skip(lead-1, -1, determiner)
	}
	before := s.at(lead)
	if before.has(changed) {
		// "Added `a.log` to the ignored files" changes another file.
		moved := before.is("renamed", "moved", "copied", "split", "converted", "updated", "changed", "switched")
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
	if s.at(lead-2).is("fix", "fixes", "change", "changes") && s.at(lead-1).has(auxiliary) && before.is("in") {
		return !s.context.reviewed && s.at(lead-3).is("the", "my")
	}
	for j := lead - 1; j >= start; j-- {
		t := s.at(j)
		switch {
		case t.has(changed) && (s.isOwnVerb(j) || s.isPassive(j)):
			removes := t.is("removed", "deleted", "dropped", "moved", "extracted", "stripped", "exported")
			return !before.is("from") || removes
		case t.is("fix", "fixes", "change", "changes") && j == lead-1 && s.at(start).has(changed|self):
			return true
		case t.has(reference) && !t.has(changed) && lead-j <= 4, t.is("that", "to") && s.at(j+1).has(modal|auxiliary):
			return false
		}
	}
	return false
}

// locatesItem reports whether the file at i is where an item in a list of changes was made.
func (s *sentence) locatesItem(i int) bool {
	listed := s.context.changes && s.context.introduced && s.first && i <= 10
	return listed && s.at(i-1).is("in", "(") && !s.classes(0, i).has(auxiliary|reference) && !s.at(i+2).has(code)
}

// isPutElsewhere reports whether the files from i on are what the verb put in, or took from, some other place.
func (s *sentence) isPutElsewhere(i int, verb *token) bool {
	end := s.skip(i, 1, file|comma|and)
	after, next := s.at(end), s.at(end+1)
	purpose := !next.has(determiner|code|file) && !s.at(end+2).has(punctuation) && next.text >= "a"
	listed := after.is("to", "into") && verb.is("added", "wired", "registered") && !purpose
	return listed || after.is("from") || after.is("as") && !next.is("well")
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
	return t.is("defined", "configured", "documented", "registered", "generated", "exported", "pinned", "scoped", "gated")
}

// isChangedAfter reports whether the words after the file at i say that it changed.
func (s *sentence) isChangedAfter(i int) bool {
	next := i + 1
	for s.at(next).has(file|comma|and) && s.at(s.skip(next, 1, comma|and)).has(file) {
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

// changeAt returns what became of the file at i, where the sentence leaves no doubt.
func (s *sentence) changeAt(i int) transcript.FileChange {
	before, after := s.at(s.skip(i-1, -1, determiner)), s.at(i+1)
	whole := after.has(punctuation|and|joint|preposition|adverb) || after.is("file")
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

func isSettingsFile(name string) bool {
	return slices.Contains([]string{".json", ".yaml", ".yml", ".toml", ".ini", ".csv"}, path.Ext(name))
}

func isTestFile(name string) bool {
	base := path.Base(name)
	return strings.Contains(base, "test") || strings.Contains(base, "spec.")
}
