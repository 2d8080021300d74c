package prose

import (
	"strings"

	"github.com/yuin/goldmark/v2/ast"

	"tracekit/transcript"
)

// findRuns finds the commands that a sentence says were run.
func (r *reader) findRuns(s *sentence) {
	if !s.all.has(command|tool|ran|file) || s.context.denies() {
		return
	}
	previous := -1
	for i := range s.tokens {
		t := s.at(i)
		direct := s.at(i-1).has(ran) && s.at(i-1).is("ran", "reran", "re-ran", "executed")
		script := t.has(file) && strings.HasSuffix(t.text, ".sh") && (s.at(i+1).has(passes) || s.context.runs)
		object := direct && (t.has(tool) || t.has(file) && isScriptFile(t.text) || isLocalProgram(t))
		named := t.has(command) || script || object
		if !named || t.unreal || s.isRemote(i) {
			continue
		}
		listed := previous >= 0 && s.onlyOf(previous+1, i, comma|and|adverb)
		if listed || s.isRunBefore(i) || s.hasResult(i) {
			previous = i
			claim := transcript.Claim{Kind: transcript.RanCommand, Quote: s.quote(i), Subject: t.text}
			claim.Implied = !isKnownCommand(t.text) && (!direct || !s.isOwnVerb(i-1))
			r.add(claim)
		}
	}
}

func isLocalProgram(t *token) bool { return t.class == code && strings.HasPrefix(t.text, "./") }

// isRunBefore reports whether the words before the command at i say that it ran.
func (s *sentence) isRunBefore(i int) bool {
	start, _ := s.clause(i)
	lead := s.skip(i-1, -1, determiner|adverb|colon|opening)
	if s.at(lead-2).is("ran", "reran") && s.at(lead-1).has(determiner|number) && !s.at(lead).has(anyCheck|punctuation) {
		lead -= 2 // "ran the usual"
	}
	before := s.at(lead)
	stated := s.classes(0, i)
	switch {
	case before.is("ran", "reran", "re-ran", "executed", "invoked", "tried"), before.has(passes | verified),
		before.is("✓"):
		return true
	case s.at(i+1).is("results", "output") && s.at(i+2).has(colon):
		return true
	case before.is("run", "rerun", "re-run"):
		return s.at(s.skip(lead-1, -1, adverb)).is("i've", "have", "we've")
	case before.is("used"):
		return s.at(lead-1).has(self) && s.at(i+1).is("to") && isKnownCommand(s.at(i).text) && !s.all.has(changed|tests)
	case before.is("running"):
		return s.classes(start, lead).has(changed | verified)
	case before.is("with", "via", "using", "by", "under"):
		return s.classes(start, lead).has(verified|passes) || s.at(lead-1).is("checked", "confirmed", "ran", "installed") ||
			s.usesCommand(start)
	case before.has(headsRuns|clean) && s.at(i-1).has(colon|opening):
		return true
	case s.at(i - 1).has(opening):
		shows := s.classes(start, i).has(passes) && s.tokens[i].has(anyCheck)
		return shows || s.classes(start, i).has(verified) || s.usesCommand(start) ||
			before.has(anyCheck) && s.classes(i, len(s.tokens)).has(passes|clean)
	}
	heads := i == 0 || i <= 4 && s.at(i-1).has(colon) || i <= 2 && !stated.has(changed|preposition)
	return heads && s.first && s.context.runs && s.context.introduced && !s.all.has(negation|modal|condition)
}

// usesCommand reports whether the clause at start opens with a deed that the agent did by running something.
func (s *sentence) usesCommand(start int) bool {
	verb := s.at(s.skip(start, 1, and|self|adverb|auxiliary))
	switch {
	case s.contains("that", "section"), verb.is("cleaned") && s.all.has(file):
		return verb.is("ran", "reran")
	case verb.is("run"):
		return s.at(start).is("i've", "we've")
	case verb.is("updated", "upgraded", "refreshed"):
		return s.contains("dependencies", "snapshots", "lockfile") && !s.all.has(file)
	}
	return verb.is("ran", "reran", "formatted", "reformatted", "regenerated", "generated", "installed", "rebuilt",
		"built", "compiled", "linted", "tidied", "checked", "measured", "profiled", "benchmarked", "cleared",
		"reinstalled", "reproduced", "audited", "inspected", "rebased", "fetched", "pulled", "staged", "seeded",
		"cleaned", "confirmed", "searched", "listed", "scanned", "downloaded", "exercised")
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
	if s.at(next).is("run", "executed") && s.at(next-1).is("was", "been") {
		return !s.at(next).unreal && isKnownCommand(s.tokens[i].text) && !s.context.reviewed
	}
	for s.at(next).has(adverb) && !s.at(next).has(clean) || s.at(next).has(auxiliary|determiner|ran) {
		next++
	}
	t := s.at(next)
	reported := t.has(reports) && (isPastTense(t) || t.is("reports", "shows") || s.at(next+1).has(clean|number))
	success := t.has(passes|clean) || t.is("works") && s.at(i).has(build)
	succeeded := success && s.endsPredicate(next+1) && !s.isConditional(next)
	ended := t.is("failed", "fails", "exit", "exited", "timed") ||
		reported && (s.tokens[i].has(anyCheck) || isPastTense(t))
	return !t.unreal && (succeeded || ended && (isKnownCommand(s.tokens[i].text) || s.tokens[i].has(anyCheck)))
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
		claim.Implied = !c.passed && (!c.ran || !c.introduced)
		r.add(claim)
		if c.passed && c.introduced {
			r.addCheck(check{kind: commandChecks(typed), subject: claim.Subject}, claim.Quote, 0)
		}
	}
}
