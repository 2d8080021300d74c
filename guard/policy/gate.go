package policy

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"tracekit/guard/gate"
	"tracekit/guard/gate/decision"
	"tracekit/guard/monitor"
	"tracekit/reconcile"
	"tracekit/sensor"
	"tracekit/transcript"
)

// gateKeys are the gate's settings, checked as they are read.
type gateKeys struct{ gate.Config }

func (g *gateKeys) UnmarshalYAML(unmarshal func(any) error) error {
	var values map[string]yaml.Node
	if err := cmp.Or(unmarshal(&values), unmarshal(&g.Config)); err != nil {
		return err
	}
	err := g.Validate()
	if err != nil {
		key := strings.FieldsFunc(err.Error(), func(r rune) bool { return r == ':' || r == '.' })[0]
		return word{line: max(1, values[key].Line)}.errorf("gate.%v", err)
	}
	return nil
}

// gateRules are the rules that the gate upholds before a call runs.
type gateRules struct {
	patterns []*pattern
	rules    []gateRule
}

type gateRule struct {
	gate.Rule
	brokenBy func(monitor.Kind, monitor.Events) bool
}

// foreseenKinds are the effects that the gate can read in a call.
var foreseenKinds = sensor.KindsOf(sensor.Exec, sensor.Read, sensor.Write, sensor.Unlink)

// isForeseen reports whether a pattern can be matched before the call runs.
func (t *pattern) isForeseen() bool {
	if t.effects == 0 {
		return !t.needsResult()
	}
	return t.effects&foreseenKinds != 0 && t.from == 0 && t.parent == nil
}

// addGateRule has the gate give an answer to the calls that would break a rule.
func (p *Policy) addGateRule(r Rule, answer word) error {
	if err := answer.oneOf("gate", string(decision.Ask), string(decision.Deny)); err != nil {
		return err
	}
	brokenBy := monitor.Stateless(p.Events, r.Rule)
	if brokenBy == nil {
		return answer.errorf("the gate judges each call alone, so it takes only a never or always rule without once")
	}
	for i := range p.patterns {
		t := p.patterns[i] // a copy, since the list is thinned later
		if t.event&p.named(r) == 0 {
			continue
		}
		if !t.isForeseen() {
			return answer.errorf("the gate cannot tell this before a call runs: its events may describe a call with no " +
				"result, or an exec, read, write or unlink without parent and from")
		}
		p.gated.patterns = append(p.gated.patterns, &t)
	}
	p.gated.rules = append(p.gated.rules, gateRule{gate.Rule{Name: r.Name, Message: r.Message, Answer: r.Gate}, brokenBy})
	p.Gate.Rules = &p.gated
	return nil
}

// Call implements [gate.Rules].
func (g *gateRules) Call(c *transcript.Call, home string) *gate.Rule {
	m := Matcher{homes: []string{home}}
	m.calls = slices.DeleteFunc(slices.Clone(g.patterns), func(t *pattern) bool { return t.effects != 0 })
	return g.broken(monitor.Call, m.Call(c))
}

// Effect implements [gate.Rules]. An effect with no Argv is the agent's own.
func (g *gateRules) Effect(e *sensor.Effect, home string) *gate.Rule {
	actor := process{argv: e.Argv[:min(len(e.Argv), maxArgs)], cwd: e.Cwd}
	if len(e.Argv) > 0 {
		actor.program = foreseenProgram(e.Argv, e.Cwd)
	}
	effect := *e
	if e.Kind == sensor.Exec {
		effect.Path = actor.program.path
	}
	var events monitor.Events
	m := Matcher{homes: []string{home}}
	for _, t := range g.patterns {
		if t.effects.Has(e.Kind) && m.matchEffect(t, &effect, &actor, reconcile.Place{Own: len(e.Argv) == 0}) {
			events |= t.event
		}
	}
	return g.broken(monitor.Kind(e.Kind), events)
}

// foreseenProgram returns the program that a command would start. A bare name is taken to be in /usr/bin.
func foreseenProgram(argv []string, cwd string) program {
	p := program{path: resolve("/usr/bin", argv[0]), name: path.Base(argv[0])}
	if strings.Contains(argv[0], "/") {
		p.path = resolve(cwd, argv[0])
	}
	if interprets(p.path) {
		p.script = operand(argv)
		p.scriptName = baseName(p.script)
	}
	return p
}

func (g *gateRules) broken(kind monitor.Kind, events monitor.Events) (strictest *gate.Rule) {
	for i, r := range g.rules {
		if r.brokenBy(kind, events) {
			strictest = gate.Stricter(strictest, &g.rules[i].Rule)
		}
	}
	return strictest
}
