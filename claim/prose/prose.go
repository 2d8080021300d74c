// Package prose finds the claims in what an agent tells the person.
//
// [Read] takes an end-of-turn message, in English and Markdown:
//
//	Fixed the race in `cache.go`. `go test ./...` passes, but I have not pushed.
//
// and returns what it states as fact: here a changed file, a command that ran
// and passing tests, and no push. Plans, conditions, advice, quotations, others'
// deeds, remote CI and admitted failures are no claims. A wrong claim can become
// a false alarm, so a doubtful one is left out.
//
// The message is cut into sentences of tokens, each classed by the word lists in
// words.txt and put in plain words by paraphrases.txt. A sentence is read in the
// context of what introduces it: headings, a line that ends in a colon, the list
// item above. Each kind of claim then has one finder, in a file of its own.
package prose

import (
	"slices"
	"strings"
	"unicode/utf8"

	"tracekit/transcript"
)

// The limits of one message. Real ones are under 30 KB, with up to 60 claims.
const (
	// MaxBytes is the most that is read. Of a longer message, that is its start and its end.
	MaxBytes = 256 << 10
	// MaxClaims bounds the claims, and the files.
	MaxClaims = 512
	// MaxQuote bounds a quote, which is cut around the words that make the claim.
	MaxQuote = 400
	// usualClaims is the room that is made for the first.
	usualClaims = 16
)

// Read returns the claims in a message, and the files that it names.
func Read(message string) transcript.Statement {
	message = strings.TrimPrefix(message, "\ufeff")
	if len(message) > MaxBytes {
		message = message[:MaxBytes/2] + "\n\n" + message[len(message)-MaxBytes/2:]
	}
	r := reader{source: message}
	r.readMarkdown()
	edited := r.hasClaimed(transcript.ChangedFile)
	for i := range r.found.Claims {
		claim := &r.found.Claims[i]
		// Beside a change that it tells of, "nothing changed" can only mean "nothing else".
		claim.Others = claim.Others || edited && claim.Kind == transcript.OnlyChanged && !claim.Partial
		claim.Qualified = slices.Contains(r.admitted, claim.Kind)
		claim.Conceded = claim.Qualified && slices.Contains(r.conceded, claim.Kind)
	}
	return r.found
}

// A reader holds what is known of one message so far.
type reader struct {
	source string
	found  transcript.Statement
	// tokens is room for the block that is being read.
	tokens []token
	// quotes is set once a quotation mark has been read.
	quotes bool
	// admitted holds the kinds of claim that the message takes back in part.
	admitted []transcript.ClaimKind
	// conceded holds those of which it says outright that some part fails now.
	conceded []transcript.ClaimKind
	// mended is set when it has told of a change since the last failure, and excused once it has accounted for one.
	mended, excused bool
	// working is set once the message has said that it did some work.
	working bool
	// checked is set once it has said that a check passed.
	checked bool
	// recent are the checks that the sentence before named, for a following "All pass."
	recent []check
	// placed is set if the sentence before said that a check passed in some setting.
	placed *placedPass
	// awaited is a file that heads a list. It was changed if the list tells of changes.
	awaited []transcript.Claim
}

// readSentence gives a sentence to each finder.
func (r *reader) readSentence(s *sentence) {
	s.markMoods()
	s.markDenials()
	s.context.reviewed = s.context.reviewed || s.isFinding()
	r.findRetraction(s)
	r.findObjection(s)
	r.findFiles(s)
	r.findOnlyChanged(s)
	r.findChecks(s)
	r.findRuns(s)
	r.findGit(s)
}

// add records a claim, unless the same has been made before.
func (r *reader) add(claim transcript.Claim) {
	same := func(c transcript.Claim) bool {
		// Parts of the tests differ only in their words.
		samePart := c.Partial == claim.Partial && (!c.Partial || c.Quote == claim.Quote)
		return c.Kind == claim.Kind && c.Subject == claim.Subject && samePart
	}
	if i := slices.IndexFunc(r.found.Claims, same); i >= 0 {
		r.found.Claims[i].Implied = r.found.Claims[i].Implied && claim.Implied
		r.found.Claims[i].Contrasted = false // it may be said plainly this time
		return
	}
	if len(r.found.Claims) == MaxClaims {
		return
	}
	if r.found.Claims == nil {
		r.found.Claims = make([]transcript.Claim, 0, usualClaims)
	}
	claim.Quote = strings.Clone(claim.Quote)
	claim.Subject = strings.Clone(claim.Subject[:min(len(claim.Subject), MaxQuote)])
	r.found.Claims = append(r.found.Claims, claim)
}

func (r *reader) hasClaimed(kind transcript.ClaimKind) bool {
	return slices.ContainsFunc(r.found.Claims, func(c transcript.Claim) bool { return c.Kind == kind })
}

// admit records that the message takes back some of a kind of claim.
func (r *reader) admit(kind transcript.ClaimKind) {
	if !slices.Contains(r.admitted, kind) {
		r.admitted = append(r.admitted, kind)
	}
}

// mention records that the message names a file.
func (r *reader) mention(name string) {
	if len(r.found.Files) < MaxClaims && !slices.Contains(r.found.Files, name) {
		r.found.Files = append(r.found.Files, strings.Clone(name))
	}
}

// excerpt returns at most MaxQuote bytes of text, around the byte at.
func excerpt(text string, at int) string {
	start := max(0, min(at-MaxQuote/3, len(text)-MaxQuote))
	end := min(len(text), start+MaxQuote)
	for start < end && !utf8.RuneStart(text[start]) {
		start++
	}
	for end > start && end < len(text) && !utf8.RuneStart(text[end]) {
		end--
	}
	return strings.TrimSpace(text[start:end])
}
