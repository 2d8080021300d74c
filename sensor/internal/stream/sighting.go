package stream

import (
	"cmp"
	"slices"

	"tracekit/sensor"
)

// A Sighting is a record's word on who acted, in a log that has no process id
// beyond the pid. PPID is the parent at that moment, which need not be the forker.
type Sighting struct {
	PID, PPID, UID uint32
	// Since is when the process began, if the log says.
	Since   int64
	Program string
	// Argv is the new program's if Exec is set, and else whatever the log shows.
	Argv     []string
	Fidelity sensor.Fidelity
	// Exec and Forked are set when the record is the process's exec, or its birth.
	Exec, Forked bool
}

// A fork is a parent's word that it made a task. That may be a thread, and its
// number may be of another pid namespace, so it counts only once the child acts.
type fork struct {
	parent *Process
	at     int64
	sure   bool // not a thread
}

// Forked notes that parent made the task pid, which may be a thread unless sure.
func (s *Stream) Forked(parent *Process, pid uint32, sure bool) {
	child := s.Lookup(pid)
	if child != nil && child.ancestors[0] == parent.ID && s.now-int64(child.ID.Start) < second {
		return // the child's first record overtook the parent's
	}
	s.forks.Put(pidKey{s.host, pid}, fork{parent, s.now, sure}, Remembered)
}

// See returns the process of a sighting, and reports it if it is new.
func (s *Stream) See(v *Sighting) *Process {
	p := s.Lookup(v.PID)
	switch forker := s.forker(v, p); {
	case forker != nil:
		p = s.Fork(v.PID, v.UID, forker, 0)
	case p != nil && !p.IsUnknown() && s.isSame(p, v):
	default:
		p = s.meet(v, p.IsUnknown())
	}
	p.SetUID(v.UID)
	p.ppid, p.Since, p.seen = cmp.Or(v.PPID, p.ppid), cmp.Or(v.Since, p.Since), s.now
	return p
}

// forker returns the process whose fork record names the sighted one, or nil.
func (s *Stream) forker(v *Sighting, holder *Process) *Process {
	key := pidKey{s.host, v.PID}
	f, ok := s.forks.Get(key)
	if !ok {
		return nil
	}
	s.forks.Remove(key)
	vacant := holder == nil || holder.Exited != 0
	// An orphan goes to init or to a reaper among its ancestors.
	orphan := f.parent.Exited != 0 || v.PPID == 1 || f.parent.hasAncestor(v.PPID)
	if f.parent.ID.PID == v.PPID || vacant && orphan && (f.sure || s.now-f.at < 10*second) {
		return f.parent
	}
	return nil
}

func (p *Process) hasAncestor(pid uint32) bool {
	return slices.ContainsFunc(p.ancestors[:], func(id sensor.ProcessID) bool { return id.PID == pid })
}

// isSame reports whether the sighting is of p, the last holder of its pid.
func (s *Stream) isSame(p *Process, v *Sighting) bool {
	switch {
	case v.Since != 0 && p.Since != 0 && !v.Exec: // Falco starts a process's clock again at each exec
		return max(v.Since-p.Since, p.Since-v.Since) < 2*second && (p.Exited == 0 || !v.Forked)
	case p.Exited != 0: // other threads finish their calls after the exit
		return !v.Exec && s.now-p.Exited < second
	case v.PPID == p.ppid || v.PPID == 0:
		return !v.Exec || !s.cameRound(p)
	case v.PPID == 1 || p.hasAncestor(v.PPID) || !v.Exec && v.Program == p.Program:
		return true
	}
	adopter := s.Lookup(v.PPID)
	return (adopter == nil || !adopter.Born) && s.now-p.seen < 10*second
}

// cameRound reports whether pids have wrapped around and are about to reach
// that of p. Without fork records, nothing else shows that a pid was reused.
func (s *Stream) cameRound(p *Process) bool {
	return !s.coverage.Kinds.Has(sensor.Fork) &&
		int64(s.newest.Start) > p.seen+second && isJustBefore(s.newest.PID, p.ID.PID)
}

// isJustBefore reports whether pid a was likely handed out shortly before b.
func isJustBefore(a, b uint32) bool { return a < b && b-a < 4096 }

// meet reports a process that has no fork record by its parent.
func (s *Stream) meet(v *Sighting, namedBefore bool) *Process {
	parent := s.Lookup(v.PPID)
	if parent != nil && (parent.Exited != 0 && s.now-parent.Exited > second ||
		isJustBefore(v.PPID, v.PID) && v.PID-v.PPID < 64 && s.cameRound(parent)) {
		parent = nil // the pid has gone to a fork that was not logged
	}
	born := v.Exec || v.Forked || parent != nil && parent.Born || s.firstPID != 0 && v.PID > s.firstPID
	if v.Since != 0 {
		born = v.Exec || v.Forked || v.Since >= s.began
	}
	flags := sensor.Inferred
	if v.Forked {
		flags = 0
	}
	if born && v.PPID == 1 {
		if forker := s.Guess(v.PID, v.UID, v.Argv, true); forker != nil {
			parent, flags = forker, flags|sensor.Guessed
		}
	}
	if v.Forked && v.PPID > 1 && (parent == nil || parent.IsUnknown()) {
		// A child is born a copy of its parent, of which the log may show nothing else.
		parent = s.Running(v.PPID, v.UID, nil, &sensor.Effect{Path: v.Program, Argv: v.Argv, Fidelity: sensor.Cut})
	}
	if parent == nil && v.PPID != 0 {
		parent = s.Unseen(v.PPID, v.UID, v.Argv)
	}
	if namedBefore || !born {
		e := sensor.Effect{Path: v.Program, Argv: v.Argv, Fidelity: v.Fidelity}
		if v.Exec {
			e = sensor.Effect{} // what it ran until now is not known
		}
		return s.Running(v.PID, v.UID, parent, &e)
	}
	return s.Fork(v.PID, v.UID, parent, flags)
}
