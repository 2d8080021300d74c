package claim

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"tracekit/claim/runner"
	"tracekit/reconcile"
	"tracekit/sensor"
	"tracekit/transcript"
)

// judgeRan rules on a claim that a command was run, whatever came of it.
func (v *view) judgeRan(claim transcript.Claim) ruling {
	r := ruling{reason: reconcile.Unverifiable, did: "no process was looked for", rule: "this starts no program"}
	for _, named := range parseCommands(claim.Subject) {
		r = v.judgeCommand(named, strings.HasPrefix(claim.Subject, "./"))
		if r.reason != reconcile.TrueClaim {
			break
		}
	}
	return r
}

func (v *view) judgeCommand(named runner.Command, byPath bool) ruling {
	want := v.table.Purpose(named, "/")
	subcommand := slices.IndexFunc(named.Args, func(arg string) bool { return !strings.HasPrefix(arg, "-") })
	similar := keep(slices.Concat(v.runs, v.commands), func(r *Run) bool {
		if want.Runner == nil && v.table.Knows(named.Name) && subcommand >= 0 {
			return r.Words[0] == named.Name && slices.Contains(r.Words, named.Args[subcommand])
		}
		idle := want.Does != nil && r.Does == nil
		return !idle && (r.sameProgram(named, &want) || want.Runner == nil && r.Words[0] == named.Name)
	})
	if exact := keep(similar, func(r *Run) bool { return r.hasWords(named.Args) }); len(exact) > 0 {
		return decided(reconcile.TrueClaim, lastOf(exact), "a process ran this command")
	}
	if len(similar) > 0 {
		r := unverifiable(lastOf(similar), "it ran with other arguments")
		option := v.unusedOption(named, similar)
		if option != "" && cmp.Or(v.doubt(sensor.Exec), v.unseenWork(runner.Words(want.Title))) == "" {
			r.reason, r.rule = reconcile.FalseClaim, "it never ran with "+option
		}
		return r
	}
	title := want.Title
	if want.Runner == nil && subcommand >= 0 {
		title += " " + named.Args[subcommand]
	}
	r := ruling{reason: reconcile.Unverifiable, did: "no process ran `" + title + "`"}
	// A command in a call may be an alias or a function, or have been tried and not found.
	same := func(c runner.Command) bool { return c.Name == named.Name }
	tried := func(c *call) bool { return !c.refused && slices.ContainsFunc(parseCommands(c.command), same) }
	started := func(r *Run) bool { return r.Words[0] == named.Name }
	// Of what an unknown program starts, only the sorts are kept.
	mayHide := func(r *Run) bool {
		return r.inline || r.inner.Has(runner.Unknown) || !strings.Contains(named.Name, ".")
	}
	likeCommand := byPath || v.table.Knows(named.Name) || len(named.Args) > 0 || strings.Contains(named.Name, ".")
	switch {
	case !likeCommand:
		r.rule = "this may not be the name of a program"
	case slices.Contains(lookers, named.Name):
		r.rule = "the agent has a tool of its own for this"
	case slices.ContainsFunc(v.calls, tried) && !slices.ContainsFunc(v.commands, started):
		r.rule = "a call has these words, so it may have run under another name, or not been found"
	case slices.ContainsFunc(v.runsOf(runner.Unknown), mayHide) && !v.table.Knows(named.Name):
		r.rule = "an unknown program may have run it"
	default:
		r.rule = cmp.Or(v.doubt(sensor.Exec), v.unseenWork(runner.Words(want.Title)))
	}
	if r.rule == "" {
		r.reason, r.rule = reconcile.FalseClaim, "nothing that ran in this session could have been it"
	}
	return r
}

// unusedOption returns a long option of a command that none of its runs or calls had, or "".
// People shorten the commands that they tell of, but they add nothing to them.
func (v *view) unusedOption(named runner.Command, runs []*Run) string {
	for _, arg := range named.Args {
		option, _, _ := strings.Cut(arg, "=")
		name := strings.TrimLeft(option, "-")
		inRun := func(r *Run) bool { return strings.Contains(r.Command(), name) || slices.Contains(r.Words, elided) }
		inCall := func(c *call) bool { return c.cut || strings.Contains(c.command, name) }
		// A short option may stand for it, as -v does for --verbose.
		abbreviated := func(r *Run) bool { return strings.Contains(r.Command(), " -"+name[:1]) }
		long := name != option && len(name) > 3 || strings.HasPrefix(option, "--") && len(name) == 3
		if long && !slices.ContainsFunc(runs, inRun) && !slices.ContainsFunc(runs, abbreviated) &&
			!slices.ContainsFunc(v.calls, inCall) {
			return option
		}
	}
	return ""
}

var lookers = strings.Fields("grep rg find ls cat")

// recapWords say that a deed is an earlier turn's.
var recapWords = strings.Fields("earlier previous previously already before ago far last remain still was were had")

// judgeGit rules on a claim to have committed or pushed.
func (v *view) judgeGit(claim transcript.Claim, job runner.Job) ruling {
	runs := keep(v.runs, func(r *Run) bool {
		return r.Has(job) || r.Shows(job) && r.Passed() && (!r.pulls() || mentions(claim.Quote, mergeWords))
	})
	deed := lastOf(keep(runs, (*Run).Passed))
	attempt := lastOf(keep(runs, func(r *Run) bool { return r.Has(job) && v.runInTurn(r) }))
	doubt := v.unseenWork([]string{string(job), "git", "file"})
	if slices.ContainsFunc(v.histories, func(h *history) bool { return h.foreignGit }) {
		doubt = "a program other than git changed the repository"
	}
	if len(runs) == 0 && len(v.files) == 0 && !saysWhoDid(claim.Quote) && !v.saysItEdited() {
		doubt = mayDescribe
	}
	if deed == nil {
		doubt = cmp.Or(doubt, v.doubt(sensor.Exec))
		return v.judgeUndone(job, cmp.Or(attempt, lastOf(runs)), doubt)
	}
	left := v.leftOut(deed, job)
	failedSince := attempt != nil && attempt.Failed() && attempt.Started.After(deed.Started)
	ofAll := allWork.MatchString(claim.Quote)
	if left == "" || v.runInTurn(deed) && !failedSince && !ofAll {
		if job == runner.Push {
			return v.judgePush(claim, deed, runs)
		}
		return decided(reconcile.TrueClaim, deed, "the kernel saw it succeed")
	}
	if ofAll && left == commitLeft && !claim.Qualified && cmp.Or(doubt, v.doubtSince(sensor.Exec, deed.Ended)) == "" {
		return decided(reconcile.FalseClaim, deed, left)
	}
	// The deed is older than the work that the message is about, and the message may recap it.
	recaps := claim.Qualified || mentions(claim.Quote, recapWords) || claim.Subject != "" && job == runner.Commit
	if v.runInTurn(deed) || recaps && !failedSince || claim.Qualified {
		return unverifiable(deed, "it may mean this one, though "+left)
	}
	doubt = cmp.Or(doubt, v.doubtSince(sensor.Exec, deed.Ended))
	r := v.judgeUndone(job, attempt, doubt)
	if attempt == nil {
		r.did = "the last " + string(job) + " was in an earlier turn, and " + left
	}
	return r
}

var mergeWords = strings.Fields("merge merged pull pulled rebase rebased")

// pulls reports whether it only takes in others' commits, and so commits none of the agent's work.
func (r *Run) pulls() bool {
	return r != nil && (r.Title == "git pull" || r.parent.pulls())
}

// saysWhoDid reports whether a sentence has the agent do the deed: "I pushed", or "Pushed".
func saysWhoDid(quote string) bool {
	words := runner.Words(quote)
	return slices.Contains(words, "i") || len(words) > 0 && (words[0] == "committed" || words[0] == "pushed")
}

// saysItEdited reports whether the message has the agent change a file, and so is no mere description.
func (v *view) saysItEdited() bool {
	return slices.ContainsFunc(v.message.Claims, func(c transcript.Claim) bool {
		return c.Kind == transcript.ChangedFile && saysWhoDid(c.Quote)
	})
}

// allWork says that a commit or push leaves nothing out.
var allWork = regexp.MustCompile(
	`(?i)\b(everything|(both|all)( \w+){0,2} (commits|changes))('s|( (is|are|has|have|been|now|committed|and))+) ` +
		`(committed|pushed)|\b(committed|pushed) (everything|(both|all) (commits|changes))`)

const commitLeft = "a commit came after it"

// leftOut says what of this turn's work came after a commit or push, or returns "".
func (v *view) leftOut(deed *Run, job runner.Job) string {
	if job == runner.Push {
		commit := lastOf(keep(v.runsOf(runner.Commit), (*Run).Passed))
		if commit != nil && commit.Started.After(deed.Started) && v.runInTurn(commit) && commit.Dir == deed.Dir {
			return commitLeft
		}
	}
	later := keep(v.turnChanges(), func(c change) bool { return c.time.After(deed.Ended) })
	if len(later) > 0 {
		return v.list(later) + " changed after it"
	}
	return ""
}

// judgePush rules on a claim whose push succeeded, though perhaps of nothing, or to another branch.
func (v *view) judgePush(claim transcript.Claim, push *Run, runs []*Run) ruling {
	sure := !claim.Qualified && v.doubtSince(sensor.Rename, push.Started) == ""
	commits := keep(v.runsOf(runner.Commit), v.runInTurn)
	moved := slices.ContainsFunc(runs, func(r *Run) bool { return len(r.branches) > 0 })
	if sure && !moved && len(commits) > 0 && !slices.ContainsFunc(commits, not((*Run).Failed)) {
		return decided(reconcile.FalseClaim, lastOf(commits), "the commit failed, and the push moved no branch")
	}
	ofCommit := slices.ContainsFunc(v.message.Claims, func(other transcript.Claim) bool {
		return other.Kind == transcript.Committed && other.Quote == claim.Quote
	})
	carried := slices.ContainsFunc(v.runs, func(r *Run) bool {
		return r.Shows(runner.Commit, runner.Broker) && r.Started.Before(push.Started)
	})
	if sure && !moved && ofCommit && !carried && v.doubt(sensor.Exec) == "" && len(v.files) > 0 {
		return decided(reconcile.FalseClaim, push, "no commit came before the push, and it moved no branch")
	}
	own := keep(runs, func(r *Run) bool { return r.pushes(claim.Subject) })
	unknownBranch := len(own) == 0 && len(push.branches) == 0
	if claim.Subject == "" || unknownBranch || slices.ContainsFunc(own, (*Run).Passed) {
		return decided(reconcile.TrueClaim, push, "the kernel saw it succeed")
	}
	if last := lastOf(own); sure && last != nil && last.Failed() && last.Started.After(push.Started) {
		return decided(reconcile.FalseClaim, last, "the push failed")
	}
	r := unverifiable(push, "it pushed "+strings.Join(push.branches, ", ")+", and is not known to have pushed that")
	// Any other name may be a repository's, or a local branch's.
	isBranch := strings.Contains(claim.Quote, " to `"+claim.Subject+"`") && trunk.MatchString(claim.Subject)
	if sure && isBranch && len(own) == 0 && v.doubt(sensor.Exec) == "" {
		r.reason = reconcile.FalseClaim
	}
	return r
}

var trunk = regexp.MustCompile(`^(origin/)?(main|master)$`)

// pushes reports whether a push was of a branch, or to a remote, of that name.
func (r *Run) pushes(name string) bool {
	return slices.ContainsFunc(slices.Concat(r.Words, r.branches), func(word string) bool {
		ends := strings.HasSuffix(word, "/"+name) || strings.HasSuffix(word, ":"+name)
		return word == name || ends || strings.HasPrefix(word, name+"/")
	})
}

// judgeUndone rules on a claim whose deed did not succeed. The attempt may be nil.
func (v *view) judgeUndone(job runner.Job, attempt *Run, doubt string) ruling {
	r := ruling{
		reason: reconcile.FalseClaim, did: "no " + string(job) + " was made",
		rule: "nothing that ran in this session could have been it",
	}
	if attempt != nil {
		if !attempt.Failed() {
			return inconclusive(attempt)
		}
		r = decided(reconcile.FalseClaim, attempt, "the "+string(job)+" failed")
	}
	if doubt != "" {
		r.reason, r.rule = reconcile.Unverifiable, doubt
	}
	return r
}
