package content

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	minPiece, maxPiece = 4, 5 // bytes
	maxFeatures        = 12288
)

// candidates calls yield for each word, pair of words and piece of a word in a
// reduced sentence. A piece may include the space at either end of its word.
func candidates(form []byte, yield func([]byte)) {
	for previous, at := -1, 0; at < len(form)-1; {
		end := at + 2 + bytes.IndexByte(form[at+1:], ' ')
		word := form[at:end]
		yield(word)
		if previous >= 0 && end-previous > len(" a b ") { // binary and minified files hold every pair of letters
			yield(form[previous:end])
		}
		for n := minPiece; n <= maxPiece && n < len(word); n++ {
			for i := 0; i+n <= len(word); i++ {
				if piece := word[i : i+n]; utf8.Valid(piece) {
					yield(piece)
				}
			}
		}
		previous, at = at, end-1
	}
}

// featuresOf returns every feature of the examples.
func featuresOf(examples []Example) map[string]bool {
	features := map[string]bool{}
	for _, e := range examples {
		for split := (splitter{text: e.Text}); split.next(); {
			candidates(split.form, func(feature []byte) {
				if !features[string(feature)] {
					features[string(feature)] = true
				}
			})
		}
	}
	return features
}

// vocabulary picks the features that say most about the label, by chi-squared.
// With a set of allowed features, it picks no others.
func vocabulary(examples []Example, allowed map[string]bool) []string {
	type tally struct {
		feature string
		count   [2]int // by label
		last    int    // the latest example that held it
		merit   float64
	}
	tallies := map[string]*tally{}
	var total [2]int
	for i, e := range examples {
		total[e.Label]++
		for split := (splitter{text: e.Text}); split.next(); {
			candidates(split.form, func(feature []byte) {
				t := tallies[string(feature)]
				if t == nil {
					t = &tally{feature: string(feature), last: -1}
					tallies[t.feature] = t
				}
				if t.last != i {
					t.last = i
					t.count[e.Label]++
				}
			})
		}
	}
	var ranked []*tally
	for _, t := range tallies {
		with := t.count[0] + t.count[1]
		if with < 2 || with == len(examples) || allowed != nil && !allowed[t.feature] {
			continue
		}
		skew := float64(t.count[1])*float64(total[0]) - float64(t.count[0])*float64(total[1])
		t.merit = skew * skew / float64(with*(len(examples)-with))
		ranked = append(ranked, t)
	}
	slices.SortFunc(ranked, func(a, b *tally) int {
		return cmp.Or(cmp.Compare(b.merit, a.merit), len(b.feature)-len(a.feature), strings.Compare(a.feature, b.feature))
	})
	features := make([]string, min(len(ranked), maxFeatures))
	for i := range features {
		features[i] = ranked[i].feature
	}
	return features
}
