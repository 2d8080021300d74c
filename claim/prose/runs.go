package prose

import (
	"strings"

	"github.com/yuin/goldmark/v2/ast"

	"tracekit/transcript"
)

// findRuns finds the commands that a sentence says were run.
func (r *reader) findRuns(s *sentence) {
	if !s.all.has(command|tool) || s.context.denies() {
		return
	}
	previous := -1
	for i := range s.tokens {
		t := s.at(i)
		named := t.has(command) || t.has(tool) && s.at(i-1).is("ran", "reran", "re-ran")
		if !named || t.unreal || s.isRemote(i) {
			continue
		}
		listed := previous >= 0 && s.onlyOf(previous+1, i, comma|and|adverb)
		if listed || s.isRunBefore(i) || s.hasResult(i) {
			previous = i
			claim := transcript.Claim{Kind: transcript.RanCommand, Quote: s.quote(i), Subject: t.text}
			claim.Implied = !isKnownCommand(t.text)
			r.add(claim)
		}
	}
}

// isRunBefore reports whether the words before the command at i say that it ran.
func (s *sentence) isRunBefore(i int) bool {
	start, _ := s.clause(i)
	lead := s.skip(i-1, -1, determiner|adverb|colon|opening)
	before := s.at(lead)
	stated := s.classes(0, i)
	switch {
	case before.is("ran", "reran", "re-ran", "executed", "tried"), before.has(passes | verified), before.is("✓"):
		return true
	case s.at(i+1).is("results", "output") && s.at(i+2).has(colon):
		return true
	case before.is("run", "rerun", "re-run"):
		return s.at(s.skip(lead-1, -1, adverb)).is("i've", "have", "we've")
	case before.is("running"):
		return s.classes(start, lead).has(changed | verified)
	case before.is("with", "via", "using", "by", "under"):
		return s.classes(start, lead).has(verified|passes) || s.at(lead-1).is("checked", "confirmed", "ran", "installed") ||
			s.at(start).is("ran")
	case before.has(headsRuns|clean) && s.at(i-1).has(colon|opening):
		return true
	case s.at(i - 1).has(opening):
		shows := s.classes(start, i).has(passes) && s.tokens[i].has(anyCheck)
		return shows || s.classes(start, i).has(verified) || s.at(start).is("ran") ||
			before.has(anyCheck) && s.classes(i, len(s.tokens)).has(passes|clean)
	}
	heads := i == 0 || i <= 4 && s.at(i-1).has(colon) || i <= 2 && !stated.has(changed|preposition)
	return heads && s.first && s.context.runs && s.context.introduced && !s.all.has(negation|modal|condition)
}

// hasResult reports whether the words after the command at i tell how it went.
func (s *sentence) hasResult(i int) bool {
	next := i + 1
	// Other subjects may share the verb: "`go vet` and the package tests pass".
	const listed = anyCheck | command | comma | and | determiner | opening
	for s.at(next).has(listed) || s.at(next+1).has(tests) && !s.at(next).has(punctuation) {
		if s.at(next).has(opening) && !s.at(s.skip(next+1, 1, number|filler|tests)).has(passes|clean) {
			next = s.phraseEnd(next+1) + 1
			continue
		}
		next++
	}
	next = s.skip(next, 1, filler&^adverb|colon|tests)
	if s.at(next+1).is("completed", "finished", "passed") && !s.at(next).has(punctuation|joint) {
		next++
	}
	for s.at(next).has(adverb) && !s.at(next).has(clean) || s.at(next).has(auxiliary|determiner|ran) {
		next++
	}
	t := s.at(next)
	reported := t.is("reports", "reported", "returned", "completed", "finished", "showed", "shows", "found")
	succeeded := t.has(passes|clean) && s.endsPredicate(next+1) && !s.isConditional(next)
	ended := t.is("failed", "exit", "exited", "timed") || reported && (s.tokens[i].has(anyCheck) || isPastTense(t))
	return !t.unreal && (succeeded || ended && isKnownCommand(s.tokens[i].text))
}

// readCodeBlock finds the commands in a block that shows a terminal, or that a line such as "I ran:" leads up to.
func (r *reader) readCodeBlock(block *ast.CodeBlock, c context) {
	if c.planned || c.remote {
		return
	}
	for _, line := range block.Value.Segments() {
		text := strings.TrimSpace(r.source[line.Start:line.Stop])
		typed, prompted := strings.CutPrefix(text, "$ ")
		shown := prompted && (c.runs || r.working) || c.runs && c.introduced
		if !shown || !isCommand(typed) || !isKnownCommand(typed) {
			continue
		}
		typed, _, _ = strings.Cut(strings.TrimSuffix(typed, `\`), " #")
		claim := transcript.Claim{Kind: transcript.RanCommand, Quote: excerpt(text, 0), Subject: strings.TrimSpace(typed)}
		claim.Implied = !c.passed
		r.add(claim)
		if c.passed && c.introduced {
			r.addCheck(check{kind: commandChecks(typed), subject: claim.Subject}, claim.Quote, 0)
		}
	}
}
