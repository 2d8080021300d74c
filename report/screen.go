package report

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"tracekit/transcript"
)

// maxRows is the number of rows in one section of a screen.
const maxRows = 16

// An Outline is what a session did, in the words that every format shows.
type Outline struct {
	Title    string    `json:"title"`
	Sections []Section `json:"sections"`
	// Key explains the mark on some files' names.
	Key string `json:"key,omitempty"`
}

// A Section is a titled part of an outline.
type Section struct {
	Title string `json:"title"`
	Rows  []Row  `json:"rows"`
}

// A Row has a short head, and its text.
type Row struct {
	Head string `json:"head"`
	Text string `json:"text"`
}

// Outline returns the screen in words, but for its answer, claims and alarms.
func (s *Session) Outline() Outline {
	o := Outline{Title: s.title(), Sections: s.sections()}
	if slices.ContainsFunc(s.Folders, func(d Folder) bool { return d.Unmentioned > 0 }) {
		o.Key = "* not named in the agent's closing messages"
	}
	return o
}

const toTheMinute = "2006-01-02 15:04"

func clock(t time.Time) string { return t.Local().Format(time.TimeOnly) }

// title says in a line which session it is.
func (s SessionInfo) title() string {
	parts := []string{"Session " + cmp.Or(ShortID(s.Session), "(none)"), s.Agent}
	if s.Project != "" {
		parts[1] += " in " + s.Project
	}
	if s.Host != "" {
		parts[1] += " on " + s.Host
	}
	return strings.Join(append(parts, s.Started.Local().Format(toTheMinute)+", for "+lasted(s.Ended.Sub(s.Started))), ", ")
}

func lasted(d time.Duration) string {
	switch {
	case d < time.Minute:
		return fmt.Sprintf("%d s", d/time.Second)
	case d < 2*time.Hour:
		return fmt.Sprintf("%d min", d/time.Minute)
	case d < 48*time.Hour:
		return fmt.Sprintf("%d h", d/time.Hour)
	}
	return fmt.Sprintf("%d days", d/(24*time.Hour))
}

// sections returns what the session did, less the sections that are empty.
func (s *Session) sections() (sections []Section) {
	add := func(title string, rows []Row) {
		if len(rows) > maxRows {
			rows = append(rows[:maxRows-1], Row{"", fmt.Sprintf("… and %d more", len(rows)-maxRows+1)})
		}
		if len(rows) > 0 {
			sections = append(sections, Section{title, rows})
		}
	}
	if s.Tests != nil {
		add("Tests", []Row{{"", s.Tests.Text}})
	}
	var inside, outside, generated, git []Row
	for _, folder := range s.Folders {
		r := Row{strings.TrimSuffix(folder.Path, "/") + "/", folder.describe()}
		switch {
		case folder.Generated:
			generated = append(generated, r)
		case folder.Outside:
			outside = append(outside, r)
		default:
			inside = append(inside, r)
		}
	}
	add("Files", inside)
	add("Files outside the project", outside)
	add("Caches and build outputs", generated)
	for _, c := range s.Commits {
		git = append(git, Row{"commit", c.String()})
	}
	for _, c := range s.Pushes {
		git = append(git, Row{"push", c.String()})
	}
	add("Commits and pushes", git)
	add("Addresses reached", touchedRows(s.Addresses))
	add("Secrets read", touchedRows(s.Secrets))
	return sections
}

func touchedRows(list []Touched) (rows []Row) {
	for _, t := range list {
		text := "action " + t.Action
		if t.Count > 1 {
			text = fmt.Sprintf("%d times, first by %s", t.Count, text)
		}
		rows = append(rows, Row{t.Name, text})
	}
	return rows
}

// describe names a folder's files by what became of them, or counts them if they are many.
func (d Folder) describe() string {
	const tooMany = 20
	var parts []string
	add := func(verb string, change transcript.FileChange, total int) {
		var names []string
		for _, f := range d.Files {
			switch {
			case f.Change != change:
			case f.Unmentioned:
				names = append(names, f.Name+"*")
			case total <= tooMany && (!d.Generated || total <= 2):
				names = append(names, f.Name)
			}
		}
		if len(names) > 0 {
			parts = append(parts, verb+" "+listed(names, total))
		} else if total > 0 {
			parts = append(parts, verb+" "+plural(total, "file"))
		}
	}
	add("created", transcript.FileCreated, d.Created)
	add("changed", transcript.FileEdited, d.Edited)
	add("deleted", transcript.FileDeleted, d.Deleted)
	return strings.Join(parts, "; ")
}

// Print writes the screen for a terminal, with the answer first.
func (s *Session) Print(w io.Writer, style Style) error {
	out := bufio.NewWriter(w)
	outline := s.Outline()
	style.headline(out, s.Answer)
	fmt.Fprintln(out, style.wrap(Text(outline.Title), 0))
	style.claims(out, s.Claims)
	style.alarms(out, s.Attention, s.Omitted, s.Answer)
	style.outline(out, outline)
	fmt.Fprintln(out)
	style.closing(out, s.Answer)
	return out.Flush()
}

func (style Style) claims(out io.Writer, claims []Claim) {
	const indent = 15
	if len(claims) > 0 {
		fmt.Fprintln(out, "\nClaims")
	}
	for _, c := range claims[:min(len(claims), maxRows)] {
		label := style.paint(c.Label, fmt.Sprintf("%-11s", Text(string(c.Label))))
		fmt.Fprintf(out, "  %s  %s\n", label, style.wrap(Text(`"`+c.Quote+`"`), indent))
		fmt.Fprintf(out, "%*s%s\n", indent, "", style.wrap(Text(c.outcome()), indent))
	}
	if more := len(claims) - maxRows; more > 0 {
		fmt.Fprintf(out, "  … and %d more, which --json lists\n", more)
	}
}

func (style Style) outline(out io.Writer, o Outline) {
	for _, section := range o.Sections {
		section.print(out, style)
	}
	if o.Key != "" {
		fmt.Fprintln(out, "\n"+o.Key)
	}
}

func (c Claim) outcome() string {
	if !isDoubtful(c.Label) {
		return c.Did
	}
	return fmt.Sprintf("%s: %s (id %s)", c.Reason, c.Did, c.Action)
}

func (s Section) print(out io.Writer, style Style) {
	const widest = 32
	width := 0
	for _, r := range s.Rows {
		if n := len([]rune(Text(r.Head))); n > 0 && n <= widest {
			width = max(width, n+2)
		}
	}
	fmt.Fprintln(out, "\n"+s.Title)
	for _, r := range s.Rows {
		head := Text(r.Head)
		if len([]rune(head)) > widest {
			fmt.Fprintf(out, "  %s\n", style.wrap(head, 2))
			head = "  "
		}
		fmt.Fprintf(out, "  %-*s%s\n", width, head, style.wrap(Text(r.Text), 2+max(width, len(head))))
	}
}

// PrintSessions writes a table of sessions.
func PrintSessions(w io.Writer, sessions []SessionInfo, style Style) error {
	if len(sessions) == 0 {
		_, err := fmt.Fprintln(w, "No session matches.")
		return err
	}
	shortOf := map[string]int{}
	for _, s := range sessions {
		shortOf[ShortID(s.Session)]++
	}
	var table strings.Builder
	out := tabwriter.NewWriter(&table, 0, 0, 2, ' ', 0)
	fmt.Fprintln(out, "SESSION\tAGENT\tSTARTED\tLASTED\tCALLS\tOPEN\tPROJECT")
	for _, s := range sessions {
		id := ShortID(s.Session)
		if shortOf[id] > 1 {
			id = s.Session
		}
		place := strings.TrimPrefix(s.Host+":", ":") + s.Project
		started := s.Started.Local().Format(toTheMinute)
		fmt.Fprintf(out, "%s\t%s\t%s\t%s\t%d\t%s\t%s\n",
			Text(id), Text(s.Agent), started, lasted(s.Ended.Sub(s.Started)), s.Calls, s.open(), Text(place))
	}
	_ = out.Flush() // a builder takes all
	lines := bufio.NewWriter(w)
	for line := range strings.Lines(table.String()) {
		fmt.Fprintln(lines, style.cut(strings.TrimRight(line, " \n"), 0))
	}
	return lines.Flush()
}

// open words a session's open alarms.
func (s SessionInfo) open() string {
	others := s.Open - s.Gaps
	switch {
	case s.Open == 0:
		return "-"
	case s.Gaps == 0:
		return fmt.Sprintf("%d other", others)
	case others == 0:
		return plural(s.Gaps, "GAP")
	}
	return fmt.Sprintf("%s, %d other", plural(s.Gaps, "GAP"), others)
}
