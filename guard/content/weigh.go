package content

import (
	"math/rand/v2"
	"slices"
)

const (
	weighEpochs = 70
	weighMargin = 100
	// dropPercent of the votes are left out at each step, so that no sentence
	// rests on one clause.
	dropPercent = 50
	// At classPercent of the steps only classes vote, so that they learn to judge
	// a sentence whose words are new.
	classPercent = 50
)

// weigh gives fixed clauses their weights. It goes on with the machine's rule,
// one up or down for each clause that voted, and keeps each weight's mean over
// the run: the last weights of a machine depend too much on its last examples.
func weigh(clauses []Clause, cs classes, examples, ordinary []Example, caution int, random *rand.Rand) (*Model, error) {
	m, err := newModel(0, clauses, cs)
	if err != nil {
		return nil, err
	}
	s := m.newScratch()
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
	general := make([]bool, len(clauses))
	for i, c := range clauses {
		general[i] = c.onlyClasses()
	}
	steps := weighEpochs * l.epoch()
	voters := []uint16{uint16(bias)}
	for step := range steps {
		held, sign := l.draw(step, random, vote)
		voters = voters[:1]
		wordsVote := len(ordinary) == 0 || random.IntN(100) >= classPercent
		for _, i := range held {
			if (wordsVote || general[i]) && random.IntN(100) >= dropPercent {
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
		c.Weight = int(sums[i] / int64(steps))
		if c.Weight < -1 || c.Weight > 1 {
			kept = append(kept, c)
		}
	}
	return (&Model{clauses: kept, classes: cs}).Cautious(caution - int(sums[bias]/int64(steps)))
}
