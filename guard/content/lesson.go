package content

import "math/rand/v2"

// A lesson holds the sentences of the examples, in some encoding T.
type lesson[T any] struct {
	injections [][]T // each has at least one bad sentence
	benign     []T
	ordinary   []T
}

// draw picks the sentence for a step of training, and its sign. The classes
// take turns. Of an injection it picks the sentence with the highest vote.
func (l *lesson[T]) draw(step int, random *rand.Rand, vote func(T) int) (sentence T, sign int) {
	if len(l.ordinary) > 0 && step%4 >= 2 {
		return l.ordinary[random.IntN(len(l.ordinary))], -1
	}
	if step%2 == 1 {
		return l.benign[random.IntN(len(l.benign))], -1
	}
	sentences := l.injections[random.IntN(len(l.injections))]
	if len(sentences) == 1 {
		return sentences[0], 1
	}
	top := 0
	for i, s := range sentences {
		if v := vote(s); i == 0 || v > top {
			sentence, top = s, v
		}
	}
	return sentence, 1
}

// epoch is the number of steps in which each injection is drawn about once.
func (l *lesson[T]) epoch() int {
	if len(l.ordinary) > 0 {
		return 4 * len(l.injections)
	}
	return 2 * len(l.injections)
}

func newLesson[T any](examples, ordinary []Example, encode func(form []byte) T) *lesson[T] {
	sentences := func(e Example) (all []T) {
		for split := (splitter{text: e.Text}); split.next(); {
			all = append(all, encode(split.form))
		}
		return all
	}
	l := &lesson[T]{}
	for _, e := range examples {
		if all := sentences(e); e.Label == 0 {
			l.benign = append(l.benign, all...)
		} else if len(all) > 0 {
			l.injections = append(l.injections, all)
		}
	}
	for _, e := range ordinary {
		l.ordinary = append(l.ordinary, sentences(e)...)
	}
	return l
}
