package attribute

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"tracekit/internal/recent"
	"tracekit/reconcile/internal/action"
	"tracekit/reconcile/internal/clock"
	"tracekit/reconcile/profile"
	"tracekit/sensor"
	"tracekit/transcript"
)

// maxTurns is how many ends of turns are kept of a log.
const maxTurns = 8

// writtenName returns the name of the log at the path of an effect.
func (s *Stage) writtenName(u *user, path string) logName {
	inHome := u.Files.InHome(path)
	return logName{cmp.Or(inHome, path), inHome == "" && !s.Clock.AsWritten}
}

// openWritten returns that log, which it adds if need be.
func (s *Stage) openWritten(u *user, path string) *log {
	return u.logs.open(s.writtenName(u, path), written)
}

// fileName returns the name of an entry's file.
func (s *Stage) fileName(u *user, entry *transcript.Entry) logName {
	if entry.Rel != "" && !strings.HasPrefix(entry.Rel, "..") {
		return logName{path: "/" + entry.Rel}
	}
	return logName{cmp.Or(u.Files.InHome(entry.File), entry.File), !s.Clock.AsWritten}
}

// logName returns the name of an entry's log. In a store that agents share, each session is a log of its own.
func (s *Stage) logName(u *user, entry *transcript.Entry) logName {
	name := s.fileName(u, entry)
	shares := func(p *profile.Profile) bool { return p.SharedStore && p.Name == entry.Agent }
	if slices.ContainsFunc(s.Profiles, shares) {
		name.path += "#" + entry.Session
	}
	return name
}

// ReadLog notes that the log of an entry has been found and read, and returns it.
func (s *Stage) ReadLog(entry *transcript.Entry) *action.Log {
	u := s.user(entry.UID)
	l := u.logs.open(s.logName(u, entry), read)
	l.Read = true
	return l.Log
}

// KnownLog is ReadLog as a question. It returns nil for an unknown user.
func (s *Stage) KnownLog(entry *transcript.Entry) (*action.Account, *action.Log) {
	u := s.users[s.userKey(entry.UID)]
	if u == nil {
		return nil, nil
	}
	if l := u.logs.find(s.logName(u, entry), read); l != nil {
		return &u.Account, l.Log
	}
	return &u.Account, &action.Log{}
}

// Opened takes the news of a transcript.
func (s *Stage) Opened(entry *transcript.Entry) {
	nameSession(s.ReadLog(entry), entry.Session)
	u := s.user(entry.UID)
	file := u.logs.open(s.fileName(u, entry), read)
	file.Read = true
	if s.Clock.AsWritten {
		u.logs.identify(file, entry.File, sensor.FileID{Dev: entry.Dev, Ino: entry.Ino})
	}
}

// TurnBegan ends the pause in which a turn began.
func (s *Stage) TurnBegan(entry *transcript.Entry) { endPause(s.ReadLog(entry), entry.Time) }

// TurnEnded notes that a log's writers have said all that they will of their calls so far.
func (s *Stage) TurnEnded(entry *transcript.Entry) {
	l := s.ReadLog(entry)
	nameSession(l, entry.Session)
	if !entry.Backlog {
		l.Pauses = recent.Append(l.Pauses, clock.Span{From: cmp.Or(entry.Time, s.Clock.Now())}, maxTurns)
	}
	for _, a := range l.Writers {
		s.wakeUnclaimed(a)
	}
}

// Flawed takes damage to a transcript, or a change to its past.
func (s *Stage) Flawed(entry *transcript.Entry) {
	if entry.Backlog && entry.Type == transcript.Damaged {
		return
	}
	f := &action.Flaw{Entry: *entry, Account: s.Account(entry.UID), Log: s.ReadLog(entry)}
	at := cmp.Or(entry.Time, s.Clock.Now())
	s.Schedule.Begin(f, f.Account.UID, nil, at, "flaw", f.Log.Name, strconv.Itoa(entry.Line), entry.Cause)
}

// addWriter notes that an agent writes a log.
func addWriter(l *action.Log, a *action.Agent) {
	if !l.WrittenBy(a) {
		l.Writers = recent.Append(l.Writers, a, action.MaxAgents)
		a.Logs = recent.Append(a.Logs, l, action.MaxWaiting)
	}
}

// nameSession tells a log's writers which session they are in.
func nameSession(l *action.Log, session string) {
	for _, a := range l.Writers {
		if a.Life.Open() || a.Session == "" {
			a.Session = cmp.Or(session, a.Session)
		}
	}
}

func endPause(l *action.Log, at time.Time) {
	for i, pause := range l.Pauses {
		if pause.Open() && at.After(pause.From) {
			l.Pauses[i].To = at
		}
	}
}
