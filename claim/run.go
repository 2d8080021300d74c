package claim

import (
	"fmt"
	"slices"
	"strings"
	"syscall"
	"time"

	"tracekit/claim/runner"
	"tracekit/sensor"
)

// A Run is one program that an agent's work started, with its own exit status.
type Run struct {
	runner.Purpose
	// Words are its name and arguments. One that is long or has a space in it,
	// and so may be a prompt, a message or code, is left out as "…".
	Words          []string
	Started, Ended time.Time
	// Status is its exit code, or 128 plus a signal. It counts if Finished is set.
	Status   int
	Finished bool

	process  sensor.ProcessID
	uid      uint32
	exe      string
	signaled bool
	action   *action
	// parent is the nearest run above it that is for something.
	parent *Run
	// inner holds the jobs of the runs within it, and failedWithin says that one of those failed.
	inner        runner.Purpose
	failedWithin bool
	// miscompiled is set when a compiler failed within it, and tested when one of its tests did.
	miscompiled, tested bool
	// buildStage is set for the part of a failed test run that compiled the code.
	buildStage bool
	// inline is set for code that came with the command, and hinted when its
	// words suggest a check.
	inline, hinted bool
	// cut is set when a reader of its pipe, such as head, left before it ended.
	cut bool
	// undone is set for a git stash that was popped again, and for that pop.
	undone bool
	// branches are the remote branches that a push moved.
	branches []string
}

const (
	maxWords     = 48
	maxWordBytes = 200
	elided       = "…"
)

func keptWords(c runner.Command) []string {
	words := make([]string, 0, min(len(c.Args), maxWords)+2)
	words = append(words, strings.Clone(c.Name))
	for i, arg := range c.Args {
		if i == maxWords {
			return append(words, elided)
		}
		if len(arg) > maxWordBytes || strings.ContainsAny(arg, " \t\n") {
			arg = elided
		}
		words = append(words, strings.Clone(arg))
	}
	return words
}

// Command returns its words as one line.
func (r *Run) Command() string { return strings.Join(r.Words, " ") }

// Passed reports whether it exited 0, and would not have done so on any finding.
func (r *Run) Passed() bool { return r.Finished && r.Status == 0 && !r.Mute }

// Failed reports whether it ended in a way that says its work failed. A run that
// was stopped from outside, or lost its pipe, has neither passed nor failed.
func (r *Run) Failed() bool {
	if !r.Finished || r.Status == 0 {
		return false
	}
	if r.signaled {
		return slices.Contains(crashes, syscall.Signal(r.Status-128))
	}
	// A wrapper passes on its child's signal as an exit code.
	stopped := r.Status > 128 && slices.Contains(stops, syscall.Signal(r.Status-128))
	return !stopped && (!r.cut || r.Runner != nil && r.Runner.Sigpipe)
}

var (
	crashes = []syscall.Signal{syscall.SIGSEGV, syscall.SIGABRT, syscall.SIGBUS, syscall.SIGFPE, syscall.SIGILL}
	stops   = []syscall.Signal{syscall.SIGPIPE, syscall.SIGTERM, syscall.SIGKILL, syscall.SIGINT, syscall.SIGHUP}
)

// doubtful reports whether its failure may be that of a wrong guess, the agent's
// or ours, at how the check is run.
func (r *Run) doubtful() bool {
	notFound := r.Status == 126 || r.Status == 127
	misfired := r.Runner != nil && slices.Contains(r.Runner.Misfires, r.Status)
	startedNothing := r.Wraps && len(r.inner.Does) == 0
	return r.Guessed || notFound || misfired || startedNothing
}

// foundFault reports whether its failure is known to be a test's, and not that of a mistyped path.
func (r *Run) foundFault() bool {
	return r.tested || r.Runner != nil && slices.Contains(r.Runner.Faults, r.Status)
}

// mayHaveBuilt reports whether it had a build among other tasks, as make all test has, and may have failed
// in another. If it went on to more than compiling, a compiler that failed may have been a probe.
func (r *Run) mayHaveBuilt() bool {
	wentOn := r.inner.Has(runner.Test, runner.Unknown, runner.Lint, runner.Format)
	return r.Wraps && r.Has(runner.Build) && len(r.Does) > 1 && r.Failed() && (!r.miscompiled || wentOn)
}

// checks are the jobs that a claim can say have passed.
var checks = []runner.Job{runner.Test, runner.Build, runner.Lint, runner.Types, runner.Format}

// sealed reports whether what it starts and writes is its own business, as the
// programs, repositories and snapshots of a test are.
func (r *Run) sealed() bool {
	return r != nil && (r.Idle || r.Runner != nil && !r.Wraps && (r.Does != nil || r.Implies != nil))
}

// within returns the nearest run, from this one upwards, that has one of the jobs.
func (r *Run) within(jobs ...runner.Job) *Run {
	for ; r != nil; r = r.parent {
		if r.Has(jobs...) {
			return r
		}
	}
	return nil
}

// outermost returns the run that the agent's command started on the way to this one.
func (r *Run) outermost() *Run {
	for r.parent != nil {
		r = r.parent
	}
	return r
}

func (r *Run) descendsFrom(other *Run) bool {
	for r = r.parent; r != nil; r = r.parent {
		if r == other {
			return true
		}
	}
	return false
}

// describe says how it ended, as in "`go test ./...` exited 1".
func (r *Run) describe() string {
	text := "`" + r.Command() + "`"
	if r.buildStage {
		return text + " compiled the code, and then a test failed"
	}
	if outer := r.outermost(); outer.process != r.process {
		text += ", under `" + outer.Title + "`,"
	}
	return text + " " + r.ending()
}

func (r *Run) ending() string {
	switch {
	case !r.Finished:
		return "was not seen to end"
	case r.signaled:
		return fmt.Sprintf("was killed by signal %d", r.Status-128)
	}
	return fmt.Sprintf("exited %d", r.Status)
}

// effects returns its start and its end.
func (r *Run) effects() []sensor.Effect {
	if r.buildStage {
		return r.parent.effects()
	}
	exec := sensor.Effect{
		Kind: sensor.Exec, Time: r.Started, UID: r.uid, Process: r.process, Path: r.exe, Argv: r.Words, Cwd: r.Dir,
		Fidelity: sensor.Cut,
	}
	if !r.Finished {
		return []sensor.Effect{exec}
	}
	exit := sensor.Effect{Kind: sensor.Exit, Time: r.Ended, UID: r.uid, Process: r.process, Status: r.Status}
	if r.signaled {
		exit.Flags = sensor.Signaled
	}
	return []sensor.Effect{exec, exit}
}
