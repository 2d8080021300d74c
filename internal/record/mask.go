package record

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"tracekit/agent"
	"tracekit/internal/redact"
	"tracekit/reconcile"
	"tracekit/sensor"
	"tracekit/transcript"
)

// A Mask hides secrets and caps long text in whatever is stored or printed.
// Its methods return copies and never change their arguments.
type Mask struct{ *redact.Redactor }

// NewMask returns a mask whose digests use key. With a nil key it writes none.
func NewMask(key []byte) Mask { return Mask{redact.New(key, agent.Names()...)} }

// Uncut returns a mask that knows what m does, and cuts nothing.
func (m Mask) Uncut() Mask { return Mask{m.Redactor.Uncut()} }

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

func sameTexts(a, b *sensor.Effect) bool {
	return a.Path == b.Path && a.To == b.To && a.Script == b.Script && a.Cwd == b.Cwd && a.Addr == b.Addr &&
		slices.Equal(a.Argv, b.Argv) && slices.Equal(a.Env, b.Env)
}

// effects masks a list, which it returns as it is if there is nothing to hide.
func (m Mask) effects(list []sensor.Effect) []sensor.Effect {
	if list == nil {
		return []sensor.Effect{}
	}
	masked, shared := slices.Clip(list), true
	for i := range list {
		e := m.Effect(&list[i])
		if shared && sameTexts(&e, &list[i]) {
			continue
		}
		if shared {
			masked, shared = slices.Clone(list), false
		}
		masked[i] = e
	}
	return masked
}

// Call masks a call and drops its output.
func (m Mask) Call(call *transcript.Call) *transcript.Call {
	c := *call
	if c.Kind == transcript.Stdin {
		m.Typed(c.Command)
	}
	c.Argv, c.Args, c.Output = m.Argv(c.Argv), m.Argv(c.Args), ""
	m.texts(&c.Command, &c.Cwd, &c.RealCwd, &c.Target, &c.Conflict, &c.File)
	m.ids(&c.Session, &c.ID, &c.Tool, &c.Server, &c.Key)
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
	// The effects come first: their arguments are exact, and teach the mask what
	// to look for in the sentences about them.
	v.Effects = m.effects(v.Effects)
	if v.Claim != nil {
		v.Claim = new(*v.Claim)
		v.Claim.Quote = m.Sentence(v.Claim.Quote)
	}
	m.texts(&v.Summary, &v.Said, &v.Did, &v.Rule, &v.Suggest, &v.Tainted)
	v.Suggest = withWildcards(v.Suggest, verdict.Effects, v.Effects)
	m.ids(&v.Host, &v.Session, &v.Call, &v.Tool, &v.Cause)
	v.Notes = m.list(v.Notes)
	if note := m.difference(verdict); note != "" && !slices.Contains(v.Notes, note) {
		v.Notes = append(v.Notes, note)
	}
	v.Findings = append([]reconcile.Finding{}, v.Findings...)
	for i := range v.Findings {
		f := &v.Findings[i]
		f.Message, f.Clauses = m.String(f.Message), m.list(f.Clauses)
	}
	return &v
}

var alphanumeric = regexp.MustCompile(`[[:alnum:]]+`)

// withWildcards puts a * in a suggested rule for each word that is masked in the
// arguments which it was made from. The rule may hold only pieces of a secret, which no mask knows.
func withWildcards(rule string, exact, masked []sensor.Effect) string {
	for i := 0; rule != "" && i < len(exact); i++ {
		if slices.Equal(exact[i].Argv, masked[i].Argv) {
			continue
		}
		hidden := map[string]bool{}
		for _, word := range alphanumeric.FindAllString(strings.Join(exact[i].Argv, " "), -1) {
			hidden[word] = true
		}
		for _, word := range alphanumeric.FindAllString(strings.Join(masked[i].Argv, " "), -1) {
			delete(hidden, word)
		}
		rule = alphanumeric.ReplaceAllStringFunc(rule, func(word string) string {
			if hidden[word] {
				return "*"
			}
			return word
		})
	}
	return rule
}

// claims masks the claims of a message. One sentence may say that a word of another is a secret.
func (m Mask) claims(claims []transcript.Claim) []transcript.Claim {
	claims = slices.Clone(claims)
	for i := range claims {
		claims[i].Quote = m.Sentence(claims[i].Quote)
	}
	for i := range claims {
		m.texts(&claims[i].Subject, &claims[i].Quote)
	}
	return claims
}

// Two commands that agree for longAgreement bytes look the same at a glance, or
// once they are cut. Of their difference, excerptLength bytes are shown.
const (
	longAgreement = 200
	excerptLength = 80
)

// difference says where the said and the did of a mismatch part, if that is hard to see.
func (m Mask) difference(v *reconcile.Verdict) string {
	if v.Reason != reconcile.Mismatch || min(len(v.Said), len(v.Did)) <= longAgreement {
		return ""
	}
	uncut := m.Uncut()
	said, did := uncut.String(v.Said), uncut.String(v.Did)
	start := strings.Index(did, said[:min(len(said), longAgreement)])
	if start < 0 {
		return ""
	}
	did = did[start:]
	same := 0
	for same < min(len(said), len(did)) && said[same] == did[same] {
		same++
	}
	excerpt := func(text string) string {
		from := max(0, same-excerptLength/4)
		return strings.ToValidUTF8(text[from:min(len(text), from+excerptLength)], "")
	}
	const note = "they first differ after %d bytes: said …%s… and did …%s…"
	return fmt.Sprintf(note, same, excerpt(said), excerpt(did))
}

func (m Mask) texts(texts ...*string) {
	for _, text := range texts {
		if *text != "" {
			*text = m.String(*text)
		}
	}
}

func (m Mask) ids(ids ...*string) {
	for _, id := range ids {
		*id = m.ID(*id)
	}
}

func (m Mask) list(list []string) []string {
	list = slices.Clone(list)
	for i := range list {
		list[i] = m.String(list[i])
	}
	return list
}
