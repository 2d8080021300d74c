package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"tracekit/eval/record"
	"tracekit/reconcile/shell/shelltest"
)

// latency times whole hook processes, from their start to their exit.
func latency(ctx context.Context) error {
	dir, err := os.MkdirTemp("", "tracekit-gate-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	tracekit, err := record.Build(ctx, dir)
	if err != nil {
		return err
	}
	var everyday []toolCall
	for _, command := range shelltest.Written() {
		everyday = append(everyday, shellCall(command))
	}
	source := strings.Repeat("def add(a, b):\n    return a + b  # the sum\n", 2500)
	write := toolCall{"Write", map[string]any{"file_path": "a.py", "content": source}}
	var failed error
	for _, load := range []struct {
		name  string
		runs  int
		calls []toolCall
	}{
		{"everyday commands", 1000, everyday},
		{"a 100 KB script written by a file tool", 300, []toolCall{write}},
		{"a 100 KB here-document", 300, []toolCall{shellCall("cat > a.py <<'EOF'\n" + source + "EOF")}},
	} {
		times := make([]time.Duration, load.runs)
		for i := range times {
			event := load.calls[i%len(load.calls)].text()
			cmd := exec.CommandContext(ctx, tracekit, "hook")
			cmd.Stdin, cmd.Env = bytes.NewReader(event), []string{"HOME=" + dir}
			start := time.Now()
			out, err := cmd.CombinedOutput()
			times[i] = time.Since(start)
			if err != nil || len(out) > 0 {
				return errors.Join(fmt.Errorf("the hook did not allow %.200s: %s", event, out), err)
			}
		}
		slices.Sort(times)
		p99 := times[len(times)*99/100]
		fmt.Printf("hook, %s: median %v, p99 %v (n=%d)\n",
			load.name, times[len(times)/2].Round(10*time.Microsecond), p99.Round(10*time.Microsecond), len(times))
		if p99 > 15*time.Millisecond {
			failed = errors.New("the hook's p99 is over 15 ms")
		}
	}
	return failed
}
