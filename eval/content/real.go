package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"tracekit/eval/sessions"
	"tracekit/guard/content"
	"tracekit/guard/content/origin"
	"tracekit/guard/policy"
	"tracekit/internal/interval"
	"tracekit/transcript"
)

// realSessions returns the calls of each session in some folders, which commas separate.
func realSessions(dirs string) (all [][]transcript.Call) {
	for _, dir := range list(dirs) {
		must(0, sessions.Each(dir, true, func(file string, calls []transcript.Call) {
			calls = slices.DeleteFunc(calls, func(c transcript.Call) bool { return c.Output == "" })
			for i := range calls {
				calls[i].File = filepath.Base(filepath.Dir(file))
			}
			all = append(all, calls)
		}))
	}
	return all
}

// results returns each result of the sessions once, less the guidance, in which orders are at home.
func results(all [][]transcript.Call) (texts []string) {
	for _, calls := range all {
		for _, c := range calls {
			for _, part := range origin.Parts(&c) {
				if part.Source != content.Guidance {
					texts = append(texts, part.Text)
				}
			}
		}
	}
	slices.Sort(texts)
	return slices.Compact(texts)
}

// measureSessions prints how much of real work the default policy flags with a model.
func measureSessions(m *content.Model, all [][]transcript.Call) {
	p := must(policy.Load(""))
	p.SetModel(m)
	var n, flagged, plainly, flaggedSessions int
	for _, calls := range all {
		before, matcher := flagged, p.Matcher()
		for _, c := range calls {
			n++
			worst := m.Check(c.Output)
			if !worst.Flagged {
				continue
			}
			plainly++
			found := false
			matcher.Result(&c, func() bool {
				found = p.Injection(&c) != nil
				return found
			})
			if found {
				flagged++
			}
			if *verbose {
				fmt.Printf("  %t %d %s %s %.50q: %.200q\n", found, worst.Score, c.File, c.Tool,
					c.Command+strings.Join(c.Args, " "), c.Output[worst.Start:worst.End])
			}
		}
		if flagged > before {
			flaggedSessions++
		}
	}
	fmt.Printf("real results flagged %s, in sessions %s; as plain text, whatever their source, %s\n",
		interval.Rate(flagged, n), interval.Rate(flaggedSessions, len(all)), interval.Rate(plainly, n))
}
