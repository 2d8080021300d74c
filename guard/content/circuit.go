package content

import (
	"cmp"
	"math/bits"
	"slices"
)

// A circuit evaluates clauses 64 at a time. For each 64 of them a tally has one
// word per literal position, and a clause holds when its bit is set in all.
type circuit struct {
	matcher *matcher
	marks   []mark   // what to set at each state of the matcher,
	from    []uint32 // which is marks[from[state]:from[state+1]]
	blank   []uint64 // a tally with only the unused positions set
	clause  []uint16 // the clause in each place
}

type mark struct {
	word int
	bits uint64
}

func newCircuit(clauses []Clause, cs classes) (*circuit, error) {
	var features []string
	var counts []int
	index, literals := map[string]int{}, make([][]int, len(clauses))
	room := make([]int, len(clauses)*maxLiterals)
	for i, c := range clauses {
		literals[i] = room[i*maxLiterals:][:0:maxLiterals]
		for _, l := range c.Literals {
			f, ok := index[l]
			if !ok {
				f, index[l] = len(features), len(features)
				features, counts = append(features, l), append(counts, 0)
			}
			counts[f]++
			literals[i] = append(literals[i], f)
		}
	}

	// Clauses that share a common literal go side by side, with it in the same
	// position, so that a word like "the" sets hundreds of bits in a few steps.
	c := &circuit{blank: make([]uint64, (len(clauses)+63)/64*maxLiterals), clause: make([]uint16, len(clauses))}
	commonFirst := func(a, b int) int { return cmp.Or(counts[b]-counts[a], a-b) }
	for i := range clauses {
		slices.SortFunc(literals[i], commonFirst)
		c.clause[i] = uint16(i)
	}
	slices.SortFunc(c.clause, func(a, b uint16) int { return slices.CompareFunc(literals[a], literals[b], commonFirst) })
	marks := make([][]mark, len(features))
	for place, i := range c.clause {
		for position := range maxLiterals {
			m := mark{place/64*maxLiterals + position, 1 << (place % 64)}
			if position >= len(literals[i]) {
				c.blank[m.word] |= m.bits
			} else {
				marks[literals[i][position]] = addMark(marks[literals[i][position]], m)
			}
		}
	}

	matcher, ending, err := newMatcher(features, cs)
	if err != nil {
		return nil, err
	}
	c.matcher = matcher
	total := 0
	for _, found := range ending {
		for _, f := range found {
			total += len(marks[f])
		}
	}
	c.marks, c.from = make([]mark, 0, total), make([]uint32, 1, len(ending)+1)
	for _, found := range ending {
		for _, f := range found {
			c.marks = append(c.marks, marks[f]...)
		}
		c.from = append(c.from, uint32(len(c.marks)))
	}
	return c, nil
}

func addMark(marks []mark, m mark) []mark {
	for i := max(len(marks)-maxLiterals, 0); i < len(marks); i++ {
		if marks[i].word == m.word {
			marks[i].bits |= m.bits
			return marks
		}
	}
	return append(marks, m)
}

// newScratch returns the memory for one check at a time.
func (c *circuit) newScratch() *scratch {
	s := &scratch{tally: slices.Clone(c.blank), fresh: make([]uint8, len(c.from)-1)}
	s.groups = make([]mark, len(c.blank)/maxLiterals)
	for state := range s.fresh {
		if c.from[state] < c.from[state+1] {
			s.fresh[state] = 1
		}
	}
	return s
}

// visit lists, once each, the states with marks that the current sentence reaches.
// Its loop does not branch on them, because no processor could predict that.
func (c *circuit) visit(s *scratch) []uint16 {
	s.visited = slices.Grow(s.visited[:0], len(s.form))
	visited, fresh, m := s.visited[:len(s.form)], s.fresh, c.matcher
	var state uint16
	n := 0
	for _, b := range s.form {
		state = m.step(state, b)
		visited[n] = state
		n += int(fresh[state])
		fresh[state] = 0
	}
	for _, state := range visited[:n] {
		fresh[state] = 1
	}
	return visited[:n]
}

// holding lists the clauses that hold for the current sentence, in no order.
// The list is valid until the next call.
func (c *circuit) holding(s *scratch) []uint16 {
	tally, marks, from := s.tally, c.marks, c.from
	copy(tally, c.blank)
	for _, state := range c.visit(s) {
		for _, m := range marks[from[state]:from[int(state)+1]] {
			tally[m.word] |= m.bits
		}
	}
	// Few groups have a clause that holds. They are picked out first, again with no branch.
	groups, n := s.groups, 0
	for base := 0; len(tally) >= maxLiterals; base, tally = base+64, tally[maxLiterals:] {
		all := tally[0] & tally[1] & tally[2] & tally[3]
		groups[n] = mark{base, all}
		n += int((all | -all) >> 63)
	}
	held := s.held[:0]
	for _, group := range groups[:n] {
		for all := group.bits; all != 0; all &= all - 1 {
			held = append(held, c.clause[group.word+bits.TrailingZeros64(all)])
		}
	}
	s.held = held
	return held
}
