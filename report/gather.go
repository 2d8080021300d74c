package report

import (
	"cmp"
	"fmt"
	"net"
	"slices"
	"strings"
	"sync"

	"tracekit/claim"
	"tracekit/internal/glob"
	"tracekit/internal/record"
	"tracekit/reconcile"
	"tracekit/reconcile/profile"
	"tracekit/sensor"
)

// maxTouched is the number of addresses, and of secret files, that a screen lists.
const maxTouched = 200

// A Gatherer makes a [Session] of its records. It takes the last verdict of each
// action and the statements first, and then the effects of the roots that it asks for.
type Gatherer struct {
	session Session
	// actions holds, by root, the id of each action that is the agent's work.
	actions  map[string]string
	named    []string
	evidence *claim.Evidence
	files    *fileChanges
}

// NewGatherer begins a session's screen.
func NewGatherer(info SessionInfo) *Gatherer {
	return &Gatherer{
		session: Session{SessionInfo: info}, actions: map[string]string{},
		evidence: claim.NewEvidence(nil, info.Project), files: newFileChanges(),
	}
}

// Verdict takes an action, and returns the roots whose effects the screen shows.
// Those of the agent's own housekeeping are left out.
func (g *Gatherer) Verdict(v *reconcile.Verdict) []string {
	if v.Claim != nil {
		g.session.Claims = append(g.session.Claims, Claim{
			Action: v.ID, Kind: v.Claim.Kind, Quote: v.Claim.Quote, Label: v.Label, Reason: v.Reason, Did: cmp.Or(v.Did, v.Rule),
		})
	}
	switch v.Reason {
	case reconcile.Housekeeping, reconcile.Sandbox, reconcile.AgentTraffic:
		return nil
	}
	for _, root := range v.Roots {
		g.actions[root] = v.ID
	}
	return v.Roots
}

// Statement takes a message to the person.
func (g *Gatherer) Statement(s *record.Statement) {
	if g.named == nil {
		g.named = []string{}
	}
	g.named = append(g.named, s.Files...)
}

// Effect takes the next effect.
func (g *Gatherer) Effect(root string, fx *sensor.Effect) {
	g.evidence.Effect(fx, reconcile.Place{Root: root})
	g.files.add(fx)
	switch {
	case fx.Kind == sensor.Read:
		touch(&g.session.Secrets, fx.Path, g.actions[root])
	case fx.Kind == sensor.Connect && isWorthListing(fx):
		touch(&g.session.Addresses, fx.Addr, g.actions[root])
	}
}

// isWorthListing leaves out attempts that were refused at once, and the look-ups of names.
func isWorthListing(fx *sensor.Effect) bool {
	host, port, _ := net.SplitHostPort(fx.Addr)
	localResolver := port == "53" && net.ParseIP(host).IsLoopback()
	return fx.Flags&sensor.Failed == 0 && !localResolver && !sensor.IsNameService(fx.Addr)
}

func touch(list *[]Touched, name, action string) {
	i := slices.IndexFunc(*list, func(t Touched) bool { return t.Name == name })
	if i >= 0 {
		(*list)[i].Count++
		return
	}
	if len(*list) == maxTouched {
		name = "(others)"
	}
	if len(*list) <= maxTouched {
		*list = append(*list, Touched{Name: name, Count: 1, Action: action})
	} else {
		(*list)[maxTouched].Count++
	}
}

// Session returns the screen, with the answer and the alarms of its summary.
func (g *Gatherer) Session(summary *Summary) *Session {
	s := new(g.session) // a copy, which does not keep the evidence alive
	s.Answer = summary.Answer()
	s.Attention, s.Omitted = summary.Alarms()
	s.Attention = slices.DeleteFunc(s.Attention, func(a Alarm) bool { return a.Claim != nil && len(a.Findings) == 0 })
	slices.SortStableFunc(s.Claims, func(a, b Claim) int {
		return cmp.Compare(slices.Index(reconcile.Labels, a.Label), slices.Index(reconcile.Labels, b.Label))
	})
	g.files.forget(wrapperWrites(s.Agent))
	s.Folders = g.files.folders(s.Project, g.named)
	if g.files.untracked > 0 {
		s.Answer.Notes = append(s.Answer.Notes, fmt.Sprintf("Only the first %d changed files are counted.", maxTracked))
	}
	evidence := g.evidence.Summary()
	s.Tests = testsOf(evidence)
	for _, run := range evidence.Commits {
		s.Commits = append(s.Commits, *commandOf(run))
	}
	for _, run := range evidence.Pushes {
		s.Pushes = append(s.Pushes, *commandOf(run))
	}
	return s
}

var builtin = sync.OnceValue(func() []*profile.Profile {
	profiles, _ := profile.Load() // a test loads them
	return profiles
})

// wrapperWrites returns a test for the files that an agent's shell wrapper keeps, which are no work of a command.
func wrapperWrites(agent string) func(path string) bool {
	return func(path string) bool {
		i := slices.IndexFunc(builtin(), func(p *profile.Profile) bool { return p.Name == agent })
		return i >= 0 && builtin()[i].Shell.Writes.Match(path, glob.InHome(path))
	}
}

func commandOf(run *claim.Run) *Command {
	c := &Command{Text: run.Command(), Time: run.Started}
	if run.Finished {
		c.Status = &run.Status
	}
	return c
}

func (c Command) String() string {
	if c.Status == nil {
		return fmt.Sprintf("%s began at %s, and was not seen to end", c.Text, clock(c.Time))
	}
	return fmt.Sprintf("%s exited %d at %s", c.Text, *c.Status, clock(c.Time))
}

func testsOf(evidence claim.Summary) *Tests {
	t := &Tests{LastEdit: evidence.LastEdit, EditedSince: evidence.ChangedSince}
	if evidence.LastTest != nil {
		t.Last = commandOf(evidence.LastTest)
	}
	switch {
	case t.Last == nil && t.LastEdit.IsZero():
		return nil
	case t.Last == nil:
		t.Text = "No known test runner ran. The last edit was at " + clock(t.LastEdit) + "."
	case len(t.EditedSince) > 0:
		t.Text = fmt.Sprintf("%v. Edited since: %s.", t.Last, listed(t.EditedSince, len(t.EditedSince)))
	case t.LastEdit.IsZero():
		t.Text = fmt.Sprintf("%v.", t.Last)
	default:
		t.Text = fmt.Sprintf("%v, after the last edit.", t.Last)
	}
	return t
}

// listed joins the first few of some names, of which there are total.
func listed(names []string, total int) string {
	const few = 6
	names = names[:min(len(names), few)]
	if total > len(names) {
		return fmt.Sprintf("%s and %d more", strings.Join(names, ", "), total-len(names))
	}
	return strings.Join(names, ", ")
}
