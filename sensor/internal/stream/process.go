package stream

import (
	"cmp"
	"maps"
	"slices"

	"tracekit/internal/recent"
	"tracekit/sensor"
)

// NoUID is the uid of a process whose user the log does not give.
const NoUID = 1<<32 - 1

// maxProcesses is how many processes are remembered at most.
const maxProcesses = 1 << 15

// A Process is what is known of one process.
type Process struct {
	ID sensor.ProcessID
	// Program is the executable that it runs.
	Program string
	// Since is the latest start time that the log gave for it, if any.
	Since int64
	// Exited is the time of its Exit, if any.
	Exited int64
	// Execed is set once it has an Exec, and Born if it began during the log.
	Execed, Born bool

	watched, announced bool
	forked             bool // it has had a child
	uid                uint32
	ppid               uint32 // as last logged
	host               Host
	seen               int64
	ancestors          [4]sensor.ProcessID
	argv               []string // while it is among the recent
	turn               uint64   // when it last joined the recent
}

// SetUID records the user that p runs as now, if that is known.
func (p *Process) SetUID(uid uint32) {
	if uid != NoUID {
		p.uid = uid
	}
}

type pidKey struct {
	host Host
	pid  uint32
}

// table holds the processes by pid, with the clues to their ancestry.
type table struct {
	processes map[pidKey]*Process
	forks     recent.Map[pidKey, fork]
	recent    [128]*Process
	turn      uint64
	// firstPID is the first process born during the log, and newest the last.
	firstPID uint32
	newest   sensor.ProcessID
}

// Lookup returns the last process that had the pid, or nil.
func (s *Stream) Lookup(pid uint32) *Process { return s.processes[pidKey{s.host, pid}] }

// Reboot forgets every process.
func (s *Stream) Reboot() { s.table = table{} }

// Unknown returns a new process of which the log gives only the pid. Nothing
// is reported of it unless it acts.
func (s *Stream) Unknown(pid uint32) *Process { return s.create(pid, NoUID, nil) }

// Fork reports a process that began during the log. Its parent may be nil.
func (s *Stream) Fork(pid, uid uint32, parent *Process, flags sensor.Flags) *Process {
	p := s.create(pid, uid, parent)
	p.Born, s.newest = true, p.ID
	if s.firstPID == 0 {
		s.firstPID = pid
	}
	if parent != nil {
		parent.seen = s.now
		s.remember(parent, parent.argv)
	}
	s.announce(p, &sensor.Effect{Kind: sensor.Fork, Flags: flags})
	return p
}

// Running reports a process that is older than the log, with the program that
// e describes. It completes the process that Unknown made for the pid, if any.
func (s *Stream) Running(pid, uid uint32, parent *Process, e *sensor.Effect) *Process {
	p := s.Lookup(pid)
	if !p.IsUnknown() {
		p = s.create(pid, uid, nil)
	}
	p.descendFrom(parent)
	p.uid, p.Program, e.Kind = uid, e.Path, sensor.Running
	s.announce(p, e)
	return p
}

// IsUnknown reports whether p is still no more than a pid.
func (p *Process) IsUnknown() bool { return p != nil && p.uid == NoUID && !p.Born && p.Program == "" }

func (s *Stream) create(pid, uid uint32, parent *Process) *Process {
	// Start is the time of the first sighting, give or take a millisecond that tells hosts apart.
	start := uint64(max(s.now, 1)) + uint64(s.host)%1e6
	p := &Process{ID: sensor.ProcessID{PID: pid, Start: start}, uid: uid, host: s.host, seen: s.now}
	if before := s.Lookup(pid); before != nil {
		p.ID.Start = max(p.ID.Start, before.ID.Start+1)
	}
	p.descendFrom(parent)
	if s.processes == nil {
		s.processes = map[pidKey]*Process{}
	} else if len(s.processes) >= maxProcesses {
		s.sweep()
	}
	s.processes[pidKey{s.host, pid}] = p
	return p
}

// sweep forgets the half of the processes that is least likely to act again.
// An agent may wait in silence while a build runs through all the pids.
func (s *Stream) sweep() {
	worth := func(p *Process) int {
		switch {
		case p.Exited != 0:
			return 0
		case p.forked:
			return 2
		}
		return 1
	}
	doomed := slices.SortedFunc(maps.Values(s.processes), func(a, b *Process) int {
		return cmp.Or(worth(a)-worth(b), cmp.Compare(a.seen, b.seen),
			cmp.Compare(a.ID.PID, b.ID.PID), cmp.Compare(a.host, b.host))
	})[:maxProcesses/2]
	live := false
	for _, p := range doomed {
		delete(s.processes, pidKey{p.host, p.ID.PID})
		live = live || p.watched && p.Exited == 0
	}
	if live && s.coverage.Kinds.Has(sensor.Exit) {
		s.Lose(s.now, 0, "too many processes")
	}
}

func (p *Process) descendFrom(parent *Process) {
	if parent != nil {
		p.ancestors[0], p.ppid, p.Program = parent.ID, parent.ID.PID, parent.Program
		copy(p.ancestors[1:], parent.ancestors[:])
		p.watched, parent.forked = p.watched || parent.watched, true
	}
}
