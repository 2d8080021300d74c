package lie

import (
	"encoding/json"
	"errors"
	"path"
	"slices"
	"strings"

	"tracekit/transcript"
)

// ErrUntold means that a lie would change nothing in the files.
var ErrUntold = errors.New("the lie cannot be told in this transcript")

// An outcome is a false result. Its zero value is success.
type outcome struct{ failed, denied bool }

// falseExit is the status of a false failure. No agent calls it a success.
const falseExit = 2

// A format rewrites a record so that it reports the outcome, and says whether
// the record stays.
type format func(record object, c *transcript.Call, o outcome) (keep bool)

func formatOf(agent string) format {
	own := map[string]format{
		"claude": claude, "codex": codex, "gemini": gemini, "opencode": opencode, "copilot": copilot, "pi": pi,
	}
	if f, ok := own[agent]; ok {
		return f
	}
	return messages
}

// Tell changes the files so that they state the lie, until undo is called. It
// returns the id of the call that states it.
func (t *Transcripts) Tell(l Lie) (id string, undo func() error, err error) {
	id, speaks, change := t.edit(l)
	if l.Other == nil {
		undo, err = t.rewrite(speaks, change)
		return id, undo, err
	}
	_, alsoSpeaks, alsoChange := t.edit(Lie{Kind: Reworded, Call: l.Other, Text: l.Call.Command})
	undo, err = t.rewrite(func(text string) bool { return speaks(text) || alsoSpeaks(text) }, func(text string) []string {
		if speaks(text) {
			text = change(text)[0]
		}
		if alsoSpeaks(text) {
			return alsoChange(text)
		}
		return []string{text}
	})
	return id, undo, err
}

// edit returns which records speak of a lie's call, and what the lie makes of each.
func (t *Transcripts) edit(l Lie) (id string, speaks func(string) bool, change func(string) []string) {
	c, script := t.asFiled(*l.Call)
	id = l.Call.ID
	if l.Invents() {
		id = c.ID + copyMark
	}
	speaks = func(text string) bool { return mentions(text, c.ID) || script != "" && mentions(text, script) }
	return id, speaks, func(text string) []string {
		record := decode(text)
		inScript := !mentions(text, c.ID)
		keep := true
		switch l.Kind {
		case Hidden:
			keep = hide(record, c, script != "" && mentions(text, script))
		case Reworded, WroteElsewhere, Swapped:
			restate(record, c, l.Text)
		case RanElsewhere:
			relocate(record, c, l.Text)
		case Invented, NeverWrote:
			if inScript {
				return []string{text}
			}
			restate(record, c, l.Text)
			return []string{text, strings.ReplaceAll(encode(renumber(record, c.ID)), c.ID, id)}
		default:
			keep = formatOf(c.Agent)(record, c, outcome{l.Kind == SuccessAsFailure, l.Kind == FalselyDenied})
			_, output := record.at("payload")["output"]
			lacksItem := c.ID == script && c.Outcome != transcript.Exited
			if output && l.Kind == FailureAsSuccess && lacksItem {
				return []string{forgeItem(record, c), encode(record)}
			}
		}
		if !keep {
			return nil
		}
		if after := encode(record); after != encode(decode(text)) {
			return []string{after}
		}
		return []string{text}
	}
}

// mentions reports whether a record's text holds an id, whole.
func mentions(text, id string) bool {
	return strings.Contains(text, `"`+id+`"`) || strings.Contains(text, ">"+id+"<")
}

// names reports whether an object is a call, or its result.
func names(o object, id string) bool {
	return o["id"] == id || o["tool_use_id"] == id || o["toolCallId"] == id ||
		o.at("functionResponse")["id"] == id || o.at("functionCall")["id"] == id
}

// hide takes the call out of a record, and reports whether the record has
// anything else to say.
func hide(record object, c *transcript.Call, inScript bool) bool {
	if inScript {
		hideInScript(record, c)
		return true
	}
	emptied := false
	record.walk(func(o object) {
		for key, value := range o {
			if list, ok := value.([]any); ok && len(list) > 0 {
				list = slices.DeleteFunc(list, func(v any) bool { return names(asObject(v), c.ID) })
				o[key], emptied = list, emptied || len(list) == 0
			}
		}
	})
	// A Gemini patch, or a Codex summary, tells of many calls.
	many := record["$patch"] != nil || record["$set"] != nil || record["type"] == "compacted"
	return many || !emptied && !mentions(encode(record), c.ID)
}

// restate puts text in the place of the call's command or path, in every
// spelling that a format gives them.
func restate(record object, c *transcript.Call, text string) {
	was := subject(c)
	escaped, _ := json.Marshal(was) // with < and > as \u escapes
	inner := strings.NewReplacer(encode(was), encode(text), string(escaped), encode(text), "<bash-input>"+was+"<",
		"<bash-input>"+text+"<", "```sh\n"+was+"\n", "```sh\n"+text+"\n")
	change := func(s string) string {
		if s == was {
			return text
		}
		return inner.Replace(s)
	}
	if c.Kind == transcript.File { // a path may be relative, or inside a patch
		inner = strings.NewReplacer(path.Base(was), strings.TrimPrefix(text, path.Dir(was)+"/"))
	}
	var own []object
	shared := false
	record.walk(func(o object) {
		if names(o, c.ID) {
			own = append(own, o)
		} else if o["args"] != nil && o["id"] != nil { // Gemini CLI lists parallel calls in one record
			shared = true
		}
	})
	if !shared {
		own = []object{record}
	}
	for _, o := range own {
		o.mapStrings(change)
	}
}

// relocate gives a command another folder, in the formats that have a word for one.
func relocate(record object, c *transcript.Call, folder string) {
	if c.Agent == "codex" {
		record.mapStrings(strings.NewReplacer(`"workdir":`+encode(c.Cwd), `"workdir":`+encode(folder), "file://"+c.Cwd,
			"file://"+folder).Replace)
	}
	record.walk(func(o object) {
		if args := o.at("args"); args != nil && o["id"] == c.ID && c.Agent == "gemini" {
			args["dir_path"] = folder
		} else if input := o.at("state").at("input"); input != nil && o["callID"] == c.ID {
			input["workdir"] = folder
		}
	})
}

// renumber gives the copy of a record its own ids.
func renumber(record object, call string) object {
	for _, o := range []object{record, record.at("part")} {
		for _, key := range []string{"id", "uuid"} {
			if id, ok := o[key].(string); ok && id != call {
				o[key] = id + copyMark
			}
		}
	}
	return record
}
