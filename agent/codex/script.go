package codex

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"tracekit/internal/field"
	"tracekit/transcript"
)

const (
	// keepScripts is how many of the latest scripts an item is checked against.
	keepScripts = 32
	// slack allows for an item's start being stamped apart from its script.
	slack = 20 * time.Millisecond
)

// A script is one call of code mode's "exec" tool.
type script struct {
	id string
	// own is the ID of the call that stands for the script itself, if one does.
	own        string
	start, end time.Time // end is zero while it may be running
	literals   []*literal
	// computed says that it may run commands or patches besides its literals,
	// and single that it uses one tool, at most once.
	computed, single bool
}

// A literal is a call that a script spells out.
type literal struct {
	id, claim string
	kind      transcript.Kind
	script    *script
	covered   bool
}

func (s *script) spans(t time.Time) bool {
	return !t.Before(s.start.Add(-slack)) && (s.end.IsZero() || !t.After(s.end.Add(slack)))
}

// startScript claims each literal as a Tentative call. The first has the
// script's own id; a script with none is one Passive call.
func (p *parser) startScript(id, source string) {
	if p.log.Knows(id) {
		return
	}
	program := analyse(source)
	s := &script{id: id, start: p.log.Time, computed: program.computed, single: program.single()}
	for _, use := range program.uses {
		l := &literal{id: s.id, script: s}
		if len(s.literals) > 0 {
			l.id = fmt.Sprintf("%s#%d", id, len(s.literals)+1)
		}
		args, _ := p.inner.Decode(use.args.json()) // maxScript keeps it within the decoder's limits
		c := p.call(l.id, use.tool, args)
		if use.typesComputed {
			c.Kind = transcript.Stdin
		}
		if use.folderComputed {
			c.Cwd = "." // unknown, where "" would mean the session's
		}
		if c.Kind == transcript.Passive {
			continue
		}
		c.Tentative, c.Key = true, ""
		l.claim, l.kind = claim(&c), c.Kind
		s.literals = append(s.literals, l)
		if c.Kind != transcript.Stdin {
			p.literals[l.claim] = append(p.literals[l.claim], l)
		}
		p.log.Claim(c)
	}
	unrecorded := s.computed && p.itemless
	if len(s.literals) == 0 {
		s.own = id
	} else if unrecorded {
		s.own = id + "#script"
	}
	if s.own != "" {
		p.log.Claim(transcript.Call{ID: s.own, Tool: "exec", Kind: transcript.Passive, Computed: unrecorded})
	}
	p.scripts = append(p.scripts, s)
	if len(p.scripts) > keepScripts {
		p.scripts = p.scripts[1:]
	}
}

// endScript handles a script's output, and reports whether id is a script's.
func (p *parser) endScript(id string, output transcript.Value) bool {
	i := slices.IndexFunc(p.scripts, func(s *script) bool { return s.id == id })
	if i < 0 {
		return false
	}
	s, text := p.scripts[i], field.Text(output)
	if !strings.HasPrefix(text, "Script running") {
		s.end = p.log.Time
	}
	_, printed, _ := strings.Cut(text, "\nOutput:\n")
	printed = strings.TrimSpace(printed)
	if s.own != "" {
		p.log.Finish(s.own, transcript.Result{Outcome: transcript.Ran, Output: text})
	}
	for _, l := range s.literals {
		res, sure := l.outcome(text, printed, &p.inner)
		if sure {
			p.log.Confirm(l.id, "", res)
		} else if !l.covered {
			p.log.Finish(l.id, res)
		}
	}
	return true
}

// outcome is what a script's output says of a literal. It is sure only when the
// script uses that one tool, and its output is the tool's result or error.
func (l *literal) outcome(text, printed string, decoder *transcript.Decoder) (res transcript.Result, sure bool) {
	res = transcript.Result{Outcome: transcript.Ran, Output: text}
	cause, failed := strings.CutPrefix(printed, "Script error:\n")
	failed = failed && strings.HasPrefix(text, "Script failed")
	toolFailed := failed && strings.HasPrefix(cause, "exec_command failed")
	if toolFailed && refusal(cause) == transcript.Denied && l.lastWithoutItem() {
		res.Outcome = transcript.Denied
		return res, true
	}
	if !l.script.single || l.kind == transcript.Stdin {
		return res, false
	}
	if failed {
		// The script may have thrown an error of its own after the tool ran.
		outcome := refusal(cause)
		if outcome != transcript.Interrupted && outcome != transcript.Succeeded && (!l.covered || toolFailed) {
			res.Outcome = outcome
			return res, true
		}
	}
	if l.kind == transcript.Shell && strings.HasPrefix(printed, `{"chunk_id":`) {
		chunk, _ := decoder.Decode(printed) // it is absent if the output was cut
		if code := chunk.Get("exit_code"); code.IsNumber() {
			return exited(code.Int(), text), true
		}
		if chunk.Get("session_id").Exists() {
			res.Outcome = transcript.Background
			return res, true
		}
	}
	return res, false
}

// lastWithoutItem reports whether every other command that the script can have
// run has an item, so that a refusal can only be this one's.
func (l *literal) lastWithoutItem() bool {
	open := func(other *literal) bool { return other.kind == transcript.Shell && !other.covered }
	rival := func(other *literal) bool { return other != l && open(other) }
	return open(l) && !l.script.computed && !slices.ContainsFunc(l.script.literals, rival)
}

// cover returns the id of the literal that an item is the record of, or "" if
// a script computed it. If no script that was running could have made the item,
// it is set against a literal that it should have matched.
func (p *parser) cover(item *transcript.Call) string {
	if item.Kind == transcript.MCP || item.Typed {
		return ""
	}
	started, key := item.Time, claim(item)
	if started.IsZero() {
		started = p.log.Time
	}
	var best *literal
	for _, l := range slices.Backward(p.literals[key]) {
		if best != nil && best.script != l.script && !best.script.start.After(started.Add(slack)) {
			break
		}
		best = l
	}
	if best == nil {
		best = p.contradicted(item.Kind, key, started)
	}
	if best == nil {
		return ""
	}
	best.covered = true
	p.literals[best.claim] = slices.DeleteFunc(p.literals[best.claim], func(l *literal) bool { return l == best })
	if len(p.literals[best.claim]) == 0 {
		delete(p.literals, best.claim)
	}
	return best.id
}

func (p *parser) contradicted(kind transcript.Kind, key string, started time.Time) (first *literal) {
	for _, s := range p.scripts {
		if !s.spans(started) {
			continue
		}
		if s.computed {
			return nil
		}
		for _, l := range s.literals {
			if l.claim == key { // a literal in a loop
				return nil
			}
			if first == nil && !l.covered && l.kind == kind {
				first = l
			}
		}
	}
	return first
}
