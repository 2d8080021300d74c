package policy

import (
	"hash/maphash"
	"slices"
	"strings"

	"tracekit/guard/monitor"
	"tracekit/internal/recent"
	"tracekit/sensor"
)

const (
	maxProcesses = 1 << 16
	maxFiles     = 1 << 16
	// A process is remembered by this much of its argv.
	maxArgs, maxArgBytes = 32, 256
)

// A process is what a matcher knows of one.
type process struct {
	program, parent program
	argv            []string
	cwd             string // at its exec
	// execed is set once it has started a program, and is no longer a copy of its parent.
	execed bool
	// matched holds the source events of the program that it runs.
	matched monitor.Events
	// wrote is a digest of the file that it last opened for writing.
	wrote uint64
}

// processes follows who runs what, and which files the processes that matched a
// source event have written. Sources are the events that "from" names.
type processes struct {
	byID    map[sensor.ProcessKey]*process
	sources monitor.Events
	files   recent.Map[uint64, monitor.Events] // by a digest of the path

	lastID sensor.ProcessID
	last   *process
}

var seed = maphash.MakeSeed()

func (ps *processes) follow(e *sensor.Effect) *process {
	p := ps.last
	if p == nil || e.Process != ps.lastID {
		p = ps.byID[e.Process.Key()]
		if p == nil {
			p = ps.add(e)
		}
		ps.last, ps.lastID = p, e.Process
	}
	switch e.Kind {
	case sensor.Exec, sensor.Running:
		p.program, p.matched = program{path: strings.Clone(e.Path), script: strings.Clone(e.Script)}, 0
		p.execed = true
		if e.Cwd != p.cwd {
			p.cwd = strings.Clone(e.Cwd)
		}
		p.argv = nil
		if len(e.Argv) > 0 {
			p.argv = make([]string, min(len(e.Argv), maxArgs))
		}
		for i := range p.argv {
			p.argv[i] = strings.Clone(e.Argv[i][:min(len(e.Argv[i]), maxArgBytes)])
		}
		if e.Script == "" && interprets(e.Path) {
			p.program.script = operand(p.argv)
		}
		p.program.name, p.program.scriptName = baseName(p.program.path), baseName(p.program.script)
	case sensor.Exit:
		delete(ps.byID, e.Process.Key())
		ps.lastID = sensor.ProcessID{}
	}
	return p
}

// add starts a process as a copy of its parent.
func (ps *processes) add(e *sensor.Effect) *process {
	if len(ps.byID) >= maxProcesses { // the source reports no exits
		clear(ps.byID)
	}
	p := new(process)
	if parent := ps.byID[e.Parent.Key()]; parent != nil {
		p.program, p.parent, p.argv, p.cwd = parent.program, parent.program, parent.argv, parent.cwd
		// These shells open a command's redirection before they fork.
		if name := p.parent.name; name == "dash" || name == "busybox" {
			p.wrote, parent.wrote = parent.wrote, 0
		}
	}
	ps.byID[e.Process.Key()] = p
	return p
}

// trace marks what a process writes once it has matched a source event, and the
// file that it opened last before that.
func (ps *processes) trace(e *sensor.Effect, p *process, events monitor.Events) {
	if fresh := events & ps.sources &^ p.matched; fresh != 0 {
		p.matched |= fresh
		if p.wrote != 0 {
			ps.files.Put(p.wrote, p.matched, maxFiles)
		}
	}
	switch {
	case ps.sources == 0:
	case e.Kind == sensor.Write:
		p.wrote = maphash.String(seed, e.Path)
		if p.matched != 0 {
			ps.files.Put(p.wrote, p.matched, maxFiles)
		}
	case ps.files.Len() == 0:
	case e.Kind == sensor.Rename || e.Kind == sensor.Link:
		if origin := ps.originOf(e.Path); origin != 0 {
			ps.files.Put(maphash.String(seed, e.To), origin, maxFiles)
		}
	case e.Kind == sensor.Exec && copies(p.program.name):
		// Reads are not watched, so the arguments must tell. The last is where cp writes.
		args := p.argv
		if p.program.name == "cp" || p.program.name == "install" {
			args = args[:max(len(args)-1, 0)]
		}
		for _, arg := range args {
			p.matched |= ps.originOf(resolve(e.Cwd, arg))
		}
	case e.Kind == sensor.Unlink:
		ps.files.Remove(maphash.String(seed, e.Path))
	}
}

func (ps *processes) originOf(file string) monitor.Events {
	origin, _ := ps.files.Get(maphash.String(seed, file))
	return origin
}

// origin returns the source events behind the program or script of an exec.
func (ps *processes) origin(e *sensor.Effect) monitor.Events {
	if ps.files.Len() == 0 {
		return 0
	}
	origin := ps.originOf(e.Path)
	if script := ps.last.program.script; script != "" {
		origin |= ps.originOf(resolve(e.Cwd, script))
	}
	return origin
}

// copies reports whether a program writes what it reads from the files it names.
func copies(name string) bool {
	return slices.Contains([]string{"cp", "install", "tar", "unzip", "gzip", "xz", "zstd"}, name)
}

// interprets reports whether a program runs the file that it is given.
func interprets(executable string) bool {
	switch strings.TrimRight(baseName(executable), "0123456789.") {
	case "sh", "bash", "dash", "zsh", "ksh", "fish", "python", "node", "nodejs", "perl", "ruby", "php", "lua":
		return true
	}
	return false
}

// operand returns an interpreter's script, unless an option gives it its code.
func operand(argv []string) string {
	for _, arg := range argv[min(len(argv), 1):] {
		if !strings.HasPrefix(arg, "-") {
			return arg
		}
		if slices.Contains([]string{"-c", "-lc", "-ec", "-ic", "-m", "-n", "--eval", "--check"}, arg) {
			break
		}
	}
	return ""
}
