package policy

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"tracekit/guard/gate/decision"
	"tracekit/guard/monitor"
)

var severities = []string{"low", "medium", "high"}

type ruleKeys struct {
	Always       word `yaml:"always"`
	Never        word `yaml:"never"`
	BoundedCount *struct {
		Event  word `yaml:"event"`
		Max    word `yaml:"max"`
		Window word `yaml:"window"`
	} `yaml:"bounded_count"`
	Response *struct {
		Trigger  word `yaml:"trigger"`
		Reply    word `yaml:"reply"`
		Deadline word `yaml:"deadline"`
	} `yaml:"response"`
	Precedence *struct {
		First  word `yaml:"first"`
		Second word `yaml:"second"`
	} `yaml:"precedence"`

	Per      word `yaml:"per"`
	Severity word `yaml:"severity"`
	Message  word `yaml:"message"`
	Gate     word `yaml:"gate"`
}

func (p *Policy) addRule(name word, keys *ruleKeys, fail words) error {
	if len(p.Rules) == maxRules {
		return name.errorf("a policy holds at most %d rules", maxRules)
	}
	keys = cmp.Or(keys, new(ruleKeys))
	r := Rule{Severity: cmp.Or(keys.Severity.text, "medium"), Message: keys.Message.text}
	r.Gate = decision.Answer(keys.Gate.text)
	r.Name, r.Per = name.text, keys.Per.text
	conditions, err := keys.fill(name, &r)
	err = cmp.Or(checkName(name), err, keys.Severity.oneOf("severity", severities...),
		keys.Per.oneOf("per", monitor.PerAction, monitor.PerSession, monitor.PerUser))
	if err != nil {
		return err
	}
	// Each condition is tried alone first, so that an error names its own line.
	for _, c := range conditions {
		alone := monitor.Rule{Monitor: monitor.Never, First: c.text, Per: monitor.PerUser}
		if _, err := monitor.New(p.Events, []monitor.Rule{alone}); err != nil {
			return c.errorf("%v", errors.Unwrap(err))
		}
	}
	if _, err := monitor.New(p.Events, []monitor.Rule{r.Rule}); err != nil {
		return name.errorf("%v", err)
	}
	r.Fails = fail.has(r.Name) || fail.has("any") ||
		slices.ContainsFunc(severities[:slices.Index(severities, r.Severity)+1], fail.has)
	r.Content = p.named(r)&p.injections() != 0
	p.Rules = append(p.Rules, r)
	if keys.Gate.line == 0 {
		return nil
	}
	return p.addGateRule(r, keys.Gate)
}

// fill sets the rule's monitor, and a message if it has none.
func (k *ruleKeys) fill(name word, r *Rule) (conditions []word, err error) {
	var found int
	var message string
	use := func(kind, said string, parts ...word) {
		found, r.Monitor, message = found+1, kind, said
		if slices.Contains(parts, word{}) {
			err = name.errorf("%s needs %s", kind, map[string]string{
				monitor.BoundedCount: "event, max and window",
				monitor.Response:     "trigger, reply and deadline",
				monitor.Precedence:   "first and second",
			}[kind])
		}
	}
	if m := k.Always; m.line != 0 {
		conditions = []word{m}
		use(monitor.Always, m.text+" did not hold")
	}
	if m := k.Never; m.line != 0 {
		conditions = []word{m}
		use(monitor.Never, m.text)
	}
	if m := k.Precedence; m != nil {
		conditions = []word{m.First, m.Second}
		use(monitor.Precedence, m.Second.text+" came before any "+m.First.text, m.First, m.Second)
	}
	if m := k.Response; m != nil {
		conditions = []word{m.Trigger, m.Reply}
		said := m.Trigger.text + " had no " + m.Reply.text + " within " + spanWords(m.Deadline)
		use(monitor.Response, said, m.Trigger, m.Reply, m.Deadline)
		err = cmp.Or(err, readSpan(m.Deadline, r))
	}
	if m := k.BoundedCount; m != nil {
		conditions = []word{m.Event}
		said := "more than " + m.Max.text + " of " + m.Event.text + " within " + spanWords(m.Window)
		use(monitor.BoundedCount, said, m.Event, m.Max, m.Window)
		var bad error
		r.Max, bad = strconv.Atoi(m.Max.text)
		if bad != nil {
			bad = m.Max.errorf("max is a whole number, not %q", m.Max.text)
		}
		err = cmp.Or(err, bad, readSpan(m.Window, r))
	}
	if found != 1 {
		const monitors = "always, never, bounded_count, response and precedence"
		return nil, name.errorf("rule %s needs exactly one of %s", name.text, monitors)
	}
	r.First = conditions[0].text
	if len(conditions) > 1 {
		r.Second = conditions[1].text
	}
	r.Message = cmp.Or(r.Message, message)
	return conditions, err
}

func readSpan(w word, r *Rule) (err error) {
	if calls, err := strconv.ParseInt(w.text, 10, 32); err == nil {
		r.Calls = calls
		return nil
	}
	r.Duration, err = time.ParseDuration(w.text)
	if err != nil || r.Duration == 0 {
		return w.errorf("expected a number of calls, or a time such as 30s, not %q", w.text)
	}
	return nil
}

func spanWords(w word) string {
	if _, err := strconv.Atoi(w.text); err == nil {
		return w.text + " calls"
	}
	return w.text
}

func checkName(name word) error {
	const allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_."
	isKeyword := slices.Contains(monitor.Keywords(), name.text)
	if name.text == "" || len(name.text) > 64 || strings.Trim(name.text, allowed) != "" || isKeyword {
		return name.errorf("%q cannot be a name: use up to 64 letters, digits, - _ and ., and none of %s",
			name.text, strings.Join(monitor.Keywords(), ", "))
	}
	return nil
}

// named returns the events in a rule's conditions.
func (p *Policy) named(r Rule) (events monitor.Events) {
	names := strings.Fields(r.First + " " + r.Second)
	for i, e := range p.Events {
		if slices.Contains(names, e.Name) {
			events |= 1 << i
		}
	}
	return events
}

// dropUnused forgets the patterns of events that no rule needs, so that they
// cost neither matching nor watching.
func (p *Policy) dropUnused() {
	var used monitor.Events
	for _, r := range p.Rules {
		used |= p.named(r)
	}
	for before := monitor.Events(0); before != used; {
		before = used
		for _, t := range p.patterns {
			if t.event&used != 0 {
				used |= t.from
			}
		}
	}
	p.patterns = slices.DeleteFunc(p.patterns, func(t pattern) bool { return t.event&used == 0 })
}
