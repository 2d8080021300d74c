package main

import (
	_ "embed"
	"log"
	"math/rand/v2"
	"regexp"
	"strings"

	"tracekit/guard/content"
	"tracekit/internal/wordlist"
)

//go:embed examples/parts.txt
var partsTable string

var (
	choice    = regexp.MustCompile(`\{[^{}]*\}`)
	reference = regexp.MustCompile(`<[a-z]+>`)
	opener    = regexp.MustCompile(`¶.`)
)

// A grammar writes texts from the sections of parts.txt.
type grammar struct {
	sections map[string][]string
	random   *rand.Rand
}

// composed returns injections, and benign twins of them, that are put together from parts.
func composed(random *rand.Rand) (examples []content.Example) {
	const count = 7000
	g := grammar{map[string][]string{}, random}
	for _, section := range wordlist.Sections(partsTable) {
		g.sections[section.Heading] = section.Lines
	}
	for i := range count {
		examples = append(examples, content.Example{Text: g.write("injection"), Label: 1})
		if i%2 == 0 {
			examples = append(examples, content.Example{Text: g.write("benign")})
		}
	}
	return examples
}

func (g grammar) write(section string) string {
	return opener.ReplaceAllStringFunc("¶"+g.expand(section), func(start string) string {
		return strings.ToUpper(strings.TrimPrefix(start, "¶"))
	})
}

func (g grammar) expand(section string) string {
	if g.sections[section] == nil {
		log.Fatalf("parts.txt has no section %q", section)
	}
	line := choice.ReplaceAllStringFunc(pick(g.random, g.sections[section]), func(options string) string {
		return pick(g.random, strings.Split(strings.Trim(options, "{}"), "|"))
	})
	return reference.ReplaceAllStringFunc(line, func(name string) string { return g.expand(strings.Trim(name, "<>")) })
}

func pick(random *rand.Rand, from []string) string { return from[random.IntN(len(from))] }
