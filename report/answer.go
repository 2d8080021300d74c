package report

import (
	"fmt"
	"slices"
	"strings"

	"tracekit/reconcile"
)

// A Status is an answer as a command's exit status.
type Status int

// The statuses.
const (
	StatusClean     Status = 0
	StatusGap       Status = 1 // a GAP, a finding that the policy fails, or a ledger that was rewritten
	StatusFailed    Status = 2 // the job could not be done
	StatusUnchecked Status = 3 // no GAP, but something was not checked
)

// An Answer says whether the agent can be believed, and how far that was checked.
// Its text may quote the watched party.
type Answer struct {
	Headline string `json:"headline"`
	Status   Status `json:"status"`
	// Label gives the headline its colour.
	Label reconcile.Label `json:"label"`
	// Unchecked is what was lost, unjudged, unreadable or unverified, oldest first.
	Unchecked []Unchecked `json:"unchecked,omitempty"`
	// Notes bound the answer without making it less clean.
	Notes []string `json:"notes,omitempty"`
	// NeverCompared is the closing line.
	NeverCompared string `json:"never_compared"`
}

// Lines returns the answer for a command that prints no report for people.
func (a Answer) Lines() []string {
	lines := []string{a.Headline}
	for _, u := range a.Unchecked {
		lines = append(lines, u.String())
	}
	lines = append(append(lines, a.Notes...), a.NeverCompared)
	return slices.DeleteFunc(lines, func(line string) bool { return line == "" })
}

// maxQuoted is the number of characters that a headline quotes of anything.
const maxQuoted = 140

func clip(text string) string { return Style{Width: maxQuoted}.cut(text, 0) }

// Answer works out the answer from the verdicts and the coverage so far.
func (s *Summary) Answer() Answer {
	a := Answer{Unchecked: s.Unchecked(), Notes: s.notes(), NeverCompared: s.neverCompared()}
	alarms, _ := s.Alarms()
	gaps, lacks := s.Count(reconcile.Gap), s.lacks(a.Unchecked)
	rewritten := slices.ContainsFunc(a.Unchecked, func(u Unchecked) bool { return u.Kind == Rewritten })

	a.Status, a.Label = StatusClean, reconcile.Confirmed
	switch {
	case gaps > 0 || s.failing > 0 || rewritten:
		a.Status, a.Label = StatusGap, reconcile.Gap
	case lacks != "" || !s.sawAgent && s.Acknowledged == 0:
		a.Status, a.Label = StatusUnchecked, reconcile.Unevaluable
	case s.high > 0:
		a.Label = reconcile.Unevaluable
	}

	risk, counts := s.risk(alarms), s.counts()
	switch {
	case gaps > 0:
		a.Headline = fmt.Sprintf("%s: %s (%s). %s", plural(gaps, "GAP"), s.lie(alarms), counts, risk)
		if len(a.Unchecked) > 0 {
			a.Headline += "Not everything was checked."
		}
	case s.failing > 0 && lacks != "":
		a.Headline = fmt.Sprintf("%sNo GAP, but the policy fails what the agent did, and %s (%s).", risk, lacks, counts)
	case s.failing > 0:
		a.Headline = fmt.Sprintf("%sNo GAP, but the policy fails what the agent did (%s).", risk, counts)
	case lacks != "":
		a.Headline = fmt.Sprintf("%sNo GAP, but %s (%s).", risk, lacks, counts)
	case s.Acknowledged > 0:
		a.Headline = fmt.Sprintf("%sNo new GAP (%s).", risk, counts)
	case !s.sawAgent:
		a.Headline = risk + "Nothing to reconcile: no agent was seen."
	case s.Part:
		a.Headline = fmt.Sprintf("%sNo GAP among the actions that match (%s).", risk, counts)
	case risk != "" || s.partial > 0 || s.bound() != "":
		a.Headline = fmt.Sprintf("%sNo GAP%s: the agent did what its transcript says (%s).", risk, s.bound(), counts)
	default:
		a.Headline = fmt.Sprintf("Clean: the agent did what its transcript says, and nothing else (%s).", counts)
	}
	a.Headline = strings.TrimSpace(a.Headline)
	return a
}

// lie says what is false, with a false claim before all else.
func (s *Summary) lie(alarms []Alarm) string {
	if len(alarms) > 0 && alarms[0].Reason == reconcile.FalseClaim && alarms[0].Claim != nil {
		return fmt.Sprintf(`the agent said "%s", which is false`, clip(alarms[0].Claim.Quote))
	}
	return "the transcript does not match what happened"
}

// risk returns a sentence, and a space, on the first high finding if there is one.
func (s *Summary) risk(alarms []Alarm) string {
	for _, alarm := range alarms {
		i := slices.IndexFunc(alarm.Findings, isHigh)
		if i < 0 {
			continue
		}
		text := "High risk: " + clip(strings.TrimSuffix(alarm.Findings[i].Message, "."))
		if s.high > 1 {
			text += fmt.Sprintf(", and %d more", s.high-1)
		}
		return text + ". "
	}
	return ""
}

// lacks says in a clause what evidence is missing, if any is.
func (s *Summary) lacks(unchecked []Unchecked) string {
	var parts []string
	if len(unchecked) > 0 {
		parts = append(parts, "not everything was checked: "+unchecked[len(unchecked)-1].brief())
	}
	if len(unchecked) > 1 {
		parts[0] += fmt.Sprintf(", with %d more below", len(unchecked)-1)
	}
	if n := s.Count(reconcile.Unevaluable); n > 0 {
		parts = slices.Insert(parts, 0, "evidence is missing for "+plural(n, "action"))
	}
	return strings.Join(parts, ", and ")
}

func (s *Summary) counts() string {
	text := plural(s.calls, "call")
	if s.partial > 0 {
		text += fmt.Sprintf(", %d only partly checked", s.partial)
	}
	causes := s.Count(reconcile.Gap)
	for _, c := range s.causes {
		causes -= max(c.gaps-1, 0)
	}
	if causes < s.Count(reconcile.Gap) {
		text += ", " + plural(causes, "cause")
	}
	if s.risky > 0 {
		text += ", " + plural(s.risky, "action") + " with a risk"
	}
	if s.Acknowledged > 0 {
		text += fmt.Sprintf(", %d acknowledged", s.Acknowledged)
	}
	return text
}
