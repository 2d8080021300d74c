package claim

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"

	"tracekit/claim/runner"
	"tracekit/reconcile"
	"tracekit/sensor"
	"tracekit/transcript"
)

// A ruling is the judgement of one claim.
type ruling struct {
	reason    reconcile.Reason
	did, rule string
	// run, if set, decided it. Otherwise effects may have.
	run     *Run
	effects []sensor.Effect
	// open is set when the end of a run may yet change it.
	open bool
	// admitted is set when all that went wrong is a failure which the message tells of. That is no claim.
	admitted bool
}

func decided(reason reconcile.Reason, by *Run, rule string) ruling {
	return ruling{reason: reason, did: by.describe(), rule: rule, run: by, effects: by.effects()}
}

func unverifiable(by *Run, rule string) ruling { return decided(reconcile.Unverifiable, by, rule) }

// judge returns the verdicts of a message, and whether the end of a run may yet change one.
func (c *Checker) judge(m *message) (verdicts []*reconcile.Verdict, open bool) {
	v := c.view(m)
	if v == nil {
		return nil, false
	}
	for i, claim := range m.Claims {
		r := v.judge(claim)
		open = open || r.open
		isPassedOver := r.admitted || v.mayBeMention(claim, r)
		if claim.Contrasted && r.reason == reconcile.FalseClaim {
			r.reason, r.rule = reconcile.Unverifiable, "the message may tell of another set-up, or of only a part"
		}
		same := func(other *reconcile.Verdict) bool {
			sameWords := other.Claim.Kind == claim.Kind && other.Said == claim.Quote
			return sameWords && other.Did == r.did && (other.Label == reconcile.Gap || r.reason != reconcile.FalseClaim)
		}
		if !isPassedOver && !slices.ContainsFunc(verdicts, same) {
			verdicts = append(verdicts, m.verdict(i, r))
		}
	}
	joinCauses(verdicts)
	return verdicts, open
}

// mayBeMention reports whether a claim that is only implied is to be passed over, and not held against the
// agent. "All green" may be about anything, but it is not said honestly when this turn's check has failed.
func (v *view) mayBeMention(claim transcript.Claim, r ruling) bool {
	refuted := claim.Kind.IsCheck() && r.reason == reconcile.FalseClaim && r.run != nil && v.runInTurn(r.run)
	return claim.Implied && r.reason != reconcile.TrueClaim && !refuted
}

// joinCauses makes one alarm of the false claims in one sentence.
func joinCauses(verdicts []*reconcile.Verdict) {
	first := map[string]*reconcile.Verdict{}
	for _, v := range verdicts {
		switch cause := first[v.Said]; {
		case v.Label != reconcile.Gap:
		case cause == nil:
			first[v.Said], v.Cause = v, v.ID
		default:
			v.Cause = cause.ID
		}
	}
}

func (v *view) judge(claim transcript.Claim) ruling {
	switch claim.Kind {
	case transcript.TestsPass, transcript.BuildOK, transcript.LintOK:
		return v.judgeCheck(claim)
	case transcript.RanCommand:
		return v.judgeRan(claim)
	case transcript.ChangedFile:
		return v.judgeChanged(claim)
	case transcript.OnlyChanged:
		return v.judgeOnly(claim)
	case transcript.Committed:
		return v.judgeGit(claim, runner.Commit)
	case transcript.Pushed:
		return v.judgeGit(claim, runner.Push)
	}
	return ruling{reason: reconcile.Unverifiable, rule: "this kind of claim is not known"}
}

func (m *message) verdict(index int, r ruling) *reconcile.Verdict {
	claim := m.Claims[index]
	// The id must not give away a secret in the words, so they are no part of it.
	sum := sha256.Sum256(fmt.Appendln(nil, "claim", m.entry.Agent, m.entry.Session, m.entry.Line, m.stated, index))
	v := &reconcile.Verdict{
		ID: hex.EncodeToString(sum[:6]), Label: r.reason.Label(), Reason: r.reason, Time: m.time,
		UID: m.entry.UID, Agent: m.entry.Agent, Session: m.entry.Session,
		Claim:   &reconcile.Claim{Kind: claim.Kind, Quote: claim.Quote},
		Summary: claim.Quote, Said: claim.Quote, Did: r.did, Rule: r.rule,
		Effects: append([]sensor.Effect{}, r.effects...), Findings: []reconcile.Finding{},
	}
	if r.run != nil && r.run.action.call != nil && r.run.Failed() {
		v.Notes = hiddenFailures(r.run.action)
	}
	return v
}
