package prose

import (
	_ "embed"
	"strings"
	"sync"
)

// A class is a set of the roles that a token can play.
type class uint64

// The classes. Those in classNames are given to words by words.txt.
const (
	// Punctuation.
	comma class = 1 << iota
	colon       // also a dash, an arrow and a table's bar: what follows explains what came before
	semicolon
	opening
	closing
	stop

	// Things that are spelled, not said.
	code
	file
	command
	hash
	number
	shortfall // a count that is not all: "41 of 42", "most"

	// Grammar.
	and
	joint // starts a new clause
	determiner
	auxiliary
	adverb
	preposition
	place // a preposition that leads to where a change was made
	self
	pronoun

	// Words that make what follows them something other than the agent's fact.
	modal
	condition
	negation
	actor
	imperative
	earlier
	remote

	// Checks and their results.
	tests
	build
	lint
	tool    // a check's program
	generic // stands for checks that are named elsewhere
	passes
	clean // a success only right beside its subject
	fails
	fault   // what a check can find none of
	reports // stands between a check and its result
	adverse // tells of trouble, in words that are not those of a failed check
	caveat  // says that some check did not pass, or was made to fail

	// Words that only tell a finder to look closer.
	mayQualify
	mayLimit
	rejected
	unnamed

	// Deeds, in the past tense.
	ran
	verified
	changed
	describes // a change, in the present tense

	// What a heading says of the text below it.
	headsChanges
	headsRuns
	headsPlan
	headsReview

	program       // starts a command
	startsPhrase  // may start a phrase that acts as one word
	git           // tells of a commit or a push
	compiles      // tells of a build, as a verb
	slight        // may stand anywhere in a paraphrase
	describesFile // may stand between a verb and the file that it changed
	fileNoun      // may follow a file's name, and mean that file
	product       // is what gets built
	keyword       // starts a line of source code
	suffix        // ends a file's name
	filename      // is a file's whole name
	reference     // makes the file after it an example, not a target
)

const (
	anyCheck    = tests | build | lint
	punctuation = comma | colon | semicolon | opening | closing | stop
	filler      = determiner | auxiliary | adverb | number | pronoun
)

func (c class) has(other class) bool { return c&other != 0 }

var classNames = map[string]class{
	"and": and, "joint": joint, "determiner": determiner, "auxiliary": auxiliary, "adverb": adverb,
	"preposition": preposition, "place": place | preposition, "self": self, "pronoun": pronoun, "number": number,
	"modal": modal, "condition": condition, "negation": negation, "actor": actor, "imperative": imperative,
	"earlier": earlier, "remote": remote,
	"tests": tests, "build": build, "lint": lint, "generic": generic,
	"test-tool": tests | tool | program, "build-tool": build | tool | program, "lint-tool": lint | tool | program,
	"passes": passes, "clean": clean, "fails": fails, "fault": fault, "caveat": caveat, "reports": reports,
	"adverse": adverse, "may-qualify": mayQualify, "may-limit": mayLimit, "rejected": rejected, "unnamed": unnamed,
	"ran": ran, "verified": verified | ran, "changed": changed, "describes": describes,
	"heads-changes": headsChanges, "heads-runs": headsRuns, "heads-plan": headsPlan, "heads-review": headsReview,
	"starts-phrase": startsPhrase, "git": git, "describes-file": describesFile, "compiles": compiles,
	"file-noun": fileNoun | describesFile,
	"slight":    slight, "program": program, "product": product,
	"keyword": keyword, "suffix": suffix, "filename": filename, "reference": reference,
}

//go:embed words.txt
var wordLists string

// A word is an entry of the lexicon, in lower case.
type word struct {
	text  string
	class class
	// starts are the paraphrases that it can start.
	starts *[]*paraphrase
}

var lexicon = sync.OnceValue(func() map[string]word {
	words := map[string]word{}
	var current class
	for line := range strings.Lines(wordLists) {
		if strings.HasPrefix(line, "#") {
			continue
		}
		for text := range strings.FieldsSeq(line) {
			if name, isName := strings.CutSuffix(text, ":"); isName {
				current = classNames[name]
				continue
			}
			words[text] = word{text: text, class: words[text].class | current}
		}
	}
	learnParaphrases(words)
	return words
})

// lookUp finds a word in any case, and with either apostrophe.
func lookUp(text string) word {
	var lower [24]byte
	if len(text) > len(lower) {
		return word{}
	}
	n := 0
	for i := 0; i < len(text); i++ {
		c := text[i]
		switch {
		case 'A' <= c && c <= 'Z':
			c += 'a' - 'A'
		case c == "’"[0] && strings.HasPrefix(text[i:], "’"):
			c = '\''
			i += len("’") - 1
		}
		lower[n] = c
		n++
	}
	return lexicon()[string(lower[:n])]
}
