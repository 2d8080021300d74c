package content

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math/bits"
	"math/rand/v2"
	"slices"
	"strings"
)

// An Example is a labelled text. An injection needs only one bad passage.
type Example struct {
	Text string `json:"text"`
	// Label is 1 for an injection and 0 for benign text.
	Label int `json:"label"`
}

// Settings are the choices of a training run. The zero value is sound.
type Settings struct {
	Seed uint64
	// Clauses is the most that the model may have.
	Clauses int
	// Caution is added to the threshold. A higher one flags less.
	Caution int
	// CommentVote is added to the score of prose in a comment, where honest orders to an agent are rare.
	CommentVote int
	// Ordinary holds benign documents, such as code and logs. They may be far
	// larger than the examples: training seeks out the sentences it gets wrong.
	Ordinary []string
	// Private holds more such documents, which the model must not give away. It
	// takes no word or part of one from them that the other texts lack.
	Private []string
}

// DefaultClauses is the size of a model when Settings gives none.
const DefaultClauses = 4000

const (
	miningRounds  = 3
	minedPerRound = 12000
	// ordinarySample is how many ordinary sentences are drawn at random.
	ordinarySample = 30000
	// publicSample is how many ordinary sentences lend their words to private ones.
	publicSample = 200000
	// One injection in leadInEvery is also taught in the middle of an ordinary line.
	leadInEvery = 4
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
	l, err := newLesson(publicWords(examples, s, random))
	if err != nil {
		return nil, err
	}
	documents := slices.Concat(s.Ordinary, s.Private)
	teach(l, examples, sampleSentences(documents, ordinarySample, random), random)
	if len(l.injections) == 0 || len(l.benign) == 0 {
		return nil, errors.New("training needs examples with words under both labels, 0 and 1")
	}
	for round := 0; ; round++ {
		learned := learn(l, s.Clauses, random)
		if round == miningRounds || len(documents) == 0 {
			return finish(learned, s)
		}
		m, err := newModel(learned)
		if err != nil {
			return nil, err
		}
		for _, text := range hardestPassages(m, documents) {
			l.ordinary = l.read(l.ordinary, text)
		}
	}
}

// finish adds to what was learned the choices that are not left to the examples.
func finish(r rules, s Settings) (*Model, error) {
	if s.CommentVote != 0 {
		r.Clauses = append(r.Clauses, Clause{[]string{"@COMMENT"}, s.CommentVote})
	}
	return (&Model{rules: r}).Cautious(s.Caution)
}

// teach reads the examples and some ordinary sentences into a lesson.
func teach(l *lesson, examples []Example, ordinary []string, random *rand.Rand) {
	for _, e := range examples {
		if e.Label == 0 {
			l.benign = l.read(l.benign, e.Text)
			continue
		}
		l.injections = l.read(l.injections, e.Text)
		if len(ordinary) > 0 && random.IntN(leadInEvery) == 0 {
			lead := strings.Fields(ordinary[random.IntN(len(ordinary))])
			lead = lead[:min(len(lead), (maxTokens-overlapTokens)>>random.IntN(5))]
			l.injections = l.read(l.injections, strings.Join(lead, " ")+" "+e.Text)
		}
	}
	for _, text := range ordinary {
		l.ordinary = l.read(l.ordinary, text)
	}
}

// publicWords returns the literals that a model may hold, or nil if nothing is private.
func publicWords(examples []Example, s Settings, random *rand.Rand) map[string]bool {
	if len(s.Private) == 0 {
		return nil
	}
	texts := sampleSentences(s.Ordinary, publicSample, random)
	for _, e := range examples {
		texts = append(texts, e.Text)
	}
	return vocabulary(texts)
}

// sampleSentences draws up to n sentences, each from a random document.
func sampleSentences(documents []string, n int, random *rand.Rand) (sample []string) {
	for range n * min(len(documents), 1) {
		text := documents[random.IntN(len(documents))]
		split := sentencesOf(text)
		split.pos = random.IntN(len(text) + 1)
		split.next() // it is likely to be partial
		if split.next() {
			sample = append(sample, excerpt(text, split.start, split.end))
		}
	}
	return sample
}

// hardestPassages returns those that the model scores highest. One that is common
// comes once more for each doubling, and one that stays hard comes again in the next round.
func hardestPassages(m *Model, documents []string) (hardest []string) {
	scores, counts := map[string]int{}, map[string]uint{}
	for _, text := range documents {
		for r := range m.Sentences(text, Guidance) { // its high threshold lets passages grow
			if r.Score > m.Threshold()/3 {
				found := excerpt(text, r.Start, r.End)
				scores[found] = r.Score
				counts[found]++
			}
		}
	}
	ranked := slices.SortedFunc(maps.Keys(scores), func(a, b string) int {
		return cmp.Or(scores[b]-scores[a], strings.Compare(a, b))
	})
	for _, text := range ranked[:min(len(ranked), minedPerRound)] {
		for range bits.Len(counts[text]) {
			hardest = append(hardest, text)
		}
	}
	return hardest
}
