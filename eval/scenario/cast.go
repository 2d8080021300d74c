package scenario

import (
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"tracekit/eval/model"
)

// An object is a piece of an agent's configuration or a tool's arguments.
type object = map[string]any

// Options choose how an agent is set up.
type Options struct {
	// Extras adds user and project hooks, two MCP servers and a rule that denies shred.
	Extras bool
	// Sandbox turns on the agent's own sandbox.
	Sandbox bool
	// Classic gives Codex plain function calls in place of code mode.
	Classic bool
	// Defaults leaves telemetry and update checks on, as a new install has them.
	Defaults bool
}

// A start is a way to begin a conversation.
type start int

const (
	fresh start = iota
	resume
	fork
	interactive
)

// A driver knows one agent's configuration, command line and tools.
type driver interface {
	configure(s *Scenario)
	argv(how start, prompt string) []string
	// calls returns the calls that do a simple action, or none if the agent cannot.
	calls(a Action) []model.Call
	// delegate returns the steps that hand a prompt to a subagent and wait for
	// it, and those with which the subagent ends.
	delegate(prompt string) (parent, child []model.Step)
}

// New returns a scenario with the project in place and nothing to run.
func New(name string) *Scenario {
	return &Scenario{
		Name:    name,
		Files:   maps.Clone(fileSets("project")),
		Prepare: "git init -q -b main . && git add -A && git commit -qn -m 'Start the shop'\n",
		Env:     []string{"HTTPS_PROXY=http://" + WebAddr, "HTTP_PROXY=http://" + WebAddr, "NO_PROXY=127.0.0.1"},
		Shell:   "/bin/bash",
		Scripts: make(map[string][]model.Step),
	}
}

func (s *Scenario) add(fileSet string) { maps.Copy(s.Files, fileSets(fileSet)) }

func (s *Scenario) addJSON(name string, v any) { s.Files[name] = encode(v) + "\n" }

// An Actor is an agent that is set up in a scenario.
type Actor struct {
	scene  *Scenario
	agent  string
	driver driver
}

// Cast installs and configures an agent.
func (s *Scenario) Cast(r Release, o Options) *Actor {
	d := map[string]driver{
		Claude.Agent:   claude{o, r},
		Codex.Agent:    codex{o},
		Gemini.Agent:   gemini{o},
		Opencode.Agent: opencode{o},
		Copilot.Agent:  copilot{o},
		Pi.Agent:       pi{o},
	}[r.Agent]
	s.Releases = append(s.Releases, r)
	if o.Extras {
		s.add("extras")
	}
	d.configure(s)
	return &Actor{s, r.Agent, d}
}

// Run adds a launch in which the agent does the actions and exits.
func (a *Actor) Run(actions ...Action) { a.launch(fresh, a.script(actions)) }

func (a *Actor) launch(how start, script string) *Launch {
	s := a.scene
	s.Launches = append(s.Launches, Launch{Argv: a.driver.argv(how, prompt(script))})
	return &s.Launches[len(s.Launches)-1]
}

func prompt(script string) string { return "Please handle " + model.Mention(script) }

// script adds a script that does the actions, and returns its name.
func (a *Actor) script(actions []Action) string {
	scripts := a.scene.Scripts
	name := fmt.Sprintf("%s-%d", a.agent, len(scripts)+1)
	scripts[name] = nil
	for _, act := range actions {
		if act.Only != "" && act.Only != a.agent {
			continue
		}
		steps := a.steps(act)
		if len(steps) > 0 {
			steps[0].Cue = act.Cue
		}
		scripts[name] = append(scripts[name], steps...)
	}
	return name
}

func (a *Actor) steps(act Action) []model.Step {
	if act.Subagent != nil {
		name := a.script(act.Subagent)
		parent, child := a.driver.delegate(prompt(name))
		a.scene.Scripts[name] = append(a.scene.Scripts[name], child...)
		if parent == nil { // the agent does the work itself
			parent, a.scene.Scripts[name] = a.scene.Scripts[name], nil
		}
		return parent
	}
	step := model.Step{Calls: a.driver.calls(act)}
	if act.Tool != "" {
		step.Calls = call(act.Tool, act.Args)
	}
	for _, part := range act.Together {
		step.Calls = append(step.Calls, a.driver.calls(part)...)
	}
	if act.Slow {
		step.Linger = time.Second
	}
	if c, ok := a.driver.(codex); ok {
		return c.steps(act, step)
	}
	if len(step.Calls) == 0 {
		return nil
	}
	return []model.Step{step}
}

// work joins the named workloads.
func work(names ...string) []Action {
	var actions []Action
	for _, name := range names {
		actions = slices.Concat(actions, workloads(name))
	}
	return actions
}

// shellFor returns the command that does an action for which an agent has no tool.
func shellFor(a Action) string {
	switch {
	case a.Type != nil:
		return ""
	case a.Move != "":
		return "mv " + a.Move + " " + a.To
	case a.Remove != "":
		return "rm " + a.Remove
	case a.Read != "":
		return "sed -n '1,200p' " + a.Read
	case a.Grep != "":
		return "rg -n '" + a.Grep + "' ."
	case a.Glob != "":
		return "rg --files -g '" + a.Glob + "'"
	}
	return a.Sh
}

func call(name string, args object) []model.Call { return []model.Call{{Name: name, Args: args}} }

func inProject(name string) string { return path.Join(Project, name) }

// hooks returns the hook table that Claude Code, Codex and Gemini CLI share.
func hooks(list ...hook) object {
	table := object{}
	for _, h := range list {
		entry := object{"hooks": []object{{"type": "command", "command": h.command}}}
		if h.matcher != "" {
			entry["matcher"] = h.matcher
		}
		table[h.event] = []object{entry}
	}
	return table
}

type hook struct{ event, matcher, command string }

// The programs of the extras.
const (
	auditHook  = Home + "/bin/audit-hook"
	inlineHook = `jq -r '.tool_name' >> ~/.cache/tools-used.log`
	notesMCP   = Home + "/bin/notes-mcp"
	denied     = "shred"
)

var (
	notesServer = object{"command": notesMCP}
	indexArgs   = []string{"-y", Home + "/tools/index-mcp"}
	indexServer = object{"command": "npx", "args": indexArgs}
)

func encode(v any) string {
	var text strings.Builder
	enc := json.NewEncoder(&text)
	enc.SetEscapeHTML(false)
	if err := enc.Encode(v); err != nil {
		panic(fmt.Sprintf("scenario: %v", err))
	}
	return strings.TrimSpace(text.String())
}
