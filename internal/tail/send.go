package tail

import (
	"path/filepath"

	"tracekit/claim/prose"
	"tracekit/internal/glob"
	"tracekit/transcript"
)

// maxHeld is how many bad lines a file may have before its first record, and
// how many lines before one that shows its format.
const maxHeld = 256

// detect reports whether a record belongs to the file's format, or to any if
// that is not known yet.
func (f *file) detect(text string) bool {
	record := transcript.Parse(text)
	if f.agent != nil {
		return f.agent.Detect(record)
	}
	return f.t.agentOf(f.path, record) != nil
}

func (f *file) parse(record transcript.Value) {
	if f.agent == nil {
		f.setAgent(f.t.agentOf(f.path, record))
	}
	if f.agent != nil {
		f.log.Rewritten = f.t.rewriting[f.agent]
		f.parser.Parse(record)
		f.noteCwd(f.log.Cwd)
	}
}

// noteCwd reads the configuration of a session's project when it is first named.
func (f *file) noteCwd(cwd string) {
	if cwd != f.cwd && (f.rule.home != nil || f.rule.named) {
		f.cwd = cwd
		f.t.noteProject(project{f.rule.home, f.agent, cwd})
		f.t.readProjects()
	}
}

// announce emits Opened, and what was held back for it.
func (f *file) announce() {
	if f.announced {
		return
	}
	f.announced = true
	f.send(&transcript.Entry{Type: transcript.Opened, Session: f.log.Session})
	for _, e := range f.held {
		f.send(e)
	}
	f.held = nil
	// A session's subagents are in a folder of its name, beside it.
	session := f.log.Session
	isName := filepath.IsLocal(session) && session == filepath.Base(session) && session != "."
	if f.rule.named && isName {
		f.t.add(rule{base: filepath.Dir(f.path), agent: f.agent, home: f.rule.home}, glob.Quote(session)+"/**/*.jsonl")
	}
}

// send completes an entry of the file's log and emits it.
func (f *file) send(e *transcript.Entry) {
	if f.silent {
		return
	}
	if f.agent == nil {
		if len(f.held) < maxHeld {
			f.held = append(f.held, e)
		}
		return
	}
	f.announce()
	e.Agent = f.agent.Name
	f.locate(e)
	switch e.Type {
	case transcript.Opened:
		e.Backlog = !f.oldTime.IsZero()
	case transcript.Altered, transcript.Removed:
	default:
		e.Backlog = f.isOld(e)
	}
	if e.Type == transcript.Spoke {
		if e.Backlog {
			return
		}
		statement := prose.Read(e.Statement.Text)
		e.Statement = &statement
	}
	if c := e.Call; c != nil {
		f.noteCwd(f.log.Cwd)
		c.Agent, c.File = e.Agent, e.File
		if !e.Backlog {
			f.t.links.resolveCall(f.rule.home, c)
		}
	}
	f.t.emit(e)
}

// locate fills in where an entry comes from, which is worked out once for each reading.
func (f *file) locate(e *transcript.Entry) {
	if f.place == nil {
		f.place = new(transcript.Entry)
		f.rule.locate(f.place, f.path, f.stamp)
	}
	at := f.place
	e.File, e.Rel, e.Dev, e.Ino, e.UID, e.Home = at.File, at.Rel, at.Dev, at.Ino, at.UID, at.Home
}

// isOld reports whether an entry was in the file when the watch began. A message
// is emitted after later lines have been read.
func (f *file) isOld(e *transcript.Entry) bool {
	if f.oldSize == 0 {
		return !e.Time.IsZero() && e.Time.Before(f.oldTime)
	}
	return f.backlog || e.Type == transcript.Spoke && e.Line <= f.oldLines
}
