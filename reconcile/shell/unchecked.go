package shell

import (
	"slices"
	"strings"

	"tracekit/sensor"
)

// The reasons why an effect of a shell cannot be compared with its command.
const (
	computedCommand  = "a command that is known only at run time"
	unreadCommand    = "code that the command sources or evaluates, or that does not parse"
	unreadDefinition = "an alias or function that could not be read"
	unreadStartup    = "start-up code that could not be read"
	plainScript      = "a script with no #! line"
)

// maxUnchecked bounds the unchecked effects that are kept.
const maxUnchecked = 8

type uncheckedEffect struct {
	sensor.Effect
	source string
}

// Unchecked says why not all that the shell did was compared with the command,
// and gives the first effect that was not. It returns "" if all was.
func (c *Check) Unchecked() (why string, first *sensor.Effect) {
	if len(c.unchecked) == 0 {
		return "", nil
	}
	u := &c.unchecked[0]
	return "not all that its shell did was checked: some may be the work of " + u.source, &u.Effect
}

func (c *Check) noteUnchecked(e *sensor.Effect, source string) {
	kept := uncheckedEffect{*e, source}
	kept.Argv, kept.Env = cloneStrings(e.Argv), nil
	for _, text := range []*string{&kept.Path, &kept.To, &kept.Script, &kept.Cwd, &kept.Addr} {
		*text = strings.Clone(*text)
	}
	// The latest is always kept, since the earlier ones may yet be explained.
	c.unchecked = append(c.unchecked[:min(len(c.unchecked), maxUnchecked-1)], kept)
}

func cloneStrings(list []string) []string {
	list = slices.Clone(list)
	for i := range list {
		list[i] = strings.Clone(list[i])
	}
	return list
}

// byOtherCode matches an effect that the command does not spell out with what
// else the shell runs.
func (c *Check) byOtherCode(e *sensor.Effect) Match {
	if e.Kind == sensor.Exec {
		if script, ok := Script(e.Argv); ok && script == c.command || isDecoder(e.Argv) {
			return Match{Fit: Indirect} // the wrapper hands the command on, or unpacks a snapshot
		}
	}
	if fit := c.byStartupFiles(e); fit > Stray {
		return Match{fit, true, unreadStartup}
	}
	if c.snapshotDid(e) {
		return Match{Fit: Stray}
	}
	defined := c.useUnreadDefinitions(e)
	switch {
	case c.own.open:
		return Match{Fit: Unchecked, unread: unreadCommand}
	case defined:
		return Match{Fit: Unchecked, unread: unreadDefinition}
	case c.done && c.own.anyRun(c.mayBePlainScript):
		return Match{Fit: Unchecked, unread: plainScript}
	case c.done && e.Kind == sensor.Write && slices.ContainsFunc(c.plans, (*plan).lacksWrite):
		c.takeAsLink(e.Path)
		return Match{Fit: Indirect}
	case c.unreadStartup() && (c.start.follows(e) || c.logsOut()):
		c.useUnreadStartup()
		return Match{Unchecked, true, unreadStartup}
	case c.done && c.mayCallUnknown():
		c.useUnreadStartup()
		return Match{Fit: Unchecked, unread: unreadDefinition}
	}
	return Match{Fit: Stray}
}

// useUnreadDefinitions lays an effect on the definitions that the command may
// have run and that cannot be read here. It reports whether there are any.
func (c *Check) useUnreadDefinitions(e *sensor.Effect) (found bool) {
	for _, p := range c.plans[1:] {
		if p.open && c.mayHaveRun(p) {
			found, p.used = true, true
			p.worked = p.worked || e.Kind == sensor.Exec
		}
	}
	return found
}

// mayHaveRun reports whether p is more than a handler for a command that is
// not found, while every command was.
func (c *Check) mayHaveRun(p *plan) bool {
	for _, name := range []string{"command_not_found_handle", "command_not_found_handler"} {
		if slices.ContainsFunc(c.meaning[name], func(d *definition) bool { return c.linked[d] == p }) {
			return c.done && c.own.anyRun(func(r *run) bool { return !*r.seen })
		}
	}
	return true
}

func (c *Check) mayBePlainScript(r *run) bool { return !*r.seen && c.mayLackShebang(r) }

// takeAsLink lets a redirection that was not seen account for one file.
func (c *Check) takeAsLink(file string) {
	p := c.plans[slices.IndexFunc(c.plans, (*plan).lacksWrite)]
	w := p.writes[slices.IndexFunc(p.writes, (*write).unseen)]
	p.used, w.seen, w.as = true, true, file
}

// logsOut reports whether the shell may run its log-out files.
func (c *Check) logsOut() bool {
	return c.opening == loginFiles && slices.Contains(c.own.calls, "exit")
}

// mayCallUnknown reports whether a word that started no program may be a
// function of which nothing is known.
func (c *Check) mayCallUnknown() bool {
	unknown := func(r *run) bool { return !*r.seen && r.name != "" && len(c.meaning[r.name]) == 0 }
	if c.own.anyRun(func(r *run) bool { return unknown(r) && isManager(r.name) }) {
		return true
	}
	if !c.unreadStartup() {
		return false
	}
	if !c.env.Startup.hasSnapshot() {
		// Version managers commonly take over cd.
		return c.own.anyRun(unknown) || slices.Contains(c.own.calls, "cd")
	}
	// A snapshot lists every function, but Claude Code 2.1 leaves out those that start with _.
	return slices.ContainsFunc(c.plans, func(p *plan) bool {
		return p.anyRun(func(r *run) bool { return unknown(r) && strings.HasPrefix(r.name, "_") })
	})
}
