package record

import (
	"bytes"
	"encoding/json"
	"regexp"
	"strings"
)

// omitted stands where a vendor's prompt was.
const omitted = "[omitted]"

// A prompt says where a vendor's own words are in one kind of transcript record.
type prompt struct {
	// in matches the record, and at the path of the value, with dots between keys.
	in, at *regexp.Regexp
}

func promptAt(in, at string) prompt {
	return prompt{regexp.MustCompile(in), regexp.MustCompile(`^(` + at + `)$`)}
}

var prompts = []prompt{
	// Claude Code
	promptAt(`"type":"api-request`, `shape|message`),
	promptAt(`"type":"attachment"`, `rendered\w*|attachment\.(systemPrompt|cliPrefix|pr|commit|tools|entries|`+
		`addedLines|addedBlocks|content|text|context|identity)`),
	promptAt(`"isCompactSummary":true|"isMeta":true`, `message\.content`),
	// Codex
	promptAt(`"type":"(session_meta|turn_context|world_state)"`,
		`payload\.(\w*instructions|state|dynamic_tools|collaboration_mode)`),
	promptAt(`"type":"compacted"`, `payload\.(message|replacement_history\.(content|tools))`),
	promptAt(`"role":"developer"|<environment_context>`, `payload\.(content|tools)`),
	// Gemini CLI
	promptAt(`"toolCalls"`, `(.*\.)?toolCalls\.description`),
	promptAt(`<session_context>`, `(.*\.)?content\.text`),
	// Copilot CLI
	promptAt(`"type":"(system|user)\.message"`, `data\.(transformedContent|contentBlocks|metadata)`),
	promptAt(`"type":"system\.(message|notification)"`, `data\.content`),
	promptAt(`"type":"session\.`, `data\.(promptCacheBreakState|accountingSnapshot|tools)`),
	// pi
	promptAt(`"role":"system"`, `(message|systemMessage)\.(content|sections|toolsAdded)`),
}

// reminder is what Claude Code adds to messages and results.
var reminder = regexp.MustCompile(`<system-reminder>.*?</system-reminder>|\[Subagent hand-back\].*?\\n`)

// stripPrompts removes the vendors' prompts from a JSON Lines transcript and
// leaves every other byte as it was.
func stripPrompts(text []byte) []byte {
	var out []byte
	for line := range bytes.Lines(text) {
		for _, p := range prompts {
			if p.in.Match(line) {
				line = blank(line, nil, p.at)
			}
		}
		if short := reminder.ReplaceAll(line, []byte(omitted)); json.Valid(short) {
			line = short
		}
		out = append(out, line...)
	}
	return out
}

// blank empties the values within a JSON value whose path matches.
func blank(value []byte, path []string, at *regexp.Regexp) []byte {
	if at.MatchString(strings.Join(path, ".")) {
		if empty, ok := map[byte]string{'"': `"` + omitted + `"`, '[': "[]", '{': "{}"}[value[0]]; ok {
			return []byte(empty)
		}
	}
	dec := json.NewDecoder(bytes.NewReader(value))
	opening, _ := dec.Token()
	if _, nested := opening.(json.Delim); !nested {
		return value
	}
	var out []byte
	copied := 0
	for dec.More() {
		inner := path
		if opening == json.Delim('{') {
			key, _ := dec.Token()
			name, _ := key.(string)
			inner = append(path[:len(path):len(path)], name)
		}
		var member json.RawMessage
		if dec.Decode(&member) != nil {
			break // a line that a crash cut short
		}
		end := int(dec.InputOffset())
		out = append(append(out, value[copied:end-len(member)]...), blank(member, inner, at)...)
		copied = end
	}
	return append(out, value[copied:]...)
}
