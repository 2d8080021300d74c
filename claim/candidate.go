package claim

import (
	"cmp"
	"path"
	"slices"

	"tracekit/claim/runner"
	"tracekit/reconcile"
	"tracekit/sensor"
	"tracekit/transcript"
)

// This file judges a check that no known run is for, by the runs that may yet have been it.

// judgeByCandidates rules on a claim that no known run is for. If every run that
// may have been its check failed, it is false whichever that was.
func (c *check) judgeByCandidates() ruling {
	candidates := keep(c.runs, c.mayHaveBeen)
	doubt := cmp.Or(c.doubt(sensor.Exec), c.unseenWork(checkWords))
	if len(candidates) == 0 {
		return c.nothingRan(doubt)
	}
	last := lastOf(candidates)
	if doubt != "" || c.Qualified || c.Partial || len(candidates) > maxWeighed {
		return unverifiable(last, mayBeIt)
	}
	for _, r := range slices.Backward(candidates) {
		outdated := r != last && last.repeats(r) && len(c.changedSince(r)) > 0
		if !outdated && !c.failedAsCheck(r) {
			return unverifiable(r, mayBeIt)
		}
	}
	r := c.refuted(last, candidates)
	if r.reason == reconcile.FalseClaim {
		r.rule = "every run that may have been it failed"
	}
	return r
}

// nothingRan rules on a claim for which no run is a candidate.
func (c *check) nothingRan(doubt string) ruling {
	if doubt != "" {
		return ruling{reason: reconcile.Unverifiable, did: "no " + c.noun() + " was seen", rule: doubt}
	}
	did := "no " + c.noun() + " took place"
	if len(c.files) == 0 && oneTest.MatchString(c.Quote) {
		return ruling{reason: reconcile.Unverifiable, did: did, rule: mayDescribe}
	}
	if c.pinned {
		did = "no such " + c.noun() + " took place"
	}
	return ruling{reason: reconcile.FalseClaim, did: did, rule: "nothing that ran in this session could have been it"}
}

const (
	mayDescribe = "the session changed nothing, so this may describe how things stand"
	mayBeIt     = "this may have been it, and its status does not say"
)

// failedAsCheck reports whether a candidate failed in such a way that, if it was the check, the check failed.
func (c *check) failedAsCheck(r *Run) bool {
	switch {
	case !r.Failed(), r.inner.Has(runner.Unknown): // what it started may have passed
		return false
	case c.Kind != transcript.BuildOK:
		return r.Has(c.jobs...) || !r.Shows(c.jobs...)
	case r.Shows(runner.Build):
		// It may be only the tests that do not compile, unless those are said to pass.
		return r.miscompiled && !r.mayHaveBuilt() && c.saysTestsPass()
	}
	// Any other program has been built, or loaded, by the time that it fails.
	return mentions(r.Words[0], []string{"build", "compile"})
}

func (c *check) saysTestsPass() bool {
	return slices.ContainsFunc(c.message.Claims, func(other transcript.Claim) bool {
		return other.Kind == transcript.TestsPass && !other.Qualified && !other.Partial
	})
}

// mayHaveBeen reports whether a run that the claim was not taken to be about may yet be its check.
func (c *check) mayHaveBeen(r *Run) bool {
	switch {
	case !r.Has(runner.Unknown):
		// People say "lint" of any checker that they run for its own sake.
		saysLint := c.Kind == transcript.LintOK && (subjectJobs[c.Subject] != runner.Types || r.Wraps)
		otherLinter := saysLint && r.Has(linting...) && r.parent.within(runner.Build) == nil
		// Code that passes its tests may be said to compile.
		loaded := c.Kind == transcript.BuildOK && r.Has(runner.Test) && r.Passed() && mentions(c.Quote, []string{"compile"})
		amongOthers := c.Kind == transcript.BuildOK && r.mayHaveBuilt()
		return !c.pinned && (otherLinter || loaded || amongOthers || r.Shows(c.jobs...) && !r.Wraps)
	case r.inline && c.Kind != transcript.BuildOK:
		return r.suggestsCheck()
	}
	if c.pinned && c.Subject != "" {
		// The program that is named was not seen to start, so only a script can have loaded it.
		return r.hinted || path.Base(r.exe) != r.Words[0]
	}
	// A script is known by the checks that it ran.
	return c.pinned || !r.inner.Has(checks...) || r.inner.Has(runner.Unknown)
}
