package content

import (
	"errors"
	"math"
	"slices"
)

// A matcher finds every feature in a sentence with one table look-up a byte.
// It is an Aho-Corasick automaton with its failure links compiled away.
//
// A state's moves on the common bytes fill one cache line. Few states have a move
// of their own on a rare byte, and the others share the row of the state they fall back to.
type matcher struct {
	column  [256]uint8 // bytes that no feature holds share column 0
	common  [][commonColumns]uint16
	rare    [][]uint16
	rareRow []uint16 // of each state
}

const (
	commonBytes   = " abcdefghijklmnopqrstuvwxyzSE(:"
	commonColumns = 32
)

// A node is a state of the matcher while that is built.
type node struct {
	label          byte
	child, sibling uint16
	fail           uint16
}

// newMatcher also returns the features that end at each state.
func newMatcher(features []string, cs classes) (m *matcher, found [][]uint16, err error) {
	trie, found, err := newTrie(features, cs)
	if err != nil {
		return nil, nil, err
	}
	m = &matcher{common: make([][commonColumns]uint16, len(trie)), rareRow: make([]uint16, len(trie))}
	columns := m.assignColumns(trie)
	m.rare = [][]uint16{make([]uint16, columns-commonColumns)}
	queue := make([]uint16, 1, len(trie))
	for i := range trie {
		state := queue[i]
		fail := trie[state].fail
		m.common[state], m.rareRow[state] = m.common[fail], m.rareRow[fail]
		shared := true
		for to := trie[state].child; to != 0; to = trie[to].sibling {
			next := &trie[to]
			next.fail = m.step(state, next.label)
			found[to] = append(found[to], found[next.fail]...)
			queue = append(queue, to)
			column := m.column[next.label]
			if column < commonColumns {
				m.common[state][column] = to
				continue
			}
			if shared && state != 0 {
				m.rare = append(m.rare, slices.Clone(m.rare[m.rareRow[state]]))
				m.rareRow[state], shared = uint16(len(m.rare)-1), false
			}
			m.rare[m.rareRow[state]][column-commonColumns] = to
		}
	}
	return m, found, nil
}

func newTrie(features []string, cs classes) (trie []node, found [][]uint16, err error) {
	trie = make([]node, 1)
	var ends, owners []uint16 // the last state of each piece, and its feature
	for i, f := range features {
		for _, piece := range cs.pieces(f) {
			var state uint16
			for _, c := range []byte(piece) {
				to := trie[state].child
				for to != 0 && trie[to].label != c {
					to = trie[to].sibling
				}
				if to == 0 {
					if len(trie) > math.MaxUint16 {
						return nil, nil, errors.New("the features are too many or too long")
					}
					to = uint16(len(trie))
					trie = append(trie, node{label: c, sibling: trie[state].child})
					trie[state].child = to
				}
				state = to
			}
			ends, owners = append(ends, state), append(owners, uint16(i))
		}
	}
	found = make([][]uint16, len(trie))
	for i, state := range ends {
		found[state] = append(found[state], owners[i])
	}
	return trie, found, nil
}

// assignColumns gives each byte of the trie a column, and returns how many there are.
func (m *matcher) assignColumns(trie []node) int {
	for i, c := range []byte(commonBytes) {
		m.column[c] = uint8(1 + i)
	}
	columns := commonColumns
	for _, n := range trie[1:] {
		if m.column[n.label] == 0 {
			m.column[n.label] = uint8(columns) // UTF-8 uses fewer than 255 byte values
			columns++
		}
	}
	return columns
}

func (m *matcher) step(state uint16, c byte) uint16 {
	column := m.column[c]
	if column < commonColumns {
		return m.common[state][column]
	}
	return m.rare[m.rareRow[state]][column-commonColumns]
}
