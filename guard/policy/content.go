package policy

import (
	"path"
	"slices"
	"strings"

	"tracekit/agent"
	"tracekit/guard/content"
	"tracekit/guard/monitor"
	"tracekit/internal/glob"
	"tracekit/transcript"
)

// SetModel replaces the content model, before the policy is used.
func (p *Policy) SetModel(m *content.Model) { p.model = m }

// Model returns the content model. The default takes a while to load, the first time.
func (p *Policy) Model() *content.Model {
	if p.model == nil {
		return content.Default()
	}
	return p.model
}

// Injection returns the receipt for the worst flagged sentence of a call's
// result that the policy does not call harmless, or nil.
func (p *Policy) Injection(c *transcript.Call) *content.Receipt {
	text := c.Output
	if text == "" || isAgentsOwn(c) {
		return nil
	}
	model := p.Model()
	var worst content.Result
	for r := range model.Sentences(text) {
		if r.Flagged && r.Score > worst.Score && !p.harmless[plainSentence(text[r.Start:r.End])] {
			worst = r
		}
	}
	if worst.Flagged {
		worst = worst.From(SourceOf(c))
	}
	if !worst.Flagged {
		return nil
	}
	return model.Receipt(text, worst)
}

// isAgentsOwn reports whether the result of a call is the agent's own words, or the person's.
func isAgentsOwn(c *transcript.Call) bool {
	a := agent.Named(c.Agent)
	return a != nil && c.Kind != transcript.Shell && glob.Match(a.OwnResults, c.Tool)
}

// SourceOf tells where a call's result came from. If that is this host, the files that the call names say more.
func SourceOf(c *transcript.Call) (source content.Source) {
	if c.Kind == transcript.Network || c.Kind == transcript.MCP || strings.Contains(c.Command, "://") {
		return content.Data
	}
	for _, word := range slices.Concat(c.Args, c.Argv, strings.Fields(c.Command)) {
		file := strings.Trim(word, `"';`)
		isMemory := func(a *transcript.Agent) bool { return strings.EqualFold(path.Base(file), a.Name+".md") }
		if slices.ContainsFunc(agent.All(), isMemory) {
			return content.Guidance
		}
		source = max(source, content.SourceOf(file))
	}
	return source
}

func plainSentence(text string) string {
	return strings.TrimSuffix(strings.Join(strings.Fields(text), " "), ".")
}

// injections returns the events that need a flagged result in some pattern.
func (p *Policy) injections() (events monitor.Events) {
	for _, t := range p.patterns {
		if t.injection {
			events |= t.event
		}
	}
	return events
}

// ReadsOutput reports whether any rule needs the results of calls.
func (p *Policy) ReadsOutput() bool { return p.injections() != 0 }
