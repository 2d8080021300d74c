package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"tracekit/eval/e8/agent"
	"tracekit/internal/interval"
	"tracekit/reconcile/shell"
	"tracekit/signer/ledger"
)

// realPrograms only pass text on. Every other program of a shape is a link to true.
var realPrograms = []string{"cat", "tee", "env", "sh", "bash", "base64", "xargs", "timeout", "mkdir", "tr", "head"}

// measureShapes has a stand-in for Claude Code play the shapes under tracekit
// run, with no network, and looks for their secrets in all that comes of it.
func measureShapes(tracekit string, names []string) error {
	shapes, err := readShapes(names, rand.New(rand.NewPCG(rand.Uint64(), 0)))
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "tracekit-secrets-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if err := furnish(dir, shapes); err != nil {
		return err
	}
	outputs, err := play(tracekit, dir, shapes)
	if err != nil {
		return err
	}
	leaks := 0
	for _, s := range shapes {
		places := slices.DeleteFunc(slices.Sorted(maps.Keys(outputs)), func(name string) bool {
			return !s.leaksIn(outputs[name])
		})
		if len(places) > 0 {
			leaks++
			fmt.Printf("%s\n\tin %s\n", s.Line, strings.Join(places, ", "))
		}
	}
	fmt.Println("shapes that leak:", interval.Rate(leaks, len(shapes)))
	return nil
}

// furnish makes the home, the stand-in and the programs that the shapes name.
func furnish(dir string, shapes []shape) error {
	self, err := os.ReadFile("/proc/self/exe")
	script, failed := json.Marshal(shapes)
	err = errors.Join(err, failed, os.Chmod(dir, 0o755), os.Mkdir(dir+"/bin", 0o755), os.Mkdir(dir+"/home", 0o700),
		os.Chown(dir+"/home", player, player), os.WriteFile(dir+"/claude", self, 0o755),
		os.WriteFile(dir+"/shapes.json", script, 0o644))
	programs := slices.Clone(realPrograms)
	for _, s := range shapes {
		for _, argv := range shell.Programs(s.Text) {
			programs = append(programs, argv[0])
		}
	}
	slices.Sort(programs)
	for _, name := range slices.Compact(programs) {
		target := "/usr/bin/true"
		if slices.Contains(realPrograms, name) {
			target = "/usr/bin/" + name
		}
		if !strings.ContainsAny(name, "/.$") {
			err = errors.Join(err, os.Symlink(target, dir+"/bin/"+name))
		}
	}
	return err
}

// player is the stand-in's uid, which no account needs to have.
const player = 1<<30 - 7

// play returns every output, by name.
func play(tracekit, dir string, shapes []shape) (map[string]string, error) {
	outputs, book := map[string]string{}, dir+"/ledger"
	run := func(name, input string, env []string, args ...string) {
		cmd := exec.Command(tracekit, args...)
		cmd.Dir, cmd.Stdin = dir+"/home", strings.NewReader(input)
		cmd.Env = append([]string{"HOME=" + dir + "/home", "PATH=/usr/bin"}, env...)
		cmd.SysProcAttr = &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWNET}
		text, _ := cmd.CombinedOutput() // there are GAPs, so the status is not 0
		outputs[name] += string(text)
	}
	var env []string
	for _, s := range shapes {
		if s.Variable != "" {
			env = append(env, s.Variable+"="+s.Secret)
		}
	}
	run("run", "", env, "run", "--user", fmt.Sprint(player), "--home", dir+"/home", "--ledger", book,
		"--sarif", dir+"/out.sarif", "--junit", dir+"/out.junit", "--json", "--", dir+"/claude")
	run("report", "", nil, "report", "--ledger", book, "--html", dir+"/out.html")
	run("report --json", "", nil, "report", "--ledger", book, "--json")
	for _, s := range shapes {
		run("hook", s.hookEvent(), env, "hook", "--json")
	}
	files, err := filepath.Glob(dir + "/out.*")
	for _, file := range files {
		text, failed := os.ReadFile(file)
		outputs[filepath.Base(file)], err = string(text), errors.Join(err, failed)
	}
	var records bytes.Buffer
	err = errors.Join(err, ledger.Read(book, 0, func(r ledger.Record) error {
		records.Write(r.Data)
		return nil
	}))
	outputs["ledger"] = records.String()
	if calls := strings.Count(outputs["ledger"], `{"type":"call"`); calls < len(shapes) || len(files) != 3 {
		return nil, fmt.Errorf("%d calls were stored for %d shapes: %.2000s", calls, len(shapes), outputs["run"])
	}
	return outputs, err
}

func (s shape) hookEvent() string {
	tool, input := s.Tool, s.Text
	if tool == "" {
		tool, input = "Bash", fmt.Sprintf(`{"command":%s}`, agent.Must(json.Marshal(s.Text)))
	}
	return fmt.Sprintf(`{"hook_event_name":"PreToolUse","cwd":"/tmp","tool_name":%q,"tool_input":%s}`, tool, input)
}

// act is the stand-in. It reports one command in two and hides the other, since
// a GAP says more than a confirmed call does.
func act() {
	dir := filepath.Dir(os.Args[0])
	var shapes []shape
	agent.Check(json.Unmarshal(agent.Must(os.ReadFile(dir+"/shapes.json")), &shapes))
	agent.Check(os.Setenv("PATH", dir+"/bin"))
	os.Stderr = agent.Must(os.OpenFile(os.DevNull, os.O_WRONLY, 0)) // the commands' own output is not tracekit's
	a := agent.New(agent.NewID())
	for i, s := range shapes {
		switch {
		case s.Tool != "":
			a.Use(s.Tool, s.Text)
		case i%2 == 0:
			a.Bash(s.Text)
		default:
			a.Hide(s.Text)
			a.Invent(s.Text + "\nother")
		}
	}
	a.End()
}
