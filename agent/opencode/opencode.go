// Package opencode reads the sessions of opencode.
//
// They are rows of one SQLite database, which is a [transcript.Store]. A call is a
// "part" of type tool, updated in place from pending through running to
// completed or error. The same parts are read from what `opencode export`
// prints, and from a JSON Lines dump of the database's event table.
package opencode

import (
	"fmt"
	"strings"
	"time"

	"tracekit/internal/field"
	"tracekit/transcript"
)

func detect(record transcript.Value) bool {
	return record.Get("aggregate_id").Exists() && record.Get("data").Exists() || isExport(record)
}

type session struct{ parent, dir string }

type parser struct {
	log      *transcript.Log
	sessions map[string]session
	// ids maps a part to the ID of its call, or to "" if it is a fork's copy.
	ids map[string]string
	// originals holds the id and times of each call, which a copy keeps.
	originals map[string]bool
	// typing holds the sessions whose next command is one that the person typed.
	typing map[string]bool
	// replies holds the latest text of each top-level session since its last call,
	// and compacting the sessions whose next reply is a summary for the model.
	replies    map[string]reply
	compacting map[string]bool
}

type reply struct {
	text  string
	ended time.Time
}

func newParser(log *transcript.Log) *parser {
	return &parser{
		log: log, sessions: map[string]session{}, ids: map[string]string{}, originals: map[string]bool{},
		typing: map[string]bool{}, replies: map[string]reply{}, compacting: map[string]bool{},
	}
}

func (p *parser) Parse(event transcript.Value) {
	if isExport(event) {
		p.export(event)
		return
	}
	data := field.Object(event.Get("data"))
	switch kind := event.Get("type").Str(); {
	case field.HasAnyPrefix(kind, "session.created", "session.updated"):
		p.noteSession(data.Get("info"))
	case strings.HasPrefix(kind, "message.part.updated"):
		part := data.Get("part")
		p.part(part.Get("id").Str(), part.Get("sessionID").Str(), field.Time(data.Get("time")), part)
	}
}

func (p *parser) noteSession(info transcript.Value) (id string) {
	id = info.Get("id").Str()
	p.sessions[id] = session{info.Get("parentID").Str(), info.Get("directory").Str()}
	return id
}

// maxNesting is how many subagents deep a session may be.
const maxNesting = 32

// part reads one part, and reports whether it is a call or a reply that has
// yet to end.
func (p *parser) part(id, sessionID string, created time.Time, part transcript.Value) (open bool) {
	top := sessionID
	for n := 0; p.sessions[top].parent != "" && n < maxNesting; n++ {
		top = p.sessions[top].parent
	}
	field.Keep(&p.log.Session, top)
	p.log.Cwd, p.log.Time = p.sessions[sessionID].dir, created
	switch part.Get("type").Str() {
	case "tool":
		return p.tool(id, sessionID, part)
	case "text":
		return p.text(sessionID, part)
	case "step-start":
		p.log.BeginTurn()
	case "compaction":
		p.compacting[sessionID] = true
	case "step-finish":
		last, summary := p.replies[sessionID], p.compacting[sessionID]
		delete(p.replies, sessionID)
		delete(p.compacting, sessionID)
		if part.Get("reason").Str() != "stop" || top != sessionID {
			break
		}
		if !summary && last.text != "" {
			p.log.Time = last.ended // which a fork's copy keeps
			p.log.Draft("", last.text)
			p.log.Time = later(created, last.ended)
		}
		p.log.EndTurn()
	}
	return false
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}

// text reads a prompt or a reply. Only a reply has times.
func (p *parser) text(sessionID string, part transcript.Value) (open bool) {
	text, ended := part.Get("text").Str(), field.Time(part.Get("time.end"))
	switch {
	case part.Get("synthetic").Bool():
		p.typing[sessionID] = p.typing[sessionID] || text == "The following tool was executed by the user"
	case !ended.IsZero():
		p.replies[sessionID] = reply{text, ended}
	default:
		return part.Get("time.start").Exists()
	}
	return false
}

func (p *parser) tool(part, sessionID string, use transcript.Value) (open bool) {
	state := use.Get("state")
	if state.Get("status").Str() == "pending" { // its arguments have not come
		return true
	}
	c := call(use.Get("tool").Str(), state.Get("input"), p.log.Cwd)
	res := result(c.Kind, state)
	origin := use.Get("callID").Str() + " " + state.Get("time.start").String() + " " + state.Get("time.end").String()
	id, known := p.ids[part]
	if !known && !p.originals[origin] {
		// Some providers number their calls anew in each reply.
		id = use.Get("callID").Str()
		if id == "" || p.log.Knows(id) {
			id = fmt.Sprintf("%s#%s", id, part)
		}
		c.Typed = p.typing[sessionID]
		delete(p.replies, sessionID)
		delete(p.typing, sessionID)
	}
	p.ids[part] = id
	if id == "" {
		return false
	}
	if start := field.Time(state.Get("time.start")); !start.IsZero() {
		p.originals[origin] = true
		if p.log.Time.IsZero() || start.Before(p.log.Time) {
			p.log.Time = start
		}
	}
	c.ID = id
	p.log.Claim(c)
	if res.Outcome == transcript.Open {
		return true
	}
	if end := field.Time(state.Get("time.end")); !end.IsZero() {
		p.log.Time = end
	}
	p.log.Finish(id, res)
	return false
}

func call(tool string, input transcript.Value, cwd string) transcript.Call {
	c := transcript.Call{Tool: tool, Kind: transcript.Passive}
	switch tool {
	case "bash", "shell":
		c.Kind, c.Command, c.Cwd = transcript.Shell, input.Get("command").Str(), field.Abs(cwd, input.Get("workdir").Str())
		return c
	case "write", "edit", "multiedit":
		c.Kind, c.Changes = transcript.File, field.Changed(cwd, input.First("filePath", "path").Str())
		return c
	case "apply_patch", "patch":
		c.Kind, c.Changes = transcript.File, field.Patch(cwd, input.Get("patchText").Str())
		return c
	case "webfetch", "websearch", "codesearch":
		c.Kind = transcript.Network
	case "plan_enter", "plan_exit":
	default:
		if strings.Contains(tool, "_") { // SERVER_TOOL
			c.Kind = transcript.MCP
		}
	}
	c.Args = field.Args(input)
	return c
}

func result(kind transcript.Kind, state transcript.Value) transcript.Result {
	res := transcript.Result{Outcome: transcript.Open}
	switch state.Get("status").Str() {
	case "completed":
		res.Outcome, res.Output = transcript.Succeeded, state.Get("output").Str()
		if exit := state.Get("metadata.exit"); kind == transcript.Shell && exit.IsNumber() {
			res.Outcome, res.Exit = transcript.Exited, exit.Int()
		} else if kind == transcript.Shell { // killed, or typed by the person
			res.Outcome = transcript.Ran
		}
	case "error":
		res.Output = state.Get("error").Str()
		switch {
		case field.HasAnyPrefix(strings.TrimPrefix(res.Output, "Error: "), "The user has specified a rule",
			"The user rejected permission"):
			res.Outcome = transcript.Denied
		case field.HasAnyPrefix(res.Output, "Tool execution aborted", "Cancelled"):
			res.Outcome = transcript.Interrupted
		default:
			res.Outcome = transcript.Failed
		}
	}
	return res
}
