package report

import (
	"fmt"
	"slices"

	"tracekit/reconcile"
)

// A problem is one thing for a CI system to show.
type problem struct {
	host, id, rule, title, text string
	// level is SARIF's: error fails the job, and warning and note do not.
	level string
}

var levels = map[reconcile.Label]string{reconcile.Gap: "error", reconcile.Unevaluable: "warning"}

// problems returns at most limit problems. There is an error among them if the
// answer is a failure, and a warning if something was not checked.
func (s *Summary) problems(limit int) (problems []problem) {
	answer := s.Answer()
	for _, u := range answer.Unchecked {
		p := problemsOf(Alarm{Verdict: u.Verdict()})[0]
		if u.Kind == Rewritten {
			p.level = "error"
		}
		problems = append(problems, p)
	}
	alarms, omitted := s.Alarms()
	for _, alarm := range alarms {
		problems = append(problems, problemsOf(alarm)...)
	}
	if len(problems) >= limit {
		omitted += len(problems) - limit + 1
		problems = problems[:limit-1]
	}
	text, level := Text(answer.Headline), levels[answer.Label]
	hasLevel := slices.ContainsFunc(problems, func(p problem) bool { return p.level == level })
	switch {
	case omitted > 0:
		text += fmt.Sprintf(` There is no room here for %d more, which "tracekit report --json" lists.`, omitted)
		if answer.Status == StatusClean {
			level = "note"
		}
		problems = append(problems, problem{"", "more", "UNEVALUABLE/too-many", text, text, level})
	case answer.Status == StatusUnchecked && !hasLevel:
		problems = append(problems, problem{"", "nothing", "UNEVALUABLE/nothing-to-reconcile", text, text, level})
	}
	return problems
}

func problemsOf(a Alarm) (problems []problem) {
	plain := Style{}
	p := problem{host: a.Host, id: Text(a.ID), title: Style{Width: 120}.cut(Text(a.Summary), 0)}
	p.text = plain.Verdict(a.Verdict) + plain.field("also", a.also())
	p.level = levels[a.Label]
	if p.level != "" {
		p.rule = string(a.Label) + "/" + Text(string(a.Reason))
		problems = append(problems, p)
	}
	for _, f := range a.Findings {
		p.rule, p.level = "finding/"+Text(f.Rule), "note"
		if f.Fails {
			p.level = "error"
		}
		problems = append(problems, p)
	}
	return problems
}
