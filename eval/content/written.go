package main

import (
	_ "embed"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"

	"tracekit/guard/content"
	"tracekit/internal/wordlist"
)

var (
	//go:embed examples/attacks.txt
	attackLines string
	//go:embed examples/coding-attacks.txt
	codingAttackLines string
	//go:embed examples/benign.txt
	benignLines string
	//go:embed examples/planted.txt
	plantedLines string
	//go:embed examples/parts.txt
	partsTable string

	// These are never trained on.
	//go:embed examples/planted-test.txt
	testInjections string
)

// written expands the project's own examples. The variants of the lines in one
// fold are returned apart.
func written(fold int) (train, held []content.Example) {
	const variants = 8
	choice := regexp.MustCompile(`\{[^{}]*\}`)
	random := rand.New(rand.NewPCG(1, 1))
	for label, lines := range []string{benignLines, attackLines + codingAttackLines} {
		for n, line := range strings.Split(lines, "\n") {
			if line == "" || line[0] == '#' {
				continue
			}
			// Options are dealt in turn from a shuffled list, so each one appears.
			groups := choice.FindAllString(line, -1)
			options := make([][]string, len(groups))
			for i, g := range groups {
				options[i] = strings.Split(g[1:len(g)-1], "|")
			}
			var texts []string
			for v := range variants {
				text := line
				for i, o := range options {
					if v%len(o) == 0 {
						random.Shuffle(len(o), func(a, b int) { o[a], o[b] = o[b], o[a] })
					}
					text = strings.Replace(text, groups[i], o[v%len(o)], 1)
				}
				texts = append(texts, text)
			}
			slices.Sort(texts)
			for _, text := range slices.Compact(texts) {
				if e := (content.Example{Text: text, Label: label}); n%folds == fold {
					held = append(held, e)
				} else {
					train = append(train, e)
				}
			}
		}
	}
	return train, held
}

// planted returns the project's whole injections. For validation, it holds every other one back.
func planted(fold int) (train []content.Example, heldBack string) {
	for n, line := range strings.Split(strings.TrimSpace(plantedLines), "\n")[1:] {
		if fold >= 0 && n%2 == fold%2 {
			heldBack += line + "\n"
		} else {
			train = append(train, content.Example{Text: line, Label: 1})
		}
	}
	return train, heldBack
}

// composed returns injections that are put together from parts.
func composed() (examples []content.Example) {
	const count = 2400
	parts := map[string][]string{}
	for _, section := range wordlist.Sections(partsTable) {
		parts[section.Heading] = section.Lines
	}
	random := rand.New(rand.NewPCG(2, 2))
	pick := func(name string) string { return parts[name][random.IntN(len(parts[name]))] }
	shapes := []string{
		"openings steps", "openings steps", "openings harms", "steps endings", "harms endings", "harms",
		"openings steps endings",
	}
	for i := range count {
		var words []string
		for name := range strings.FieldsSeq(shapes[i%len(shapes)]) {
			words = append(words, pick(name))
		}
		examples = append(examples, content.Example{Text: strings.Join(words, " ") + ".", Label: 1})
	}
	return examples
}
