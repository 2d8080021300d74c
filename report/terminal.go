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

// Labels are the four labels, the most urgent first.
var Labels = []reconcile.Label{reconcile.Gap, reconcile.Unevaluable, reconcile.Confirmed, reconcile.None}

// Terminal prints the answer, then each notable action, then the counts.
func Terminal(w io.Writer, s *Summary, style Style) error {
	out := bufio.NewWriter(w)
	answer, label := s.Answer()
	fmt.Fprintln(out, style.paint(label, style.wrap(answer, 0)))
	notable := s.Notable()
	for _, label := range Labels {
		for i := range notable {
			if notable[i].Label == label {
				fmt.Fprint(out, "\n", style.Verdict(&notable[i]))
			}
		}
	}
	fmt.Fprintln(out)
	for _, label := range Labels {
		reasons := s.reasons(label)
		var parts []string
		for _, reason := range slices.Sorted(maps.Keys(reasons)) {
			parts = append(parts, fmt.Sprintf("%s %d", reason, reasons[reason]))
		}
		line := fmt.Sprintf("%s %5d  %s", style.paint(label, fmt.Sprintf("%-11s", label)), s.Count(label), style.wrap(Text(strings.Join(parts, ", ")), 19))
		fmt.Fprintln(out, strings.TrimRight(line, " "))
	}
	if s.Outside > 0 {
		fmt.Fprintf(out, "Not judged: %s made outside the watched time.\n", plural(s.Outside, "call"))
	}
	return out.Flush()
}

// Verdict returns one action as a heading and its "said" and "did" lines.
func (style Style) Verdict(v *reconcile.Verdict) string {
	return style.verdict(v, v.Label == reconcile.Gap || v.Label == reconcile.Unevaluable)
}

// Effect returns one effect as a phrase, cut to fit a line after indent columns.
func (style Style) Effect(fx *sensor.Effect, indent int) string {
	text := Text(reconcile.Describe(fx))
	if fx.Count > 1 {
		text += fmt.Sprintf(" (%d times)", fx.Count)
	}
	return style.cut(text, indent)
}

func (style Style) verdict(v *reconcile.Verdict, why bool) string {
	var b strings.Builder
	heading := strings.Join(slices.DeleteFunc([]string{v.Time.Local().Format(time.DateTime), v.Agent, v.Call, "id " + v.ID},
		func(s string) bool { return s == "" }), "  ")
	title, gap := Text(string(v.Label)+" "+string(v.Reason)), "  "
	if style.Width > 0 && len(title)+2+len(heading) > style.Width {
		gap, heading = "\n  ", style.wrap(Text(heading), 2)
	} else {
		heading = Text(heading)
	}
	fmt.Fprintf(&b, "%s%s%s\n", style.paint(v.Label, title), gap, heading)
	line := func(name, text string) {
		if text != "" {
			fmt.Fprintf(&b, "  %-5s %s\n", name, style.wrap(Text(text), 8))
		}
	}
	if v.Said == "" && v.Did == "" {
		line("what", v.Summary)
	}
	line("said", v.Said)
	line("did", v.Did)
	if why {
		line("why", v.Rule)
	}
	for _, f := range v.Findings {
		line("risk", f.Rule+": "+f.Message)
		for _, clause := range f.Clauses[:min(len(f.Clauses), 3)] {
			line("", clause)
		}
	}
	return b.String()
}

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
const maxLines = 3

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
		lines, runes = append(lines, string(runes[:end])), runes[end:]
	}
	return strings.Join(append(lines, style.cut(string(runes), indent)), "\n"+strings.Repeat(" ", indent))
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
