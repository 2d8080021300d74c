package redact

import (
	"slices"
	"strings"
	"sync"
)

// A hit is the place of a secret or a body in some text.
type hit struct {
	start, end int
	// secret has its quoting removed, so that its digest is the same everywhere.
	secret string
	body   bool
	// known is set when it was found by its value.
	known bool
	// guessed is set when only its look speaks for it.
	guessed bool
}

// maxDepth bounds the work. Text quoted more deeply is masked whole.
const maxDepth = 24

// A search finds the secrets in text, and in the text inside its quotes.
type search struct {
	known *knownValues // may be nil
	// expansions collects, if expands is set, the words that a secret will fill.
	expands    bool
	expansions []expansion
	// variables are those that stood in a secret's place.
	variables []string
}

const maxVariables = 16

// text searches what may be a shell script.
func (s *search) text(text string, depth int) []hit {
	if depth > maxDepth {
		return []hit{{start: 0, end: len(text), secret: text}}
	}
	if s.known == nil || len(text) < shortestClean {
		return s.lines(text, depth)
	}
	// Wrappers repeat long quoted parts around commands that differ.
	slot, key := s.known.cleanSlot(text, s.expands)
	if slot.Load() == key {
		return nil
	}
	expansions := len(s.expansions)
	hits := s.lines(text, depth)
	if len(hits) == 0 && len(s.variables) == 0 && len(s.expansions) == expansions && expansions < maxExpansions {
		slot.Store(key)
	}
	return hits
}

func (s *search) lines(text string, depth int) []hit {
	hits, spansLines := s.script(s.known.find(searchShapes(text), text), text, 0, depth)
	if start, end, found := replacement(text); found {
		hits, _ = s.script(hits, text[start:end], start, depth)
	}
	if !spansLines {
		return hits
	}
	// A here-document or a comment can hold a lone quote, which would hide the
	// quoting of the lines after it.
	at := 0
	for line := range strings.Lines(text) {
		if strings.ContainsAny(line, `'"`) {
			hits, _ = s.script(hits, strings.TrimSuffix(line, "\n"), at, depth)
		}
		at += len(line)
	}
	return hits
}

// replacement returns the place of the new text, if text is sed's s/old/new/.
func replacement(text string) (start, end int, found bool) {
	if len(text) < len("s///") || text[0] != 's' || !among(text[1], "/|#") {
		return 0, 0, false
	}
	end = strings.LastIndexByte(text, text[1])
	start = strings.LastIndexByte(text[:end], text[1]) + 1
	return start, end, start > len("s/")
}

// script appends the secrets that are known by their place among the words of
// text. It reports whether any quotes went on past the end of a line.
func (s *search) script(hits []hit, text string, offset, depth int) (_ []hit, spansLines bool) {
	room := splitters.Get().(*splitter)
	words := room.split(text)
	searchCommands(words)
	for i := range words {
		w := &words[i]
		searchSettings(words, i)
		if s.expands {
			s.expansions = appendExpansion(s.expansions, words, i)
		}
		if w.pieces != nil && !w.plain() {
			w.addInner(s.text(w.text, depth+1))
			spansLines = spansLines || strings.Contains(w.text, "\n")
		} else if len(w.pieces) > 1 {
			w.hits = s.known.find(w.hits, w.text)
		}
	}
	s.searchVariables(words)
	hits = appendSources(hits, words, offset)
	clear(words)
	splitters.Put(room)
	return hits, spansLines
}

// searchVariables masks what a script gives to a variable that it uses as a secret, as in P=…; mysql -p"$P".
func (s *search) searchVariables(words []word) {
	for i := range words {
		if name := words[i].variable; name != "" && len(s.variables) < maxVariables {
			s.variables = append(s.variables, strings.Clone(name))
		}
	}
	for i := 0; i < len(words) && len(s.variables) > 0; i++ {
		w := &words[i]
		if name, _, assigned := strings.Cut(w.text, "="); assigned && slices.Contains(s.variables, name) {
			maskValue(w, len(name)+1, len(w.text), likely)
		}
	}
}

var splitters = sync.Pool{New: func() any { return new(splitter) }}

// searchSettings finds the values that words[i] names.
func searchSettings(words []word, i int) {
	w := &words[i]
	searchNames(words, i)
	if w.after != 0 || w.classes&assigns != 0 || w.text == "send" {
		searchCode(words, i)
	}
	if w.classes&operator != 0 || w.redirect == fromDocument {
		searchLines(words, i)
	}
}

// addInner adds what was found inside a word's quotes. A value that was named
// outside them ends where they said.
func (w *word) addInner(hits []hit) {
	w.hits = append(w.hits, slices.DeleteFunc(hits, func(h hit) bool { return !h.known && w.named(h.start) })...)
}

// appendSources appends the words' hits, at their places in the script.
func appendSources(hits []hit, words []word, offset int) []hit {
	for i := range words {
		for _, h := range words[i].hits {
			start, end := words[i].source(h.start, h.end)
			h.start, h.end = offset+start, offset+end
			hits = append(hits, h)
		}
	}
	return hits
}
