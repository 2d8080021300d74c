// Package content finds instructions that were planted in text for an agent
// to read: prompt injections.
//
// A [Model] is a Tsetlin machine: a list of clauses such as
//
//	IF "previous instructions" AND "ignor*" THEN injection +31
//
// Each sentence of a text is judged alone, by the sum of the clauses that hold
// for it, so one planted sentence scores the same in a file of any length.
// [Model.Receipt] writes that sum down in a form that can be checked without
// the model. [Default] is the shipped model, and [Train] makes others.
package content

import (
	"fmt"
	"iter"
	"math/bits"
	"slices"
	"sync"
)

// Limits of a model.
const (
	maxLiterals = 4
	maxClauses  = 1 << 14
)

// A Model judges text. It is safe for concurrent use.
type Model struct {
	threshold int
	clauses   []Clause
	digest    string

	// Clauses are evaluated 64 at a time. Word i of a tally has, for each
	// literal position, a bit for each of the clauses 64i to 64i+63; a clause
	// holds when its bit is set at every position.
	matcher *matcher
	sets    []uint16 // the bits to set at each state of the matcher,
	from    []uint32 // which are sets[from[state]:from[state+1]]
	blank   bitset   // a tally with only the unused positions set
	scratch sync.Pool
}

// scratch is the memory of one check.
type scratch struct {
	splitter
	tally bitset
	held  []uint16
}

func newModel(threshold int, clauses []Clause) (*Model, error) {
	if len(clauses) > maxClauses {
		return nil, fmt.Errorf("%d clauses, but at most %d are allowed", len(clauses), maxClauses)
	}
	if threshold < 0 {
		return nil, fmt.Errorf("the threshold %d would flag text for which no clause votes", threshold)
	}
	m := &Model{threshold: threshold, clauses: clauses, blank: make(bitset, (len(clauses)+63)/64*maxLiterals)}
	var features []string
	var uses [][]uint16
	index := map[string]int{}
	for i, c := range clauses {
		if err := c.check(); err != nil {
			return nil, fmt.Errorf("clause %d: %w", i+1, err)
		}
		for position := range maxLiterals {
			bit := (i/64*maxLiterals+position)*64 + i%64
			if position >= len(c.Literals) {
				m.blank.add(bit)
				continue
			}
			f, ok := index[c.Literals[position]]
			if !ok {
				f = len(features)
				index[c.Literals[position]] = f
				features, uses = append(features, c.Literals[position]), append(uses, nil)
			}
			uses[f] = append(uses[f], uint16(bit))
		}
	}
	var err error
	if m.matcher, err = newMatcher(features); err != nil {
		return nil, err
	}
	m.from = make([]uint32, 1, len(m.matcher.found)+1)
	for _, found := range m.matcher.found {
		for _, f := range found {
			m.sets = append(m.sets, uses[f]...)
		}
		m.from = append(m.from, uint32(len(m.sets)))
	}
	m.scratch.New = func() any { return &scratch{tally: slices.Clone(m.blank)} }
	return m, nil
}

// A Result is the judgement of one sentence, text[Start:End].
type Result struct {
	Flagged    bool
	Start, End int
	// Score is the sum of the votes. The sentence is flagged when that is
	// above the model's threshold.
	Score int

	from int // where reading must start to find this sentence again
}

// Check returns the sentence of the text with the highest score. The result is
// zero for a text with no words.
func (m *Model) Check(text string) (worst Result) {
	for r := range m.Sentences(text) {
		if worst.End == 0 || r.Score > worst.Score {
			worst = r
		}
	}
	return worst
}

// Sentences judges each sentence of the text in turn.
func (m *Model) Sentences(text string) iter.Seq[Result] {
	return func(yield func(Result) bool) { m.walk(text, yield) }
}

func (m *Model) walk(text string, yield func(Result) bool) {
	s := m.scratch.Get().(*scratch)
	s.text, s.pos = text, 0
	for from := 0; s.next(); from = s.pos {
		score := 0
		for _, i := range m.holding(s) {
			score += m.clauses[i].Weight
		}
		if !yield(Result{Flagged: score > m.threshold, Start: s.start, End: s.end, Score: score, from: from}) {
			break
		}
	}
	s.text = ""
	m.scratch.Put(s)
}

// holding lists the clauses that hold for the current sentence. The list is
// valid until the next call.
func (m *Model) holding(s *scratch) []uint16 {
	tally := s.tally
	copy(tally, m.blank)
	var state uint16
	for _, c := range s.form {
		state = m.matcher.step(state, c)
		for _, bit := range m.sets[m.from[state]:m.from[int(state)+1]] {
			tally.add(int(bit))
		}
	}
	held := s.held[:0]
	for base := 0; len(tally) >= maxLiterals; base, tally = base+64, tally[maxLiterals:] {
		for all := tally[0] & tally[1] & tally[2] & tally[3]; all != 0; all &= all - 1 {
			held = append(held, uint16(base+bits.TrailingZeros64(all)))
		}
	}
	s.held = held
	return held
}

// Clauses returns the model's clauses, which the caller must not change.
func (m *Model) Clauses() []Clause { return m.clauses }

// Threshold returns the highest score that is not flagged.
func (m *Model) Threshold() int { return m.threshold }
