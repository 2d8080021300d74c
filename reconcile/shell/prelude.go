package shell

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"tracekit/internal/sh"
	"tracekit/sensor"
	"tracekit/transcript"
)

// An opening is a set of files that a shell runs before its command.
type opening uint8

const (
	noFiles    opening = iota
	bashrc             // bash runs it even for -c, when its input is a socket, as agents make it
	zshenv             // zsh always runs it
	loginFiles         // every start-up file in the home
	snapshots          // an agent's wrapper sources one
)

func openingOf(argv []string) opening {
	switch in := invoke(argv); {
	case in.profile:
		return loginFiles
	case in.name == "bash" && !slices.Contains(argv, "--norc"):
		return bashrc
	case in.name == "zsh":
		return zshenv
	}
	return noFiles
}

func (o opening) runs(f *startupFile) bool {
	if f.role == transcript.Snapshot || o == snapshots {
		return f.role == transcript.Snapshot && o == snapshots
	}
	if f.role == transcript.Prelude {
		return o != noFiles
	}
	name := path.Base(f.path)
	switch o {
	case bashrc:
		return name == ".bashrc"
	case zshenv:
		return name == ".zshenv"
	case loginFiles:
		return strings.HasPrefix(name, ".")
	}
	return false
}

// prelude returns the plans of what those files do as they are read, with the
// files that they source and the functions that they call. No effect is ever held against them.
func (s *Startup) prelude(o opening) []*plan {
	if s == nil {
		return nil
	}
	if plans, ok := s.preludes[o]; ok {
		return plans
	}
	var plans []*plan
	read := map[*string]bool{}
	add := func(file string, text *string) {
		if !read[text] && len(plans) < maxLinked {
			r := newReader(&Env{}, Indirect)
			r.file, r.loading, r.batch = file, true, o != loginFiles
			r.script(*text)
			r.open = r.open || *text == "" || len(plans) == maxLinked-1
			read[text], plans = true, append(plans, r.plan)
		}
	}
	for _, f := range s.files {
		if o.runs(f) && f.text != "" {
			add(f.path, &f.text)
		}
	}
	for i := 0; i < len(plans) && o != snapshots; i++ {
		p := plans[i]
		for _, source := range p.sources {
			found := false
			for _, f := range s.files {
				if source.names(f.path) {
					found = true
					if f.text != "" {
						add(f.path, &f.text)
					}
				}
			}
			p.open = p.open || !found
		}
		for _, name := range p.calls {
			for _, f := range s.files {
				for _, def := range f.definitions[name] {
					if !def.alias && !snapshots.runs(f) {
						add(f.path, &def.body)
					}
				}
			}
		}
	}
	if s.preludes == nil {
		s.preludes = map[opening][]*plan{}
	}
	s.preludes[o] = plans
	return plans
}

// prelude returns the check's own copy of those plans, on which it marks what it has seen.
func (c *Check) prelude(o opening) []*plan {
	if c.preludes[o] == nil {
		for _, p := range c.env.Startup.prelude(o) {
			c.preludes[o] = append(c.preludes[o], p.fresh())
		}
	}
	return c.preludes[o]
}

// names reports whether p may be the path of a file, which may start with ~.
func (p pattern) names(file string) bool {
	inHome, ok := strings.CutPrefix(file, "~")
	return p.base() != anyText && (p.match(file, false) || ok && strings.HasSuffix(string(p), inHome))
}

// isInteractiveGuard reports whether a statement is the usual one by which a
// start-up file returns early in a shell that has no prompt.
func isInteractiveGuard(s *syntax.Stmt) bool {
	var asks, returns, more bool
	syntax.Walk(s, func(n syntax.Node) bool {
		switch n := n.(type) {
		case *syntax.ParamExp:
			asks = asks || n.Param != nil && (n.Param.Value == "-" || n.Param.Value == "PS1")
		case *syntax.CallExpr:
			name := ""
			if len(n.Args) > 0 {
				name, _ = sh.Literal(n.Args[0])
			}
			returns = returns || name == "return"
			more = more || name != "return" && name != "[" && name != "test"
		}
		return true
	})
	return asks && returns && !more
}

// byStartupFiles matches an effect with the files that the shell ran as it
// started. They account for nothing after the command began, but by a trap.
func (c *Check) byStartupFiles(e *sensor.Effect) Fit {
	best, early := Stray, c.start.follows(e)
	for _, p := range c.prelude(c.opening) {
		if !early && !p.traps {
			continue
		}
		if fit := c.explainBy(p, e); fit > Stray {
			best = max(best, min(fit, Indirect))
			c.use(p.file)
		}
	}
	return best
}

// unreadStartup reports whether the shell ran start-up code that cannot be read here.
func (c *Check) unreadStartup() bool {
	isOpen := func(p *plan) bool { return p.open }
	return c.opening == loginFiles || slices.ContainsFunc(c.env.Startup.prelude(c.opening), isOpen)
}

// useUnreadStartup notes that an effect rests on that code.
func (c *Check) useUnreadStartup() {
	for _, p := range c.env.Startup.prelude(c.opening) {
		if p.open {
			c.use(p.file)
		}
	}
}

func (s *Startup) hasSnapshot() bool {
	return s != nil && slices.ContainsFunc(s.files, func(f *startupFile) bool { return snapshots.runs(f) })
}

// snapshotDid reports whether a snapshot spells out e among its own steps. An
// honest one only defines things, so nothing else may then excuse the effect.
func (c *Check) snapshotDid(e *sensor.Effect) bool {
	return slices.ContainsFunc(c.prelude(snapshots), func(p *plan) bool {
		if e.Kind == sensor.Exec {
			return len(e.Argv) > 0 && c.explainArgv(p, e.Argv, false, e.Fidelity) > Stray
		}
		return c.explainBy(p, e) > Stray
	})
}

func (c *Check) use(file string) {
	if !slices.Contains(c.ran, file) {
		c.ran = append(c.ran, file)
	}
}

// TakeAsHomes lays an effect on the user's own start-up files. It returns whether
// they spell it out, or run text that cannot be read here.
func (c *Check) TakeAsHomes(e *sensor.Effect) (fits bool) {
	c.link()
	for _, p := range c.prelude(loginFiles) {
		fit := c.explainBy(p, e)
		fits = fits || p.open || fit > Stray
	}
	return fits
}
