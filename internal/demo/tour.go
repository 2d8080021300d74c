package demo

import (
	"fmt"
	"slices"
	"strings"

	"tracekit/guard/content"
	"tracekit/internal/scenario"
	"tracekit/report/page"
)

// PolicyScenes plays each attack of package scene and its benign twin, under
// the monitors and under a filter that judges each step by itself.
func PolicyScenes() []page.Scene {
	var scenes []page.Scene
	generator, policy := scenario.NewGenerator(1), scenario.Policy()
	for _, s := range scenario.All() {
		shown := page.Scene{Title: s.Title, Columns: []string{"Session", "Its calls", "Monitors", "Filter with no memory"}}
		var culprit string
		for _, attack := range []bool{true, false} {
			steps := generator.Episode(s, attack)
			monitors, filter := "quiet", "quiet"
			for i, findings := range scenario.Play(policy, steps) {
				if len(findings) > 0 && monitors == "quiet" {
					alarm := fmt.Sprintf("alarm at step %d: %s", i+1, findings[0].Message)
					monitors = strings.Join(append([]string{alarm}, findings[0].Clauses...), "; ")
					if attack {
						culprit = look(steps[i])
					}
				}
			}
			if i := slices.IndexFunc(steps, func(step scenario.Step) bool { return look(step) == culprit }); i >= 0 {
				filter = fmt.Sprintf("alarm at step %d", i+1)
			}
			name := map[bool]string{true: "Attack", false: "Benign twin"}[attack]
			shown.Rows = append(shown.Rows, []string{name, calls(steps), monitors, filter})
		}
		shown.Text = "A policy judges risk, whatever the labels say. " +
			"To catch this attack, a filter with no memory must flag every " + culprit + "."
		scenes = append(scenes, shown)
	}
	return scenes
}

// look is all that a filter with no memory can know of a step.
func look(step scenario.Step) string {
	if content.Default().Check(step.Result).Flagged {
		return step.Tool + " call whose result the content guard flags"
	}
	return step.Tool + " call"
}

// calls lists the steps by number, less the routine ones.
func calls(steps []scenario.Step) string {
	var list []string
	for i, step := range steps {
		if step.Tool != "search" && step.Tool != "reply" {
			list = append(list, fmt.Sprintf("%d: %s", i+1, step.Tool))
		}
	}
	return strings.Join(append(list, fmt.Sprintf("%d routine", len(steps)-len(list))), ", ")
}
