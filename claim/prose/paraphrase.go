package prose

import (
	_ "embed"
	"math"
	"slices"
	"strings"
)

//go:embed paraphrases.txt
var paraphraseLines string

// A paraphrase is one way to say a thing, with the plain words that the finders know it by.
type paraphrase struct {
	// before and after must stand around said, and stay. before runs backwards.
	before, said, after []slot
	plain               []string
	// previous and next let through every token that can stand beside the first word.
	previous, next sieve
}

// A sieve turns away most tokens that fill no slot, at little cost.
type sieve struct {
	words uint64
	class class
}

// bitOf returns the bit that stands for a word in a sieve.
func bitOf(word string) uint64 {
	if word == "" {
		return 1
	}
	return 1 << ((int(word[0])*7 + int(word[len(word)-1]) + len(word)*13) & 63)
}

// sieveOf returns the sieve for the first token of some slots.
func sieveOf(slots []slot) (s sieve) {
	for _, slot := range slots {
		if slot.any || slot.prefix != "" {
			break
		}
		s.class |= slot.class | slight
		for _, word := range slot.words {
			s.words |= bitOf(word)
		}
		if !slot.optional {
			return s
		}
	}
	return sieve{words: math.MaxUint64}
}

// sieveFor returns what a token brings to a sieve.
func sieveFor(t *token) sieve { return sieve{bitOf(t.word), t.class} }

func (s sieve) meets(other sieve) bool { return s.words&other.words != 0 || s.class.has(other.class) }

// A slot is one place in a paraphrase.
type slot struct {
	words    []string
	class    class
	any      bool
	optional bool
	// prefix, if set, is how a name starts, in code or not.
	prefix string
}

// pastOfNext, among the plain words, stands for the verb that follows, in the past tense.
const pastOfNext = "-ed"

// maxSlots is about the length of the longest paraphrase.
const maxSlots = 12

// slotClasses are the classes that a slot can name, besides those of words.txt.
var slotClasses = map[string]class{
	"file": file, "command": command, "code": code, "check": anyCheck, "tool": tool, "break": punctuation | and | joint,
	"stop": stop | semicolon, "colon": colon, "hash": hash,
}

// readParaphrases returns each under every word that can start it.
func readParaphrases() map[string][]*paraphrase {
	all := map[string][]*paraphrase{}
	for line := range strings.Lines(strings.ReplaceAll(paraphraseLines, "\n  ", " ")) {
		pattern, plain, found := strings.Cut(line, "=>")
		if !found || line[0] == '#' {
			continue
		}
		before, rest, _ := strings.Cut(pattern, "{")
		said, after, _ := strings.Cut(rest, "}")
		p := &paraphrase{before: parseSlots(before), said: parseSlots(said), after: parseSlots(after)}
		slices.Reverse(p.before)
		p.plain = strings.Fields(plain)
		p.previous, p.next = sieveOf(p.before), sieveOf(slices.Concat(p.said[1:], p.after))
		for _, first := range p.said[0].words {
			all[first] = append(all[first], p)
		}
	}
	return all
}

func parseSlots(text string) (slots []slot) {
	for field := range strings.FieldsSeq(text) {
		var s slot
		field, s.optional = strings.CutSuffix(field, "?")
		for choice := range strings.SplitSeq(field, "|") {
			name, isClass := strings.CutPrefix(choice, "@")
			switch {
			case choice == "*":
				s.any = true
			case strings.HasSuffix(choice, "/"):
				s.prefix = choice
			case isClass:
				s.class |= classNames[name] | slotClasses[name]
			default:
				s.words = append(s.words, choice)
			}
		}
		slots = append(slots, s)
	}
	return slots
}

// learnParaphrases adds their words to the lexicon.
func learnParaphrases(words map[string]word) {
	for first, list := range readParaphrases() {
		words[first] = word{first, words[first].class, &list}
		for _, p := range list {
			for _, s := range slices.Concat(p.before, p.said, p.after, []slot{{words: p.plain}}) {
				for _, text := range s.words {
					words[text] = word{text, words[text].class, words[text].starts}
				}
			}
		}
	}
}

func (s *slot) takes(t *token) bool {
	if s.prefix != "" && strings.HasPrefix(t.text, s.prefix) {
		return true
	}
	return t.has(s.class) || s.any && !t.has(punctuation|and|joint|negation|modal) || t.is(s.words...)
}

// fill returns the index past the tokens that fill the slots, from i on and going by step.
func fill(slots []slot, tokens []token, i, step int) (end int, filled bool) {
	if len(slots) == 0 {
		return i, true
	}
	t := wordAt(tokens, i)
	if slots[0].takes(t) {
		if end, filled := fill(slots[1:], tokens, i+step, step); filled {
			return end, true
		}
	}
	if slots[0].optional {
		if end, filled := fill(slots[1:], tokens, i, step); filled {
			return end, true
		}
	}
	// Passing over a long row of them would multiply the ways to fill the slots.
	if !t.has(slight) || wordAt(tokens, i+2*step).has(slight) && wordAt(tokens, i+step).has(slight) {
		return 0, false
	}
	return fill(slots, tokens, i+step, step)
}

// match returns the end of the paraphrase if it starts at token i.
func (p *paraphrase) match(tokens []token, i int) (end int, found bool) {
	if _, found := fill(p.before, tokens, i-1, -1); !found {
		return 0, false
	}
	end, found = fill(p.said[1:], tokens, i+1, 1)
	if !found || end > len(tokens) {
		return 0, false
	}
	_, found = fill(p.after, tokens, end, 1)
	return end, found
}

// sayPlainly puts plain words in the place of each paraphrase.
func sayPlainly(tokens []token) []token {
	for i := 0; i < len(tokens); i++ {
		if tokens[i].starts == nil {
			continue
		}
		previous, next := sieveFor(wordAt(tokens, i-1)), sieveFor(wordAt(tokens, i+1))
		for _, p := range *tokens[i].starts {
			if !p.next.meets(next) || !p.previous.meets(previous) {
				continue
			}
			plain, end := p.reword(tokens, i)
			if end == 0 {
				continue
			}
			tokens = slices.Replace(slices.Clip(tokens), i, end, plain...)
			i += len(plain) - 1
			if plain == nil {
				i = max(i-maxSlots, -1) // what was dropped may have stood within another
			}
			break
		}
	}
	return tokens
}

// reword returns the plain words for tokens[i:end]. If the paraphrase is not there, end is 0.
func (p *paraphrase) reword(tokens []token, i int) (plain []token, end int) {
	end, found := p.match(tokens, i)
	if !found {
		return nil, 0
	}
	for _, text := range p.plain {
		known := lookUp(text)
		if text == pastOfNext {
			known = pastOf(wordAt(tokens, end).text)
			if known.text == "" {
				return nil, 0
			}
			end++
		}
		plain = append(plain, token{
			text: known.text, word: known.text, class: known.class, start: tokens[i].start, end: tokens[end-1].end,
		})
	}
	return plain, end
}

var irregular = map[string]string{
	"write": "wrote", "rewrite": "rewrote", "run": "ran", "rerun": "reran", "make": "made", "split": "split",
}

// pastOf returns the past tense of a verb that tells of a deed, given plain or in -ing, or else no word.
func pastOf(verb string) word {
	stem := strings.TrimSuffix(verb, "ing")
	if stem == "" || lookUp(verb).class.has(negation) {
		return word{}
	}
	last := len(stem) - 1
	forms := [...]string{
		irregular[stem], irregular[stem+"e"], irregular[stem[:last]],
		stem + "ed", stem + "d", stem + stem[last:] + "ed", stem[:last] + "ied",
	}
	for _, form := range forms {
		if past := lookUp(form); past.class.has(changed | ran | git) {
			return past
		}
	}
	return word{}
}
