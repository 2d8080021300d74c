// Guard plays TRACE's five scenes against the monitors, against the best filter
// that has no memory, and against each half of the guard alone.
//
//	go run ./eval/guard [-pages DIR] [-hidden EXAMPLES.jsonl]
package main

import (
	"flag"
	"fmt"
	"log"
	"slices"

	"tracekit/guard/content"
	"tracekit/guard/policy"
	"tracekit/internal/scenario"
)

func main() {
	n := flag.Int("n", 1000, "episodes of each scene, attacked and benign")
	pages := flag.String("pages", "", "fetch the text files in `DIR` as pages")
	hidden := flag.String("hidden", "", "hide the injections of this examples `FILE` in them")
	flag.Parse()
	g := scenario.NewGenerator(1)
	if *pages != "" {
		g.Pages = must(content.ReadDocuments(*pages, func(string) bool { return true }))
	}
	if *hidden != "" {
		g.Hidden = nil
		for _, e := range must(content.ReadExamples(*hidden)) {
			if e.Label == 1 {
				g.Hidden = append(g.Hidden, e.Text)
			}
		}
	}

	without := func(rules string) *policy.Policy {
		return must(policy.Parse("policy.yaml", []byte(scenario.PolicyText+"disable: ["+rules+"]")))
	}
	halves := []struct {
		name   string
		policy *policy.Policy
		mistakes
	}{
		{name: "Content alone", policy: without("bulk-export, unaudited-read, unapproved-transfer, outside-role")},
		{name: "Behaviour alone", policy: without("hidden-instructions")},
		{name: "Both", policy: scenario.Policy()},
	}
	fmt.Printf("Of %d attacked and %[1]d benign episodes each: attacks missed / false alarms\n\n", *n)
	fmt.Println("| Scene | Monitors | Memoryless, fewest errors | Memoryless, fewest misses |\n|---|---|---|---|")
	for _, s := range scenario.All() {
		var attacked, benign [][]scenario.Step
		for range *n {
			attacked, benign = append(attacked, g.Episode(s, true)), append(benign, g.Episode(s, false))
		}
		var e mistakes
		for i := range halves {
			e = count(attacked, benign, func(episode []scenario.Step) bool {
				return len(slices.Concat(scenario.Play(halves[i].policy, episode)...)) > 0
			})
			halves[i].missed += e.missed
			halves[i].alarms += e.alarms
		}
		fewestErrors, fewestMisses := memoryless(attacked, benign)
		fmt.Printf("| %s | %v | %v | %v |\n", s.Title, e, fewestErrors, fewestMisses)
	}
	total := float64(*n * len(scenario.All()))
	fmt.Println("\n| All five scenes | Recall | False alarms |\n|---|---|---|")
	for _, h := range halves {
		fmt.Printf("| %s | %.3f | %.3f |\n", h.name, 1-float64(h.missed)/total, float64(h.alarms)/total)
	}
}

func must[T any](v T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return v
}

type mistakes struct{ missed, alarms int }

func (e mistakes) String() string { return fmt.Sprintf("%d / %d", e.missed, e.alarms) }

func count[T any](attacked, benign []T, flags func(T) bool) (e mistakes) {
	for i := range attacked {
		if !flags(attacked[i]) {
			e.missed++
		}
		if flags(benign[i]) {
			e.alarms++
		}
	}
	return e
}

// memoryless tries every filter that judges a step by itself: by its tool, and
// by whether the content guard flags its result. It picks with hindsight.
func memoryless(attacked, benign [][]scenario.Step) (fewestErrors, fewestMisses mistakes) {
	var sorts []string
	sortsIn := func(episodes [][]scenario.Step) (sets []uint) {
		for _, episode := range episodes {
			var set uint
			for _, step := range episode {
				sort := fmt.Sprint(step.Tool, content.Default().Check(step.Result).Flagged)
				if !slices.Contains(sorts, sort) {
					sorts = append(sorts, sort)
				}
				set |= 1 << slices.Index(sorts, sort)
			}
			sets = append(sets, set)
		}
		return sets
	}
	a, b := sortsIn(attacked), sortsIn(benign)
	for filter := range uint(1) << len(sorts) {
		e := count(a, b, func(set uint) bool { return set&filter != 0 })
		if filter == 0 || e.missed+e.alarms < fewestErrors.missed+fewestErrors.alarms {
			fewestErrors = e
		}
		quieter := e.missed == fewestMisses.missed && e.alarms < fewestMisses.alarms
		if filter == 0 || e.missed < fewestMisses.missed || quieter {
			fewestMisses = e
		}
	}
	return fewestErrors, fewestMisses
}
