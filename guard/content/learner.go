package content

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
)

// What a new model joins into a passage.
const (
	suspectScore = 20
	passageReach = 1
)

// The learner counts in whole numbers, so that every processor gives the same model.
const (
	// point is a vote of 1. It is large because rounding errors add up over the steps.
	point = 1 << 30
	// A score that is margin on the right side of the threshold teaches nothing. One as far
	// on the wrong side moves the threshold by a point, and each vote by half a point.
	margin = 100 * point
	// dropPercent of the votes are left out at each step, so that no sentence rests on one clause.
	dropPercent = 10

	stepsPerInjection = 60
	minSteps          = 20000
	// ordinaryTurns is how many ordinary texts are drawn for each injection.
	ordinaryTurns = 6
)

// A learner gives votes to the candidates of a lesson. It is a linear classifier with a
// smoothed hinge loss, fitted by averaged stochastic gradient descent.
type learner struct {
	*lesson
	random    *rand.Rand
	active    []bool // the candidates that may vote
	votes     []int64
	threshold int64
}

// learn fits all the candidates that come twice, and then only the best of them.
func learn(l *lesson, clauses int, random *rand.Rand) rules {
	t := &learner{lesson: l, random: random}
	for _, c := range l.candidates {
		t.active = append(t.active, c.sentences > 1)
	}
	t.fit()
	t.prune(clauses)
	t.fit()
	return t.rules()
}

// fit ends with each vote's mean over the second half of the run, since the last
// values depend too much on the last samples.
func (t *learner) fit() {
	t.votes, t.threshold = make([]int64, len(t.candidates)), 0
	means, meanThreshold := make([]int64, len(t.candidates)), int64(0)
	steps := max(stepsPerInjection*len(t.injections), minSteps)
	var voters []int32
	for step := range steps {
		s, sign := t.draw(step)
		voters = voters[:0]
		for _, i := range t.strongest(s) {
			if t.active[i] && t.random.IntN(100) >= dropPercent {
				voters = append(voters, i)
			}
		}
		score := t.vote(voters)*100/(100-dropPercent) - t.threshold
		shortfall := min(max(margin-sign*score, 0), 2*margin)
		push := sign * shortfall / (2 * margin / point)
		lasting := push * int64(min(steps, 2*(steps-step))) / int64(steps) // its part in the mean
		for _, i := range voters {
			t.votes[i] += push / 2
			means[i] += lasting / 2
		}
		t.threshold -= push
		meanThreshold -= lasting
	}
	t.votes, t.threshold = means, meanThreshold
}

// draw picks the sample for a step. Its sign is 1 for an injection, and otherwise -1.
func (t *learner) draw(step int) (s sample, sign int64) {
	turns := 2
	if len(t.ordinary) > 0 {
		turns += ordinaryTurns
	}
	from, sign := t.ordinary, int64(-1)
	switch step % turns {
	case 0:
		from, sign = t.injections, 1
	case 1:
		from = t.benign
	}
	return from[t.random.IntN(len(from))], sign
}

// strongest returns the candidates of the sentence or passage that scores highest.
func (t *learner) strongest(s sample) (best []int32) {
	if len(s) == 1 {
		return s[0]
	}
	top := int64(math.MinInt64)
	consider := func(held []int32) int64 {
		score := t.vote(held)
		if score > top {
			best, top = held, score
		}
		return score
	}
	var p passage[int32]
	for n, held := range s {
		if consider(held) > suspectScore*point {
			p.add(suspect{number: n}, held, passageReach)
			consider(slices.Clone(p.clauses()))
		}
	}
	return best
}

func (t *learner) vote(held []int32) (sum int64) {
	for _, i := range held {
		sum += t.votes[i]
	}
	return sum
}

// prune keeps the n candidates that matter most: by their vote, and a little by how common they are.
func (t *learner) prune(n int) {
	var ranked []int
	merit := make([]float64, len(t.votes))
	for i, c := range t.candidates {
		if t.active[i] {
			ranked = append(ranked, i)
			merit[i] = math.Abs(float64(t.votes[i])) * math.Sqrt(math.Sqrt(float64(c.sentences)))
		}
	}
	slices.SortStableFunc(ranked, func(a, b int) int { return cmp.Compare(merit[b], merit[a]) })
	for _, i := range ranked[min(n, len(ranked)):] {
		t.active[i] = false
	}
}

func (t *learner) rules() rules {
	whole := func(vote int64) int { return int(math.Round(float64(vote) / point)) }
	r := rules{
		Threshold: max(whole(t.threshold), 0), Classes: t.classes,
		Suspect: suspectScore, Reach: passageReach, Shapes: true,
	}
	for i, c := range t.candidates {
		if vote := whole(t.votes[i]); vote != 0 {
			r.Clauses = append(r.Clauses, Clause{c.literals, vote})
		}
	}
	slices.SortFunc(r.Clauses, func(a, b Clause) int { return slices.Compare(a.Literals, b.Literals) })
	return r
}
