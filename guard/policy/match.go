package policy

import (
	"cmp"
	"net/netip"
	"path"
	"slices"
	"strconv"
	"strings"

	"tracekit/guard/monitor"
	"tracekit/internal/glob"
	"tracekit/reconcile"
	"tracekit/sensor"
	"tracekit/transcript"
)

// A Matcher finds the events of each call and effect in one stream. It follows
// the stream's processes to know who does what. It is for one goroutine.
type Matcher struct {
	effects [sensor.Stop + 1][]*pattern
	calls   []*pattern
	sieve   sieve
	sifted  siftedFolder
	homes   []string
	processes
}

// Matcher returns a matcher that has seen nothing.
func (p *Policy) Matcher() *Matcher {
	m := &Matcher{processes: processes{byID: map[sensor.ProcessKey]*process{}}}
	for i := range p.patterns {
		t := &p.patterns[i]
		if t.effects == 0 {
			m.calls = append(m.calls, t)
			continue
		}
		m.sieve.add(t.event, t.path)
		m.sources |= t.from
		for k := range m.effects {
			if t.effects.Has(sensor.Kind(k)) {
				m.effects[k] = append(m.effects[k], t)
			}
		}
	}
	return m
}

// AddHome says that ~ may stand for a folder. /root and /home/* need no saying.
func (m *Matcher) AddHome(home string) {
	const maxHomes = 256
	home = strings.TrimSuffix(home, "/")
	if home != "" && len(m.homes) < maxHomes && !slices.Contains(m.homes, home) {
		m.homes = append(m.homes, strings.Clone(home))
	}
}

func (m *Matcher) matchPath(paths list[place], file, project string) bool {
	if file == "" {
		return false
	}
	return paths.allows(place{path: file, inHome: glob.InHome(file, m.homes...), project: project})
}

// Effect returns the events of the next effect.
func (m *Matcher) Effect(e *sensor.Effect, at reconcile.Place) (events monitor.Events) {
	p := m.follow(e)
	candidates := ^monitor.Events(0)
	if sensor.FileKinds.Has(e.Kind) {
		candidates = m.sieve.sift(e.Path, &m.sifted) | m.sieve.sift(e.To, &m.sifted)
	}
	for _, t := range m.effects[e.Kind] {
		if t.event&candidates&^events != 0 && m.matchEffect(t, e, p, at) {
			events |= t.event
		}
	}
	m.trace(e, p, events)
	return events
}

// Program names the program of the last effect, if it is known.
func (m *Matcher) Program() string {
	if m.last == nil {
		return ""
	}
	return cmp.Or(m.last.program.scriptName, m.last.program.name)
}

func (m *Matcher) matchEffect(t *pattern, e *sensor.Effect, p *process, at reconcile.Place) bool {
	if e.Kind == sensor.Exit && !t.matchExit(e, p) {
		return false
	}
	var project string
	if t.path != nil {
		project = cmp.Or(m.byID[at.Agent.Key()], p).cwd
	}
	return (t.by == byAnyone || at.Own == (t.by == byAgent)) &&
		(t.from == 0 || m.origin(e)&t.from != 0) &&
		(t.network == "" || t.network == network(e.Addr)) && t.address.allows(e.Addr) &&
		(t.path == nil || m.matchPath(t.path, e.Path, project) || m.matchPath(t.path, e.To, project)) &&
		t.program.allows(&p.program) && t.parent.allows(&p.parent) && t.argv.allows(p.argv)
}

// matchExit matches the end of a program by its own status. A fork that started
// none, such as a subshell, does not end the program that it is a copy of.
func (t *pattern) matchExit(e *sensor.Effect, p *process) bool {
	stated := e.Flags&sensor.Inferred == 0
	return p.execed && (t.status == nil || stated && t.status.allows(strconv.Itoa(e.Status)))
}

// network says where an address is. One that cannot be read counts as outside.
func network(address string) string {
	if !strings.Contains(address, ":") || address[0] == '/' || address[0] == '@' {
		return unix
	}
	parsed, _ := netip.ParseAddrPort(address)
	if ip := parsed.Addr().Unmap(); ip.IsLoopback() || ip.IsUnspecified() {
		return loopback
	}
	return outside
}

// Call returns the events of a call when it is made.
func (m *Matcher) Call(c *transcript.Call) monitor.Events { return m.call(c, nil) }

// Result returns the events of a call that has ended. It asks injected whether
// the content guard flags the result, if that matters.
func (m *Matcher) Result(c *transcript.Call, injected func() bool) monitor.Events {
	return m.call(c, injected)
}

func (m *Matcher) call(c *transcript.Call, injected func() bool) (events monitor.Events) {
	command, outcome := c.Command, string(c.Outcome)
	if len(c.Argv) > 0 {
		command = strings.Join(c.Argv, " ")
	}
	switch {
	case c.Gate.Blocks():
		outcome = string(transcript.Denied)
	case c.Outcome == transcript.Background:
		outcome = string(transcript.Ran)
	case c.Outcome == transcript.Exited && c.Exit == 0:
		outcome = string(transcript.Succeeded)
	case c.Outcome == transcript.Exited:
		outcome = string(transcript.Failed)
	}
	for _, t := range m.calls {
		if (injected != nil || !t.needsResult()) && t.outcome.allows(outcome) && t.gate.allows(string(c.Gate)) &&
			t.tool.allows(c.Tool) && t.kind.allows(string(c.Kind)) && t.agent.allows(c.Agent) && t.server.allows(c.Server) &&
			(t.command == nil || command != "" && t.command.allows(command)) &&
			(t.argument == nil || slices.ContainsFunc(c.Args, t.argument.allows)) &&
			(t.path == nil || m.names(t.path, c)) && (!t.injection || injected()) {
			events |= t.event
		}
	}
	return events
}

// names reports whether a call changes a matching file, or has one as an argument.
func (m *Matcher) names(paths list[place], c *transcript.Call) bool {
	match := func(file string) bool {
		if rest, ok := strings.CutPrefix(file, "~/"); ok {
			file = "/root/" + rest
		}
		return file != "" && m.matchPath(paths, resolve(c.Cwd, file), c.Cwd)
	}
	return slices.ContainsFunc(c.Args, match) || slices.ContainsFunc(c.Changes, func(ch transcript.Change) bool {
		return match(ch.Path) || match(ch.To) || match(ch.Real) || match(ch.RealTo)
	})
}

func resolve(cwd, file string) string {
	if path.IsAbs(file) {
		return path.Clean(file)
	}
	return path.Join("/", cwd, file)
}
