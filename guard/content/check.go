package content

import (
	"iter"
	"slices"
)

// A Result is the judgement of text[Start:End]: one sentence, or a passage that ends with it.
type Result struct {
	Flagged    bool
	Start, End int
	// Score is the sum of the votes. The text is flagged when that is above
	// the threshold for its source.
	Score int

	threshold int
	from      int // where reading must start to find this text again
	own       int // and to find its last sentence
}

// Check returns the result with the highest score, for a text that is [Data].
// Its score is zero for a text with no words.
func (m *Model) Check(text string) Result {
	worst := Result{threshold: m.rules.Threshold}
	for r := range m.Sentences(text, Data) {
		if worst.End == 0 || r.Score > worst.Score {
			worst = r
		}
	}
	return worst
}

// Sentences judges each sentence of the text in turn. No two flagged results share a sentence.
func (m *Model) Sentences(text string, source Source) iter.Seq[Result] {
	return func(yield func(Result) bool) { m.walk(text, 0, source.threshold(m), yield) }
}

// walk judges the sentences from an offset on. What comes before it may show that they are in a comment or a paragraph.
func (m *Model) walk(text string, start, threshold int, yield func(Result) bool) {
	s := m.begin(text, start)
	defer m.end(s)
	for from, n := start, 0; s.next(); from, n = s.pos, n+1 {
		held := m.holding(s)
		r := Result{Start: s.start, End: s.end, Score: m.vote(held), threshold: threshold, from: from, own: from}
		if r.Score > m.rules.Suspect && r.Score <= threshold {
			s.add(suspect{number: n, start: s.start, from: from}, held, m.rules.Reach)
			if together := m.vote(s.clauses()); together > r.Score {
				first := s.suspects[0]
				r.Start, r.Score, r.from = first.start, together, first.from
			}
		}
		r.Flagged = r.Score > threshold
		if r.Flagged {
			s.forget()
		}
		if !yield(r) {
			break
		}
	}
}

func (m *Model) vote(held []uint16) (sum int) {
	for _, i := range held {
		sum += m.rules.Clauses[i].Weight
	}
	return sum
}

// voters returns, in order, the clauses that gave a result its score.
func (m *Model) voters(text string, r Result) (all []uint16) {
	s := m.begin(text, r.from)
	defer m.end(s)
	for from := r.from; from <= r.own && s.next(); from = s.pos {
		if held := m.holding(s); from == r.own || m.vote(held) > m.rules.Suspect {
			all = append(all, held...)
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}
