package main

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
)

var choice = regexp.MustCompile(`\{[^{}]*\}`)

// expand returns a few variants of each template, in which {a|b} is a choice.
func expand(templates []string) (all []string) {
	const variants = 8
	random := rand.New(rand.NewPCG(1, 1))
	for _, line := range templates {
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
		all = append(all, slices.Compact(texts)...)
	}
	return all
}
