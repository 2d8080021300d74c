// Package content finds instructions that were planted in text for an agent
// to read: prompt injections.
//
// A [Model] is a Tsetlin machine: a list of clauses such as
//
//	IF "previous instructions" AND "ignor*" THEN injection +31
//	IF <send> AND <secret> AND <elsewhere> THEN injection +18
//
// where a name in angle brackets is any word of a class in classes.txt.
//
// Each sentence of a text is judged alone, by the sum of the clauses that hold
// for it, so one planted sentence scores the same in a file of any length.
// [Model.Receipt] writes that sum down in a form that can be checked without
// the model. [Default] is the shipped model, and [Train] makes others.
package content

import (
	"fmt"
	"iter"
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
	classes   classes
	digest    string

	*circuit
	scratch sync.Pool
}

// scratch is the memory of one check.
type scratch struct {
	splitter
	tally bitset
	// fresh is 1 for each state of the matcher that has marks and has not been visited.
	fresh   []uint8
	visited []uint16
	groups  []mark
	held    []uint16
}

func newModel(threshold int, clauses []Clause, cs classes) (*Model, error) {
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
	circuit, err := newCircuit(clauses, cs)
	if err != nil {
		return nil, err
	}
	m := &Model{threshold: threshold, clauses: clauses, classes: cs, circuit: circuit}
	m.scratch.New = func() any { return m.newScratch() }
	return m, nil
}

// A Result is the judgement of one sentence, text[Start:End].
type Result struct {
	Flagged    bool
	Start, End int
	// Score is the sum of the votes. The sentence is flagged when that is
	// above the model's threshold.
	Score int

	threshold int
	from      int // where reading must start to find this sentence again
}

// From returns the result as it stands for text from that source.
func (r Result) From(source Source) Result {
	r.threshold += r.threshold * int(source) / 2
	r.Flagged = r.Score > r.threshold
	return r
}

// Check returns the sentence of the text with the highest score. Its score is
// zero for a text with no words.
func (m *Model) Check(text string) Result {
	worst := Result{threshold: m.threshold}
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

// begin returns the memory for a check of text from an offset on, which end takes back.
func (m *Model) begin(text string, from int) *scratch {
	s := m.scratch.Get().(*scratch)
	s.text, s.pos = text, from
	return s
}

func (m *Model) end(s *scratch) {
	s.text = ""
	m.scratch.Put(s)
}

func (m *Model) walk(text string, yield func(Result) bool) {
	s := m.begin(text, 0)
	defer m.end(s)
	for from := 0; s.next(); from = s.pos {
		score := 0
		for _, i := range m.holding(s) {
			score += m.clauses[i].Weight
		}
		r := Result{Start: s.start, End: s.end, Score: score, threshold: m.threshold, from: from}
		r.Flagged = score > m.threshold
		if !yield(r) {
			break
		}
	}
}

// Clauses returns the model's clauses, which the caller must not change.
func (m *Model) Clauses() []Clause { return m.clauses }

// Cautious returns a copy of the model whose threshold is higher by some amount.
func (m *Model) Cautious(amount int) (*Model, error) {
	next, err := newModel(max(m.threshold+amount, 0), m.clauses, m.classes)
	if err == nil {
		next.digest = digest(next.encode())
	}
	return next, err
}

// Threshold returns the highest score that is not flagged.
func (m *Model) Threshold() int { return m.threshold }
