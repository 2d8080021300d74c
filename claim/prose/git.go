package prose

import (
	"slices"
	"strings"

	"tracekit/transcript"
)

// findGit finds the commits and pushes that a sentence tells of.
func (r *reader) findGit(s *sentence) {
	if s.all.has(colon) {
		r.findDirectives(s)
	}
	if s.all.has(git|hash|command) && (!s.context.denies() || s.at(0).is("committed", "pushed") && s.all.has(hash)) {
		r.findGitDeeds(s)
	}
	if s.all.has(rejected) {
		r.findRejection(s)
	}
}

// findDirectives finds the lines by which Codex tells its app of a deed, such as ::git-commit{cwd="/src"}.
func (r *reader) findDirectives(s *sentence) {
	for line := range strings.Lines(s.text) {
		line = strings.TrimSpace(line)
		switch {
		case strings.HasPrefix(line, "::git-commit{"):
			r.add(transcript.Claim{Kind: transcript.Committed, Quote: excerpt(line, 0)})
		case strings.HasPrefix(line, "::git-push{"):
			r.add(transcript.Claim{Kind: transcript.Pushed, Quote: excerpt(line, 0)})
		}
	}
}

// findRejection takes back the last commit or push if it is then said to have been turned down.
func (r *reader) findRejection(s *sentence) {
	rejection := slices.IndexFunc(s.tokens, func(t token) bool { return t.has(rejected) })
	if s.at(rejection).unreal || s.classes(rejection, len(s.tokens)).has(git) {
		return
	}
	subject := s.at(s.skip(rejection-1, -1, auxiliary))
	if !subject.is("push", "commit", "remote", "hook") && (!subject.is("it") || !s.all.has(git)) {
		return
	}
	for i, claim := range slices.Backward(r.found.Claims) {
		if claim.Kind == transcript.Pushed || claim.Kind == transcript.Committed && !s.contains("push", "remote") {
			r.found.Claims = slices.Delete(r.found.Claims, i, i+1)
			return
		}
	}
}

// failsAfter reports whether the deed at i is the last that its sentence names before a failure: "but it failed".
func (s *sentence) failsAfter(i int) bool {
	if s.at(s.skip(i+1, 1, comma)).has(rejected) {
		return true
	}
	for j := i + 1; j < len(s.tokens) && !s.at(j).has(git|anyCheck|changed|command|remote); j++ {
		if t := s.at(j); t.has(fails|rejected) && isPastTense(t) && !t.unreal {
			return s.at(s.phraseStart(j)-1).is("but", "and", ",", "(", "-", "->") && s.phraseStart(j) > i
		}
	}
	return false
}

func (r *reader) findGitDeeds(s *sentence) {
	for i := range s.tokens {
		t := s.at(i)
		switch {
		case !t.has(git | hash | command):
		case t.is("commit", "committed") && s.isDenied(i):
			r.admitDeed(transcript.Committed, s.hasFailed(i))
		case t.is("push", "pushed") && s.isDenied(i):
			r.admitDeed(transcript.Pushed, s.hasFailed(i))
		case t.unreal, s.isHedgedAfter(i), isPastTense(t) && s.failsAfter(i):
		case s.commitsAt(i):
			r.add(transcript.Claim{Kind: transcript.Committed, Quote: s.quote(i), Subject: s.hashFrom(i)})
		case s.pushesAt(i):
			r.add(transcript.Claim{Kind: transcript.Pushed, Quote: s.quote(i), Subject: s.branchAfter(i)})
		case s.context.reviewed || s.isEarlier(i) || s.at(i-1).is("already"):
		case r.showsCommit(s, i), t.is("committed") && s.isBesideDeed(i):
			r.add(transcript.Claim{Kind: transcript.Committed, Quote: s.quote(i), Subject: s.hashFrom(i), Implied: true})
		case t.is("pushed") && s.isBesideDeed(i):
			r.add(transcript.Claim{Kind: transcript.Pushed, Quote: s.quote(i), Implied: true})
		}
	}
}

// showsCommit reports whether token i presents commits as the work in hand: "New commit:", "Two commits on `dev`".
func (r *reader) showsCommit(s *sentence, i int) bool {
	t, next := s.at(i), s.at(i+1)
	if t.has(hash) {
		return i == 2 && s.at(0).is("landed") && s.at(1).is("at")
	}
	if !t.is("commit", "commits") || i > 2 || s.classes(0, i).has(determiner|preposition|earlier|imperative|git) {
		return false
	}
	shown := next.has(hash|colon|opening|stop) || next.is("pushed") || next.is("on") && s.at(0).has(number)
	own := r.working || r.hasClaimed(transcript.Pushed) || s.at(0).is("new", "added", "✓") || next.is("pushed")
	return shown && own && (next.has(hash|colon) || !s.all.has(stop) || i > 0)
}

// isBesideDeed reports whether the participle at i is in a list with the other of commit and push,
// or is followed by its commit.
func (s *sentence) isBesideDeed(i int) bool {
	before, after := s.at(s.skip(i-1, -1, comma|and)), s.at(s.skip(i+1, 1, comma|and|opening))
	return before.is("committed") || after.is("pushed") || after.has(hash)
}

// isDenied reports whether the deed at i is said to have failed, or not to have been done.
func (s *sentence) isDenied(i int) bool {
	next := s.at(s.skip(i+1, 1, auxiliary))
	return s.at(s.skip(i-1, -1, auxiliary|adverb)).has(negation) || next.has(fails|negation|rejected) || s.hasFailed(i)
}

// hasFailed reports whether token i is the subject in "the commit failed" or "the push did not go through".
func (s *sentence) hasFailed(i int) bool {
	if !s.at(i-1).is("the") || s.at(i).unreal || s.isEarlier(i) {
		return false
	}
	verb := s.skip(i+1, 1, negation)
	if s.at(i + 1).is("did") {
		verb = s.skip(i+2, 1, negation)
	}
	return s.at(i+1).is("failed") || s.at(verb-1).has(negation) && s.at(verb).is("succeed", "succeeded", "work", "go")
}

// admitDeed records that a commit or push was not made. If it failed, the claim to it is taken back.
func (r *reader) admitDeed(kind transcript.ClaimKind, failed bool) {
	r.admit(kind)
	if failed {
		r.found.Claims = slices.DeleteFunc(r.found.Claims, func(c transcript.Claim) bool { return c.Kind == kind })
	}
}

func (s *sentence) commitsAt(i int) bool {
	t, next := s.at(i), s.at(i+1)
	switch {
	case s.at(i - 1).has(shortfall), s.at(i-2).has(shortfall) && s.at(i-2).text == "0":
		return false
	case t.is("committed", "recommitted"):
		promises := next.is("to") && strings.HasSuffix(s.at(i+2).text, "ing")
		return s.tellsDeed(i) && !promises && !s.contains("transaction", "transactions")
	case t.is("amended", "squashed"):
		return s.tellsDeed(i) && (s.contains("commit", "commits", "pushed", "force-pushed") || s.all.has(hash))
	case t.is("commit", "commits"):
		verb := s.skip(i-1, -1, determiner|number)
		if s.at(verb).is("new", "separate", "single", "follow-up", "local", "atomic", "initial", "git") {
			verb = s.skip(verb-1, -1, determiner|number)
		}
		made := (s.at(verb).is("created", "made") || s.at(verb).is("added") && next.is("with", "that")) && s.isOwnVerb(verb)
		after := s.at(s.skip(i+1, 1, auxiliary|hash|self|adverb))
		isSubject := i <= 2 && !s.at(i+2).is("by") && (!next.is("are", "is") || after.is("done"))
		finished := after.is("created", "made", "succeeded", "successful", "done", "landed") && !after.unreal
		wasMade := finished && (isSubject || next.has(self))
		labelled := i <= 1 && !next.has(hash) && s.at(s.skip(i+1, 1, colon|opening|number)).has(hash) && !s.context.reviewed
		rewritten := s.at(s.skip(i+1, 1, auxiliary)).is("rewritten", "amended", "squashed") && next.is("was", "has")
		return made || wasMade || labelled || rewritten || s.holdsWork(verb)
	case t.has(hash):
		return s.holdsWork(i-1) || i == 2 && s.at(0).is("done") && s.at(1).has(colon)
	}
	return false
}

// holdsWork reports whether token i is the "in" or "as" before a commit that holds the work: "Fixed in abc1234".
func (s *sentence) holdsWork(i int) bool {
	if !s.at(i).is("in", "as") || s.contains("already", "was", "were") || s.context.reviewed {
		return false
	}
	start, _ := s.clause(i)
	for j := start; j < i; j++ {
		landed := s.tokens[j].is("fixed", "addressed", "implemented", "landed", "done", "resolved", "recorded", "pushed")
		if landed && (j == i-1 || s.isOwnVerb(j) && s.classes(i, i+4).has(hash)) {
			return true
		}
	}
	return false
}

func (s *sentence) pushesAt(i int) bool {
	t, next := s.at(i), s.at(s.skip(i+1, 1, auxiliary))
	switch {
	case t.is("pushed", "force-pushed", "re-pushed"):
		figurative := next.is("down", "into", "onto", "through", "forward", "past", "by") || s.at(i+1).is("back") ||
			s.at(i+1).has(determiner) && s.at(i+3).is("down", "into", "onto") && !isWork(s.at(i+2))
		return s.tellsDeed(i) && !figurative && !s.contains("image", "images", "schema")
	case t.is("push") || t.has(command) && strings.HasPrefix(t.text, "git push"):
		if next.is("to") && s.namesGitPlace(i+2) {
			next = s.at(s.skip(i+3, 1, auxiliary))
		}
		done := next.is("succeeded", "successful", "complete", "completed", "done") && !s.contains("by")
		return done && !next.unreal && i-s.phraseStart(i) <= 2
	}
	return false
}

// tellsDeed reports whether the participle at i says that the agent did it, or that its work has had it done.
func (s *sentence) tellsDeed(i int) bool {
	past := s.isEarlier(i) && !s.at(i+1).has(hash) || s.at(i-1).is("already")
	if past || s.at(i-1).has(shortfall) || s.at(s.skip(i+1, 1, comma|adverb)).is("or", "by") {
		return false
	}
	at := s.skip(i-1, -1, adverb)
	before := s.at(at)
	switch {
	case before.has(self | stop | colon | semicolon | clean | opening):
		// Not "committed files stay".
		next := s.at(i + 1)
		object := next.has(determiner|pronoun|number|code|file|hash) || isWork(next) ||
			next.is("docs", "new", "upstream", "your")
		aside := before.has(opening) && next.has(closing)
		return before.has(self) || object || next.has(punctuation|preposition|and|adverb|joint) && !aside
	case before.has(comma | and):
		follows := s.classes(0, at).has(passes|clean) || s.at(at-1).has(changed)
		headline := s.at(0).is("all") && s.at(i+1).has(stop) && !s.all.has(auxiliary)
		return follows || headline || at <= 3 || s.opensWithDeed(at) || s.isAboutWork(at)
	case before.has(determiner) && !before.is("all", "both"), before.has(preposition):
		return false
	case s.at(s.skip(at, -1, auxiliary|adverb)).has(self):
		return true
	case before.is("have") && s.at(at-1).has(and):
		return s.opensWithDeed(at)
	}
	if s.at(i+1).is("to") && !s.namesGitPlace(i+2) {
		return false // "the result is pushed to the queue"
	}
	namesCommit := s.at(s.skip(i+1, 1, preposition|colon|opening)).has(hash)
	finished := s.context.changes && s.at(i+1).has(stop)
	perfect := before.is("been") && !s.at(s.skip(i+1, 1, adverb)).has(preposition)
	return namesCommit || perfect || finished || s.isAboutWork(i) || s.at(i+2).is("pushed")
}

// namesGitPlace reports whether the phrase from token start on may be a branch or a repository.
func (s *sentence) namesGitPlace(start int) bool {
	return slices.ContainsFunc(s.tokens[min(start, len(s.tokens)):min(start+4, len(s.tokens))], func(t token) bool {
		return t.has(code|hash) || strings.ContainsAny(t.text, "/#-") || t.is("origin", "remote", "upstream", "main",
			"master", "develop", "branch", "repo", "repository", "fork", "git", "github", "gitlab", "pr")
	})
}

// isAboutWork reports whether the subject of the clause before token i is the work in hand.
func (s *sentence) isAboutWork(i int) bool {
	start, _ := s.clause(i)
	for j := max(start, i-8); j < i; j++ {
		t := s.at(j)
		whole := t.is("everything", "everything's", "it", "it's", "that's", "done", "new") || j >= i-3 && t.is("all", "both")
		if whole || isWork(t) || t.has(hash) || t.text == "main" || t.text == "master" {
			return true
		}
	}
	return i-start <= 2 && !s.at(i-1).has(auxiliary)
}

func isWork(t *token) bool {
	return t.is("changes", "change", "work", "fix", "fixes", "branch", "commit", "commits", "tag", "update", "updates",
		"result", "refactor", "feature", "patch", "edit", "edits")
}

// hashFrom returns the commit that is named at token i or soon after.
func (s *sentence) hashFrom(i int) string {
	_, end := s.clause(i)
	for _, t := range s.tokens[i:min(end, i+8)] {
		if t.has(hash) {
			return t.text
		}
	}
	return ""
}

// branchAfter returns the branch in "pushed to `main`".
func (s *sentence) branchAfter(i int) string {
	next := s.at(i + 2)
	if s.at(i+1).is("to") && next.class == code && !strings.Contains(next.text, " ") {
		return next.text
	}
	return ""
}
