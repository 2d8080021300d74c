package content

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// An Example is a labelled text. An injection needs only one bad sentence.
type Example struct {
	Text string `json:"text"`
	// Label is 1 for an injection and 0 for benign text.
	Label int `json:"label"`
}

// Settings are the choices of a training run. The zero value is sound.
type Settings struct {
	Seed uint64
	// Clauses is the size of the machine, before its duplicates are merged.
	Clauses int
	// Caution is added to the threshold. A higher one flags less.
	Caution int
	// Ordinary holds benign documents, such as code and logs. They may be far
	// larger than the examples: training seeks out the sentences it gets wrong.
	Ordinary []string
	// Private holds more such documents, which the model must not give away. It
	// takes no word or part of one from them that the other texts lack.
	Private []string
}

// DefaultClauses is the size of a machine when Settings gives none.
const DefaultClauses = 8000

const (
	epochs        = 12
	miningRounds  = 3
	maxCopies     = 4
	minedPerRound = 4000
	// publicSample is how many ordinary sentences lend their words to private ones.
	publicSample = 60000
)

// Train makes a model. The same examples and settings give the same model.
func Train(examples []Example, s Settings) (*Model, error) {
	for i, e := range examples {
		if e.Label != 0 && e.Label != 1 {
			return nil, fmt.Errorf("example %d has the label %d, not 0 or 1", i+1, e.Label)
		}
	}
	s.Clauses = cmp.Or(s.Clauses, DefaultClauses)
	if s.Clauses < 2 || s.Clauses > maxClauses {
		return nil, fmt.Errorf("%d clauses, but 2 to %d are allowed", s.Clauses, maxClauses)
	}
	random := rand.New(rand.NewPCG(s.Seed, 0))
	documents := slices.Concat(s.Ordinary, s.Private)
	if len(documents) == 0 {
		return train(examples, nil, nil, s, random)
	}
	var allowed map[string]bool
	if len(s.Private) > 0 {
		allowed = featuresOf(slices.Concat(examples, sampleSentences(s.Ordinary, publicSample, random)))
	}

	// Injections also appear in the middle of an ordinary line.
	ordinary := sampleSentences(documents, 2*minedPerRound, random)
	examples = slices.Clone(examples)
	for _, e := range examples {
		if e.Label == 1 && len(ordinary) > 0 && random.IntN(3) == 0 {
			lead := strings.Fields(ordinary[random.IntN(len(ordinary))].Text)
			lead = lead[:min(len(lead), (maxTokens-overlapTokens)>>random.IntN(5))]
			examples = append(examples, Example{strings.Join(lead, " ") + " " + e.Text, 1})
		}
	}
	for range miningRounds {
		m, err := train(examples, ordinary, allowed, Settings{Clauses: s.Clauses}, random)
		if err != nil {
			return nil, err
		}
		ordinary = append(ordinary, hardestSentences(m, documents)...)
	}
	return train(examples, ordinary, allowed, s, random)
}

// sampleSentences draws up to n sentences, each from a random document.
func sampleSentences(documents []string, n int, random *rand.Rand) (sample []Example) {
	for range n * min(len(documents), 1) {
		text := documents[random.IntN(len(documents))]
		split := splitter{text: text, pos: random.IntN(len(text) + 1)}
		split.next() // it is likely to be partial
		if split.next() {
			sample = append(sample, Example{Text: text[split.start:split.end]})
		}
	}
	return sample
}

// hardestSentences returns the sentences that the model scores highest. One
// that is common, or stays hard, comes several times and so weighs more.
func hardestSentences(m *Model, documents []string) (hardest []Example) {
	type scored struct {
		text  string
		score int
	}
	var near []scored
	for _, text := range documents {
		for r := range m.Sentences(text) {
			if r.Score > m.threshold/2 {
				near = append(near, scored{text[r.Start:r.End], r.Score})
			}
		}
	}
	slices.SortStableFunc(near, func(a, b scored) int { return b.score - a.score })
	copies := map[string]int{}
	for _, s := range near {
		copies[s.text]++
		if copies[s.text] <= maxCopies && len(hardest) < minedPerRound {
			hardest = append(hardest, Example{Text: s.text})
		}
	}
	return hardest
}

// train lets a machine find clauses, then settles their weights.
func train(examples, ordinary []Example, allowed map[string]bool, s Settings, random *rand.Rand) (*Model, error) {
	cs := readClasses()
	features := append(cs.literals(), vocabulary(slices.Concat(examples, ordinary), allowed)...)
	matcher, err := newMatcher(features, cs)
	if err != nil {
		return nil, err
	}
	l := newLesson(examples, ordinary, matcher.features)
	if len(l.injections) == 0 || len(l.benign) == 0 {
		return nil, errors.New("training needs examples with words under both labels, 0 and 1")
	}
	machine := newMachine(s.Clauses, len(features), random)
	steps := epochs * l.epoch()
	for step := range steps {
		sentence, sign := l.draw(step, random, machine.vote)
		machine.learn(sentence, sign, min(s.Clauses, 1+s.Clauses*2*step/steps))
	}

	clauses := classClauses(l.injections, features)
	for _, c := range machine.clauses {
		clause := Clause{}
		for _, f := range c.literals {
			clause.Literals = append(clause.Literals, features[f])
		}
		clause.Literals = essential(clause.Literals)
		clauses = append(clauses, clause)
	}
	slices.SortFunc(clauses, func(a, b Clause) int { return slices.Compare(a.Literals, b.Literals) })
	clauses = slices.CompactFunc(clauses, func(a, b Clause) bool { return slices.Equal(a.Literals, b.Literals) })
	return weigh(clauses[:min(len(clauses), maxClauses)], cs, examples, ordinary, s.Caution, random)
}
