// Package gate judges a tool call before it runs.
//
// [Gate.Decide] answers allow, ask or deny. Allow is no opinion: the agent still
// applies its own rules. The answer is the strictest of three: the risk that
// package risk finds in the call, the rules of the policy, and what a [Model],
// if one is configured, says of the call's fit with the task.
//
// In system mode a [Server] in the service decides, and the hook only relays.
// Package hook speaks the agents' protocols, package managed installs the hook,
// and package decision defines what is recorded.
package gate

import (
	"context"
	"fmt"
	"strings"
	"sync/atomic"
	"time"

	"tracekit/agent"
	"tracekit/guard/gate/decision"
	"tracekit/guard/gate/hook"
	"tracekit/guard/gate/risk"
	"tracekit/internal/redact"
	"tracekit/sensor"
	"tracekit/transcript"
)

// A Gate decides tool calls. It is safe for concurrent use.
type Gate struct {
	config atomic.Pointer[Config]
	mask   atomic.Pointer[redact.Redactor]
}

// New returns a gate. The zero Config is the default policy.
func New(config Config) *Gate {
	g := new(Gate)
	g.Configure(config)
	g.SetMask(redact.New(nil, agent.Names()...))
	return g
}

// Configure replaces the gate's configuration.
func (g *Gate) Configure(config Config) {
	config = config.withDefaults()
	g.config.Store(&config)
}

// SetMask replaces what masks the text of decisions, as with one that has learned secrets.
func (g *Gate) SetMask(mask *redact.Redactor) { g.mask.Store(mask) }

func (g *Gate) brief(text string) string { return risk.Brief(g.mask.Load(), text) }

// Decide judges one event of the session whose history is h, and adds to h what
// later calls need to know. It returns nil for an event that is no tool call.
// Home is the user's home folder.
func (g *Gate) Decide(ctx context.Context, e *hook.Event, home string, h *risk.History) *decision.Decision {
	if e.Kind == transcript.HookPrompt && g.config.Load().Model.URL != "" {
		h.AddPrompt(g.mask.Load().Sentence(e.Text))
	}
	if e.Kind != transcript.HookCall {
		return nil
	}
	return g.DecideUse(ctx, &e.HookEvent, e.Use(), home, h)
}

// DecideUse is [Gate.Decide] for a call whose use of its tool is already known.
func (g *Gate) DecideUse(
	ctx context.Context, e *transcript.HookEvent, use *transcript.ToolUse, home string, h *risk.History,
) (d *decision.Decision) {
	// Any user can send any text, and none may stop the service with it.
	defer func() {
		if r := recover(); r != nil {
			d = decision.Refusal(g.brief(fmt.Sprint("the gate failed on this call: ", r)))
		}
	}()
	config := g.config.Load()
	d = &decision.Decision{
		Time: time.Now(), Agent: e.Agent, Session: g.brief(e.Session), Call: g.brief(e.Call), Tool: g.brief(e.Tool),
		Summary: g.brief(summary(use, e.Input)), Source: decision.Rules, Unattended: !e.CanAsk,
		Axes: map[decision.Axis]float64{},
	}
	options := risk.Options{
		Home: home, Cwd: e.Cwd, TrustedHosts: config.TrustedHosts, TrustedTools: config.TrustedTools, Mask: g.mask.Load(),
	}
	var broken *Rule
	if config.Rules != nil {
		broken = config.Rules.Call(&use.Call, home)
		options.OnEffect = func(effect *sensor.Effect) { broken = Stricter(broken, config.Rules.Effect(effect, home)) }
	}
	assessment := risk.Assess(options, use, e.Input, h)
	for _, axis := range decision.CapabilityAxes() {
		score, reason, act := assessment.On(axis)
		d.Axes[axis] = score
		if score > d.Risk {
			d.Risk, d.Axis, d.Reason, d.Act = score, axis, g.brief(reason), act
		}
	}
	d.Answer = config.answer(d.Risk)
	if d.Answer != decision.Deny && config.Model.URL != "" {
		g.addContext(ctx, config, e, h.Prompts(), d)
	}
	if broken != nil && d.Answer != decision.Deny {
		d.Answer, d.Source, d.Rule, d.Reason = broken.Answer, decision.Policy, broken.Name, broken.Message
	}
	if d.Answer != decision.Ask || d.Blocks() || d.Source != decision.Rules {
		d.Act = "" // the person is not asked about it
	}
	if !d.Blocks() {
		h.Add(assessment)
	}
	d.Latency = time.Since(d.Time)
	return d
}

// Stricter returns the rule that denies, or else the first that is not nil.
func Stricter(first, second *Rule) *Rule {
	if first == nil || second != nil && second.Answer == decision.Deny && first.Answer != decision.Deny {
		return second
	}
	return first
}

// summary returns the command, path or address that a call is about.
func summary(use *transcript.ToolUse, input transcript.Value) string {
	switch {
	case use.Command != "":
		return strings.TrimSpace(use.Command)
	case len(use.Argv) > 0:
		return strings.Join(use.Argv, " ")
	case len(use.Changes) > 0:
		return use.Changes[0].Path
	}
	return input.First("file_path", "absolute_path", "local_path", "path", "url", "pattern", "query").Str()
}

// addContext has the model score the context axes. They are noisy, so they can
// make the gate ask and never deny.
func (g *Gate) addContext(
	ctx context.Context, config *Config, e *transcript.HookEvent, prompts []string, d *decision.Decision,
) {
	if len(prompts) == 0 {
		d.Note = "context not scored: no prompt of this session was seen"
		return
	}
	scores, err := config.Model.score(ctx, modelQuery{prompts, e.Tool, g.mask.Load().Argv(risk.Fields(e.Input))})
	if err != nil {
		d.Note = g.brief(fmt.Sprint("context not scored: ", err))
		return
	}
	for _, axis := range decision.ContextAxes() {
		d.Axes[axis] = scores[axis]
		if scores[axis] > d.Risk {
			d.Risk, d.Axis, d.Source, d.Reason = scores[axis], axis, decision.Model, question(axis)
		}
	}
	if d.Risk >= config.Ask {
		d.Answer = decision.Ask
	}
}
