package report

import (
	"bufio"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"golang.org/x/term"

	"tracekit/reconcile"
	"tracekit/sensor"
)

// A Style says how much a terminal can show. The zero value suits a pipe.
type Style struct {
	Color bool
	// Width wraps and cuts long lines. Zero leaves them whole.
	Width int
}

// StyleFor returns the style that suits w.
func StyleFor(w io.Writer) Style {
	f, ok := w.(interface{ Fd() uintptr })
	if !ok {
		return Style{}
	}
	width, _, err := term.GetSize(int(f.Fd()))
	if err != nil {
		return Style{}
	}
	return Style{Color: os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb", Width: width}
}

// Terminal prints the answer, each alarm, what was not checked, what some sessions did, and the counts.
func Terminal(w io.Writer, s *Summary, style Style, sessions ...*Session) error {
	out := bufio.NewWriter(w)
	answer := s.Answer()
	alarms, omitted := s.Alarms()
	style.headline(out, answer)
	style.alarms(out, alarms, omitted, answer)
	for _, session := range sessions {
		outline := session.Outline()
		fmt.Fprintln(out, "\n"+style.wrap(Text(outline.Title), 0))
		isAlarm := func(c Claim) bool { return isDoubtful(c.Label) }
		style.claims(out, slices.DeleteFunc(slices.Clone(session.Claims), isAlarm))
		style.outline(out, outline)
	}
	fmt.Fprintln(out)
	style.counts(out, s)
	style.closing(out, answer)
	return out.Flush()
}

func (style Style) headline(out io.Writer, answer Answer) {
	fmt.Fprintln(out, style.paint(answer.Label, style.wrap(Text(answer.Headline), 0)))
}

func (style Style) alarms(out io.Writer, alarms []Alarm, omitted int, answer Answer) {
	for _, alarm := range alarms {
		fmt.Fprint(out, "\n", style.Verdict(alarm.Verdict))
		fmt.Fprint(out, style.field("also", alarm.also()))
	}
	if omitted > 0 {
		fmt.Fprintf(out, "\n… and %d more, which \"tracekit report --json\" lists.\n", omitted)
	}
	if len(answer.Unchecked) > 0 {
		fmt.Fprintln(out, "\n"+style.paint(reconcile.Unevaluable, "Not checked"))
	}
	for _, u := range answer.Unchecked {
		fmt.Fprintf(out, "  %s  id %s\n", Text(u.When()), u.ID())
		fmt.Fprintf(out, "    %s\n", style.wrap(Text(u.What), 4))
	}
}

func (style Style) counts(out io.Writer, s *Summary) {
	for _, label := range reconcile.Labels {
		var parts []string
		for _, reason := range slices.Sorted(maps.Keys(s.reasons)) {
			if count := s.reasons[reason]; reason.Label() == label && count > 0 {
				parts = append(parts, fmt.Sprintf("%s %d", reason, count))
			}
		}
		name := style.paint(label, fmt.Sprintf("%-11s", label))
		line := fmt.Sprintf("%s %5d  %s", name, s.Count(label), style.wrap(Text(strings.Join(parts, ", ")), 19))
		fmt.Fprintln(out, strings.TrimRight(line, " "))
	}
}

func (style Style) closing(out io.Writer, answer Answer) {
	for _, note := range answer.Notes {
		fmt.Fprintln(out, style.wrap(Text(note), 0))
	}
	fmt.Fprintln(out, style.paint(reconcile.None, style.wrap(Text(answer.NeverCompared), 0)))
}

// maxNotes is the number of a verdict's notes that are shown outside its explanation.
const maxNotes = 2

// Verdict returns one action as a heading and its "said" and "did" lines.
func (style Style) Verdict(v *reconcile.Verdict) string {
	shown := *v
	if v.Label == reconcile.Confirmed && len(v.Findings) > 0 && v.Did == "ran "+v.Summary {
		shown.Said = "" // it is the same again
	}
	text := style.heading(v) + style.account(&shown)
	if v.Label == reconcile.Gap || v.Label == reconcile.Unevaluable {
		text += style.field("why", v.Rule)
		for _, note := range v.Notes[:min(len(v.Notes), maxNotes)] {
			text += style.field("note", note)
		}
	}
	return text + style.findings(v)
}

// Effect returns one effect as a phrase, cut to fit a line after indent columns.
func (style Style) Effect(fx *sensor.Effect, indent int) string {
	text := Text(reconcile.Describe(fx))
	if fx.Count > 1 {
		text += fmt.Sprintf(" (%d times)", fx.Count)
	}
	return style.cut(text, indent)
}

// account returns what was said and what was done.
func (style Style) account(v *reconcile.Verdict) string {
	if v.Said == "" && v.Did == "" {
		return style.field("what", v.Summary)
	}
	return style.field("said", v.Said) + style.field("did", v.Did)
}

func (style Style) findings(v *reconcile.Verdict) (text string) {
	for _, f := range v.Findings {
		text += style.field("risk", risk(f))
		for _, clause := range f.Clauses[:min(len(f.Clauses), 3)] {
			text += style.field("", clause)
		}
	}
	return text
}

func risk(f reconcile.Finding) string {
	if f.Action != "" {
		return fmt.Sprintf("%s: %s (%s; see action %s)", f.Rule, f.Message, f.Severity, f.Action)
	}
	return fmt.Sprintf("%s: %s (%s)", f.Rule, f.Message, f.Severity)
}

// place says when an action was, whose it was and what its ids are.
func place(v *reconcile.Verdict) string {
	parts := []string{"", v.Host, v.Agent, v.Call, "id " + v.ID}
	if !v.Time.IsZero() {
		parts[0] = localTime(v.Time)
	}
	if v.Session != "" {
		parts = append(parts, "session "+ShortID(v.Session))
	}
	return strings.Join(slices.DeleteFunc(parts, func(s string) bool { return s == "" }), "  ")
}

func (style Style) heading(v *reconcile.Verdict) string {
	heading := Text(place(v))
	title, gap := Text(string(v.Label)+" "+string(v.Reason)), "  "
	if style.Width > 0 && len(title)+len(gap)+len(heading) > style.Width {
		gap, heading = "\n  ", style.wrap(heading, 2)
	}
	return style.paint(v.Label, title) + gap + heading + "\n"
}

// field returns one named line of an action, or nothing if there is no text.
func (style Style) field(name, text string) string {
	if text == "" {
		return ""
	}
	return fmt.Sprintf("  %-5s %s\n", name, style.wrap(Text(text), 8))
}

// ShortID returns enough of a session's id for --session. Some agents begin
// their ids with the time, so it takes the first two groups of a UUID.
func ShortID(session string) string {
	const length = 13
	runes := []rune(session)
	return string(runes[:min(len(runes), length)])
}

func localTime(t time.Time) string { return t.Local().Format(time.DateTime) }

func (style Style) paint(label reconcile.Label, text string) string {
	if !style.Color {
		return text
	}
	code := "2"
	switch label {
	case reconcile.Gap:
		code = "1;31"
	case reconcile.Unevaluable:
		code = "1;33"
	case reconcile.Confirmed:
		code = "1;32"
	}
	return "\x1b[" + code + "m" + text + "\x1b[0m"
}

// maxLines is the number of lines that one long text may take.
const maxLines = 4

// wrap breaks text into lines that fit after indent columns.
func (style Style) wrap(text string, indent int) string {
	room, runes := style.Width-indent, []rune(text)
	var lines []string
	for room > 1 && len(runes) > room && len(lines) < maxLines-1 {
		end := room
		for end > room/2 && runes[end-1] != ' ' {
			end--
		}
		if end == room/2 {
			end = room
		}
		lines, runes = append(lines, strings.TrimSuffix(string(runes[:end]), " ")), runes[end:]
	}
	if room > 1 && len(runes) > room { // two long commands often differ only at their ends
		runes = append([]rune("…"), runes[len(runes)-room+1:]...)
	}
	return strings.Join(append(lines, string(runes)), "\n"+strings.Repeat(" ", indent))
}

func (style Style) cut(text string, indent int) string {
	room := style.Width - indent
	if runes := []rune(text); room > 1 && len(runes) > room {
		return string(runes[:room-1]) + "…"
	}
	return text
}

// Text makes watched text safe for one line of a terminal: control characters
// and invisible ones become escapes.
func Text(s string) string {
	var b strings.Builder
	for _, r := range s {
		if unicode.IsPrint(r) {
			b.WriteRune(r)
			continue
		}
		quoted := strconv.QuoteRune(r)
		b.WriteString(quoted[1 : len(quoted)-1])
	}
	return b.String()
}
