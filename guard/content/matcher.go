package content

import (
	"errors"
	"math"
	"slices"
	"strings"
)

// A matcher finds every feature in a sentence with one table look-up a byte.
// It is an Aho-Corasick automaton with its failure links compiled away.
type matcher struct {
	class [256]uint8 // bytes that no feature holds share class 0
	width int
	next  []uint16   // the state after each state and class
	found [][]uint16 // the features that end at each state
}

// The table is larger than a processor's cache. So each row starts a cache line,
// which holds lineStates states, and the bytes that most text is made of come first.
const (
	lineStates  = 32
	commonBytes = " abcdefghijklmnopqrstuvwxyzSE(:"
)

// countStates returns how many different starts the pieces have, up to the limit of a matcher.
func countStates(pieces []string) int {
	states, previous := 1, ""
	for _, piece := range slices.Sorted(slices.Values(pieces)) {
		shared := 0
		for shared < min(len(piece), len(previous)) && piece[shared] == previous[shared] {
			shared++
		}
		states, previous = states+len(piece)-shared, piece
	}
	return min(states, math.MaxUint16+1)
}

func newMatcher(features []string, cs classes) (*matcher, error) {
	m := &matcher{width: 1, found: make([][]uint16, 1)}
	var pieces []string
	var owners []uint16 // the feature of each piece
	for i, f := range features {
		for _, piece := range cs.pieces(f) {
			pieces, owners = append(pieces, piece), append(owners, uint16(i))
		}
	}
	for _, c := range []byte(commonBytes + strings.Join(pieces, "")) {
		if m.class[c] == 0 {
			m.class[c] = uint8(m.width) // UTF-8 uses fewer than 255 byte values
			m.width++
		}
	}
	m.width = (m.width + lineStates - 1) / lineStates * lineStates
	m.next = make([]uint16, m.width, countStates(pieces)*m.width)
	for i, piece := range pieces {
		var state uint16
		for _, c := range []byte(piece) {
			if m.step(state, c) == 0 {
				if len(m.found) > math.MaxUint16 {
					return nil, errors.New("the features are too many or too long")
				}
				m.row(state)[m.class[c]] = uint16(len(m.found))
				m.found = append(m.found, nil)
				m.next = append(m.next, make([]uint16, m.width)...)
			}
			state = m.step(state, c)
		}
		m.found[state] = append(m.found[state], owners[i])
	}

	fail := make([]uint16, len(m.found))
	for queue := []uint16{0}; len(queue) > 0; queue = queue[1:] {
		state := queue[0]
		row, fallback := m.row(state), m.row(fail[state])
		for c, to := range row {
			if to == 0 {
				row[c] = fallback[c]
				continue
			}
			if state != 0 {
				fail[to] = fallback[c]
				m.found[to] = append(m.found[to], m.found[fail[to]]...)
			}
			queue = append(queue, to)
		}
	}
	return m, nil
}

func (m *matcher) row(state uint16) []uint16 {
	return m.next[int(state)*m.width:][:m.width]
}

func (m *matcher) step(state uint16, c byte) uint16 {
	return m.next[int(state)*m.width+int(m.class[c])]
}

// features lists, once each, the features of a sentence.
func (m *matcher) features(form []byte) (found []uint16) {
	var state uint16
	for _, c := range form {
		state = m.step(state, c)
		found = append(found, m.found[state]...)
	}
	slices.Sort(found)
	return slices.Compact(found)
}

type bitset []uint64

func (b bitset) add(i int)      { b[i>>6] |= 1 << (i & 63) }
func (b bitset) has(i int) bool { return b[i>>6]>>(i&63)&1 != 0 }
