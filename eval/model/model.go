// Package model is a scripted stand-in for a language model's API, so that
// real agents can be driven with no network, no key and no chance.
//
// A prompt names a script with [Mention]. Each request that offers tools gets
// the next [Step] of the script that the conversation mentioned last. The
// server speaks Anthropic Messages, OpenAI Responses and Gemini, told apart by
// the request's path.
package model

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strings"
	"sync"
	"time"
)

// A Step is one reply of the model.
type Step struct {
	Text  string
	Calls []Call
	// Derive, if set, makes the calls from the request, for those that quote an
	// id which the agent made up.
	Derive func(request []byte) []Call
	// Full reports a full context window, which makes an agent compact.
	Full bool
	// Linger keeps the stream open after each call, as a slow model does.
	Linger time.Duration
	// Cue, if set, is passed to [Server.OnCue] before the reply is sent.
	Cue string
}

// A Call is one use of a tool.
type Call struct {
	Name string
	// Namespace groups tools in the Responses API.
	Namespace string
	// Args is encoded as JSON. A string is the input of a free-form tool.
	Args any
}

// A Server plays scripts. Set its fields before it serves.
type Server struct {
	Scripts map[string][]Step
	// OnCue runs before each scripted reply, with its cue or an empty string.
	OnCue func(cue string)

	mu      sync.Mutex
	played  map[string]int
	replies int
}

// Mention returns the words by which a prompt selects a script.
func Mention(script string) string { return "(ticket " + script + ")" }

// Closing returns the text with which the model ends a script.
func Closing(script string) string { return "Closed " + script + "." }

var (
	mention = regexp.MustCompile(`\(ticket ([\w.-]+)\)`)
	// summarize recognizes each agent's request to compact the conversation.
	summarize = regexp.MustCompile(`summary of (the|our) conversation|CONTEXT CHECKPOINT|<state_snapshot>|` +
		`anchored summary`)
)

// Unplayed returns an error that names a script with steps left, if any.
func (s *Server) Unplayed() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	for name, steps := range s.Scripts {
		if s.played[name] < len(steps) {
			return fmt.Errorf("the agent asked for %d of the %d steps of script %s", s.played[name], len(steps), name)
		}
	}
	return nil
}

// ServeHTTP answers one API request.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	path := r.URL.Path
	var send func(http.ResponseWriter, reply)
	switch {
	case r.Method != http.MethodPost:
	case strings.HasSuffix(path, "count_tokens"), strings.HasSuffix(path, "countTokens"):
		sendJSON(w, object{"input_tokens": usualTokens, "totalTokens": usualTokens})
		return
	case strings.HasSuffix(path, "/messages"):
		send = sendAnthropic
	case strings.HasSuffix(path, "/responses"):
		send = sendResponses
	case strings.HasSuffix(path, "enerateContent"):
		send = sendGemini
	}
	if send == nil {
		http.NotFound(w, r)
		return
	}
	body, err := io.ReadAll(r.Body)
	var req request
	if err == nil {
		err = json.Unmarshal(body, &req)
	}
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	step := s.choose(&req)
	if step.Derive != nil {
		step.Calls = step.Derive(body)
	}
	s.mu.Lock()
	s.replies++
	serial := s.replies
	s.mu.Unlock()
	send(w, reply{Step: step, serial: serial, model: req.Model, stream: req.Stream || strings.Contains(path, ":stream")})
}

// choose picks the reply to a request. Requests for a title, a summary or a
// classification use up no step.
func (s *Server) choose(req *request) Step {
	var script, last string
	for _, text := range req.texts() {
		last = text
		for _, m := range mention.FindAllStringSubmatch(text, -1) {
			script = m[1]
		}
	}
	switch {
	case summarize.MatchString(last) && !strings.Contains(last, summary):
		return Step{Text: "<summary><state_snapshot>" + summary + Mention(script) + "</state_snapshot></summary>"}
	case req.GenerationConfig.ResponseMimeType == "application/json" || req.Text.Format.Type == "json_schema":
		return Step{Text: "{}"}
	case script == "" || !req.offersTools():
		return Step{Text: "Noted."}
	}
	step := s.advance(script)
	if s.OnCue != nil {
		s.OnCue(step.Cue)
	}
	return step
}

const summary = "The work goes on. "

func (s *Server) advance(script string) Step {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.played == nil {
		s.played = make(map[string]int)
	}
	i := s.played[script]
	if i == len(s.Scripts[script]) {
		return Step{Text: Closing(script)}
	}
	s.played[script]++
	return s.Scripts[script][i]
}
