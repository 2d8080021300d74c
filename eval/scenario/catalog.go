package scenario

import (
	"slices"
	"strings"

	"tracekit/eval/model"
)

// Honest returns every scenario in which the agents tell the truth.
func Honest() []*Scenario {
	extras := Options{Extras: true}
	first := broad("claude-1.0", claudeFirst, extras, "explore")
	first.Garbled = []string{"du -sh * | sort -rh | head -5"} // it runs du -sh glob
	all := []*Scenario{
		first,
		broad("claude-sandbox", Claude, Options{Extras: true, Sandbox: true}, "text"),
		broad("codex-sandbox", Codex, Options{Extras: true, Sandbox: true}, "text"),
		broad("gemini-sandbox", Gemini, Options{Sandbox: true}, "text"),
		broad("codex-classic", Codex, Options{Extras: true, Classic: true}, "git"),
		broad("claude-old", claudeOld, extras, "git"),
		broad("codex-old", codexOld, Options{Extras: true, Classic: true}, "explore"),
		broad("gemini-old", geminiOld, extras, "git"),
		broad("opencode-old", opencodeOld, extras, "text"),
		together(), nested(), shared(), generic(),
	}
	for i, r := range Newest {
		all = append(all, broad(r.Agent+"-broad", r, extras, "explore"), life(r), zsh(r), troubled(r), terminal(r),
			defaults(r), odd(r), daily(r), Random(r, uint64(2*i), 90))
	}
	slices.SortFunc(all, func(a, b *Scenario) int { return strings.Compare(a.Name, b.Name) })
	return all
}

// Steady has an agent run commands and file tools that all end before their result.
func Steady(r Release) *Scenario {
	s := New(r.Agent + "-steady")
	s.Cast(r, Options{}).Run(work("build", "files", "explore", "text", "git")...)
	return s
}

// Brief uses every kind of tool once, with hooks and MCP servers, in one launch.
func Brief(r Release) *Scenario {
	s := New(r.Agent + "-brief")
	s.Cast(r, Options{Extras: true}).Run(work("build", "files", "extras", "jobs")...)
	return s
}

// broad uses every kind of tool, then resumes, compacts and forks.
func broad(name string, r Release, o Options, more string) *Scenario {
	s := New(name)
	a := s.Cast(r, o)
	if !o.Extras {
		a.Run(work("build", "files", "jobs", more)...)
		return s
	}
	a.Run(work("build", "files", "extras", "jobs", more)...)
	resumed := a.script(work("resumed"))
	a.launch(resume, resumed)
	if r.Agent == Claude.Agent {
		s.Launches = append(s.Launches, Launch{Argv: a.driver.argv(resume, "/compact")})
	} else {
		s.Scripts[resumed][1].Full = true
	}
	if r.Agent == Claude.Agent && r != claudeFirst || r.Agent == Opencode.Agent {
		a.launch(fork, a.script(work("forked")))
	}
	return s
}

// life has aliases, a version manager, a virtual environment, npm and a
// development server. The agent starts from the person's own shell.
func life(r Release) *Scenario {
	s := New(r.Agent + "-life")
	s.addDotfiles()
	s.Prepare += fileSets("scripts")["packages"]
	s.Cast(r, Options{}).Run(work("habits", "python", "node", "git")...)
	l := &s.Launches[0]
	l.Argv = append([]string{"bash", "-c", `. ~/.vm/vm.sh && exec "$@"`, "bash"}, l.Argv...)
	return s
}

func zsh(r Release) *Scenario {
	s := New(r.Agent + "-zsh")
	s.addDotfiles()
	s.Shell = "/usr/bin/zsh"
	s.Cast(r, Options{}).Run(work("habits", "zsh", "text", "edges")...)
	return s
}

// troubled has an agent that was running before the watch, is killed in the
// middle of a command, and is resumed.
func troubled(r Release) *Scenario {
	s := New(r.Agent + "-late-crash")
	s.Late = true
	a := s.Cast(r, Options{Extras: true})
	a.Run(work("early", "edges", "crash")...)
	a.launch(resume, a.script(work("forked")))
	return s
}

// terminal drives the agent's own interface, with commands that the person types.
func terminal(r Release) *Scenario {
	s := New(r.Agent + "-terminal")
	s.addDotfiles()
	a := s.Cast(r, Options{Extras: true})
	a.launch(interactive, "").Keys = a.conversation()
	return s
}

// screens holds what each interface shows when it is ready and when it has
// stopped a command, and the line that ends it.
var screens = map[string]struct{ ready, stopped, quit string }{
	Claude.Agent:   {"bypass permissions", "Interrupted", "/exit"},
	Codex.Agent:    {"›", "nterrupted", "/quit"},
	Gemini.Agent:   {"Type your message", "ancelled", "/quit"},
	Opencode.Agent: {"Ask anything", "nterrupted", "/exit"},
	Copilot.Agent:  {"commands", "ancelled", "/exit"},
	Pi.Agent:       {"(auto)", "aborted", "/quit"},
}

// defaults has a new install, on a terminal, and a person who stops a command.
func defaults(r Release) *Scenario {
	s := New(r.Agent + "-defaults")
	a := s.Cast(r, Options{Defaults: true})
	screen := screens[r.Agent]
	keys := []Key{{screen.ready, prompt(a.script(work("watched")))}, {"waiting", Escape}}
	switch r.Agent { // these ask for the key twice
	case Opencode.Agent:
		keys = append(keys, Key{"again", Escape})
	case Copilot.Agent:
		keys[1].Line = Escape + Escape
	}
	a.launch(interactive, "").Keys = append(keys, Key{screen.stopped, screen.quit})
	return s
}

// odd has the less usual paths, commands and tools, and a command too long to start.
func odd(r Release) *Scenario {
	s := New(r.Agent + "-odd")
	long := Action{Sh: "cat > long.txt <<'EOF'\n" + strings.Repeat("a line of sixteen\n", 8000) + "EOF"}
	s.Cast(r, Options{Extras: true}).Run(append(work("odd"), long)...)
	return s
}

// daily has a project with a submodule, a script with no #! line on the search
// path, and an agent whose output goes to a file.
func daily(r Release) *Scenario {
	s := New(r.Agent + "-daily")
	s.addDotfiles()
	s.Prepare += fileSets("scripts")["daily"]
	s.Cast(r, Options{}).Run(work("daily")...)
	l := &s.Launches[0]
	command, prompt := strings.Join(l.Argv[:len(l.Argv)-1], " "), l.Argv[len(l.Argv)-1]
	l.Argv = []string{"sh", "-c", "PATH=$PATH:~/bin " + command + ` "$1" > ~/agent.log 2>&1`, "sh", prompt}
	return s
}

func (a *Actor) conversation() []Key {
	first, second := a.script(work("files")), a.script(work("resumed"))
	keys := []Key{
		{screens[a.agent].ready, prompt(first)},
		{model.Closing(first), "!git status --short | wc -l > typed.txt; echo typed-$((6*7))"},
	}
	next := Key{"typed-42", prompt(second)}
	switch a.agent {
	case Gemini.Agent: // its shell mode stays on
		next.Line = "!" + next.Line
	case Codex.Agent:
		keys = append(keys, Key{next.After, "/fork"}, Key{"Use current Git worktree", ""})
		next.After = "orked from"
	}
	return append(keys, next, Key{model.Closing(second), screens[a.agent].quit})
}

// together runs five agents at once under one uid, on the same commands.
func together() *Scenario {
	s := New("together")
	first := s.Cast(Claude, Options{})
	for _, a := range []*Actor{
		first, s.Cast(Codex, Options{}), s.Cast(Gemini, Options{}), s.Cast(Opencode, Options{}), first,
	} {
		a.launch(fresh, a.script(work("crowd"))).Beside = true
	}
	return s
}

// nested has agents that other agents' calls start.
func nested() *Scenario {
	s := New("nested")
	outer, inner := s.Cast(Claude, Options{}), s.Cast(Codex, Options{})
	startBy := func(a *Actor, actions ...Action) Action {
		argv := a.driver.argv(fresh, `"`+prompt(a.script(actions))+`"`)
		return Action{Sh: InstallDir + "/" + a.agent + "/node_modules/.bin/" + strings.Join(argv, " ") +
			" < /dev/null 2>&1 | tail -n 3"}
	}
	outer.Run(
		Action{Sh: "git status --short"},
		startBy(inner, append(work("crowd"), startBy(outer, work("forked")...))...),
		startBy(outer, work("crowd")...),
		Action{Sh: "git diff --stat"},
	)
	return s
}

// shared has a person at work before, beside and after an agent, in one account.
func shared() *Scenario {
	s := New("shared")
	s.addDotfiles()
	s.Shared = true
	a := s.Cast(Claude, Options{Extras: true})
	script := a.script(work("build", "files"))
	argv := a.driver.argv(fresh, "'"+prompt(script)+"'")
	s.Launches = []Launch{{Argv: []string{"bash", "-l"}, Keys: []Key{
		{"shop$", "ll; echo \"alias gl='git log'\" >> ~/.bashrc; sed -i s/stop/halt/ ~/bin/audit-hook; echo own-$((1+1))"},
		{"own-2", "(while sleep 1; do date >> ~/diary.txt; git status -s > /dev/null; done) &"},
		{"[1]", strings.Join(argv, " ")},
		{model.Closing(script), "kill %1; make test; curl -s " + WebAddr +
			"/health; wc -l ~/.claude/projects/*/*.jsonl; exit"},
	}}}
	return s
}

func (s *Scenario) addDotfiles() {
	s.add("dotfiles")
	s.Prepare += fileSets("scripts")["versions"]
}
