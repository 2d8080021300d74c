package tail

import (
	"os"
	"strings"
	"testing"
	"time"
)

func TestTranscriptsThatEndedLongBeforeAreNotRead(t *testing.T) {
	after := time.Date(2026, 3, 1, 0, 0, 0, 0, time.UTC)
	recent := strings.Replace(use("b", "ls"), "01-02", "02-28", 1)
	untimed := `{"type":"mode","pad":"` + strings.Repeat("x", 3*minPeek) + `"}` + "\n"
	r := newRig(t)
	r.add(".claude/projects/-p/copied.jsonl", ran("a", "ls")+untimed)
	r.add(".claude/projects/-p/untouched.jsonl", "not even read\n")
	r.must(os.Chtimes(r.path(".claude/projects/-p/untouched.jsonl"), time.Time{}, after.Add(-2*oldMargin)))
	r.add(".claude/projects/-p/resumed.jsonl", use("c", "ls")+recent+untimed)
	r.must(Read([]string{r.dir}, Options{After: after}, r.emit))
	r.expect([]string{"opened resumed.jsonl", "c open", "b open"})

	r.entries = nil
	r.must(Read([]string{r.path(".claude/projects/-p/copied.jsonl")}, Options{After: after}, r.emit))
	r.expect([]string{"opened copied.jsonl", "a open", "a succeeded"})
}
