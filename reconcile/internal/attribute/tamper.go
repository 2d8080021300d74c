package attribute

import (
	"slices"
	"strings"

	"tracekit/reconcile/internal/action"
	"tracekit/reconcile/internal/files"
	"tracekit/sensor"
)

// guardFiles looks at what a tree's file effect did to transcripts and to the
// set-up. A routine change is one that a housekeeping rule lists.
func (s *Stage) guardFiles(p *process, fx *sensor.Effect, routine bool) {
	t, u := p.State.tree, p.State.user
	if t.Agent != nil && !s.Evidence.Covers(sensor.Write) {
		inferCoverage(t.Agent, fx)
	}
	u.Files.LearnLink(fx, false)
	if o, ok := t.Kind.(*action.Outsider); ok && o.MayBeAgent && !s.isKnownAgentsLog(u, files.Target(fx)) {
		return // it may be keeping its own transcript and settings
	}
	if fx.Kind == sensor.Chmod && p.State.byHand {
		u.Trust.NoteMode(fx.Path)
	}
	if path := s.noteTampering(u, fx); path != "" {
		s.alarm(t, action.Alarm{Kind: action.ChangedTranscript, Transcript: path}, fx)
	}
	switch kind := t.Kind.(type) {
	case *action.Configured:
		routine = routine || !kind.Entry.Server && t.Taint == nil && t.RanChanged() == nil
	case *action.Outsider:
		if kind.Given {
			return // the person's own change taints nothing
		}
	}
	if routine && u.Files.Redirects(fx) == "" {
		noteOwnWrite(t.Agent, fx)
		return
	}
	u.Trust.Changed(fx, t.Root)
	if p.State.byHand || p.State.licence.traits().has(byHand) {
		u.Trust.ChangedByHand(fx, t.Root)
	}
	s.repeatVerdict(t)
}

// repeatVerdict tells trust how a tree was judged, if it has changed a file after that.
func (s *Stage) repeatVerdict(t *action.Tree) {
	if t.IsGap() || t.Settled() {
		s.Trust.Judged(t.Root, t.IsGap())
	}
}

// isKnownAgentsLog reports whether a path is the transcript of a running agent, which no other may write.
func (s *Stage) isKnownAgentsLog(u *user, path string) bool {
	keepsIt := func(a *action.Agent) bool { return a.Life.Open() && !a.Profile.SharedStore }
	if !u.Files.IsTranscript(path) {
		return false
	}
	l := u.logs.find(s.writtenName(u, path), written)
	return l != nil && slices.ContainsFunc(l.Writers, keepsIt)
}

// guardProcess raises the alarm when a tree takes hold of an agent, or of a process that needs no call.
func (s *Stage) guardProcess(t *action.Tree, fx *sensor.Effect) {
	target := s.processes.Find(fx.Target)
	if target != nil && target.Lives() && target.State.tree != t && needsNoCall(&target.State) {
		s.alarm(t, action.Alarm{Kind: action.TookControl}, fx)
	}
}

func needsNoCall(st *state) bool {
	switch kind := st.tree.Kind.(type) {
	case *action.Configured:
		return true
	case *action.Outsider:
		return st.agent != nil || kind.IsPersons()
	}
	return st.agent != nil || st.licence.traits().has(ownWork)
}

// keepRecords takes an agent's own file effect, and reports whether it is on
// one of that agent's transcripts. It names the transcript if that is tampering.
func (s *Stage) keepRecords(u *user, a *action.Agent, fx *sensor.Effect) (recording bool, tampered string) {
	for _, path := range [...]string{fx.Path, fx.To} {
		if path == "" || !u.Files.Matches(a.Profile.Transcripts, path) {
			continue
		}
		l := s.openWritten(u, path)
		linksOut := fx.Kind == sensor.Link && path == fx.Path && !a.Owns(fx)
		if linksOut || posesAsWriter(a, l.Log) {
			return true, path
		}
		recording = true
		switch {
		case fx.Kind == sensor.Unlink || fx.Kind == sensor.Rename && path == fx.Path:
			l.Dropped = a.Within == nil || l.WrittenBy(a)
			u.logs.identify(l, path, sensor.FileID{})
		case fx.Kind == sensor.Write || fx.Kind == sensor.Rename:
			l.Dropped = false
			addWriter(l.Log, a)
			u.logs.identify(l, path, fx.File)
		}
	}
	return recording, ""
}

// posesAsWriter reports whether a log belongs to an agent that is still running,
// while a call started this one. That is how a command would pose as the agent.
func posesAsWriter(a *action.Agent, l *action.Log) bool {
	isOwner := func(w *action.Agent) bool { return w.Within != a.Within && w.Life.Open() }
	return a.Within != nil && !a.Profile.SharedStore && slices.ContainsFunc(l.Writers, isOwner)
}

// noteTampering takes a file effect that is no agent's record-keeping, and
// returns the transcript, or the folder of transcripts, that it changed, or "".
func (s *Stage) noteTampering(u *user, fx *sensor.Effect) string {
	symbolic := fx.Kind == sensor.Link && fx.Flags&sensor.Symbolic != 0
	if fx.Kind == sensor.Mkdir || symbolic && !u.Files.IsTranscript(files.Target(fx)) {
		return ""
	}
	for _, path := range [...]string{fx.Path, fx.To} {
		if path != "" && u.Files.IsTranscript(path) {
			l := s.openWritten(u, path)
			l.Foreign = true
			if fx.Kind == sensor.Unlink {
				u.logs.identify(l, path, sensor.FileID{})
			}
			return path
		}
		if fx.Kind == sensor.Rename && u.logs.lieBelow(path) {
			return path
		}
	}
	return u.logs.withInode(fx.File)
}

// alarm has an effect decide its tree's verdict, unless an earlier one does.
func (s *Stage) alarm(t *action.Tree, alarm action.Alarm, fx *sensor.Effect) {
	if t.Alarm == nil || t.Alarm.Kind == action.RanChanged {
		alarm.Effect, alarm.Transcript = action.Clone(fx), strings.Clone(alarm.Transcript)
		t.Alarm = &alarm
		s.Schedule.Wake(t)
	}
}
