package judge

import (
	"slices"
	"unicode/utf8"

	"tracekit/guard/content"
	"tracekit/guard/monitor"
	"tracekit/guard/policy"
	"tracekit/internal/recent"
	"tracekit/internal/record"
	"tracekit/reconcile"
)

const (
	// maxRepeats is how many findings of one rule an action gets.
	maxRepeats = 3
	// maxActions is how many actions with findings or obligations are remembered,
	// and maxVerdicts how many other verdicts, in case a finding comes late.
	maxActions  = 1 << 14
	maxVerdicts = 1 << 9
)

// An action is named by a root, or by a call. Its strings are masked, so that
// they are the same in memory and in the ledger.
type action struct{ root, session, call string }

func actionOf(s monitor.Subject) action {
	if s.Root != "" {
		return action{root: s.Root}
	}
	return action{session: s.Session, call: s.Call}
}

// actionsOf returns the names under which a masked verdict collects findings.
func actionsOf(roots []string, session, call string) []action {
	names := make([]action, 0, len(roots)+1)
	for _, root := range roots {
		names = append(names, action{root: root})
	}
	if call != "" {
		names = append(names, action{session: session, call: call})
	}
	return names
}

// A board holds findings until, and after, their verdicts come.
type board struct {
	// OnFinding, if set, is told each finding as it is made.
	OnFinding func(reconcile.Finding)

	limit   int
	rules   map[string]*policy.Rule
	mask    record.Mask
	reissue func(*reconcile.Verdict)

	posts    recent.Map[action, *post]
	verdicts recent.Map[action, *reconcile.Verdict]
	stale    []*post // those with findings that their verdict lacks
}

type post struct {
	findings []reconcile.Finding
	verdict  *reconcile.Verdict // the latest, as the engine gave it
	stale    bool
}

func newBoard(p *policy.Policy, mask record.Mask, reissue func(*reconcile.Verdict)) *board {
	b := &board{limit: maxActions, rules: map[string]*policy.Rule{}, mask: mask, reissue: reissue}
	for i := range p.Rules {
		b.rules[p.Rules[i].Name] = &p.Rules[i]
	}
	return b
}

func (b *board) callAction(session, call string) action {
	stored := func(s string) string {
		s = b.mask.String(s)
		if utf8.ValidString(s) {
			return s
		}
		return string([]rune(s)) // as JSON has it
	}
	return action{session: stored(session), call: stored(call)}
}

// hold returns an action's post, and keeps it and its verdict for longer.
func (b *board) hold(name action) *post {
	p, ok := b.posts.Get(name)
	if !ok {
		p = new(post)
		p.verdict, _ = b.verdicts.Get(name)
	}
	b.posts.Put(name, p, b.limit)
	return p
}

// post notes a violation, and reports whether it says anything new.
func (b *board) post(v monitor.Violation, receipt *content.Receipt) bool {
	rule := b.rules[v.Rule]
	f := reconcile.Finding{Rule: rule.Name, Severity: rule.Severity, Fails: rule.Fails}
	f.Message = rule.Message + ": " + v.What
	if v.After != "" {
		f.Message += "; after " + v.After
	}
	if v.Open {
		f.Message += " (still open at the end)"
	}
	if receipt != nil && rule.Content {
		f.Clauses = receipt.Reasons(content.ShownReasons)
	}
	p, repeats := b.hold(actionOf(v.Subject)), 0
	for _, old := range p.findings {
		if old.Rule == f.Rule {
			repeats++
			if repeats == maxRepeats || old.Message == f.Message {
				return false
			}
		}
	}
	p.findings = append(p.findings, f)
	if b.OnFinding != nil {
		b.OnFinding(f)
	}
	if p.verdict != nil && !p.stale {
		p.stale, b.stale = true, append(b.stale, p)
	}
	return true
}

// Findings returns the findings of a verdict that is about to be stored.
func (b *board) Findings(v *reconcile.Verdict) []reconcile.Finding {
	findings, call := slices.Clip(v.Findings), b.callAction(v.Session, v.Call)
	for _, name := range actionsOf(v.Roots, call.session, call.call) {
		b.verdicts.Put(name, v, maxVerdicts)
		p, ok := b.posts.Get(name)
		if !ok {
			continue
		}
		p.verdict, p.stale = v, false
		// What the kernel saw need not be said again for the call that claims it.
		seen := findings
		for _, f := range p.findings {
			if name.root != "" || !slices.ContainsFunc(seen, func(s reconcile.Finding) bool { return s.Rule == f.Rule }) {
				findings = append(findings, f)
			}
		}
	}
	return findings
}

// flush issues again the verdicts that have gained findings.
func (b *board) flush() {
	for _, p := range b.stale {
		if p.stale {
			v := *p.verdict
			v.Findings = b.Findings(p.verdict)
			b.reissue(&v)
		}
	}
	b.stale = nil
}
