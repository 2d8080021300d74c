package main

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"
)

func init() {
	measurements = append(measurements,
		measurement{name: "reconcile", take: measureReconcile}, measurement{name: "watch", take: measureLongWatch})
}

// The formats of one small call's records and effects.
const (
	smallCall = `{"type":"assistant","uuid":"a%[2]d","timestamp":"%[1]s","cwd":"/work","sessionId":"s","message":` +
		`{"role":"assistant","content":[{"type":"tool_use","id":"c%[2]d","name":"Bash","input":{"command":"make t%[2]d"}}]}}
{"type":"user","uuid":"u%[2]d","timestamp":"%[3]s","cwd":"/work","sessionId":"s","message":` +
		`{"role":"user","content":[{"type":"tool_result","tool_use_id":"c%[2]d","content":"ok","is_error":false}]}}
`
	smallEffect = `{"kind":%q,"time":%q,"pid":%[3]d,"uid":2201,"process":"%[3]d@1","parent":"%[4]d@1"%s}` + "\n"
	smallShell  = `,"path":"/usr/bin/bash","cwd":"/work","argv":["/bin/bash","-c",` +
		`"shopt -u extglob 2>/dev/null || true && eval 'make t%d' < /dev/null && pwd -P >| /tmp/claude-1-cwd"]`
	smallCoverage = `,"coverage":{"source":"kernel","kinds":"fork,exec,exit,connect,write,rename,unlink,mkdir,link,chmod"}`
)

// smallCalls writes a transcript of so many calls, and their effects.
func smallCalls(transcript, log string, n int) error {
	var calls, effects bytes.Buffer
	at := time.Now().Add(-time.Duration(n+10) * time.Second)
	stamp := func(after time.Duration) string { return at.Add(after).UTC().Format(time.RFC3339Nano) }
	effect := func(kind string, pid, parent int, more string) {
		fmt.Fprintf(&effects, smallEffect, kind, stamp(time.Second/10), pid, parent, more)
	}
	const agent = 2
	effect("start", 0, 0, smallCoverage)
	effect("exec", agent, 1, `,"path":"/usr/bin/claude","argv":["claude"],"cwd":"/work"`)
	effect("write", agent, 1, fmt.Sprintf(`,"path":%q`, transcript))
	for i := range n {
		at = at.Add(time.Second)
		shell, program := 10+2*i, 11+2*i
		fmt.Fprintf(&calls, smallCall, stamp(0), i, stamp(time.Second/2))
		effect("fork", shell, agent, "")
		effect("exec", shell, agent, fmt.Sprintf(smallShell, i))
		effect("fork", program, shell, "")
		effect("exec", program, shell, fmt.Sprintf(`,"path":"/usr/bin/make","argv":["make","t%d"],"cwd":"/work"`, i))
		effect("write", program, shell, fmt.Sprintf(`,"path":"/work/build/%d.o"`, i))
		effect("exit", program, shell, `,"status":0`)
		effect("exit", shell, agent, `,"status":0`)
	}
	at = at.Add(time.Second)
	effect("exit", agent, 1, `,"status":0`)
	effect("stop", 0, 0, "")
	return errors.Join(os.MkdirAll(filepath.Dir(transcript), 0o700),
		os.WriteFile(transcript, calls.Bytes(), 0o600), os.WriteFile(log, effects.Bytes(), 0o600))
}

func measureReconcile(b *bench) ([]row, error) {
	home, log, calls := filepath.Join(b.disk, "small"), filepath.Join(b.disk, "small.jsonl"), int(40000**scale)
	transcript := home + "/.claude/projects/-work/s.jsonl"
	if err := smallCalls(transcript, log, calls); err != nil {
		return nil, err
	}
	var ratios []float64
	for pair := range min(*pairs, 3) {
		var seconds []float64
		for _, argv := range [][]string{
			{b.program, "reconcile", "--effects", log, "--transcript", home, "--ledger", fmt.Sprint(home, "-ledger", pair)},
			{"jq", "empty", log, transcript},
		} {
			began := time.Now()
			if out, err := exec.Command(argv[0], argv[1:]...).CombinedOutput(); err != nil {
				return nil, fmt.Errorf("%s: %w: %.1000s", argv[0], err, out)
			}
			seconds = append(seconds, time.Since(began).Seconds())
		}
		ratios = append(ratios, seconds[0]/seconds[1])
	}
	work := fmt.Sprintf("reconcile --ledger, %d small calls", calls)
	return []row{{work: work, against: "jq empty", ratio: median(ratios), target: 1}}, nil
}

const (
	busyProfile = `{name: busy, process: [{exe: ["**/bash"], argv: ["bash busy.sh"]}],
  messages: {files: ["*.jsonl"], tools: {bash: {kind: shell}}}}`
	// busyAgent makes a session of 1000 calls.
	busyAgent = `for ((n = 0; n < 1000; n++)); do
	echo '{"role":"assistant","tool_calls":[{"id":"c'$n'","function":{"name":"bash","arguments":{"command":": '$n'"}}}]}'
	/bin/sh -c ": $n"
	echo '{"role":"tool","tool_call_id":"c'$n'","content":"{\"exit_code\":0}"}'
done >>$$.jsonl`
)

// measureLongWatch takes the peak memory of a watch. A day of a busy host is -scale 24.
func measureLongWatch(b *bench) ([]row, error) {
	home, err := os.MkdirTemp("", "tracekit-bench-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(home)
	profile := filepath.Join(b.disk, "busy.yaml")
	watch := exec.Command(b.program, "watch", "--user", fmt.Sprint(b.uid), "--home", home, "--profile", profile,
		"--ledger", filepath.Join(b.disk, "busy-ledger"), "--json")
	notices, err := watch.StderrPipe()
	err = errors.Join(err, os.Chown(home, int(b.uid), int(b.uid)), os.WriteFile(profile, []byte(busyProfile), 0o600),
		os.WriteFile(home+"/busy.sh", []byte(busyAgent), 0o644))
	if err == nil {
		err = watch.Start()
	}
	if err != nil {
		return nil, err
	}
	lines := bufio.NewScanner(notices)
	lines.Scan() // it is watching
	sessions := max(int(10**scale), 1)
	for range sessions {
		agent := exec.Command("bash", "busy.sh")
		agent.Dir, agent.Env = home, []string{"HOME=" + home, "SHELL=/bin/sh"}
		agent.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: b.uid, Gid: b.uid}}
		err = errors.Join(err, agent.Run())
	}
	err = errors.Join(err, watch.Process.Signal(syscall.SIGTERM))
	var said []string
	for lines.Scan() {
		said = append(said, lines.Text())
	}
	if err := errors.Join(err, watch.Wait()); err != nil {
		return nil, fmt.Errorf("%w: %s", err, strings.Join(said, "\n"))
	}
	mib := float64(watch.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) / 1024
	work := fmt.Sprintf("watch, peak memory over %d calls", sessions*1000)
	return []row{{work: work, against: "64 MiB", ratio: mib / 64, target: 1, note: fmt.Sprintf("%.0f MiB", mib)}}, nil
}
