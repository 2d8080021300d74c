// Package content finds instructions that were planted in text for an agent
// to read: prompt injections.
//
// A [Model] is a list of clauses, each with a vote, such as
//
//	IF "previous instructions" THEN injection +31
//	IF <send> AND <secret> AND <elsewhere> THEN injection +18
//
// where a name in angle brackets is any word of a class in classes.txt.
//
// A sentence's score is the sum of the clauses that hold for it, and suspect
// sentences that stand close together are judged as one passage. Nothing else in
// the text counts, so an injection scores the same in a file of any length.
// [Model.Receipt] writes that sum down in a form that can be checked without
// the model. [Default] is the shipped model, and [Train] makes others.
package content

import (
	"fmt"
	"sync"
)

// Limits of a model.
const (
	maxLiterals = 4
	maxClauses  = 1 << 14
	maxReach    = 8
)

// A Model judges text. It is safe for concurrent use.
type Model struct {
	rules  rules
	digest string

	*circuit
	scratch sync.Pool
}

// rules are what a model's file says.
type rules struct {
	Threshold int      `json:"threshold"`
	Clauses   []Clause `json:"clauses"`
	Classes   classes  `json:"classes,omitempty"` // from version 2

	// The rest is from version 3. Version 4 adds only the mark of a sentence that stands alone.

	// A sentence that scores over Suspect is joined by those that do so among
	// the Reach sentences before it.
	Suspect int `json:"suspect,omitempty"`
	Reach   int `json:"reach,omitempty"`
	// Shapes says that the clauses know commas, and the marks of code and comments.
	Shapes bool `json:"shapes,omitempty"`
}

func (r rules) check() error {
	switch {
	case len(r.Clauses) > maxClauses:
		return fmt.Errorf("%d clauses, but at most %d are allowed", len(r.Clauses), maxClauses)
	case r.Threshold < 0:
		return fmt.Errorf("the threshold %d would flag text for which no clause votes", r.Threshold)
	case r.Reach < 0 || r.Reach > maxReach:
		return fmt.Errorf("a reach of %d sentences, but 0 to %d are allowed", r.Reach, maxReach)
	}
	for i, c := range r.Clauses {
		if err := c.check(); err != nil {
			return fmt.Errorf("clause %d: %w", i+1, err)
		}
	}
	return nil
}

// scratch is the memory of one check.
type scratch struct {
	splitter
	passage[uint16]
	tally []uint64
	// fresh is 1 for each state of the matcher that has marks and has not been visited.
	fresh   []uint8
	visited []uint16
	groups  []mark
	held    []uint16
}

func newModel(r rules) (*Model, error) {
	if err := r.check(); err != nil {
		return nil, err
	}
	circuit, err := newCircuit(r.Clauses, r.Classes)
	if err != nil {
		return nil, err
	}
	m := &Model{rules: r, circuit: circuit}
	m.scratch.New = func() any { return m.newScratch() }
	return m, nil
}

// begin returns the memory for a check of text from an offset on, which end takes back.
func (m *Model) begin(text string, from int) *scratch {
	s := m.scratch.Get().(*scratch)
	s.text, s.pos, s.shapes = text, from, m.rules.Shapes
	s.forget()
	return s
}

func (m *Model) end(s *scratch) {
	s.text = ""
	m.scratch.Put(s)
}

// Clauses returns the model's clauses, which the caller must not change.
func (m *Model) Clauses() []Clause { return m.rules.Clauses }

// Cautious returns a copy of the model whose threshold is higher by some amount.
func (m *Model) Cautious(amount int) (*Model, error) {
	r := m.rules
	r.Threshold = max(r.Threshold+amount, 0)
	next, err := newModel(r)
	if err == nil {
		next.digest = digest(next.encode())
	}
	return next, err
}

// Threshold returns the highest score that is not flagged.
func (m *Model) Threshold() int { return m.rules.Threshold }
