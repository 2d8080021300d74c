package content

import (
	"math/bits"
	"math/rand/v2"
)

// The settings that cross-validation chose. The specificity, s, is 2: each
// automaton takes a random step with probability one half.
const (
	voteMargin = 200 // T: a vote this clear needs no feedback
	stateBits  = 8
	// A new automaton is 32 steps short of including its literal.
	firstState = 1<<(stateBits-1) - 32
)

// automata holds 64 counters; element i has bit i of each.
type automata [stateBits]uint64

func (a *automata) included() uint64 { return a[stateBits-1] }

// up adds one to the chosen counters, which stop at their largest value.
func (a *automata) up(chosen uint64) {
	for i := 0; i < stateBits; i++ {
		if chosen == 0 {
			return
		}
		a[i], chosen = a[i]^chosen, a[i]&chosen
	}
	for i := range a {
		a[i] |= chosen
	}
}

// down takes one from the chosen counters, which stop at zero.
func (a *automata) down(chosen uint64) {
	chosen &= a[0] | a[1] | a[2] | a[3] | a[4] | a[5] | a[6] | a[7]
	for i := 0; i < stateBits && chosen != 0; i++ {
		a[i], chosen = a[i]^chosen, ^a[i]&chosen
	}
}

// edge returns the counters that one step up would include.
func (a *automata) edge() uint64 { return a[0] & a[1] & a[2] & a[3] & a[4] & a[5] & a[6] &^ a[7] }

// A machine is a weighted Tsetlin machine in training, in a form for sparse
// input. A clause is born from a sentence that the machine gets wrong. It sees
// up to 64 of that sentence's features, with one automaton for each, so that
// all of its feedback is a few operations on words. One of them, its anchor, is
// always included, and only sentences that hold the anchor reach the clause.
type machine struct {
	clauses  []learner
	anchored [][]*learner // by feature
	random   *rand.Rand

	present bitset     // the features of the last sentence voted on
	reached []*learner // and the clauses that it reached
}

// A learner is one clause in training.
type learner struct {
	sign     int // +1 votes for an injection, -1 against
	weight   int
	fired    bool
	literals []uint16 // the included features
	view     []uint16 // the feature of each automaton; the anchor is first
	state    automata
}

func newMachine(clauses, features int, random *rand.Rand) *machine {
	return &machine{
		clauses: make([]learner, 0, clauses), anchored: make([][]*learner, features),
		random: random, present: make(bitset, features/64+1),
	}
}

func (m *machine) vote(sentence []uint16) (sum int) {
	clear(m.present)
	m.reached = m.reached[:0]
	for _, f := range sentence {
		m.present.add(int(f))
		m.reached = append(m.reached, m.anchored[f]...)
	}
	for _, c := range m.reached {
		c.fired = true
		for _, f := range c.literals[1:] {
			c.fired = c.fired && m.present.has(int(f))
		}
		if c.fired {
			sum += c.sign * c.weight
		}
	}
	return sum
}

// learn takes one sentence, whose sign is +1 for an injection and -1 otherwise.
// The further the vote is from the margin, the more clauses get feedback. The
// machine may grow to the given size.
func (m *machine) learn(sentence []uint16, sign, size int) {
	shortfall := voteMargin - sign*m.vote(sentence)
	chosen := func() bool { return m.random.IntN(2*voteMargin) < shortfall }
	if shortfall <= 0 {
		return
	}
	for _, c := range m.reached {
		if (c.fired || c.sign == sign) && chosen() {
			m.feedback(c, sign)
		}
	}
	for range min(size-len(m.clauses), len(sentence)/4) {
		if chosen() {
			m.bear(sentence, sign)
		}
	}
}

func (m *machine) feedback(c *learner, sign int) {
	var present uint64
	for i, f := range c.view {
		present |= m.present[f>>6] >> (f & 63) & 1 << i
	}
	absent := ^present & (1<<len(c.view) - 1)
	sometimes := m.random.Uint64()
	before := c.state.included()
	switch {
	case c.sign != sign: // Type II: move towards what would have kept it silent
		c.weight = max(c.weight-1, 0)
		c.raise(absent)
	case c.fired: // Type Ia: move towards the sentence
		c.weight++
		c.raise(present &^ sometimes)
		c.state.down(absent & sometimes)
	default: // Type Ib: forget what kept it silent
		c.state.down(absent & sometimes)
	}
	if included := c.state.included(); included != before {
		for c.literals = c.literals[:0]; included != 0; included &= included - 1 {
			c.literals = append(c.literals, c.view[bits.TrailingZeros64(included)])
		}
	}
}

// raise steps the chosen automata up. It includes at most one new literal, and
// none in a clause that is full.
func (c *learner) raise(chosen uint64) {
	blocked := c.state.edge() & chosen
	if len(c.literals) < maxLiterals {
		blocked &= blocked - 1
	}
	c.state.up(chosen &^ blocked)
}

func (m *machine) bear(sentence []uint16, sign int) {
	c := learner{sign: sign, weight: 1}
	for _, i := range m.random.Perm(len(sentence))[:min(len(sentence), 64)] {
		c.view = append(c.view, sentence[i])
	}
	c.literals = append(make([]uint16, 0, maxLiterals), c.view[0])
	for plane := range c.state {
		c.state[plane] = -(uint64(firstState) >> plane & 1) | 1 // the anchor starts at the top
	}
	m.clauses = append(m.clauses, c)
	m.anchored[c.view[0]] = append(m.anchored[c.view[0]], &m.clauses[len(m.clauses)-1])
}
