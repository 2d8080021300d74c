package redact

import "math"

// A starts finds, in one pass, the places where any of some texts may begin. It has a lane of 16 bits for each
// of their first four bytes. A text's bit moves down a lane with each byte, and stays clear while they agree.
type starts [256]uint64

const lanes, laneWidth = 4, 16

// newStarts takes texts of which neighbours may share a bit, so alike ones should be together.
func newStarts(texts []string) *starts {
	var s starts
	for c := range s {
		s[c] = math.MaxUint64
	}
	for i, text := range texts {
		for lane := range lanes {
			bit := uint64(1) << ((lanes-1-lane)*laneWidth + i*laneWidth/len(texts))
			if lane < len(text) {
				s[text[lane]] &^= bit
			}
			for c := 0; lane >= len(text) && c < len(s); c++ {
				s[c] &^= bit
			}
		}
	}
	return &s
}

// next returns the first such place from an offset on, or -1.
func (s *starts) next(text string, from int) int {
	state, rows := uint64(math.MaxUint64), s[:]
	for i, c := range []byte(text[from:]) {
		state = state>>laneWidth | rows[c]
		if uint16(state) != math.MaxUint16 {
			return from + i + 1 - lanes
		}
	}
	for past := 1; past <= 2; past++ { // a text may be as short as two bytes
		state = state>>laneWidth | rows[0]
		if uint16(state) != math.MaxUint16 {
			return len(text) + past - lanes
		}
	}
	return -1
}
