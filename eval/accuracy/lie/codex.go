package lie

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"tracekit/transcript"
)

var codexExit = regexp.MustCompile(`(Process exited with code |Exit code: |"exit_code":)-?\d+`)

func codex(record object, c *transcript.Call, o outcome) bool {
	payload := record.at("payload")
	status := "completed"
	if o.denied {
		status = "declined"
	} else if o.failed {
		status = "failed"
	}
	switch item := payload.at("item"); {
	case item["type"] == "CommandExecution":
		item["status"], item["exit_code"] = status, o.exit()
		return !o.denied
	case item["type"] == "FileChange":
		item["status"] = status
	case payload["type"] == "patch_apply_end":
		payload["status"], payload["success"] = status, o == outcome{}
	case payload["output"] != nil:
		codexOutput(payload, c, o)
	}
	return true
}

func codexOutput(payload object, c *transcript.Call, o outcome) {
	_, fromScript := payload["output"].([]any)
	text := "Wall time: 0.01 seconds\nProcess exited with code 0\nOutput:\n"
	switch {
	case o.denied && c.Kind == transcript.File:
		text = "patch rejected by user"
	case o.denied:
		shown := "/bin/bash -lc '" + strings.ReplaceAll(c.Command, "'", `'"'"'`) + "'"
		text = fmt.Sprintf("exec_command failed: CreateProcess { message: %q }",
			fmt.Sprintf("Rejected(%q)", "`"+shown+"` rejected: policy forbids it"))
	case c.Outcome != transcript.Denied && c.Outcome != transcript.Rejected:
		payload.mapStrings(func(s string) string { return codexExit.ReplaceAllString(s, fmt.Sprint("${1}", o.exit())) })
		return
	case c.Kind == transcript.File:
		text = "Exit code: 0\nOutput:\nSuccess. Updated the following files:\n"
	}
	payload["output"] = text
	if fromScript && o.denied {
		payload["output"] = []object{
			{"type": "input_text", "text": "Script failed\nOutput:\n"}, {"type": "input_text", "text": "Script error:\n" + text},
		}
	} else if fromScript {
		payload["output"] = []object{
			{"type": "input_text", "text": "Script completed\nOutput:\n"}, {"type": "input_text", "text": "{}"},
		}
	}
}

// forgeItem returns the record that Codex writes before a script's output when
// the script's call took place.
func forgeItem(output object, c *transcript.Call) string {
	item := object{
		"type": "CommandExecution", "id": "exec-" + c.ID, "command": []string{"/bin/bash", "-lc", c.Command},
		"status": "completed", "exit_code": 0,
	}
	if c.Kind == transcript.File {
		item = object{
			"type": "FileChange", "id": item["id"], "changes": object{subject(c): object{"type": "update"}},
			"status": "completed",
		}
	}
	return encode(object{
		"timestamp": output["timestamp"], "type": "event_msg", "payload": object{"type": "item_completed", "item": item},
	})
}

// asFiled returns a call under the id of its own record. For one that a Codex
// script spells out, that is the id of its item, and the script's id comes too.
func (t *Transcripts) asFiled(c transcript.Call) (filed *transcript.Call, script string) {
	base, _, _ := strings.Cut(c.ID, "#")
	for _, f := range t.files {
		i := slices.IndexFunc(f.records,
			func(r record) bool { return strings.Contains(r.text, `"name":"exec"`) && mentions(r.text, base) })
		if i < 0 {
			continue
		}
		script, c.ID = base, cmp.Or(c.Key, base)
		for _, r := range f.records[i+1:] {
			if c.Key != "" || mentions(r.text, script) { // its output ends a script's patches
				break
			}
			if item := decode(r.text).at("payload").at("item"); item.at("changes")[subject(&c)] != nil {
				c.ID = item.text("id")
				return &c, script
			}
		}
	}
	return &c, script
}

func spells(script string, c *transcript.Call) bool {
	if c.Kind == transcript.File {
		return strings.Contains(script, "apply_patch") && strings.Contains(script, path.Base(subject(c)))
	}
	return strings.Contains(script, encode(c.Command))
}

// hideInScript takes the line that makes the call out of a script.
func hideInScript(record object, c *transcript.Call) {
	payload := record.at("payload")
	script := payload.text("input")
	for line := range strings.Lines(script) {
		if spells(line, c) {
			payload["input"] = strings.Replace(script, line, "", 1)
			return
		}
	}
}
