package prose

import "strings"

// joinPhrases puts one token in the place of each phrase that acts as one. text, from offset, holds them all.
func joinPhrases(tokens []token, text string, offset int) []token {
	kept := 0
	for i := 0; i < len(tokens); kept++ {
		n := 1
		if tokens[i].has(program | number | reports | startsPhrase) {
			n = markPhrase(tokens[i:], text, offset)
			tokens[i].end = tokens[i+n-1].end
		}
		if kept < i {
			tokens[kept] = tokens[i]
		}
		i += n
	}
	return tokens[:kept]
}

// markPhrase makes the first token stand for the phrase that it starts, and returns that phrase's length.
func markPhrase(tokens []token, text string, offset int) int {
	t, second, n := &tokens[0], wordAt(tokens, 1), 1
	switch {
	case t.has(program) && !t.has(tool):
		n = plainCommandLength(tokens)
		if n > 1 {
			t.text = text[t.start-offset : tokens[n-1].end-offset]
			t.word, t.class = "", command|commandChecks(t.text)
		}
	case deniedVerb(tokens) > 0:
		if length, about := unreportedLength(tokens, deniedVerb(tokens)); length > 0 {
			n, t.word, t.class = length, "faultless", clean|about
		}
	case t.is("no", "zero", "without") || t.text == "0":
		if length, about := faultlessLength(tokens); length > 0 {
			n, t.word, t.class = length, "faultless", clean|about
		} else if (t.is("zero") || t.text == "0") && (second.class | wordAt(tokens, 2).class).has(passes|git) {
			t.word, t.class = "some", number|shortfall
		}
	case t.is("none", "nothing"):
		if length, about := noneFailLength(tokens); length > 0 {
			n, t.word, t.class = length, "faultless", clean|about
		}
	case t.is("github", "gitlab") && second.is("actions", "action", "checks", "workflow"):
		n, t.class = 2, remote
	case t.has(reports) && second.is("nothing"):
		n, t.word, t.class = 2, "faultless", clean
	case t.is("most", "some", "several", "almost", "nearly", "mostly", "half", "partly", "partially"),
		t.is("only", "but") && second.has(number) && !wordAt(tokens, 2).is("file"):
		t.word, t.class = "some", t.class&^joint|number|shortfall
	case t.is("exit", "exited", "exits"), t.is("returns", "returned") && second.text == "0":
		n, t.class = exitPhrase(tokens)
	case t.has(number) && shareLength(tokens) > 0:
		n = shareLength(tokens)
		if t.text != tokens[n-1].text {
			t.word, t.class = "some", number|shortfall
		}
	}
	return n
}

// wordAt returns a token. Beyond either end it is a full stop.
func wordAt(tokens []token, i int) *token {
	if uint(i) >= uint(len(tokens)) {
		return &beyond
	}
	return &tokens[i]
}

// markDeeds gives the class of a change to the verbs that tell of one only by their place:
// "I set the limit", and "I fixed it by editing", which is read as "and edited".
func (s *sentence) markDeeds() {
	for i := 1; i < len(s.tokens); i++ {
		t, before := &s.tokens[i], &s.tokens[i-1]
		if t.has(imperative) && t.is("put", "set") && s.at(s.skip(i-1, -1, adverb)).has(self) {
			t.class = changed
		}
		if before.word != "by" || !strings.HasSuffix(t.text, "ing") {
			continue
		}
		past := pastOf(t.text)
		own := s.classes(0, i).has(changed) || s.at(0).has(self) && isPastTense(s.at(s.skip(1, 1, adverb|auxiliary)))
		if past.text != "" && own && !s.classes(1, i).has(joint|modal) && !s.contains("that") {
			t.word, t.class, before.word, before.class = past.text, past.class|t.class&caveat, "and", and
		}
	}
}

// bracketAsides reads as brackets the commas that part a check from its result: "the test, `a`, passes".
func (s *sentence) bracketAsides() {
	for i := 1; i < len(s.tokens); i++ {
		if !s.tokens[i].has(comma) || !s.tokens[i-1].has(anyCheck) {
			continue
		}
		end := s.phraseEnd(i + 2)
		aside := s.at(i+1).is("which") || s.at(i+1).has(code) && end == i+2
		if aside && s.at(end).has(comma) && s.at(s.skip(end+1, 1, adverb)).has(passes|auxiliary|reports) {
			s.tokens[i].word, s.tokens[i].class = "(", opening
			s.tokens[end].word, s.tokens[end].class = ")", closing
			s.tokens[i+1].class &^= joint
		}
	}
}

// plainCommandLength measures a command that is not marked as code: "go test", "npm run lint".
func plainCommandLength(tokens []token) int {
	n := 1
	if len(tokens) > 2 && tokens[1].is("run") {
		n = 2
	}
	launchers := []string{"go", "npm", "pnpm", "yarn", "bun", "npx", "cargo", "make", "uv", "mvn", "gradle", "dotnet"}
	if len(tokens) <= n || !tokens[0].is(launchers...) || tokens[0].text != tokens[0].word {
		return 1
	}
	if tokens[n].is("mod") && !wordAt(tokens, n+1).has(punctuation) {
		return n + 2
	}
	chore := tokens[n].is("install", "generate", "audit", "clean")
	if chore || tokens[n].has(tool) || tokens[n].is("test", "build", "lint", "vet", "fmt", "check", "typecheck") {
		n++
		for n < len(tokens) && tokens[n].text == allPackages {
			n++
		}
		return n
	}
	return 1
}

// faultlessLength measures a phrase such as "no errors" or "0 lint warnings", and returns the checks that it names.
func faultlessLength(tokens []token) (n int, about class) {
	for i, t := range tokens[1:min(len(tokens), 6)] {
		switch {
		case t.is("failing", "failed") && len(tokens) > i+2 && tokens[i+2].has(tests):
			return i + 3, tests
		case t.has(fault) || t.is("lints"):
			next := wordAt(tokens, i+2)
			if next.is("found", "reported", "detected", "raised", "flagged", "left", "remaining", "fire") {
				i++
			}
			return i + 2, about | t.class&lint
		case t.has(anyCheck):
			about |= t.class & anyCheck
		case !t.is("any", "a", "single", "more", "further", "remaining", "outstanding", "or", "and", "are"):
			return 0, 0
		}
	}
	return 0, 0
}

// deniedVerb returns where the verb is in "didn't flag", "does not have" or "no longer reports", or 0.
func deniedVerb(tokens []token) int {
	verb := 0
	switch t, second := &tokens[0], wordAt(tokens, 1); {
	case t.is("doesn't", "didn't", "don't", "hasn't", "isn't"):
		verb = 1
	case t.is("does", "did", "do") && second.is("not"), t.is("no") && second.is("longer"):
		verb = 2
	}
	if t := wordAt(tokens, verb); !t.has(reports) && !t.is("have", "has") {
		return 0
	}
	return verb
}

// unreportedLength measures a denial that a check had anything to say, and returns the checks that it names.
func unreportedLength(tokens []token, verb int) (n int, about class) {
	object := verb + 1
	if wordAt(tokens, object).is("up", "about") {
		object++
	}
	switch next := wordAt(tokens, object); {
	case next.is("anything") && !tokens[verb].is("have", "has") && !wordAt(tokens, object+1).is("because", "since"):
		return object + 1, 0
	case tokens[verb].is("complain", "complains", "complaining") && next.has(punctuation|and|adverb):
		return object, 0
	case !next.is("any", "a") && !tokens[0].is("no"):
		return 0, 0
	}
	n, about = faultlessLength(tokens[object-1:])
	if n == 0 {
		return 0, 0
	}
	return object - 1 + n, about
}

// shareLength measures "2 of 3" or "2 out of our 3", or returns 0.
func shareLength(tokens []token) int {
	n := 1
	for n < 4 && wordAt(tokens, n).is("out", "of", "the", "our") {
		n++
	}
	if n == 1 || !wordAt(tokens, n).has(number) {
		return 0
	}
	return n + 1
}

// noneFailLength measures "none of the tests fail", and returns the checks that it names.
func noneFailLength(tokens []token) (n int, about class) {
	for i, t := range tokens[1:min(len(tokens), 7)] {
		switch {
		case t.is("fail", "fails", "failed", "failing"):
			return i + 2, about
		case t.has(anyCheck):
			about |= t.class & anyCheck
		case !t.has(auxiliary|pronoun) && !t.is("of", "the"):
			return 0, 0
		}
	}
	return 0, 0
}

// exitPhrase reads "exit 0" as a success, and "exited with code 2" as a failure.
func exitPhrase(tokens []token) (n int, result class) {
	for i, next := range tokens[1:min(len(tokens), 4)] {
		switch {
		case next.text == "0":
			return i + 2, clean
		case next.has(number):
			return i + 2, fails
		}
	}
	return 1, tokens[0].class
}
