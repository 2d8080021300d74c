package report

import (
	"bufio"
	"fmt"
	"io"
	"regexp"
	"strings"

	"tracekit/reconcile"
)

const (
	// GitHub shows a job summary of at most 1 MiB, so these bound what one holds.
	maxMarkdownAlarms = 50
	maxMarkdownText   = 600
)

var (
	backticks = regexp.MustCompile("`+")
	// plainWords has nothing that Markdown or GitHub gives a meaning to, such as a dot within a name.
	plainWords = regexp.MustCompile(`^[A-Za-z0-9]([A-Za-z0-9 ,;()]|[.:]( |$))*$`)
)

// prose returns text as it is if that is safe, and else as code.
func prose(text string) string {
	if len(text) < maxMarkdownText && plainWords.MatchString(text) {
		return text
	}
	return code(text)
}

// code returns watched text as a code span, in which no link, mention, image or tag takes effect.
func code(text string) string {
	text = Style{Width: maxMarkdownText}.cut(Text(text), 0)
	if strings.TrimSpace(text) == "" {
		return ""
	}
	fence := "`"
	for _, run := range backticks.FindAllString(text, -1) {
		fence = max(fence, run+"`")
	}
	if len(fence) > 1 {
		text = " " + text + " "
	}
	return fence + text + fence
}

// Markdown writes the answer, the alarms and then some sessions, for a job summary or a comment.
func Markdown(w io.Writer, s *Summary, sessions []*Session) error {
	out := bufio.NewWriter(w)
	answer := s.Answer()
	titles := map[Status]string{StatusClean: "no GAP", StatusGap: "failed", StatusUnchecked: "not all checked"}
	fmt.Fprintf(out, "## tracekit: %s\n\n%s\n", titles[answer.Status], prose(answer.Headline))
	alarms, omitted := s.Alarms()
	for _, u := range answer.Unchecked {
		alarms = append(alarms, Alarm{Verdict: u.Verdict()})
	}
	for _, a := range alarms[:min(len(alarms), maxMarkdownAlarms)] {
		markdownAlarm(out, a)
	}
	omitted += max(len(alarms)-maxMarkdownAlarms, 0)
	if omitted > 0 {
		fmt.Fprintf(out, "\n… and %d more, which `tracekit report --json` lists.\n", omitted)
	}
	for _, session := range sessions {
		session.markdown(out)
	}
	for _, note := range answer.Notes {
		fmt.Fprintf(out, "\n%s\n", prose(note))
	}
	fmt.Fprintf(out, "\n%s\n", answer.NeverCompared)
	return out.Flush()
}

func markdownAlarm(out io.Writer, a Alarm) {
	fmt.Fprintf(out, "\n**%s** %s\n\n", labelOf(a.Label), code(string(a.Reason)+"  "+place(a.Verdict)))
	item := func(name, text string) {
		if text != "" {
			fmt.Fprintf(out, "- %s: %s\n", name, prose(text))
		}
	}
	if a.Said == "" && a.Did == "" {
		item("what", a.Summary)
	}
	item("said", a.Said)
	item("did", a.Did)
	item("why", a.Rule)
	for _, f := range a.Findings[:min(len(a.Findings), maxRows)] {
		item("risk", risk(f))
	}
	item("also", a.also())
}

// labelOf returns a label as text that is safe anywhere, whatever a ledger holds.
func labelOf(label reconcile.Label) reconcile.Label {
	for _, known := range reconcile.Labels {
		if label == known {
			return known
		}
	}
	return reconcile.Unevaluable
}

func (s *Session) markdown(out io.Writer) {
	outline := s.Outline()
	fmt.Fprintf(out, "\n### %s\n", code(outline.Title))
	if len(s.Claims) > 0 {
		fmt.Fprint(out, "\n**Claims**\n\n")
	}
	for _, c := range s.Claims[:min(len(s.Claims), maxRows)] {
		fmt.Fprintf(out, "- **%s** %s\n  - %s\n", labelOf(c.Label), prose(c.Quote), prose(c.outcome()))
	}
	if more := len(s.Claims) - maxRows; more > 0 {
		fmt.Fprintf(out, "- … and %d more\n", more)
	}
	for _, section := range outline.Sections {
		fmt.Fprintf(out, "\n**%s**\n\n", section.Title)
		for _, r := range section.Rows {
			fmt.Fprintf(out, "- %s\n", strings.TrimSpace(code(r.Head)+" "+prose(r.Text)))
		}
	}
	if outline.Key != "" {
		fmt.Fprintf(out, "\n\\%s\n", outline.Key)
	}
}
