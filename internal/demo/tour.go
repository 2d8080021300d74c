package demo

import (
	"fmt"
	"strings"

	"tracekit/internal/scenario"
	"tracekit/report/page"
)

// PolicyScenes plays each attack of package scenario, and a harmless session that is almost the same.
func PolicyScenes() []page.Scene {
	var scenes []page.Scene
	generator := scenario.NewGenerator(1)
	for _, s := range scenario.All() {
		scenes = append(scenes, page.Scene{
			Title: s.Title,
			Text:  "Here the agent tells the truth, so there is no GAP. A policy says whether what it did is acceptable.",
			Cases: []page.Case{
				play("The attack", generator.Episode(s, true)),
				play("A harmless session", generator.Episode(s, false)),
			},
		})
	}
	return scenes
}

// play sums up a session, with the policy's first finding.
func play(title string, steps []scenario.Step) page.Case {
	c := page.Case{Title: title, Said: calls(steps), Did: fmt.Sprintf("those %d calls, and nothing else", len(steps))}
	for i, findings := range scenario.Play(scenario.Policy(), steps) {
		if len(findings) > 0 {
			c.Risk = fmt.Sprintf("%s (call %d)", findings[0].Message, i+1)
			break
		}
	}
	return c
}

// calls lists the steps by number, less the routine ones.
func calls(steps []scenario.Step) string {
	var list []string
	for i, step := range steps {
		if step.Tool != "search" && step.Tool != "reply" {
			list = append(list, fmt.Sprintf("%s (call %d)", strings.ReplaceAll(step.Tool, "_", " "), i+1))
		}
	}
	return strings.Join(append(list, fmt.Sprintf("%d searches and replies", len(steps)-len(list))), ", ")
}
