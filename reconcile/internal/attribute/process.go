package attribute

import (
	"tracekit/reconcile/internal/action"
	"tracekit/reconcile/internal/clock"
	"tracekit/reconcile/internal/evidence"
	"tracekit/reconcile/internal/files"
	"tracekit/reconcile/internal/procs"
	"tracekit/sensor"
)

type process = procs.Process[state]

// state is what this stage keeps of a process.
type state struct {
	user    *user
	tree    *action.Tree
	licence licence
	// agent is set when the process is itself an agent.
	agent *action.Agent
	// opensTrees is set for an outsider each of whose children is an action of its own.
	opensTrees bool
	// byHand is set for a file utility that a command runs itself.
	byHand bool
}

// enter returns the process of an effect, which it adds to the table and to a tree if it is new.
// It returns nil for one that is out of scope.
func (s *Stage) enter(fx *sensor.Effect) *process {
	if p := s.processes.Use(fx.Process); p != nil {
		return p
	}
	if s.processes.Len() >= procs.Max {
		s.evict(fx)
	}
	if fx.Flags&sensor.Guessed != 0 {
		s.Evidence.Guess(fx.Time)
	}
	ancestor, isParent := s.processes.Ancestor(fx)
	if ancestor == nil && !s.inScope(fx) {
		s.notePersonsChange(fx)
		return nil
	}
	st := s.inherit(ancestor, fx)
	if ancestor != nil && !isParent && st.tree.Agent != nil {
		// Its parent may have run anything.
		st.licence = listed{}
		st.tree.Unseen = &evidence.Doubt{Kind: evidence.Lost, Why: "the parent of one of its processes was not recorded"}
	}
	s.join(st.tree)
	return s.processes.Add(fx, ancestor, st)
}

// inherit returns the state of a new process, from that of its nearest known ancestor, if any.
func (s *Stage) inherit(ancestor *process, fx *sensor.Effect) state {
	if ancestor == nil {
		given := s.Evidence.Tree && !s.rootSeen
		s.rootSeen = s.rootSeen || fx.Kind != sensor.Running
		st := s.newOutsider(s.user(fx.UID), given, fx)
		if s.mayHaveUnseenAgent(st.user, fx) {
			st.tree.Seeded = true
			takeForOldJob(st.tree)
		}
		return st
	}
	above := &ancestor.State
	if above.agent != nil {
		return s.newChild(above.user, above.agent, fx)
	}
	if o, ok := above.tree.Kind.(*action.Outsider); ok && above.opensTrees {
		o.OldJob = o.OldJob || s.isOldJob(above)
		if !o.OldJob {
			return s.newOutsider(above.user, o.Given, fx)
		}
	}
	return state{user: above.user, tree: above.tree, licence: above.licence}
}

// mayHaveUnseenAgent reports whether a process's parent, which a log without forks
// never shows, may be the agent of a session that began before the log.
func (s *Stage) mayHaveUnseenAgent(u *user, fx *sensor.Effect) bool {
	hidesParents := s.Evidence.Lossy && !s.Evidence.Covers(sensor.Fork)
	return hidesParents && fx.Kind == sensor.Fork && fx.Parent.PID > 1 && u.oldCommands.Len() > 0
}

func (s *Stage) newOutsider(u *user, given bool, fx *sensor.Effect) state {
	kind := &action.Outsider{Given: given, Scheduler: u.scheduler}
	return state{user: u, tree: s.newTree(u, nil, kind, fx), licence: &launcherLicence{}}
}

func (s *Stage) newChild(u *user, a *action.Agent, fx *sensor.Effect) state {
	return state{user: u, tree: s.newTree(u, a, &action.Helper{}, fx), licence: forkLicence{}}
}

// inScope reports whether a process with no known ancestor is judged. On a shared account only an agent is.
func (s *Stage) inScope(fx *sensor.Effect) bool {
	switch {
	case s.isBorrowed(fx.UID):
		return false
	case !s.isShared(fx.UID):
		return true
	case fx.Kind != sensor.Exec && fx.Kind != sensor.Running:
		return false
	}
	prof := s.recognise(fx)
	return prof != nil && !prof.Manages.Match(fx.Argv)
}

// notePersonsChange takes an effect that is out of scope, since it may still tell of a user's files.
func (s *Stage) notePersonsChange(fx *sensor.Effect) {
	if !sensor.FileKinds.Has(fx.Kind) || s.isBorrowed(fx.UID) {
		return
	}
	u := s.user(fx.UID)
	u.Files.Observe(fx)
	if path := files.Target(fx); u.Files.IsTranscript(path) {
		s.openWritten(u, path).Foreign = true
	}
}

func (s *Stage) exit(p *process, fx *sensor.Effect) {
	if !p.Lives() {
		return
	}
	if p.State.agent != nil {
		s.endAgent(p, fx)
	}
	t := p.State.tree
	if command := t.Command(); p.ID == t.Leader || command != nil && p.ID == command.Process {
		t.Exits = append(t.Exits, action.Clone(fx))
		s.Schedule.Wake(t)
	}
	s.processes.Exit(p)
	s.leave(t)
}

// join notes that a tree has one process more.
func (s *Stage) join(t *action.Tree) {
	t.Live++
	if t.Live == 1 {
		s.Trust.Began(t.Root)
	}
}

// leave notes that a tree has one process fewer.
func (s *Stage) leave(t *action.Tree) {
	t.Live--
	if t.Live == 0 {
		s.Trust.Ended(t.Root)
		s.Schedule.Wake(t)
	}
}

// evict drops the half of the processes that has been silent longest. Where
// exits are not covered they are simply gone; otherwise it is a loss.
func (s *Stage) evict(fx *sensor.Effect) {
	seesExits := s.Evidence.Covers(sensor.Exit)
	for _, p := range s.processes.Quietest() {
		if p.State.agent != nil {
			if seesExits {
				continue
			}
			s.endAgent(p, fx)
		}
		s.processes.Forget(p)
		s.leave(p.State.tree)
	}
	if seesExits {
		s.overflow("processes", sensor.ProcessKinds, clock.At(fx.Time))
	}
}
