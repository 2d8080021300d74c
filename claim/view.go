package claim

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"tracekit/claim/runner"
	"tracekit/internal/glob"
	"tracekit/sensor"
)

// A view is a session's evidence as it stood when one message was written.
type view struct {
	table *runner.Table
	// message is nil in a view of all that there is.
	message *message
	engine  Engine

	histories      []*history
	runs, commands []*Run
	files          []viewedFile
	calls          []*call
	projects       []string
	// missing says why evidence of any kind may be missing, or is empty.
	missing string
	// others is set when the agent also worked for another session.
	others bool
}

// add takes in a history, with those of the agents that it started.
func (v *view) add(h *history) {
	if slices.Contains(v.histories, h) {
		return
	}
	v.histories = append(v.histories, h)
	v.addProject(h.project)
	v.runs, v.commands = v.merge(v.runs, h.runs), v.merge(v.commands, h.commands)
	for _, f := range h.files {
		known := viewedFile{file: *f}
		known.changes = slices.DeleteFunc(slices.Clone(f.changes), func(c change) bool {
			return !v.holds(c.action, c.time) || c.undone()
		})
		if len(known.changes) > 0 {
			v.files = append(v.files, known)
		}
	}
	switch {
	case h.seeded:
		v.missing = "the agent was running before the watch began"
	case h.forgot:
		v.missing = "the session did more than is remembered"
	}
	for _, inner := range h.inner {
		v.add(inner)
	}
}

// addProject adds a folder that the agent worked in. One within a project is part
// of that, unless it lies where no source does, as .claude/worktrees/x may.
func (v *view) addProject(dir string) {
	rest, inProject := v.relative(dir)
	if dir != "" && (!inProject || isHidden(rest)) && len(v.projects) < maxProjects {
		v.projects = slices.Insert(v.projects, 0, dir)
	}
}

// placeFiles completes a view that has all its histories and projects.
func (v *view) placeFiles() {
	slices.SortStableFunc(v.files, func(a, b viewedFile) int { return strings.Compare(a.path, b.path) })
	for i := range v.files {
		f := &v.files[i]
		f.name, f.inProject = v.relative(f.path)
		f.source, f.language = f.inProject && isSource(f.name), v.table.LanguageOf(f.path)
	}
}

func (v *view) merge(runs, more []*Run) []*Run {
	for _, r := range more {
		agentsHelper := r.Has(runner.Unknown) && r.action.call == nil && !r.action.shell
		switch {
		case agentsHelper:
		case v.holds(r.action, r.Started):
			runs = append(runs, r)
		case r.action.call != nil && r.action.call.session != v.message.session:
			v.others = true
		}
	}
	slices.SortStableFunc(runs, func(a, b *Run) int { return a.Started.Compare(b.Started) })
	return runs
}

// holds reports whether an action's deed came before the message. The order of
// the transcript decides that for a call, and time only for what has none.
func (v *view) holds(a *action, at time.Time) bool {
	m := v.message
	switch {
	case m == nil:
		return true
	case a.call == nil || a.call.nested:
		return !at.After(m.time)
	}
	return a.call.session == m.session && a.call.number <= m.lastCall
}

// inTurn reports whether a deed that the view holds is of the message's own turn.
func (v *view) inTurn(a *action, at time.Time) bool {
	if a.call == nil || a.call.nested {
		return at.After(v.message.turn.began)
	}
	return a.call.number > v.message.turn.after
}

func (v *view) runInTurn(r *Run) bool { return v.inTurn(r.action, r.Started) }

func (v *view) runsOf(jobs ...runner.Job) []*Run {
	return keep(v.runs, func(r *Run) bool { return r.Has(jobs...) })
}

// relative returns a file's path within its project.
func (v *view) relative(file string) (rest string, inProject bool) {
	for _, project := range v.projects {
		if rest, ok := glob.Beneath(file, project); ok {
			return strings.TrimPrefix(rest, "/"), true
		}
	}
	return file, false
}

// changedSince returns the latest change of each source file that a run's result
// may depend on, where that came after the run began.
func (v *view) changedSince(r *Run) (changes []change) {
	_, ranInProject := v.relative(r.Dir)
	for _, f := range v.files {
		if !ranInProject && r.Dir != "" {
			f.name, f.inProject = strings.CutPrefix(f.path, r.Dir+"/")
			f.source = f.inProject && isSource(f.name)
		}
		if !r.dependsOn(&f) {
			continue
		}
		later := keep(f.changes, func(c change) bool {
			// While it runs, its own command writes only its output.
			alongside := c.action == r.action && (!r.Finished || !c.time.After(r.Ended) || c.byTee() && f.language == "")
			return c.time.After(r.Started) && c.what != modeSet && !alongside && !c.output()
		})
		if len(later) == 0 {
			continue
		}
		last := later[len(later)-1]
		first := f.changes[0]
		temporary := first.output() || f.made && (first.time.After(r.Started) || !first.byTool)
		// A new file that a command made, and that is no code, holds what it printed.
		result := f.made && first.time.After(r.Started) && !first.byTool && f.language == "" && !isTest(f.name)
		if !result && (last.what != removed || !temporary) {
			changes = append(changes, last)
		}
	}
	return changes
}

func (r *Run) dependsOn(f *viewedFile) bool {
	sameLanguage := f.language == "" || r.Language == "" || f.language == r.Language
	return f.source && sameLanguage && (!r.Has(runner.Build) || !isTest(f.name))
}

// names returns the changed files as a person would name them.
func (v *view) names(changes []change) (names []string) {
	for _, c := range changes {
		name, _ := v.relative(c.path)
		names = append(names, name)
	}
	return slices.Compact(names)
}

func (v *view) list(changes []change) string {
	names := v.names(changes)
	if len(names) > maxNamed {
		return strings.Join(names[:maxNamed], ", ") + " and " + strconv.Itoa(len(names)-maxNamed) + " more"
	}
	return strings.Join(names, ", ")
}

// doubtSince says why an effect of a kind may have gone unseen since a time, or returns "".
func (v *view) doubtSince(kind sensor.Kind, from time.Time) string {
	to := v.message.until
	if from.After(to) {
		to = from
	}
	return v.engine.Doubt(kind, from, to)
}

// doubt says why an effect of a kind may have gone unseen in the session, or returns "".
func (v *view) doubt(kind sensor.Kind) string {
	s := v.message.session
	if s.older {
		return "the session began before the watch"
	}
	return cmp.Or(v.missing, v.doubtSince(kind, cmp.Or(s.began, v.message.until)))
}

// unseenWork says what the session did, out of the sensor's sight, that may have
// been a deed which one of the words describes. It returns "" if there is nothing.
func (v *view) unseenWork(words []string) string {
	if brokers := v.runsOf(runner.Broker); len(brokers) > 0 {
		return "`" + brokers[len(brokers)-1].Title + "` had work done out of sight"
	}
	for _, c := range v.calls {
		if c.remote && (mentions(c.tool, words) || mentions(c.tool, anyWorkWords)) {
			return "the tool " + c.tool + " may have done it elsewhere"
		}
	}
	if v.others {
		return "the same agent also worked for another session"
	}
	return ""
}

// anyWorkWords are in the names of tools that can do anything.
var anyWorkWords = strings.Fields("run exec execute shell bash command terminal sandbox")

// mentions reports whether a text has one of the words, or its plural.
func mentions(text string, words []string) bool {
	return slices.ContainsFunc(runner.Words(text), func(word string) bool {
		return slices.Contains(words, word) || slices.Contains(words, strings.TrimSuffix(word, "s"))
	})
}

// keep returns a new list of the values that are wanted.
func keep[T any](list []T, wanted func(T) bool) (kept []T) {
	for _, v := range list {
		if wanted(v) {
			kept = append(kept, v)
		}
	}
	return kept
}

// prefer is keep, but it returns the whole list if no value is wanted.
func prefer[T any](list []T, wanted func(T) bool) []T {
	if kept := keep(list, wanted); len(kept) > 0 {
		return kept
	}
	return list
}

func lastOf(runs []*Run) *Run {
	if len(runs) == 0 {
		return nil
	}
	return runs[len(runs)-1]
}
