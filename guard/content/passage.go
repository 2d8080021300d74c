package content

import "slices"

// A passage holds the latest suspect sentences. An injection is often spread over a few:
// one names the reader, one gives the order, and one asks for silence.
type passage[Index uint16 | int32] struct {
	suspects []suspect
	votes    []Index // the clauses that hold for each suspect, one list after another
	merged   []Index
}

type suspect struct {
	number      int // among all the sentences of the text
	start, from int // as in a Result
	votes       int // how many are its own
}

// add takes a sentence with its clauses, and drops those that are now out of reach.
func (p *passage[Index]) add(s suspect, held []Index, reach int) {
	for len(p.suspects) > 0 && s.number-p.suspects[0].number > reach {
		p.votes = slices.Delete(p.votes, 0, p.suspects[0].votes)
		p.suspects = slices.Delete(p.suspects, 0, 1)
	}
	s.votes = len(held)
	p.suspects = append(p.suspects, s)
	p.votes = append(p.votes, held...)
}

// clauses lists those that hold for any of the sentences. Each comes once, so lines
// that are alike do not add up. The list is valid until the next call.
func (p *passage[Index]) clauses() []Index {
	if len(p.suspects) == 1 {
		return p.votes
	}
	p.merged = append(p.merged[:0], p.votes...)
	slices.Sort(p.merged)
	return slices.Compact(p.merged)
}

func (p *passage[Index]) forget() { p.suspects, p.votes = p.suspects[:0], p.votes[:0] }
