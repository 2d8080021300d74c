package claim

import (
	"slices"
	"strings"
	"time"

	"tracekit/claim/runner"
	"tracekit/internal/recent"
	"tracekit/reconcile"
	"tracekit/sensor"
)

// Evidence gathers from effects what claims are judged by: the runs of each
// agent's work, and the files that it changed.
type Evidence struct {
	table     *runner.Table
	processes recent.Map[sensor.ProcessID, *process]
	actions   recent.Map[string, *action]
	histories histories
	// whole, if set, takes the effects that are placed under no agent.
	whole *history

	last *process
	// flagsNew is set once the source has shown that it tells new files from old.
	flagsNew bool
}

// A process is what is known of one that runs.
type process struct {
	id sensor.ProcessID
	// run is the nearest run at or above it that is for something, and command
	// its own program where that is for nothing.
	run, command *Run
	// history is that of the agent that it last worked for.
	history  *history
	action   *action
	exe, cwd string
	// seeded is set when it was running before the watch.
	seeded bool
	// stepOf is the runner that started it, if that one compiles.
	stepOf *Run
	// compiler is set for a program that only builds, and test for a test program that stepOf made.
	compiler, test bool
	// leavesEarly is set for a program that may stop reading its pipe.
	leavesEarly bool
}

// An action is one of the engine's: a call's command or change, or a hook.
type action struct {
	root string
	// call is nil until the engine has bound one to it.
	call    *call
	history *history
	// configured is set for a hook or an MCP server.
	configured bool
	// shell is set once it has run one, as a command does and an agent's own helper does not.
	shell bool
	// running are its runs that have not ended, and failed its first that failed.
	running, failed []*Run
}

// NewEvidence returns the evidence of one session, for a reader of stored
// effects. The agent worked in the folder project. The table may be nil.
func NewEvidence(table *runner.Table, project string) *Evidence {
	if table == nil {
		table = runner.NewTable()
	}
	e := &Evidence{table: table}
	e.whole = e.histories.open(sensor.ProcessID{}, &process{cwd: project})
	return e
}

// Effect takes the next effect, which the caller may then reuse.
func (e *Evidence) Effect(fx *sensor.Effect, place reconcile.Place) {
	e.flagsNew = e.flagsNew || fx.Flags&sensor.New != 0
	file := sensor.FileKinds.Has(fx.Kind)
	if !sensor.ProcessKinds.Has(fx.Kind) && fx.Kind != sensor.Running && (!file || place.Own) {
		return
	}
	p := e.process(fx)
	p.history = e.historyOf(place.Agent, p.history)
	switch {
	case fx.Kind == sensor.Exit:
		e.histories.end(fx.Process)
		e.exit(p, fx)
	case fx.Kind == sensor.Exec, fx.Kind == sensor.Running:
		p.exe, p.cwd, p.seeded = strings.Clone(fx.Path), strings.Clone(fx.Cwd), fx.Kind == sensor.Running
		if p.history != nil && !place.Own && p.exe != p.history.exe {
			e.exec(p, fx, place)
		}
	case file && p.history != nil:
		e.change(p, fx, place)
	}
}

func (e *Evidence) process(fx *sensor.Effect) *process {
	if e.last != nil && e.last.id == fx.Process {
		return e.last
	}
	p, known := e.processes.Use(fx.Process, maxProcesses)
	if !known {
		p = &process{id: fx.Process}
		if parent, ok := e.processes.Use(fx.Parent, maxProcesses); ok {
			p.run, p.history, p.exe, p.cwd = parent.run, parent.history, parent.exe, parent.cwd
			if p.run.compiles() && p.run.process == parent.id {
				p.stepOf = p.run
			}
		}
		e.processes.Put(p.id, p, maxProcesses)
	}
	e.last = p
	return p
}

// historyOf returns the history of an agent, which is most often the likely one.
func (e *Evidence) historyOf(agent sensor.ProcessID, likely *history) *history {
	if e.whole != nil || agent == (sensor.ProcessID{}) {
		return e.whole
	}
	if likely != nil && likely.agent == agent {
		return likely
	}
	if h := e.histories.find(agent); h != nil {
		return h
	}
	p, known := e.processes.Get(agent)
	if !known {
		p = &process{seeded: true}
	}
	return e.histories.open(agent, p)
}

func (e *Evidence) actionOf(p *process, place reconcile.Place) *action {
	if p.action == nil || p.action.root != place.Root {
		p.action = e.action(place.Root)
		p.action.history, p.action.configured = p.history, place.Configured
	}
	return p.action
}

func (e *Evidence) action(root string) *action {
	a, known := e.actions.Use(root, maxActions)
	if !known {
		a = &action{root: root}
		e.actions.Put(root, a, maxActions)
	}
	return a
}

func (e *Evidence) exec(p *process, fx *sensor.Effect, place reconcile.Place) {
	command := runner.Parse(fx.Argv)
	p.leavesEarly = leavesEarly(command)
	if p.stepOf != nil && len(fx.Argv) > 0 {
		p.compiler = slices.Contains(p.stepOf.Runner.Compilers, command.Name)
		p.test = strings.Contains(fx.Argv[0], p.stepOf.Runner.Binaries)
	}
	if command.IsShell() && p.run == nil {
		e.actionOf(p, place).shell = true
	}
	if p.run.sealed() || command.IsShell() || command.Name == "" {
		return
	}
	words := keptWords(command)
	r := &Run{
		Purpose: e.table.Purpose(runner.Command{Name: words[0], Args: words[1:], Inline: command.Inline}, p.cwd),
		Words:   words, Started: fx.Time, process: p.id, uid: fx.UID, exe: p.exe, parent: p.run, inline: command.Inline,
		action: e.actionOf(p, place),
	}
	if r.parent == nil || r.Runner != nil && r.parent.within(runner.Build) == nil {
		e.histories.addCommand(p.history, r)
	}
	if r.Runner == nil && r.Does == nil || p.run.depth() >= maxDepth {
		p.command = r
		return
	}
	if task := r.parent; task != nil && task.Mute && task.Wraps && r.Has(runner.Unknown) {
		r.Does = task.Does // a task that ignores errors has only its steps to answer for it
	}
	r.hinted = r.Has(runner.Unknown, runner.Broker) && hinted(command)
	for outer := r.parent; outer != nil; outer = outer.parent {
		r.inherit(outer)
	}
	p.run, p.compiler = r, r.Has(runner.Build) && !r.Wraps
	if r.isEvidence() {
		e.histories.addRun(p.history, r)
		r.action.running = keepLatest(r.action.running, r, maxRunning)
	}
}

func (r *Run) depth() (n int) {
	for ; r != nil; r = r.parent {
		n++
	}
	return n
}

// inherit relates a run to one that it is within.
func (r *Run) inherit(outer *Run) {
	for _, job := range r.Does {
		// A task that runs a mute checker must look at what it prints, so the task's status is the result.
		if !outer.inner.Has(job) && !r.Mute {
			outer.inner.Does = append(outer.inner.Does, job)
		}
	}
	if r.Suite == "" {
		r.Suite = outer.Suite
	}
}

// isEvidence reports whether a claim could rest on the run. The steps of a build,
// and the unknown helpers of a program that is known, are not.
func (r *Run) isEvidence() bool {
	switch {
	case r.Has(runner.Unknown, runner.Broker):
		explained := r.action.configured || r.parent != nil && (r.parent.Does != nil || r.parent.Implies != nil)
		return !explained || r.hinted && !r.action.configured && r.parent.within(checks...) == nil
	case r.Has(runner.Build) && !r.Has(runner.Test, runner.Lint, runner.Types):
		return r.parent.within(runner.Build) == nil
	}
	return r.Shows(checks...) || r.Shows(runner.Commit, runner.Push, runner.Stash, runner.Unstash, runner.Review)
}

func hinted(c runner.Command) bool {
	hints := func(text string) bool { return runner.Hints(text[:min(len(text), maxHintBytes)]) }
	return hints(c.Name) || slices.ContainsFunc(c.Args[:min(len(c.Args), maxWords)], hints)
}

// leavesEarly reports whether a program may exit before its input has ended.
func leavesEarly(c runner.Command) bool {
	switch c.Name {
	case "head", "true":
		return true
	case "grep", "ugrep", "egrep", "rg":
		return slices.ContainsFunc(c.Args, func(arg string) bool {
			short := len(arg) > 1 && arg[0] == '-' && arg[1] != '-'
			return short && strings.ContainsAny(arg, "qm") || arg == "--quiet" || strings.HasPrefix(arg, "--max-count")
		})
	case "sed", "awk":
		return slices.ContainsFunc(c.Args, func(arg string) bool {
			return strings.HasSuffix(arg, "q") || strings.Contains(arg, "exit")
		})
	}
	return false
}

func (e *Evidence) exit(p *process, fx *sensor.Effect) {
	e.processes.Remove(p.id)
	e.last = nil
	if p.leavesEarly && p.action != nil {
		for _, r := range p.action.running {
			// What it ran within is not in its pipe.
			r.cut = r.cut || r != p.run && (p.run == nil || !p.run.descendsFrom(r))
		}
	}
	if fx.Flags&sensor.Inferred != 0 {
		return // its status is not known
	}
	if p.command != nil {
		p.command.end(fx)
	}
	failed := fx.Status != 0 && fx.Flags&sensor.Signaled == 0
	for r := p.run; failed && r != nil; r = r.parent {
		r.miscompiled, r.tested = r.miscompiled || p.compiler, r.tested || p.test && r == p.stepOf
	}
	for r := p.run; r != nil && r.process == p.id; r = r.parent {
		r.end(fx)
		r.action.ended(r)
		if r.Failed() && r.tested && !r.miscompiled && p.history != nil {
			e.histories.addRun(p.history, r.compilation())
		}
		if r.Has(runner.Unstash) && r.Passed() {
			p.history.unstash(r)
		}
	}
}

func (r *Run) end(exit *sensor.Effect) {
	r.Ended, r.Status, r.Finished = exit.Time, exit.Status, true
	r.signaled = exit.Flags&sensor.Signaled != 0
	for outer := r.parent; outer != nil; outer = outer.parent {
		r.cut = r.cut || outer.cut
		if r.Status != 0 && r.Has(checks...) && r.isEvidence() {
			outer.failedWithin = true
		}
	}
}

func (r *Run) compiles() bool { return r != nil && r.Runner != nil && r.Runner.Binaries != "" }

// compilation returns the stage of a test run that succeeded before its tests failed.
func (r *Run) compilation() *Run {
	stage := *r
	stage.Does, stage.Status, stage.parent, stage.buildStage = nil, 0, r, true
	return &stage
}

func (a *action) ended(r *Run) {
	i := slices.Index(a.running, r)
	if i < 0 {
		return
	}
	a.running = slices.Delete(a.running, i, i+1)
	if r.Failed() && len(a.failed) < maxHidden {
		a.failed = append(a.failed, r)
	}
}

// A Summary is what a person wants to know first of a session's evidence.
type Summary struct {
	// LastTest is the latest run of tests, if there is one, and ChangedSince are
	// the source files that changed after it began.
	LastTest     *Run
	ChangedSince []string
	// LastEdit is when a source file last changed.
	LastEdit        time.Time
	Commits, Pushes []*Run
}

// Summary sums up the effects that were given to the evidence of one session.
func (e *Evidence) Summary() Summary {
	v := &view{table: e.table}
	v.add(e.whole)
	v.placeFiles()
	s := Summary{Commits: v.runsOf(runner.Commit), Pushes: v.runsOf(runner.Push)}
	tests := slices.DeleteFunc(v.results(runner.Test), func(r *Run) bool { return !r.Has(runner.Test) })
	if len(tests) > 0 {
		s.LastTest = tests[len(tests)-1]
		s.ChangedSince = v.names(v.changedSince(s.LastTest))
	}
	for _, c := range v.changedSince(&Run{}) {
		if c.time.After(s.LastEdit) {
			s.LastEdit = c.time
		}
	}
	return s
}
