package prose

import (
	"slices"
	"strings"
)

// The classes that can start a mood, and those that can start or end one, besides a phrase's first word.
const (
	startsMood = opening | closing | condition | modal | negation | actor
	turnsMood  = startsMood | punctuation | joint | and | preposition | self
)

// markMoods sets unreal on each token that is asked, denied, wished, supposed, or told of someone else.
func (s *sentence) markMoods() {
	asked := s.at(len(s.tokens) - 1).is("?")
	// lasting holds to the end of a statement, and passing to the next comma.
	lasting, passing := s.opensWithPlan(), false
	outer := make([]bool, 0, 8)
	opens := true // an instruction may start here
	for i := range s.tokens {
		t := &s.tokens[i]
		mayCommand := opens
		opens = t.has(stop|colon|semicolon) || opens && t.has(adverb|and)
		plain := !t.has(turnsMood) || !lasting && !passing && !t.has(startsMood) && !leadsToMood(t)
		if plain && !mayCommand {
			t.unreal = lasting || passing || asked && !s.endsStatement(i)
			continue
		}
		switch {
		case t.has(opening):
			outer = append(outer, passing)
			passing = passing && !isPastTense(s.at(i+1))
		case t.has(closing) && len(outer) > 0:
			passing, outer = outer[len(outer)-1], outer[:len(outer)-1]
		case !lasting && !passing:
		case t.has(semicolon) || t.is("but", "-", "|"):
			lasting, passing = false, false
		case t.has(self) && s.followsOpening(i):
			lasting, passing = false, false
		case lasting && t.is("and") && s.at(i-1).has(comma) && s.endsCondition(i):
			lasting, passing = false, false
		case t.is(":") && s.at(0).is("no", "nothing") && s.deniesOnly(i):
			passing = false
		case t.has(joint) && !t.is("yet"), t.has(comma) && !s.listGoesOn(i), s.startsOwnClause(i):
			passing = false
		}
		lasting = lasting || s.supposes(i) || mayCommand && s.commands(i)
		t.unreal = lasting || passing || asked && !s.endsStatement(i)
		passing = passing || s.hedges(i)
	}
}

// opensWithPlan reports whether a sentence has a label that would make a plan of a list: "Expected: tests pass".
func (s *sentence) opensWithPlan() bool {
	if !s.all.has(headsPlan) || !s.all.has(colon) {
		return false
	}
	end := s.labelEnd(0)
	label := s.classes(0, end)
	stated := label.has(anyCheck|changed|passes|self|code|file) || s.contains("checklist", "manual", "manually")
	return end <= 3 && s.at(end).is(":") && label.has(headsPlan) && !stated && !s.at(end+1).has(negation)
}

// markDenials sets unreal on each label that is answered with a no, or crossed out: "Pushed: not yet", "✗ Pushed".
func (s *sentence) markDenials() {
	endsInZero := s.all.has(number) && s.at(s.skip(len(s.tokens)-1, -1, stop)).text == "0"
	if !s.all.has(negation|fails|rejected|shortfall) && !endsInZero {
		return
	}
	start := 0
	for i := range s.tokens {
		t := &s.tokens[i]
		if i == start && t.is("✗") {
			s.deny(i+1, s.labelEnd(i+1))
		}
		if !t.has(punctuation) {
			continue
		}
		if !t.has(comma|semicolon) && s.isNo(i+1) && !s.classes(start, i).has(fault|fails) {
			s.deny(start, i)
		}
		if !t.has(opening | closing) {
			start = i + 1
		}
	}
	if s.at(0).is("no") && s.at(1).is("|") {
		s.deny(2, s.labelEnd(2))
	}
}

// isNo reports whether the words from token i on are a no, as "no warnings" and "not pushed" are not.
func (s *sentence) isNo(i int) bool {
	if !s.classes(i, i+2).has(negation | fails | rejected | number) {
		return false
	}
	t, end := s.at(i), s.labelEnd(i)
	if t.is("✗") || t.has(rejected) || s.at(i+1).has(rejected) && end == i+2 {
		return true
	}
	if t.text == "0" {
		return s.at(i-2).has(git|tests|passes) && s.at(i+1).has(stop)
	}
	alone := t.has(negation|fails|shortfall) && (end == i+1 || end == i+2 && s.at(i+1).is("yet"))
	denies := t.is("not", "couldn't", "can't", "cannot") || t.has(modal) && s.at(i+1).is("not")
	brief := denies && end <= i+3 && !s.classes(i, end).has(anyCheck|git|changed|fails|fault|caveat)
	return (alone || brief) && !s.at(end).is(":")
}

// labelEnd returns where the words from token i on reach a mark.
func (s *sentence) labelEnd(i int) int {
	for !s.at(i).has(punctuation) && !s.at(i).is("✓", "but", "because", "since", "so") {
		i++
	}
	return i
}

func (s *sentence) deny(start, end int) {
	for i := start; i < end; i++ {
		s.tokens[i].unreal = true
	}
}

func leadsToMood(t *token) bool { return t.word == "to" || t.word == "like" || t.word == "after" }

// followsOpening reports whether the "I" at i tells of a deed, after its purpose or its time: "To check it, I ran".
func (s *sentence) followsOpening(i int) bool {
	opened := i > 1 && s.at(0).is("to", "when", "once") && !s.classes(1, i).has(condition) &&
		(!s.classes(1, i).has(actor) || s.at(0).is("to") && s.at(i-1).has(comma))
	return opened && isPastTense(s.at(s.skip(i+1, 1, adverb)))
}

// endsCondition reports whether the ", and" at i follows a statement with a condition of its own:
// "it now returns an error when the file is empty, and the tests pass".
func (s *sentence) endsCondition(i int) bool {
	when := slices.IndexFunc(s.tokens[:i], func(t token) bool { return t.unreal })
	if when < 3 || !s.at(when).is("when", "if") || s.classes(when-1, i-1).has(punctuation|and|actor) {
		return false
	}
	told := slices.ContainsFunc(s.tokens[:when], func(t token) bool { return t.has(changed) || t.is("now") })
	return told && !s.contains("only")
}

// endsStatement reports whether a statement ends after token i, as in "Tests pass — shall I push?".
func (s *sentence) endsStatement(i int) bool {
	states := !s.at(0).has(auxiliary|modal) && !s.at(0).is("do", "does", "did", "so")
	for j := i; j < len(s.tokens); j++ {
		asks := s.at(j).has(comma) && s.at(s.skip(j+1, 1, joint)).is("shall", "should", "would", "want", "do")
		if s.at(j).is("-", ";") || states && asks {
			return true
		}
	}
	return false
}

// listGoesOn reports whether the comma at i is in a list like "not built, tested or pushed", or in a plan.
func (s *sentence) listGoesOn(i int) bool {
	if s.at(i+2).is("then") && s.classes(0, i).has(modal) && !s.at(i+3).has(self) {
		return true
	}
	return slices.ContainsFunc(s.tokens[i:min(i+6, len(s.tokens))], func(t token) bool { return t.is("or", "nor") })
}

// startsOwnClause reports whether token i is an "and" that a new subject follows.
func (s *sentence) startsOwnClause(i int) bool {
	next := s.at(i + 1)
	if !s.tokens[i].is("and") {
		return false
	}
	resumes := isPastTense(next) && !isPastTense(s.at(i-1)) && s.at(s.skip(0, 1, self|auxiliary|adverb)).has(changed|ran)
	result := next.has(pronoun) && s.at(s.skip(0, 1, self|auxiliary|adverb)).has(ran) && s.at(0).has(self|ran)
	// "No changes were needed and the tests pass" denies only the first.
	denied := next.has(determiner|pronoun) && s.deniesOnly(i)
	return resumes || result || denied || next.has(self|command) || next.is("all")
}

// deniesOnly reports whether the words before token i deny something, and cannot be denying what follows as well.
func (s *sentence) deniesOnly(i int) bool {
	words := s.classes(0, i)
	knowledge := s.contains("that", "mean", "evidence", "proof", "sign", "guarantee", "way", "clear", "sure", "true")
	return !words.has(modal|actor|self|verified|ran|passes) && !s.at(0).is("not") && !knowledge
}

func isPastTense(t *token) bool {
	return t.has(changed) || t.is("ran", "reran", "done") || !t.has(code) && strings.HasSuffix(t.text, "ed")
}

func (s *sentence) supposes(i int) bool {
	t := s.at(i)
	if !t.has(condition | modal | preposition) {
		return false
	}
	if t.is("once", "when") && s.at(0).has(self) && s.at(1).has(ran) && s.at(s.phraseEnd(i)-2).is("was", "were") {
		return false // it tells the time of a run
	}
	reported := t.is("said", "claimed") && s.at(i-1).has(actor) && !s.at(i+1).is("to")
	otherCode := i == 0 && t.is("without") && s.at(1).has(determiner) && isWork(s.at(2))
	return reported || otherCode || t.has(condition) && !t.has(adverb) || s.at(i+1).has(actor) && t.is("after")
}

// commands reports whether token i opens an instruction, as in "Run the tests" or "To check, ...".
func (s *sentence) commands(i int) bool {
	t, next := s.at(i), s.at(i+1)
	before := s.at(s.skip(i-1, -1, adverb|and))
	if next.has(colon|auxiliary|passes) || t.has(code) {
		return false
	}
	edits := next.has(determiner|file) && t.is("update", "change", "fix", "check", "make", "commit", "push")
	return t.has(imperative) || edits || t.is("go") && next.is("to", "ahead") || t.is("to") && before.has(stop)
}

// hedges reports whether token i makes the words after it unreal.
func (s *sentence) hedges(i int) bool {
	t, next := s.at(i), s.at(i+1)
	switch {
	case !t.has(modal|negation|actor) && t.word != "to" && t.word != "like":
		return false
	case t.is("to"):
		return next.is("be", "check", "pass", "have", "get", "verify", "confirm", "ensure", "see", "keep") ||
			next.has(imperative) && !s.classes(0, i).has(changed)
	case t.is("can"):
		return !next.is("confirm")
	case t.is("plan", "planning", "going", "goal"):
		return next.is("to", "is")
	case t.is("your", "user", "users", "reviewer"):
		return next.has(changed|ran|auxiliary|reports|modal) || next.is("committed", "pushed") || s.at(i+2).has(reports)
	case t.is("without"):
		return strings.HasSuffix(next.text, "ing") || i == 0 && next.has(determiner)
	case t.is("like"):
		return s.at(i - 1).is("looked")
	case t.is("sure"):
		return !s.at(i - 1).is("made")
	}
	return t.has(modal | negation | actor)
}

// isRemote reports whether the clause that holds token i is about a service, such as CI.
func (s *sentence) isRemote(i int) bool {
	if !s.all.has(remote) && !s.context.remote || s.contains("locally", "local") {
		return false
	}
	start, end := s.clause(i)
	if s.at(start - 1).is("-") {
		start = 0
	}
	for j := start; j < end; j++ {
		// A service that is only copied, or is yet to act, did not do it: "to mirror CI", "and CI will agree".
		copied := s.at(j-1).is("mirror", "mirroring", "match", "matching") || s.at(j+1).is("does")
		mentioned := s.at(j+1).is("config", "file") || s.at(j-1).is("as", "like")
		if s.at(j).has(remote) && !mentioned && (j < i || !copied && !s.at(j+1).has(modal)) {
			return true
		}
	}
	return s.context.remote
}

// isEarlier reports whether the clause that holds token i is about how things used to be.
func (s *sentence) isEarlier(i int) bool {
	if s.context.past || s.at(0).is("baseline") && s.labelEnd(2) >= i && s.at(1).has(colon) {
		return true
	}
	if !s.all.has(earlier) {
		return false
	}
	start, end := s.clause(i)
	if from := s.phraseStart(i); slices.ContainsFunc(s.tokens[from:i], func(t token) bool { return t.is("now") }) {
		start = max(start, from)
	}
	for j := start; j < end; j++ {
		t, next := s.at(j), s.at(j+1)
		switch {
		case t.has(opening) && s.at(j+1).is("which") && s.phraseEnd(j+1) < i:
			j = s.phraseEnd(j + 1)
		case t.is("before") && (next.is("and") || s.at(j-1).is("as") || s.isHandOver(j+1)):
		case next.is("failing", "broken", "red"):
		case t.has(earlier) && (j > i || !next.has(fails) && !s.at(j-1).has(determiner)):
			return true
		}
	}
	return false
}

// isHandOver reports whether the words from token i on name the step that ends the work:
// "committing", "the push" or "I committed". "My commit" may stand for the change itself.
func (s *sentence) isHandOver(i int) bool {
	if s.at(i).is("the") {
		return s.at(i+1).is("commit", "push") && s.at(i+2).has(stop|and)
	}
	i = s.skip(i, 1, self)
	return s.at(i).has(git) && !s.at(i+1).has(hash) || s.at(i).is("committing", "pushing")
}
