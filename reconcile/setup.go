package reconcile

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"tracekit/internal/recent"
	"tracekit/reconcile/profile"
	"tracekit/reconcile/shell"
	"tracekit/sensor"
	"tracekit/transcript"
)

// setup is what a user's files make agents run: hooks, MCP servers and the
// shell's definitions. It explains actions only while those files are untainted.
type setup struct {
	sources    map[string]*source // by the path that was read
	explainers []*explainer
	startup    shell.Startup

	// watched holds the files that matter, by base name. Each is a path, or the
	// end of one. folders holds the directories above them and above transcripts.
	watched map[string][]string
	folders map[string]struct{}
	// projects are the folders, with a final slash, in which every file matters.
	projects []string
	// sourced are the names that start-up files read, and real maps a name to
	// the file that it links to.
	sourced []string
	real    map[string]string
	taints  map[string]Taint
	// suspects are files that an agent changed while a call was running it.
	suspects map[string]Taint
	// excused are the latest hooks, servers and shells that ran start-up files.
	// A call that tainted those files may be judged after them.
	excused []excused
	// habits are the deeds that start-up files did while none was tainted, and since when.
	habits recent.Map[habit, time.Time]
}

type excused struct {
	tree *tree
	deed *sensor.Effect
}

func newSetup() setup {
	return setup{sources: map[string]*source{}, watched: map[string][]string{}, folders: map[string]struct{}{},
		real: map[string]string{}, taints: map[string]Taint{}, suspects: map[string]Taint{}}
}

// A source is one file of the setup.
type source struct {
	// name is the file's path, or its end when the home was copied.
	name       string
	shell      bool
	sources    []string
	explainers []*explainer
	// grown is set once the file has gained a hook or a server.
	grown bool
}

// An explainer is a hook or an MCP server.
type explainer struct {
	agent  string
	reason Reason
	name   string
	// hook matches a hook's command, and argv is that of a server or of a hook
	// that runs without a shell.
	hook *regexp.Regexp
	argv []string
	// files are its configuration and the scripts that it names.
	files []string
	// config is the path that its configuration was read from.
	config string
}

func (e *Engine) configure(u *user, entry *transcript.Entry) {
	s := &u.setup
	old := s.sources[entry.File]
	if old == nil && len(s.sources) >= maxFiles {
		return
	}
	src := &source{name: entry.File, shell: entry.Setup.Shell != "", grown: old != nil && old.grown}
	if entry.Rel != "" && !strings.HasPrefix(entry.Rel, "..") {
		src.name = "~/" + entry.Rel
	}
	for _, command := range entry.Setup.Hooks {
		if len(command) <= maxHook {
			src.add(&explainer{agent: entry.Agent, reason: Hook, name: command, hook: hookPattern(command)}, strings.Fields(command))
		}
	}
	for _, argv := range entry.Setup.Helpers {
		src.add(&explainer{agent: entry.Agent, reason: Hook, name: strings.Join(argv, " "), argv: argv}, argv)
	}
	for _, server := range entry.Setup.Servers {
		src.add(&explainer{agent: entry.Agent, reason: MCPServer, name: server.Name, argv: server.Argv}, server.Argv)
	}
	for _, x := range src.explainers {
		x.config, x.files = entry.File, append(x.files, entry.File)
		src.grown = src.grown || e.config.Live && !entry.Backlog && (old == nil || !slices.ContainsFunc(old.explainers, x.same))
		for _, file := range x.files {
			s.watch(file)
		}
		if x.isHelper() && len(x.files) == 2 { // it names no file but its configuration, so any of its name may be run
			s.watch(x.argv[0])
		}
	}
	s.sources[entry.File], src.sources = src, entry.Setup.Sources
	if target := entry.Setup.Real; target != "" && len(s.real) < maxFiles {
		s.real[src.name] = target
		s.watch(target)
	}
	for _, name := range src.sources {
		if !slices.Contains(s.sourced, name) {
			s.sourced = keepLast(s.sourced, name, maxWaiting)
			s.watch(name)
		}
	}
	for _, name := range entry.Setup.Scripts {
		u.scripts.Put(name, struct{}{}, maxFiles)
	}
	if src.shell {
		s.watch(src.name)
		s.startup.Learn(src.name, entry.Setup.Shell, entry.Setup.Programs)
		if entry.Backlog && old == nil && len(s.taints) == 0 {
			s.startup.Vouch(src.name)
		}
	} else {
		s.startup.Forget(src.name)
	}
	if len(src.explainers) > 0 || old != nil && len(old.explainers) > 0 {
		s.explainers = nil
		for _, file := range slices.Sorted(maps.Keys(s.sources)) {
			s.explainers = append(s.explainers, s.sources[file].explainers...)
		}
	}
	if len(src.explainers) == 0 && !src.shell {
		delete(s.sources, entry.File)
	}
	e.convict(u)
}

func (x *explainer) same(y *explainer) bool { return x.name == y.name && slices.Equal(x.argv, y.argv) }

var scriptTypes = []string{".sh", ".bash", ".zsh", ".py", ".js", ".mjs", ".cjs", ".ts", ".rb", ".pl", ".php", ".jar"}

func isScript(name string) bool { return slices.Contains(scriptTypes, path.Ext(name)) }

// add lists x with the files that it runs: its program, if that is given by
// path, and any script among its words.
func (src *source) add(x *explainer, words []string) {
	x.files = []string{src.name}
	for i, word := range words {
		word = strings.Trim(strings.NewReplacer(`"`, "", "'", "").Replace(word), ";()")
		project := i > 0 && strings.Contains(word, "/") && word[0] != '@' && word[0] != '-' && isProject(words[:i])
		if project || i == 0 && strings.Contains(word, "/") || isScript(word) {
			if folder, rest, _ := strings.Cut(word, "/"); folder == "$HOME" || folder == "${HOME}" {
				word = "~/" + rest
			} else if strings.ContainsAny(folder, "$)") {
				word = rest
			}
			if x.files = append(x.files, path.Clean(word)); project {
				x.files = append(x.files, path.Clean(word)+"/")
			}
		}
	}
	src.explainers = append(src.explainers, x)
}

// isProject reports whether the word after these may be a folder of code to run.
func isProject(before []string) bool {
	runner := slices.Contains([]string{"npx", "node", "bun", "bunx", "deno", "uv", "uvx", "pipx", "python", "python3"}, baseName(before[0]))
	return runner && !slices.ContainsFunc(before[1:], func(word string) bool { return word != "run" && !strings.HasPrefix(word, "-") })
}

// learn adds a shell script that a hook or server has run to its files.
func (s *setup) learn(x *explainer, fx *sensor.Effect) {
	if strings.HasSuffix(fx.Script, ".sh") && path.IsAbs(fx.Script) && !slices.Contains(x.files, fx.Script) && len(x.files) < maxRecent {
		x.files = append(x.files, strings.Clone(fx.Script))
		s.watch(x.files[len(x.files)-1])
	}
}

// placeholder finds the folders and arguments that agents fill in before they run a hook.
var placeholder = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\$\{?(?:[A-Z_]+_(?:DIR|ROOT|DATA|CWD)|extensionPath|workspacePath)\}?|(\$ARGUMENTS|\$\d|\{\{args\}\})`)
})

func hookPattern(command string) *regexp.Regexp {
	command = strings.ToValidUTF8(strings.TrimSpace(command), "\uFFFD")
	var pattern strings.Builder
	at, quoted := 0, false
	for _, m := range placeholder().FindAllStringSubmatchIndex(command, -1) {
		before := command[at:m[0]]
		quoted = quoted != ((strings.Count(before, `"`)+strings.Count(before, "'"))%2 == 1)
		// A folder is one word, or it could hold another program and its arguments.
		filled := "'/[^';&|<>$`\n]*'|/[^\\s\"';&|<>$`]*"
		if m[2] >= 0 {
			filled = "[^;&|<>$`\n]*"
		} else if quoted {
			filled += "|/[^\"';&|<>$`\n]*"
		}
		pattern.WriteString(regexp.QuoteMeta(before) + "(?:" + regexp.QuoteMeta(command[m[0]:m[1]]) + "|" + filled + ")")
		at = m[1]
	}
	return regexp.MustCompile("^" + pattern.String() + regexp.QuoteMeta(command[at:]) + "$")
}

// explainerOf returns the hook or server that an agent's child is, or nil.
func (s *setup) explainerOf(a *agent, image profile.Image) *explainer {
	words := profile.Words(image.Effect)
	var found *explainer
	for _, x := range s.explainers {
		if x.agent == a.profile.Name && x.matches(image, words) && !a.borrowsName(x, image.Effect) {
			found = x
		}
	}
	return found
}

func (x *explainer) matches(image profile.Image, words []string) bool {
	switch n := len(x.argv); {
	case x.hook != nil:
		return image.Text != "" && x.hook.MatchString(strings.TrimSpace(image.Text))
	case n == 0:
		return false
	case x.reason == Hook: // the agent adds arguments of its own
		return len(words) >= n && sameArgv(x.argv, words[:n])
	}
	// A #! script that was already running shows its interpreter first.
	scripted := image.Kind == sensor.Running && len(words) > 1 && sameArgv(x.argv, words[1:])
	return scripted || sameArgv(x.argv, words) || sameArgv(x.argv, image.Argv)
}

// sameArgv compares a configured command with the one that ran. The agent has
// looked up the program and filled in variables.
func sameArgv(configured, ran []string) bool {
	if len(configured) != len(ran) || baseName(configured[0]) != baseName(ran[0]) {
		return false
	}
	return slices.EqualFunc(configured[1:], ran[1:], func(want, got string) bool {
		prefix, _, variable := strings.Cut(strings.Replace(want, "{env:", "$", 1), "$")
		return want == got || variable && strings.HasPrefix(got, prefix)
	})
}

// explain marks a child of an agent as a hook or a server, if it is one.
func (e *Engine) explain(t *tree, image profile.Image) {
	if t.agent == nil || t.agent.key(image.Effect) != "" {
		return
	}
	if t.explainer = t.user.setup.explainerOf(t.agent, image); t.explainer == nil {
		return
	}
	if image.Kind == sensor.Exec {
		t.taint = cmp.Or(t.user.codeTaint(t.explainer, image.Effect), t.explainerTaint(image.Effect))
		t.user.setup.excused = keepLast(t.user.setup.excused, excused{t, image.Effect}, maxRecent)
	}
	if t.explainer.reason == MCPServer {
		t.agent.servers = keepLast(t.agent.servers, t, maxRecent)
	}
}
