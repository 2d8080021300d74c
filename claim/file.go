package claim

import (
	"path"
	"strings"
	"time"

	"tracekit/claim/runner"
	"tracekit/reconcile"
	"tracekit/sensor"
)

// A file is a path with the latest changes to it.
type file struct {
	path    string
	changes []change
	// made is set when its first change may have created it.
	made bool
}

// A viewedFile is a file with the changes that a view holds, and what it is to the project.
type viewedFile struct {
	file
	// name is its path within the project, if it is inProject.
	name, language    string
	inProject, source bool
}

// A change is what one program of one action did to a file, in the end.
type change struct {
	path   string
	time   time.Time
	what   alteration
	action *action
	// by is the run that made it, if any, and process the very process.
	by      *Run
	process sensor.ProcessID
	// exe is that process's executable.
	exe string
	// byTool is set when the agent itself made it.
	byTool bool
	// fix is set when a linter rewrote code.
	fix bool
}

type alteration uint8

const (
	written alteration = iota
	removed
	renamed // to this name, which may be a folder's
	modeSet
)

func (c *change) byTee() bool { return strings.HasSuffix(c.exe, "/tee") }

// byShell reports whether it is a redirection's.
func (c *change) byShell() bool { return runner.Command{Name: path.Base(c.exe)}.IsShell() }

// output reports whether a check or an installer wrote the file as part of its job.
func (c *change) output() bool {
	ofCheck := c.by.sealed() && c.by.Shows(checks...) && !c.fix
	return ofCheck || c.by.within(runner.Install, runner.Build) != nil
}

// undone reports whether the change is one of a stash that was popped again.
func (c *change) undone() bool {
	stash := c.by.within(runner.Stash, runner.Unstash)
	return stash != nil && stash.undone
}

// mayRestore reports whether the change may have brought back an earlier version.
func (c *change) mayRestore() bool { return c.by.within(runner.Restore) != nil }

func (e *Evidence) change(p *process, fx *sensor.Effect, place reconcile.Place) {
	if fx.Kind == sensor.Mkdir || fx.Flags&(sensor.Dir|sensor.Deleted) != 0 {
		return
	}
	c := change{time: fx.Time, by: p.run, process: p.id, exe: p.exe, byTool: p.id == place.Agent}
	target := fx.Path
	switch fx.Kind {
	case sensor.Unlink:
		c.what = removed
	case sensor.Chmod:
		c.what = modeSet
	case sensor.Link:
		target = fx.To
	case sensor.Rename:
		target, c.what = fx.To, renamed
		if e.dropDraft(p, fx.Path) {
			c.what = written
		} else if p.records(fx.Path, c.byTool) {
			gone := c
			gone.what, gone.action = removed, e.actionOf(p, place)
			e.record(p.history, fx.Path, gone, false)
		}
	}
	p.noteGit(target)
	if !p.records(target, c.byTool) {
		return
	}
	p.history.unplaced = p.history.unplaced || fx.Flags&sensor.Unresolved != 0
	c.action = e.actionOf(p, place)
	c.fix = p.run != nil && p.run.Has(runner.Lint, runner.Format) && e.table.LanguageOf(target) != ""
	creates := fx.Flags&sensor.New != 0 || fx.Flags&sensor.Created != 0 && !e.flagsNew
	e.record(p.history, target, c, creates)
}

// records reports whether a process's change of a file is worth keeping.
func (p *process) records(file string, byTool bool) bool {
	rest, inProject := strings.CutPrefix(file, p.history.project)
	if !inProject && p.run.sealed() && !p.run.Has(runner.Stash, runner.Unstash) {
		return false
	}
	return byTool || !inCache(rest)
}

// dropDraft forgets a file that the process made only to rename it, and reports whether there was one.
func (e *Evidence) dropDraft(p *process, path string) bool {
	f := p.history.files[path]
	if f == nil || !f.made || len(f.changes) != 1 || f.changes[0].process != p.id {
		return false
	}
	e.histories.removeFile(p.history, f)
	return true
}

func (e *Evidence) record(h *history, path string, c change, creates bool) {
	f := h.files[path]
	if f == nil {
		f = e.histories.addFile(h, strings.Clone(path))
		if f == nil {
			return
		}
		f.made = creates
	}
	c.path = f.path
	if n := len(f.changes); n > 0 && f.changes[n-1].process == c.process && f.changes[n-1].action == c.action {
		if c.what != modeSet {
			f.changes[n-1] = c
		}
		return
	}
	f.changes = keepLatest(f.changes, c, maxChanges)
}

// noteGit learns from a change within a repository which branch a push moved,
// or that something other than git can commit.
func (p *process) noteGit(file string) {
	_, ref, isRef := strings.Cut(file, "/refs/")
	if !isRef || !strings.Contains(file, ".git/") || strings.HasSuffix(file, ".lock") {
		return
	}
	push := p.run.within(runner.Push)
	branch, isRemote := strings.CutPrefix(ref, "remotes/")
	switch {
	case push != nil && isRemote:
		push.branches = keepLatest(push.branches, strings.Clone(branch), maxWords)
	case !p.run.sealed() && !strings.HasPrefix(path.Base(p.exe), "git"):
		p.history.foreignGit = true
	}
}
