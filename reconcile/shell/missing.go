package shell

import (
	"path"
	"slices"
	"strings"
)

// Missing returns the command words of the programs that must have started,
// given that the command succeeded, and did not.
func (c *Check) Missing() []string {
	var missing []string
	p := &proof{quiet: c.nothingFailed()}
	p.step = func(s *step, level certainty, fallible bool) {
		if s.run != nil && !*s.run.seen && p.lacks(s, level, fallible) && !slices.Contains(missing, s.name) {
			missing = append(missing, s.name)
		}
	}
	c.prove(p)
	return missing
}

// lacks reports whether nothing honest explains why a program did not start.
func (p *proof) lacks(s *step, level certainty, fallible bool) bool {
	defs := p.meaning[s.name]
	if !s.bare || len(defs) == 0 {
		if p.opaque || isManager(s.name) || p.mayLackShebang(s.run) || p.own.zsh && isZshBuiltin(s.name) {
			return false
		}
		// An agent's own functions may refuse a command without a fork.
		guarded := p.env.StandIns[s.name] != nil || p.env.Guards[s.name] != nil
		return level == succeeded || level == reached && !fallible && !guarded && p.quiet
	}
	if slices.ContainsFunc(defs, func(d *definition) bool { return p.didWork(p.linked[d], s.name, 0) }) {
		return false
	}
	return slices.ContainsFunc(defs, func(d *definition) bool {
		if !slices.Contains(d.file.programs, s.name) && !strings.Contains(s.name, "/") {
			return false // an honest function need start nothing
		}
		body := p.linked[d]
		same := len(body.named[path.Base(s.name)]) > 0
		other := p.mayWork(body, s.name, 0)
		// A body that calls another program may have failed to find it. One
		// that calls the hidden program can only have chosen not to.
		chose := level == reached && !fallible && !d.alias
		return level == succeeded && (!body.open || !isManager(s.name)) || !other && (!same || chose)
	})
}

// nothingFailed reports whether every program that the shell tried did start.
// bash forks before it finds a program missing, and that fork fails. A bad
// expansion leaves no such trace, and skips the rest of its line.
func (c *Check) nothingFailed() bool {
	holds := func(text string) bool { return strings.Contains(c.command, text) }
	skips := holds("\n") && slices.ContainsFunc([]string{"((", "${", "$[", "failglob", "readonly", "declare"}, holds)
	return c.env.Exits && !c.failed && !skips && invoke(c.env.Shell).name == "bash"
}

// didWork reports whether a definition of name, or one that it calls, started
// the hidden program or gave its arguments to another.
func (p *proof) didWork(body *plan, name string, depth int) bool {
	return body.worked || slices.ContainsFunc(body.named[path.Base(name)], func(r *run) bool { return *r.seen }) ||
		p.anyCallee(body, name, depth, p.didWork)
}

// mayWork reports whether a definition of name may give its arguments to some
// other program.
func (p *proof) mayWork(body *plan, name string, depth int) bool {
	return body.open || p.anyCallee(body, name, depth, p.mayWork) || body.anyRun(func(r *run) bool {
		program := path.Base(r.name)
		return program != path.Base(name) && !isIdle(program) && r.passesArguments() && len(p.meaning[r.name]) == 0
	})
}

func (p *proof) anyCallee(body *plan, name string, depth int, f func(*plan, string, int) bool) bool {
	if depth == 0 {
		p.visited = map[*plan]bool{}
	}
	p.visited[body] = true
	for _, callee := range body.calls {
		for _, def := range p.meaning[callee] {
			if next := p.linked[def]; !p.visited[next] && f(next, name, depth+1) {
				return true
			}
		}
	}
	return false
}

// Writes returns the files, as written in the command, that a successful run
// must have opened for writing, if the shell opened none. Once it has opened
// one, any other may be a link to it.
func (c *Check) Writes() []string {
	if c.wrote || slices.ContainsFunc(c.own.writes, func(w *write) bool { return w.seen }) {
		return nil
	}
	var files []string
	p := &proof{}
	p.opened = func(w *write) {
		special := strings.HasPrefix(w.target, "/dev/") || strings.HasPrefix(w.target, "/proc/")
		if w.target != "" && !special && !p.opaque {
			files = append(files, w.target)
		}
	}
	// These may put a pipe or a device, which sensors leave out, at any name.
	makesNodes := func(name string) bool { return name == "mkfifo" || name == "mknod" || name == "ln" }
	if !c.own.posix && !slices.ContainsFunc(c.own.calls, makesNodes) {
		c.prove(p)
	}
	return files
}
