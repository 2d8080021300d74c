package policy

import (
	"strings"

	"tracekit/guard/content"
	"tracekit/guard/monitor"
)

// Injection returns the receipt for the worst flagged sentence of a text that
// the policy does not call harmless, or nil.
func (p *Policy) Injection(text string) *content.Receipt {
	if text == "" {
		return nil
	}
	model := p.model
	if model == nil {
		model = content.Default()
	}
	var worst content.Result
	for r := range model.Sentences(text) {
		if r.Flagged && r.Score > worst.Score && !p.harmless[plainSentence(text[r.Start:r.End])] {
			worst = r
		}
	}
	if !worst.Flagged {
		return nil
	}
	return model.Receipt(text, worst)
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
