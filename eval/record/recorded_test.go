package record

import (
	"path/filepath"
	"testing"

	"tracekit/internal/tail"
	"tracekit/transcript"
)

// Each launch ends one turn, whatever subagents, compaction and forks add.
func TestEachTurnIsSpokenOnce(t *testing.T) {
	for name, launches := range map[string]int{
		"claude-broad": 3, "claude-old": 3, "claude-1.0": 2, "codex-broad": 2, "codex-old": 2,
		"gemini-broad": 2, "gemini-old": 2, "opencode-broad": 3, "opencode-old": 3,
		"copilot-broad": 2, "pi-broad": 2,
	} {
		dir := t.TempDir()
		if err := Unpack(filepath.Join("../../testdata/recordings", name), dir); err != nil {
			t.Fatal(err)
		}
		spoken := 0
		err := tail.Read([]string{filepath.Join(dir, HomeDir)}, tail.Options{}, func(e *transcript.Entry) {
			if e.Type == transcript.Spoke && e.Session != "" && !e.Time.IsZero() && e.Line > 0 {
				spoken++
			}
		})
		if err != nil || spoken != launches {
			t.Errorf("%s: %d messages for %d launches (error: %v)", name, spoken, launches, err)
		}
	}
}
