package record

import (
	"slices"

	"tracekit/internal/redact"
	"tracekit/reconcile"
	"tracekit/sensor"
	"tracekit/transcript"
)

// A Mask hides secrets and caps long text in whatever is stored or printed.
// Its methods return copies and never change their arguments.
type Mask struct{ *redact.Redactor }

// NewMask returns a mask whose digests use key. With a nil key it writes none.
func NewMask(key []byte) Mask { return Mask{redact.New(key)} }

// Effect masks an effect.
func (m Mask) Effect(e *sensor.Effect) sensor.Effect {
	masked := *e
	m.effect(&masked)
	return masked
}

func (m Mask) effect(e *sensor.Effect) {
	m.texts(&e.Path, &e.To, &e.Script, &e.Cwd, &e.Addr)
	if len(e.Argv)+len(e.Env) > 0 {
		e.Argv, e.Env = m.Argv(e.Argv), m.Argv(e.Env)
	}
}

// Call masks a call and drops its output.
func (m Mask) Call(call *transcript.Call) *transcript.Call {
	c := *call
	m.texts(&c.Session, &c.ID, &c.Tool, &c.Command, &c.Cwd, &c.RealCwd, &c.Server, &c.Key, &c.Target, &c.Conflict, &c.File)
	c.Argv, c.Args, c.Output = m.Argv(c.Argv), m.Argv(c.Args), ""
	c.Changes = slices.Clone(c.Changes)
	for i := range c.Changes {
		change := &c.Changes[i]
		m.texts(&change.Path, &change.To, &change.Real, &change.RealTo)
	}
	return &c
}

// Verdict masks a verdict. Its lists of effects and findings are never nil.
func (m Mask) Verdict(verdict *reconcile.Verdict) *reconcile.Verdict {
	v := *verdict
	m.texts(&v.Host, &v.Session, &v.Call, &v.Tool, &v.Summary, &v.Said, &v.Did, &v.Rule, &v.Suggest, &v.Tainted)
	v.Notes = m.list(v.Notes)
	v.Effects = append([]sensor.Effect{}, v.Effects...)
	for i := range v.Effects {
		m.effect(&v.Effects[i])
	}
	v.Findings = append([]reconcile.Finding{}, v.Findings...)
	for i := range v.Findings {
		f := &v.Findings[i]
		f.Message, f.Clauses = m.String(f.Message), m.list(f.Clauses)
	}
	return &v
}

func (m Mask) texts(texts ...*string) {
	for _, text := range texts {
		if *text != "" {
			*text = m.String(*text)
		}
	}
}

func (m Mask) list(list []string) []string {
	list = slices.Clone(list)
	for i := range list {
		list[i] = m.String(list[i])
	}
	return list
}
