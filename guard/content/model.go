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

	*circuit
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
	for i, c := range clauses {
		if err := c.check(); err != nil {
			return nil, fmt.Errorf("clause %d: %w", i+1, err)
		}
	}
	circuit, err := newCircuit(clauses)
	if err != nil {
		return nil, err
	}
	m := &Model{threshold: threshold, clauses: clauses, circuit: circuit}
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

// Clauses returns the model's clauses, which the caller must not change.
func (m *Model) Clauses() []Clause { return m.clauses }

// Threshold returns the highest score that is not flagged.
func (m *Model) Threshold() int { return m.threshold }
