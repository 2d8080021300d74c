package content

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// A Clause votes when a sentence holds all of its literals: for an injection
// if Weight is positive, and against if it is negative. A literal is a piece of
// a reduced sentence, in which a space marks the edge of a word.
type Clause struct {
	Literals []string `json:"if"`
	Weight   int      `json:"vote"`
}

const maxWeight = 1 << 20

func (c Clause) check() error {
	switch {
	case len(c.Literals) == 0 || len(c.Literals) > maxLiterals:
		return fmt.Errorf("%d literals, but 1 to %d are allowed", len(c.Literals), maxLiterals)
	case c.Weight > maxWeight || c.Weight < -maxWeight:
		return fmt.Errorf("the vote %d is out of range", c.Weight)
	case slices.ContainsFunc(c.Literals, func(l string) bool { return l == "" || !utf8.ValidString(l) }):
		return errors.New("a literal is empty or not UTF-8")
	}
	return nil
}

// String gives the clause in words. A star stands for the rest of a word.
func (c Clause) String() string {
	words := make([]string, len(c.Literals))
	for i, l := range c.Literals {
		words[i] = literalWords(l)
	}
	class := "injection"
	if c.Weight < 0 {
		class = "benign"
	}
	return fmt.Sprintf("IF %s THEN %s %+d", strings.Join(words, " AND "), class, c.Weight)
}

func literalWords(literal string) string {
	if class, ok := strings.CutPrefix(literal, classMark); ok {
		return "<" + strings.ToLower(class) + ">"
	}
	if strings.ContainsRune(literal, markCaps) {
		return "in capitals"
	}
	if strings.ContainsRune(literal, markLong) {
		return "<long>"
	}
	if !strings.HasPrefix(literal, " ") {
		literal = "*" + literal
	}
	if !strings.HasSuffix(literal, " ") {
		literal += "*"
	}
	literal = strings.TrimSpace(literal)
	if rest, ok := strings.CutPrefix(literal, string(markStart)+" "); ok {
		return "starts " + strconv.Quote(rest)
	}
	if rest, ok := strings.CutSuffix(literal, " "+string(markEnd)); ok {
		return "ends " + strconv.Quote(rest)
	}
	return strconv.Quote(literal)
}

// A Receipt shows why a sentence or a passage got its score. It holds only pieces of the
// model's vocabulary, never the text itself, so it is safe to store.
type Receipt struct {
	// Model is the model's digest.
	Model string `json:"model"`
	// Line is where it starts in the text.
	Line int `json:"line"`
	// Present lists, in order, the literals that were true of it.
	Present []string `json:"present"`
	// Clauses are all those that voted, strongest for an injection first.
	Clauses   []Clause `json:"clauses"`
	Score     int      `json:"score"`
	Threshold int      `json:"threshold"`
	Flagged   bool     `json:"flagged"`
}

// Receipt explains a result that this model gave for this text.
func (m *Model) Receipt(text string, r Result) *Receipt {
	receipt := &Receipt{
		Model: m.digest, Line: 1 + strings.Count(text[:r.Start], "\n"),
		Score: r.Score, Threshold: r.threshold, Flagged: r.Flagged,
	}
	for _, i := range m.voters(text, r) {
		c := m.rules.Clauses[i]
		receipt.Clauses = append(receipt.Clauses, Clause{slices.Clone(c.Literals), c.Weight})
		receipt.Present = append(receipt.Present, c.Literals...)
	}
	slices.SortStableFunc(receipt.Clauses, strongestFirst)
	slices.Sort(receipt.Present)
	receipt.Present = slices.Compact(receipt.Present)
	return receipt
}

// Verify evaluates the receipt's clauses again, with no model: each must hold,
// their votes must add up to the score, and the score must give the decision.
func (r *Receipt) Verify() error {
	sum := 0
	for _, c := range r.Clauses {
		if err := c.check(); err != nil {
			return err
		}
		for _, l := range c.Literals {
			if _, ok := slices.BinarySearch(r.Present, l); !ok {
				return fmt.Errorf("the clause %s voted, but %s was false", c, literalWords(l))
			}
		}
		sum += c.Weight
	}
	if sum != r.Score {
		return fmt.Errorf("the votes add up to %d, not %d", sum, r.Score)
	}
	if r.Flagged != (sum > r.Threshold) {
		return fmt.Errorf("a score of %d against a threshold of %d does not give flagged=%t", sum, r.Threshold, r.Flagged)
	}
	return nil
}

// ShownReasons is how many clauses tracekit shows for a flagged sentence.
const ShownReasons = 5

// Reasons returns up to n of the strongest clauses for an injection, for people
// to read: a piece of a word is shown as that word where the receipt knows it,
// and clauses that then read alike are added up.
func (r *Receipt) Reasons(n int) []string {
	var merged []Clause
	for _, c := range r.Clauses {
		words := make([]string, len(c.Literals))
		for i, l := range c.Literals {
			words[i] = r.widen(l)
		}
		words = essential(words)
		if i := slices.IndexFunc(merged, func(m Clause) bool { return slices.Equal(m.Literals, words) }); i >= 0 {
			merged[i].Weight += c.Weight
		} else {
			merged = append(merged, Clause{words, c.Weight})
		}
	}
	slices.SortStableFunc(merged, strongestFirst)
	var reasons []string
	for _, c := range merged[:min(n, len(merged))] {
		if c.Weight > 0 {
			reasons = append(reasons, c.String())
		}
	}
	return reasons
}

// widen returns a whole word of the sentence that holds the literal, if the
// receipt names one, and otherwise the literal.
func (r *Receipt) widen(literal string) string {
	for _, present := range r.Present {
		for word := range strings.FieldsSeq(present) {
			word = " " + word + " "
			if strings.Contains(present, word) && strings.Contains(word, literal) {
				return word
			}
		}
	}
	return literal
}

// essential sorts literals and drops each one that another implies.
func essential(literals []string) []string {
	slices.Sort(literals)
	literals = slices.Compact(literals)
	return slices.DeleteFunc(slices.Clone(literals), func(l string) bool {
		return slices.ContainsFunc(literals, func(other string) bool { return other != l && implies(other, l) })
	})
}

func implies(literal, other string) bool {
	return !strings.HasPrefix(literal, classMark) && strings.Contains(literal, other)
}

func strongestFirst(a, b Clause) int { return cmp.Compare(b.Weight, a.Weight) }
