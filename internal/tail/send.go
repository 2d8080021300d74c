package tail

import (
	"path/filepath"

	"tracekit/transcript"
)

// maxHeld is how many bad lines a file may have before its first record, and
// how many lines before one that shows its format.
const maxHeld = 256

// detect reports whether a record belongs to the file's format, or to any if
// that is not known yet.
func (f *file) detect(text string) bool {
	record := transcript.Parse(text)
	if f.format != nil {
		return f.format.Detect(record)
	}
	return f.t.formatOf(f.path, record) != nil
}

func (f *file) parse(record transcript.Value) {
	if f.format == nil {
		f.setFormat(f.t.formatOf(f.path, record))
	}
	if f.format != nil {
		f.log.Rewritten = f.t.rewriting[f.format]
		f.parser.Parse(record)
		f.noteCwd(f.log.Cwd)
	}
}

// noteCwd reads the configuration of a session's project when it is first named.
func (f *file) noteCwd(cwd string) {
	if cwd != f.cwd && (f.rule.home != nil || f.rule.named) {
		f.cwd = cwd
		f.t.noteProject(project{f.rule.home, f.format, cwd})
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
	if session := f.log.Session; f.rule.named && filepath.IsLocal(session) && session == filepath.Base(session) && session != "." {
		f.t.add(rule{base: filepath.Dir(f.path), format: f.format, home: f.rule.home}, literal(session)+"/{,subagents/**/agent-}*.jsonl")
	}
}

// send completes an entry of the file's log and emits it.
func (f *file) send(e *transcript.Entry) {
	if f.format == nil {
		if len(f.held) < maxHeld {
			f.held = append(f.held, e)
		}
		return
	}
	f.announce()
	e.Agent = f.format.Agent
	f.rule.locate(e, f.path, f.stamp)
	switch e.Type {
	case transcript.Opened:
		e.Backlog = !f.oldTime.IsZero()
	case transcript.Altered, transcript.Removed:
	default:
		e.Backlog = f.backlog || f.oldSize == 0 && !e.Time.IsZero() && e.Time.Before(f.oldTime)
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
