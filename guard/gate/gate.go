// Package gate judges a tool call before it runs.
//
// [ParseEvent] reads what Claude Code, Codex or Gemini CLI sends to a pre-tool
// hook, [Gate.Decide] answers allow, ask or deny, and [Event.Reply] puts that
// answer in the agent's own words. Allow is no opinion: the agent still applies
// its own rules.
//
// The risk of a call is the highest of seven axes. Four say what the call can
// do, and are scored here from its syntax tree and the session's [History], so
// that text about a harmful act is not taken for the act. Three say whether it
// suits the task, and are scored only if a [Model] is configured.
//
// In system mode a [Desk] in the service decides and the hook only relays ([Consult]).
// [Install] writes the agents' managed settings.
package gate

import (
	"context"
	"fmt"
	"strings"
	"sync/atomic"
	"time"

	"tracekit/internal/redact"
)

// A Gate decides tool calls. It is safe for concurrent use.
type Gate struct {
	config atomic.Pointer[Config]
	mask   *redact.Redactor
}

// New returns a gate. The zero Config is the default policy.
func New(config Config) *Gate {
	g := &Gate{mask: redact.New(nil)}
	g.Configure(config)
	return g
}

// Configure replaces the gate's configuration.
func (g *Gate) Configure(config Config) {
	config = config.withDefaults()
	g.config.Store(&config)
}

// maxSummary is the most of a call that a decision quotes, in bytes.
const maxSummary = 300

// Decide judges one event of the session whose history is h, and adds to h what
// later calls need to know. It returns nil for an event that is no tool call.
// Home is the user's home folder.
func (g *Gate) Decide(ctx context.Context, e *Event, home string, h *History) (d *Decision) {
	// Any user can send any text, and none may stop the service with it.
	defer func() {
		if r := recover(); r != nil {
			d = Refusal(clip(g.mask.String(fmt.Sprint("the gate failed on this call: ", r)), maxSummary))
		}
	}()
	start, config := time.Now(), g.config.Load()
	if !e.IsCall() {
		if e.Prompt != "" && config.Model.URL != "" {
			h.addPrompt(g.mask.String(e.Prompt))
		}
		return nil
	}
	s := newScorer(config, g.mask, e.Cwd, home, h)
	subject := s.tool(e)
	d = &Decision{
		Time: start, Agent: e.Agent, Session: clip(e.Session, maxSummary), Call: clip(e.Call, maxSummary), Tool: clip(e.Tool, maxSummary),
		Summary: clip(g.mask.String(clip(subject, redact.MaxText)), maxSummary), Source: Rules, Axes: map[Axis]float64{}, subject: subject,
		Unattended: e.Unattended || e.Agent == Codex,
	}
	for _, axis := range Axes()[:capabilities] {
		f := s.findings.on(axis)
		if d.Axes[axis] = f.Score; f.Score > d.Risk {
			d.Risk, d.Axis, d.Reason = f.Score, axis, clip(g.mask.String(f.Reason), maxSummary)
		}
	}
	if d.Answer = config.answer(d.Risk); d.Answer != Deny && config.Model.URL != "" {
		g.addContext(ctx, config, e, h.prompts(), d)
	}
	if d.Answer != Deny {
		h.add(s.learned)
	}
	d.Latency = time.Since(start)
	return d
}

// addContext has the model score the context axes. They are noisy, so they can
// make the gate ask and never deny.
func (g *Gate) addContext(ctx context.Context, config *Config, e *Event, prompts []string, d *Decision) {
	if len(prompts) == 0 {
		d.Note = "context not scored: no prompt of this session was seen"
		return
	}
	scores, err := config.Model.score(ctx, prompts, e.Tool, g.mask.Argv(e.fields()))
	if err != nil {
		d.Note = clip(g.mask.String(fmt.Sprint("context not scored: ", err)), maxSummary)
		return
	}
	for _, axis := range Axes()[capabilities:] {
		if d.Axes[axis] = scores[axis]; scores[axis] > d.Risk {
			d.Risk, d.Axis, d.Source, d.Reason = scores[axis], axis, Judged, axis.question()
		}
	}
	if d.Risk >= config.Ask {
		d.Answer = Ask
	}
}

func clip(s string, n int) string {
	if len(s) <= n {
		return s
	}
	return strings.ToValidUTF8(s[:n], "") + "..."
}
