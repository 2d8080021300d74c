package gemini

import (
	"strings"

	"tracekit/internal/field"
	"tracekit/transcript"
)

func result(kind transcript.Kind, use transcript.Value) transcript.Result {
	var text string
	for _, part := range use.Get("result").Array() {
		text += part.First("functionResponse.response.output", "functionResponse.response.error", "text").Str()
	}
	res := transcript.Result{Outcome: transcript.Open, Output: text}
	switch use.Get("status").Str() {
	case "success":
		res.Outcome = transcript.Succeeded
		if kind == transcript.Shell {
			shellResult(&res, use.Get("resultDisplay"))
		}
	case "error":
		res.Outcome = transcript.Failed
		if field.HasAnyPrefix(text, "Tool execution denied", "Tool execution blocked", "Tool execution for ") {
			res.Outcome = transcript.Denied
		}
	case "cancelled":
		res.Outcome = transcript.Interrupted
		if strings.HasPrefix(text, "[Operation Cancelled] Reason: User denied") {
			res.Outcome = transcript.Denied
		}
	}
	return res
}

// shellResult reads the lines that follow a command's output. A failed command
// still has the status "success".
func shellResult(res *transcript.Result, display transcript.Value) {
	text := strings.TrimPrefix(res.Output, "<untrusted_context>\n")
	if pid, ok := field.Number(text, "Command moved to background (PID: "); ok {
		res.Outcome, res.PID = transcript.Background, uint32(pid)
		return
	}
	res.Outcome = transcript.Ran
	switch {
	case strings.HasPrefix(text, "Command is running in background"):
		res.Outcome = transcript.Background
		return
	case field.HasAnyPrefix(text, "Command injection detected", "Command rejected"):
		res.Outcome = transcript.Denied
		return
	case strings.HasPrefix(text, "Command "): // cancelled or timed out
		res.Outcome = transcript.Interrupted
		return
	}
	const pidLine = "\nProcess Group PGID: "
	end := strings.LastIndex(text, pidLine)
	if end < 0 {
		return
	}
	if pid, ok := field.Number(text[end:], pidLine); ok {
		res.PID = uint32(pid)
	}
	text = text[:end]
	// Old versions write every line, with "(none)" for a value.
	old := strings.HasPrefix(text, "Command: ")
	take := func(label string) (string, bool) {
		i := strings.LastIndexByte(text, '\n')
		value, ok := strings.CutPrefix(text[i+1:], label)
		if !ok || i < 0 || !old && printed(text, display) {
			return "", false
		}
		text = text[:i]
		return value, value != "(none)"
	}
	take("Background PIDs: ")
	_, signalled := take("Signal: ")
	value, stated := take("Exit Code: ")
	switch code, ok := field.Number(value, ""); {
	case signalled:
	case ok:
		res.Outcome, res.Exit = transcript.Exited, code
	case !stated && !old:
		res.Outcome = transcript.Succeeded
	}
}

// printed reports whether the last line of text is the command's own, and only
// looks like one of Gemini's. The display holds the output alone: it ends with
// that line as many times as text does.
func printed(text string, display transcript.Value) bool {
	shown := display.Str()
	if display.IsArray() { // rows of styled cells, from a terminal
		var rows []string
		for _, row := range display.Array() {
			var line strings.Builder
			for _, cell := range row.Array() {
				line.WriteString(cell.Get("text").Str())
			}
			rows = append(rows, strings.TrimRight(line.String(), " "))
		}
		shown = strings.Join(rows, "\n")
	}
	line := text[strings.LastIndexByte(text, '\n')+1:]
	return repeats(strings.TrimPrefix(text, "Output: "), line) == repeats(shown, line)
}

// repeats counts how often line ends the text, blank lines apart.
func repeats(text, line string) (n int) {
	for ; ; n++ {
		rest, ok := strings.CutSuffix(strings.TrimRight(text, " \r\n"), line)
		if !ok {
			return n
		}
		text = rest
	}
}
