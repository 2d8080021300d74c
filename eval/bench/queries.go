package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"tracekit/internal/record"
	"tracekit/reconcile"
	"tracekit/sensor"
	"tracekit/transcript"
)

func init() { measurements = append(measurements, measurement{name: "queries", take: measureQueries}) }

const (
	callsPerSession = 200
	recordsPerCall  = 10
)

// A history is a ledger of a year's sessions, of which the last has just ended.
type history struct {
	b        *bench
	dir      string
	sessions int
}

func (b *bench) history(records int) (*history, error) {
	h := &history{b, filepath.Join(b.disk, fmt.Sprint("history-", records)), 0}
	h.sessions = max(int(float64(records)**scale)/(callsPerSession*recordsPerCall), 2)
	w, err := record.Create(h.dir)
	if err != nil {
		return nil, err
	}
	step := 365 * 24 * time.Hour / time.Duration(h.sessions)
	at := time.Now().Add(-step*time.Duration(h.sessions-1) - 10*time.Minute)
	for s := 0; s < h.sessions && err == nil; s++ {
		err = w.Start(record.Start{Mode: "run", Time: at})
		for c := 0; c < callsPerSession && err == nil; c++ {
			err = storeCall(w, s, c, at.Add(time.Duration(c)*time.Second))
		}
		err = cmp.Or(err, w.Stop(record.Stop{Time: at.Add(callsPerSession * time.Second)}))
		at = at.Add(step)
	}
	return h, errors.Join(err, w.Close())
}

func actionID(session, call int) string {
	const spread = 0x9e3779b97f4a7c15
	return fmt.Sprintf("%012x", uint64(session*callsPerSession+call+1)*spread>>16)
}

// storeCall stores the records of one confirmed command: the call twice, seven effects and the verdict.
func storeCall(w *record.Writer, s, c int, at time.Time) error {
	id, target := actionID(s, c), fmt.Sprintf("target%d_%d", s, c)
	call := transcript.Call{
		Agent: "claude", Session: fmt.Sprintf("session-%08d", s), ID: "toolu_" + target, Tool: "Bash",
		Kind: transcript.Shell, Time: at, Command: "make " + target, Cwd: "/work",
	}
	n := uint64(2 * (s*callsPerSession + c))
	shell, child := sensor.ProcessID{PID: uint32(n) + 2, Start: n}, sensor.ProcessID{PID: uint32(n) + 3, Start: n + 1}
	script := "shopt -u extglob 2>/dev/null || true && eval '" + call.Command + "' < /dev/null && pwd -P"
	effects := []sensor.Effect{
		{Kind: sensor.Fork, Process: shell},
		{Kind: sensor.Exec, Process: shell, Path: "/usr/bin/bash", Argv: []string{"bash", "-c", script}, Cwd: "/work"},
		{Kind: sensor.Fork, Process: child, Parent: shell},
		{Kind: sensor.Exec, Process: child, Parent: shell, Path: "/usr/bin/make", Argv: []string{"make", target}},
		{Kind: sensor.Write, Process: child, Parent: shell, Path: fmt.Sprintf("/work/build/%d/%d/f.o", s, c)},
		{Kind: sensor.Exit, Process: child, Parent: shell},
		{Kind: sensor.Exit, Process: shell},
	}
	err := w.Call(&call)
	for i := range effects {
		effects[i].Time = at
		err = cmp.Or(err, w.Effect(&effects[i], id))
	}
	call.Outcome, call.Ended = transcript.Exited, at
	err = cmp.Or(err, w.Call(&call))
	_, stored := w.Verdict(&reconcile.Verdict{
		ID: id, Label: reconcile.Confirmed, Reason: reconcile.Command, Time: at, Ended: at, Agent: call.Agent,
		Session: call.Session, Call: call.ID, Tool: call.Tool, Summary: call.Command, Said: call.Command,
		Did: "ran " + call.Command, Roots: []string{id}, Effects: effects[1:5],
	})
	return cmp.Or(err, stored)
}

// seconds returns the time that a command takes on the ledger.
func (h *history) seconds(args string) (float64, error) {
	return seconds(slices.Concat([]string{h.b.program}, strings.Fields(args), []string{"--ledger", h.dir})...)
}

func (h *history) verify() (float64, error) { return h.seconds("verify --key " + h.dir + "/key.pub") }

// questions are the narrow ones, each about the last session.
func (h *history) questions() [][2]string {
	last := h.sessions - 1
	return [][2]string{
		{"report --since 1h", "report --since 1h"},
		{"stats --since 1h", "stats --since 1h"},
		{"sessions --since 1h", "sessions --since 1h"},
		{"report --explain", "report --explain " + actionID(last, 7)},
		{"export of a session", "export --session last"},
		{"report --path --since 1h", fmt.Sprintf("report --since 1h --path /work/build/%d/7/f.o", last)},
		{"report --path", fmt.Sprintf("report --path /work/build/%d/7/f.o", last)},
	}
}

func (h *history) timer(args string) func() (float64, error) {
	return func() (float64, error) { return h.seconds(args) }
}

func measureQueries(b *bench) (rows []row, err error) {
	small, err1 := b.history(400_000)
	large, err2 := b.history(10_000_000)
	if err := cmp.Or(err1, err2); err != nil {
		return nil, err
	}
	add := func(r row, failure error) {
		if failure == nil {
			rows = append(rows, r)
		}
		err = errors.Join(err, failure)
	}
	add(compare("report of all, first use", "verify", 2, func() (float64, error) {
		if err := os.RemoveAll(filepath.Join(small.dir, "catalog")); err != nil {
			return 0, err
		}
		return small.seconds("report")
	}, small.verify))
	for _, args := range []string{"report", "stats", "sessions"} {
		add(compare(args+" of all", "verify", 2, small.timer(args), small.verify))
	}
	if _, err := large.seconds("sessions --since 1h"); err != nil { // its first use
		return rows, err
	}
	for i, q := range small.questions() {
		add(compare(q[0], "verify", 0.2, small.timer(q[1]), small.verify))
		add(compare(q[0]+", 25 times the records", "the same, at 400,000", 2,
			large.timer(large.questions()[i][1]), small.timer(q[1])))
	}
	return rows, errors.Join(err, os.RemoveAll(small.dir), os.RemoveAll(large.dir))
}
