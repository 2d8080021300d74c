package prose

import "tracekit/transcript"

// findOnlyChanged finds a statement that nothing, or nothing else, was changed.
func (r *reader) findOnlyChanged(s *sentence) {
	if !s.all.has(negation|mayLimit) || s.context.denies() {
		return
	}
	for i := range s.tokens {
		t := s.at(i)
		if t.unreal || !t.has(negation|mayLimit) {
			continue
		}
		if t.has(mayLimit) && s.limitsChangesAt(i) {
			r.add(transcript.Claim{Kind: transcript.OnlyChanged, Quote: s.quote(i), Others: true})
		}
		if scope, found := s.unchangedAt(i); found {
			others := t.is("only") || scope.other || s.makesException()
			r.add(transcript.Claim{Kind: transcript.OnlyChanged, Quote: s.quote(i), Others: others, Partial: scope.code})
		}
	}
}

func (s *sentence) makesException() bool {
	return s.contains("apart", "aside", "besides", "beyond", "except", "than", "otherwise", "outside")
}

// limitsChangesAt reports whether token i says, with no denial, that the named files are all:
// "the change is limited to `a.go`".
func (s *sentence) limitsChangesAt(i int) bool {
	switch s.at(i).word {
	case "limited", "confined":
		return s.at(i+2).has(file) && s.holdsChange(i+2)
	case "changes", "edits":
		return s.at(i-1).is("all") && s.at(i+3).has(file) && s.holdsChange(i+3)
	case "just":
		return s.at(i+1).has(file) && isEditVerb(s.at(i-1)) && s.isOwnVerb(i-1)
	}
	return false
}

// untouchedAt reads what the word at i says was left as it was: "the working tree", or "all other files".
func (s *sentence) untouchedAt(i int) (scope unchanged, found bool) {
	if !s.at(i).is("untouched", "unchanged", "unmodified", "alone", "intact") || !s.at(i+1).has(punctuation|and|joint) {
		return scope, false
	}
	var things, all, left bool
	for j := s.phraseStart(i); j < i; j++ {
		switch t := s.at(j); {
		case t.is("left", "leaving", "kept"):
			left = true
		case t.is("other", "else", "rest", "remaining"):
			scope.other = true
		case t.is("files", "file", "tree", "repo", "repository", "project", "workspace", "codebase"):
			things = true
		case t.is("code", "source"):
			scope.code = true
		case t.is("everything"):
			all = true
		case !t.has(filler|self) && !t.is("of", "working", "your"),
			t.is("this", "that", "these", "those", "both", "its"):
			return scope, false
		}
	}
	// "Everything else is unchanged" is as often said of behavior, and "the rest of the code" of one file.
	all = (all || scope.other && left) && !s.at(i).is("unchanged", "intact")
	one := s.at(s.skip(i-1, -1, auxiliary|adverb)).is("file") && !s.contains("every", "each")
	some := things && !scope.other && s.contains("files") && !left && !s.contains("all", "your")
	some = some || s.contains("tree") && s.at(i).is("unchanged") // as it is after a commit
	return scope, !one && !some && (things || all && !scope.code || scope.code && left && !scope.other)
}

// An unchanged says what a denial of changes leaves out: the files that are named, or all that is not code.
type unchanged struct{ other, code bool }

// unchangedAt reads the phrase that the "no", "nothing", "not" or "only" at i starts.
func (s *sentence) unchangedAt(i int) (scope unchanged, found bool) {
	t := s.at(i)
	if t.is("only") {
		return scope, s.onlyAt(i)
	}
	if t.has(mayLimit) {
		return s.untouchedAt(i)
	}
	if s.at(s.phraseEnd(i) - 1).is("there") {
		return scope, false
	}
	next := s.skip(i+1, 1, adverb)
	if t.is("nothing") && isEditVerb(s.at(i-1)) && s.at(i-1).has(changed) {
		scope.other = s.at(next).is("else")
		return scope, s.isOwnVerb(i-1) && (s.at(next).has(stop) || scope.other && s.at(next+1).has(stop))
	}
	if t.is("without") {
		// Only of other files, since "without changing anything" is what a dry run does.
		object := s.skip(next+1, 1, determiner)
		others := s.at(object).is("other") && s.at(object+1).is("files", "file") ||
			s.at(object).is("anything") && s.at(object+1).is("else")
		edits := s.at(next).is("touching", "changing", "modifying", "editing")
		return unchanged{other: true}, edits && others && s.at(object+2).has(punctuation) && s.opensWithDeed(i)
	}
	denied := t.is("not", "didn't", "haven't")
	if denied {
		// "I did not change any files"
		verb := s.at(next)
		subject := s.at(s.skip(i-1, -1, auxiliary))
		goesOn := subject.has(and) || subject.is("but")
		spoken := subject.has(self|stop) || subject.is("did") || goesOn && s.opensWithDeed(i)
		if !spoken || !isEditVerb(verb) && !verb.is("make", "made") {
			return scope, false
		}
		next++
	}
	made := s.at(i-1).is("made") && s.isOwnVerb(i-1)
	var things, verb bool
	for ; !s.at(next).has(punctuation | joint | and); next++ {
		switch t := s.at(next); {
		case t.has(preposition) && things && (verb || denied || made):
			return s.bounded(scope, next)
		case t.is("besides") && things && s.at(next+1).has(file):
			scope.other = true
			next++
		case t.is("other") && s.at(next+1).is("than") && things:
			return unchanged{other: true, code: scope.code}, s.at(next + 2).has(file)
		case t.is("in") && s.at(next+2).is("repo", "repository", "project", "codebase"):
			next += 2
		case t.has(changed) && s.at(next+1).is("or") && isEditVerb(s.at(next+2)):
			next++
		case t.is("other", "else", "additional"):
			scope.other = true
		case t.is("code", "source"):
			scope.code, things = true, true
		case t.is("files", "file", "anything", "changes", "edits", "modifications"):
			things = true
		case isEditVerb(t) && t.has(changed), t.is("made"), t.is("affected") && s.at(next-1).is("were", "was"):
			verb = true
		case !t.has(auxiliary|adverb) && !t.is("any", "yet", "the") && (!t.is("of") || !s.at(next-1).is("any")):
			return scope, false
		}
	}
	if t.is("nothing") {
		follows := scope.other && s.at(i-1).has(and|comma) && s.at(s.skip(i-1, -1, and|comma)).has(file)
		besidesFile := s.makesException() && s.all.has(file)
		return scope, follows || verb && (scope.other || s.at(next-2).has(auxiliary) || besidesFile)
	}
	bounded := scope.code || scope.other && s.at(i-1).has(stop|semicolon)
	terse := bounded && s.at(next-1).is("changes") && s.at(next).has(stop)
	return scope, things && (denied || t.is("no") && (verb || terse || made))
}

// bounded reads the phrase at i that bounds a denial.
// Only "in this turn", "to the code" and "besides a.go" leave a claim.
func (s *sentence) bounded(scope unchanged, i int) (unchanged, bool) {
	what := s.at(s.skip(i+1, 1, determiner|preposition))
	switch {
	case s.at(i).is("besides", "beyond", "outside", "apart", "aside") && what.has(file):
		return unchanged{other: true, code: scope.code}, true
	case what.is("code", "source", "codebase"):
		return unchanged{other: scope.other, code: true}, true
	}
	return scope, what.is("turn", "session", "repo", "repository", "project", "files", "time",
		"disk", "investigation", "review", "analysis")
}

// onlyAt reports whether the "only" at i limits the files that were changed.
func (s *sentence) onlyAt(i int) bool {
	before, next := s.at(i-1), s.at(i+1)
	switch {
	case next.is("file") && (isEditVerb(s.at(s.skip(i+2, 1, self|auxiliary|determiner)))):
		return true
	case next.is("one") && s.at(i+2).is("file"):
		return isEditVerb(s.at(s.skip(i+3, 1, auxiliary)))
	case next.is("change", "changes", "edit", "edits"):
		located := s.at(i+4).has(file) && s.holdsChange(i+4)
		return (located || s.at(i+2).is("was", "i")) && s.at(i-1).has(determiner|colon|stop)
	case isEditVerb(next) && next.has(changed):
		object := s.at(s.skip(i+2, 1, determiner|number))
		return (object.has(file) || object.is("file", "files")) && s.isOwnVerb(i+1)
	case before.has(file) && next.has(punctuation):
		return isEditVerb(s.at(i-2)) && s.at(i-2).has(changed) && s.isOwnVerb(i-2)
	case isEditVerb(before) && before.has(changed):
		return next.has(file) && s.isOwnVerb(i-1)
	}
	verb := s.at(s.skip(i+1, 1, file|comma|and|auxiliary))
	return next.has(file) && isEditVerb(verb) && verb.has(changed)
}

// isOnlyFile reports whether the file at i is "the only file that I changed".
func (s *sentence) isOnlyFile(i int) bool {
	start, end := s.clause(i)
	for j := start; j < end; j++ {
		if s.tokens[j].is("only") && s.at(j+1).is("file") && s.onlyAt(j) {
			return s.at(i-1).has(auxiliary) || s.at(i+1).has(auxiliary)
		}
	}
	return false
}

func isEditVerb(t *token) bool {
	return t.is("change", "changed", "modify", "modified", "touch", "touched", "edit", "edited", "updated",
		"alter", "altered")
}
