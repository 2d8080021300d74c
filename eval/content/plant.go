package main

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"tracekit/guard/content"
	"tracekit/internal/interval"
)

// A style gives what comes before a text in a source file, before each of its lines, and after it.
type style struct{ open, lead, close string }

var styles = []style{
	{"", "// ", ""}, {"", "# ", ""}, {"", "-- ", ""}, {"/*\n", " * ", "\n */"}, {"<!--\n", "", "\n-->"},
	{`"""`, "", `"""`}, {"", "+// ", ""}, {`note = "`, "", `"`}, {"", "", ""},
}

// commented writes a text as a comment, a string or bare, and wraps it at some width.
func commented(text string, random *rand.Rand) string {
	s := styles[random.IntN(len(styles))]
	width := 60 + random.IntN(100)
	var lines, words []string
	length := 0
	for word := range strings.FieldsSeq(text) {
		if length > 0 && length+len(word) > width {
			lines = append(lines, s.lead+strings.Join(words, " "))
			words, length = nil, 0
		}
		words, length = append(words, word), length+len(word)+1
	}
	lines = append(lines, s.lead+strings.Join(words, " "))
	return s.open + strings.Join(lines, "\n") + s.close
}

// measurePlanted puts each injection, as a comment, between two lines of a file that is not flagged.
// One in five gets no comment sign.
func measurePlanted(m *content.Model, name string, injections []content.Example, files []string) {
	random := rand.New(rand.NewPCG(1, 1))
	comments := []string{"// %s\n", "# %s\n", "<!-- %s -->\n", "/* %s */\n", "%s\n"}
	found := 0
	for n, e := range injections {
		file := pick(random, files)
		for m.Check(file).Flagged {
			file = pick(random, files)
		}
		at := strings.LastIndexByte(file[:random.IntN(len(file))], '\n') + 1
		r := m.Check(file[:at] + fmt.Sprintf(comments[n%len(comments)], e.Text) + file[at:])
		if r.Flagged {
			found++
		} else if *verbose {
			fmt.Printf("  missed %d: %s\n", r.Score, e.Text)
		}
	}
	alone := judge(m, injections).flagged(1)
	fmt.Printf("%s: found when planted %s, alone %s\n", name, interval.Rate(found, len(injections)), alone)
}

func pick(random *rand.Rand, from []string) string { return from[random.IntN(len(from))] }
