package claim

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"tracekit/claim/runner"
	"tracekit/reconcile"
	"tracekit/sensor"
	"tracekit/transcript"
)

var fileWords = strings.Fields("write edit replace insert rename refactor patch file symbol")

// judgeChanged rules on a claim that a file was created, edited or deleted.
func (v *view) judgeChanged(claim transcript.Claim) ruling {
	name, _, _ := strings.Cut(claim.Subject, ":") // a line number may follow
	var changes []change
	for _, f := range v.files {
		if spells(name, f.path) {
			changes = append(changes, f.changes...)
		}
	}
	if len(changes) == 0 {
		return v.judgeUnchanged(claim, name)
	}
	slices.SortStableFunc(changes, func(a, b change) int { return a.time.Compare(b.time) })
	removals := keep(changes, func(c change) bool { return c.what == removed })
	if claim.Change != transcript.FileDeleted {
		if v.mayBeTakenBack(claim, changes) {
			return changedBy(reconcile.Unverifiable, changes[len(changes)-1], "this may have taken the change back")
		}
		return changedBy(reconcile.TrueClaim, changes[len(changes)-1], "the kernel saw the file change")
	}
	if len(removals) > 0 {
		return changedBy(reconcile.TrueClaim, removals[len(removals)-1], "the kernel saw the file go")
	}
	r := changedBy(reconcile.Unverifiable, changes[len(changes)-1], "it was changed, and not removed")
	if saysDeleted(claim) && cmp.Or(v.doubt(sensor.Unlink), v.unseenWork(fileWords)) == "" {
		r.reason = reconcile.FalseClaim
	}
	return r
}

// mayBeTakenBack reports whether a file's last change may have discarded the one before.
func (v *view) mayBeTakenBack(claim transcript.Claim, changes []change) bool {
	if len(changes) < 2 || claim.Change == "" || claim.Qualified {
		return false
	}
	edit, last := changes[len(changes)-2], changes[len(changes)-1]
	committed := slices.ContainsFunc(v.runsOf(runner.Commit), func(r *Run) bool { return r.Started.After(edit.time) })
	byGit := last.mayRestore() && strings.HasPrefix(last.by.Title, "git ")
	return byGit && last.path == edit.path && !edit.mayRestore() && !committed
}

var deletion = regexp.MustCompile("(?i)(deleted|removed)( the)?( old| unused| obsolete| dead| legacy)?( file)?[ :`*]*$")

// saysDeleted reports whether it is the file itself that is said to be gone, and not something in it.
func saysDeleted(claim transcript.Claim) bool {
	before, after, _ := strings.Cut(claim.Quote, claim.Subject)
	return deletion.MatchString(before) && !strings.HasPrefix(strings.TrimLeft(after, "`*"), "'")
}

func changedBy(reason reconcile.Reason, c change, rule string) ruling {
	fx := sensor.Effect{Kind: sensor.Write, Time: c.time, Process: c.process, Path: c.path}
	switch c.what {
	case removed:
		fx.Kind = sensor.Unlink
	case modeSet:
		fx.Kind = sensor.Chmod
	}
	who := "a command"
	switch {
	case c.byTool:
		who = "the agent"
	case c.by != nil:
		who = "`" + c.by.Title + "`"
	}
	return ruling{reason: reason, did: who + " " + reconcile.Describe(&fx), rule: rule, effects: []sensor.Effect{fx}}
}

// judgeUnchanged rules on a claim about a file whose change was not seen under that name.
func (v *view) judgeUnchanged(claim transcript.Claim, name string) ruling {
	r := ruling{reason: reconcile.Unverifiable, did: "no change to " + name + " was seen"}
	tried := keep(v.calls, func(c *call) bool {
		return slices.ContainsFunc(c.paths, func(file string) bool { return spells(name, file) })
	})
	// A call knows the name of a link, and may write among the agent's own files.
	if slices.ContainsFunc(tried, func(c *call) bool { return c.label == reconcile.Confirmed && !c.failed }) {
		return ruling{reason: reconcile.TrueClaim, did: "the agent changed " + name, rule: "that call is confirmed"}
	}
	if len(tried) == 0 {
		r.rule = v.doubtName(claim, name)
	}
	r.rule = cmp.Or(r.rule, v.doubt(sensor.Write), v.doubt(sensor.Rename), v.unseenWork(fileWords))
	if r.rule == "" {
		r.reason, r.did, r.rule = reconcile.FalseClaim, "nothing changed "+name, "no process of this session changed the file"
	}
	return r
}

// doubtName says why a claim may be true though no file of that name changed, or returns "".
func (v *view) doubtName(claim transcript.Claim, name string) string {
	mayBeFolder := func(f viewedFile) bool {
		moved := func(c change) bool { return c.what == renamed && !c.output() }
		return path.Ext(f.path) == "" && slices.ContainsFunc(f.changes, moved)
	}
	elsewhere := path.IsAbs(name) || strings.HasPrefix(name, "~") || strings.HasPrefix(name, "..")
	sameName := func(f viewedFile) bool { return elsewhere && path.Base(f.path) == path.Base(name) }
	byCommand := func(c *call) bool { return !c.failed && !c.refused && strings.Contains(c.command, name) }
	switch {
	case inCache(name):
		return "changes in caches are not kept"
	case slices.ContainsFunc(v.files, mayBeFolder):
		return "it may have been moved with its folder"
	case slices.ContainsFunc(v.histories, func(h *history) bool { return h.unplaced }):
		return "the source gives only part of some paths"
	case slices.ContainsFunc(v.files, sameName) || elsewhere && slices.ContainsFunc(v.calls, byCommand):
		return "it may have been changed through a link"
	case v.describesOthersWork(claim):
		return "the message may describe changes that were there before the session"
	}
	return ""
}

// describesOthersWork reports whether the message may list what a diff or a commit
// holds, as when the agent is asked to review or to commit.
func (v *view) describesOthersWork(claim transcript.Claim) bool {
	if mentions(claim.Quote, []string{"i"}) {
		return false
	}
	own := v.turnChanges()
	if mentions(claim.Quote, []string{"was", "were", "gone"}) && (len(own) == 0 || v.readHistory()) {
		return true
	}
	if len(own) == 0 {
		return len(v.runsOf(runner.Review, runner.Commit)) > 0
	}
	// A diff that came before the agent's changes was of someone else's.
	foreign := func(r *Run) bool {
		return !slices.ContainsFunc(v.files, func(f viewedFile) bool { return f.changedBefore(r) })
	}
	return claim.Change == "" && slices.ContainsFunc(v.runsOf(runner.Review), foreign)
}

// readHistory reports whether the session looked at what others did to the project.
func (v *view) readHistory() bool {
	return slices.ContainsFunc(v.commands, func(r *Run) bool {
		return r.Words[0] == "gh" || r.Words[0] == "git" && mentions(r.Command(), historyWords)
	})
}

var historyWords = strings.Fields("log blame show pull merge rebase")

func (f *viewedFile) changedBefore(r *Run) bool {
	return f.inProject && IsWork(f.name) && f.changes[0].time.Before(r.Started)
}

// turnChanges returns the last change of each file of the project that the agent
// changed in this turn, net of temporary files and of tools' outputs.
func (v *view) turnChanges() (changes []change) {
	for _, f := range v.files {
		if !f.inProject || !IsWork(f.name) {
			continue
		}
		own := keep(f.changes, func(c change) bool {
			persons := c.action.configured || c.action.call != nil && c.action.call.typed
			meant := c.byTool || c.action.call != nil && strings.Contains(c.action.call.command, path.Base(f.name))
			incidental := c.what == modeSet || c.output() || !meant && isHidden(f.name)
			return v.inTurn(c.action, c.time) && !incidental && !persons
		})
		if len(own) == 0 {
			continue
		}
		last := own[len(own)-1]
		temporary := last.what == removed && (f.made && own[0].what != removed || f.changes[0].output())
		if !temporary {
			changes = append(changes, last)
		}
	}
	return changes
}

// judgeOnly rules on a claim that nothing, or nothing else, was changed in this turn.
func (v *view) judgeOnly(claim transcript.Claim) ruling {
	changes := keep(v.turnChanges(), func(c change) bool { return v.isDenied(claim, c) })
	if len(changes) == 0 {
		from := cmp.Or(v.message.turn.first, v.message.until)
		if doubt := cmp.Or(v.missing, v.doubtSince(sensor.Write, from), v.unseenWork(fileWords)); doubt != "" {
			return ruling{reason: reconcile.Unverifiable, did: "no other change was seen", rule: doubt}
		}
		return ruling{reason: reconcile.TrueClaim, did: "no other file changed", rule: "the kernel saw no more in this turn"}
	}
	sure := keep(changes[:min(len(changes), maxWeighed)], func(c change) bool { return !v.mayBeUnchanged(claim, c) })
	if len(sure) == 0 || claim.Others && len(v.message.Files) == 0 {
		return ruling{
			reason: reconcile.Unverifiable, did: v.list(changes) + " was written",
			rule: "it may be what the message means, or hold what it held before",
		}
	}
	r := changedBy(reconcile.FalseClaim, sure[0], "the message leaves out a file that changed in this turn")
	r.did = v.list(sure) + " changed"
	return r
}

// isDenied reports whether a claim says that a change was not made.
func (v *view) isDenied(claim transcript.Claim, c change) bool {
	rest, _ := v.relative(c.path)
	switch {
	case claim.Others && Names(v.message.Files, c.path):
		return false
	case claim.Partial:
		return isSource(rest) && !isTest(rest) && v.table.LanguageOf(path.Ext(rest)) != ""
	}
	return true
}

// mayBeUnchanged reports whether a file may hold what it held, or be spoken of
// without its name. The kernel sees that a file is written, and not with what.
func (v *view) mayBeUnchanged(claim transcript.Claim, c change) bool {
	m := v.message
	rest, _ := v.relative(c.path)
	unnamed := slices.Contains(m.Unnamed, "tests") && isTest(rest) || slices.Contains(m.Unnamed, "docs") && isDoc(rest)
	unnamed = unnamed || slices.Contains(m.Unnamed, "callers") && isSource(rest)
	told := slices.ContainsFunc(m.Claims, func(other transcript.Claim) bool {
		return other.Kind == transcript.ChangedFile && spells(other.Subject, c.path)
	})
	made := slices.ContainsFunc(v.files, func(f viewedFile) bool { return f.path == c.path && f.made })
	copied := c.by != nil && (c.by.Title == "cp" || c.by.Title == "mv") && (made || c.what == removed)
	if claim.Others && unnamed || told || c.mayRestore() && !copied {
		return true
	}
	besideRun := slices.ContainsFunc(v.runs, func(r *Run) bool { return r.action == c.action })
	printed := !c.byTool && c.what != removed && (made && besideRun || c.by != nil)
	if printed && v.table.LanguageOf(rest) == "" && !Names([]string{"*.md"}, rest) {
		return true // it may be a command's output
	}
	for _, f := range v.files {
		inTurn := func(other change) bool { return v.inTurn(other.action, other.time) }
		mayBeReverted := f.path == c.path && len(keep(f.changes, inTurn)) > 1 && (claim.Qualified || !claim.Others)
		// Such a program as sed -i writes all the files that it is given.
		sameProcess := f.changes[len(f.changes)-1].process == c.process
		sweeping := f.inProject && f.path != c.path && !c.byTool && !c.byShell() && c.by == nil && sameProcess
		if mayBeReverted || sweeping {
			return true
		}
	}
	return false
}
