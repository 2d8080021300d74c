package policy

import (
	"cmp"
	"slices"
	"strings"

	"tracekit/guard/monitor"
	"tracekit/internal/glob"
	"tracekit/sensor"
)

// eventKeys describe calls or effects. Every key that is given must match.
type eventKeys struct {
	Path words `yaml:"path"`

	Effect  words `yaml:"effect"`
	By      word  `yaml:"by"`
	Program words `yaml:"program"`
	Parent  words `yaml:"parent"`
	Argv    words `yaml:"argv"`
	Address words `yaml:"address"`
	Network word  `yaml:"network"`
	From    word  `yaml:"from"`
	Status  words `yaml:"status"`

	Tool     words `yaml:"tool"`
	Kind     words `yaml:"kind"`
	Agent    words `yaml:"agent"`
	Server   words `yaml:"server"`
	Command  words `yaml:"command"`
	Argument words `yaml:"argument"`
	Outcome  words `yaml:"outcome"`
	Content  word  `yaml:"content"`
	Gate     words `yaml:"gate"`
}

// A pattern is one way to match an event. It has effects, or is about calls.
type pattern struct {
	event monitor.Events
	path  list[place]

	effects         sensor.Kinds
	by, network     string
	program, parent list[*program]
	argv            list[[]string]
	address, status list[string]
	from            monitor.Events

	tool, kind, agent, server, command, argument, outcome, gate list[string]
	injection                                                   bool
}

// The values of by and network.
const (
	byCommands = "commands"
	byAgent    = "agent"
	byAnyone   = "anyone"

	outside  = "outside"
	loopback = "loopback"
	unix     = "unix"
)

const changeKinds = sensor.FileKinds &^ (1 << sensor.Mkdir)

func (p *Policy) addEvents(names []word, events map[string]oneOrMany[*eventKeys]) error {
	for i, name := range names {
		if i == monitor.MaxEvents {
			return name.errorf("a policy holds at most %d events, with those of the default policy", monitor.MaxEvents)
		}
		if err := checkName(name); err != nil {
			return err
		}
		if len(events[name.text]) == 0 || slices.Contains(events[name.text], nil) {
			return name.errorf("event %s describes nothing", name.text)
		}
		event := monitor.Event{Name: name.text}
		for _, keys := range events[name.text] {
			t, err := keys.compile(name, names)
			if err != nil {
				return err
			}
			t.event = 1 << i
			p.patterns, event.Kinds = append(p.patterns, t), append(event.Kinds, t.kinds()...)
		}
		slices.Sort(event.Kinds)
		event.Kinds = slices.Compact(event.Kinds)
		p.Events = append(p.Events, event)
	}
	return nil
}

func (t *pattern) needsResult() bool { return t.injection || t.outcome != nil || t.gate != nil }

func (t *pattern) kinds() (kinds []monitor.Kind) {
	switch {
	case t.needsResult():
		return []monitor.Kind{monitor.Result}
	case t.effects == 0:
		return []monitor.Kind{monitor.Call}
	}
	for k := range sensor.Running {
		if t.effects.Has(k) {
			kinds = append(kinds, monitor.Kind(k))
		}
	}
	return kinds
}

func (k *eventKeys) compile(name word, events []word) (t pattern, err error) {
	texts := func(patterns words) list[string] { return newList(patterns, &err, compileText) }
	t = pattern{
		path:    newList(expandGroups(k.Path, &err), &err, compilePath),
		program: newList(k.Program, &err, compileProgram), parent: newList(k.Parent, &err, compileProgram),
		argv: newList(k.Argv, &err, compileArgv), address: texts(k.Address), status: texts(k.Status),
		tool: texts(k.Tool), kind: texts(k.Kind), agent: texts(k.Agent), server: texts(k.Server),
		command: texts(k.Command), argument: texts(k.Argument), outcome: texts(k.Outcome), gate: texts(k.Gate),
		by: cmp.Or(k.By.text, byCommands), network: k.Network.text, injection: k.Content.line != 0,
	}
	err = cmp.Or(err, k.By.oneOf("by", byCommands, byAgent, byAnyone),
		k.Network.oneOf("network", outside, loopback, unix), k.Content.oneOf("content", "injection"))
	for _, w := range k.Kind {
		err = cmp.Or(err, w.oneOf("kind", "shell", "stdin", "file", "mcp", "network", "passive"))
	}
	for _, w := range k.Outcome {
		err = cmp.Or(err, w.oneOf("outcome", "succeeded", "failed", "ran", "denied", "rejected", "interrupted"))
	}
	for _, w := range k.Gate {
		err = cmp.Or(err, w.oneOf("gate", "denied", "could-not-ask", "unasked", "skipped"))
	}
	for _, w := range k.Effect {
		err = cmp.Or(err, w.oneOf("effect", "exec", "exit", "connect", "listen", "read", "change",
			"write", "rename", "unlink", "mkdir", "link", "chmod", "control"))
		if kind := sensor.Kind(0); kind.UnmarshalText([]byte(w.text)) == nil {
			t.effects |= sensor.KindsOf(kind)
		} else {
			t.effects |= changeKinds
		}
	}
	for _, w := range k.Status {
		if strings.Trim(w.text, "!0123456789*{,}") != "" {
			err = cmp.Or(err, w.errorf("status is a number such as 0, or \"!0\" for a failure, not %q", w.text))
		}
	}
	if k.From.line != 0 {
		i := slices.IndexFunc(events, func(w word) bool { return w.text == k.From.text })
		if i < 0 {
			return t, k.From.errorf("no event is named %q", k.From.text)
		}
		t.from = 1 << i
	}
	return t, cmp.Or(err, k.coherent(name, &t))
}

// coherent refuses a description that could never match as it reads.
func (k *eventKeys) coherent(name word, t *pattern) error {
	first := func(lists ...words) word {
		for _, w := range slices.Concat(lists...) {
			if w.line != 0 {
				return w
			}
		}
		return word{}
	}
	ofEffect := first(k.Program, k.Parent, k.Argv, k.Address, k.Status, words{k.By, k.Network, k.From})
	ofCall := first(k.Tool, k.Kind, k.Agent, k.Server, k.Command, k.Argument, k.Outcome, k.Gate, words{k.Content})
	ofNetwork := first(k.Address, words{k.Network})
	switch {
	case t.effects != 0 && ofCall.line != 0:
		return ofCall.errorf("this key describes a call, but the event has an effect; list the two apart")
	case t.effects == 0 && ofEffect.line != 0:
		return ofEffect.errorf("this key describes an effect, so the event needs the key effect")
	case t.effects == 0 && ofCall.line == 0:
		return name.errorf("event %s needs effect, or a key of a call such as tool", name.text)
	case ofNetwork.line != 0 && t.effects&^sensor.NetworkKinds != 0:
		return ofNetwork.errorf("only connect and listen have an address")
	case t.path != nil && t.effects&(sensor.NetworkKinds|1<<sensor.Control) != 0:
		return k.Path[0].errorf("connect, listen and control have no path; a socket's is its address")
	case t.status != nil && t.effects != 1<<sensor.Exit:
		return k.Status[0].errorf("status applies only to exit")
	case t.path != nil && t.effects.Has(sensor.Exit):
		return k.Path[0].errorf("exit has no path; name its program or argv")
	case t.from != 0 && t.effects != 1<<sensor.Exec:
		return k.From.errorf("from applies only to exec")
	case t.effects.Has(sensor.Read) && (t.path == nil || t.path[0].except):
		return name.errorf("event %s must list the paths whose reads are to be watched", name.text)
	}
	return nil
}

// Sensitive returns the globs of the files whose reads a sensor must report,
// for a user with this home.
func (p *Policy) Sensitive(home string) []string {
	escaped := glob.Quote(strings.TrimSuffix(home, "/"))
	var globs []string
	for _, t := range p.patterns {
		for _, c := range t.path {
			rest, inHome := strings.CutPrefix(c.source, "~")
			switch {
			case !t.effects.Has(sensor.Read) || c.except:
			case inHome:
				globs = append(globs, escaped+rest)
			case c.source[0] == '.':
				globs = append(globs, "/**"+c.source[1:])
			default:
				globs = append(globs, "/"+strings.TrimPrefix(c.source, "/"))
			}
		}
	}
	slices.Sort(globs)
	return slices.Compact(globs)
}
