package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

func init() {
	measurements = append(measurements,
		measurement{name: "reconcile", take: measureReconcile}, measurement{name: "home", take: measureLargeHome})
}

// The formats of one small call's records and effects.
const (
	smallCall = `{"type":"assistant","uuid":"a%[2]d","timestamp":"%[1]s","cwd":"/work","sessionId":"s","message":` +
		`{"role":"assistant","content":[{"type":"tool_use","id":"c%[2]d","name":"Bash","input":{"command":"make t%[2]d"}}]}}
{"type":"user","uuid":"u%[2]d","timestamp":"%[3]s","cwd":"/work","sessionId":"s","message":` +
		`{"role":"user","content":[{"type":"tool_result","tool_use_id":"c%[2]d","content":%[4]q,"is_error":false}]}}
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
		fmt.Fprintf(&calls, smallCall, stamp(0), i, stamp(time.Second/2), "ok")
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
	transcript, ledger := home+"/.claude/projects/-work/s.jsonl", home+"-ledger"
	if err := smallCalls(transcript, log, calls); err != nil {
		return nil, err
	}
	ours := func() (float64, error) {
		defer os.RemoveAll(ledger)
		return seconds(b.program, "reconcile", "--effects", log, "--transcript", home, "--ledger", ledger)
	}
	jq := func() (float64, error) { return seconds("jq", "empty", log, transcript) }
	r, err := compare(fmt.Sprintf("reconcile --ledger, %d small calls", calls), "jq empty", 1, ours, jq)
	if err != nil {
		return nil, err
	}
	return []row{r}, nil
}

// oldSessions writes so many transcripts of 1 MiB, which ended a month ago. The files are new, as a copy's are.
func oldSessions(dir string, n int) error {
	const line = "The build finished with no warning, and all of its tests have passed.\n"
	stamp, result := time.Now().AddDate(0, -1, 0).UTC().Format(time.RFC3339), strings.Repeat(line, 70)
	var session []byte
	for i := 0; len(session) < 1<<20; i++ {
		session = fmt.Appendf(session, smallCall, stamp, i, stamp, result)
	}
	err := os.MkdirAll(dir, 0o700)
	for i := 0; i < n && err == nil; i++ {
		own := bytes.ReplaceAll(session, []byte(`"sessionId":"s"`), fmt.Appendf(nil, `"sessionId":"s%d"`, i))
		err = os.WriteFile(fmt.Sprintf("%s/s%d.jsonl", dir, i), own, 0o600)
	}
	return err
}

// backdate gives the files of [oldSessions] the time at which they ended.
func backdate(dir string) error {
	files, err := os.ReadDir(dir)
	for _, file := range files {
		err = cmp.Or(err, os.Chtimes(filepath.Join(dir, file.Name()), time.Time{}, time.Now().AddDate(0, -1, 0)))
	}
	return err
}

// measureLargeHome reconciles one call against a home that holds little else, and one with 2 GiB of history.
func measureLargeHome(b *bench) ([]row, error) {
	bare, large, mib := filepath.Join(b.disk, "bare"), filepath.Join(b.disk, "large"), int(2048**scale)
	defer os.RemoveAll(large)
	command := func(home string) []string {
		return []string{b.program, "reconcile", "--effects", home + ".jsonl", "--transcript", home}
	}
	const projects = "/.claude/projects/"
	err := errors.Join(smallCalls(bare+projects+"-work/s.jsonl", bare+".jsonl", 1),
		smallCalls(large+projects+"-work/s.jsonl", large+".jsonl", 1), oldSessions(large+projects+"-old", mib))
	if err != nil {
		return nil, err
	}
	const against = "a home with one session"
	timed := func(work string) (row, error) {
		return compare(work, against, 2,
			func() (float64, error) { return seconds(command(large)...) },
			func() (float64, error) { return seconds(command(bare)...) })
	}
	copied, err := timed("  as a copy, whose files are all new")
	peak, _, err1 := peakMiB(nil, command(large)...)
	least, _, err2 := peakMiB(nil, command(bare)...)
	if err := cmp.Or(err, err1, err2, backdate(large+projects+"-old")); err != nil {
		return nil, err
	}
	original, err := timed(fmt.Sprintf("reconcile of one call, %d MiB home", mib))
	if err != nil {
		return nil, err
	}
	return []row{original, copied, {"  its memory", against, peak / least, 2, fmt.Sprintf("%.0f MiB", peak)}}, nil
}
