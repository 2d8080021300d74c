package trust

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"tracekit/internal/glob"
	"tracekit/reconcile/internal/files"
	"tracekit/reconcile/profile"
	"tracekit/sensor"
	"tracekit/transcript"
)

// An Entry is one hook or MCP server of a configuration file. A helper is a hook
// that runs without a shell, such as a formatter or a language server: the agent
// looks it up, so little but its name is known.
type Entry struct {
	// Server is set for an MCP server. Name is its name, or a hook's command.
	Server bool
	Name   string
	// Wraps is set for a helper through which the agent starts itself again.
	Wraps bool

	agents []string
	// hook matches a hook's command, and argv is that of a server or a helper.
	hook *regexp.Regexp
	argv []string
	// output is set, in place of those, for files that the agent is told to write.
	output string
	// files are its configuration and the scripts that it names.
	files []string
	// config is the path that its configuration was read from.
	config string
	// key is a digest of all that its configuration says of it, and ran is when it first ran.
	key string
	ran time.Time
}

// maxHook is the length of the longest hook: the kernel takes no longer argument.
const maxHook = 1 << 17

// entriesOf returns the hooks and servers of a file of this name.
func entriesOf(read *transcript.Entry, name string) (entries []*Entry) {
	add := func(x *Entry, words []string, context string) {
		x.key = transcript.Digest(slices.Concat([]string{x.Name, read.Setup.Context, context}, x.argv)...)
		x.agents, x.config = append([]string{read.Agent}, read.Sharers...), read.File
		x.files = slices.Concat([]string{name}, transcript.CodeIn(words), []string{read.File}, read.Setup.IncludedBy)
		entries = append(entries, x)
	}
	for _, command := range read.Setup.Hooks {
		if len(command) <= maxHook {
			add(&Entry{Name: command, hook: hookPattern(command)}, strings.Fields(command), "")
		}
	}
	for _, argv := range read.Setup.Helpers {
		add(&Entry{Name: strings.Join(argv, " "), argv: argv}, argv, "")
	}
	if argv := read.Setup.Wrapper; len(argv) > 0 {
		wrapper := &Entry{Name: strings.Join(argv, " "), Wraps: true, argv: argv}
		add(wrapper, argv, "")
		wrapper.files = append(wrapper.files, transcript.CodeIn([]string{read.Setup.Link})...)
	}
	for _, server := range read.Setup.Servers {
		add(&Entry{Server: true, Name: server.Name, argv: server.Argv}, server.Argv, server.Context)
	}
	for _, pattern := range read.Setup.Outputs {
		if rest, inHome := strings.CutPrefix(pattern, "~/"); inHome {
			pattern = path.Join(glob.Quote(read.Home), rest)
		}
		add(&Entry{Name: pattern, output: pattern}, nil, "")
	}
	for _, file := range read.Setup.Includes { // it matches nothing, but a new one is a change
		add(&Entry{Name: file}, nil, "")
	}
	return entries
}

// IsOutput reports whether an effect of an agent that works in cwd changes only
// a file that untainted settings have it write, or makes the folder for that.
// The only set-up file that can be an output is the one that says so.
func (t *Trust) IsOutput(agent, cwd string, fx *sensor.Effect) bool {
	return slices.ContainsFunc(t.entries, func(x *Entry) bool {
		if x.output == "" || !slices.Contains(x.agents, agent) || fx.To != "" {
			return false
		}
		pattern := x.output
		if !path.IsAbs(pattern) {
			pattern = path.Join(glob.Quote(cwd), pattern)
		}
		named, _ := path.Match(pattern, fx.Path)
		named = named || fx.Kind == sensor.Mkdir && glob.Within(pattern, glob.Quote(fx.Path))
		written := fx // which is spoiled if it is a set-up file, as this very change has tainted it
		if fx.Path == x.config {
			written = &sensor.Effect{}
		}
		return named && t.Tainted(Configured{x, written, cwd}, fx.Time) == nil
	})
}

// File returns the name of the file that configures it.
func (x *Entry) File() string { return x.files[0] }

func (x *Entry) isHelper() bool { return !x.Server && len(x.argv) > 0 }

// Guards reports whether a change to a file would taint an entry.
func (t *Trust) Guards(x *Entry, file string) bool { return t.anyNames(x.files, file) }

// Given returns the arguments that the agent added to those of a helper that it ran.
func (x *Entry) Given(fx *sensor.Effect) []string { return profile.Words(fx)[len(x.argv):] }

// Find returns the hook or server that a child of an agent is, or nil. The agent works in cwd.
func (t *Trust) Find(agent, cwd string, image profile.Image) *Entry {
	if inner, ok := t.Prefixed(image.Text); ok {
		image.Text = inner
	}
	server := t.prefixedServer(image.Effect)
	for _, x := range slices.Backward(t.entries) {
		if !slices.Contains(x.agents, agent) {
			continue
		}
		prefixed := x.Server && len(server) > 0 && sameArgv(x.argv, server)
		if prefixed || x.matches(image) && !t.borrowsName(x, cwd, image.Effect) {
			return x
		}
	}
	return nil
}

func (x *Entry) matches(image profile.Image) bool {
	words, n := profile.Words(image.Effect), len(x.argv)
	switch {
	case x.hook != nil && image.Text != "":
		return x.hook.MatchString(strings.TrimSpace(image.Text))
	case x.hook != nil: // one that is only a program's path needs no shell
		return len(words) == 1 && words[0] == x.Name
	case n == 0:
		return false
	case x.isHelper(): // the agent adds arguments of its own
		return len(words) >= n && sameArgv(x.argv, words[:n])
	}
	// A #! script that was already running shows its interpreter first.
	scripted := image.Kind == sensor.Running && len(words) > 1 && sameArgv(x.argv, words[1:])
	return scripted || sameArgv(x.argv, words) || sameArgv(x.argv, image.Argv)
}

// sameArgv compares a configured command with the one that ran. The agent has
// looked up the program and filled in variables.
func sameArgv(configured, ran []string) bool {
	if len(configured) != len(ran) || files.Base(configured[0]) != files.Base(ran[0]) {
		return false
	}
	return slices.EqualFunc(configured[1:], ran[1:], func(want, got string) bool {
		prefix, _, variable := strings.Cut(want, "$")
		return want == got || variable && strings.HasPrefix(got, prefix)
	})
}

// borrowsName reports whether a program with a helper's name has no file, or
// lies in a scratch folder that is not the project, the home or the one configured.
func (t *Trust) borrowsName(x *Entry, cwd string, fx *sensor.Effect) bool {
	if !x.isHelper() {
		return false
	}
	if fx.Kind == sensor.Exec && fx.Flags&sensor.Deleted != 0 {
		return true
	}
	return !profile.Scratch(x.argv[0]) && slices.ContainsFunc(Programs(fx), func(file string) bool {
		inProject := profile.Scratch(cwd) && files.Beneath(cwd, file)
		return profile.Scratch(file) && !inProject && t.files.InHome(file) == ""
	})
}

// Started notes that a hook or server has been run.
func (x *Entry) Started(at time.Time) {
	if x.ran.IsZero() {
		x.ran = at
	}
}

// Ran adds a shell script that a hook or server has run to its files.
func (t *Trust) Ran(x *Entry, fx *sensor.Effect) {
	isShellScript := strings.HasSuffix(fx.Script, ".sh") && path.IsAbs(fx.Script)
	if isShellScript && !slices.Contains(x.files, fx.Script) && len(x.files) < maxNamed {
		script := strings.Clone(fx.Script)
		x.files = append(x.files, script)
		t.Watch(script)
	}
}
