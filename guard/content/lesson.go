package content

import "slices"

// A lesson holds labelled texts as the candidate clauses that hold for each of their sentences.
// A candidate is a word, a stem, two words in a row, a class, or two classes.
type lesson struct {
	injections, benign, ordinary []sample

	candidates []candidate        // the first are the classes, in order
	literals   map[string]int32   // the candidate for each word, stem and pair
	joint      map[[2]int32]int32 // and for two classes together
	allowed    map[string]bool    // the only literals to use, if not nil

	classes classes
	matcher *matcher
	ending  [][]uint16 // the classes that end at each state
}

// A sample lists the candidates of each sentence of a text, in order.
type sample [][]int32

type candidate struct {
	literals  []string
	sentences int // how many hold it
}

func newLesson(allowed map[string]bool) (*lesson, error) {
	l := &lesson{literals: map[string]int32{}, joint: map[[2]int32]int32{}, allowed: allowed, classes: readClasses()}
	names := l.classes.literals()
	for _, name := range names {
		l.propose(name)
	}
	var err error
	l.matcher, l.ending, err = newMatcher(names, l.classes)
	return l, err
}

// read appends a text to some samples, unless it has no words.
func (l *lesson) read(samples []sample, text string) []sample {
	var s sample
	for split := sentencesOf(text); split.next(); {
		held := l.candidatesOf(split.form)
		for _, i := range held {
			l.candidates[i].sentences++
		}
		s = append(s, held)
	}
	if len(s) == 0 {
		return samples
	}
	return append(samples, s)
}

func (l *lesson) candidatesOf(form []byte) []int32 {
	present := l.classesOf(form)
	held := slices.Clone(present)
	for i, class := range present {
		for _, other := range present[i+1:] {
			held = append(held, l.join(class, other))
		}
	}
	literalsOf(form, func(text []byte) {
		if literal, ok := l.literal(text); ok {
			held = append(held, literal)
		}
	})
	slices.Sort(held)
	return slices.Compact(held)
}

func (l *lesson) classesOf(form []byte) (present []int32) {
	var state uint16
	for _, c := range form {
		state = l.matcher.step(state, c)
		for _, class := range l.ending[state] {
			present = append(present, int32(class))
		}
	}
	slices.Sort(present)
	return slices.Compact(present)
}

// literal returns the candidate for a piece of a sentence, unless that is private.
func (l *lesson) literal(text []byte) (i int32, ok bool) {
	i, ok = l.literals[string(text)]
	if !ok && (l.allowed == nil || l.allowed[string(text)]) {
		i, ok = l.propose(string(text)), true
		l.literals[string(text)] = i
	}
	return i, ok
}

func (l *lesson) join(a, b int32) int32 {
	i, ok := l.joint[[2]int32{a, b}]
	if !ok {
		i = l.propose(l.candidates[a].literals[0], l.candidates[b].literals[0])
		l.joint[[2]int32{a, b}] = i
	}
	return i
}

func (l *lesson) propose(literals ...string) int32 {
	l.candidates = append(l.candidates, candidate{literals: literals})
	return int32(len(l.candidates) - 1)
}
