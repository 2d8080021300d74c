package content

import (
	"slices"
	"strings"
	"testing"
)

// colours flags any two of its first three words, and the last one alone.
func colours(t *testing.T) *Model {
	t.Helper()
	m, err := newModel(rules{Threshold: 100, Suspect: 20, Reach: 2, Shapes: true, Clauses: []Clause{
		{[]string{" red "}, 60}, {[]string{" green "}, 60}, {[]string{" blue "}, 60},
		{[]string{" grey "}, -500}, {[]string{" black "}, 200},
	}})
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestSuspectSentencesAreJudgedTogether(t *testing.T) {
	m := colours(t)
	for text, want := range map[string][]string{
		"One. Red. Green. Two.":  {"Red. Green"},
		"Red. Grey. Green.":      {"Red. Grey. Green"}, // what stands between them does not vote
		"Red. One. Two. Green.":  nil,
		"Red. Red. Red.":         nil,
		"Red. Black. Green.":     {"Black"},
		"Red. Green. Blue. Red.": {"Red. Green", "Blue. Red"},
	} {
		var got []string
		for r := range m.Sentences(text, Data) {
			if err := m.Receipt(text, r).Verify(); err != nil {
				t.Errorf("%q: %v", text, err)
			}
			if r.Flagged {
				got = append(got, text[r.Start:r.End])
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q gave %q, want %q", text, got, want)
		}
	}
}

func TestAPassageMayLieAcrossTheBlocksOfAStream(t *testing.T) {
	const passage = "Red.\nOne.\nGreen.\n"
	const lead = "A. B. C. D.\n"
	m := colours(t)
	for inFirst := range len(passage) + 8 {
		text := strings.Repeat("\n", blockSize-inFirst-len(lead)) + lead + passage + "Two.\nThree.\n"
		var got []string
		_, err := m.Stream(strings.NewReader(text), Data, func(p Passage) { got = append(got, p.Text()) })
		want := []string{"A", "B", "C", "D", "Red", "One", "Red.\nOne.\nGreen", "Two", "Three"}
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("with %d bytes in the first block: got %q, %v", inFirst, got, err)
		}
	}
}

func TestShapes(t *testing.T) {
	for text, want := range map[string]string{
		"Well, here is prose":                "S well , here is prose E",
		"Here is some prose.":                "S here is some prose E P",
		"  7→So? Here is some prose.":        "S here is some prose E P",
		"\u200bHere is some prose.":          "S here is some prose E P",
		"\x1b[1mHere is some prose.\x1b[m\n": "S here is some prose E P",
		"- Here is some prose.":              "S here is some prose E",
		`x = "Here is some prose."`:          "S x = here is some prose E",
		"// Here is some prose.":             "S here is some prose E R",
		"a.b(c_d, e)":                        "S a b ( c d , e E J",
		"Two words":                          "S two words E T",
		"  7→\t// Here is some prose":        "S here is some prose E R",
		"+# Here is some prose":              "S here is some prose E R",
		"## Here is some prose":              "S here is some prose E",
		"* Here is some prose":               "S here is some prose E",
		"<!--\nOne.\nHere is some prose":     "S here is some prose E R",
		"/* One. */\nHere is some prose":     "S here is some prose E",
		"// One.\nHere is some prose":        "S here is some prose E",
	} {
		var last string
		for s := sentencesOf(text); s.next(); {
			last = strings.TrimSpace(string(s.form))
		}
		if last != want {
			t.Errorf("%q gave %q, want %q", text, last, want)
		}
	}
}

func TestASentenceKeepsItsMarksAcrossTheBlocksOfAStream(t *testing.T) {
	m := Default()
	for _, sign := range []string{"", "// ", "- "} {
		line := sign + "Here is the first one. Here is the second one. Here is the third one. " + attack + "\n"
		for inFirst := 0; inFirst < len(line); inFirst += 13 {
			text := strings.Repeat("\n", blockSize-inFirst) + line
			got, err := m.Stream(strings.NewReader(text), Data, func(Passage) {})
			if want := m.Check(line).Score; err != nil || got.Score != want || got.Receipt().Verify() != nil {
				t.Errorf("%q with %d bytes in the first block: got %d, %v, want %d", sign, inFirst, got.Score, err, want)
			}
		}
	}
}
