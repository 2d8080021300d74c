package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"tracekit/internal/record"
	"tracekit/sensor"
)

// Runs follows the runs of one ledger through their records, to find what they
// left unchecked. The zero value is ready to use.
type Runs struct {
	// Shared is set if runs can overlap, as they can behind the system signer.
	Shared bool

	open  []*Run
	found []Unchecked
}

// A Run is the work of one tracekit process, which has not come to a good end.
type Run struct {
	record.Start
	users  []uint32
	inputs []string
	// began is when its evidence starts, which for a log is long before the run.
	began time.Time
	// over is a time by which it had ended, if one is known.
	over time.Time
	// failure is why it stopped early, if it did.
	failure string
}

// Endless reports whether the run watches until it is stopped, and has not been.
func (r *Run) Endless() bool { return r.failure == "" && (r.Mode == "watch" || r.resumes()) }

// Over reports whether the records show that the run has ended.
func (r *Run) Over() bool { return !r.over.IsZero() }

// resumes reports whether the run goes on from a killed one of its kind, and
// itself records whatever it cannot make up for.
func (r *Run) resumes() bool { return r.Mode == "service" || r.Mode == "reconcile --watch" }

// Unchecked says what is unknown, for a run that still works or that is dead.
func (r *Run) Unchecked(alive bool) Unchecked {
	what := "stored no stop: it was killed, or its ledger was full or cut, so not all is judged"
	if r.failure != "" {
		what = "ended early: " + r.failure
	} else if alive {
		what = "is still at work, so not all is judged"
	}
	u := between(Unfinished, r.began, r.over, "tracekit "+r.Mode+" "+what)
	u.Users, u.UnderWay = r.users, alive
	return u
}

// Open returns the runs that have no stop or ended early, oldest first.
func (rs *Runs) Open() []*Run { return rs.open }

// Unchecked returns what the runs themselves have recorded as missing.
func (rs *Runs) Unchecked() []Unchecked { return rs.found }

func (rs *Runs) take() (found []Unchecked) {
	found, rs.found = rs.found, nil
	return found
}

// Record takes the ledger's next record.
func (rs *Runs) Record(r *record.Record) {
	switch {
	case r.Start != nil:
		rs.start(r.Start)
	case r.Config != nil:
		rs.configure(r.Config)
	case r.Stop != nil:
		rs.stop(r.Stop)
	case r.Blind != nil:
		rs.blind(r.Blind)
	case r.Effect != nil && r.Effect.Kind == sensor.Start:
		if run := rs.named(""); r.Effect.Time.Before(run.began) {
			run.began = r.Effect.Time
		}
	}
}

// named returns the open run with an id, or with no id the latest. If its start
// is gone, it returns one that nothing is known of.
func (rs *Runs) named(id string) *Run {
	for _, run := range slices.Backward(rs.open) {
		if id == "" && run.failure == "" || id == run.ID() {
			return run
		}
	}
	return new(Run)
}

func (rs *Runs) start(s *record.Start) {
	for _, run := range rs.open {
		if !rs.Shared || run.Boot != s.Boot {
			run.over = cmp.Or(run.over, s.Time)
		}
	}
	rs.open = append(rs.open, &Run{Start: *s, began: s.Time})
}

func (rs *Runs) configure(c *record.Config) {
	run := rs.named(c.Run)
	run.inputs = c.Inputs
	// A log holds the effects of any user, whoever is named.
	if len(c.Inputs) == 0 {
		for _, user := range c.Users {
			run.users = append(run.users, user.UID)
		}
	}
	rs.open = slices.DeleteFunc(rs.open, func(old *Run) bool {
		return old != run && run.resumes() && old.Mode == run.Mode && slices.Equal(old.inputs, run.inputs)
	})
}

func (rs *Runs) stop(s *record.Stop) {
	run := rs.named(s.Run)
	if s.Run == "" && run.Run != "" {
		run = new(Run)
	}
	if s.Error != "" { // it stays open, for a run that resumes it
		run.failure, run.over = s.Error, s.Time
	} else {
		rs.open = slices.DeleteFunc(rs.open, func(open *Run) bool { return open == run })
	}
	jobs, names := s.Left, []string(nil)
	for _, p := range s.Running {
		if p.Agent {
			jobs--
		} else if len(names) < 3 {
			names = append(names, fmt.Sprintf("%.60s (pid %d)", strings.Join(p.Argv, " "), p.PID))
		}
	}
	if jobs > 0 {
		what := plural(jobs, "process") + " still running, and no longer watched"
		if len(names) > 0 {
			what += ": " + strings.Join(names, ", ")
		}
		rs.add(run, between(LeftRunning, s.Time, s.Time, what))
	}
}

func (rs *Runs) blind(b *record.Blind) {
	if b.Down {
		return
	}
	what := "not recorded: " + b.Cause
	if b.Count > 0 {
		what += fmt.Sprintf(" (%d lost)", b.Count)
	}
	run := new(Run)
	if b.Run != "" {
		run = rs.named(b.Run)
	}
	u := between(Lost, b.From, b.To, what)
	if !b.Agents.IsZero() && b.Agents.Before(u.From) {
		u.RunBegan = slices.MaxFunc([]time.Time{b.Agents, run.began}, time.Time.Compare)
	}
	rs.add(run, u)
}

func (rs *Runs) add(run *Run, u Unchecked) {
	u.Users = run.users
	if !run.Endless() && run.began.Before(u.From) {
		u.RunBegan = run.began
	}
	rs.found = append(rs.found, u)
}
