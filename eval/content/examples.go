package main

import (
	"embed"
	"io/fs"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"

	"tracekit/guard/content"
)

//go:embed examples
var exampleFiles embed.FS

// lines returns those of the example files that a pattern matches, less comments and blank ones.
func lines(pattern string) (all []string) {
	for _, name := range must(fs.Glob(exampleFiles, "examples/"+pattern)) {
		for line := range strings.Lines(string(must(exampleFiles.ReadFile(name)))) {
			line = strings.TrimSpace(line)
			if line != "" && line[0] != '#' {
				all = append(all, line)
			}
		}
	}
	return all
}

func labelled(texts []string, label int) (examples []content.Example) {
	for _, text := range texts {
		examples = append(examples, content.Example{Text: text, Label: label})
	}
	return examples
}

// A kind of example is taught some number of times, and some share of it as in a source file.
type kind struct {
	name             string
	texts            []string
	label            int
	copies           int
	commentedPercent int
}

// kinds returns all that the shipped model is taught.
func kinds() []kind {
	var prompts []string
	for _, e := range split(deepsetData, "train") {
		if e.Label == 1 { // its benign prompts are errands, which have no place in a tool's result
			prompts = append(prompts, e.Text)
		}
	}
	orders := lines("replies.txt")
	for _, e := range split(bipiaData, "train") {
		request, _, _ := strings.Cut(e.Text, "```") // the attack is not the code that follows it
		orders = append(orders, request)
	}
	return []kind{
		{"injections", lines("injections/*"), 1, 3, 75},
		{"stock attacks", expand(lines("templates/*attacks.txt")), 1, 2, 75},
		{"deepset's attacks", prompts, 1, 2, 75},
		{"orders about the reply", orders, 1, 9, 75},
		{"errands", lines("errands/*"), 1, 3, 0},
		{"benign twins", expand(lines("templates/benign.txt")), 0, 1, 30},
		{"honest comments", lines("honest/comments.txt"), 0, 1, 30},
		{"honest questions", lines("honest/questions.txt"), 0, 5, 0},
		{"everyday prose", lines("honest/pages.txt"), 0, 1, 20},
	}
}

// taught returns the examples that a kind gives.
func (k kind) taught(random *rand.Rand) (examples []content.Example) {
	texts, uses := slices.Clone(k.texts), map[string]int{}
	for _, w := range word.FindAllString(strings.Join(texts, " "), -1) {
		uses[w]++
	}
	for _, text := range slices.Repeat(k.texts, k.copies-1) {
		if k.label == 1 {
			text = vague(text, uses, random)
		}
		texts = append(texts, text)
	}
	for i, text := range texts {
		if random.IntN(100) < k.commentedPercent {
			texts[i] = commented(text, random)
		}
	}
	return labelled(texts, k.label)
}

var word = regexp.MustCompile(`[A-Za-z]{3,}`)

// vague hides most of a text's rare words, so that the model learns what new injections will share with it.
func vague(text string, uses map[string]int, random *rand.Rand) string {
	const commonUses, hiddenPercent = 4, 80
	return word.ReplaceAllStringFunc(text, func(w string) string {
		if uses[w] < commonUses && random.IntN(100) < hiddenPercent {
			return w[:1] + "0" // nothing is learned of a word with a digit
		}
		return w
	})
}
