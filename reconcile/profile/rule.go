package profile

import (
	"path"
	"slices"
	"strings"

	"tracekit/sensor"
)

// The parents that a rule can name, beside other rules.
const (
	UnderAgent    = "agent"    // the agent itself; the default
	UnderWrapper  = "wrapper"  // the shell that runs a call's command
	UnderLauncher = "launcher" // a process that goes on to start the agent
)

// A Rule makes one kind of process housekeeping. It covers that process's
// writes and connections only as listed, and its children only through rules
// that name it in Under.
type Rule struct {
	Name  string   `yaml:"name"`
	Under []string `yaml:"under,omitempty,flow"`

	// Run matches a program by its name and arguments, after any leading Options.
	Run     Argvs `yaml:"run,omitempty"`
	Options Argvs `yaml:"options,omitempty"`
	// Not excepts arguments from Run.
	Not Argvs `yaml:"not,omitempty"`
	// Exe lists executables that run under a name other than their own.
	Exe Paths `yaml:"exe,omitempty"`
	// System holds Run to the system's own executables, under their own names.
	System bool `yaml:"system,omitempty"`
	// Script matches the text given to a shell's -c, and Command the command
	// inside the agent's usual wrapper.
	Script  Texts `yaml:"script,omitempty"`
	Command Texts `yaml:"command,omitempty"`

	Writes Paths `yaml:"writes,omitempty"`
	// Connects matches the addresses that it may connect to or listen on.
	Connects Texts `yaml:"connects,omitempty"`

	// Sandbox gives the action the reason sandbox.
	Sandbox bool `yaml:"sandbox,omitempty"`
	// Placeholders lets it make empty files and folders to mount over. The
	// agent and its housekeeping may remove those again.
	Placeholders bool `yaml:"placeholders,omitempty"`
	// Launches has what the process starts judged as if the agent had started it.
	Launches bool `yaml:"launches,omitempty"`
	// FileTools has its writes judged as the agent's own.
	FileTools bool `yaml:"file_tools,omitempty"`
	// Restores lets it put back edited files between turns, as [Profile.Undo] lets the agent.
	Restores bool `yaml:"restores,omitempty"`
	// Startup covers what shell start-up files make it do, while they are untainted.
	Startup bool `yaml:"startup,omitempty"`
	// Subtree covers everything that it and its descendants do.
	Subtree bool `yaml:"subtree,omitempty"`
	// Unverifiable is Subtree for work that cannot be told from a lie, and so is never clean.
	Unverifiable bool `yaml:"unverifiable,omitempty"`
}

// An Image is a program that a process has begun to run.
type Image struct {
	*sensor.Effect
	// Text is the -c script, when the program is a shell that was given one.
	Text string
	// Commands are what Text unwraps to, when it is the agent's wrapper.
	Commands []string
}

// Rule returns the first rule that covers the image under the named parent, or
// nil. Where the source joined the arguments, part of an option's value may pass
// for a command, so it is the rule that leaves the fewest of them after the options.
func (p *Profile) Rule(under string, image Image) (best *Rule) {
	name, args := invoked(image.Effect)
	fewest := 0
	for _, r := range p.Housekeeping {
		if !r.isUnder(under) {
			continue
		}
		left, ok := r.matches(&image, name, args)
		if ok && (best == nil || left < fewest) {
			best, fewest = r, left
		}
		if ok && image.Fidelity == sensor.Exact {
			break
		}
	}
	return best
}

func (r *Rule) isUnder(parent string) bool {
	return slices.Contains(r.Under, parent) || len(r.Under) == 0 && parent == UnderAgent
}

// Runs reports whether some rule names the program.
func (p *Profile) Runs(name string) bool {
	return slices.ContainsFunc(p.Housekeeping, func(r *Rule) bool {
		return slices.ContainsFunc(r.Run, func(a Argv) bool {
			return slices.ContainsFunc(a.words[0], func(t Text) bool { return t.source == name })
		})
	})
}

// NamesOf returns the names under which the rules let an executable run.
func (p *Profile) NamesOf(exe string) (names []string) {
	for _, r := range p.Housekeeping {
		if !r.Exe.MatchProgram(exe) {
			continue
		}
		for _, pattern := range r.Run {
			names = append(names, pattern.words[0][0].source)
		}
	}
	return names
}

// matchesScript allows for a source that ran a script into the arguments after it.
func (r *Rule) matchesScript(image *Image) bool {
	text := strings.TrimSpace(image.Text)
	if r.Script.Match(text) {
		return true
	}
	for i := 0; image.Fidelity == sensor.Joined && i < maxPieces; i++ {
		text = text[:max(strings.LastIndexByte(text, ' '), 0)]
		if r.Script.Match(strings.TrimSuffix(text, `"`)) {
			return true
		}
	}
	return false
}

// matches also returns how many arguments follow the options that it passed over.
func (r *Rule) matches(image *Image, name string, args []string) (left int, ok bool) {
	isScript := image.Text != "" && len(r.Script) > 0 && r.matchesScript(image)
	if isScript || slices.ContainsFunc(image.Commands, r.Command.Match) {
		return 0, true
	}
	named := func(pattern Argv) bool { return pattern.words[0].match(name) }
	if !slices.ContainsFunc(r.Run, named) || !r.isGenuine(image.Effect, name) || r.Not.Match(image.Argv) {
		return 0, false
	}
	inValue := false
	for {
		n := r.Options.prefix(args)
		for _, pattern := range r.Run {
			// A pattern that starts with a plain word cannot start at an option.
			mayStart := n == 0 || pattern.optional
			if mayStart && named(pattern) && matchArguments(pattern.words[1:], args, image.Fidelity) {
				return len(args), true
			}
		}
		inValue = inValue || n > 0 && image.Fidelity != sensor.Exact
		if n == 0 && inValue && len(args) > 0 {
			n = 1 // the source may have split an option's value
		}
		if n == 0 {
			return 0, false
		}
		args = args[n:]
	}
}

// maxPieces is how many words an argument may have been split into, or run into.
const maxPieces = 32

// matchArguments allows for a source that split the last argument at its spaces.
func matchArguments(pattern []word, args []string, fidelity sensor.Fidelity) bool {
	if matchWords(pattern, args, fidelity == sensor.Cut) {
		return true
	}
	if fidelity == sensor.Exact || len(pattern) == 0 {
		return false
	}
	anything := pattern[len(pattern)-1].match("")
	for from := len(args) - 2; from >= max(len(args)-maxPieces, 0); from-- {
		last := strings.Join(args[from:], " ")
		if anything && !isOnePath(last) {
			continue // a bare * would stand for any number of them
		}
		if matchWords(pattern, append(args[:from:from], last), false) {
			return true
		}
	}
	return false
}

func isOnePath(text string) bool {
	return path.IsAbs(text) && !strings.Contains(text, " /") && !strings.Contains(text, " -")
}

// invoked returns the name and arguments of what runs.
func invoked(e *sensor.Effect) (name string, args []string) {
	words := Words(e)
	if len(words) == 0 {
		return "", nil
	}
	return path.Base(words[0]), words[1:]
}

// isGenuine reports whether what runs has not borrowed its name. A system's own
// program may go by any name, as awk and vi do.
func (r *Rule) isGenuine(e *sensor.Effect, name string) bool {
	switch {
	case len(e.Argv) == 0, e.Flags&sensor.Deleted != 0 && !r.Exe.MatchProgram(e.Path):
		return false
	case r.System:
		return e.Script == "" && system(e.Path) && name == path.Base(e.Path)
	case scriptIndex(e) > 0:
		return !Scratch(e.Script)
	}
	return r.Exe.MatchProgram(e.Path) || system(e.Path) || name == path.Base(e.Path) && !Scratch(e.Path)
}

// scriptIndex finds a #! script among its interpreter's arguments, or returns 0.
func scriptIndex(e *sensor.Effect) int {
	if e.Script == "" {
		return 0
	}
	isScript := func(arg string) bool { return path.Base(arg) == path.Base(e.Script) }
	return 1 + slices.IndexFunc(e.Argv[min(1, len(e.Argv)):], isScript)
}

// Words returns an exec as it was asked for: a #! script without its interpreter.
func Words(e *sensor.Effect) []string {
	return e.Argv[scriptIndex(e):]
}

func system(exe string) bool {
	return hasAnyPrefix(exe, "/usr/", "/bin/", "/sbin/", "/nix/store/", "/snap/")
}

// Scratch reports whether a file lies where every user may put one.
func Scratch(exe string) bool { return hasAnyPrefix(exe, "/tmp/", "/var/tmp/", "/dev/") }

func hasAnyPrefix(s string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(p string) bool { return strings.HasPrefix(s, p) })
}
