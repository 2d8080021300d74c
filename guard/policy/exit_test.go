package policy

import (
	"strings"
	"testing"

	"tracekit/reconcile"
	"tracekit/sensor"
)

func TestAnExitMatchesByTheProgramsOwnStatus(t *testing.T) {
	m := parsed(t, `
extends: none
events:
  passed: {effect: exit, status: 0, argv: "go test ..."}
  failed: {effect: exit, status: "!0", program: go}
rules:
  a: {never: passed}
  b: {never: failed}
`).Matcher()
	const passed, failed = 1, 2
	runner, fork, tail := sensor.ProcessID{PID: 1}, sensor.ProcessID{PID: 2}, sensor.ProcessID{PID: 3}
	goTest := sensor.Effect{Kind: sensor.Exec, Process: runner, Path: "/usr/bin/go", Argv: []string{"go", "test", "./..."}}
	for i, step := range []struct {
		effect sensor.Effect
		want   int
	}{
		{goTest, 0},
		{sensor.Effect{Kind: sensor.Fork, Process: fork, Parent: runner}, 0},
		{sensor.Effect{Kind: sensor.Exit, Process: fork}, 0},
		{sensor.Effect{Kind: sensor.Exec, Process: tail, Path: "/usr/bin/tail", Argv: []string{"tail"}}, 0},
		{sensor.Effect{Kind: sensor.Exit, Process: runner, Status: 1}, failed},
		{sensor.Effect{Kind: sensor.Exit, Process: tail}, 0},
		{goTest, 0},
		{sensor.Effect{Kind: sensor.Exit, Process: runner, Flags: sensor.Inferred}, 0},
		{goTest, 0},
		{sensor.Effect{Kind: sensor.Exit, Process: runner}, passed},
	} {
		if got := m.Effect(&step.effect, reconcile.Place{}); int(got) != step.want {
			t.Errorf("step %d has events %b, want %b", i, got, step.want)
		}
	}
}

func TestAStatusThatCannotMatchIsRefused(t *testing.T) {
	for event, want := range map[string]string{
		"{effect: exec, status: 0}":       "status applies only to exit",
		"{effect: exit, status: success}": "status is a number",
		"{effect: exit, path: /bin/go}":   "exit has no path",
		"{tool: Bash, status: 0}":         "needs the key effect",
	} {
		if _, err := Parse("p.yaml", []byte("events:\n  e: "+event)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", event, err, want)
		}
	}
}
