package main

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"time"

	"tracekit/transcript"
)

// A lateWriter is an agent that writes a result after the time that the result states.
type lateWriter struct {
	transcripts string // a glob, in the home
	beforeID    string // what comes before a call's id in its result
}

// Claude Code is up to 100 ms late, and Copilot CLI up to a second.
var lateWriters = map[string]lateWriter{
	"claude":  {".claude/projects/*/*.jsonl", `"tool_use_id":"`},
	"copilot": {".copilot/session-state/*/events.jsonl", `"tool.execution_complete","data":{"toolCallId":"`},
}

// growth notes how a late writer's transcript grows.
type growth struct {
	lateWriter
	path  string
	steps []growthStep
}

// A growthStep says that the file had grown to size at some moment after a time.
type growthStep struct {
	after time.Time
	size  int
}

// follow polls the one session in a home until ctx ends.
func (g *growth) follow(ctx context.Context, home string) {
	size := 0
	for last := time.Now(); ctx.Err() == nil; time.Sleep(2 * time.Millisecond) {
		now := time.Now()
		if g.path == "" {
			if found, _ := filepath.Glob(filepath.Join(home, g.transcripts)); found != nil {
				g.path = found[0]
			}
		}
		if info, err := os.Stat(g.path); err == nil && int(info.Size()) > size {
			size = int(info.Size())
			g.steps = append(g.steps, growthStep{last, size})
		}
		last = now
	}
}

// delay moves each call's end to the last time when its result was not yet in the file.
func (g *growth) delay(calls []*transcript.Call) error {
	if g.path == "" {
		return nil
	}
	text, err := os.ReadFile(g.path)
	for _, c := range calls {
		offset := bytes.Index(text, []byte(g.beforeID+c.ID+`"`))
		for _, step := range g.steps {
			if step.size > offset {
				if offset >= 0 && step.after.After(c.Ended) {
					c.Ended = step.after
				}
				break
			}
		}
	}
	return err
}
