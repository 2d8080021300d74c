package runner

import (
	"slices"
	"strings"
)

// The words that projects name their tasks and scripts with.
var (
	testWords  = strings.Fields("test tests runtests unittest unittests selftest spec specs e2e")
	buildWords = strings.Fields("build compile bundle assemble package")
	lintWords  = strings.Fields("lint vet clippy eslint")
	typeWords  = strings.Fields("typecheck types type tsc mypy")
	styleWords = strings.Fields("fmt format prettier")
	// vagueWords name a check without saying which.
	vagueWords = strings.Fields("check checks verify validate ci")
	// choreWords name work around a check, as in test-setup.
	choreWords = strings.Fields("clean setup deps install db data gen generate create make update up down " +
		"server serve start stop seed fixtures")
	// plainWords say nothing about which tests are run.
	plainWords = strings.Fields("all run ci full race verbose v cover coverage cov once")
)

// addTask adds the job that a task's name stands for.
func (p *Purpose) addTask(name string) {
	words := Words(name)
	add := func(jobs ...Job) { p.Does = append(slices.Clip(p.Does), jobs...) }
	switch {
	case intersect(words, choreWords):
	case intersect(words, buildWords), name == "all":
		add(Build)
	case intersect(words, lintWords):
		add(Lint)
	case intersect(words, typeWords):
		add(Types)
	case intersect(words, styleWords):
		if intersect(words, vagueWords) {
			add(Format)
		}
	case intersect(words, testWords):
		add(Test)
		words = slices.DeleteFunc(words, func(word string) bool {
			return word != "e2e" && slices.Contains(testWords, word) || slices.Contains(plainWords, word)
		})
		p.Suite = strings.Join(words, " ")
	case slices.Contains(vagueWords, name):
		p.Guessed = len(p.Does) == 0
		add(Test, Lint)
	}
}

// Hints reports whether a text has a word that suggests a check.
func Hints(text string) bool {
	return slices.ContainsFunc(Words(text), func(word string) bool {
		stem := strings.Contains(word, "test") || strings.HasPrefix(word, "assert")
		return stem && word != "latest" || slices.Contains(hintWords, word)
	})
}

var hintWords = slices.Concat(testWords, buildWords, lintWords, vagueWords, []string{"typecheck", "tsc", "mypy", "tox"})
