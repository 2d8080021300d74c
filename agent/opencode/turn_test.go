package opencode

import (
	"fmt"
	"testing"
	"time"

	"tracekit/agent/internal/formattest"
)

func says(text string) string {
	return fmt.Sprintf(`{"type":"text","text":%q,"time":{"start":1e12,"end":2e12}}`, text)
}

func TestOnlyTheClosingMessageIsSpoken(t *testing.T) {
	s := newStore(t, time.Time{})
	s.put(1, "s", `{"type":"text","text":"","time":{"start":1e12}}`)
	s.expect(false)
	s.put(1, "s", says("Done"))
	s.put(2, "child", says("Report"))
	s.put(3, "child", stop)
	s.put(4, "s", stop)
	s.expect(false, "said Done", "turn ended")
	for i, part := range []string{says("Done"), stop, `{"type":"compaction"}`, says("Summary"), stop} {
		s.put(5+i, "fork", part)
	}
	s.expect(true, "turn ended", "turn ended")
}

func TestExport(t *testing.T) {
	export := fmt.Sprintf(`{"info":{"id":"s","directory":"/p"},"messages":[{"parts":[%s,%s,%s]},{"parts":[%s,%s]}]}`,
		says("First"), bash("REDACTED", "ls", 0), bash("REDACTED", "make", 2), says("Done"), stop)
	story := formattest.Read(Agent(), "export.json", export)
	story.Expect(t, "REDACTED shell <ls> exited 0", "REDACTED#1.3 shell <make> exited 2", "said Done", "turn ended")
	if c := story.Call("REDACTED"); c.Session != "s" || c.Cwd != "/p" {
		t.Errorf("call is %+v", c)
	}
}
