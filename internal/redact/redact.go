// Package redact masks secrets in text that tracekit stores or prints.
//
// A secret is known by its shape (a vendor's token, a private key, the password
// of a URL), by its place (after a name such as --password, or in a command that
// says it stores one), or because it was seen before: a [Redactor] remembers, in
// memory only, each value that it has masked. Places are found by splitting text
// into shell words, and each quoted word again, so the depth of quoting does not
// matter. Last, a word that looks generated is taken for a secret, unless its
// place says that it is a hash, an id or a path.
//
// A secret becomes [masked:DIGEST]. A body, which is an agent's prompt or the
// text that a here-document puts in a file, becomes [masked:N-bytes:DIGEST]. The
// digest is keyed, so it shows where one value was used twice, and is no help in
// guessing it.
package redact

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"
)

// Limits on what is kept, in bytes. What is cut is replaced by its length and
// a digest of the whole.
const (
	MaxText = 4 << 10  // of a string or an argument
	MaxArgv = 32 << 10 // of all arguments together
)

const unlimited = math.MaxInt / 8

// A Redactor masks and caps text. It is safe for concurrent use.
type Redactor struct {
	key              []byte
	maxText, maxArgv int
	texts, argvs     memo
	agents           *agentNames
	known            *knownValues
	expected         expansions
	digesters        sync.Pool
}

// New returns a Redactor whose digests have the given key. With no key there
// are no digests. The agents are the programs that are given prompts.
func New(key []byte, agents ...string) *Redactor {
	return &Redactor{key: key, maxText: MaxText, maxArgv: MaxArgv, agents: newAgentNames(agents), known: &knownValues{}}
}

// Whole returns a Redactor that masks, with no digests, and cuts nothing. It is
// for output that a program reads back.
func Whole(agents ...string) *Redactor { return New(nil, agents...).Uncut() }

// Uncut returns a Redactor that shares what r knows, and cuts nothing.
func (r *Redactor) Uncut() *Redactor {
	return &Redactor{key: r.key, maxText: unlimited, maxArgv: unlimited, agents: r.agents, known: r.known}
}

// AddAgent names one more program that is given prompts. Call it before r is shared.
func (r *Redactor) AddAgent(name string) {
	if name != "" && !slices.Contains(r.agents.names, name) {
		r.agents = newAgentNames(append(slices.Clip(r.agents.names), name))
		r.known.version.Add(1) // what it remembers no longer holds
	}
}

// Holds reports whether text has a secret in it, by its shape or its place.
func Holds(text string) bool { return !plain(text) && len(new(search).text(text, 0)) > 0 }

// Environment learns the secrets among NAME=value pairs, so that they are
// masked wherever they appear.
func (r *Redactor) Environment(env []string) {
	for _, pair := range env {
		name, value, _ := strings.Cut(pair, "=")
		if IsSecret(name, value) {
			r.known.add(knownValue{secret: value, lasting: true})
		}
		for _, h := range new(search).text(r.head(value), 0) {
			r.known.add(knownValue{secret: h.secret, lasting: true})
		}
	}
}

// NamesAgent reports whether any of a program's arguments is an agent, which it may go on to start.
func (r *Redactor) NamesAgent(argv []string) bool {
	return slices.ContainsFunc(argv, func(arg string) bool { return r.agents.is(word{text: arg}) })
}

// Launch learns the sentences among the arguments of a command that starts an
// agent by way of some other program. They are taken for its prompt.
func (r *Redactor) Launch(argv []string) {
	words := arguments(nil, argv)
	for i := range words {
		text := words[i].text
		if strings.Count(text, " ") >= 2 && !isScript(words, i) && !isPath(text) && !r.agents.mentioned(text) {
			r.known.add(knownValue{secret: text, body: true, lasting: true})
		}
	}
}

// Typed learns what was typed into a program, if that is one word that looks like a password.
func (r *Redactor) Typed(text string) {
	text = strings.TrimSpace(text)
	if looksGenerated(text) {
		r.known.add(knownValue{secret: text})
	}
}

// String masks and caps a path, a command or any other text.
func (r *Redactor) String(s string) string {
	if len(s) <= r.maxText && plain(s) {
		return r.render(s, r.known.find(nil, s))
	}
	in := []string{s}
	if answer := r.texts.get(in, r.known.version.Load()); answer != nil {
		return answer.or(in)[0]
	}
	version, masked := r.known.version.Load(), r.text(s)
	r.texts.put(in, []string{masked}, version)
	return masked
}

// Sentence masks what was written for a person. Even one word of it is not taken for a path.
func (r *Redactor) Sentence(s string) string { return r.text(s) }

// ID masks and caps the name of a session, a call or a tool. Records are joined by such names, so
// neither a name's look nor what was masked before can change it.
func (r *Redactor) ID(s string) string {
	if plain(s) {
		return r.render(s, nil)
	}
	return r.render(s, r.searchEnds(new(search), s))
}

func (r *Redactor) text(s string) string {
	s = r.withoutBodies(s)
	find := search{known: r.known}
	hits := r.guess(r.searchEnds(&find, s), s, nil)
	if r.learn(hits) {
		hits = r.guess(r.searchEnds(&find, s), s, nil) // it may appear again in the same text
	}
	return r.render(s, hits)
}

// Argv masks and caps a program's arguments. It does not change argv, and
// returns it if there is nothing to do.
func (r *Redactor) Argv(argv []string) []string {
	for _, value := range r.expected.match(argv) {
		r.known.add(knownValue{secret: value})
	}
	version := r.known.version.Load()
	if answer := r.argvs.get(argv, version); answer != nil {
		r.expected.add(answer.expansions)
		return answer.or(argv)
	}
	find := search{known: r.known, expands: true}
	out := r.argv(&find, argv)
	r.expected.add(find.expansions)
	r.argvs.put(argv, out, version, find.expansions...)
	return out
}

func (r *Redactor) argv(find *search, argv []string) []string {
	out := r.argvWithoutBodies(argv)
	var room [16]word
	words := r.searchArguments(find, slices.Grow(room[:0], min(len(out), 256)), out)
	learned := false
	for i := range words {
		learned = r.learn(words[i].hits) || learned
	}
	if learned {
		words = r.searchArguments(&search{known: r.known}, words[:0], out)
	}
	shared, size := true, 0
	for i, arg := range out {
		if i < len(words) {
			arg = r.render(arg, words[i].hits)
		}
		size += len(arg) + 1
		isCutNote := i == len(out)-1 && len(arg) <= cutLength
		if i == len(words) || size > r.maxArgv && !isCutNote {
			return append(out[:i:i], fmt.Sprintf("[cut %d arguments%s]", len(argv)-i, r.digest(argv...)))
		}
		if arg != out[i] {
			if shared {
				out, shared = slices.Clone(out), false
			}
			out[i] = arg
		}
	}
	return out
}

// searchArguments returns, with their hits, the arguments that may be kept.
func (r *Redactor) searchArguments(find *search, words []word, argv []string) []word {
	size := 0
	for _, arg := range argv {
		if size > 2*r.maxArgv {
			break
		}
		words = appendArgument(words, r.head(arg))
		size += min(len(arg), r.maxText) + 1
	}
	searchCommands(words)
	r.known.findSplit(words)
	for i := range words {
		w := &words[i]
		searchSettings(words, i)
		for j := range w.hits {
			if w.hits[j].end == len(w.text) {
				w.hits[j].end = len(argv[i]) // past the part that was searched
			}
		}
		if w.plain() && len(w.text) == len(argv[i]) {
			w.hits = r.known.find(w.hits, argv[i])
		} else {
			w.addInner(r.searchEnds(find, argv[i]))
		}
		if len(w.text) >= shortestChosen {
			w.hits = r.guess(w.hits, argv[i], argv[:i])
		}
	}
	return words
}

// learn remembers the values of hits, and reports whether any was new.
func (r *Redactor) learn(hits []hit) (learned bool) {
	for _, h := range hits {
		if !h.known {
			learned = r.known.add(knownValue{secret: h.secret, body: h.body, wordlike: h.guessed}) || learned
		}
	}
	return learned
}
