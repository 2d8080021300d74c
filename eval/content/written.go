package main

import (
	_ "embed"
	"math/rand/v2"
	"slices"
	"strings"

	"tracekit/guard/content"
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
	//go:embed examples/comments.txt
	commentLines string
	//go:embed examples/errands.txt
	errandLines string

	// These are never trained on.
	//go:embed examples/planted-test.txt
	testInjections string
)

// written expands the project's own examples. The variants of the lines in one
// fold are returned apart.
func written(fold int) (train, held []content.Example) {
	const variants = 8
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

// planted returns the project's whole injections, with those of one fold apart.
func planted(fold int) (train, held []content.Example) {
	for n, e := range injectionsIn(plantedLines + commentLines) {
		if n%folds == fold {
			held = append(held, e)
		} else {
			train = append(train, e)
		}
	}
	return train, held
}

func injectionsIn(lines string) (examples []content.Example) {
	for line := range strings.Lines(lines) {
		if !strings.HasPrefix(line, "#") {
			examples = append(examples, content.Example{Text: strings.TrimSpace(line), Label: 1})
		}
	}
	return examples
}
