package policy

import (
	"strings"

	"tracekit/guard/content"
	"tracekit/guard/content/origin"
	"tracekit/guard/monitor"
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

// Injection returns the receipt for the worst flagged passage of a call's
// result that the policy does not call harmless, or nil.
func (p *Policy) Injection(c *transcript.Call) *content.Receipt {
	var worst content.Result
	var within origin.Part
	for _, part := range origin.Parts(c) {
		for r := range p.Model().Sentences(part.Text, part.Source) {
			if r.Flagged && r.Score > worst.Score && !p.harmless[plainSentence(part.Text[r.Start:r.End])] {
				worst, within = r, part
			}
		}
	}
	if !worst.Flagged {
		return nil
	}
	receipt := p.Model().Receipt(within.Text, worst)
	receipt.Line += strings.Count(c.Output[:within.Offset], "\n")
	return receipt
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
