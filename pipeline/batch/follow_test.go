package batch

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"tracekit/internal/record"
	"tracekit/pipeline"
	"tracekit/reconcile"
	"tracekit/reconcile/profile"
	"tracekit/sensor"
)

// growingLog gives its effects, and then nothing more for now.
type growingLog struct{ effects []sensor.Effect }

func (l *growingLog) Next(context.Context) (effects []sensor.Effect, _ error) {
	effects, l.effects = l.effects, nil
	return effects, nil
}

func TestWhenAStoppedFollowLeavesItsActionsToTheNext(t *testing.T) {
	noExits := sensor.AllKinds &^ sensor.KindsOf(sensor.Exit)
	for name, c := range map[string]struct {
		kinds sensor.Kinds
		ago   time.Duration
		want  error
	}{
		"an agent that has not ended":              {sensor.AllKinds, time.Hour, ErrUnsettled},
		"no exits, and an agent that just acted":   {noExits, time.Second, ErrUnsettled},
		"no exits, and an agent that is long gone": {noExits, time.Hour, nil},
	} {
		at, agent := time.Now().Add(-c.ago), sensor.ProcessID{PID: 7, Start: 1}
		log := &growingLog{[]sensor.Effect{
			{Kind: sensor.Start, Time: at, Coverage: &sensor.Coverage{Source: "kernel", Kinds: c.kinds}},
			{Kind: sensor.Exec, Time: at, Process: agent, Path: "/usr/bin/claude", Argv: []string{"claude"}},
			{Kind: sensor.Connect, Time: at, Process: agent, Addr: "192.0.2.1:443", Proto: "tcp"},
		}}
		transcripts := filepath.Join(t.TempDir(), "s.jsonl")
		must(t, os.WriteFile(transcripts, fmt.Appendf(nil, callLine, at.Format(time.RFC3339Nano)), 0o600))
		o := pipeline.Options{Profiles: profile.Builtin(), Records: record.NewWriter(nil)}
		o.OnVerdict = func(*reconcile.Verdict) error { return nil }
		stopped, stop := context.WithCancel(t.Context())
		stop()
		if err := Follow(stopped, o, "", log, []string{transcripts}); !errors.Is(err, c.want) {
			t.Errorf("%s: got %v, want %v", name, err, c.want)
		}
	}
}

const callLine = `{"type":"assistant","uuid":"a","timestamp":%q,"cwd":"/","sessionId":"s","version":"2.1.358",` +
	`"message":{"role":"assistant","content":[{"type":"tool_use","id":"c","name":"Read","input":{}}]}}` + "\n"
