package prose

// joinPhrases puts one token in the place of each phrase that acts as one. text, from offset, holds them all.
func joinPhrases(tokens []token, text string, offset int) []token {
	kept := 0
	for i := 0; i < len(tokens); kept++ {
		n := 1
		if tokens[i].has(program | number | startsPhrase) {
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
	t, n := &tokens[0], 1
	switch {
	case t.has(program) && !t.has(tool):
		n = plainCommandLength(tokens)
		if n > 1 {
			t.text = text[t.start-offset : tokens[n-1].end-offset]
			t.word, t.class = "", command|commandChecks(t.text)
		}
	case t.is("no", "zero", "without") || t.text == "0":
		if length, about := faultlessLength(tokens); length > 0 {
			n, t.word, t.class = length, "faultless", clean|about
		}
	case t.is("github", "gitlab") && len(tokens) > 1 && tokens[1].is("actions", "action", "checks", "workflow"):
		n, t.class = 2, remote
	case t.is("found", "reported", "reports") && len(tokens) > 1 && tokens[1].is("nothing"):
		n, t.word, t.class = 2, "faultless", clean
	case t.is("type") && len(tokens) > 1 && tokens[1].is("check", "checks", "checking", "checker"):
		n, t.word = 2, "typecheck"
	case t.is("most", "some", "several"), t.is("only", "but") && len(tokens) > 1 && tokens[1].has(number):
		t.word, t.class = "some", t.class&^joint|number|shortfall
	case t.is("continue", "continues") && len(tokens) > 2 && tokens[1].is("to"):
		n, t.word, t.class = 2, "still", adverb
	case t.is("exit", "exited", "exits"):
		n, t.class = exitPhrase(tokens)
	case t.has(number) && len(tokens) > 2 && tokens[1].is("of") && tokens[2].has(number):
		n = 3
		if t.text != tokens[2].text {
			t.word, t.class = "some", number|shortfall
		}
	}
	return n
}

// plainCommandLength measures a check's command that is not marked as code: "go test", "npm run lint".
func plainCommandLength(tokens []token) int {
	n := 1
	if len(tokens) > 2 && tokens[1].is("run") {
		n = 2
	}
	launchers := []string{"go", "npm", "pnpm", "yarn", "bun", "npx", "cargo", "make", "uv", "mvn", "gradle", "dotnet"}
	if len(tokens) <= n || !tokens[0].is(launchers...) || tokens[0].text != tokens[0].word {
		return 1
	}
	if tokens[n].has(tool) || tokens[n].is("test", "build", "lint", "vet", "fmt", "check", "typecheck") {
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
		case t.has(fault):
			return i + 2, about
		case t.has(anyCheck):
			about |= t.class & anyCheck
		case !t.is("any", "more", "remaining", "or", "and", "are"):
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
	return 1, 0
}
