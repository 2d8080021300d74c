package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"tracekit/sensor"
)

// Fit says how an effect relates to a command.
type Fit uint8

// The fits, from worst to best.
const (
	// Stray does not follow from the command.
	Stray Fit = iota
	// Unchecked may come from code that cannot be read here, as anything may.
	Unchecked
	// Indirect is spelt out by an eval, a trap, an alias, a function or a
	// start-up file, or fits but for a link or a word known only at run time.
	Indirect
	// Direct is spelt out in the command.
	Direct
)

func (f Fit) String() string { return [...]string{"stray", "unchecked", "indirect", "direct"}[f] }

// Env is what is known of the shell that runs a command. Every field is optional.
type Env struct {
	Cwd, Home string
	// Shell is the argv of the shell. It tells bash from dash and zsh, and
	// which start-up files the shell runs, whose effects are indirect.
	Shell   []string
	Startup *Startup
	// StandIns maps a command word to the argv[0] of programs that may run in
	// its place, with more arguments before the given ones.
	StandIns map[string][]string
	// Guards maps a command word to the command lines that may run before it, or
	// refuse it. In one, * is any name and ... any further words.
	Guards map[string][]string
	// Exits promises that Explain gets the exit of every fork that started no
	// program. That tells a program which failed to start from one never tried.
	Exits bool
	// IsScript reports whether a command word may be a script with no #! line.
	// It is asked of the bare name, and of its path in the folder that the
	// command puts first on the search path.
	IsScript func(name string) bool
}

// A Check compares one command with the effects of the shell that ran it. Its
// memory does not grow with the number of effects.
type Check struct {
	command string
	env     Env
	stmts   []*syntax.Stmt // nil if the command was not understood
	own     *reader
	opening opening
	// dangling is set when a backslash ends the command's last word.
	dangling bool

	plans     []*plan // the command's own first, then those of definitions
	linked    map[*definition]*plan
	meaning   map[string][]*definition
	preludes  [snapshots + 1][]*plan
	version   int
	ran       []string // start-up files whose own steps explained an effect
	failed    bool     // a fork that started no program ended badly
	wrote     bool     // it opened some file
	done      bool
	start     commandStart
	unchecked []uncheckedEffect

	matcher matcher
	buffer  []byte
	plain   []string
}

// NewCheck prepares to judge the effects of a shell that was given command.
func NewCheck(command string, env Env) *Check {
	c := &Check{command: command, env: env, opening: openingOf(env.Shell)}
	c.own = newReader(&c.env, Direct)
	c.stmts = c.own.script(command)
	c.dangling = (len(command)-len(strings.TrimRight(command, `\`)))%2 == 1 &&
		len(c.stmts) > 0 && int(c.stmts[len(c.stmts)-1].End().Offset()) >= len(command)
	c.plans = []*plan{c.own.plan}
	c.link()
	return c
}

// maxLinked bounds the definitions that one command is followed into.
const maxLinked = 256

// link adds the plans of the definitions that the command may reach.
func (c *Check) link() {
	startup := c.env.Startup
	if startup == nil || startup.version == c.version {
		return
	}
	c.version = startup.version
	clear(c.preludes[:])
	if c.linked == nil {
		c.linked, c.meaning = map[*definition]*plan{}, map[string][]*definition{}
	}
	c.follow("command_not_found_handle")
	c.follow("command_not_found_handler")
	c.follow("chpwd")
	for i := 0; i < len(c.plans); i++ {
		for _, name := range c.plans[i].calls {
			c.follow(name)
		}
	}
}

func (c *Check) follow(name string) {
	for _, file := range c.env.Startup.files {
		for _, def := range file.definitions[name] {
			if c.linked[def] != nil {
				continue
			}
			// Snapshots of one home repeat each other.
			p := &plan{file: file.path, open: true}
			if i := slices.IndexFunc(c.meaning[name], func(d *definition) bool { return d.body == def.body }); i >= 0 {
				p = c.linked[c.meaning[name][i]]
			} else if len(c.plans) <= maxLinked {
				if def.body != "" && len(c.plans) < maxLinked {
					p = def.plan(&c.env)
				}
				c.plans = append(c.plans, p)
			}
			c.linked[def], c.meaning[name] = p, append(c.meaning[name], def)
		}
	}
}

// Done says that the shell and its forks have no more effects to come. Explain
// the strays again after it: a redirection that was never seen may then account
// for one file of another name, as a symbolic link would, and a script that was
// never started for what bash does when it runs one without a #! line itself.
func (c *Check) Done() {
	c.done = true
	c.link()
	// A definition that spells one out may have been read since.
	earlier := c.unchecked
	c.unchecked = nil
	for i := range earlier {
		if c.Explain(&earlier[i].Effect) == Stray {
			c.unchecked = append(c.unchecked, earlier[i])
		}
	}
}

// Explain takes the next effect of the shell, or of a fork of it that has not
// started another program, and returns how it relates to the command.
func (c *Check) Explain(e *sensor.Effect) Fit { return c.Match(e).Fit }

// A Match says how an effect fits, and by which code.
type Match struct {
	Fit Fit
	// Startup is set for the work of the files that the shell ran as it started.
	Startup bool
	// unread names the code behind an Unchecked effect.
	unread string
}

// Match is Explain with the code that accounts for the effect.
func (c *Check) Match(e *sensor.Effect) Match {
	switch {
	case e.Kind == sensor.Exit:
		c.failed = c.failed || e.Status != 0
	case e.Kind == sensor.Fork:
		c.start.noteFork(e)
	case e.Kind == sensor.Write && !isDevice(e.Path):
		c.wrote = true
	}
	if changesNothing(e) {
		return Match{Fit: Direct}
	}
	c.link()
	c.noteStart(e)
	m := Match{Fit: c.byCommand(e), unread: computedCommand}
	if c.own.broken {
		m.unread = unreadCommand
	}
	if m.Fit < Indirect {
		if other := c.byOtherCode(e); other.Fit >= m.Fit {
			m = other
		}
	}
	if m.Fit == Unchecked {
		c.noteUnchecked(e, m.unread)
	}
	return m
}

// changesNothing reports whether any shell may do this, whatever its command.
func changesNothing(e *sensor.Effect) bool {
	switch e.Kind {
	case sensor.Write:
		return isDevice(e.Path)
	case sensor.Connect:
		return sensor.IsNameService(e.Addr)
	}
	return e.Kind == sensor.Exit || e.Kind == sensor.Fork || e.Kind == sensor.Read
}

// byCommand matches an effect with the command and the definitions that it reaches.
func (c *Check) byCommand(e *sensor.Effect) Fit {
	// Every plan is told, since one effect may be the work of any of them.
	best := c.explainBy(c.own.plan, e)
	for _, p := range c.plans[1:] {
		if fit := c.explainBy(p, e); fit > Stray && best != Direct {
			best, p.used = max(best, min(fit, Indirect)), true
		}
	}
	return best
}

// Note takes an effect that the wrapper accounts for, and lays nothing at a start-up file's door.
func (c *Check) Note(e *sensor.Effect) {
	c.noteStart(e)
	c.explainBy(c.own.plan, e)
}

// Spells reports whether the command itself spells out an effect, or any shell may have it.
func (c *Check) Spells(e *sensor.Effect) bool {
	return changesNothing(e) || c.fit(c.own.plan, e) == Direct
}

// fit is explainBy as a question: the plan has not seen the effect afterwards.
func (c *Check) fit(p *plan, e *sensor.Effect) Fit { return c.explainBy(p.fresh(), e) }

// explainBy marks the steps of a plan that an effect fits as seen, and returns the best fit.
func (c *Check) explainBy(p *plan, e *sensor.Effect) Fit {
	switch {
	case e.Kind == sensor.Exec:
		return c.explainExec(p, e)
	case e.Kind == sensor.Connect:
		return p.explainConnect(e)
	case p.heredoc && isHeredocFile(e):
		return Direct
	case e.Kind == sensor.Write:
		return p.explainWrite(e)
	}
	return Stray
}
