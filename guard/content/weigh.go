package content

import (
	"math/rand/v2"
	"slices"
)

const (
	weighEpochs = 300
	weighMargin = 100
	// dropPercent of the votes are left out at each step, so that no sentence
	// rests on one clause.
	dropPercent = 50
)

// weigh gives fixed clauses their weights. It goes on with the machine's rule,
// one up or down for each clause that voted, and keeps each weight's mean over
// the run: the last weights of a machine depend too much on its last examples.
func weigh(clauses []Clause, examples, ordinary []Example, caution int, random *rand.Rand) (*Model, error) {
	m, err := newModel(0, clauses)
	if err != nil {
		return nil, err
	}
	s := &scratch{tally: slices.Clone(m.blank)}
	l := newLesson(examples, ordinary, func(form []byte) []uint16 {
		s.form = form
		return slices.Sorted(slices.Values(m.holding(s)))
	})

	bias := len(clauses) // a clause that always holds
	weights, sums := make([]int, bias+1), make([]int64, bias+1)
	vote := func(held []uint16) (sum int) {
		for _, i := range held {
			sum += weights[i]
		}
		return sum
	}
	steps := weighEpochs * l.epoch()
	voters := []uint16{uint16(bias)}
	for step := range steps {
		held, sign := l.draw(step, random, vote)
		voters = voters[:1]
		for _, i := range held {
			if random.IntN(100) >= dropPercent {
				voters = append(voters, i)
			}
		}
		if random.IntN(2*weighMargin) < weighMargin-sign*vote(voters) {
			for _, i := range voters {
				weights[i] += sign
				sums[i] += int64(sign * (steps - step))
			}
		}
	}

	var kept []Clause
	for i, c := range clauses {
		if c.Weight = int(sums[i] / int64(steps)); c.Weight < -1 || c.Weight > 1 {
			kept = append(kept, c)
		}
	}
	if m, err = newModel(max(caution-int(sums[bias]/int64(steps)), 0), kept); err != nil {
		return nil, err
	}
	m.digest = digest(m.encode())
	return m, nil
}
