package shell

import (
	"path"
	"slices"
	"strings"

	"tracekit/sensor"
)

func (c *Check) explainExec(p *plan, e *sensor.Effect) Fit {
	if len(e.Argv) == 0 {
		return Stray
	}
	best := c.explainArgv(p, e.Argv, false, e.Fidelity)
	if argv, located := ownArguments(e); located {
		return max(best, c.explainArgv(p, argv, true, e.Fidelity))
	}
	// Most systems have aliases that add colour, in files that no home holds.
	if best == Stray && len(e.Argv) > 1 && (e.Argv[1] == "--color" || strings.HasPrefix(e.Argv[1], "--color=")) {
		c.plain = append(append(c.plain[:0], e.Argv[0]), e.Argv[2:]...)
		best = min(Indirect, c.explainArgv(p, c.plain, false, e.Fidelity))
	}
	if best == Stray && c.dangling {
		best = min(Indirect, c.explainDangling(p, e))
	}
	// A computed command word may fit it too, and must not take it from the one that ran.
	onlyComputed := best < Direct && len(p.named[path.Base(e.Argv[0])]) == 0 && len(p.computed) > 0
	if e.Fidelity != sensor.Exact && (best == Stray || onlyComputed) {
		best = max(best, c.explainUnnamed(p, e))
	}
	// Some sources do not name the script, and dash and zsh give a file with no
	// #! line to sh themselves.
	for i := 1; best == Stray && i < min(len(e.Argv), 3); i++ {
		if strings.Contains(e.Argv[i], "/") && (path.IsAbs(e.Argv[0]) || IsShell(e.Argv) || e.Fidelity != sensor.Exact) {
			best = min(Indirect, c.explainArgv(p, e.Argv[i:], true, e.Fidelity))
		}
	}
	return best
}

// explainDangling puts back the backslash that ends a command. It vanishes with
// a newline that a wrapper puts after it, and makes a space part of the word.
func (c *Check) explainDangling(p *plan, e *sensor.Effect) Fit {
	argv, located := ownArguments(e)
	last := len(argv) - 1
	joined := append(argv[:last:last], strings.TrimSuffix(argv[last], " ")+`\`)
	apart := append(slices.Clip(argv), `\`)
	return max(c.explainArgv(p, joined, located, e.Fidelity), c.explainArgv(p, apart, located, e.Fidelity))
}

// maxInterpreters is the most words that Linux puts before a script's path.
const maxInterpreters = 10

// ownArguments returns the argv that the shell gave. The kernel puts a script's
// interpreter and its option first, and the script's path where its name was.
func ownArguments(e *sensor.Effect) (argv []string, located bool) {
	if i := slices.Index(e.Argv, e.Script); e.Script != "" && i > 0 && i <= maxInterpreters {
		return e.Argv[i:], true
	}
	return e.Argv, false
}

// explainArgv matches argv with the runs of p. If located, argv[0] may be the
// path at which the command word was found.
func (c *Check) explainArgv(p *plan, argv []string, located bool, fidelity sensor.Fidelity) Fit {
	best, name := Stray, path.Base(argv[0])
	located = located || fidelity != sensor.Exact
	for _, r := range p.named[name] {
		if r.name != argv[0] && r.name != name && fidelity == sensor.Exact || !c.fits(r, argv[1:], fidelity) {
			continue
		}
		p.saw(r, name)
		if located || r.name == argv[0] {
			best = max(best, r.fit)
		} else {
			best = max(best, Indirect) // an alias gave the program's path
		}
	}
	for _, r := range p.computed {
		if c.fitsComputed(r, argv, located, fidelity) {
			best = max(best, r.fit)
			p.saw(r, name)
		}
	}
	return best
}

func (c *Check) fits(r *run, args []string, fidelity sensor.Fidelity) bool {
	if fidelity == sensor.Exact {
		return c.matcher.match(r.words[1:], args)
	}
	if r.lossy == "" {
		r.lossy = joined(r.words[1:])
		if r.words[0].split {
			r.lossy = anyText + r.lossy
		}
	}
	c.buffer = c.buffer[:0]
	for _, arg := range args {
		c.buffer = squeeze(c.buffer, arg)
	}
	return r.lossy.match(string(c.buffer), fidelity == sensor.Cut)
}

func (c *Check) fitsComputed(r *run, argv []string, located bool, fidelity sensor.Fidelity) bool {
	first := r.words[0]
	if fidelity == sensor.Exact && c.matcher.match(r.words, argv) {
		return true
	}
	if !located {
		return false
	}
	name := path.Base(argv[0])
	named := slices.ContainsFunc(first.values, func(p pattern) bool { return p.base().match(name, false) })
	return named && c.fits(r, argv[1:], fidelity)
}

// explainUnnamed is for a source that gives the executable for argv[0], so that
// awk shows as mawk. One command may stand for one such executable.
func (c *Check) explainUnnamed(p *plan, e *sensor.Effect) Fit {
	best := Stray
	p.anyRun(func(r *run) bool {
		if (!*r.seen || r.as == e.Argv[0]) && c.fits(r, e.Argv[1:], e.Fidelity) {
			best, r.as = max(best, min(r.fit, Indirect)), e.Argv[0]
			if !c.mayLackShebang(r) { // else this may be an effect of the script
				p.saw(r, path.Base(r.name))
			}
		}
		return false
	})
	return best
}

func (p *plan) saw(r *run, name string) {
	*r.seen = true
	p.worked = p.worked || !isIdle(name) && r.passesArguments()
}

func (p *plan) anyRun(f func(*run) bool) bool {
	for _, runs := range p.named {
		if slices.ContainsFunc(runs, f) {
			return true
		}
	}
	return slices.ContainsFunc(p.computed, f)
}

func (r *run) passesArguments() bool {
	return slices.ContainsFunc(r.words, func(w word) bool { return w.passes || w.split })
}

// mayLackShebang reports whether r names a file that may be a script with no
// #! line, which a fork of bash reads without starting a program.
func (c *Check) mayLackShebang(r *run) bool {
	first := string(r.words[0].values[0])
	if !strings.Contains(first, "/") {
		return c.env.IsScript != nil && (c.env.IsScript(first) ||
			slices.ContainsFunc(r.first, func(dir pattern) bool { return c.env.IsScript(string(dir) + "/" + first) }))
	}
	return !strings.HasPrefix(first, "/usr/") && !strings.HasPrefix(first, "/bin/") && !strings.HasPrefix(first, "/sbin/")
}
