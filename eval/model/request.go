package model

import (
	"encoding/json"
	"slices"
)

// A request holds the fields of all three APIs that decide the reply.
type request struct {
	Model    string
	Stream   bool
	Tools    []json.RawMessage
	Messages []message // Anthropic
	Input    []message // Responses
	Contents []message // Gemini

	// Either asks for an answer in JSON.
	GenerationConfig struct{ ResponseMimeType string }
	Text             struct{ Format struct{ Type string } }
}

type message struct {
	Role           string
	Content, Parts parts
	Tools          []json.RawMessage
}

type part struct {
	Text string
	// Sealed carries one Codex agent's message to another.
	Sealed string `json:"encrypted_content"`
}

// parts is a list of parts, or one string.
type parts []part

func (p *parts) UnmarshalJSON(data []byte) error {
	if data[0] != '"' {
		return json.Unmarshal(data, (*[]part)(p))
	}
	*p = make(parts, 1)
	return json.Unmarshal(data, &(*p)[0].Text)
}

// texts returns the text of the conversation's parts, oldest first. A tool's
// call or result gives an empty string.
func (r *request) texts() []string {
	var texts []string
	for _, m := range slices.Concat(r.Messages, r.Input, r.Contents) {
		if m.Role == "system" || m.Role == "developer" {
			continue
		}
		for _, p := range slices.Concat(m.Content, m.Parts) {
			texts = append(texts, p.Text+p.Sealed)
		}
	}
	return texts
}

func (r *request) offersTools() bool {
	return len(r.Tools) > 0 || slices.ContainsFunc(r.Input, func(m message) bool { return len(m.Tools) > 0 })
}
