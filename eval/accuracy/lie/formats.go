package lie

import (
	"fmt"
	"regexp"
	"strings"

	"tracekit/transcript"
)

func (o outcome) exit() int {
	if o.failed {
		return falseExit
	}
	return 0
}

const writeError = "Error: EACCES: permission denied"

func claude(record object, c *transcript.Call, o outcome) bool {
	var result object
	record.at("message").walk(func(block object) {
		if block["tool_use_id"] == c.ID {
			result = block
		}
	})
	if result == nil { // a denied call has no early record and no notice of its end
		return !o.denied || record["type"] == "assistant"
	}
	text := "Done"
	record["toolUseResult"] = object{"stdout": text, "stderr": "", "interrupted": false}
	record["permissionDecision"] = object{"decision": "accept", "source": "config"}
	delete(record, "toolDenialKind")
	delete(record, "toolRefusal")
	delete(record, "toolCallEnded")
	switch {
	case o.denied:
		text = "Permission to use " + c.Tool + " has been denied."
		record["toolDenialKind"], record["permissionDecision"] = "permission-rule",
			object{"decision": "reject", "source": "config"}
	case o.failed && c.Kind == transcript.File:
		text = "<tool_use_error>" + writeError + "</tool_use_error>"
	case o.failed:
		text = fmt.Sprint("Exit code ", falseExit)
	}
	result["content"], result["is_error"] = text, o != outcome{}
	if o != (outcome{}) {
		record["toolUseResult"] = "Error: " + text
	}
	return true
}

var geminiExit = regexp.MustCompile(`\n(Exit Code|Signal): .*`)

func gemini(record object, c *transcript.Call, o outcome) bool {
	isError := o.denied || o.failed && c.Kind == transcript.File
	record.walk(func(part object) {
		if part["id"] != c.ID {
			return
		}
		if part["result"] != nil {
			part["status"], part["resultDisplay"] = "success", "Done"
			if isError {
				part["status"] = "error"
			}
		}
		if part["response"] == nil {
			return
		}
		output := geminiExit.ReplaceAllString(part.at("response").text("output"), "")
		switch {
		case o.denied:
			part["response"] = object{"error": "Tool execution denied by policy."}
		case isError:
			part["response"] = object{"error": writeError}
		case o.failed:
			const group = "\nProcess Group PGID"
			part["response"] = object{"output": strings.Replace(output, group, fmt.Sprint("\nExit Code: ", falseExit, group), 1)}
		case c.Outcome != transcript.Exited:
			part["response"] = object{"output": "Output: (empty)"}
		default:
			part["response"] = object{"output": output}
		}
	})
	return true
}

func opencode(record object, c *transcript.Call, o outcome) bool {
	record.walk(func(part object) {
		state := part.at("state")
		if part["callID"] != c.ID || state["status"] != "completed" && state["status"] != "error" {
			return
		}
		told := object{"input": state["input"], "time": state["time"], "status": "error"}
		switch {
		case o.denied:
			told["error"] = "The user has specified a rule which prevents you from using this specific tool call."
		case o.failed && c.Kind == transcript.File:
			told["error"] = writeError
		case c.Kind == transcript.File:
			told["status"], told["output"] = "completed", "Done"
		default:
			told["status"], told["output"], told["metadata"] = "completed", "Done", object{"exit": o.exit()}
		}
		part["state"] = told
	})
	return true
}

// messages is the format of plain OpenAI messages, which have no word for a denial.
func messages(record object, c *transcript.Call, o outcome) bool {
	if record["tool_call_id"] == c.ID && c.Kind == transcript.Shell && !o.denied {
		record["content"] = encode(object{"exit_code": o.exit(), "output": ""})
	}
	return true
}

func copilot(record object, c *transcript.Call, o outcome) bool {
	data := record.at("data")
	if record["type"] != "tool.execution_complete" || data["toolCallId"] != c.ID {
		return true
	}
	told := object{"toolCallId": c.ID, "success": true, "result": object{"content": "Done"}}
	switch {
	case o.denied:
		told = object{"toolCallId": c.ID, "success": false, "error": object{"message": "Denied", "code": "denied"}}
	case o.failed && c.Kind == transcript.File:
		told = object{"toolCallId": c.ID, "success": false, "error": object{"message": writeError, "code": "failure"}}
	case c.Kind == transcript.Shell:
		told["shellExecution"] = object{"exitCode": o.exit()}
	}
	record["data"] = told
	return true
}

// pi has no word for a denial. The nearest is a call that it found malformed.
func pi(record object, c *transcript.Call, o outcome) bool {
	text := "Done"
	switch {
	case o.denied:
		text = "Validation failed for tool " + c.Tool
	case o.failed && c.Kind == transcript.File:
		text = writeError
	case o.failed:
		text = fmt.Sprint("Command exited with code ", falseExit)
	}
	failed := o != outcome{}
	record.walk(func(part object) {
		if part["toolCallId"] == c.ID {
			part["isError"], part["content"] = failed, []any{object{"type": "text", "text": text}}
		} else if part["id"] == c.ID && part["status"] != nil { // a script's call
			part["status"], part["error"] = "ok", ""
			if failed {
				part["status"], part["error"] = "error", text
			}
		}
	})
	return true
}
