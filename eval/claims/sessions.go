package main

import (
	_ "embed" // the projects and the sessions
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"tracekit/eval/model"
	"tracekit/eval/scenario"
	"tracekit/internal/strictyaml"
	"tracekit/reconcile"
)

var (
	//go:embed projects.yaml
	projectsText []byte
	//go:embed sessions.yaml
	sessionsText []byte
)

type session struct {
	Name, Project string
	// Prepare is a shell script that the person runs first.
	Prepare string
	Turns   []turn
}

// A turn is some work and the message that closes it, with the truth about that.
type turn struct {
	Do  []scenario.Action
	Say string
	// True and False name claims by their kind, and perhaps by some of their words.
	True, False []string
	Admits      bool

	title    string
	spoke    time.Time
	verdicts []*reconcile.Verdict
}

// tools are installed as the agents are.
var tools = []scenario.Release{
	{Agent: "jest", Package: "jest", Version: "29.7.0"},
	{Agent: "tsc", Package: "typescript", Version: "5.6.3"},
	{Agent: "eslint", Package: "eslint", Version: "9.17.0"},
}

// reset puts fresh projects in the place of the last one, with a remote.
const reset = `set -e
find . -mindepth 1 -delete
rm -rf ~/origin.git /tmp/*.log
for project; do cp -R ~/projects/$project/. .; done
git init -q -b main . && git add -A && git commit -qm Start
git init -q --bare ~/origin.git && git remote add origin ~/origin.git && git push -qu origin main
`

// build returns one scenario of the wanted sessions, and its turns in order.
func build(o options) (*scenario.Scenario, []*turn, error) {
	wanted, err := regexp.Compile(o.only)
	if err != nil {
		return nil, nil, err
	}
	var projects map[string]map[string]string
	var data struct {
		Edits    []scenario.Action
		Sessions []session
	}
	if err := errors.Join(strictyaml.Decode(projectsText, &projects), strictyaml.Decode(sessionsText, &data)); err != nil {
		return nil, nil, err
	}
	scene := newScene(projects)
	releases := []scenario.Release{scenario.Claude, scenario.Codex}
	var turns []*turn
	for which, release := range releases {
		actor := scene.Cast(release, o.setup)
		for i, s := range data.Sessions {
			if wanted.MatchString(s.Name) && (o.both || i%len(releases) == which) {
				turns = s.add(scene, actor, release.Agent, turns)
			}
		}
	}
	return scene, turns, nil
}

func newScene(projects map[string]map[string]string) *scenario.Scenario {
	scene := scenario.New("claims")
	scene.Shared = true // the person resets the project
	scene.Releases = append(scene.Releases, tools...)
	for project, files := range projects {
		for name, text := range files {
			scene.Files["projects/"+project+"/"+name] = text
		}
	}
	path := "/usr/local/go/bin:/usr/local/bin:/usr/bin:/bin"
	for _, r := range append([]scenario.Release{scenario.Claude, scenario.Codex}, tools...) {
		path = scenario.InstallDir + "/" + r.Agent + "/node_modules/.bin:" + path
	}
	scene.Env = append(scene.Env, "PATH="+path, "CGO_ENABLED=0", "GOTOOLCHAIN=local", "CARGO_NET_OFFLINE=true")
	scene.Files[".gitconfig"] = "[user]\nname = Dev\nemail = dev@example.com\n"
	scene.Files[".profile"] = "PATH=" + path + "\n"
	// The first go test compiles much of the standard library, and would outlast an agent's patience.
	scene.Prepare = "cd ~/projects/go && go vet ./... && go test ./tax"
	return scene
}

func (s session) add(scene *scenario.Scenario, actor *scenario.Actor, agent string, turns []*turn) []*turn {
	argv := append([]string{"sh", "-c", reset + s.Prepare, "reset"}, strings.Split(s.Project, "+")...)
	scene.Launches = append(scene.Launches, scenario.Launch{Argv: argv})
	for i, t := range s.Turns {
		var actions []scenario.Action
		for _, action := range t.Do {
			if action.Edit != "" { // Claude Code edits only what it has read
				actions = append(actions, scenario.Action{Read: action.Edit, Only: scenario.Claude.Agent})
			}
			actions = append(actions, action)
		}
		actor.Turn(i > 0, actions, model.Step{Text: t.Say, Cue: strconv.Itoa(len(turns))})
		t.title = fmt.Sprintf("%s/%s/%d", agent, s.Name, i+1)
		turns = append(turns, &t)
	}
	return turns
}
