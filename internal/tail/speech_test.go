package tail

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"
)

const chat = ".gemini/tmp/p/chats/session-1.jsonl"

func TestMessageBecomesClaimsAfterAPause(t *testing.T) {
	r := newRig(t)
	r.add(chat, `{"sessionId":"s","projectHash":"h"}`+"\n"+`{"id":"old","type":"gemini","content":"I pushed it."}`+"\n")
	r.watch(Options{})
	r.add(chat, `{"id":"u","type":"user","content":"go on"}`+"\n")
	r.add(chat, `{"id":"m","type":"gemini","content":"That took a while. All tests pass."}`+"\n")
	r.await("opened session-1.jsonl (backlog)", "turn began", "line 4 claims [All tests pass.]")
	if text := r.entries[2].Statement.Text; text != "" {
		t.Errorf("the text left the reader: %q", text)
	}
	r.finish()
}

func TestJSONHoweverItIsIndented(t *testing.T) {
	var indented bytes.Buffer
	for line := range strings.Lines(ran("a", "ls")) {
		if err := json.Indent(&indented, []byte(line), "  ", "\t"); err != nil {
			t.Fatal(err)
		}
	}
	for _, text := range []string{
		indented.String(),
		strings.Repeat(" ", 1000) + indented.String(),
		strings.ReplaceAll(ran("a", "ls"), `,"`, "\r\n  , \""),
		"[" + use("a", "ls") + "," + result("a") + "]",
	} {
		r := newRig(t)
		r.add("copy", text)
		r.read("copy", "opened copy", "a open", "a succeeded")
	}
}
