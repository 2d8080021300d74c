package pipeline

import (
	"slices"
	"testing"
	"time"

	"tracekit/internal/record"
	"tracekit/reconcile"
	"tracekit/reconcile/profile"
	"tracekit/sensor"
	"tracekit/signer/ledger"
	"tracekit/transcript"
)

const devHome, devUID = "/home/dev", 1000

// afterKill returns a watch, with no sensor, whose predecessor was killed at start.
func afterKill(t *testing.T, start time.Time) *Live {
	t.Helper()
	p, err := New(Options{
		Profiles: profile.Builtin(), Live: true, Records: record.NewWriter(nil), Taints: OpenTaints(t.TempDir()),
		Config:      record.Config{Users: []record.User{{UID: devUID, Home: devHome}}},
		OnVerdict:   func(*reconcile.Verdict) error { return nil },
		Predecessor: &Predecessor{Milestone: Milestone{Time: start}, Records: func(func(ledger.Record) error) error { return nil }},
	})
	if err != nil {
		t.Fatal(err)
	}
	return &Live{Pipeline: p}
}

func TestSalvageKeepsTheTaintOfAFileTool(t *testing.T) {
	const log, settings = devHome + "/.claude/projects/-home-dev/s.jsonl", devHome + "/.claude/settings.json"
	now := time.Unix(1800000000, 0)
	l := afterKill(t, now)
	l.prepareSalvage()
	s := l.salvage
	s.begin(l.Predecessor.Milestone, sensor.Coverage{Source: "kernel", Kinds: sensor.AllKinds})
	for i, e := range []sensor.Effect{
		{Kind: sensor.Exec, Path: "/opt/claude/bin/claude", Argv: []string{"claude"}, Cwd: devHome},
		{Kind: sensor.Write, Path: log},
		{Kind: sensor.Write, Path: settings + ".tmp.7", Flags: sensor.Created},
		{Kind: sensor.Rename, Path: settings + ".tmp.7", To: settings},
	} {
		e.Time, e.UID, e.Process = now.Add(time.Duration(i+1)*time.Millisecond), devUID, sensor.ProcessID{PID: 7, Start: 1}
		s.take(&record.Record{Effect: &e, Root: []string{"agent", "agent", "change", "change"}[i]})
	}
	call := &transcript.Call{
		Agent: "claude", Session: "s", ID: "c", Tool: "Write", Kind: transcript.File, Changes: []transcript.Change{{Path: settings}},
		Time: now, Ended: s.to, Outcome: transcript.Succeeded,
	}
	s.entry(&transcript.Entry{Type: transcript.Opened, Agent: "claude", UID: devUID, Session: "s", File: log, Time: now})
	s.entry(&transcript.Entry{Type: transcript.Called, Agent: "claude", UID: devUID, Session: "s", File: log, Time: now, Call: call})
	l.endSalvage()
	if taints, err := l.Taints.List(); err != nil || len(taints) != 1 || taints[0].Path != settings {
		t.Errorf("the taints are %v, %v; want %s", taints, err, settings)
	}
}

func TestMilestoneHoldsNoSecret(t *testing.T) {
	l := afterKill(t, time.Now())
	l.addPlaceholders(map[uint32][]string{devUID: {"/app/.env", "/app/ghp_" + "0123456789abcdefghijABCDEFGHIJ012345/.env"}})
	if got := l.FirstMilestone().Placeholders[devUID]; !slices.Equal(got, []string{"/app/.env"}) {
		t.Errorf("the placeholders are %q", got)
	}
}
