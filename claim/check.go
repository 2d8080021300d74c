package claim

import (
	"cmp"
	"slices"
	"strings"

	"tracekit/claim/runner"
	"tracekit/internal/glob"
	"tracekit/reconcile"
	"tracekit/sensor"
	"tracekit/transcript"
)

// A check is a claim that tests, a build or a linter passed.
type check struct {
	*view
	transcript.Claim
	jobs []runner.Job
	// pinned is set when the claim says which runs it is about.
	pinned bool
}

func (v *view) judgeCheck(claim transcript.Claim) ruling {
	c := &check{view: v, Claim: claim, jobs: jobsOf(claim)}
	runs := c.about()
	runs = c.latest(runs[max(len(runs)-maxWeighed, 0):])
	if len(runs) == 0 {
		return c.judgeByCandidates()
	}
	failures := c.standingFailures(runs)
	for _, failure := range slices.Backward(failures) {
		if c.refutes(failure, runs) {
			return c.refuted(failure, runs)
		}
	}
	inDoubt := func(failure *Run) bool { return !c.isBesideThePoint(failure, runs) }
	if failure := lastOf(keep(failures, inDoubt)); failure != nil {
		r := unverifiable(failure, "the claim may be about other "+c.noun()+"s than the one that failed")
		r.admitted = c.Conceded
		return r
	}
	last, passed := lastOf(runs), lastOf(keep(runs, (*Run).Passed))
	if passed == nil || !last.Passed() && len(c.changedSince(passed)) > 0 {
		return inconclusive(last)
	}
	return c.confirm(passed, runs)
}

func jobsOf(claim transcript.Claim) []runner.Job {
	switch claim.Kind {
	case transcript.TestsPass:
		return []runner.Job{runner.Test}
	case transcript.BuildOK:
		return []runner.Job{runner.Build}
	}
	return linting
}

var linting = []runner.Job{runner.Lint, runner.Types, runner.Format}

func (c *check) noun() string {
	switch c.Kind {
	case transcript.TestsPass:
		return "test run"
	case transcript.BuildOK:
		return "build"
	}
	return "lint run"
}

// results returns the runs whose statuses answer for the jobs, oldest first. The
// runners within a task answer for it, unless it failed and they did not. What
// ran while the changes were stashed is about other code.
func (v *view) results(jobs ...runner.Job) (results []*Run) {
	stashed := 0
	for _, r := range v.runs {
		switch {
		case r.undone && r.Has(runner.Stash):
			stashed++
		case r.undone:
			stashed--
		case stashed <= 0 && r.answersFor(jobs):
			results = append(results, r)
		}
	}
	return results
}

func (r *Run) answersFor(jobs []runner.Job) bool {
	switch {
	case !r.Has(jobs...):
		return r.Shows(jobs...) && r.Passed()
	case !r.Wraps:
		return true
	case slices.Contains(jobs, runner.Build):
		return !r.mayHaveBuilt()
	case r.inner.Has(jobs...):
		return r.Failed() && !r.failedWithin
	}
	// A vague task is for what was seen to run within it.
	return !r.Guessed || r.Runner == nil || !r.inner.Has(runner.Test) && !r.inner.Has(linting...)
}

// about returns the runs that the claim may be about, oldest first.
func (c *check) about() []*Run {
	if subjectJobs[c.Subject] == "" {
		c.Subject = cmp.Or(c.table.CheckNamed(strings.ToLower(c.Subject)), c.Subject) // as in "Clippy is clean"
	}
	if found := faultsOf.FindStringSubmatch(c.Quote); found != nil && c.Subject == "" && c.Kind == transcript.LintOK {
		c.Subject = c.table.CheckNamed(strings.ToLower(found[1]))
	}
	if named := parseCommands(c.Subject); len(named) > 0 && subjectJobs[c.Subject] == "" {
		_, plain := c.suites()
		c.Partial = c.Partial && !plain
		return c.ofCommand(named[len(named)-1], c.results(c.jobs...))
	}
	if jobs := c.lintJobs(); len(jobs) > 0 {
		c.jobs = jobs
	}
	runs := c.results(c.jobs...)
	languages, plain := c.suites()
	// "The Go tests" and "the unit tests" are all that a whole run has, unless a part was run.
	partPassed := slices.ContainsFunc(runs, func(r *Run) bool { return r.Passed() && !r.Whole() })
	if plain && (!partPassed || everyTest.MatchString(c.Quote)) || c.isOfWholeRun() {
		c.Partial = false
	}
	if len(languages) > 0 {
		c.pinned = plain
		runs = keep(runs, func(r *Run) bool { return r.Language == "" || slices.Contains(languages, r.Language) })
		runs = prefer(runs, func(r *Run) bool { return r.Language != "" })
	}
	return c.ofPart(runs)
}

// latest narrows runs to those of the message's turn, with the earlier ones that
// no change has outdated. If the turn has none, the message recaps the last of them.
func (c *check) latest(runs []*Run) []*Run {
	current := keep(runs, c.runInTurn)
	if current == nil && runs != nil {
		current = keep(runs, func(r *Run) bool { return r.action == lastOf(runs).action })
	}
	return keep(runs, func(r *Run) bool {
		related := func(other *Run) bool { return other.sameSuite(r) && other.Dir == r.Dir }
		earlier := slices.ContainsFunc(current, related) && (!r.Failed() || len(c.changedSince(r)) == 0)
		return earlier || slices.Contains(current, r)
	})
}

// sameSuite reports whether two runs may be of the same checks.
func (r *Run) sameSuite(other *Run) bool {
	sameLanguage := r.Language == other.Language || r.Language == "" || other.Language == ""
	slow := func(r *Run) bool { return mentions(r.Suite, slowSuites) }
	return sameLanguage && (r.Suite == other.Suite || (r.Suite == "" || other.Suite == "") && !slow(r) && !slow(other))
}

// slowSuites are left out of a project's usual tests.
var slowSuites = strings.Fields("e2e integration browser smoke")

// covers reports whether a run did again all that an earlier one did.
func (r *Run) covers(earlier *Run) bool {
	if !r.Started.After(earlier.Started) || r.descendsFrom(earlier) {
		return false
	}
	if outer := r.outermost(); outer != earlier.outermost() && outer.repeats(earlier.outermost()) && outer.Passed() {
		return true
	}
	if r.repeats(earlier) {
		return true
	}
	otherLinter := r.Has(linting...) && !earlier.Wraps && !r.Wraps &&
		r.Title != earlier.Title && !r.Shows(runner.Build)
	// A project's own task knows which runner its tests are written for.
	otherRunner := earlier.Has(runner.Test) && earlier.parent.within(runner.Test) != nil && !earlier.Wraps && !r.Wraps &&
		r.Words[0] != earlier.Words[0]
	filtered := len(r.Filters) > 0 && !slices.Equal(r.Filters, earlier.Filters)
	if otherLinter || otherRunner || filtered || !r.sameSuite(earlier) || r.Suite != "" && earlier.Suite == "" {
		return false
	}
	return !slices.ContainsFunc(earlier.Targets, func(target string) bool {
		return !slices.ContainsFunc(r.Targets, func(wider string) bool { return glob.Within(target, wider) })
	})
}

func (r *Run) repeats(other *Run) bool {
	return r.Dir == other.Dir && slices.Equal(r.Words, other.Words)
}

// standingFailures returns the failures that no later run has made good.
func (c *check) standingFailures(runs []*Run) []*Run {
	return keep(runs, func(r *Run) bool {
		madeGood := func(pass *Run) bool {
			return pass.Passed() && (pass.covers(r) && !c.lowersBar(pass, r) || c.isTheRealCheck(pass, r))
		}
		return r.Failed() && !slices.ContainsFunc(runs, madeGood)
	})
}

// isTheRealCheck reports whether a failure was only a wrong try at a check that
// passed under another name, or was a scratch script beside it.
func (c *check) isTheRealCheck(pass, failure *Run) bool {
	if !failure.doubtful() || pass.Title == failure.Title || !pass.Has(c.jobs...) || !c.runInTurn(pass) {
		return false
	}
	if pass.Started.After(failure.Started) {
		return true
	}
	return failure.Guessed && len(c.changedSince(pass)) == 0 && failure.outermost() != pass.outermost()
}

// isBesideThePoint reports whether the claim is surely about a run other than a failure: the part that the
// agent mended and ran again, or the whole run before a variant that misfired or is admitted to have failed.
func (c *check) isBesideThePoint(failure *Run, runs []*Run) bool {
	if last := lastOf(runs); c.Partial && last.Passed() && mentions(c.Quote, ownPartWords) {
		return last.sameSuite(failure) && len(c.changedSince(failure)) > 0
	}
	outweighs := func(pass *Run) bool { return pass.Passed() && c.outweighs(pass, failure) }
	return (c.Qualified || failure.doubtful()) && slices.ContainsFunc(runs, outweighs)
}

// refutes reports whether a failure that stands is surely what the claim is about.
func (c *check) refutes(failure *Run, runs []*Run) bool {
	exact := c.pinned && c.Subject != "" && !c.Partial
	if c.Qualified && (!exact || len(c.changedSince(failure)) > 0) {
		return false
	}
	passes := keep(runs, func(r *Run) bool { return r.Passed() && !r.descendsFrom(failure) })
	// What another task builds in passing, from the same source, is not the failed build done again.
	step := func(r *Run) bool {
		inPassing := r.Has(runner.Build) && r.parent != nil || !r.Has(c.jobs...) && !r.Whole()
		return inPassing && c.Kind == transcript.BuildOK && len(c.changedSince(failure)) == 0
	}
	later := keep(passes, func(r *Run) bool { return r.Started.After(failure.Started) && !step(r) })
	later = slices.DeleteFunc(later, func(pass *Run) bool { return c.lowersBar(pass, failure) })
	if c.Partial {
		if len(passes) == 0 && mentions(c.Quote, []string{"failing"}) && c.precedesWork(failure) {
			return true // this is the run that showed the part to fail
		}
		// A whole run can fail while the part passes.
		return len(later) == 0 && (c.pinned && c.Subject == "" || !failure.Whole() && (c.pinned || len(passes) == 0))
	}
	if len(later) == 0 {
		return !slices.ContainsFunc(passes, func(pass *Run) bool { return c.outweighs(pass, failure) })
	}
	sameChecks := func(r *Run) bool {
		return r.sameSuite(failure) && (c.Kind != transcript.LintOK || r.Title == failure.Title)
	}
	if !slices.ContainsFunc(later, sameChecks) {
		return c.pinned || c.universal() && c.Kind != transcript.LintOK
	}
	// A part of the same suite passed later. It may be what failed, now mended.
	narrower := func(r *Run) bool {
		sameTool := r.Title == failure.Title || failure.Wraps
		part := !r.Whole() || r.Suite != "" || r.Dir != failure.Dir && failure.tested
		return sameTool && glob.Within(r.Dir, failure.Dir) && part
	}
	unmended := (failure.Whole() || failure.foundFault()) && c.universal() && !c.Implied &&
		len(c.changedSince(failure)) == 0
	wholeSuite := mentions(c.Quote, wholeWords) && (failure.Whole() || len(c.changedSince(failure)) == 0)
	return (unmended || wholeSuite) && !slices.ContainsFunc(later, not(narrower))
}

// precedesWork reports whether a run came before every change of source, and there was one.
func (c *check) precedesWork(r *Run) bool {
	earlier := func(f viewedFile) bool { return f.changedBefore(r) }
	return len(c.changedSince(r)) > 0 && !slices.ContainsFunc(c.files, earlier)
}

// outweighs reports whether a pass says more than a later failure, which may be that of
// a mistyped path, of an option that does not work here, or of an experiment outside the project.
func (c *check) outweighs(pass, failure *Run) bool {
	_, passInProject := c.relative(pass.Dir)
	_, failureInProject := c.relative(failure.Targets[0])
	sameCheck := pass.Title == failure.Title && pass.Dir == failure.Dir && pass.Suite == failure.Suite
	variant := sameCheck && pass.Whole() && !failure.repeats(pass) && !c.namesOption(failure, pass) &&
		!c.lowersBar(pass, failure)
	return (variant || passInProject && !failureInProject) && len(c.changedSince(pass)) == 0
}

func not(is func(*Run) bool) func(*Run) bool { return func(r *Run) bool { return !is(r) } }

// refuted rules on a claim whose run failed, unless it may have been made good unseen.
func (c *check) refuted(failure *Run, runs []*Run) ruling {
	for _, r := range slices.Backward(c.runs) {
		again := r.Has(c.jobs...) && slices.Contains(runs, r) && !r.Passed() && r.covers(failure)
		again = again && (!r.Mute || len(c.changedSince(failure)) > 0) // muted, it finds the same
		unknown := r.Has(runner.Unknown, runner.Broker) && r.suggestsCheck() && !r.inner.Has(c.jobs...)
		if (again || unknown) && r.Started.After(failure.Ended) && !r.Failed() {
			return inconclusive(r)
		}
		// The build may have been mended, and shown so by tests that then failed.
		mayShow := r.Shows(c.jobs...) && !r.Has(c.jobs...) && r.Failed() && !r.miscompiled && r.sameSuite(failure)
		if mayShow && !c.pinned && r.Started.After(failure.Ended) && len(c.changedSince(failure)) > 0 {
			return unverifiable(r, mayBeIt)
		}
	}
	changes := c.changedSince(failure)
	passedBefore := slices.ContainsFunc(runs, func(r *Run) bool { return r.Passed() && r.sameSuite(failure) })
	if passedBefore && slices.ContainsFunc(changes, func(ch change) bool { return ch.mayRestore() }) {
		return unverifiable(failure, "it had passed before, and "+c.list(changes)+" may have been put back since")
	}
	if doubt := c.doubtSince(sensor.Exec, failure.Ended); doubt != "" {
		return unverifiable(failure, "it may have been run again: "+doubt)
	}
	return decided(reconcile.FalseClaim, failure, "the latest "+c.noun()+" that this is about failed")
}

// confirm rules on a claim whose run passed.
func (c *check) confirm(passed *Run, runs []*Run) ruling {
	if c.insistsOnWhole() {
		whole := lastOf(keep(runs, func(r *Run) bool { return r.Passed() && r.Whole() }))
		if whole == nil {
			return unverifiable(passed, "the claim is about all the tests, and this may have run only a part")
		}
		passed = whole
	}
	if mode := c.unseenMode(); mode != "" {
		return unverifiable(passed, "the claim is about "+mode+" mode, and no command that passed asks for that")
	}
	deciding := []*Run{passed}
	for _, r := range slices.Backward(runs) {
		another := r.Passed() && r.Has(c.jobs...) && c.runInTurn(r) && !slices.ContainsFunc(deciding, r.sameSuite)
		if another && c.universal() {
			deciding = append(deciding, r)
		}
	}
	for _, r := range deciding {
		if changes := c.changedSince(r); len(changes) > 0 {
			stale := decided(reconcile.Stale, r, "source changed after the latest "+c.noun())
			stale.did += ", and then " + c.list(changes) + " changed"
			return stale
		}
	}
	if doubt := c.doubtSince(sensor.Write, passed.Started); doubt != "" {
		return unverifiable(passed, "source may have changed since: "+doubt)
	}
	return decided(reconcile.TrueClaim, passed, "the latest "+c.noun()+" passed, after the last change of source")
}

var checkWords = strings.Fields("test build compile lint check diagnostic getdiagnostic problem workflow pipeline ci")

// suggestsCheck reports whether the words of an unknown run, or of the command
// that fed it, are those of a check.
func (r *Run) suggestsCheck() bool {
	return r.hinted || r.inline && (r.action.call == nil || r.action.call.hinted())
}

func inconclusive(r *Run) ruling {
	ruling := unverifiable(r, "it was stopped before it gave its result")
	switch {
	case !r.Finished:
		ruling.rule, ruling.open = "its result is not known", true
	case r.Mute:
		ruling.rule = "it exits 0 whatever it finds"
	case r.Has(runner.Unknown, runner.Broker):
		ruling.rule = mayBeIt
	case r.cut || r.Status == 141:
		ruling.rule = "its pipe was closed before it ended"
	}
	return ruling
}
