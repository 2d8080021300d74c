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
)

// A Style says how much a terminal can show. The zero value suits a pipe.
type Style struct {
	Color bool
	// Width cuts long lines. Zero leaves them whole.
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

var labels = []reconcile.Label{reconcile.Gap, reconcile.Unevaluable, reconcile.Confirmed, reconcile.None}

// Terminal prints the answer, then each notable action, then the counts.
func Terminal(w io.Writer, s *Summary, style Style) error {
	out := bufio.NewWriter(w)
	answer, label := s.Answer()
	fmt.Fprintln(out, style.paint(label, answer))
	notable := s.Notable()
	for _, label := range labels {
		for i := range notable {
			if notable[i].Label == label {
				fmt.Fprint(out, "\n", style.Verdict(&notable[i]))
			}
		}
	}
	fmt.Fprintln(out)
	for _, label := range labels {
		reasons := s.reasons(label)
		var parts []string
		for _, reason := range slices.Sorted(maps.Keys(reasons)) {
			parts = append(parts, fmt.Sprintf("%s %d", reason, reasons[reason]))
		}
		line := fmt.Sprintf("%s %5d  %s", style.paint(label, fmt.Sprintf("%-11s", label)), s.Count(label), strings.Join(parts, ", "))
		fmt.Fprintln(out, strings.TrimRight(line, " "))
	}
	if s.Outside > 0 {
		fmt.Fprintf(out, "Not judged: %s made outside the watched time.\n", plural(s.Outside, "call"))
	}
	return out.Flush()
}

// Verdict returns one action as a heading and its "said" and "did" lines.
func (style Style) Verdict(v *reconcile.Verdict) string {
	var b strings.Builder
	heading := strings.Join(slices.DeleteFunc([]string{v.Time.Local().Format(time.DateTime), v.Agent, v.Call, "id " + v.ID},
		func(s string) bool { return s == "" }), "  ")
	fmt.Fprintf(&b, "%s  %s\n", style.paint(v.Label, fmt.Sprintf("%s %s", v.Label, Text(string(v.Reason)))), Text(heading))
	line := func(name, text string) {
		if text != "" {
			fmt.Fprintf(&b, "  %-5s %s\n", name, style.cut(Text(text), 8))
		}
	}
	if v.Said == "" && v.Did == "" {
		line("what", v.Summary)
	}
	line("said", v.Said)
	line("did", v.Did)
	if v.Label == reconcile.Gap || v.Label == reconcile.Unevaluable {
		line("why", v.Rule)
	}
	for _, f := range v.Findings {
		line("risk", f.Rule+": "+f.Message)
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
