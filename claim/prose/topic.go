package prose

import (
	"path"
	"slices"
	"strings"
)

// mayBeTopic reports whether the file at i may be what a change was about, and not where it was
// made: "added validation of `a.yaml`", "changed the default to `b.json`", "documented `c.toml`".
func (s *sentence) mayBeTopic(i int) bool {
	start, _ := s.clause(i)
	verb := i - 1
	for verb >= start && (!s.at(verb).has(changed) || isStative(s.at(verb)) && !s.isOwnVerb(verb)) {
		verb--
	}
	if verb < start {
		return false
	}
	if s.at(verb-1).is("is", "are") && s.at(verb).is("updated", "saved", "written", "fixed") {
		return true // it may be what the program does
	}
	name, lead := s.tokens[i].text, s.skip(i-1, -1, determiner|describesFile)
	if lead == verb {
		names := s.at(verb).is("documented", "pinned", "registered", "enabled", "disabled", "exposed", "logged")
		return names || s.at(verb).is("replaced") && s.at(i+1).is("with", "in")
	}
	if s.at(lead).is("in") && s.isSourceOfWork(verb, lead, name) {
		return true
	}
	if s.at(verb+1).has(file) && s.classes(verb, lead).has(fails|fault) {
		return true
	}
	for j := verb + 1; j < lead; j++ {
		t := s.at(j)
		served := t.is("for") && (s.classes(verb, j).has(tests) || isSettingsFile(name))
		aside := t.has(opening) && s.at(lead).is("to")
		// "To" may start what a thing is for, and then the file may be what that thing works on.
		infinitive := t.is("to") && s.at(j+1).text >= "a" && !s.at(j+1).has(code|determiner) && j+2 < lead
		elsewhere := t.has(file) && s.at(j-1).is("to") && s.classes(j, lead).has(opening|colon)
		ownCode := s.at(verb).is("added", "wrote") && !isSettingsFile(name) && !s.classes(verb, lead).has(tests)
		clause := t.is("when", "you") || t.is("that") && j > verb+1
		if (served || aside || elsewhere || infinitive && !ownCode || clause) && !isTestFile(name) {
			return true
		}
	}
	within := s.at(lead-1).is("section", "top", "end", "bottom", "start", "intro", "header") ||
		s.at(lead-2).is("line", "lines")
	puts := s.at(verb).is("added", "appended", "moved", "renamed", "extracted", "wrote", "saved", "applied", "made")
	return s.at(lead).is("of", "through") && !within || s.at(lead).is("to") && !puts
}

// isSourceOfWork reports whether the file after the "in" at lead may hold what the verb's deed answers:
// the test that failed, the task that was set, or the code that was documented or tested.
func (s *sentence) isSourceOfWork(verb, lead int, name string) bool {
	isText := isTextFile(name)
	switch {
	case verb < lead-1 && isPastTense(s.at(lead-1)):
		return true // "the feature specified in"
	case s.at(verb).is("fixed", "resolved") && isTestFile(name):
		return s.classes(verb, lead).has(fails) || s.contains("that", "bug")
	case s.at(verb).is("addressed", "resolved", "implemented", "completed", "handled"):
		return isText
	case s.at(verb).is("documented", "described", "mentioned", "noted"):
		return !isText
	}
	return s.at(verb).is("covered") && !isTestFile(name)
}

// modifiesNoun reports whether the file at i only describes something, as in "the `a.json` example".
func (s *sentence) modifiesNoun(i int) bool {
	next := s.at(i + 1)
	if strings.HasSuffix(next.text, "ing") && !s.at(i+2).has(punctuation|and|joint|preposition) {
		return false // a clause follows: "`a_test.go` covering the rest"
	}
	const ends = punctuation | and | joint | preposition | auxiliary | adverb | code | fileNoun | determiner |
		changed | condition | self
	noun := !next.has(ends) && !next.is("line", "lines")
	return noun || next.is("in") && !s.at(i+2).has(code|file|determiner)
}

// isPutElsewhere reports whether the files from i on are what the verb put in, or took from, some other place.
func (s *sentence) isPutElsewhere(i int, verb *token) bool {
	end := s.skip(i, 1, file|comma|and)
	after, next := s.at(end), s.at(end+1)
	if s.at(end - 1).has(comma) {
		return false
	}
	purpose := !next.has(determiner|code|file) && !s.at(end+2).has(punctuation) && next.text >= "a"
	listed := after.is("to", "into") && verb.is("added", "wired", "registered") && !purpose
	whole := next.is("scratch") || s.at(end+2).is("repo", "repository", "project", "tree")
	role := after.is("as") && next.has(determiner|code|file) && !s.classes(end, end+4).has(tests)
	return listed || after.is("from") && !whole || role
}

// mayBeEffect reports whether what the file at i "now" does may come of a change elsewhere. What a text says cannot.
func (s *sentence) mayBeEffect(i int) bool {
	says := s.at(i+2).is("has", "documents", "explains", "mentions", "notes", "lists", "includes", "contains")
	holds := says && (isTextFile(s.at(i).text) || isTestFile(s.at(i).text) && s.classes(i+3, i+7).has(tests))
	state := s.at(i+1).is("is") && s.at(i+2).is("now") && !s.at(i+3).has(changed|number) && !s.at(i+3).is("gone")
	return s.at(i+1).is("now") && !holds || state
}

func isTextFile(name string) bool {
	return slices.Contains([]string{".md", ".mdx", ".rst", ".txt", ""}, path.Ext(name))
}

func isSettingsFile(name string) bool {
	return slices.Contains([]string{".json", ".yaml", ".yml", ".toml", ".ini", ".csv"}, path.Ext(name))
}

func isTestFile(name string) bool {
	base := path.Base(name)
	return strings.Contains(base, "test") || strings.Contains(base, "spec.")
}
